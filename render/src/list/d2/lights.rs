//! 2D lights and their shadows.
//!
//! Shadows are computed in the light's own space, where the light is the circle inside the square from -1 to 1.

use std::{ops::Range, slice};

use glam::{Affine2, Vec2};

use super::{
    DrawList,
    instance::{Instance, InstanceKind, Quad},
};
use crate::{
    math::{color::Color, d2::Rect, layers::Layers},
    resources::light::{Ambient, LightStyle},
};

/// The square around a light, in the light's own space.
const SQUARE: Rect = Rect { min: Vec2::NEG_ONE, max: Vec2::ONE };

/// The lights that one list has recorded, and their shadows.
#[derive(Default)]
pub(crate) struct LightList {
    pub(super) ambient: Option<Ambient>,
    lights: Vec<RecordedLight>,
    shadows: Vec<Instance>,
    /// Scratch space for the edges that block one light, kept to reuse its allocation.
    walls: Vec<[Vec2; 2]>,
}

struct RecordedLight {
    style: LightStyle,
    /// The transform from the light's own space to pane pixels.
    to_pixels: Affine2,
    /// The transform from the light's own space to the world.
    to_world: Affine2,
    instance: Instance,
    /// The light's range of `LightList::shadows`.
    shadows: Range<usize>,
}

/// A light read back from a draw list by [`DrawList::lights`], for tests and tools.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightCommand {
    /// The style that the light was drawn with: its color, intensity, radius and cone.
    pub style: LightStyle,
    /// The transform that maps the unit circle onto the area that the light reaches, in pane pixels.
    pub to_pixels: Affine2,
    /// The corners of each quad of the light's shadows, in pane pixels.
    pub shadows: Vec<[Vec2; 4]>,
}

impl LightList {
    pub(super) fn clear(&mut self) {
        self.ambient = None;
        self.lights.clear();
        self.shadows.clear();
    }

    pub(crate) fn has_lights(&self) -> bool {
        !self.lights.is_empty()
    }

    /// Returns the instances that paint the light buffer: each light's shadows, and then the light itself.
    pub(crate) fn instances(&self) -> impl Iterator<Item = &[Instance]> + Clone {
        self.lights
            .iter()
            .flat_map(|light| [&self.shadows[light.shadows.clone()], slice::from_ref(&light.instance)])
    }
}

/// # Lights
///
/// A view that has any light multiplies its scene by the sum of its lights. The sum is limited to twice full
/// brightness, and keeps its hue at that limit. Lights ignore z, clips, blend modes and materials, and have no effect
/// in a HUD.
impl DrawList {
    /// Sets the view's ambient light, which falls everywhere. The last call wins, and the default is white.
    pub fn ambient_light(&mut self, ambient: Ambient) {
        self.lighting.ambient = Some(ambient);
    }

    /// Adds a point or cone light at `position`, in the current space.
    pub fn light(&mut self, position: Vec2, style: &LightStyle) {
        let place =
            Affine2::from_scale_angle_translation(Vec2::splat(style.radius), style.direction, position);
        let to_pixels = self.state.to_pixels * place;
        let quad = Quad::new(SQUARE, &to_pixels);
        let [dark, full] = style.cosines();

        let shines = style.radius > 0.0 && style.spread > 0.0 && to_pixels.matrix2.determinant().is_normal();
        if self.accepts(quad.is_finite() && (dark + full + style.intensity).is_finite()) && shines {
            // The instance holds half the light's color, so that 8-bit channels can express more than full brightness.
            let instance =
                Instance::shape(quad, style.color.faded(style.intensity * 0.5), SQUARE.size(), dark, full);

            let to_world = self.world_to_pixels.inverse() * to_pixels;
            self.lighting.lights.push(RecordedLight {
                style: *style,
                to_pixels,
                to_world,
                instance,
                shadows: 0..0,
            });
        }
    }

    /// Computes the shadows of the lights recorded so far. The code that runs the frame calls this, not `draw`.
    ///
    /// The `walls` callback is given a light's bounding box in the world and its [`shadows`](LightStyle::shadows)
    /// layers. It appends the edges of the shapes there, each going clockwise around its shape. A shadow starts at a
    /// shape's far side, so the shape itself is lit.
    pub(crate) fn cast_shadows(&mut self, mut walls: impl FnMut(Rect, Layers, &mut Vec<[Vec2; 2]>)) {
        let LightList { lights, shadows, walls: found, .. } = &mut self.lighting;
        shadows.clear();

        for light in lights.iter_mut().filter(|light| light.style.shadows != Layers::NONE) {
            found.clear();
            walls(SQUARE.transformed(&light.to_world), light.style.shadows, found);

            let start = shadows.len();
            let to_local = light.to_world.inverse();
            let center = light.to_world.translation;

            // Only the edges that face away from the light cast shadows.
            for [from, to] in
                unshared_edges(found).filter(|[from, to]| (from - center).perp_dot(to - center) > 0.0)
            {
                let Some(wall) =
                    clip_to_square([from, to].map(|end| to_local.transform_vector2(end - center)))
                else {
                    continue;
                };

                let quads = shadow_quads(wall)
                    .map(|corners| corners.map(|corner| light.to_pixels.transform_point2(corner)));
                let quads = quads.into_iter().map(Quad::from_corners).filter(Quad::is_finite);
                shadows.extend(quads.map(|quad| Instance::plain(InstanceKind::Solid, quad, Color::BLACK)));
            }

            light.shadows = start..shadows.len();
        }
    }

    /// Returns the world-space box around the recorded lights that have shadows, if there are any.
    pub(crate) fn shadowed_area(&self) -> Option<Rect> {
        let lights = self.lighting.lights.iter().filter(|light| light.style.shadows != Layers::NONE);
        lights.map(|light| SQUARE.transformed(&light.to_world)).reduce(Rect::union)
    }

    /// Returns the lights that have been recorded, in the order of the calls.
    pub fn lights(&self) -> impl Iterator<Item = LightCommand> {
        self.lighting.lights.iter().map(|RecordedLight { style, to_pixels, shadows, .. }| LightCommand {
            style: *style,
            to_pixels: *to_pixels,
            shadows: self.lighting.shadows[shadows.clone()].iter().map(Instance::corners).collect(),
        })
    }
}

/// Returns the edges that no two shapes share, so that a row of blocks is lit as one wall. Sorts `walls`.
fn unshared_edges(walls: &mut [[Vec2; 2]]) -> impl Iterator<Item = [Vec2; 2]> {
    // Adding zero turns -0.0 into 0.0, so that equal points have equal bits.
    let bits = |point: Vec2| bytemuck::cast::<_, u64>((point + 0.0).to_array());
    let ends = move |wall: &[Vec2; 2]| {
        let [from, to] = wall.map(bits);
        (from.min(to), from.max(to))
    };

    // The sum of a wall's ends tells nearly every wall from the others, and is quicker to compare than both ends.
    let order = move |a: &[Vec2; 2], b: &[Vec2; 2]| {
        bits(a[0] + a[1]).cmp(&bits(b[0] + b[1])).then_with(|| ends(a).cmp(&ends(b)))
    };
    walls.sort_unstable_by(order);

    // Two shapes that touch run along their shared edge in opposite directions. Copies of an edge that all run the same
    // way come from overlapping shapes, and one is kept.
    let alike = walls.chunk_by(move |a, b| order(a, b).is_eq());
    alike.filter(|alike| alike.iter().all(|wall| *wall == alike[0])).map(|alike| alike[0])
}

/// Clips a wall to the light's square, or returns `None` if it lies outside.
///
/// An end that is inside stays exactly as it is, so the shadows of neighboring walls meet.
fn clip_to_square([from, to]: [Vec2; 2]) -> Option<[Vec2; 2]> {
    let along = to - from;
    let [near, far] = [SQUARE.min, SQUARE.max].map(|side| (side - from) / along);
    let enters = near.min(far).max_element();
    let leaves = near.max(far).min_element();

    let at = |share: f32| (from + along * share).clamp(SQUARE.min, SQUARE.max);
    let ends = [if enters > 0.0 { at(enters) } else { from }, if leaves < 1.0 { at(leaves) } else { to }];
    (enters.max(0.0) < leaves.min(1.0)).then_some(ends)
}

/// Returns the part of the light's square that is behind a wall, as two quads.
fn shadow_quads([a, b]: [Vec2; 2]) -> [[Vec2; 4]; 2] {
    let [from, to] = if a.perp_dot(b) > 0.0 { [a, b] } else { [b, a] };
    let [from_far, to_far] = [from, to].map(|end| end / end.abs().max_element());

    // A wall spans less than half a turn around the light, so its shadow holds at most two of the square's corners.
    let mut corners =
        SQUARE.outline().into_iter().filter(|&it| from.perp_dot(it) > 0.0 && it.perp_dot(to) > 0.0);
    let first = corners.next().unwrap_or(to_far);
    let second = corners.next().unwrap_or(first);
    let [first, second] = if first.perp_dot(second) < 0.0 { [second, first] } else { [first, second] };

    [[from, to, from_far, to_far], [from_far, to_far, first, second]]
}
