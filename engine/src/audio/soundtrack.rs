//! The sounds that go on until they are stopped, as a part of a game's state. After a restore, the mixer plays these.

use std::collections::BTreeMap;

use crossbeam_channel::Receiver;

use super::{
    requests::{Request, SourceLocation, VoiceId},
    sound::Sound,
    voice::Mix,
};
use crate::{base::services::Service, game::GameIn, spatial::space::Space};

/// The music and the loops that the game has asked for, and has not stopped.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Soundtrack {
    pub(super) music: Option<Sound>,
    pub(super) loops: BTreeMap<VoiceId, Loop>,
}

impl Service for Soundtrack {}

#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Loop {
    pub(super) sound: Sound,
    pub(super) location: Option<SourceLocation>,
    pub(super) tuning: Mix,
}

/// The scenes' requests, on their way to the mixer.
pub(super) struct Inbox {
    pub(super) receiver: Receiver<Request>,
    /// The requests that the soundtrack has followed, each with the number of ticks that had finished.
    pub(super) received: Vec<(u64, Request)>,
}

/// Has the soundtrack follow the requests that the scenes have posted, and queues them for the mixer.
pub(super) fn receive<S: Space>(game: &mut GameIn<S>) {
    let ticks = game.ticks();
    let Inbox { receiver, received } = game.lasting.expect_mut();
    for request in receiver.try_iter() {
        game.services.get_or_default::<Soundtrack>().follow(&request);
        received.push((ticks, request));
    }
}

impl Soundtrack {
    fn follow(&mut self, request: &Request) {
        match *request {
            Request::Play(voice, ref sound, ref location) if sound.is_looped => {
                self.loops.insert(
                    voice,
                    Loop { sound: sound.clone(), location: location.clone(), tuning: Mix::PLAIN },
                );
            }
            Request::Play(..) => {}
            Request::Music(ref music, _) => self.music.clone_from(music),
            Request::Tune { voice, volume, pitch } => {
                self.loops
                    .entry(voice)
                    .and_modify(|it| it.tuning = Mix { gain: volume, rate: pitch, ..Mix::PLAIN });
            }
            Request::Stop(voice, _) => _ = self.loops.remove(&voice),
        }
    }
}
