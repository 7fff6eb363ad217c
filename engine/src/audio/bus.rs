//! Buses: groups of sounds whose volume, pitch and pause are set together.

use std::collections::BTreeMap;

use super::{ramp::Ramp, voice::Mix};
use crate::{base::services::Service, game::GameIn, spatial::space::Space};

/// The name of a group of sounds whose volume, pitch and pause are set together. Every other bus goes through
/// [`MASTER`](Self::MASTER).
///
/// ```
/// use fanlight::prelude::*;
///
/// const VOICES: Bus = Bus::new("voices");
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// let shout = Sound::from_tones([Tone::new(Wave::Saw, 300.0, 0.4)])?.on_bus(VOICES);
/// game.scene.play(&shout);
/// // Lower the music to 30% over half a second.
/// game.bus(Bus::MUSIC).set_volume(0.3, 0.5);
/// # Ok::<(), fanlight::SoundError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bus(pub(super) &'static str);

impl Bus {
    /// The bus that every sound goes through.
    pub const MASTER: Self = Self::new("master");
    /// The default bus of a sound in memory.
    pub const EFFECTS: Self = Self::new("effects");
    /// The default bus of a [stream](super::Sound::stream).
    pub const MUSIC: Self = Self::new("music");

    /// Creates a bus of the game's own. Buses with the same name are the same bus.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }
}

/// The volume, pitch and pause of a [`Bus`]. Each change takes `seconds` of real time, and the getters return the value
/// that the change is heading for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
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
    /// Returns the factor on the samples of the bus's sounds. 1 by default.
    pub fn volume(&self) -> f32 {
        self.volume.0
    }

    /// Fades the bus to this [`volume`](Self::volume) over this many seconds.
    pub fn set_volume(&mut self, volume: f32, seconds: f32) -> &mut Self {
        self.volume = (volume, seconds);
        self
    }

    /// Returns the factor on the playback speed of the bus's sounds. 1 by default.
    pub fn pitch(&self) -> f32 {
        self.pitch.0
    }

    /// Slides the bus to this [`pitch`](Self::pitch) over this many seconds.
    pub fn set_pitch(&mut self, pitch: f32, seconds: f32) -> &mut Self {
        self.pitch = (pitch, seconds);
        self
    }

    /// Returns whether the bus is paused, or is fading out to a pause.
    pub fn is_paused(&self) -> bool {
        self.paused.0
    }

    /// Fades the bus out and pauses it, or resumes it and fades it in, over this many seconds. Of the sounds that are
    /// played on a paused bus, loops wait and the rest are dropped.
    pub fn set_paused(&mut self, paused: bool, seconds: f32) -> &mut Self {
        self.paused = (paused, seconds);
        self
    }
}

/// The present levels of a bus, on their way to its settings.
pub(super) struct BusState {
    volume: Ramp,
    pitch: Ramp,
    /// The fade of a pause: 0 when the bus is paused, and 1 when it plays.
    pause_gain: Ramp,
}

impl Default for BusState {
    fn default() -> Self {
        Self { volume: Ramp::at(1.0), pitch: Ramp::at(1.0), pause_gain: Ramp::at(1.0) }
    }
}

impl BusState {
    pub(super) fn follow(&mut self, &BusSettings { volume, pitch, paused }: &BusSettings, seconds: f32) {
        self.volume.head_for(volume.0, volume.1).advance(seconds);
        self.pitch.head_for(pitch.0, pitch.1).advance(seconds);
        self.pause_gain.head_for(f32::from(!paused.0), paused.1).advance(seconds);
    }

    pub(super) fn mix(&self) -> Mix {
        let Self { volume, pitch, pause_gain } = self;
        Mix {
            gain: volume.value * pause_gain.value,
            rate: pitch.value,
            is_paused: pause_gain.value == 0.0,
            ..Mix::PLAIN
        }
    }
}

/// The game's service that holds the settings of every bus.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Buses(pub(super) BTreeMap<Bus, BusSettings>);

impl Service for Buses {}

/// # Sound
impl<S: Space> GameIn<S> {
    /// Returns a bus's settings, to read or change. The settings outlast states.
    pub fn bus(&mut self, bus: Bus) -> &mut BusSettings {
        self.services.get_or_default::<Buses>().0.entry(bus).or_default()
    }
}
