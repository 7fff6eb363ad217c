//! Sound.
//!
//! Scenes only post requests, and buses are plain settings, so a game plays the same with any device or
//! none. After each tick the [`Mixer`] makes it so.

mod bus;
mod decoder;
mod device;
mod hearing;
mod limiter;
mod loudness;
mod mixer;
mod objects;
mod ogg;
mod output;
mod playing;
mod ramp;
mod reflected;
mod requests;
mod resampler;
mod samples;
mod sound;
mod stream;
mod tone;
mod trailing_tags;
mod voice;
mod wav;

pub(crate) use self::mixer::Mixer;
pub use self::{
    bus::{Bus, BusSettings},
    objects::{Listener, Speaker},
    requests::VoiceId,
    sound::{Sound, SoundError},
    tone::{Tone, Wave},
};
