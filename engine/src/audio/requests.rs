//! What a scene asks to be heard.

use std::sync::{
    Arc, Weak,
    atomic::{AtomicU64, Ordering},
};

use crossbeam_channel::Sender;
use fanlight_render::glam::Vec3;

use super::sound::Sound;
use crate::{
    base::services::Service,
    scene::{NodeId, NodeRef, SceneIn},
    spatial::space::{Space, Vector},
};

/// Names one playing of a sound. It is harmless to use once that has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VoiceId(u64);

impl VoiceId {
    pub(super) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Where a positioned sound is.
pub(super) struct Spot {
    /// It is dead once the scene has been unloaded.
    pub(super) scene: Weak<()>,
    pub(super) position: Vec3,
    pub(super) node: Option<NodeId>,
}

pub(super) enum Request {
    Play(VoiceId, Sound, Option<Spot>),
    Music(Option<Sound>, f32),
    Tune { voice: VoiceId, volume: f32, pitch: f32 },
    Stop(VoiceId, f32),
}

/// The resource through which a scene reaches the mixer.
pub(super) struct Outbox {
    pub(super) sender: Sender<Request>,
    /// Stands for the scene.
    pub(super) token: Arc<()>,
}

impl Service for Outbox {}

/// # Sound
///
/// A sound with a position plays once, as loud as it is for the nearest listener and panned for those who
/// are near. Listeners are the panes that show the scene, and its [`Listener`](super::Listener)s. It holds
/// its place while its state is covered. A loop starts afresh each time it comes within earshot, and ends
/// with its scene. The loudest 256 sounds are heard, and the others keep time in silence.
///
/// Nothing about playback can be read, so a game plays the same with no sound device.
impl<S: Space> SceneIn<S> {
    /// Plays a sound that everyone hears alike. It outlasts the scene.
    pub fn play(&mut self, sound: &Sound) -> VoiceId {
        self.start(sound, None)
    }

    /// Plays a sound at a point of the world.
    pub fn play_at(&mut self, sound: &Sound, position: S::Vector) -> VoiceId {
        self.start(sound, Some((position, None)))
    }

    /// Plays a sound that moves with a node, and holds its place while that is not active. Once the node is
    /// gone a loop stops, and any other sound plays out where it was.
    pub fn play_on(&mut self, sound: &Sound, node: impl Into<NodeRef>) -> VoiceId {
        let place = self.node(node).map(|node| (node.world_position(), Some(node.id())));
        place.map_or_else(VoiceId::new, |place| self.start(sound, Some(place)))
    }

    /// Loops `music` in place of the last, fading across in this many seconds, or with `None` fades that
    /// out. Music that is already playing just goes on. It outlasts the scene.
    pub fn play_music(&mut self, music: Option<&Sound>, seconds: f32) {
        self.post(Request::Music(music.cloned(), seconds));
    }

    /// Multiplies a playing sound's own volume and pitch by these.
    pub fn tune_sound(&mut self, voice: VoiceId, volume: f32, pitch: f32) {
        self.post(Request::Tune { voice, volume, pitch });
    }

    /// Fades a sound out over this many seconds, and ends it.
    pub fn stop_sound(&mut self, voice: VoiceId, seconds: f32) {
        self.post(Request::Stop(voice, seconds));
    }

    fn start(&self, sound: &Sound, place: Option<(S::Vector, Option<NodeId>)>) -> VoiceId {
        let (voice, scene) = (VoiceId::new(), Arc::downgrade(&self.services.expect::<Outbox>().token));
        self.post(Request::Play(
            voice,
            sound.clone(),
            place.map(|(position, node)| Spot { scene, position: position.to_3d(), node }),
        ));
        voice
    }

    fn post(&self, request: Request) {
        // This fails only once the game has ended.
        let _ = self.services.expect::<Outbox>().sender.send(request);
    }
}
