//! One sound from its request to its end, whether or not it has a voice.

use kira::track::MainTrackHandle;

use super::{
    hearing::{AudibleScene, hear},
    ramp::Ramp,
    requests::{Spot, VoiceId},
    samples::Recording,
    sound::Sound,
    voice::{Mix, Voice},
};
use crate::spatial::space::{Space, Vector};

/// A loop whose node or scene has gone fades out over this many seconds.
const ORPHAN_FADE: f32 = 0.1;

pub(super) struct Playing {
    pub(super) id: VoiceId,
    pub(super) sound: Sound,
    /// What the game has asked for, on top of the sound's own volume and pitch.
    pub(super) tuning: Mix,
    /// `None` while the sound is out of earshot, or louder sounds have every voice.
    voice: Option<Voice>,
    /// The version of the frames that the voice plays.
    version: u64,
    /// How many seconds of the sound have passed, with a voice or without.
    position: f64,
    spot: Option<Spot>,
    /// What its position does to it.
    heard: Mix,
    /// Everything that is applied to the sound in this tick.
    mix: Mix,
    fade: Ramp,
    is_stopping: bool,
    has_ended: bool,
}

/// How much a sound deserves a voice. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority {
    /// A stream cannot go on from where it was, so it keeps its voice while it is in earshot.
    is_near_stream: bool,
    /// The bits of the largest sample as it is heard, which are in the same order as the numbers.
    loudness: u32,
    is_looped: bool,
}

impl Playing {
    pub(super) fn new(id: VoiceId, sound: Sound, spot: Option<Spot>) -> Self {
        let mut fade = Ramp::at(0.0);
        fade.head_for(1.0, sound.fade_in);
        Self {
            id,
            position: sound.start,
            sound,
            tuning: Mix::PLAIN,
            voice: None,
            version: 0,
            heard: Mix { gain: f32::from(spot.is_none()), ..Mix::PLAIN },
            spot,
            mix: Mix::PLAIN,
            fade,
            is_stopping: false,
            has_ended: false,
        }
    }

    pub(super) fn stop(&mut self, seconds: f32) {
        self.is_stopping = true;
        self.fade.head_for(0.0, seconds);
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Works out the mix for a tick of this many seconds, and whether the sound has ended. `buses` is what they do to it.
    pub(super) fn update<S: Space>(&mut self, rooms: &[AudibleScene<S>], buses: Mix, seconds: f32) {
        self.locate(rooms);
        self.fade.advance(seconds);
        let own = Mix { gain: self.sound.volume * self.fade.value, rate: self.sound.pitch, ..Mix::PLAIN };
        self.mix = own.and(self.tuning).and(self.heard).and(buses);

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

    /// `None` if the sound needs no voice in this tick.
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

    /// Plays a tick of this many seconds: on `track`, or with `None` unheard.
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

        if self.sound.is_looped && self.is_far() {
            self.position = self.sound.start;
        } else if !self.mix.is_paused {
            self.position += f64::from(seconds) * self.mix.playback_rate().0;
        }
    }

    fn is_far(&self) -> bool {
        self.heard.gain == 0.0
    }

    /// In seconds. `None` for a stream.
    fn length(&self) -> Option<f64> {
        self.sound.with_recording(Recording::seconds)
    }

    fn locate<S: Space>(&mut self, rooms: &[AudibleScene<S>]) {
        let Some(spot) = &mut self.spot else { return };
        // Whether it should end rather than play out, if it has just lost its node or its scene.
        let ends_with_them = self.sound.is_looped || self.heard.is_paused;
        let Some(room) = rooms.iter().find(|room| room.token.ptr_eq(&spot.scene)) else {
            let is_covered = spot.scene.strong_count() > 0;
            self.heard.is_paused |= is_covered;
            if !is_covered && ends_with_them {
                self.stop(ORPHAN_FADE);
            }
            return;
        };
        let node = spot.node.and_then(|node| room.scene.node(node));
        if spot.node.take_if(|_| node.is_none()).is_some() && ends_with_them {
            return self.stop(ORPHAN_FADE);
        }
        spot.position = node.map_or(spot.position, |node| node.world_position().to_3d());
        self.heard.is_paused = node.is_some_and(|node| !node.is_effectively_active());
        (self.heard.gain, self.heard.pan) =
            hear(&room.ears, spot.position, self.sound.range.unwrap_or(S::EARSHOT));
    }
}
