//! A frame in progress, to which views are added before it is submitted.

use std::fmt;

use glam::UVec2;

#[cfg(feature = "3d")]
use crate::list::d3::DrawList3d;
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

/// The GPU work that one view has added to a frame, as returned by [`Frame::add`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The view's draw calls, including those of its own shadow maps but not those of shared shadow maps.
    pub draw_calls: usize,
    /// The number of shadow maps drawn for this view alone, which are a directional light's cascades.
    pub shadow_passes: usize,
    /// The number of shadow maps that all views can share, and that no earlier view in the frame needed.
    pub shared_shadow_passes: usize,
    /// The number of 3D poses uploaded for this view, which no earlier view in the frame needed.
    pub poses: usize,
    /// The number of skies that were filtered for this view, since no recent view has had the same sky.
    pub filtered_skies: usize,
    /// The number of patches of terrain that were uploaded for this view, since no recent view has drawn them.
    pub terrain_patches: usize,
}

/// The texture that a frame is painted on.
pub(in crate::gpu) struct FrameTarget {
    pub(in crate::gpu) view: wgpu::TextureView,
    /// The color that shows where no view paints.
    pub(in crate::gpu) background: wgpu::Color,
    /// The window's texture, to present when the frame is done.
    pub(in crate::gpu) window: Option<wgpu::SurfaceTexture>,
}

/// A frame in progress. [`add`](Self::add) each view, and then [`submit`](Self::submit) the frame.
///
/// Dropping a frame paints nothing. See [`Renderer`] for an example.
#[must_use = "a frame is painted only by `submit`"]
pub struct Frame<'a> {
    pub(in crate::gpu) renderer: &'a mut Renderer,
    pub(in crate::gpu) encoder: wgpu::CommandEncoder,
    pub(in crate::gpu) target: FrameTarget,
}

impl Frame<'_> {
    /// Returns the render target's size, in pixels.
    pub fn size(&self) -> UVec2 {
        size_of_texture(self.target.view.texture())
    }

    /// Returns how many pages the texture atlas has, counting the images of every view added so far.
    pub fn atlas_pages(&self) -> usize {
        self.renderer.plan.images.pages()
    }

    /// Returns the graphics adapter's name and back end.
    pub fn adapter(&self) -> String {
        self.renderer.adapter()
    }

    /// Returns the number of render pipelines that have been compiled and are still kept.
    pub fn pipelines(&self) -> usize {
        self.renderer.pipeline_count()
    }

    /// Makes this frame also compile the forms of its 2D pipelines that other targets and masked views need.
    pub(crate) fn compile_for_every_target(&mut self) {
        self.renderer.pipelines.is_completing = true;
    }

    /// Uploads a view, to be painted over those added before it.
    ///
    /// # Errors
    /// Fails if a texture is too large for the device, the frame has over 255 masked views, or the device has failed.
    ///
    /// # Panics
    /// Panics if the recording's viewport reaches outside the target.
    pub fn add(&mut self, recording: &Recording) -> Result<Cost, GpuError> {
        self.add_view(recording, |composer| composer.view(recording).map(|()| Cost::default()))
    }

    /// Uploads a 3D view, to be painted over the views added before it.
    ///
    /// `shadows` holds a list of casters for each [shadow map](crate::d3::PlacedLight::shadow_maps) that the view's
    /// lights need. A light that lacks one casts no shadow. A list that an earlier view has supplied is not drawn
    /// again.
    ///
    /// # Errors
    /// Fails in the same cases as [`add`](Self::add).
    #[cfg(feature = "3d")]
    pub(crate) fn add_3d(
        &mut self,
        recording: &Recording<DrawList3d>,
        shadows: &[&DrawList3d],
    ) -> Result<Cost, GpuError> {
        self.add_view(recording, |composer| composer.view_3d(recording, shadows))
    }

    /// Applies post-processing `effects`, in order, to the whole target with every view added so far.
    ///
    /// # Errors
    /// Fails if a material's texture is too large for the device, or the device has failed.
    pub fn apply(&mut self, effects: &[Effect]) -> Result<(), GpuError> {
        let size = self.size();
        if effects.is_empty() { Ok(()) } else { self.composer().apply_to_target(effects, size) }
    }

    /// Sends the frame to the device, and presents it if the target is a window.
    ///
    /// # Errors
    /// Fails if the device has been lost or has reported an error.
    pub fn submit(self) -> Result<(), GpuError> {
        self.submit_with(|_| {})
    }

    /// Submits the frame like [`submit`](Self::submit), after `passes` has added custom wgpu passes to its end.
    ///
    /// # Errors
    /// Fails if the device has failed, or has rejected one of the custom passes.
    pub fn submit_with(self, passes: impl FnOnce(&mut RawFrame)) -> Result<(), GpuError> {
        let Self { renderer, mut encoder, target } = self;
        renderer.encode(&mut encoder, &target.view)?;
        renderer.pipelines.complete(&renderer.gpu);
        passes(&mut RawFrame::new(&renderer.gpu, &mut encoder, &target.view));

        renderer.last_submission = renderer.plan.uploader.staging.submit(&renderer.gpu, encoder);
        if let Some(window) = target.window {
            renderer.gpu.queue.present(window);
        }
        renderer.gpu.faults.check()
    }

    /// Checks a view's viewport and runs `work` to queue it. Adds the 2D draw calls to the cost that `work` returns.
    fn add_view<L>(
        &mut self,
        recording: &Recording<L>,
        work: impl FnOnce(&mut Composer) -> Result<Cost, GpuError>,
    ) -> Result<Cost, GpuError> {
        let viewport = recording.viewport;
        let before = self.renderer.plan.uploader.batches.list.len();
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
