//! The transform, clip, z, blend mode and material that draw calls are made under.

use std::ops::Range;

use glam::{Affine2, Vec2};

use super::{DrawList, view_info::ViewInfo};
use crate::{
    math::d2::{Rect, stretch},
    resources::shading::Material,
};

/// `set_y` is rounded to this many steps in a world unit.
const Y_STEPS: f32 = 64.0;

/// How paint combines with what is under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendMode {
    /// Covers it, as far as the paint is opaque.
    #[default]
    Alpha,
    /// Brightens it, for light and fire.
    Additive,
    /// Darkens it, for shade and stained glass.
    Multiply,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    pub(super) to_pixels: Affine2,
    pub(super) snap: bool,
    pub(super) style: Style,
}

impl State {
    pub(super) fn new(to_pixels: Affine2, snap: bool, z: i16) -> Self {
        Self { to_pixels, snap, style: Style { z, y: None, blend: BlendMode::Alpha, clip: 0, material: 0 } }
    }
}

/// The state that instances do not carry themselves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Style {
    pub(super) z: i16,
    /// In the world, in place of the object's own.
    pub(super) y: Option<f32>,
    pub(super) blend: BlendMode,
    /// An index into the list's clips.
    pub(super) clip: u32,
    /// The number of one of the list's materials, or zero.
    pub(super) material: u32,
}

/// The instances from `start` up to the next span, which share a style.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) start: usize,
    pub(super) style: Style,
}

/// The instances of one object in a y-sorted subtree.
#[derive(Clone, Debug)]
pub(super) struct Standing {
    pub(super) instances: Range<usize>,
    pub(super) z: i16,
    pub(super) group: u64,
    pub(super) y: f32,
}

/// # State
///
/// What is set here lasts until the end of the enclosing [`scoped`](Self::scoped), and never past the end
/// of the object's `draw`.
impl DrawList {
    /// Runs `draw`, then puts all of the state back as it was. Scopes nest.
    pub fn scoped<R>(&mut self, draw: impl FnOnce(&mut Self) -> R) -> R {
        let saved = self.state;
        let result = draw(self);
        self.state = saved;
        self.restyle(saved.style);
        result
    }

    /// Moves the origin to `offset`.
    pub fn translate(&mut self, offset: Vec2) {
        self.set_space(Affine2 { translation: self.to_screen(offset), ..self.state.to_pixels });
    }

    /// Turns the axes clockwise about the origin.
    pub fn rotate(&mut self, radians: f32) {
        self.transform(Affine2::from_angle(radians));
    }

    /// Stretches the axes. A negative factor mirrors.
    pub fn scale(&mut self, factors: Vec2) {
        self.transform(Affine2::from_scale(factors));
    }

    /// Applies `matrix` to all that is drawn next, before the transforms already in force.
    pub fn transform(&mut self, matrix: Affine2) {
        self.set_space(self.state.to_pixels * matrix);
    }

    /// Switches to physical pixels from the top left of the pane, whatever the camera does.
    pub fn screen_space(&mut self) {
        self.set_space(Affine2::IDENTITY);
    }

    /// Switches to world space, leaving the object's node behind.
    pub fn world_space(&mut self) {
        self.set_space(self.world_to_pixels);
    }

    /// Paints only inside `rect`, and inside every clip already in force. The edge is not anti-aliased.
    pub fn clip(&mut self, rect: Rect) {
        if rect == Rect::EVERYTHING {
            return;
        }
        self.accepts(rect.is_finite());
        let clip = self.clips[self.state.style.clip as usize].narrowed(rect, &self.state.to_pixels);
        self.clips.push(clip);
        self.restyle(Style { clip: self.clips.len() as u32 - 1, ..self.state.style });
    }

    /// Paints at depth `z` in place of the object's own: over all of a lower z in this view, and under all
    /// of a higher one, whichever object drew it.
    pub fn set_z(&mut self, z: i16) {
        self.restyle(Style { z, ..self.state.style });
    }

    /// Paints as if the object stood this far down the current y axis: among the other objects of its
    /// y-sorted subtree that have its z. So a map can put each row between the fighters on it.
    ///
    /// It does nothing outside a y-sorted subtree, or at another z than the node's.
    pub fn set_y(&mut self, y: f32) {
        let ViewInfo { camera, size, .. } = self.view;
        let y = camera.screen_to_world(self.to_screen(Vec2::new(0.0, y)), size).y;
        // The trip through the pane leaves rounding noise, which must not decide between equals.
        // Adding zero makes the two zeros sort alike.
        let y = (y * Y_STEPS).round() / Y_STEPS + 0.0;
        if self.accepts(y.is_finite()) {
            self.uses_y = true;
            self.restyle(Style { y: Some(y), ..self.state.style });
        }
    }

    /// Chooses how paint combines with what is under it.
    pub fn set_blend(&mut self, blend: BlendMode) {
        self.restyle(Style { blend, ..self.state.style });
    }

    /// Paints with a game's own shader, or with `None` as usual. Each change of material is a draw call.
    pub fn set_material<'a>(&mut self, material: impl Into<Option<&'a Material>>) {
        let material = material.into().map_or(0, |material| {
            if self.materials.last() != Some(material) {
                self.materials.push(material.clone());
            }
            self.materials.len() as u32
        });
        self.restyle(Style { material, ..self.state.style });
    }

    /// Overrides the camera's [`pixel_snap`](crate::Camera::pixel_snap).
    pub fn set_pixel_snap(&mut self, snap: bool) {
        self.state.snap = snap;
        self.restyled = true;
    }

    /// The depth being painted at.
    pub fn z(&self) -> i16 {
        self.state.style.z
    }

    /// Where a point of the current space lands, in pane pixels.
    #[inline]
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.state.to_pixels.transform_point2(point)
    }

    /// The length of a pixel in the current space. Under an uneven scale, the shortest such length.
    pub fn units_per_pixel(&self) -> f32 {
        stretch(&self.state.to_pixels).1.recip()
    }

    /// The part of the current space that can affect the pane, so that a large object can draw only that.
    ///
    /// It is unbounded when culling is off, so intersect it with the object's own extent.
    pub fn visible_rect(&self) -> Rect {
        if !self.view.cull || !self.state.to_pixels.matrix2.determinant().is_normal() {
            return Rect::EVERYTHING;
        }
        self.view.area().inflated(1.0).transformed(&self.state.to_pixels.inverse())
    }

    /// Has the objects from the next one on see the world's origin at this point of the pane, and not where the camera has it.
    #[doc(hidden)]
    pub fn set_world_origin(&mut self, pixel: Vec2) {
        self.world_to_pixels.translation = pixel;
        self.placed = true;
    }

    /// Drops all state and starts on an object at depth `z`, placed in the world by `placement`. For
    /// whoever runs the frame; `draw` has no use for it.
    #[inline]
    #[doc(hidden)]
    pub fn begin_object(&mut self, placement: Option<&Affine2>, z: i16) {
        if self.restyled || z != self.state.style.z {
            self.reset_style(z);
        }
        if let Some(matrix) = placement {
            self.set_space(self.world_to_pixels * *matrix);
        } else if self.placed {
            (self.state.to_pixels, self.placed) = (self.world_to_pixels, false);
        }
    }

    /// Notes that the commands from number `start` on are those of an object of depth `z` that stands at
    /// world `y`, in a `group` that is recorded in order of y. For whoever runs the frame; `draw` has no use
    /// for it.
    #[doc(hidden)]
    pub fn mark_y_sorted(&mut self, start: usize, z: i16, group: u64, y: f32) {
        if start < self.len() {
            self.standings.push(Standing { instances: start..self.len(), z, group, y });
        }
    }

    /// Drops all state, and starts on a billboard that has this space.
    #[cfg(feature = "3d")]
    pub(crate) fn begin_sheet(&mut self, to_pixels: Affine2) {
        self.begin_object(None, 0);
        self.set_space(to_pixels);
    }

    #[inline]
    fn set_space(&mut self, to_pixels: Affine2) {
        (self.state.to_pixels, self.placed) = (to_pixels, true);
    }

    fn reset_style(&mut self, z: i16) {
        self.state = State::new(self.world_to_pixels, self.view.camera.pixel_snap, z);
        self.restyle(self.state.style);
        self.restyled = false;
    }

    /// Opens a span for `style`, so that pushing an instance never has to look at the state.
    fn restyle(&mut self, style: Style) {
        self.state.style = style;
        self.restyled = true;
        let start = self.instances.len();
        self.spans.pop_if(|open| open.start == start);
        if self.spans.last().is_none_or(|open| open.style != style) {
            self.spans.push(Span { start, style });
        }
    }
}
