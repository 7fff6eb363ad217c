use std::fmt;

use glam::UVec2;

use crate::{
    gpu::{
        d2::compose::Composer,
        device::{error::GpuError, size_of_texture},
        raw::RawFrame,
        renderer::Renderer,
    },
    list::d2::Recording,
    math::d2::PixelRect,
    resources::{shading::Effect, texture::Texture},
};

/// What a view has added to a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// Those of its own shadows are among them, but not those of shared ones.
    pub draw_calls: usize,
    /// Shadow maps that are for it alone.
    pub shadow_passes: usize,
    /// Shadow maps that any view can use, and that no earlier one has.
    pub shared_shadow_passes: usize,
    /// Poses that no earlier view has.
    pub poses: usize,
}

/// What a frame is painted on.
pub(in crate::gpu) struct Canvas {
    pub(in crate::gpu) view: wgpu::TextureView,
    /// What shows where no view paints.
    pub(in crate::gpu) ground: wgpu::Color,
    /// The window's texture, to present when the frame is done.
    pub(in crate::gpu) window: Option<wgpu::SurfaceTexture>,
}

/// A frame being put together, one view after another. Dropping it paints nothing.
#[must_use = "a frame is painted only by `submit`"]
pub struct Frame<'a> {
    pub(in crate::gpu) renderer: &'a mut Renderer,
    pub(in crate::gpu) encoder: wgpu::CommandEncoder,
    pub(in crate::gpu) canvas: Canvas,
}

impl Frame<'_> {
    /// The target's size in pixels.
    pub fn size(&self) -> UVec2 {
        size_of_texture(self.canvas.view.texture())
    }

    /// How many pages the atlas has, with all that has been added so far.
    pub fn atlas_pages(&self) -> usize {
        self.renderer.plan.images.pages()
    }

    /// Uploads a view, to be painted over those added before it.
    ///
    /// # Errors
    /// If a texture is too large for the device, the frame has over 255 masks, or the device has failed.
    ///
    /// # Panics
    /// If the viewport reaches outside the target.
    pub fn add(&mut self, recording: &Recording) -> Result<Cost, GpuError> {
        self.add_view(recording, |composer| composer.view(recording).map(|()| Cost::default()))
    }

    /// The same for a 3D view. `shadows` holds the casters of each [map](crate::d3::PlacedLight::shadow_maps) that its lights need;
    /// a light that lacks one casts no shadow. A list that an earlier view has brought is not drawn again.
    ///
    /// # Errors
    /// As [`add`](Self::add).
    #[cfg(feature = "3d")]
    #[doc(hidden)]
    pub fn add_3d(
        &mut self,
        recording: &Recording<crate::list::d3::DrawList3d>,
        shadows: &[&crate::list::d3::DrawList3d],
    ) -> Result<Cost, GpuError> {
        self.add_view(recording, |composer| composer.view_3d(recording, shadows))
    }

    /// Applies `effects` in turn to all that has been added so far.
    ///
    /// # Errors
    /// If a material's texture is too large for the device, or the device has failed.
    pub fn apply(&mut self, effects: &[Effect]) -> Result<(), GpuError> {
        let size = self.size();
        if effects.is_empty() { Ok(()) } else { self.composer().apply_to_target(effects, size) }
    }

    /// Sends the frame to the device, and presents it if the target is a window.
    ///
    /// # Errors
    /// If the device has failed.
    pub fn submit(self) -> Result<(), GpuError> {
        self.submit_with(|_| {})
    }

    /// The same, with passes of your own after the renderer's.
    ///
    /// # Errors
    /// If the device has failed, or has rejected one of them.
    pub fn submit_with(self, passes: impl FnOnce(&mut RawFrame)) -> Result<(), GpuError> {
        let Self { renderer, mut encoder, canvas } = self;
        renderer.encode(&mut encoder, &canvas.view)?;
        passes(&mut RawFrame::new(&renderer.gpu, &mut encoder, &canvas.view));
        renderer.plan.uploader.staging.submit(&renderer.gpu, encoder);
        if let Some(window) = canvas.window {
            renderer.gpu.queue.present(window);
        }
        renderer.gpu.faults.check()
    }

    /// `work` need not count its 2D draw calls.
    fn add_view<L>(
        &mut self,
        recording: &Recording<L>,
        work: impl FnOnce(&mut Composer) -> Result<Cost, GpuError>,
    ) -> Result<Cost, GpuError> {
        let (viewport, before) = (recording.viewport, self.renderer.plan.uploader.batches.list.len());
        if viewport.is_empty() {
            return Ok(Cost::default());
        }
        let size = recording.texture.as_ref().map_or(self.size(), Texture::size);
        assert!(
            PixelRect::from_size(size).encloses(viewport),
            "{viewport:?} reaches outside a target of {size}"
        );
        let cost = work(&mut self.composer())?;
        Ok(Cost {
            draw_calls: cost.draw_calls + self.renderer.plan.uploader.batches.list.len() - before,
            ..cost
        })
    }

    fn composer(&mut self) -> Composer<'_> {
        Composer { gpu: &self.renderer.gpu, encoder: &mut self.encoder, plan: &mut self.renderer.plan }
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("size", &self.size()).finish_non_exhaustive()
    }
}
