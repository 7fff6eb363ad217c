//! Where the mix goes: to a device, to a test, or nowhere.

use std::{
    convert::Infallible,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use kira::{
    AudioManager, AudioManagerSettings,
    backend::{Backend, Renderer},
    track::{MainTrackBuilder, MainTrackHandle},
};

use super::{
    device::{SharedRenderer, SoundDevice, TunedRenderer},
    limiter::Limiter,
};

/// That of the mix when no device plays it.
const OWN_RATE: u32 = 48_000;
/// The most sounds that play at once.
pub(super) const MOST_VOICES: usize = 256;
/// Long enough for a stop to be mixed.
const LAST_WORDS: Duration = Duration::from_millis(60);

/// Lets us decide who runs kira's mixer.
struct SharedBackend(Option<SharedRenderer>);

impl Backend for SharedBackend {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), OWN_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(Arc::new(Mutex::new(TunedRenderer(renderer, OWN_RATE))));
        Ok(())
    }
}

pub(super) struct Output {
    manager: Box<AudioManager<SharedBackend>>,
    /// A test has none.
    device: Option<SoundDevice>,
    /// Whether the log has said that there is no device, since there last was one.
    has_excused: bool,
}

impl Output {
    /// One that mixes only when it is asked to.
    pub(super) fn offline() -> Self {
        // The spare room is for those that have been stopped, and are dying away.
        let main_track_builder = MainTrackBuilder::new()
            .sound_capacity(4 * MOST_VOICES)
            .with_built_effect(Box::new(Limiter::default()));
        let Ok(manager) =
            AudioManager::new(AudioManagerSettings { main_track_builder, ..AudioManagerSettings::default() });
        Self { manager: Box::new(manager), device: None, has_excused: false }
    }

    /// One that plays on the default device, whenever there is one.
    pub(super) fn with_device() -> Self {
        let mut output = Self::offline();
        output.device = output.manager.backend_mut().0.clone().map(SoundDevice::start);
        output
    }

    pub(super) fn track(&mut self) -> &mut MainTrackHandle {
        self.manager.main_track()
    }

    /// While the device is missing, mixes a tick for no one. Sounds then end when they would have, and music keeps its place.
    pub(super) fn stand_in(&mut self, seconds: f32, is_playing: bool) {
        match self.device.as_mut().map(SoundDevice::status) {
            None | Some(None) => {}
            Some(Some(Ok(()))) => self.has_excused = false,
            Some(Some(Err(cause))) => {
                if is_playing && !std::mem::replace(&mut self.has_excused, true) {
                    crate::base::warning!(
                        "there is no sound device, so the game is silent until there is one ({cause})"
                    );
                }
                self.render(seconds, &mut Vec::new());
            }
        }
    }

    /// Mixes this much more.
    pub(super) fn render(&mut self, seconds: f32, samples: &mut Vec<[f32; 2]>) {
        let Some(Ok(mut renderer)) = self.manager.backend_mut().0.as_ref().map(|it| it.lock()) else {
            return;
        };
        let start = samples.len();
        samples.resize(start + (seconds * OWN_RATE as f32).round() as usize, [0.0; 2]);
        renderer.fill(samples[start..].as_flattened_mut(), 2, OWN_RATE);
    }
}

/// Lets sounds that have just been stopped find that out, since a stream's thread runs until then.
impl Drop for Output {
    fn drop(&mut self) {
        if self.device.as_mut().and_then(SoundDevice::status).is_some_and(Result::is_ok) {
            thread::sleep(LAST_WORDS);
        }
        self.device = None;
        self.render(LAST_WORDS.as_secs_f32(), &mut Vec::new());
    }
}
