//! The render passes of a frame, and the order that they run in.

use crate::{
    gpu::images::{ImageLocation, TextureTarget},
    math::color::Color,
};

/// A render pass of a frame.
pub(in crate::gpu) struct Pass {
    /// The scratch texture that the pass draws to, or `None` for the frame's own target.
    pub(in crate::gpu) scratch: Option<wgpu::TextureView>,
    /// The color that the pass clears its target to.
    pub(in crate::gpu) background: wgpu::Color,
    /// The game's texture that the result is copied to. A pass cannot draw straight to the atlas that it reads.
    pub(in crate::gpu) copy_to: Option<TextureTarget>,
    /// The pass that this one's result ends up in, which may be itself, or [`TARGET`]. Passes are sorted by this.
    serves: usize,
    /// Whether views can still be added to the pass.
    is_open: bool,
}

/// A frame's passes, numbered in the order that they are added.
#[derive(Default)]
pub(in crate::gpu) struct Passes {
    pub(in crate::gpu) list: Vec<Pass>,
    /// The pass that draws to the frame's own target.
    pub(in crate::gpu) main: usize,
    /// The passes that are not open, in the order that they were finished.
    closed: Vec<usize>,
}

/// The `serves` of every pass whose result ends up on the frame's own target. It sorts last.
const TARGET: usize = usize::MAX;

impl Passes {
    pub(in crate::gpu) fn begin_frame(&mut self, background: wgpu::Color) {
        self.list.clear();
        self.closed.clear();
        self.main = self.add(None, background, TARGET, true);
    }

    /// Returns the pass that paints the texture at `location`, if the frame has one.
    pub(in crate::gpu) fn for_texture(&self, location: ImageLocation) -> Option<usize> {
        self.list.iter().position(|pass| pass.copy_to.is_some_and(|receiver| receiver.location == location))
    }

    /// Adds a pass that draws to `scratch` and is then copied to a game's texture.
    pub(in crate::gpu) fn add_for_texture(
        &mut self,
        scratch: wgpu::TextureView,
        receiver: TextureTarget,
    ) -> usize {
        let pass = self.add(Some(scratch), wgpu::Color::TRANSPARENT, self.list.len(), true);
        self.list[pass].copy_to = Some(receiver);
        pass
    }

    /// Adds a pass that runs before `reader`, and after the passes that were added for `reader` earlier.
    pub(in crate::gpu) fn add_before(&mut self, reader: usize, scratch: wgpu::TextureView) -> usize {
        self.add(Some(scratch), wgpu::Color::TRANSPARENT, self.list[reader].serves, false)
    }

    /// Redirects everything painted on the frame's target so far to `scratch`, and starts a new main pass.
    pub(in crate::gpu) fn divert(&mut self, scratch: wgpu::TextureView) {
        let old = self.main;
        let background = self.list[self.main].background;
        self.list[old].scratch = Some(scratch);
        self.list[old].is_open = false;

        self.main = self.add(None, background, TARGET, true);
        self.closed.push(old);
    }

    /// Returns the passes in running order: textures before the frame's target, and each pass after those that it
    /// reads.
    pub(in crate::gpu) fn in_order(&self) -> Vec<usize> {
        let open = (0..self.list.len()).filter(|&pass| self.list[pass].is_open);
        let mut order = Vec::from_iter(self.closed.iter().copied().chain(open));
        order.sort_by_key(|&pass| self.list[pass].serves);
        order
    }

    fn add(
        &mut self,
        scratch: Option<wgpu::TextureView>,
        background: wgpu::Color,
        serves: usize,
        is_open: bool,
    ) -> usize {
        if !is_open {
            self.closed.push(self.list.len());
        }
        self.list.push(Pass { scratch, background, copy_to: None, serves, is_open });
        self.list.len() - 1
    }
}

/// Converts a color to the premultiplied form that a pass is cleared to.
pub(in crate::gpu) fn clear_color(color: Color) -> wgpu::Color {
    let [r, g, b, a] = color.premultiplied().map(|channel| f64::from(channel) / 255.0);
    wgpu::Color { r, g, b, a }
}
