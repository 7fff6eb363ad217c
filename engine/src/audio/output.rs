//! Where the mix goes: to a device, or to a test. It has a track for each bus.

use std::{collections::BTreeMap, convert::Infallible, thread, time::Duration};

use kira::{
    AudioManager, AudioManagerSettings,
    backend::{Backend, Renderer, cpal::CpalBackend},
    track::{TrackBuilder, TrackHandle},
};

use super::{
    Bus, BusSettings,
    voice::{decibels, tween},
};

pub(super) const OFFLINE_RATE: u32 = 48_000;
const MOST_BUSES: usize = 64;
/// A sound that would be one more than this on its bus is not played.
const MOST_VOICES: usize = 256;
/// Long enough for the quickest fade to be mixed.
const LAST_WORDS: Duration = Duration::from_millis(60);

struct Offline(Option<Renderer>);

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

enum Manager {
    Device { _playing: Box<AudioManager<CpalBackend>> },
    Offline(Box<AudioManager<Offline>>),
}

pub(super) struct Output {
    /// Each with the settings that it has been given. The master is always there.
    tracks: BTreeMap<Bus, (TrackHandle, BusSettings)>,
    manager: Manager,
}

impl Output {
    /// The system's default device, or why there is none.
    pub(super) fn device() -> Result<Self, String> {
        // ALSA would print a dozen lines of its own about a missing device.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        let manager = AudioManager::<CpalBackend>::new(AudioManagerSettings::default())
            .map_err(|cause| cause.to_string())?;
        Ok(Self::of(manager, |manager| Manager::Device { _playing: manager }))
    }

    pub(super) fn offline() -> Self {
        let Ok(manager) = AudioManager::new(AudioManagerSettings::default());
        Self::of(manager, Manager::Offline)
    }

    fn of<B: Backend>(
        mut manager: AudioManager<B>,
        keep: impl FnOnce(Box<AudioManager<B>>) -> Manager,
    ) -> Self {
        let master = builder().sub_track_capacity(MOST_BUSES);
        let master = manager.add_sub_track(master).expect("a new manager has room for a track");
        Self {
            tracks: [(Bus::MASTER, (master, BusSettings::default()))].into(),
            manager: keep(Box::new(manager)),
        }
    }

    /// The track of `bus`, brought to these `settings`, unless there are too many buses.
    pub(super) fn track(&mut self, bus: Bus, settings: BusSettings) -> Option<&mut TrackHandle> {
        if !self.tracks.contains_key(&bus) {
            // A bus that starts quiet must not be heard on its way down, unless that is a fade.
            let volume = if settings.volume.1 > 0.0 { 1.0 } else { settings.volume() };
            let track = self
                .tracks
                .get_mut(&Bus::MASTER)?
                .0
                .add_sub_track(builder().volume(decibels(volume)))
                .ok()?;
            self.tracks.insert(bus, (track, BusSettings::default()));
        }
        let (track, given) = self.tracks.get_mut(&bus)?;
        if given.volume().to_bits() != settings.volume().to_bits() {
            track.set_volume(decibels(settings.volume()), tween(settings.volume.1));
        }
        match (given.is_paused(), settings.paused) {
            (false, (true, seconds)) => track.pause(tween(seconds)),
            (true, (false, seconds)) => track.resume(tween(seconds)),
            _ => {}
        }
        *given = settings;
        Some(track)
    }

    /// Mixes this many more frames for a test. A device mixes for itself.
    pub(super) fn render(&mut self, frames: usize, samples: &mut Vec<[f32; 2]>) {
        let Manager::Offline(manager) = &mut self.manager else { return };
        let Some(renderer) = &mut manager.backend_mut().0 else { return };
        let start = samples.len();
        samples.resize(start + frames, [0.0; 2]);
        renderer.on_start_processing();
        renderer.process(samples[start..].as_flattened_mut(), 2);
    }

    /// Lets sounds that have just been stopped find that out, since a stream's thread runs until then.
    pub(super) fn wind_down(&mut self) {
        self.tracks.values_mut().for_each(|(track, _)| track.resume(tween(0.0)));
        match self.manager {
            Manager::Device { .. } => thread::sleep(LAST_WORDS),
            Manager::Offline(_) => {
                self.render((LAST_WORDS.as_secs_f32() * OFFLINE_RATE as f32) as usize, &mut Vec::new())
            }
        }
    }
}

fn builder() -> TrackBuilder {
    TrackBuilder::new().sound_capacity(MOST_VOICES)
}
