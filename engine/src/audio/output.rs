//! The destination of the mix: a device, a test, or nowhere.

use std::{
    convert::Infallible,
    mem,
    sync::{Arc, Mutex},
    time::Duration,
};

use kira::{
    AudioManager, AudioManagerSettings,
    backend::{Backend, Renderer},
    track::{MainTrackBuilder, MainTrackHandle},
};

use super::{
    device::{MixRenderer, SharedRenderer, SoundDevice, Status},
    limiter::Limiter,
};
use crate::base::warning;

/// The sample rate of the mix when no device plays it, in hertz.
const OFFLINE_SAMPLE_RATE: u32 = 48_000;
/// The most sounds that play at once.
pub(super) const MOST_VOICES: usize = 256;
/// The time that it takes for a stop to be mixed.
const DRAIN_TIME: Duration = Duration::from_millis(60);

/// A kira back end that only keeps the renderer, so that either a device's thread or the game's can run it.
struct SharedBackend(Option<SharedRenderer>);

impl Backend for SharedBackend {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), OFFLINE_SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(Arc::new(Mutex::new(MixRenderer { renderer, sample_rate: OFFLINE_SAMPLE_RATE })));
        Ok(())
    }
}

/// The kira mixer, and the device that plays it, if any.
pub(super) struct Output {
    manager: Box<AudioManager<SharedBackend>>,
    /// `None` in a test.
    device: Option<SoundDevice>,
    /// Whether the log has said that there is no device, since there last was one.
    has_warned: bool,
}

impl Output {
    /// Creates an output that mixes only when [`render`](Self::render) is called.
    pub(super) fn offline() -> Self {
        // The spare capacity is for voices that have been stopped and are dying away.
        let main_track_builder = MainTrackBuilder::new()
            .sound_capacity(4 * MOST_VOICES)
            .with_built_effect(Box::new(Limiter::default()));
        let Ok(manager) =
            AudioManager::new(AudioManagerSettings { main_track_builder, ..AudioManagerSettings::default() });
        Self { manager: Box::new(manager), device: None, has_warned: false }
    }

    /// Creates an output that plays on the default device, whenever there is one.
    pub(super) fn with_device() -> Self {
        let mut output = Self::offline();
        output.device = output.manager.backend_mut().0.clone().map(SoundDevice::start);
        output
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn set_paused(&mut self, is_paused: bool) {
        self.device.iter_mut().for_each(|device| device.set_paused(is_paused));
    }

    pub(super) fn track(&mut self) -> &mut MainTrackHandle {
        self.manager.main_track()
    }

    /// While the device is missing, mixes a tick and discards it. Sounds then end when they would have, and music keeps
    /// its place.
    pub(super) fn mix_if_no_device(&mut self, seconds: f32, is_playing: bool) {
        match self.device.as_mut().map(SoundDevice::status) {
            None | Some(None) => {}
            Some(Some(Status::Playing)) => self.has_warned = false,
            #[cfg(target_family = "wasm")]
            Some(Some(Status::NotAllowed)) => self.render(seconds, &mut Vec::new()),
            Some(Some(Status::Missing(cause))) => {
                if is_playing && !mem::replace(&mut self.has_warned, true) {
                    warning!("there is no sound device, so the game is silent until there is one ({cause})");
                }
                self.render(seconds, &mut Vec::new());
            }
        }
    }

    /// Mixes this many more seconds, and appends them to `samples`.
    pub(super) fn render(&mut self, seconds: f32, samples: &mut Vec<[f32; 2]>) {
        let Some(Ok(mut renderer)) = self.manager.backend_mut().0.as_ref().map(|it| it.lock()) else {
            return;
        };

        let start = samples.len();
        samples.resize(start + (seconds * OFFLINE_SAMPLE_RATE as f32).round() as usize, [0.0; 2]);
        renderer.fill(samples[start..].as_flattened_mut(), 2, OFFLINE_SAMPLE_RATE);
    }
}

/// Lets sounds that have just been stopped find that out, since a stream's thread runs until then.
impl Drop for Output {
    fn drop(&mut self) {
        if let Some(device) = self.device.take() {
            device.drain(DRAIN_TIME);
        }
        self.render(DRAIN_TIME.as_secs_f32(), &mut Vec::new());
    }
}
