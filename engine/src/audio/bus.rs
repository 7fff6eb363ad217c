use std::collections::BTreeMap;

use super::{ramp::Ramp, voice::Mix};
use crate::{base::services::Service, game::GameIn, spatial::space::Space};

/// A group of sounds that are turned up, slowed or paused together. Every other bus goes through
/// [`MASTER`](Self::MASTER).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bus(pub(super) &'static str);

impl Bus {
    /// Everything.
    pub const MASTER: Self = Self::new("master");
    /// Where a sound goes unless it says otherwise.
    pub const EFFECTS: Self = Self::new("effects");
    /// Where a stream goes unless it says otherwise.
    pub const MUSIC: Self = Self::new("music");

    /// One of the game's own.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }
}

/// How a [`Bus`] is set. Each change takes `seconds` of real time, and reading gives where it is headed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BusSettings {
    volume: BusFade<f32>,
    pitch: BusFade<f32>,
    paused: BusFade<bool>,
}

/// A value, and the seconds it takes to get there.
type BusFade<T> = (T, f32);

impl Default for BusSettings {
    fn default() -> Self {
        Self { volume: (1.0, 0.0), pitch: (1.0, 0.0), paused: (false, 0.0) }
    }
}

impl BusSettings {
    /// What its sounds' samples are multiplied by.
    pub fn volume(&self) -> f32 {
        self.volume.0
    }

    /// Fades to a [`volume`](Self::volume).
    pub fn set_volume(&mut self, volume: f32, seconds: f32) -> &mut Self {
        self.volume = (volume, seconds);
        self
    }

    /// What its sounds' speed is multiplied by.
    pub fn pitch(&self) -> f32 {
        self.pitch.0
    }

    /// Slides to a [`pitch`](Self::pitch).
    pub fn set_pitch(&mut self, pitch: f32, seconds: f32) -> &mut Self {
        self.pitch = (pitch, seconds);
        self
    }

    /// Whether its sounds are holding their places.
    pub fn is_paused(&self) -> bool {
        self.paused.0
    }

    /// Fades out and pauses, or resumes and fades in. Of the sounds that are played meanwhile, only loops wait.
    pub fn set_paused(&mut self, paused: bool, seconds: f32) -> &mut Self {
        self.paused = (paused, seconds);
        self
    }
}

/// How far a bus has got toward its settings.
pub(super) struct BusState {
    volume: Ramp,
    pitch: Ramp,
    /// From 0 when it is paused to 1.
    open: Ramp,
}

impl Default for BusState {
    fn default() -> Self {
        Self { volume: Ramp::at(1.0), pitch: Ramp::at(1.0), open: Ramp::at(1.0) }
    }
}

impl BusState {
    pub(super) fn follow(&mut self, &BusSettings { volume, pitch, paused }: &BusSettings, seconds: f32) {
        self.volume.head_for(volume.0, volume.1).advance(seconds);
        self.pitch.head_for(pitch.0, pitch.1).advance(seconds);
        self.open.head_for(f32::from(!paused.0), paused.1).advance(seconds);
    }

    pub(super) fn mix(&self) -> Mix {
        let Self { volume, pitch, open } = self;
        Mix { gain: volume.value * open.value, rate: pitch.value, is_paused: open.value == 0.0, ..Mix::PLAIN }
    }
}

/// The game's resource that holds the settings.
#[derive(Default)]
pub(super) struct Buses(pub(super) BTreeMap<Bus, BusSettings>);

impl Service for Buses {}

/// # Sound
impl<S: Space> GameIn<S> {
    /// A bus's settings. They outlast states.
    pub fn bus(&mut self, bus: Bus) -> &mut BusSettings {
        self.services.get_or_default::<Buses>().0.entry(bus).or_default()
    }
}
