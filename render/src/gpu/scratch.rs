//! Textures that a pass needs only while it runs.

use glam::UVec2;

use super::device::Gpu;

/// One that no pass has wanted for this many frames is freed.
const KEPT_FRAMES: u32 = 8;

#[derive(Default)]
pub(super) struct Scratch {
    /// Each with how many frames have begun since it was last used.
    textures: Vec<(wgpu::TextureView, u32)>,
}

impl Scratch {
    pub(super) fn begin_frame(&mut self) {
        self.textures.retain_mut(|(_, idle)| {
            *idle += 1;
            *idle <= KEPT_FRAMES
        });
    }

    /// A texture to draw to, with anything in it. Passes run in turn, so they can all have the same one.
    pub(super) fn get(&mut self, gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> wgpu::TextureView {
        let fits = |texture: &wgpu::Texture| {
            (UVec2::new(texture.width(), texture.height()), texture.format()) == (size, format)
        };
        if let Some((view, idle)) = self.textures.iter_mut().find(|(view, _)| fits(view.texture())) {
            *idle = 0;
            return view.clone();
        }
        let view = gpu.attachment("scratch", size, format).create_view(&Default::default());
        self.textures.push((view.clone(), 0));
        view
    }
}
