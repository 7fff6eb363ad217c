//! The transform, clip, z, blend mode and material that draw calls are made under.

use std::ops::Range;

use glam::{Affine2, Vec2};

use super::{DrawList, view_info::ViewInfo};
use crate::{
    math::d2::{Rect, stretch},
    resources::shading::Material,
};

/// How many steps per world unit `set_y` rounds its position to.
const Y_STEPS: f32 = 64.0;

/// How a draw call's color combines with the pixels already painted. Set with [`DrawList::set_blend`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum BlendMode {
    /// Ordinary alpha blending: the new color covers the old as far as it is opaque. The default.
    #[default]
    Alpha,
    /// Adds the new color to the old, which brightens it. Suits light and fire.
    Additive,
    /// Multiplies the old color by the new, which darkens it. Suits shade and stained glass.
    Multiply,
}

/// All the state that `scoped` saves and restores.
#[derive(Clone, Copy, Debug)]
pub(super) struct DrawState {
    /// The transform from the current space to pane pixels.
    pub(super) to_pixels: Affine2,
    /// Whether corners are rounded to whole pixels.
    pub(super) snap: bool,
    pub(super) style: SpanStyle,
}

impl DrawState {
    pub(super) fn new(to_pixels: Affine2, snap: bool, z: i16) -> Self {
        Self {
            to_pixels,
            snap,
            style: SpanStyle { z, y: None, blend: BlendMode::Alpha, clip: 0, material: 0 },
        }
    }
}

/// The part of the state that is stored once per span, because instances do not carry it themselves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SpanStyle {
    pub(super) z: i16,
    /// The world y to sort by in place of the object's own, if `set_y` has given one.
    pub(super) y: Option<f32>,
    pub(super) blend: BlendMode,
    /// An index into the list's clips.
    pub(super) clip: u32,
    /// The index into the list's materials plus one, or zero for no material.
    pub(super) material: u32,
}

/// The instances from `start` up to the next span, which share a style.
#[derive(Clone, Copy, Debug)]
pub(super) struct StyleSpan {
    pub(super) start: usize,
    pub(super) style: SpanStyle,
}

/// The instances of one object in a y-sorted subtree.
#[derive(Clone, Debug)]
pub(super) struct YSortedObject {
    pub(super) instances: Range<usize>,
    pub(super) z: i16,
    /// Identifies the y-sorted subtree.
    pub(super) group: u64,
    /// The object's position on the world's y axis.
    pub(super) y: f32,
}

/// # State
///
/// State lasts until the end of the enclosing [`scoped`](Self::scoped) call, and never past the end of the object's
/// `draw`.
impl DrawList {
    /// Runs `draw`, then restores the transform, clip, z, y, blend mode, material and pixel snapping. Scopes can nest.
    pub fn scoped<R>(&mut self, draw: impl FnOnce(&mut Self) -> R) -> R {
        let saved = self.state;
        let result = draw(self);
        self.state = saved;
        self.restyle(saved.style);
        result
    }

    /// Moves the origin of the current space to `offset`, which is measured in that space.
    pub fn translate(&mut self, offset: Vec2) {
        self.set_space(Affine2 { translation: self.to_screen(offset), ..self.state.to_pixels });
    }

    /// Rotates the current space clockwise about its origin, by an angle in radians.
    pub fn rotate(&mut self, radians: f32) {
        self.transform(Affine2::from_angle(radians));
    }

    /// Scales the current space about its origin, by a factor for each axis. A negative factor mirrors.
    pub fn scale(&mut self, factors: Vec2) {
        self.transform(Affine2::from_scale(factors));
    }

    /// Applies `matrix` to everything drawn next, before the transforms already in force.
    pub fn transform(&mut self, matrix: Affine2) {
        self.set_space(self.state.to_pixels * matrix);
    }

    /// Makes the current space pane pixels: physical pixels from the pane's top left, whatever the camera does.
    pub fn screen_space(&mut self) {
        self.set_space(Affine2::IDENTITY);
    }

    /// Makes the current space world space, discarding the node's transform and any applied since.
    pub fn world_space(&mut self) {
        self.set_space(self.world_to_pixels);
    }

    /// Limits later draw calls to `rect`, in the current space, and to every clip already in force.
    ///
    /// The clip's edge is not anti-aliased. [`Rect::EVERYTHING`] clips nothing. Any other rectangle that is not finite
    /// hides everything, and is counted in [`skipped`](Self::skipped).
    pub fn clip(&mut self, rect: Rect) {
        if rect == Rect::EVERYTHING {
            return;
        }

        self.accepts(rect.is_finite());
        let clip = self.clips[self.state.style.clip as usize].narrowed(rect, &self.state.to_pixels);
        self.clips.push(clip);
        self.restyle(SpanStyle { clip: self.clips.len() as u32 - 1, ..self.state.style });
    }

    /// Paints later draw calls at depth `z`, in place of the object's own z.
    ///
    /// They cover everything with a lower z in this view and are covered by everything with a higher z, whichever
    /// object drew it.
    pub fn set_z(&mut self, z: i16) {
        self.restyle(SpanStyle { z, ..self.state.style });
    }

    /// Sorts later draw calls as if the object stood at `y` on the current space's y axis.
    ///
    /// They are sorted among the other objects of the same y-sorted subtree and the same z. A tile map can use this to
    /// paint each row between the characters that stand on the map.
    ///
    /// The call has no effect outside a y-sorted subtree, or at a z other than the node's.
    pub fn set_y(&mut self, y: f32) {
        let ViewInfo { camera, size, .. } = self.view;
        let y = camera.screen_to_world(self.to_screen(Vec2::new(0.0, y)), size).y;

        // Converting to pixels and back leaves rounding noise, which must not decide the order of equal positions.
        // Adding zero turns -0.0 into 0.0, so that the two sort alike.
        let y = (y * Y_STEPS).round() / Y_STEPS + 0.0;
        if self.accepts(y.is_finite()) {
            self.uses_y = true;
            self.restyle(SpanStyle { y: Some(y), ..self.state.style });
        }
    }

    /// Sets how later draw calls combine with the pixels already painted. The default is [`BlendMode::Alpha`].
    pub fn set_blend(&mut self, blend: BlendMode) {
        self.restyle(SpanStyle { blend, ..self.state.style });
    }

    /// Paints later draw calls with a custom shader, or with the built-in one if `material` is `None`.
    ///
    /// Each change of material costs a GPU draw call.
    pub fn set_material<'a>(&mut self, material: impl Into<Option<&'a Material>>) {
        let material = material.into().map_or(0, |material| {
            if self.materials.last() != Some(material) {
                self.materials.push(material.clone());
            }
            self.materials.len() as u32
        });
        self.restyle(SpanStyle { material, ..self.state.style });
    }

    /// Turns pixel snapping on or off for later draw calls, overriding the camera's
    /// [`pixel_snap`](crate::Camera::pixel_snap).
    pub fn set_pixel_snap(&mut self, snap: bool) {
        self.state.snap = snap;
        self.restyled = true;
    }

    /// Returns the depth that draw calls are painted at: the object's z, unless [`set_z`](Self::set_z) changed it.
    pub fn z(&self) -> i16 {
        self.state.style.z
    }

    /// Converts a point from the current space to pane pixels.
    #[inline]
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.state.to_pixels.transform_point2(point)
    }

    /// Returns the length of one pixel in units of the current space.
    ///
    /// Under a non-uniform scale, the length depends on the direction, and the shortest is returned.
    pub fn units_per_pixel(&self) -> f32 {
        stretch(&self.state.to_pixels).1.recip()
    }

    /// Returns the part of the current space that can affect the pane, so that a large object can skip the rest.
    ///
    /// The rectangle is unbounded when culling is off, so intersect it with the object's own extent.
    pub fn visible_rect(&self) -> Rect {
        if !self.view.cull || !self.state.to_pixels.matrix2.determinant().is_normal() {
            return Rect::EVERYTHING;
        }

        // Anti-aliasing reaches one pixel beyond a shape's edge.
        self.view.area().inflated(1.0).transformed(&self.state.to_pixels.inverse())
    }

    /// Puts the world's origin at `pixel` in the pane, overriding the camera, from the next object on.
    pub(crate) fn set_world_origin(&mut self, pixel: Vec2) {
        self.world_to_pixels.translation = pixel;
        self.placed = true;
    }

    /// Resets all state for the next object, which has depth `z` and the world transform `placement`, if any.
    ///
    /// The code that runs the frame calls this. An object's `draw` should not.
    #[inline]
    pub(crate) fn begin_object(&mut self, placement: Option<&Affine2>, z: i16) {
        if self.restyled || z != self.state.style.z {
            self.reset_style(z);
        }

        if let Some(matrix) = placement {
            self.set_space(self.world_to_pixels * *matrix);
        } else if self.placed {
            self.state.to_pixels = self.world_to_pixels;
            self.placed = false;
        }
    }

    /// Marks the instances from index `start` on as those of one y-sorted object, with depth `z` and world `y`.
    ///
    /// `group` identifies the y-sorted subtree, whose objects must be recorded in order of y. The code that runs the
    /// frame calls this. An object's `draw` should not.
    pub(crate) fn mark_y_sorted(&mut self, start: usize, z: i16, group: u64, y: f32) {
        if start < self.len() {
            self.y_sorted.push(YSortedObject { instances: start..self.len(), z, group, y });
        }
    }

    /// Resets all state for a billboard, whose space `to_pixels` maps to pane pixels.
    #[cfg(feature = "3d")]
    pub(crate) fn begin_billboard(&mut self, to_pixels: Affine2) {
        self.begin_object(None, 0);
        self.set_space(to_pixels);
    }

    #[inline]
    fn set_space(&mut self, to_pixels: Affine2) {
        self.state.to_pixels = to_pixels;
        self.placed = true;
    }

    fn reset_style(&mut self, z: i16) {
        self.state = DrawState::new(self.world_to_pixels, self.view.camera.pixel_snap, z);
        self.restyle(self.state.style);
        self.restyled = false;
    }

    /// Opens a span for `style`, so that pushing an instance never has to look at the state.
    fn restyle(&mut self, style: SpanStyle) {
        self.state.style = style;
        self.restyled = true;

        // An open span that is still empty is dropped, which may let the span before it carry on.
        let start = self.instances.len();
        self.spans.pop_if(|open| open.start == start);
        if self.spans.last().is_none_or(|open| open.style != style) {
            self.spans.push(StyleSpan { start, style });
        }
    }
}
