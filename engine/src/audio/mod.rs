//! Sounds, and the mixer that plays them on kira.
//!
//! Scenes only post requests, and buses are plain settings, so a game plays the same with any device or none. After
//! each tick the [`Mixer`] carries out the requests and follows the settings.
//!
//! - The game's side is `sound`, `tone`, `requests`, `objects`, `bus`, `loudness` and `reflected`.
//! - Files are decoded by `decoder`, with `wav`, `ogg`, `trailing_tags` and `resampler`, into `samples` or a `stream`.
//! - Mixing is in `mixer`, `playing`, `hearing`, `ramp` and `voice`.
//! - The mix leaves through `limiter`, `output` and `device`.
//!
//! This layer may use `physics` and the layers before it: `base`, `platform`, `assets`, `spatial`, `scene`, `data`,
//! `objects`, `import`, `input`, `views` and `game`.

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
#[cfg(feature = "saves")]
mod saved;
mod sound;
mod soundtrack;
mod stream;
mod tone;
mod trailing_tags;
mod voice;
mod wav;

pub(crate) use self::mixer::Mixer;
#[cfg(feature = "saves")]
pub(crate) use self::saved::declare as declare_saved;
pub use self::{
    bus::{Bus, BusSettings},
    objects::{Listener, Speaker},
    requests::VoiceId,
    sound::{Sound, SoundError},
    tone::{Tone, Wave},
};
