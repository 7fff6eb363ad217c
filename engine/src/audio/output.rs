//! Where the mix goes: to a device, or to a test.

use std::{convert::Infallible, thread, time::Duration};

use kira::{
    AudioManager, AudioManagerSettings,
    backend::{Backend, Renderer, cpal::CpalBackend},
    track::{MainTrackBuilder, MainTrackHandle},
};

pub(super) const OFFLINE_RATE: u32 = 48_000;
/// The most sounds that play at once.
pub(super) const MOST_VOICES: usize = 256;
/// Long enough for a stop to be mixed.
const LAST_WORDS: Duration = Duration::from_millis(60);

pub(super) struct Offline(Option<Renderer>);

impl Backend for Offline {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), OFFLINE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

pub(super) enum Output {
    Device(Box<AudioManager<CpalBackend>>),
    Offline(Box<AudioManager<Offline>>),
}

impl Output {
    /// The system's default device, or why there is none.
    pub(super) fn device() -> Result<Self, String> {
        // ALSA would print a dozen lines of its own about a missing device.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        AudioManager::new(settings()).map(Box::new).map(Self::Device).map_err(|cause| cause.to_string())
    }

    pub(super) fn offline() -> Self {
        let Ok(manager) = AudioManager::new(settings());
        Self::Offline(Box::new(manager))
    }

    pub(super) fn track(&mut self) -> &mut MainTrackHandle {
        match self {
            Self::Device(manager) => manager.main_track(),
            Self::Offline(manager) => manager.main_track(),
        }
    }

    /// Mixes this many more frames for a test. A device mixes for itself.
    pub(super) fn render(&mut self, frames: usize, samples: &mut Vec<[f32; 2]>) {
        let Self::Offline(manager) = self else { return };
        let Some(renderer) = &mut manager.backend_mut().0 else { return };
        let start = samples.len();
        samples.resize(start + frames, [0.0; 2]);
        renderer.on_start_processing();
        renderer.process(samples[start..].as_flattened_mut(), 2);
    }
}

/// Lets sounds that have just been stopped find that out, since a stream's thread runs until then.
impl Drop for Output {
    fn drop(&mut self) {
        match self {
            Self::Device(_) => thread::sleep(LAST_WORDS),
            Self::Offline(_) => {
                self.render((LAST_WORDS.as_secs_f32() * OFFLINE_RATE as f32) as usize, &mut Vec::new())
            }
        }
    }
}

fn settings<B: Backend<Settings: Default>>() -> AudioManagerSettings<B> {
    // The spare room is for those that have been stopped, and are dying away.
    let main_track_builder = MainTrackBuilder::new().sound_capacity(2 * MOST_VOICES);
    AudioManagerSettings { main_track_builder, ..AudioManagerSettings::default() }
}
