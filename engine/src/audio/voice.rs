//! One sound that is playing.

use std::time::Duration;

use kira::{
    Decibels, Panning, PlaybackRate, Tween,
    sound::{
        FromFileError, PlaybackState,
        static_sound::StaticSoundHandle,
        streaming::{StreamingSoundData, StreamingSoundHandle},
    },
    track::TrackHandle,
};

use super::sound::{Sound, Source};

/// No change is quicker than this, or it would click. It is also about a tick, so movement is smooth.
const QUICKEST: f32 = 0.016;

/// What is applied to a voice's samples.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mix {
    pub(super) gain: f32,
    pub(super) pan: f32,
    pub(super) rate: f32,
    pub(super) is_paused: bool,
}

enum Handle {
    Memory(StaticSoundHandle),
    File(StreamingSoundHandle<FromFileError>),
}

/// kira's two kinds of handle have the same methods, and no trait in common.
macro_rules! either {
    ($handle:expr, $name:ident => $body:expr) => {
        match $handle {
            Handle::Memory($name) => $body,
            Handle::File($name) => $body,
        }
    };
}

pub(super) struct Voice {
    handle: Handle,
    mix: Mix,
}

impl Voice {
    /// Gives `None` if the bus is full, or a stream's file has gone.
    pub(super) fn start(track: &mut TrackHandle, sound: &Sound, mix: Mix) -> Option<Self> {
        macro_rules! play {
            ($data:expr) => {{
                let data =
                    $data.volume(decibels(mix.gain)).panning(Panning(mix.pan)).playback_rate(rate(mix.rate));
                let data = data.fade_in_tween((sound.fade_in > 0.0).then(|| tween(sound.fade_in)));
                track.play(if sound.is_looped { data.loop_region(..) } else { data }).ok()?
            }};
        }
        let handle = match &sound.source {
            Source::Memory(data) => Handle::Memory(play!(data)),
            Source::File(path) => {
                let stream = StreamingSoundData::from_file(path);
                Handle::File(play!(
                    stream.inspect_err(|cause| log::warn!("cannot play {}: {cause}", path.display())).ok()?
                ))
            }
        };
        let mut voice = Self { handle, mix: Mix { is_paused: false, ..mix } };
        voice.set(mix, 0.0);
        Some(voice)
    }

    /// A change of rate takes `slide` seconds.
    pub(super) fn set(&mut self, mix: Mix, slide: f32) {
        let old = std::mem::replace(&mut self.mix, mix);
        either!(&mut self.handle, handle => {
            if (old.gain, old.pan) != (mix.gain, mix.pan) {
                handle.set_volume(decibels(mix.gain), tween(0.0));
                handle.set_panning(Panning(mix.pan), tween(0.0));
            }
            if old.rate != mix.rate {
                handle.set_playback_rate(rate(mix.rate), tween(slide));
            }
            match (old.is_paused, mix.is_paused) {
                (false, true) => handle.pause(tween(0.0)),
                (true, false) => handle.resume(tween(0.0)),
                _ => {}
            }
        });
    }

    pub(super) fn is_paused(&self) -> bool {
        self.mix.is_paused
    }

    pub(super) fn stop(&mut self, seconds: f32) {
        either!(&mut self.handle, handle => handle.stop(tween(seconds)));
    }

    pub(super) fn has_ended(&mut self, sound: &Sound) -> bool {
        let has_ended = either!(&self.handle, handle => handle.state()) == PlaybackState::Stopped;
        if let (true, Handle::File(handle), Source::File(path)) = (has_ended, &mut self.handle, &sound.source)
            && let Some(cause) = handle.pop_error()
        {
            log::warn!("{} is damaged, and has stopped playing: {cause}", path.display());
        }
        has_ended
    }
}

/// Anything that is not a sensible volume is silence.
pub(super) fn decibels(gain: f32) -> Decibels {
    if gain > 0.001 && gain.is_finite() {
        Decibels(20.0 * gain.min(100.0).log10())
    } else {
        Decibels::SILENCE
    }
}

pub(super) fn tween(seconds: f32) -> Tween {
    let seconds = if seconds > QUICKEST { seconds.min(3600.0) } else { QUICKEST };
    Tween { duration: Duration::from_secs_f32(seconds), ..Tween::default() }
}

fn rate(pitch: f32) -> PlaybackRate {
    PlaybackRate(if pitch.is_nan() { 1.0 } else { pitch.clamp(1.0 / 64.0, 64.0).into() })
}
