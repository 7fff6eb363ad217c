//! One sound from its request to its end, whether or not it has a voice.

use std::sync::{Arc, Weak};

use kira::track::MainTrackHandle;

use super::{
    hearing::{AudibleScene, gain_and_pan},
    ramp::Ramp,
    requests::{Outbox, SourceLocation, VoiceId},
    samples::Recording,
    sound::Sound,
    voice::{Mix, Voice},
};
use crate::{
    game::GameIn,
    scene::Moved,
    spatial::space::{Space, Vector},
};

/// A loop whose node or scene has gone fades out over this many seconds.
const ORPHAN_FADE: f32 = 0.1;

pub(super) struct Playing {
    pub(super) id: VoiceId,
    pub(super) sound: Sound,
    /// The number of ticks that had finished when the sound was asked for.
    pub(super) first_tick: u64,
    /// The volume and pitch that the game has asked for, on top of the sound's own.
    pub(super) tuning: Mix,
    /// `None` while the sound is out of earshot, or louder sounds have every voice.
    voice: Option<Voice>,
    /// The version of the frames that the voice plays.
    version: u64,
    /// The seconds of the sound that have passed, with a voice or without.
    position: f64,
    /// The place that the sound comes from, or `None` if everyone hears it alike.
    location: Option<SourceLocation>,
    /// The gain, pan and pause that follow from where the sound is.
    positional: Mix,
    /// Everything that is applied to the sound in this tick.
    mix: Mix,
    fade: Ramp,
    /// Whether the sound's scene has been in the top state since the sound began.
    has_been_heard: bool,
    is_stopping: bool,
    has_ended: bool,
}

/// A sound's claim to a voice. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority {
    /// A stream cannot go on from where it was, so it keeps its voice while it is in earshot.
    is_near_stream: bool,
    /// The bits of the largest sample as it is heard. The bits of floats that are not negative sort as the numbers do.
    loudness: u32,
    is_looped: bool,
}

impl Playing {
    pub(super) fn new(id: VoiceId, sound: Sound, location: Option<SourceLocation>, first_tick: u64) -> Self {
        let mut fade = Ramp::at(0.0);
        fade.head_for(1.0, sound.fade_in);
        Self {
            id,
            position: sound.start,
            sound,
            tuning: Mix::PLAIN,
            voice: None,
            version: 0,
            positional: Mix { gain: f32::from(location.is_none()), ..Mix::PLAIN },
            location,
            mix: Mix::PLAIN,
            fade,
            first_tick,
            has_been_heard: false,
            is_stopping: false,
            has_ended: false,
        }
    }

    pub(super) fn stop(&mut self, seconds: f32) {
        self.is_stopping = true;
        self.fade.head_for(0.0, seconds);
    }

    /// Goes on as the sound that a tick has asked for again, with that request's id and location.
    pub(super) fn take_over(&mut self, id: VoiceId, location: Option<SourceLocation>) {
        self.id = id;
        self.location = location;
    }

    /// Whether the sound is fading out or has ended.
    pub(super) fn is_ending(&self) -> bool {
        self.is_stopping || self.has_ended
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Works out the mix for a tick of this many seconds, and whether the sound has ended. `buses` is the combined mix
    /// of the sound's buses, and `is_covered` tells the tokens of the scenes in covered states.
    pub(super) fn update<S: Space>(
        &mut self,
        scenes: &[AudibleScene<S>],
        is_covered: &dyn Fn(&Weak<()>) -> bool,
        buses: Mix,
        seconds: f32,
    ) {
        self.locate(scenes, is_covered);
        self.fade.advance(seconds);
        let own = Mix { gain: self.sound.volume * self.fade.value, rate: self.sound.pitch, ..Mix::PLAIN };
        self.mix = own.and(self.tuning).and(self.positional).and(buses);

        let has_begun = self.position > self.sound.start;
        self.has_ended = match &self.voice {
            Some(voice) => {
                voice.has_ended() || (self.is_stopping && (self.fade.value == 0.0 || self.mix.is_paused))
            }
            None if self.is_stopping => true,
            None if self.sound.is_looped => false,
            None if has_begun => self.length().is_none_or(|length| self.position >= length),
            None => buses.is_paused,
        };
    }

    /// Returns the sound's claim to a voice, or `None` if it needs none in this tick.
    pub(super) fn priority(&self) -> Option<Priority> {
        let peak = self.sound.with_recording(|recording| recording.peak);
        let is_stream = peak.is_none();
        let can_wait = self.sound.is_looped || !is_stream;
        if (self.is_far() && can_wait) || (self.mix.is_paused && self.voice.is_none()) {
            return None;
        }

        // A paused sound in memory can give up its voice and lose nothing.
        let loudness = if self.mix.is_paused { 0.0 } else { self.mix.amplitude() * peak.unwrap_or(1.0) };
        Some(Priority {
            is_near_stream: is_stream && !self.is_far(),
            loudness: loudness.to_bits(),
            is_looped: self.sound.is_looped,
        })
    }

    /// Plays a tick of this many seconds on `track`. With `None`, the sound keeps time in silence.
    pub(super) fn play(&mut self, track: Option<&mut MainTrackHandle>, seconds: f32) {
        let version = self.sound.with_recording(|recording| recording.version).unwrap_or(0);
        let is_reloaded_loop = self.sound.is_looped && version != self.version;
        match (track, &mut self.voice) {
            (None, _) => self.voice = None,
            (Some(_), Some(voice)) if !is_reloaded_loop => voice.set(self.mix),
            (Some(_), _) if self.mix.is_paused => self.voice = None,
            (Some(track), _) => {
                let start = self.length().map_or(0.0, |length| self.position % length);
                self.voice = Voice::start(track, &self.sound, start, self.mix);
                self.version = version;
                // A stream's file may have gone. A sound in memory has met a full track, and tries again.
                self.has_ended = self.voice.is_none() && self.length().is_none();
            }
        }

        // A loop starts afresh when it comes back within earshot.
        if self.sound.is_looped && self.is_far() {
            self.position = self.sound.start;
        } else if !self.mix.is_paused {
            self.position += f64::from(seconds) * self.mix.playback_rate().0;
        }
    }

    fn is_far(&self) -> bool {
        self.positional.gain == 0.0
    }

    /// Returns the sound's length in seconds, or `None` for a stream.
    fn length(&self) -> Option<f64> {
        self.sound.with_recording(Recording::seconds)
    }

    /// Goes along with the sound's node, if that has moved to another scene.
    pub(super) fn follow_moves<S: Space>(&mut self, moves: &[Moved], game: &GameIn<S>) {
        let Some(SourceLocation { scene: token, node: Some(node), .. }) = &mut self.location else { return };
        *node = moves.iter().fold(*node, |node, moved| moved.node(node));

        if let Some(scene) =
            game.scenes().chain(game.scenes_below()).find(|scene| scene.node(*node).is_some())
        {
            *token = Arc::downgrade(&scene.services.expect::<Outbox>().token);
        }
    }

    /// Follows the sound's node, and updates its gain, pan and pause for the listeners of its scene.
    fn locate<S: Space>(&mut self, scenes: &[AudibleScene<S>], is_covered: &dyn Fn(&Weak<()>) -> bool) {
        let Some(location) = &mut self.location else { return };

        // A loop or a paused sound would never play out, so it is stopped if it loses its node or its scene.
        let stops_if_orphaned = self.sound.is_looped || self.positional.is_paused;
        let Some(audible) = scenes.iter().find(|audible| audible.token.ptr_eq(&location.scene)) else {
            // A scene that has not been heard may be waiting to be loaded. Any other may live on only in a snapshot.
            let is_covered = if self.has_been_heard {
                is_covered(&location.scene)
            } else {
                location.scene.strong_count() > 0
            };
            self.positional.is_paused |= is_covered;
            if !is_covered && stops_if_orphaned {
                self.stop(ORPHAN_FADE);
            }
            return;
        };

        self.has_been_heard = true;
        let node = location.node.and_then(|node| audible.scene.node(node));
        if location.node.take_if(|_| node.is_none()).is_some() && stops_if_orphaned {
            return self.stop(ORPHAN_FADE);
        }

        location.position = node.map_or(location.position, |node| node.world_position().to_3d());
        self.positional.is_paused = node.is_some_and(|node| !node.is_effectively_active());
        (self.positional.gain, self.positional.pan) =
            gain_and_pan(&audible.ears, location.position, self.sound.range.unwrap_or(S::EARSHOT));
    }
}
