//! The render passes of a frame, and the order that they run in.

use crate::{
    gpu::images::{Home, Receiver},
    math::color::Color,
};

pub(in crate::gpu) struct Pass {
    /// What it draws to, if not the frame's own target.
    pub(in crate::gpu) scratch: Option<wgpu::TextureView>,
    /// What that is cleared to.
    pub(in crate::gpu) ground: wgpu::Color,
    /// The texture that takes its picture. A pass cannot draw to the atlas that it reads.
    pub(in crate::gpu) copy_to: Option<Receiver>,
    /// The pass that its picture ends up in, or itself.
    serves: usize,
    /// Whether views are still being painted on it.
    is_open: bool,
}

/// Passes are numbered as they are added.
#[derive(Default)]
pub(in crate::gpu) struct Passes {
    pub(in crate::gpu) list: Vec<Pass>,
    /// The one that draws to the frame's own target.
    pub(in crate::gpu) main: usize,
    /// Those that are not open, in the order that they were finished.
    closed: Vec<usize>,
}

/// What every pass serves whose picture ends up on the frame's own target.
const TARGET: usize = usize::MAX;

impl Passes {
    pub(in crate::gpu) fn begin_frame(&mut self, ground: wgpu::Color) {
        self.list.clear();
        self.closed.clear();
        self.main = self.add(None, ground, TARGET, true);
    }

    /// The pass that paints the texture at `home`, if the frame has one.
    pub(in crate::gpu) fn for_texture(&self, home: Home) -> Option<usize> {
        self.list.iter().position(|pass| pass.copy_to.is_some_and(|receiver| receiver.home == home))
    }

    pub(in crate::gpu) fn add_for_texture(
        &mut self,
        scratch: wgpu::TextureView,
        receiver: Receiver,
    ) -> usize {
        let pass = self.add(Some(scratch), wgpu::Color::TRANSPARENT, self.list.len(), true);
        self.list[pass].copy_to = Some(receiver);
        pass
    }

    /// A pass that runs before `reader`, and after the others that have been added for that.
    pub(in crate::gpu) fn add_before(&mut self, reader: usize, scratch: wgpu::TextureView) -> usize {
        self.add(Some(scratch), wgpu::Color::TRANSPARENT, self.list[reader].serves, false)
    }

    /// Sends all that has been painted on the target to `scratch`, and starts the target afresh.
    pub(in crate::gpu) fn divert(&mut self, scratch: wgpu::TextureView) {
        let (old, ground) = (self.main, self.list[self.main].ground);
        (self.list[old].scratch, self.list[old].is_open) = (Some(scratch), false);
        self.main = self.add(None, ground, TARGET, true);
        self.closed.push(old);
    }

    /// Textures come before the target, and a pass after those that it reads.
    pub(in crate::gpu) fn in_order(&self) -> Vec<usize> {
        let open = (0..self.list.len()).filter(|&pass| self.list[pass].is_open);
        let mut order = Vec::from_iter(self.closed.iter().copied().chain(open));
        order.sort_by_key(|&pass| self.list[pass].serves);
        order
    }

    fn add(
        &mut self,
        scratch: Option<wgpu::TextureView>,
        ground: wgpu::Color,
        serves: usize,
        is_open: bool,
    ) -> usize {
        self.closed.extend((!is_open).then_some(self.list.len()));
        self.list.push(Pass { scratch, ground, copy_to: None, serves, is_open });
        self.list.len() - 1
    }
}

pub(in crate::gpu) fn clear_color(color: Color) -> wgpu::Color {
    let [r, g, b, a] = color.premultiplied().map(|channel| f64::from(channel) / 255.0);
    wgpu::Color { r, g, b, a }
}
