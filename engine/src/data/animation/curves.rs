//! A clip's tracks in the form that is sampled in each tick.

use std::{mem::discriminant, sync::Arc};

use fanlight_render::glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::{
    ease::Ease,
    keyframe::Keyframe,
    mix::{self, Blend, TransformValue},
};
use crate::data::reflect::Value;

/// The number of recent timelines that a new curve is compared with. The limit keeps adding a curve cheap, and an
/// exported clip seldom has more than two.
const COMPARED_TIMELINES: usize = 4;

/// The playable tracks of one clip.
#[derive(Clone, Default)]
pub(super) struct Curves {
    curves: Vec<Curve>,
    /// The lists of key times. Curves with the same times share one, which is searched once for all of them.
    timelines: Vec<Box<[f32]>>,
}

/// A playable track, which has at least one keyframe. The keyframes are sorted by time.
#[derive(Clone)]
pub(super) struct Curve {
    /// The number of the animated property, in a list that the owner of the curves keeps.
    pub(super) property: usize,
    timeline: usize,
    shortcut: Shortcut,
    ease: Ease,
    keys: Arc<[Keyframe]>,
}

/// A compact copy of a curve's values, for the kinds of curve that make up a skeleton's clips.
#[derive(Clone)]
enum Shortcut {
    None,
    /// A 3D vector that never changes, as most of a skeleton's positions and scales are.
    Constant(Vec3),
    /// Rotations that are all interpolated linearly.
    Rotations(Box<[Quat]>),
}

/// A position on a timeline.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    /// The number of the keyframe at or before the position, or of the first if there is none.
    from: usize,
    /// The number of the keyframe after the position. Outside the keyframes, it is equal to `from`.
    to: usize,
    /// The time between the two keyframes.
    seconds: f64,
    /// The fraction of that time that has passed.
    share: f64,
}

/// A position in a clip, as a cursor for each of its timelines.
pub(super) type Cursors = SmallVec<[Cursor; 4]>;

impl Curves {
    /// Adds a curve with `keys` that [`prepared`] has returned, unless there are none.
    pub(super) fn push(&mut self, property: usize, ease: Ease, keys: Arc<[Keyframe]>) {
        if keys.is_empty() {
            return;
        }

        let times = || keys.iter().map(|key| key.time);
        let mut recent = (0..self.timelines.len()).rev().take(COMPARED_TIMELINES);
        let known = recent.find(|&number| times().eq(self.timelines[number].iter().copied()));
        let timeline = known.unwrap_or_else(|| {
            self.timelines.push(times().collect());
            self.timelines.len() - 1
        });

        let shortcut = constant(&keys, ease).map(Shortcut::Constant);
        let shortcut = shortcut.or_else(|| linear_rotations(&keys, ease).map(Shortcut::Rotations));
        self.curves.push(Curve {
            property,
            timeline,
            shortcut: shortcut.unwrap_or(Shortcut::None),
            ease,
            keys,
        });
    }

    pub(super) fn as_slice(&self) -> &[Curve] {
        &self.curves
    }

    /// Returns the cursor of each timeline at `place`, in seconds from the clip's start.
    pub(super) fn cursors_at(&self, place: f64) -> Cursors {
        self.timelines.iter().map(|times| Cursor::new(times, place)).collect()
    }
}

impl Cursor {
    fn new(times: &[f32], place: f64) -> Self {
        let next = times.partition_point(|&time| f64::from(time) <= place);
        let from = next.saturating_sub(1);
        if next == 0 || next == times.len() {
            return Self { from, to: from, seconds: 0.0, share: 0.0 };
        }

        let start = f64::from(times[from]);
        let seconds = f64::from(times[next]) - start;
        Self { from, to: next, seconds, share: (place - start) / seconds }
    }
}

impl Curve {
    /// Returns the curve's value at the position in its clip that `cursors` give.
    pub(super) fn sample(&self, cursors: &[Cursor]) -> Value {
        let cursor = &cursors[self.timeline];
        let from = &self.keys[cursor.from];
        let to = &self.keys[cursor.to];
        if cursor.from == cursor.to {
            return from.value.clone();
        }

        let value = match from.ease.unwrap_or(self.ease) {
            Ease::Cubic if cursor.share > 0.0 => {
                let leaving = from.slopes.as_ref().map_or(&[][..], |slopes| &slopes[1]);
                let arriving = to.slopes.as_ref().map_or(&[][..], |slopes| &slopes[0]);
                mix::curve([&from.value, &to.value], [leaving, arriving], cursor.seconds, cursor.share)
            }
            ease => mix::between(&from.value, &to.value, ease.at(cursor.share as f32)),
        };
        value.unwrap_or_else(|| from.value.clone())
    }

    /// Returns what [`sample`](Self::sample) does, for a curve of 3D vectors or rotations. Returns `None` for any other
    /// curve.
    #[inline(always)]
    pub(super) fn sample_transform(&self, cursors: &[Cursor]) -> Option<TransformValue> {
        let cursor = &cursors[self.timeline];
        match &self.shortcut {
            Shortcut::None => {}
            &Shortcut::Constant(vector) => return Some(TransformValue::Vector(vector)),
            Shortcut::Rotations(turns) => {
                let turn = turns[cursor.from].blend(&turns[cursor.to], cursor.share as f32);
                return Some(TransformValue::Rotation(turn));
            }
        }
        let keys = &*self.keys;
        let from = &keys[cursor.from];
        let share = match (from.ease, self.ease) {
            // A cursor's share is already within 0 to 1.
            (None, Ease::Linear) => cursor.share as f32,
            (None, Ease::Step) => Ease::Step.at(cursor.share as f32),
            _ => return TransformValue::of(&self.sample(cursors)),
        };

        match (&from.value, &keys[cursor.to].value) {
            (&Value::Vec3(from), &Value::Vec3(to)) => Some(TransformValue::Vector(from.blend(&to, share))),
            (&Value::Quat(from), &Value::Quat(to)) => Some(TransformValue::Rotation(from.blend(&to, share))),
            _ => None,
        }
    }
}

/// Returns the 3D vector that a track has at all times, if there is one. Vectors are interpolated in double precision,
/// so equal ones give exactly that vector back. Rotations do not, since they are normalized again.
fn constant(keys: &[Keyframe], ease: Ease) -> Option<Vec3> {
    let Value::Vec3(first) = keys.first()?.value else { return None };
    let bits = |vector: Vec3| vector.to_array().map(f32::to_bits);
    let holds = |key: &Keyframe| {
        matches!(key.ease.unwrap_or(ease), Ease::Linear | Ease::Step)
            && matches!(key.value, Value::Vec3(vector) if bits(vector) == bits(first))
    };
    keys.iter().all(holds).then_some(first)
}

/// Returns the values of a track, if all are rotations that are interpolated linearly.
fn linear_rotations(keys: &[Keyframe], ease: Ease) -> Option<Box<[Quat]>> {
    let rotation = |key: &Keyframe| match (&key.value, key.ease, ease) {
        (&Value::Quat(turn), None, Ease::Linear) => Some(turn),
        _ => None,
    };
    keys.iter().map(rotation).collect()
}

/// Returns `keys` sorted by time, with their values converted by `prepare` and with the slopes that a spline needs. A
/// model's keyframes need none of that, so all its instances share them.
pub(super) fn prepared(
    keys: &Arc<[Keyframe]>,
    ease: Ease,
    prepare: impl Fn(&Value) -> Result<Value, String>,
) -> Result<Arc<[Keyframe]>, String> {
    let Some(first) = keys.iter().find(|key| key.time.is_finite()) else { return Ok(Arc::default()) };
    let kind = discriminant(&prepare(&first.value)?);

    let is_ready =
        |key: &Keyframe| key.time.is_finite() && key.is_plain() && discriminant(&key.value) == kind;
    let lacks_slopes = keys.iter().any(|key| key.ease.unwrap_or(ease) == Ease::Cubic && key.slopes.is_none());
    if !lacks_slopes && keys.iter().all(is_ready) && keys.is_sorted_by_key(|key| key.time) {
        return Ok(Arc::clone(keys));
    }

    let own = keys.iter().filter(|key| key.time.is_finite());
    let own = own.map(|key| Ok(Keyframe { value: prepare(&key.value)?, ..key.clone() }));
    let mut own = own.collect::<Result<Vec<_>, String>>()?;
    own.sort_by(|a, b| a.time.total_cmp(&b.time));
    if lacks_slopes {
        add_slopes(&mut own);
    }

    Ok(own.into())
}

/// Gives each inner keyframe that has no slopes the slope of the line between its neighbors.
fn add_slopes(keys: &mut [Keyframe]) {
    // A quaternion and its negation are the same rotation. Choosing the nearer one makes the spline turn the short way.
    for next in 1..keys.len() {
        if let (Value::Quat(before), Value::Quat(turn), None) =
            (&keys[next - 1].value, &keys[next].value, &keys[next].slopes)
        {
            keys[next].value = Value::Quat(*turn * before.dot(*turn).signum());
        }
    }

    for next in 2..keys.len() {
        let before = &keys[next - 2];
        let after = &keys[next];
        let slope =
            mix::slope(&before.value, &after.value, (after.time - before.time).into()).unwrap_or_default();
        keys[next - 1].slopes.get_or_insert_with(|| [slope.clone(), slope]);
    }
}
