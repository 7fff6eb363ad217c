//! Sound on nodes.

use super::{requests::VoiceId, samples::Recording, sound::Sound};
use crate::{
    data::reflect,
    scene::{Component, ContextIn},
    spatial::space::Space,
};

/// So that stopping does not click.
const FADE_OUT: f32 = 0.05;

/// Plays a sound from its node, from when it is added until the sound ends or it is destroyed.
#[derive(Debug)]
pub struct Speaker {
    /// Multiplies the sound's own volume.
    pub volume: f32,
    /// Multiplies the sound's own pitch.
    pub pitch: f32,
    sound: Sound,
    /// How many seconds of that have been played, going by game time, so that a saved speaker goes on from there.
    time: f64,
    /// Whether either has been changed since the sound was started.
    is_stale: bool,
    /// What is playing, and the volume and pitch that it was last given.
    playing: Option<(VoiceId, [f32; 2])>,
}

reflect!(Speaker {
    volume,
    pitch,
    sound(|this| this.sound.clone(), |this, sound| {
        (this.sound, this.time, this.is_stale) = (sound, 0.0, true);
        Ok(())
    }),
    time(|this| this.time, |this, time: f64| {
        (this.time, this.is_stale) = (time.max(0.0), true);
        Ok(())
    }),
}, blank: Self::new(Sound::silence()));
reflect!(Listener {});

impl Speaker {
    /// One that plays `sound` as it is.
    pub fn new(sound: Sound) -> Self {
        Self { volume: 1.0, pitch: 1.0, sound, time: 0.0, is_stale: false, playing: None }
    }

    /// The sound's length in seconds. A stream counts as endless, and always starts from its beginning.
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

/// Makes positioned sounds be heard from its node while that is active, as well as from the panes that
/// [listen](crate::generic::ViewIn::listens). In 2D its right is the world's, however the node turns; in 3D it is the node's x axis.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Listener {}

impl<S: Space> Component<S> for Listener {}
