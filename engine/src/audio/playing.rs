//! One sound from its request to its end, whether or not it has a voice.

use super::{
    Sound, VoiceId,
    hearing::{Room, hear},
    ramp::Ramp,
    requests::Spot,
    voice::{Mix, Voice},
};
use crate::space::{Space, Vector};

/// A loop whose node or scene has gone fades out over this many seconds.
const ORPHAN_FADE: f32 = 0.1;

pub(super) struct Playing {
    pub(super) id: VoiceId,
    pub(super) sound: Sound,
    /// What the game has asked for, on top of the sound's own volume and pitch.
    pub(super) tuning: Mix,
    /// `None` until it can be heard.
    pub(super) voice: Option<Voice>,
    spot: Option<Spot>,
    /// What its position does to it.
    heard: Mix,
    fade: Ramp,
    is_stopping: bool,
}

/// What a sound needs after a tick.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// It has its voice, or is waiting until it can be heard.
    Nothing,
    Voice(Mix),
    Removal,
}

impl Playing {
    pub(super) fn new(id: VoiceId, sound: Sound, spot: Option<Spot>) -> Self {
        let (heard, mut fade) = (Mix { gain: f32::from(spot.is_none()), ..Mix::PLAIN }, Ramp::at(0.0));
        fade.head_for(1.0, sound.fade_in);
        Self { id, sound, tuning: Mix::PLAIN, voice: None, spot, heard, fade, is_stopping: false }
    }

    pub(super) fn stop(&mut self, seconds: f32) {
        self.is_stopping = true;
        self.fade.head_for(0.0, seconds);
    }

    /// Moves on by a tick of this many seconds. `buses` is what they do to it.
    pub(super) fn update<S: Space>(&mut self, rooms: &[Room<S>], buses: Mix, seconds: f32) -> Need {
        self.locate(rooms);
        self.fade.advance(seconds);
        let own = Mix { gain: self.sound.volume * self.fade.value, rate: self.sound.pitch, ..Mix::PLAIN };
        let (mix, is_looped) = (own.and(self.tuning).and(self.heard).and(buses), self.sound.is_looped);
        // A level can have more loops than there are voices, so only those in earshot have one.
        let is_far = is_looped && self.heard.gain == 0.0;
        self.voice.take_if(|_| is_far);
        match &mut self.voice {
            Some(voice) if voice.has_ended() => Need::Removal,
            Some(_) if self.is_stopping && (self.fade.value == 0.0 || mix.is_paused) => Need::Removal,
            Some(voice) => {
                voice.set(mix);
                Need::Nothing
            }
            None if self.is_stopping || (buses.is_paused && !is_looped) => Need::Removal,
            None if is_far || mix.is_paused => Need::Nothing,
            None => Need::Voice(mix),
        }
    }

    fn locate<S: Space>(&mut self, rooms: &[Room<S>]) {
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
