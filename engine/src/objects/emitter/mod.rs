//! The particle emitter, whose simulation serves both 2D and 3D, and its 2D object.
//!
//! This folder may use `objects::{particles, source, sprites}`, and the layers up to `data`.

mod reflected;

use std::{array, mem};

use fanlight_render::{Color, DrawList, Rect, SpriteStyle};

use super::{
    particles::{ParticlesIn, Scatter, proportions},
    source::Source,
    sprites::SpriteFrame,
};
use crate::{
    base::{random::Rng, services::Service},
    scene::{Context, ContextIn, GameObject, NodeRef, Registration},
    spatial::space::{Bounds, Space, Space2d, Vector},
};

/// The number of ages at which the size and color curves are sampled, so that drawing only looks them up.
const AGES: usize = 256;
/// The largest lifetime, scale, rotation or spin that a particle gets. An infinite lifetime becomes this many seconds.
const FOREVER: f32 = 1e9;

/// A 2D particle emitter, which creates particles and moves them in its own node's space.
///
/// The particles move with that node. To leave them behind a moving object, spawn the emitter on a node that stays
/// still, and have it [follow](Self::following) the object. An emitter has its own random number generator, so it
/// cannot affect the rest of the game.
///
/// ```
/// # use fanlight::prelude::*;
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let sparks = Particles {
///     bursts: vec![(0.0, 40)],
///     duration: Some(0.0),
///     lifetime: 0.2..0.6,
///     color: [Color::YELLOW, Color::RED, Color::TRANSPARENT].into(),
///     blend: BlendMode::Additive,
///     ..Particles::default()
/// };
/// scene.spawn_at(vec2(300.0, 200.0), Emitter::new(sparks));
/// ```
pub type Emitter = EmitterIn<Space2d>;

/// A particle emitter in the space `S`. See [`Emitter`] for a description and an example.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct EmitterIn<S: Space> {
    /// A factor on the settings' [`rate`](ParticlesIn::rate), for use as a throttle. The default is 1, and 0 turns the
    /// steady flow off.
    pub flow: f32,
    settings: ParticlesIn<S>,
    /// The size and the color at evenly spaced ages.
    #[cfg_attr(feature = "saves", serde(with = "saved_looks"))]
    looks: Box<[(f32, Color); AGES]>,
    source: Source<S>,
    /// The seed that `with_seed` gave, if any.
    seed: Option<u64>,
    /// The random number generator, or `None` until the emitter is seeded.
    rng: Option<Rng>,
    /// The position and count of each burst that is waiting for the emitter to be seeded.
    early: Vec<(S::Vector, usize)>,
    /// The living particles, oldest first.
    particles: Vec<Particle<S::Vector>>,
    /// The number of particles due in the next update, including the fraction that the last update left over.
    owed: f64,
    time: f64,
    dt: f32,
    /// A box around the particles' centers, in the last update and the one before.
    extent: Option<S::Bounds>,
    largest_scale: f32,
}

/// The number of emitters that a scene has had, which gives each new emitter a different seed.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Seeds(u64);

impl Service for Seeds {}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct Particle<V> {
    position: V,
    velocity: V,
    /// The fraction of its lifetime that the particle has lived, from 0 to 1.
    age: f32,
    /// The reciprocal of the particle's lifetime in seconds.
    pace: f32,
    scale: f32,
    /// The particle's angle at birth, in radians.
    rotation: f32,
    /// The angle that the particle turns through in its whole life, in radians.
    turn: f32,
}

impl<S: Scatter> EmitterIn<S> {
    /// Creates an emitter whose source, where particles are born, is at the node's origin.
    pub fn new(settings: ParticlesIn<S>) -> Self {
        Self {
            flow: 1.0,
            looks: looks(&settings),
            settings,
            source: Source::at(Vector::splat(0.0)),
            seed: None,
            rng: None,
            early: Vec::new(),
            particles: Vec::new(),
            owed: 0.0,
            time: 0.0,
            dt: 0.0,
            extent: None,
            largest_scale: 0.0,
        }
    }

    /// Returns the emitter with its source on the point `offset` in another node's space. The source turns with that
    /// node.
    ///
    /// Once that node is destroyed, the emitter stops, and destroys its own node when the last particle has died.
    #[must_use]
    pub fn following(self, node: impl Into<NodeRef>, offset: S::Vector) -> Self {
        Self { source: Source::following(node.into(), offset), ..self }
    }

    /// Returns the emitter with this seed for its random numbers. By default, an emitter takes the next seed that its
    /// scene has not used.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), rng: Some(Rng::new(seed)), ..self }
    }

    /// Puts the emitter's source at a point in its own node's space, and stops following any node.
    pub fn move_to(&mut self, position: S::Vector) {
        self.source.move_to(position);
    }

    /// Creates `count` particles at once, at a point in the emitter's own node's space.
    ///
    /// This lets one emitter serve every explosion of a kind. If the emitter is not yet in a scene and has no seed, the
    /// burst waits until the emitter is added.
    pub fn burst(&mut self, position: S::Vector, count: usize) {
        if self.rng.is_some() {
            self.emit(count, position, S::translation(position));
        } else {
            self.early.push((position, count));
        }
    }

    /// Returns the settings for how the particles are born, move and look.
    pub fn settings(&self) -> &ParticlesIn<S> {
        &self.settings
    }

    /// Replaces the emitter's settings. The change also applies to particles that are already alive.
    pub fn set_settings(&mut self, settings: ParticlesIn<S>) {
        self.looks = looks(&settings);
        self.settings = settings;
    }

    /// Returns the number of living particles.
    pub fn len(&self) -> usize {
        self.particles.len()
    }

    /// Whether no particle is alive.
    pub fn is_empty(&self) -> bool {
        self.particles.is_empty()
    }

    /// Returns the greatest distance from a particle's center at which any part of it is drawn.
    pub(super) fn reach(&self) -> f32 {
        self.settings.reach() * self.largest_scale
    }

    fn has_stopped(&self) -> bool {
        self.source.has_lost_target()
            || self.settings.duration.is_some_and(|duration| self.time > f64::from(duration))
    }

    /// Seeds the generator, unless it is seeded already, and emits the bursts that were waiting for it.
    fn seed(&mut self, seed: u64) {
        self.rng.get_or_insert_with(|| self.seed.map_or_else(|| Rng::stream(seed, seed), Rng::new));
        for (position, count) in mem::take(&mut self.early) {
            self.burst(position, count);
        }
    }

    /// Creates up to `count` particles, spread along the line from `from` to the origin of `source`. A fast source then
    /// leaves a steady stream, and not one clump for each tick.
    fn emit(&mut self, count: usize, from: S::Vector, source: S::Matrix) {
        let Some(rng) = &mut self.rng else { return };
        let settings = &self.settings;
        let count = count.min(settings.capacity.saturating_sub(self.particles.len()));

        for index in 0..count {
            let scatter =
                (S::in_box(rng) - Vector::splat(0.5)) * settings.area + S::in_ball(rng) * settings.radius;
            let position = from.lerp(S::origin(&source), (index + 1) as f32 / count as f32)
                + S::offset(&source, scatter);

            let heading = S::heading(rng, settings.direction.clone());
            let velocity = S::offset(&source, heading) * rng.range(settings.speed.clone());
            let [lifetime, scale, rotation, spin] =
                [&settings.lifetime, &settings.scale, &settings.rotation, &settings.spin]
                    .map(|range| rng.range(range.start.min(FOREVER)..range.end.min(FOREVER)));

            if lifetime > 0.0 && (position + velocity).is_finite() {
                let pace = lifetime.recip();
                let turn = spin * lifetime;
                self.particles.push(Particle { position, velocity, age: 0.0, pace, scale, rotation, turn });

                self.largest_scale = self.largest_scale.max(scale.abs());
                let born = S::Bounds::between(position, position);
                self.extent = Some(self.extent.map_or(born, |extent| born.union(extent)));
            }
        }
    }
}

/// Samples the size and color curves at evenly spaced ages.
fn looks<S: Space>(settings: &ParticlesIn<S>) -> Box<[(f32, Color); AGES]> {
    let look = |age: f32| (settings.size.at(age), settings.color.at(age));
    Box::new(array::from_fn(|index| look(index as f32 / (AGES - 1) as f32)))
}

// The 2D and the 3D object both forward their hooks to these methods.
impl<S: Scatter> EmitterIn<S> {
    /// Seeds the emitter as it is added to a scene.
    pub(super) fn take_scene_seed(&mut self, context: &mut ContextIn<S>) {
        let seeds = context.services.get_or_default::<Seeds>();
        seeds.0 += 1;
        self.seed(seeds.0);
    }

    /// Moves the source to the followed node, and destroys the emitter's node once the emitter is finished.
    pub(super) fn track(&mut self, context: &mut ContextIn<S>) {
        self.source.track(context);
        if self.has_stopped() && self.is_empty() {
            context.destroy_this();
        }
    }

    /// Creates the particles that are due in the next `dt` seconds, and then moves and ages all of them.
    pub(super) fn advance(&mut self, dt: f32) {
        // An emitter that is a field of another object may never have been added to a scene.
        self.seed(0);

        let span = self.time..self.time + f64::from(dt);
        if let Some((from, source)) = self.source.step().filter(|_| !self.has_stopped()) {
            let until = self.settings.duration.map_or(span.end, |duration| span.end.min(duration.into()));
            self.owed += f64::from((self.settings.rate * self.flow).max(0.0)) * (until - span.start);

            let bursts = self.settings.bursts.iter().filter(|burst| span.contains(&burst.0.max(0.0).into()));
            self.emit(bursts.map(|burst| burst.1 as usize).sum(), S::origin(&source), source);
            self.emit(self.owed as usize, from, source);
            self.owed = self.owed.fract().max(0.0);
        }
        self.time = span.end;
        self.dt = dt;

        let gravity = self.settings.gravity * dt;
        let speed_kept = (-self.settings.drag * dt).exp();
        let mut extent = S::Bounds::between(Vector::splat(f32::INFINITY), Vector::splat(f32::NEG_INFINITY));
        self.particles.retain_mut(|particle| {
            let before = particle.position;
            particle.velocity = (particle.velocity + gravity) * speed_kept;
            particle.position += particle.velocity * dt;
            particle.age += particle.pace * dt;
            extent =
                extent.union(Bounds::between(before.min(particle.position), before.max(particle.position)));
            particle.age < 1.0
        });
        self.extent = (!self.is_empty()).then_some(extent);
    }

    /// Calls `draw` with the position, velocity, frame and style of each particle whose position `is_seen` accepts. The
    /// particles are shown `fraction` of the way from the previous tick to the last.
    #[inline(always)]
    pub(super) fn for_each(
        &self,
        fraction: f32,
        is_seen: impl Fn(S::Vector) -> bool,
        mut draw: impl FnMut(S::Vector, S::Vector, &SpriteFrame, SpriteStyle),
    ) {
        let ParticlesIn { frames, filter, .. } = &self.settings;
        let rewind = self.dt * (1.0 - fraction);

        for particle in &self.particles {
            // A particle that was born since the last update has not moved yet.
            let rewind = if particle.age > 0.0 { rewind } else { 0.0 };
            let position = particle.position - particle.velocity * rewind;
            if !is_seen(position) {
                continue;
            }

            let age = (particle.age - particle.pace * rewind).max(0.0);
            let Some(frame) = frames.get((age * frames.len() as f32) as usize).or(frames.last()) else {
                return;
            };

            let (size, tint) = self.looks[((age * (AGES - 1) as f32 + 0.5) as usize).min(AGES - 1)];
            let style =
                SpriteStyle::new().with_size(proportions(frame) * size * particle.scale).with_tint(tint);
            draw(
                position,
                particle.velocity,
                frame,
                style.with_rotation(particle.rotation + particle.turn * age).with_filter(*filter),
            );
        }
    }

    /// Returns a box around all that the particles cover, or `None` if there are none.
    pub(super) fn extent(&self) -> Option<S::Bounds> {
        self.extent.map(|extent| extent.widened(self.reach()))
    }
}

impl GameObject for Emitter {
    fn register(this: &mut Registration<Self>) {
        this.update_late();
    }

    fn on_add(&mut self, context: &mut Context) {
        self.take_scene_seed(context);
    }

    fn tick(&mut self, context: &mut Context) {
        self.track(context);
    }

    fn update(&mut self, dt: f32) {
        self.advance(dt);
    }

    fn draw(&self, list: &mut DrawList) {
        let visible = list.visible_rect().inflated(self.reach());
        list.set_blend(self.settings.blend);

        self.for_each(
            list.view().fraction,
            |position| visible.contains(position),
            |position, velocity, frame, style| {
                let heading = if self.settings.face_motion { velocity.to_angle() } else { 0.0 };
                frame.draw(list, position, &style.with_rotation(style.rotation + heading));
            },
        );
    }

    fn bounds(&self) -> Rect {
        self.extent().unwrap_or_default()
    }
}

/// The form of an emitter's table of looks in a saved game. serde has none for so long an array.
#[cfg(feature = "saves")]
mod saved_looks {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::{AGES, Color};

    pub(super) fn serialize<W: Serializer>(
        looks: &[(f32, Color); AGES],
        writer: W,
    ) -> Result<W::Ok, W::Error> {
        looks[..].serialize(writer)
    }

    pub(super) fn deserialize<'de, R: Deserializer<'de>>(
        reader: R,
    ) -> Result<Box<[(f32, Color); AGES]>, R::Error> {
        Vec::deserialize(reader)?
            .try_into()
            .map_err(|_| R::Error::custom("an emitter has the wrong number of looks"))
    }
}
