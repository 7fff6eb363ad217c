//! Animation clips, as plain data.

use super::{
    ease::Ease,
    keyframe::{Keyframe, Track, end_of},
    tracks::{Origin, Tracks},
};
use crate::{
    data::{reflect, reflect::Value},
    scene::NodeId,
};

/// The most times that an event is sent in one tick, however short its loop is.
const MOST_REPEATS: usize = 64;

/// An animation clip: keyframes for some properties, and named events. Times are in seconds.
///
/// ```
/// use fanlight::{Animation, Ease, Easing, Repeat, prelude::*};
///
/// let hop = Animation::default()
///     .with_track("body:position.y", Ease::Out(Easing::Square), [(0.0, 0.0), (0.3, -40.0)])
///     .with_track("body:Sprite.tint", Ease::Linear, [(0.0, Color::WHITE), (0.3, Color::YELLOW)])
///     .with_event(0.0, "thump")
///     .with_repeat(Repeat::PingPong);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// The clip's tracks, one for each animated property.
    pub tracks: Vec<Track>,
    /// The time in seconds and the name of each [`AnimationEvent`] that the clip sends.
    pub events: Vec<(f32, String)>,
    /// The clip's behavior at its end. The default is [`Repeat::Once`].
    pub repeat: Repeat,
    /// The clip's length in seconds. With `None`, the default, the clip ends at its last keyframe or event.
    pub length: Option<f32>,
    pub(super) origin: Origin,
}

/// The behavior of an [`Animation`] at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Repeat {
    /// The clip stops at its end. This is the default.
    #[default]
    Once,
    /// The clip starts again from its beginning.
    Loop,
    /// The clip plays forward and backward alternately.
    PingPong,
}

/// The event of a clip passing one of its named times. The event is sent to the node that plays the clip, and to the
/// scene.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct AnimationEvent {
    /// The node that plays the clip.
    pub node: NodeId,
    /// The event's name in the clip's [`events`](Animation::events).
    pub name: String,
}

reflect!(Animation {
    repeat,
    length,
    tracks(|it| Tracks::Own(it.tracks.clone()), |it, tracks| {
        it.set_tracks(tracks);
        Ok(())
    }),
    events,
});
reflect!(
    enum Repeat {
        Once,
        Loop,
        PingPong,
    }
);

impl Animation {
    /// Returns the clip with a track for the property at `path`. Each key is a time in seconds and a value.
    #[must_use]
    pub fn with_track(
        mut self,
        path: impl Into<String>,
        ease: Ease,
        keys: impl IntoIterator<Item = (f32, impl Into<Value>)>,
    ) -> Self {
        let keys = keys.into_iter().map(|(time, value)| Keyframe::new(time, value)).collect();
        self.tracks.push(Track { path: path.into(), ease, keys });
        self
    }

    /// Returns the clip with an [event](Self::events) at `time` seconds.
    #[must_use]
    pub fn with_event(mut self, time: f32, name: impl Into<String>) -> Self {
        self.events.push((time, name.into()));
        self
    }

    /// Returns the clip with this [`repeat`](Self::repeat) mode.
    #[must_use]
    pub fn with_repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// Returns the clip with this [`length`](Self::length), in seconds.
    #[must_use]
    pub fn with_length(self, length: f32) -> Self {
        Self { length: Some(length), ..self }
    }

    /// Returns the seconds that the clip takes from its start to its end, without repeats.
    pub fn duration(&self) -> f32 {
        duration(self.length, end_of(&self.tracks), &self.events)
    }

    pub(super) fn set_tracks(&mut self, tracks: Tracks) {
        self.origin = Origin(tracks.model_clip().cloned());
        self.tracks = match tracks {
            Tracks::Own(tracks) => tracks,
            Tracks::Model(clip) => clip.shared.tracks.clone(),
        };
    }
}

/// Returns a clip's duration: its given `length`, or else the time of its last keyframe or event.
pub(super) fn duration(length: Option<f32>, last_key: f32, events: &[(f32, String)]) -> f32 {
    let times = events.iter().map(|event| event.0).filter(|time| time.is_finite());
    let last = times.fold(last_key, f32::max);
    length.filter(|length| length.is_finite()).unwrap_or(last).max(0.0)
}

impl Repeat {
    /// Returns the position within a clip of this `length` after it has played for `time`. All are in seconds.
    pub(super) fn place(self, time: f64, length: f64) -> f64 {
        match self {
            _ if length == 0.0 => 0.0,
            Self::Once => time.clamp(0.0, length),
            Self::Loop => time.rem_euclid(length),
            Self::PingPong => length - (time.rem_euclid(2.0 * length) - length).abs(),
        }
    }

    /// Returns each play time at which the clip is at `place`, from `from` up to `to`, which may be earlier. The end of
    /// the span is left for the next span, unless the clip stops there.
    pub(super) fn passes(self, place: f64, length: f64, [from, to]: [f64; 2]) -> impl Iterator<Item = f64> {
        let period = if self == Self::PingPong { 2.0 * length } else { length };
        let way = if to < from { -1.0 } else { 1.0 };
        let repeats = self != Self::Once && length > 0.0;
        let stops = !repeats && (if to < from { to <= 0.0 } else { to >= length });

        // A ping-pong clip passes each inner place a second time on its way back.
        let back = (self == Self::PingPong && place > 0.0 && place < length).then_some(period - place);
        [place].into_iter().chain(back).flat_map(move |first| {
            // The first pass at or after `from`, in the direction of play.
            let start =
                if repeats { first + way * ((from - first) * way / period).ceil() * period } else { first };
            let times = (0..if repeats { MOST_REPEATS } else { 1 })
                .map(move |count| start + way * period * count as f64);
            let times = times.take_while(move |&time| (time - to) * way < 0.0 || (stops && time == to));

            // A loop's end has not been passed when the loop has only just begun.
            times.filter(move |&time| {
                (time - from) * way >= 0.0 && !(repeats && time == 0.0 && first > 0.0 && from == 0.0)
            })
        })
    }
}
