//! A voice: one sound in kira's mix.

use std::{mem, time::Duration};

use kira::{
    Decibels, Panning, PlaybackRate, Tween,
    sound::{PlaybackState, static_sound::StaticSoundHandle},
    track::MainTrackHandle,
};

use super::{
    sound::{Sound, SoundSource},
    stream::{self, Stream, StreamHandle},
};

/// The time that every change takes, so that it does not click. It is about a tick, so movement is smooth.
const SMOOTHING: Duration = Duration::from_millis(16);

/// The gain, pan, playback rate and pause that are applied to a voice's samples.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Mix {
    pub(super) gain: f32,
    pub(super) pan: f32,
    pub(super) rate: f32,
    pub(super) is_paused: bool,
}

impl Mix {
    /// The mix that changes nothing.
    pub(super) const PLAIN: Self = Self { gain: 1.0, pan: 0.0, rate: 1.0, is_paused: false };

    /// Combines two mixes into one that has the effect of both.
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            gain: self.gain * other.gain,
            pan: self.pan + other.pan,
            rate: self.rate * other.rate,
            is_paused: self.is_paused || other.is_paused,
        }
    }

    /// Returns the gain in decibels. A gain that is tiny, negative or not finite gives silence.
    fn volume(self) -> Decibels {
        if self.gain > 0.001 && self.gain.is_finite() {
            Decibels(20.0 * self.gain.min(100.0).log10())
        } else {
            Decibels::SILENCE
        }
    }

    /// Returns the gain as it is applied, after clamping.
    pub(super) fn amplitude(self) -> f32 {
        self.volume().as_amplitude()
    }

    pub(super) fn playback_rate(self) -> PlaybackRate {
        PlaybackRate(if self.rate.is_nan() { 1.0 } else { self.rate.clamp(1.0 / 64.0, 64.0).into() })
    }
}

enum KiraHandle {
    Memory(StaticSoundHandle),
    File(StreamHandle),
}

/// Runs the same code on either of kira's two kinds of handle, which have the same methods and no trait in common.
macro_rules! either {
    ($handle:expr, $name:ident => $body:expr) => {
        match $handle {
            KiraHandle::Memory($name) => $body,
            KiraHandle::File($name) => $body,
        }
    };
}

/// A sound that kira is playing. Dropping the voice stops the sound.
pub(super) struct Voice {
    handle: KiraHandle,
    mix: Mix,
}

impl Voice {
    /// Starts playing `sound`, from this many `seconds` in if it is in memory. Returns `None` if the track is full, or
    /// a stream's file has gone.
    pub(super) fn start(track: &mut MainTrackHandle, sound: &Sound, seconds: f64, mix: Mix) -> Option<Self> {
        macro_rules! play {
            ($data:expr) => {
                track
                    .play(
                        $data
                            .volume(mix.volume())
                            .panning(Panning(mix.pan))
                            .playback_rate(mix.playback_rate()),
                    )
                    .ok()?
            };
        }

        let handle = match &sound.source {
            SoundSource::Memory(samples) => {
                let data = samples.with(|recording| recording.data.start_position(seconds));
                // A start in the middle of a wave would click.
                let data = data.fade_in_tween((seconds > 0.0).then(smoothing_tween));
                KiraHandle::Memory(play!(if sound.is_looped { data.loop_region(..) } else { data }))
            }
            SoundSource::File(path) => {
                KiraHandle::File(play!(stream::sound_data(Stream::open(path, sound.is_looped)?)))
            }
        };
        Some(Self { handle, mix })
    }

    pub(super) fn set(&mut self, mix: Mix) {
        let has_changed = mem::replace(&mut self.mix, mix) != mix;
        either!(&mut self.handle, handle => {
            if has_changed {
                handle.set_volume(mix.volume(), smoothing_tween());
                handle.set_panning(Panning(mix.pan), smoothing_tween());
                handle.set_playback_rate(mix.playback_rate(), smoothing_tween());
            }

            // kira lets a resume win over a pause that is sent just after, so its own state is the guide.
            match (handle.state(), mix.is_paused) {
                (PlaybackState::Playing | PlaybackState::Resuming, true) => handle.pause(smoothing_tween()),
                (PlaybackState::Paused | PlaybackState::Pausing, false) => handle.resume(smoothing_tween()),
                _ => {}
            }
        });
    }

    pub(super) fn has_ended(&self) -> bool {
        either!(&self.handle, handle => handle.state()) == PlaybackState::Stopped
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        either!(&mut self.handle, handle => handle.stop(smoothing_tween()));
    }
}

fn smoothing_tween() -> Tween {
    Tween { duration: SMOOTHING, ..Tween::default() }
}
