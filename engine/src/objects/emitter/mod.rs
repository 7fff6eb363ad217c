mod reflected;

use std::{array, mem};

use fanlight_render::{Color, DrawList, Rect, SpriteStyle};

use super::{
    particles::{ParticlesIn, Scatter, proportions},
    source::Source,
    sprites::SpriteFrame,
};
use crate::{
    base::random::Rng,
    base::services::Service,
    scene::{Context, ContextIn, GameObject, NodeRef, Registration},
    spatial::space::{Bounds, Space, Space2d, Vector},
};

/// Drawing looks the curves up in tables of this length.
const AGES: usize = 256;
/// Stands in for an infinite lifetime.
const FOREVER: f32 = 1e9;

/// Makes particles, and moves them in its own node's space.
///
/// They go where that node goes. To leave them behind something that moves, spawn the emitter on a node that stays
/// still, and have it [follow](Self::following) the mover. It has its own random numbers, so it cannot change
/// the rest of the game.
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

/// Makes particles. See [`Emitter`].
#[derive(Clone, Debug)]
pub struct EmitterIn<S: Space> {
    /// Multiplies the rate: a throttle, or with 0 a switch.
    pub flow: f32,
    settings: ParticlesIn<S>,
    /// The size and the color at evenly spaced ages.
    looks: Box<[(f32, Color); AGES]>,
    source: Source<S>,
    /// The one that it was given, if any.
    seed: Option<u64>,
    /// `None` until it is seeded.
    rng: Option<Rng>,
    /// The bursts that are waiting for that.
    early: Vec<(S::Vector, usize)>,
    /// Oldest first.
    particles: Vec<Particle<S::Vector>>,
    /// How many are to be born in the next update, with the fraction that the rate has left over.
    owed: f64,
    time: f64,
    dt: f32,
    /// Around their middles, in the last update and the one before.
    extent: Option<S::Bounds>,
    largest_scale: f32,
}

/// How many emitters a scene has had.
#[derive(Default)]
struct Seeds(u64);

impl Service for Seeds {}

#[derive(Clone, Copy, Debug)]
struct Particle<V> {
    position: V,
    velocity: V,
    /// From 0 to 1.
    age: f32,
    /// One over its lifetime.
    pace: f32,
    scale: f32,
    /// At birth.
    rotation: f32,
    /// In its whole life.
    turn: f32,
}

impl<S: Scatter> EmitterIn<S> {
    /// With its source at the origin.
    pub fn new(settings: ParticlesIn<S>) -> Self {
        let (looks, source) = (looks(&settings), Source::at(Vector::splat(0.0)));
        Self {
            flow: 1.0,
            settings,
            looks,
            source,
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

    /// With its source on the point `offset` of another node, and turning with it. Once that node is gone it
    /// stops, and destroys its own when the last particle has died.
    #[must_use]
    pub fn following(self, node: impl Into<NodeRef>, offset: S::Vector) -> Self {
        Self { source: Source::following(node.into(), offset), ..self }
    }

    /// With the random numbers of this seed. Otherwise it has the next that its scene has not used.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), rng: Some(Rng::new(seed)), ..self }
    }

    /// Puts its source at a point of its own node's space, and stops following.
    pub fn move_to(&mut self, position: S::Vector) {
        self.source.move_to(position);
    }

    /// Makes this many particles at once, at a point of its own node's space. One emitter can so serve every
    /// explosion of a kind. Before it is in the scene, they wait until it is.
    pub fn burst(&mut self, position: S::Vector, count: usize) {
        if self.rng.is_some() {
            self.emit(count, position, S::translation(position));
        } else {
            self.early.push((position, count));
        }
    }

    /// How its particles behave.
    pub fn settings(&self) -> &ParticlesIn<S> {
        &self.settings
    }

    /// Changes that, for the living too.
    pub fn set_settings(&mut self, settings: ParticlesIn<S>) {
        (self.looks, self.settings) = (looks(&settings), settings);
    }

    /// How many particles are alive.
    pub fn len(&self) -> usize {
        self.particles.len()
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.particles.is_empty()
    }

    /// The furthest that a particle is drawn from its middle.
    pub(super) fn reach(&self) -> f32 {
        self.settings.reach() * self.largest_scale
    }

    fn has_stopped(&self) -> bool {
        self.source.has_lost_it()
            || self.settings.duration.is_some_and(|duration| self.time > f64::from(duration))
    }

    /// Does nothing to one that has a seed already.
    fn seed(&mut self, seed: u64) {
        self.rng.get_or_insert_with(|| self.seed.map_or_else(|| Rng::stream(seed, seed), Rng::new));
        mem::take(&mut self.early).into_iter().for_each(|(position, count)| self.burst(position, count));
    }

    /// Spreads the births along the source's way `from` where it was.
    fn emit(&mut self, count: usize, from: S::Vector, source: S::Matrix) {
        let (settings, Some(rng)) = (&self.settings, &mut self.rng) else { return };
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
                    .map(|it| rng.range(it.start.min(FOREVER)..it.end.min(FOREVER)));
            if lifetime > 0.0 && (position + velocity).is_finite() {
                let (pace, turn) = (lifetime.recip(), spin * lifetime);
                self.particles.push(Particle { position, velocity, age: 0.0, pace, scale, rotation, turn });
                self.largest_scale = self.largest_scale.max(scale.abs());
                let born = S::Bounds::between(position, position);
                self.extent = Some(self.extent.map_or(born, |extent| born.union(extent)));
            }
        }
    }
}

fn looks<S: Space>(settings: &ParticlesIn<S>) -> Box<[(f32, Color); AGES]> {
    let look = |age: f32| (settings.size.at(age), settings.color.at(age));
    Box::new(array::from_fn(|index| look(index as f32 / (AGES - 1) as f32)))
}

// What the object of each space passes on.
impl<S: Scatter> EmitterIn<S> {
    pub(super) fn join(&mut self, context: &mut ContextIn<S>) {
        let seeds = context.services.get_or_default::<Seeds>();
        seeds.0 += 1;
        self.seed(seeds.0);
    }

    pub(super) fn track(&mut self, context: &mut ContextIn<S>) {
        self.source.track(context);
        if self.has_stopped() && self.is_empty() {
            context.destroy_this();
        }
    }

    pub(super) fn advance(&mut self, dt: f32) {
        // One that is held in a field may never have been added.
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
        (self.time, self.dt) = (span.end, dt);

        let (gravity, kept) = (self.settings.gravity * dt, (-self.settings.drag * dt).exp());
        let mut extent = S::Bounds::between(Vector::splat(f32::INFINITY), Vector::splat(f32::NEG_INFINITY));
        self.particles.retain_mut(|particle| {
            let before = particle.position;
            particle.velocity = (particle.velocity + gravity) * kept;
            particle.position += particle.velocity * dt;
            particle.age += particle.pace * dt;
            extent =
                extent.union(Bounds::between(before.min(particle.position), before.max(particle.position)));
            particle.age < 1.0
        });
        self.extent = (!self.is_empty()).then_some(extent);
    }

    /// Passes on the place, the velocity and the look of each particle that `is_seen`, `fraction` of the way between two ticks.
    #[inline(always)]
    pub(super) fn for_each(
        &self,
        fraction: f32,
        is_seen: impl Fn(S::Vector) -> bool,
        mut draw: impl FnMut(S::Vector, S::Vector, &SpriteFrame, SpriteStyle),
    ) {
        let (ParticlesIn { frames, filter, .. }, back) = (&self.settings, self.dt * (1.0 - fraction));
        for particle in &self.particles {
            // One that was born since the last update has not moved yet.
            let back = if particle.age > 0.0 { back } else { 0.0 };
            let position = particle.position - particle.velocity * back;
            if !is_seen(position) {
                continue;
            }
            let age = (particle.age - particle.pace * back).max(0.0);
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

    pub(super) fn extent(&self) -> Option<S::Bounds> {
        self.extent.map(|extent| extent.widened(self.reach()))
    }
}

impl GameObject for Emitter {
    fn register(this: &mut Registration<Self>) {
        this.update_late();
    }

    fn on_add(&mut self, context: &mut Context) {
        self.join(context);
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
