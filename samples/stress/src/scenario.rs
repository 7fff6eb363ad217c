//! The parameters of each benchmark scene. Other engines' benchmarks draw exactly the same frames for the flat scenes.

use std::f32::consts::TAU;

use fanlight::prelude::*;

/// The side of a sprite, in world units and in pixels.
pub(crate) const SPRITE: f32 = 8.0;

/// The parameters of one benchmark scene.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scenario {
    pub(crate) name: &'static str,
    pub(crate) objects: u32,
    /// The interval between moving objects: 1 if all move, and 100 if one in a hundred does.
    move_every: u32,
    /// The side of the square world, whose top-left corner is the origin.
    pub(crate) side: f32,
    /// The radius of the cameras' circle, as a share of `side`.
    orbit: f32,
    /// The number of views on each side of the square grid of views.
    pub(crate) grid: u32,
    pub(crate) form: Form,
}

/// The kind of objects in a scene, and how they behave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// Sprites at the top level of the scene, which are never destroyed.
    Flat,
    /// Sprites in rotating subtrees.
    Tree,
    /// Sprites of which the oldest are replaced in every tick.
    Churn,
    /// Top-level sprites that use many textures in turn.
    Mixed,
    /// Top-level sprites whose cull bounds are two pixels larger all round, in views that zoom.
    Zoom,
    /// Top-level sprites that start and stop moving.
    Wake,
    /// Layers of tiles, and no sprites.
    Tiles,
    /// The particles of one emitter.
    Particles,
    /// Meshes in 3D, seen in perspective.
    City,
    /// Skinned, animated characters in 3D.
    Troupe,
    /// A terrain.
    Hills,
    /// Agents on a navigation mesh.
    Walkers,
    /// Enemies, bullets, walls, labels and lights, with a game's logic.
    Horde,
}

#[rustfmt::skip]
pub(crate) const SCENARIOS: [Scenario; 17] = [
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
    Scenario { name: "troupe",  objects: 200,       move_every: 1,   side: 40.0,     orbit: 0.6,  grid: 2, form: Form::Troupe },
    Scenario { name: "hills",   objects: 1,         move_every: 1,   side: 1_024.0,  orbit: 0.2,  grid: 2, form: Form::Hills },
    Scenario { name: "walkers", objects: 100,       move_every: 1,   side: 60.0,     orbit: 0.6,  grid: 2, form: Form::Walkers },
    Scenario { name: "horde",   objects: 20_000,    move_every: 1,   side: 2_048.0,  orbit: 0.25, grid: 2, form: Form::Horde },
];

/// The starting state of one object.
pub(crate) struct Start {
    pub(crate) center: Vec2,
    /// The velocity in world units a second, or `None` if the object never moves.
    pub(crate) velocity: Option<Vec2>,
    pub(crate) tint: Color,
}

impl Scenario {
    /// Returns the scenario with `times` as many objects. The density, the number that move and the cameras' speed stay
    /// the same.
    pub(crate) fn times(self, times: u32) -> Self {
        let objects = self.objects * times;
        let move_every = self.move_every * times;
        let wider = (times as f32).sqrt();
        Self { objects, move_every, side: self.side * wider, orbit: self.orbit / wider, ..self }
    }

    /// Returns the starting state of object number `index`. Objects are painted in the order of their indices.
    pub(crate) fn start(&self, index: u32) -> Start {
        let [place, color] = [0, 2].map(|part| splitmix(3 * u64::from(index) + part));
        let [r, g, b] = [0, 8, 16].map(|shift| 64 | (color >> shift) as u8);
        Start {
            center: unit_pair(place) * self.side,
            velocity: index.is_multiple_of(self.move_every).then(|| Self::velocity(index)),
            tint: Color::rgb(r, g, b),
        }
    }

    /// Returns the point of the world at the center of a view during tick number `tick`.
    pub(crate) fn camera(&self, view: usize, tick: u64) -> Vec2 {
        let angle = TAU * view as f32 / self.grid.pow(2) as f32 + 0.2 * (1.0 / 60.0) * tick as f32;
        (Vec2::from_angle(angle) * self.orbit + 0.5) * self.side
    }

    /// Returns the views' zoom in a tick. It is 1, except in a [`Form::Zoom`] scene. There it goes from 4 to 0.5 and
    /// back in ten seconds, like a camera that rises and falls at a constant speed.
    pub(crate) fn zoom(&self, tick: u64) -> f32 {
        let height = 1.0 - ((tick % 600) as f32 / 300.0 - 1.0).abs();
        if self.form == Form::Zoom { (0.25 + 1.75 * height).recip() } else { 1.0 }
    }

    /// Returns the velocity that object number `index` has when it moves.
    pub(crate) fn velocity(index: u32) -> Vec2 {
        unit_pair(splitmix(3 * u64::from(index) + 1)) * 120.0 - 60.0
    }
}

/// Moves a point for `dt` seconds, and turns it back at the edges of a square world of side `side`.
#[inline]
pub(crate) fn bounce(center: &mut Vec2, velocity: &mut Vec2, side: f32, dt: f32) {
    *center += *velocity * dt;
    let outside = center.cmplt(Vec2::ZERO) | center.cmpgt(Vec2::splat(side));
    *velocity = Vec2::select(outside, -*velocity, *velocity);
}

/// Returns one pixel of the sprite: a white disc on a transparent background.
pub(crate) fn disc_pixel(x: u32, y: u32) -> Color {
    let inside = (uvec2(x, y).as_vec2() + 0.5 - SPRITE / 2.0).length() <= SPRITE / 2.0;
    Color::WHITE.faded(f32::from(inside))
}

/// Hashes `seed` as the SplitMix64 generator does.
pub(crate) fn splitmix(seed: u64) -> u64 {
    let mut z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// Makes two numbers from 0 to 1 out of 48 random bits.
fn unit_pair(bits: u64) -> Vec2 {
    vec2((bits >> 40) as f32, (bits >> 16 & 0xff_ffff) as f32) / 16_777_216.0
}
