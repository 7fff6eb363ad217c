//! The components that play and hear sounds at nodes.

use super::{requests::VoiceId, samples::Recording, sound::Sound};
use crate::{
    data::reflect,
    scene::{Component, ContextIn},
    spatial::space::Space,
};

/// The seconds over which a speaker fades out, so that stopping does not click.
const FADE_OUT: f32 = 0.05;

/// A component that plays a sound from its node, from when it is added until the sound ends or the speaker is
/// destroyed.
///
/// ```
/// use fanlight::prelude::*;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let rumble = Sound::from_tones([Tone::new(Wave::Noise, 200.0, 2.0)])?;
/// scene.spawn_at(vec2(900.0, 0.0), Speaker::new(rumble.looped()));
/// # Ok::<(), fanlight::SoundError>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Speaker {
    /// A factor on the sound's own volume. 1 by default.
    pub volume: f32,
    /// A factor on the sound's own pitch. 1 by default.
    pub pitch: f32,
    sound: Sound,
    /// The seconds of the sound that have been played, going by game time, so that a saved speaker goes on from there.
    time: f64,
    /// Whether `sound` or `time` has been set since the sound was started.
    is_stale: bool,
    /// The playing sound's id, and the volume and pitch that it was last given.
    playing: Option<(VoiceId, [f32; 2])>,
}

reflect!(Speaker {
    volume,
    pitch,
    sound(|this| this.sound.clone(), |this, sound| {
        this.sound = sound;
        this.time = 0.0;
        this.is_stale = true;
        Ok(())
    }),
    time(|this| this.time, |this, time: f64| {
        this.time = time.max(0.0);
        this.is_stale = true;
        Ok(())
    }),
}, blank: Self::new(Sound::silence()));
reflect!(Listener {});

impl Speaker {
    /// Creates a speaker that plays `sound` at the sound's own volume and pitch.
    pub fn new(sound: Sound) -> Self {
        Self { volume: 1.0, pitch: 1.0, sound, time: 0.0, is_stale: false, playing: None }
    }

    /// Returns the sound's length in seconds. A stream gives `None`: it counts as endless, and always starts from its
    /// beginning.
    fn length(&self) -> Option<f64> {
        self.sound.with_recording(Recording::seconds)
    }

    fn start<S: Space>(&mut self, context: &mut ContextIn<S>) {
        let node = context.this().id();
        let mut sound = self.sound.clone();
        if self.time > 0.0 {
            sound.start = self.time;
            sound.fade_in = (sound.fade_in - self.time as f32).max(0.0);
        }

        let has_ended = self.length().is_some_and(|length| self.time >= length);
        self.playing = (!has_ended).then(|| (context.play_on(&sound, node), [1.0; 2]));
        self.is_stale = false;
        self.tune(context);
    }

    /// Passes on the volume and pitch, if they have changed.
    fn tune<S: Space>(&mut self, context: &mut ContextIn<S>) {
        if let Some((voice, given)) =
            self.playing.as_mut().filter(|(_, given)| *given != [self.volume, self.pitch])
        {
            *given = [self.volume, self.pitch];
            context.tune_sound(*voice, self.volume, self.pitch);
        }
    }
}

impl<S: Space> Component<S> for Speaker {
    fn on_add(&mut self, context: &mut ContextIn<S>) {
        self.start(context);
    }

    fn tick(&mut self, context: &mut ContextIn<S>) {
        if self.is_stale {
            self.on_destroy(context);
            self.start(context);
        }
        self.tune(context);

        let step = f64::from(context.dt() * self.pitch * self.sound.pitch);
        if let Some(length) = self.length().filter(|_| step.is_finite() && step > 0.0) {
            self.time = if self.sound.is_looped {
                (self.time + step) % length
            } else {
                (self.time + step).min(length)
            };
        }
    }

    fn on_destroy(&mut self, context: &mut ContextIn<S>) {
        if let Some((voice, _)) = self.playing {
            context.stop_sound(voice, FADE_OUT);
        }
    }
}

/// A component that hears positioned sounds from its node while the node is active, in addition to the panes that
/// [listen](crate::generic::ViewIn::listens).
///
/// In 2D, sounds are panned along the world's x axis, however the node turns. In 3D they are panned along the node's x
/// axis.
///
/// ```
/// use fanlight::prelude::*;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// // A microphone in a room that no pane shows.
/// scene.spawn_at(vec2(5000.0, 0.0), Listener::default());
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Listener {}

impl<S: Space> Component<S> for Listener {}
