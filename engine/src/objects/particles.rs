use std::{f32::consts::TAU, ops::Range, sync::LazyLock};

use fanlight_render::{
    BlendMode, Color, Curve, Filter, Image, PixelRect, Texture,
    glam::{UVec2, Vec2},
};

use super::sprites::SpriteFrame;
use crate::{
    base::random::Rng,
    spatial::space::{Space, Space2d, Vector},
};

const PUFF_SIDE: u32 = 32;

/// The settings of a 2D [`Emitter`](super::Emitter).
pub type Particles = ParticlesIn<Space2d>;

/// A space that particles can be scattered in.
pub trait Scatter: Space {
    /// The default [`direction`](ParticlesIn::direction), which is every way, [`speed`](ParticlesIn::speed) and size.
    const USUAL: (Range<f32>, Range<f32>, f32);

    /// A point of the box from 0 to 1.
    fn in_box(rng: &mut Rng) -> Self::Vector;
    /// A point within 1 of the origin.
    fn in_ball(rng: &mut Rng) -> Self::Vector;
    /// A way of length 1.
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

/// How an [`Emitter`](super::Emitter)'s particles are born, move and look. Give what matters, and take the rest
/// from the default. Each particle takes its own value from each range. Times are in seconds, angles in radians.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, PartialEq)]
pub struct ParticlesIn<S: Space> {
    /// How many are born each second.
    pub rate: f32,
    /// How many are born at once, at each of these times from the emitter's start.
    pub bursts: Vec<(f32, u32)>,
    /// When it stops making them, and destroys its node once the last has died. Without this it goes on.
    pub duration: Option<f32>,
    /// How many can be alive. While so many are, no more are born.
    pub capacity: usize,
    /// How long one lives.
    pub lifetime: Range<f32>,
    /// They are born anywhere in a box of this size, around the source.
    pub area: S::Vector,
    /// And up to this far from that point.
    pub radius: f32,
    /// The way they set off, in 2D clockwise from the source's x axis, and in 3D as an angle from its y axis.
    pub direction: Range<f32>,
    /// How fast they set off.
    pub speed: Range<f32>,
    /// What is added to their velocity each second, in the space of the emitter's node.
    pub gravity: S::Vector,
    /// How quickly they slow down: in `1 / drag` seconds they lose 63% of their speed.
    pub drag: f32,
    /// How far they are turned at birth.
    pub rotation: Range<f32>,
    /// How fast they turn.
    pub spin: Range<f32>,
    /// Whether they are also turned the way they are going, as sparks and rain are.
    pub face_motion: bool,
    /// Their width, from birth at 0 to death at 1.
    pub size: Curve<f32>,
    /// Multiplies that.
    pub scale: Range<f32>,
    /// Their tint, from birth to death.
    pub color: Curve<Color>,
    /// The pictures that each runs through once in its life. The default is one soft, white disc.
    pub frames: Vec<SpriteFrame>,
    /// How those are read.
    pub filter: Filter,
    /// How they combine with what is under them.
    pub blend: BlendMode,
    #[doc(hidden)]
    pub __more: (),
}

impl<S: Scatter> Default for ParticlesIn<S> {
    fn default() -> Self {
        static PUFF: LazyLock<Texture> = LazyLock::new(|| {
            let pixel = |x, y| {
                let outward =
                    ((UVec2::new(x, y).as_vec2() + 0.5) * 2.0 / PUFF_SIDE as f32 - 1.0).length_squared();
                Color::WHITE.faded((1.0 - outward).max(0.0).powi(2))
            };
            Texture::new(
                Image::from_fn(UVec2::splat(PUFF_SIDE), pixel).expect("the size is within the limit"),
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
            frames: vec![SpriteFrame::new(PUFF.clone(), PixelRect::from_size(PUFF.size()))],
            filter: Filter::Linear,
            blend: BlendMode::Alpha,
            __more: (),
        }
    }
}

impl<S: Space> ParticlesIn<S> {
    /// The furthest that any is drawn from its middle, however it is turned, for a scale of 1.
    pub(super) fn reach(&self) -> f32 {
        let widest = self.size.peak();
        widest * 0.5 * self.frames.iter().map(|frame| proportions(frame).length()).fold(0.0, f32::max)
    }
}

/// A frame's size when it is one unit wide.
pub(super) fn proportions(frame: &SpriteFrame) -> Vec2 {
    frame.size.as_vec2() / frame.size.x.max(1) as f32
}
