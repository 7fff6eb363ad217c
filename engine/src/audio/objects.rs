//! Sound on nodes.

use super::{Sound, VoiceId};
use crate::{Component, reflect, scene::ContextIn, space::Space};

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
    /// Whether that has been changed since it was started.
    is_stale: bool,
    /// What is playing, and the volume and pitch that it was last given.
    playing: Option<(VoiceId, [f32; 2])>,
}

reflect!(Speaker {
    volume,
    pitch,
    sound(|this| this.sound.clone(), |this, sound| {
        (this.sound, this.is_stale) = (sound, true);
        Ok(())
    }),
}, blank: Self::new(Sound::silence()));
reflect!(Listener {});

impl Speaker {
    /// One that plays `sound` as it is.
    pub fn new(sound: Sound) -> Self {
        Self { volume: 1.0, pitch: 1.0, sound, is_stale: false, playing: None }
    }
}

impl<S: Space> Component<S> for Speaker {
    fn on_add(&mut self, context: &mut ContextIn<S>) {
        let node = context.this().id();
        (self.playing, self.is_stale) = (Some((context.play_on(&self.sound, node), [1.0; 2])), false);
        self.tick(context);
    }

    fn tick(&mut self, context: &mut ContextIn<S>) {
        if self.is_stale {
            self.on_destroy(context);
            return self.on_add(context);
        }
        if let Some((voice, given)) =
            self.playing.as_mut().filter(|(_, given)| *given != [self.volume, self.pitch])
        {
            *given = [self.volume, self.pitch];
            context.tune_sound(*voice, self.volume, self.pitch);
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
