//! Sound.
//!
//! Scenes only post requests, and buses are plain settings, so a game plays the same with any device or
//! none. After each tick the [`Mixer`] makes it so.

mod bus;
mod decoder;
mod device;
mod hearing;
mod loudness;
mod mixer;
mod objects;
mod output;
mod playing;
mod ramp;
mod reflected;
mod requests;
mod sound;
mod stream;
mod tone;
mod voice;

pub(crate) use self::mixer::Mixer;
pub use self::{
    bus::{Bus, BusSettings},
    objects::{Listener, Speaker},
    requests::VoiceId,
    sound::{Sound, SoundError},
    tone::{Tone, Wave},
};
