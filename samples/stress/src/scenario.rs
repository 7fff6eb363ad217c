//! The scenes, as numbers. Other engines' benchmarks draw the very same frames for the flat ones.

use std::f32::consts::TAU;

use fanlight::prelude::*;

/// The side of a sprite, in world units and in pixels.
pub(crate) const SPRITE: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scenario {
    pub(crate) name: &'static str,
    pub(crate) objects: u32,
    /// One object in this many moves.
    move_every: u32,
    /// The side of the square world, whose top-left corner is the origin.
    pub(crate) side: f32,
    /// The radius of the cameras' circle, as a share of `side`.
    orbit: f32,
    /// The views form a square grid with this many on a side.
    pub(crate) grid: u32,
    pub(crate) form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// Every sprite is at the top level, and stays.
    Flat,
    /// The sprites hang in turning subtrees.
    Tree,
    /// The oldest sprites are replaced in every tick.
    Churn,
    /// As `Flat`, with many textures in turn.
    Mixed,
    /// As `Flat`, with sprites that claim two more pixels all round, in views that zoom.
    Zoom,
    /// As `Flat`, with sprites that start and stop.
    Wake,
    /// Layers of tiles, and no sprites.
    Tiles,
    /// The sprites are the particles of one emitter.
    Particles,
    /// They are meshes, seen in perspective.
    City,
}

#[rustfmt::skip]
pub(crate) const SCENARIOS: [Scenario; 13] = [
    Scenario { name: "couch",   objects: 5_000,     move_every: 5,   side: 2_000.0,  orbit: 0.25, grid: 2, form: Form::Flat },
    Scenario { name: "world",   objects: 1_000_000, move_every: 100, side: 10_000.0, orbit: 0.25, grid: 2, form: Form::Flat },
    Scenario { name: "swarm",   objects: 100_000,   move_every: 1,   side: 2_000.0,  orbit: 0.25, grid: 2, form: Form::Flat },
    Scenario { name: "crowd",   objects: 25_000,    move_every: 1,   side: 340.0,    orbit: 0.02, grid: 2, form: Form::Flat },
    Scenario { name: "sixteen", objects: 200_000,   move_every: 10,  side: 3_000.0,  orbit: 0.25, grid: 4, form: Form::Flat },
    Scenario { name: "tree",    objects: 100_000,   move_every: 1,   side: 2_000.0,  orbit: 0.25, grid: 2, form: Form::Tree },
    Scenario { name: "churn",   objects: 100_000,   move_every: 1,   side: 2_000.0,  orbit: 0.25, grid: 2, form: Form::Churn },
    Scenario { name: "mixed",   objects: 100_000,   move_every: 1,   side: 2_000.0,  orbit: 0.25, grid: 2, form: Form::Mixed },
    Scenario { name: "zoom",    objects: 1_000_000, move_every: 100, side: 10_000.0, orbit: 0.25, grid: 2, form: Form::Zoom },
    Scenario { name: "wake",    objects: 1_000_000, move_every: 100, side: 10_000.0, orbit: 0.25, grid: 2, form: Form::Wake },
    Scenario { name: "tiles",   objects: 3,         move_every: 1,   side: 32_768.0, orbit: 0.25, grid: 2, form: Form::Tiles },
    Scenario { name: "sparks",  objects: 100_000,   move_every: 1,   side: 2_000.0,  orbit: 0.25, grid: 2, form: Form::Particles },
    Scenario { name: "city",    objects: 100_000,   move_every: 100, side: 1_250.0,  orbit: 0.2,  grid: 2, form: Form::City },
];

/// How one object starts.
pub(crate) struct Start {
    pub(crate) center: Vec2,
    /// `None` if it never moves.
    pub(crate) velocity: Option<Vec2>,
    pub(crate) tint: Color,
}

impl Scenario {
    /// With this many times the objects at the same density, as many that move, and cameras that go as fast.
    pub(crate) fn times(self, times: u32) -> Self {
        let (objects, move_every, wider) =
            (self.objects * times, self.move_every * times, (times as f32).sqrt());
        Self { objects, move_every, side: self.side * wider, orbit: self.orbit / wider, ..self }
    }

    /// Objects are painted in the order of their `index`.
    pub(crate) fn start(&self, index: u32) -> Start {
        let [place, color] = [0, 2].map(|part| splitmix(3 * u64::from(index) + part));
        let [r, g, b] = [0, 8, 16].map(|shift| 64 | (color >> shift) as u8);
        Start {
            center: unit_pair(place) * self.side,
            velocity: index.is_multiple_of(self.move_every).then(|| Self::velocity(index)),
            tint: Color::rgb(r, g, b),
        }
    }

    /// The world point in the middle of a view during tick number `tick`.
    pub(crate) fn camera(&self, view: usize, tick: u64) -> Vec2 {
        let angle = TAU * view as f32 / self.grid.pow(2) as f32 + 0.2 * (1.0 / 60.0) * tick as f32;
        (Vec2::from_angle(angle) * self.orbit + 0.5) * self.side
    }

    /// From 4 to 0.5 and back in ten seconds, as a camera that rises and falls at one speed would have it.
    pub(crate) fn zoom(&self, tick: u64) -> f32 {
        let height = 1.0 - ((tick % 600) as f32 / 300.0 - 1.0).abs();
        if self.form == Form::Zoom { (0.25 + 1.75 * height).recip() } else { 1.0 }
    }

    /// The velocity of an object, if it is one that moves.
    pub(crate) fn velocity(index: u32) -> Vec2 {
        unit_pair(splitmix(3 * u64::from(index) + 1)) * 120.0 - 60.0
    }
}

/// Moves a point, and turns it back at the edges of a world with this `side`.
#[inline]
pub(crate) fn bounce(center: &mut Vec2, velocity: &mut Vec2, side: f32, dt: f32) {
    *center += *velocity * dt;
    let outside = center.cmplt(Vec2::ZERO) | center.cmpgt(Vec2::splat(side));
    *velocity = Vec2::select(outside, -*velocity, *velocity);
}

/// A white disc on a transparent ground.
pub(crate) fn disc_pixel(x: u32, y: u32) -> Color {
    let inside = (uvec2(x, y).as_vec2() + 0.5 - SPRITE / 2.0).length() <= SPRITE / 2.0;
    Color::WHITE.faded(f32::from(inside))
}

pub(crate) fn splitmix(seed: u64) -> u64 {
    let mut z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

fn unit_pair(bits: u64) -> Vec2 {
    vec2((bits >> 40) as f32, (bits >> 16 & 0xff_ffff) as f32) / 16_777_216.0
}
