//! The methods with which a scene plays sounds, and the requests that they post to the mixer.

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

/// The id of one playing of a sound, with which to tune or stop it. Using the id after the sound has ended does
/// nothing.
///
/// ```
/// use fanlight::prelude::*;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let hum = Sound::from_tones([Tone::new(Wave::Saw, 80.0, 1.0)])?;
/// let engine = scene.play(&hum.looped());
/// scene.tune_sound(engine, 1.0, 1.5);
/// scene.stop_sound(engine, 0.5);
/// # Ok::<(), fanlight::SoundError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VoiceId(pub(super) u64);

/// The number is left out. It differs when a tick is run again, and checksums read this text.
impl std::fmt::Debug for VoiceId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("VoiceId")
    }
}

impl VoiceId {
    pub(super) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The scene, point and node that a positioned sound comes from.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SourceLocation {
    /// The scene's token, which is dead once the scene has been unloaded.
    #[cfg_attr(feature = "saves", serde(with = "super::saved::token"))]
    pub(super) scene: Weak<()>,
    pub(super) position: Vec3,
    pub(super) node: Option<NodeId>,
}

pub(super) enum Request {
    Play(VoiceId, Sound, Option<SourceLocation>),
    Music(Option<Sound>, f32),
    Tune { voice: VoiceId, volume: f32, pitch: f32 },
    Stop(VoiceId, f32),
}

/// The service through which a scene reaches the mixer.
#[derive(Clone)]
pub(super) struct Outbox {
    pub(super) sender: Sender<Request>,
    /// Identifies the scene, and lives as long as the scene does.
    pub(super) token: Arc<()>,
}

impl Service for Outbox {}

/// # Sound
///
/// A sound with a position plays once, as loud as it is for the nearest listener and panned for the listeners nearby.
/// Listeners are the panes that show the scene, and the scene's [`Listener`](super::Listener)s. A positioned sound
/// pauses while another state covers its own. A positioned loop starts afresh each time it comes within earshot, and
/// ends with its scene. The loudest 256 sounds are heard, and the others keep time in silence.
///
/// Nothing about playback can be read, so a game plays the same with no sound device.
impl<S: Space> SceneIn<S> {
    /// Plays a sound with no position, which everyone hears alike. The sound outlasts the scene.
    pub fn play(&mut self, sound: &Sound) -> VoiceId {
        self.start(sound, None)
    }

    /// Plays a sound from a point in world space.
    pub fn play_at(&mut self, sound: &Sound, position: S::Vector) -> VoiceId {
        self.start(sound, Some((position, None)))
    }

    /// Plays a sound that moves with a node, and pauses while the node is inactive. Once the node is destroyed, a loop
    /// stops and any other sound plays out where it was.
    pub fn play_on(&mut self, sound: &Sound, node: impl Into<NodeRef>) -> VoiceId {
        let place = self.node(node).map(|node| (node.world_position(), Some(node.id())));
        place.map_or_else(VoiceId::new, |place| self.start(sound, Some(place)))
    }

    /// Loops `music` in place of the current music, crossfading over this many seconds. `None` fades the current music
    /// out. Music that is already playing just goes on. Music outlasts the scene.
    pub fn play_music(&mut self, music: Option<&Sound>, seconds: f32) {
        self.post(Request::Music(music.cloned(), seconds));
    }

    /// Sets the factors by which a playing sound's own volume and pitch are multiplied. Both start at 1.
    pub fn tune_sound(&mut self, voice: VoiceId, volume: f32, pitch: f32) {
        self.post(Request::Tune { voice, volume, pitch });
    }

    /// Fades a sound out over this many seconds, and ends it.
    pub fn stop_sound(&mut self, voice: VoiceId, seconds: f32) {
        self.post(Request::Stop(voice, seconds));
    }

    fn start(&self, sound: &Sound, place: Option<(S::Vector, Option<NodeId>)>) -> VoiceId {
        let voice = VoiceId::new();
        let scene = Arc::downgrade(&self.services.expect::<Outbox>().token);
        let location =
            place.map(|(position, node)| SourceLocation { scene, position: position.to_3d(), node });
        self.post(Request::Play(voice, sound.clone(), location));
        voice
    }

    fn post(&self, request: Request) {
        // This fails only in a warm-up, or once the game has ended.
        let _ = self.services.expect::<Outbox>().sender.send(request);
    }
}
