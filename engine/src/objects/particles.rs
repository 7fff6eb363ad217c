//! The settings of a particle emitter.

use std::{f32::consts::TAU, ops::Range, sync::LazyLock};

use fanlight_render::{
    BlendMode, Color, Curve, Filter, Image, PixelRect, Texture,
    glam::{UVec2, Vec2},
    internal::CurveInternal as _,
};

use super::sprites::SpriteFrame;
use crate::{
    base::random::Rng,
    spatial::space::{Space, Space2d, Vector},
};

/// The width and height of the default particle texture, in texels.
const DISC_SIDE: u32 = 32;

/// The settings of a 2D [`Emitter`](super::Emitter).
pub type Particles = ParticlesIn<Space2d>;

/// The random sampling that a space provides for particle emitters.
pub trait Scatter: Space {
    /// The space's default [`direction`](ParticlesIn::direction), which covers all directions, its default
    /// [`speed`](ParticlesIn::speed) and its default [`size`](ParticlesIn::size).
    const USUAL: (Range<f32>, Range<f32>, f32);

    /// Returns a random point whose coordinates are each from 0 to 1.
    fn in_box(rng: &mut Rng) -> Self::Vector;
    /// Returns a random point within a distance of 1 from the origin.
    fn in_ball(rng: &mut Rng) -> Self::Vector;
    /// Returns a random unit vector within `angles`, which are measured as for [`direction`](ParticlesIn::direction).
    fn heading(rng: &mut Rng, angles: Range<f32>) -> Self::Vector;
}

impl Scatter for Space2d {
    const USUAL: (Range<f32>, Range<f32>, f32) = (0.0..TAU, 50.0..100.0, 8.0);

    fn in_box(rng: &mut Rng) -> Vec2 {
        Vec2::new(rng.fraction(), rng.fraction())
    }

    fn in_ball(rng: &mut Rng) -> Vec2 {
        rng.direction() * rng.fraction().sqrt()
    }

    fn heading(rng: &mut Rng, angles: Range<f32>) -> Vec2 {
        Vec2::from_angle(rng.range(angles))
    }
}

/// The settings for how an [`Emitter`](super::Emitter)'s particles are born, move and look.
///
/// Each particle takes its own random value from each range. Times are in seconds, angles are in radians, and lengths
/// are in the units of the emitter's node. The defaults emit nothing, so set [`rate`](Self::rate) or
/// [`bursts`](Self::bursts).
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct ParticlesIn<S: Space> {
    /// The number of particles born each second. The default is 0.
    pub rate: f32,
    /// Bursts of particles, each as a time in seconds from the emitter's start and a count. The default is no bursts.
    pub bursts: Vec<(f32, u32)>,
    /// How long the emitter creates particles, in seconds. After that, the emitter destroys its node once the last
    /// particle has died. With `None`, the default, the emitter never stops.
    pub duration: Option<f32>,
    /// The most particles that can be alive at once. At this limit, no more are born. The default is 262,144.
    pub capacity: usize,
    /// How long a particle lives, in seconds. The default is 1.
    pub lifetime: Range<f32>,
    /// The size of a box, centered on the source, in which each particle is born at a random point. The default is
    /// zero.
    pub area: S::Vector,
    /// The greatest random distance from its point in [`area`](Self::area) at which a particle is born. The default is
    /// 0.
    pub radius: f32,
    /// A particle's initial direction, in radians: clockwise from the source's x axis in 2D, and away from the source's
    /// y axis in 3D. The default covers all directions.
    pub direction: Range<f32>,
    /// A particle's initial speed, in units per second. The default is 50 to 100 in 2D, and 1 to 2 in 3D.
    pub speed: Range<f32>,
    /// The particles' acceleration in the space of the emitter's node, in units per second squared. The default is
    /// zero.
    pub gravity: S::Vector,
    /// How quickly particles slow down: in `1 / drag` seconds they lose 63% of their speed. The default is 0.
    pub drag: f32,
    /// A particle's rotation at birth, in radians. The default is 0.
    pub rotation: Range<f32>,
    /// A particle's angular velocity, in radians per second. The default is 0.
    pub spin: Range<f32>,
    /// Whether particles are also turned toward their direction of motion, as for sparks and rain. The default is
    /// `false`.
    pub face_motion: bool,
    /// A particle's width, as a curve from birth at 0 to death at 1. The default is 8 in 2D, and 0.2 in 3D.
    pub size: Curve<f32>,
    /// A factor on [`size`](Self::size), chosen for each particle at birth. The default is 1.
    pub scale: Range<f32>,
    /// A particle's tint, as a curve from birth at 0 to death at 1. The default fades from white to transparent.
    pub color: Curve<Color>,
    /// The images that each particle shows in turn, once through in its life. The default is one soft, white disc.
    pub frames: Vec<SpriteFrame>,
    /// The filter that the frames are sampled with. The default is [`Filter::Linear`].
    pub filter: Filter,
    /// How particles are blended with what is under them. The default is [`BlendMode::Alpha`].
    pub blend: BlendMode,
    /// In 3D, the share of a particle's size over which it fades out in front of a surface. The default is 0.5 in 3D. With
    /// 0, a surface cuts a particle off sharply, and a view saves a drawing of its opaque meshes.
    pub softness: f32,
    #[doc(hidden)]
    #[cfg_attr(feature = "saves", serde(skip))]
    pub __more: (),
}

impl<S: Scatter> Default for ParticlesIn<S> {
    fn default() -> Self {
        static DISC: LazyLock<Texture> = LazyLock::new(|| {
            let pixel = |x, y| {
                let outward =
                    ((UVec2::new(x, y).as_vec2() + 0.5) * 2.0 / DISC_SIDE as f32 - 1.0).length_squared();
                Color::WHITE.faded((1.0 - outward).max(0.0).powi(2))
            };
            Texture::new(
                Image::from_fn(UVec2::splat(DISC_SIDE), pixel).expect("the size is within the limit"),
            )
        });

        Self {
            rate: 0.0,
            bursts: Vec::new(),
            duration: None,
            capacity: 1 << 18,
            lifetime: 1.0..1.0,
            area: Vector::splat(0.0),
            radius: 0.0,
            direction: S::USUAL.0,
            speed: S::USUAL.1,
            gravity: Vector::splat(0.0),
            drag: 0.0,
            rotation: 0.0..0.0,
            spin: 0.0..0.0,
            face_motion: false,
            size: S::USUAL.2.into(),
            scale: 1.0..1.0,
            color: [Color::WHITE, Color::TRANSPARENT].into(),
            frames: vec![SpriteFrame::new(DISC.clone(), PixelRect::from_size(DISC.size()))],
            filter: Filter::Linear,
            blend: BlendMode::Alpha,
            softness: if <S::Vector as Vector>::AXES == 3 { 0.5 } else { 0.0 },
            __more: (),
        }
    }
}

impl<S: Space> ParticlesIn<S> {
    /// Returns the greatest distance from a particle's center at which any part of it is drawn, at any rotation and a
    /// scale of 1.
    pub(super) fn reach(&self) -> f32 {
        let widest = self.size.peak();
        widest * 0.5 * self.frames.iter().map(|frame| proportions(frame).length()).fold(0.0, f32::max)
    }
}

/// Returns the size of `frame` when it is scaled to a width of 1.
pub(super) fn proportions(frame: &SpriteFrame) -> Vec2 {
    frame.size.as_vec2() / frame.size.x.max(1) as f32
}
