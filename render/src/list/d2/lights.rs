//! Lights, and the shadows in each.
//!
//! Shadows are worked out in the light's own space, where it is the circle inside the square from -1 to 1.

use std::ops::Range;

use glam::{Affine2, Vec2};

use super::{
    DrawList,
    instance::{Instance, Kind, Quad},
};
use crate::{
    math::{color::Color, d2::Rect, layers::Layers},
    resources::light::{Ambient, LightStyle},
};

const SQUARE: Rect = Rect { min: Vec2::NEG_ONE, max: Vec2::ONE };

#[derive(Default)]
pub(crate) struct Lighting {
    pub(super) ambient: Option<Ambient>,
    lights: Vec<Light>,
    shadows: Vec<Instance>,
    /// Kept for its memory.
    walls: Vec<[Vec2; 2]>,
}

struct Light {
    style: LightStyle,
    /// From the light's own space.
    to_pixels: Affine2,
    to_world: Affine2,
    instance: Instance,
    shadows: Range<usize>,
}

/// One light that a list holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightCommand {
    /// How it shines.
    pub style: LightStyle,
    /// Takes the circle of radius 1 to all that it reaches, in pane pixels.
    pub to_pixels: Affine2,
    /// The corners of each piece of its shadows, in pane pixels.
    pub shadows: Vec<[Vec2; 4]>,
}

impl Lighting {
    pub(super) fn clear(&mut self) {
        self.ambient = None;
        self.lights.clear();
        self.shadows.clear();
    }

    pub(crate) fn has_lights(&self) -> bool {
        !self.lights.is_empty()
    }

    /// What the light buffer is painted with: each light's shadows, and then the light.
    pub(crate) fn instances(&self) -> impl Iterator<Item = &[Instance]> + Clone {
        self.lights
            .iter()
            .flat_map(|light| [&self.shadows[light.shadows.clone()], std::slice::from_ref(&light.instance)])
    }
}

/// # Lights
///
/// A view with any light multiplies its scene by the sum of them, up to twice full brightness, where the sum keeps its hue. Lights pay no
/// heed to z, clips, blend modes or materials. In a HUD they do nothing.
impl DrawList {
    /// Sets the light that falls everywhere. The last one set counts. It is white unless one is.
    pub fn ambient_light(&mut self, ambient: Ambient) {
        self.lighting.ambient = Some(ambient);
    }

    /// A light at `position`.
    pub fn light(&mut self, position: Vec2, style: &LightStyle) {
        let place =
            Affine2::from_scale_angle_translation(Vec2::splat(style.radius), style.direction, position);
        let to_pixels = self.state.to_pixels * place;
        let (quad, [dark, full]) = (Quad::new(SQUARE, &to_pixels), style.cosines());
        let shines = style.radius > 0.0 && style.spread > 0.0 && to_pixels.matrix2.determinant().is_normal();
        if self.accepts(quad.is_finite() && (dark + full + style.intensity).is_finite()) && shines {
            // The instance holds half the light, so that its bytes have room for more than full brightness.
            let instance =
                Instance::shape(quad, style.color.faded(style.intensity * 0.5), SQUARE.size(), dark, full);
            let to_world = self.world_to_pixels.inverse() * to_pixels;
            self.lighting.lights.push(Light { style: *style, to_pixels, to_world, instance, shadows: 0..0 });
        }
    }

    /// Works out the shadows of the lights so far. For whoever runs the frame; `draw` has no use for it.
    ///
    /// `walls` is given a light's world box and its [`shadows`](LightStyle::shadows), and adds the edges of
    /// what is there, each going clockwise round its shape. A shadow starts at a shape's far side.
    #[doc(hidden)]
    pub fn cast_shadows(&mut self, mut walls: impl FnMut(Rect, Layers, &mut Vec<[Vec2; 2]>)) {
        let Lighting { lights, shadows, walls: found, .. } = &mut self.lighting;
        shadows.clear();
        for light in lights.iter_mut().filter(|light| light.style.shadows != Layers::NONE) {
            found.clear();
            walls(SQUARE.transformed(&light.to_world), light.style.shadows, found);
            let (start, to_local, center) =
                (shadows.len(), light.to_world.inverse(), light.to_world.translation);
            for [from, to] in outer(found).filter(|[from, to]| (from - center).perp_dot(to - center) > 0.0) {
                let Some(wall) =
                    inside_square([from, to].map(|end| to_local.transform_vector2(end - center)))
                else {
                    continue;
                };
                let quads = shadow(wall)
                    .map(|corners| corners.map(|corner| light.to_pixels.transform_point2(corner)));
                let quads = quads.into_iter().map(Quad::from_corners).filter(Quad::is_finite);
                shadows.extend(quads.map(|quad| Instance::plain(Kind::Solid, quad, Color::BLACK)));
            }
            light.shadows = start..shadows.len();
        }
    }

    /// The lights that have been recorded, in order.
    pub fn lights(&self) -> impl Iterator<Item = LightCommand> {
        self.lighting.lights.iter().map(|Light { style, to_pixels, shadows, .. }| LightCommand {
            style: *style,
            to_pixels: *to_pixels,
            shadows: self.lighting.shadows[shadows.clone()].iter().map(Instance::corners).collect(),
        })
    }
}

/// Without the edges that two shapes share, so that a row of blocks is lit as one wall.
fn outer(walls: &mut [[Vec2; 2]]) -> impl Iterator<Item = [Vec2; 2]> {
    // Adding zero makes the two zeros alike.
    let bits = |point: Vec2| bytemuck::cast::<_, u64>((point + 0.0).to_array());
    let ends = move |wall: &[Vec2; 2]| {
        let [from, to] = wall.map(bits);
        (from.min(to), from.max(to))
    };
    // The sum of its ends tells nearly every wall from the others, and is the quicker to compare.
    let order = move |a: &[Vec2; 2], b: &[Vec2; 2]| {
        bits(a[0] + a[1]).cmp(&bits(b[0] + b[1])).then_with(|| ends(a).cmp(&ends(b)))
    };
    walls.sort_unstable_by(order);
    let alike = walls.chunk_by(move |a, b| order(a, b).is_eq());
    alike.filter(|alike| alike.iter().all(|wall| *wall == alike[0])).map(|alike| alike[0])
}

/// An end that is inside stays exactly as it is, so the shadows of neighboring walls meet.
fn inside_square([from, to]: [Vec2; 2]) -> Option<[Vec2; 2]> {
    let along = to - from;
    let [near, far] = [SQUARE.min, SQUARE.max].map(|side| (side - from) / along);
    let (enters, leaves) = (near.min(far).max_element(), near.max(far).min_element());
    let at = |share: f32| (from + along * share).clamp(SQUARE.min, SQUARE.max);
    let ends = [if enters > 0.0 { at(enters) } else { from }, if leaves < 1.0 { at(leaves) } else { to }];
    (enters.max(0.0) < leaves.min(1.0)).then_some(ends)
}

/// The part of the square behind a wall, as two quads.
fn shadow([a, b]: [Vec2; 2]) -> [[Vec2; 4]; 2] {
    let [from, to] = if a.perp_dot(b) > 0.0 { [a, b] } else { [b, a] };
    let [from_far, to_far] = [from, to].map(|end| end / end.abs().max_element());
    // It takes up less than half a turn, so at most two corners are in it.
    let mut corners =
        SQUARE.outline().into_iter().filter(|&it| from.perp_dot(it) > 0.0 && it.perp_dot(to) > 0.0);
    let first = corners.next().unwrap_or(to_far);
    let second = corners.next().unwrap_or(first);
    let [first, second] = if first.perp_dot(second) < 0.0 { [second, first] } else { [first, second] };
    [[from, to, from_far, to_far], [from_far, to_far, first, second]]
}
