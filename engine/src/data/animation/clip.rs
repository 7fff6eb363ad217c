//! Clips, as plain data.

use std::sync::Arc;

use super::ease::Ease;
use crate::{
    data::{
        reflect,
        reflect::{Opaque, Reader, Reflect, Value},
    },
    scene::NodeId,
};

/// An event comes at most this many times in one tick, however short its loop is.
const MOST_REPEATS: usize = 64;
/// A track with more keys than this is handed whole from a prefab to its instances, if they are all plain.
const FEW_KEYS: usize = 16;

/// A clip: keyframes for some properties, and events. Times are in seconds.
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
    /// One for each property.
    pub tracks: Vec<Track>,
    /// When each [`AnimationEvent`] is sent, and its name.
    pub events: Vec<(f32, String)>,
    /// What happens at its end.
    pub repeat: Repeat,
    /// Without this, it ends with its last key or event.
    pub length: Option<f32>,
}

/// The keys of one property.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// The [path](crate::generic::SceneIn::property) from the node that plays it.
    pub path: String,
    /// How it leaves each key that does not say so itself.
    pub ease: Ease,
    /// In any order. Before the first and after the last, the value holds. Clones of the track share them.
    pub keys: Arc<[Keyframe]>,
}

/// A value at a time. Files have it as `(time, value)`, `(time, value, ease)` or `(time, value, ease, slopes)`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Keyframe {
    /// From the clip's start.
    pub time: f32,
    /// Anything that [`set_property`](crate::generic::SceneIn::set_property) would take.
    pub value: Value,
    /// How it leaves this key, if not as its track does.
    pub ease: Option<Ease>,
    /// How much each of the value's numbers changes in a second as an [`Ease::Cubic`] arrives at this key, and as it leaves. Without
    /// these, it heads as the line between the keys on either side does.
    pub slopes: Option<[Vec<f32>; 2]>,
}

impl Keyframe {
    /// One that is left as its track says.
    pub fn new(time: f32, value: impl Into<Value>) -> Self {
        Self { time, value: value.into(), ease: None, slopes: None }
    }
}

/// What an [`Animation`] does at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeat {
    /// It stops.
    #[default]
    Once,
    /// It starts again.
    Loop,
    /// It runs back to its start, and so on.
    PingPong,
}

/// The event of a clip passing one of its named times. It is sent to the node that plays it, and to the scene.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// The node that plays it.
    pub node: NodeId,
    /// As the clip has it.
    pub name: String,
}

reflect!(Animation { repeat, length, tracks, events });
reflect!(Track { path, ease, keys });
reflect!(
    enum Repeat {
        Once,
        Loop,
        PingPong,
    }
);

impl Keyframe {
    /// Whether its value is of a kind that models have, which names nothing and which a property takes as it is.
    pub(super) fn is_plain(&self) -> bool {
        match &self.value {
            Value::List(items) => items.iter().all(|item| matches!(item, Value::Float(_))),
            value => matches!(value, Value::Vec3(_) | Value::Quat(_)),
        }
    }
}

impl Reflect for Arc<[Keyframe]> {
    fn to_value(&self) -> Value {
        fn listed(keys: &[Keyframe]) -> Value {
            Value::List(keys.iter().map(Keyframe::to_value).collect())
        }
        if self.len() > FEW_KEYS && self.iter().all(Keyframe::is_plain) {
            let spelled = |it: &Opaque| Some(listed(it.get::<Self>()?));
            Value::Opaque(Opaque::spelled_by(Self::clone(self), self.as_ptr().addr(), "keys", spelled))
        } else {
            listed(self)
        }
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let shared = if let Value::Opaque(opaque) = value { opaque.get().cloned() } else { None };
        shared.map_or_else(|| Vec::from_value(value, reader).map(Self::from), Ok)
    }
}

impl Reflect for Keyframe {
    fn to_value(&self) -> Value {
        let count = if self.slopes.is_some() { 4 } else { 2 + usize::from(self.ease.is_some()) };
        let items = [self.time.into(), self.value.to_value(), self.ease.to_value(), self.slopes.to_value()];
        Value::Tuple(items.into_iter().take(count).collect())
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let (time, value, ease, slopes): (f32, _, _, _) = match value {
            Value::Tuple(items) if items.len() == 4 => Reflect::from_value(value, reader)?,
            Value::Tuple(items) if items.len() == 3 => {
                Reflect::from_value(value, reader).map(|(time, value, ease)| (time, value, ease, None))?
            }
            _ => Reflect::from_value(value, reader).map(|(time, value)| (time, value, None, None))?,
        };
        if time.is_finite() {
            Ok(Self { time, value, ease, slopes })
        } else {
            Err("a key's time must be finite".into())
        }
    }
}

impl Animation {
    /// With a track through these times and values.
    #[must_use]
    pub fn with_track(
        mut self,
        path: impl Into<String>,
        ease: Ease,
        keys: impl IntoIterator<Item = (f32, impl Into<Value>)>,
    ) -> Self {
        let keys = keys
            .into_iter()
            .map(|(time, value)| Keyframe { time, value: value.into(), ease: None, slopes: None })
            .collect();
        self.tracks.push(Track { path: path.into(), ease, keys });
        self
    }

    /// With one more of its [`events`](Self::events).
    #[must_use]
    pub fn with_event(mut self, time: f32, name: impl Into<String>) -> Self {
        self.events.push((time, name.into()));
        self
    }

    /// With this [`repeat`](Self::repeat).
    #[must_use]
    pub fn with_repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// With this [`length`](Self::length).
    #[must_use]
    pub fn with_length(self, length: f32) -> Self {
        Self { length: Some(length), ..self }
    }

    /// How long it takes from its start to its end.
    pub fn duration(&self) -> f32 {
        let keys = self.tracks.iter().flat_map(|track| &*track.keys).map(|key| key.time);
        let last = keys
            .chain(self.events.iter().map(|event| event.0))
            .filter(|time| time.is_finite())
            .fold(0.0, f32::max);
        self.length.filter(|length| length.is_finite()).unwrap_or(last).max(0.0)
    }
}

impl Repeat {
    /// Where a clip of this `length` is, when it has been played for `time`.
    pub(super) fn place(self, time: f64, length: f64) -> f64 {
        match self {
            _ if length == 0.0 => 0.0,
            Self::Once => time.clamp(0.0, length),
            Self::Loop => time.rem_euclid(length),
            Self::PingPong => length - (time.rem_euclid(2.0 * length) - length).abs(),
        }
    }

    /// Each time at which the clip is at `place`, from one time of play up to another, which may be earlier. The end of the
    /// span is left for the next, unless the clip stops there.
    pub(super) fn passes(self, place: f64, length: f64, [from, to]: [f64; 2]) -> impl Iterator<Item = f64> {
        let (period, way) =
            (if self == Self::PingPong { 2.0 * length } else { length }, if to < from { -1.0 } else { 1.0 });
        let repeats = self != Self::Once && length > 0.0;
        let stops = !repeats && (if to < from { to <= 0.0 } else { to >= length });
        let back = (self == Self::PingPong && place > 0.0 && place < length).then_some(period - place);
        [place].into_iter().chain(back).flat_map(move |first| {
            // A loop's end has not been passed when it has only just begun.
            let start =
                if repeats { first + way * ((from - first) * way / period).ceil() * period } else { first };
            let times = (0..if repeats { MOST_REPEATS } else { 1 })
                .map(move |count| start + way * period * count as f64);
            let times = times.take_while(move |&time| (time - to) * way < 0.0 || (stops && time == to));
            times.filter(move |&time| {
                (time - from) * way >= 0.0 && !(repeats && time == 0.0 && first > 0.0 && from == 0.0)
            })
        })
    }
}
