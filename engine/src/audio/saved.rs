//! The forms that sounds, buses and voices have in a saved game.

use std::{
    path::PathBuf,
    sync::{Arc, Weak},
};

use fanlight_render::internal::saving;
use kira::Frame;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{
    bus::{Bus, Buses},
    decoder::check_format,
    requests::{Outbox, VoiceId},
    sound::{Sound, SoundSource},
    soundtrack::Soundtrack,
};
use crate::{
    assets::{Assets, Loadable},
    base::{
        intern::intern,
        saving::{Format, Session, Shared, decode, encode, loaded_id, saved_as, unerase},
        services::MakeService,
    },
    platform::files,
};

saved_as!(Bus: String = |bus| Ok(bus.0.into()), |name| Ok(Bus::new(intern(name))));
saved_as!(VoiceId: u64 = |voice| Ok(voice.0), |id| loaded_id("voice", id, || VoiceId::new().0).map(VoiceId));

/// The identity of a scene, as its sounds know it.
#[derive(Serialize, Deserialize)]
struct Token(#[serde(with = "saving")] Arc<()>);

/// The form of a reference to a scene's token, for `serde(with)`.
pub(super) mod token {
    use super::{Arc, Deserialize, Serialize, Token, Weak};

    pub(in crate::audio) fn serialize<W: serde::Serializer>(
        token: &Weak<()>,
        writer: W,
    ) -> Result<W::Ok, W::Error> {
        token.upgrade().map(Token).serialize(writer)
    }

    pub(in crate::audio) fn deserialize<'de, R: serde::Deserializer<'de>>(
        reader: R,
    ) -> Result<Weak<()>, R::Error> {
        Ok(Option::deserialize(reader)?.map_or_else(Weak::new, |Token(token)| Arc::downgrade(&token)))
    }
}

// A loaded outbox only passes its token on, so its channel leads nowhere.
saved_as!(
    Outbox: Token = |outbox| Ok(Token(Arc::clone(&outbox.token))),
    |Token(token)| Ok(Outbox { sender: crossbeam_channel::unbounded().0, token }),
);

pub(crate) fn declare(format: &mut Format) {
    format.add_service::<Buses>("fanlight:Buses");
    format.add_service::<Soundtrack>("fanlight:Soundtrack");
    format.add_type::<Outbox>("fanlight:Outbox");
    format.add_maker::<Outbox, _>(MakeService(|services, saved| {
        if let Some(outbox) = services.get_mut::<Outbox>() {
            outbox.token = unerase::<Outbox>(saved).token;
        }
    }));
}

/// A sound that stands only for its source.
#[derive(Serialize, Deserialize)]
struct SharedSource(#[serde(with = "saving")] Sound);

saved_as!(
    SoundSource: SharedSource = |source| Ok(SharedSource(Sound::with_defaults(source.clone()))),
    |SharedSource(sound)| Ok(sound.source),
);

#[derive(Serialize, Deserialize)]
enum SavedSource {
    /// The left and the right sample of each frame, as little-endian floats.
    Memory { sample_rate: u32, samples: ByteBuf },
    /// The path of a stream. One within the game's folder is relative to that folder, so that the game can be moved.
    File(PathBuf),
}

/// Returns the folder that has the game's assets in it.
fn game_folder() -> PathBuf {
    let folder = files::assets_folder().with_file_name("");
    files::absolute(folder.as_path()).unwrap_or_default()
}

/// Only the source is shared. Each sound saves its own volume, pitch and other settings.
impl Shared for Sound {
    fn address(&self) -> usize {
        match &self.source {
            SoundSource::Memory(_) => self.weak().address(),
            SoundSource::File(path) => Arc::as_ptr(path).addr(),
        }
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        encode(&match &self.source {
            SoundSource::File(path) => {
                SavedSource::File(path.strip_prefix(game_folder()).unwrap_or(path).into())
            }
            SoundSource::Memory(samples) => samples.with(|recording| {
                let samples = recording.data.frames.iter().flat_map(|frame| [frame.left, frame.right]);
                let samples = Vec::from_iter(samples.flat_map(f32::to_le_bytes)).into();
                SavedSource::Memory { sample_rate: recording.data.sample_rate, samples }
            }),
        })
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        match decode(bytes)? {
            SavedSource::File(path) => {
                Ok(Self::with_defaults(SoundSource::File(game_folder().join(path).into())))
            }
            SavedSource::Memory { sample_rate, samples } => {
                check_format(sample_rate, 2)?;
                let frames = samples.as_chunks::<4>().0.as_chunks().0.iter();
                let frame = |&[left, right]: &[[u8; 4]; 2]| {
                    Frame::new(f32::from_le_bytes(left), f32::from_le_bytes(right))
                };
                Self::in_memory(sample_rate, frames.map(frame).collect())
            }
        }
    }

    fn load_file(name: &str) -> Result<Self, String> {
        Session::input::<Assets>()?.load(name).map_err(|error| error.to_string())
    }
}
