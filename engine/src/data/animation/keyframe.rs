//! Tracks and their keyframes, as plain data.

use std::sync::Arc;

use super::ease::Ease;
use crate::data::{
    reflect,
    reflect::{Opaque, Reader, Reflect, Value},
};

/// A prefab shares a track's keyframes with its instances if there are more than this many and they are all plain.
const FEW_KEYS: usize = 16;

/// The keyframes of one property in an [`Animation`](super::Animation).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// The [path](crate::generic::SceneIn::property) of the property, from the node that plays the clip.
    pub path: String,
    /// The interpolation after each keyframe that has no [`ease`](Keyframe::ease) of its own.
    pub ease: Ease,
    /// The keyframes, in any order. The value holds before the first and after the last. Clones of the track share the
    /// keyframes.
    pub keys: Arc<[Keyframe]>,
}

/// A property's value at one time. Files write it as `(time, value)`, `(time, value, ease)` or `(time, value, ease,
/// slopes)`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Keyframe {
    /// The time in seconds from the clip's start.
    pub time: f32,
    /// The property's value, in any form that [`set_property`](crate::generic::SceneIn::set_property) accepts.
    pub value: Value,
    /// The interpolation from this keyframe to the next. `None` uses the track's [`ease`](Track::ease).
    pub ease: Option<Ease>,
    /// The incoming and outgoing tangents of an [`Ease::Cubic`] spline: the change per second of each of the value's
    /// numbers. With `None`, both follow the line between the neighboring keyframes.
    pub slopes: Option<[Vec<f32>; 2]>,
}

impl Keyframe {
    /// Creates a keyframe at `time` seconds that uses its track's ease.
    pub fn new(time: f32, value: impl Into<Value>) -> Self {
        Self { time, value: value.into(), ease: None, slopes: None }
    }
}

reflect!(Track { path, ease, keys });

impl Keyframe {
    /// Whether the value is a 3D vector, a rotation or a list of floats, as in models. Such a value names nothing, and
    /// a property takes it without conversion.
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

/// Returns the time of the last keyframe of `tracks`, or 0 if that is later.
pub(super) fn end_of(tracks: &[Track]) -> f32 {
    let times = tracks.iter().flat_map(|track| &*track.keys).map(|key| key.time);
    times.filter(|time| time.is_finite()).fold(0.0, f32::max)
}
