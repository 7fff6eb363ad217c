//! An emitter's properties: its settings, and how far it has run.

use super::{Emitter, EmitterIn, Particle, looks};
use crate::{
    base::random::Rng,
    data::{
        reflect,
        reflect::{Reader, Reflect, Value},
    },
    objects::particles::{Particles, Scatter},
    spatial::space::{Bounds, Space, Space2d, Vector},
};
#[cfg(feature = "3d")]
use crate::{
    objects::d3::{Emitter3d, Particles3d},
    spatial::space::Space3d,
};

/// An emitter's running state, as a single property that is `None` until the emitter has run.
struct EmitterProgress<S: Space> {
    time: f64,
    dt: f32,
    owed: f64,
    random: Option<[u64; 2]>,
    /// The position of the source in the last update.
    last_source: Option<S::Vector>,
    waiting_bursts: Vec<(S::Vector, usize)>,
    particles: Vec<Particle<S::Vector>>,
}

impl<S: Space> Default for EmitterProgress<S> {
    fn default() -> Self {
        Self {
            time: 0.0,
            dt: 0.0,
            owed: 0.0,
            random: None,
            last_source: None,
            waiting_bursts: Vec::new(),
            particles: Vec::new(),
        }
    }
}

impl<S: Scatter> EmitterIn<S> {
    /// Returns the emitter's running state, or `None` before the first update, so that each copy of a new emitter gets
    /// its own random numbers.
    fn progress(&self) -> Option<EmitterProgress<S>> {
        (self.time != 0.0 || !self.particles.is_empty() || !self.early.is_empty()).then(|| EmitterProgress {
            time: self.time,
            dt: self.dt,
            owed: self.owed,
            random: self.rng.as_ref().map(Rng::to_state),
            last_source: self.source.before,
            waiting_bursts: self.early.clone(),
            particles: self.particles.clone(),
        })
    }

    /// Restores a running state, or resets the emitter if given `None`.
    fn set_progress(&mut self, progress: Option<EmitterProgress<S>>) -> Result<(), String> {
        let EmitterProgress { time, dt, owed, random, last_source, waiting_bursts, particles } =
            progress.unwrap_or_default();
        if !(time + f64::from(dt) + owed).is_finite() {
            return Err("its times must be finite".into());
        }
        self.time = time;
        self.dt = dt;
        self.owed = owed;
        self.rng = random.map(Rng::from_state).or(self.rng.take());
        self.source.before = last_source;
        self.early = waiting_bursts;
        self.particles = particles;

        // The bounds are not saved, so they are worked out again from the particles.
        self.largest_scale = self.particles.iter().map(|particle| particle.scale.abs()).fold(0.0, f32::max);
        let last_step = |&Particle { position, velocity, .. }: &Particle<S::Vector>| {
            let before = position - velocity * dt;
            S::Bounds::between(before.min(position), before.max(position))
        };
        self.extent = self.particles.iter().map(last_step).reduce(Bounds::union);
        Ok(())
    }
}

/// Written as `(position, velocity, (age, pace, scale, rotation, turn))`.
impl<V: Reflect + Copy> Reflect for Particle<V> {
    fn to_value(&self) -> Value {
        (self.position, self.velocity, [self.age, self.pace, self.scale, self.rotation, self.turn]).to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let (position, velocity, [age, pace, scale, rotation, turn]): (V, V, [f32; 5]) =
            Reflect::from_value(value, reader)?;
        Ok(Self { position, velocity, age, pace, scale, rotation, turn })
    }
}

/// Reflects the emitter types of one space. `reflect!` takes no generic parameters, so each space needs its own calls.
macro_rules! reflect_in_space {
    ($space:ty, $particles:ty, $emitter:ty $(, $more:ident)?) => {
        reflect!($particles {
            rate, bursts, duration, capacity, lifetime, area, radius, direction, speed, gravity, drag, rotation, spin,
            face_motion, size, scale, color, frames, filter, blend, $($more,)?
        });
        reflect!(EmitterProgress<$space> { time, dt, owed, random, last_source, waiting_bursts, particles });
        reflect!(
            $emitter { flow, source, seed, ..settings, progress(Self::progress, Self::set_progress) },
            blank: Self::new(Default::default()),
            changed: |this| this.looks = looks(&this.settings),
        );
    };
}

reflect_in_space!(Space2d, Particles, Emitter);
#[cfg(feature = "3d")]
reflect_in_space!(Space3d, Particles3d, Emitter3d, softness);
