//! Clips that are bound to a scene: their paths are resolved, and their values are converted to their properties'
//! types.

use std::{collections::BTreeMap, mem::discriminant, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    clip::{Animation, AnimationEvent, Keyframe, Repeat, Track},
    ease::Ease,
    mix,
};
use crate::{
    data::reflect::{Binding, Value},
    scene::{NodeId, SceneIn},
    spatial::space::Space,
};

/// A set of clips, ready to play on one node.
pub(super) struct BoundClips {
    /// The animated properties, one for each distinct path. All the clips share them.
    pub(super) channels: Vec<Channel>,
    pub(super) clips: BTreeMap<String, Clip>,
    /// The scene's count of reloads when the paths were resolved.
    reloads: u64,
}

/// An animated property.
pub(super) struct Channel {
    pub(super) path: String,
    pub(super) binding: Binding,
}

/// A clip, ready to be sampled.
pub(super) struct Clip {
    /// Each track's channel, ease and keyframes. A track has at least one keyframe, and they are sorted by time.
    tracks: Vec<(usize, Ease, Arc<[Keyframe]>)>,
    events: Vec<(f32, String)>,
    pub(super) repeat: Repeat,
    pub(super) length: f64,
}

impl BoundClips {
    /// Binds `clips` to `node`. A track that cannot be played is named in the log, and left out.
    pub(super) fn new<S: Space>(
        scene: &SceneIn<S>,
        node: NodeId,
        clips: &BTreeMap<String, Animation>,
    ) -> Self {
        let mut channels = Vec::<Channel>::new();
        let mut numbers = FxHashMap::default();
        let mut bind = |Track { path, ease, keys }: &Track| {
            let binding = Binding::new(scene, node.into(), path)?;
            let keys = prepared(keys, *ease, |value| binding.prepare(scene, node.into(), value))?;
            let channel = *numbers.entry(path.clone()).or_insert_with(|| {
                channels.push(Channel { path: path.clone(), binding });
                channels.len() - 1
            });
            Ok::<_, String>((channel, *ease, keys))
        };

        let clip = |(name, animation): (&String, &Animation)| {
            let tracks = animation.tracks.iter().filter_map(|track| {
                let warn = |cause: String| {
                    scene
                        .warn_once(&format!("the clip {name:?} cannot play its track {}", track.path), &cause)
                };
                bind(track).map_err(warn).ok().filter(|(.., keys)| !keys.is_empty())
            });
            let Animation { events, repeat, .. } = animation;
            (
                name.clone(),
                Clip {
                    tracks: tracks.collect(),
                    events: events.clone(),
                    repeat: *repeat,
                    length: animation.duration().into(),
                },
            )
        };

        let clips = clips.iter().map(clip).collect();
        Self { channels, clips, reloads: scene.reloads() }
    }

    /// Whether no prefab has been reloaded since the paths were resolved.
    pub(super) fn is_current<S: Space>(&self, scene: &SceneIn<S>) -> bool {
        self.reloads == scene.reloads()
    }
}

/// Writes a property unless it already has the value, so that its object may sleep. A target that is gone, or a number
/// that overshoots the property's range, is ignored.
pub(super) fn write<S: Space>(scene: &mut SceneIn<S>, binding: &Binding, value: &Value) {
    if binding.read(scene).is_some_and(|now| now != *value) {
        binding.write(scene, value).ok();
    }
}

impl Clip {
    /// Returns the value of each of the clip's channels after it has played for `time` seconds.
    pub(super) fn sample(&self, time: f64) -> impl Iterator<Item = (usize, Value)> {
        let place = self.repeat.place(time, self.length);
        self.tracks.iter().map(move |(channel, ease, keys)| (*channel, sample(keys, *ease, place)))
    }

    /// Sends the events that the clip passes between two play times, in the order that it passes them.
    pub(super) fn send_events<S: Space>(&self, scene: &mut SceneIn<S>, node: NodeId, span: [f64; 2]) {
        let within = self.events.iter().filter(|event| (0.0..=self.length).contains(&event.0.into()));
        let passes = within.flat_map(|(place, name)| {
            self.repeat.passes((*place).into(), self.length, span).map(move |time| (time, name))
        });

        let mut passes = Vec::from_iter(passes);
        passes.sort_by(|a, b| (a.0 - span[0]).abs().total_cmp(&(b.0 - span[0]).abs()));
        for (_, name) in passes {
            scene.send(AnimationEvent { node, name: name.clone() });
            scene.send_to(node, AnimationEvent { node, name: name.clone() });
        }
    }
}

/// Returns a track's value at `place`, in seconds from the clip's start.
fn sample(keys: &[Keyframe], ease: Ease, place: f64) -> Value {
    let next = keys.partition_point(|key| f64::from(key.time) <= place);
    let (Some(from), Some(to)) = (keys.get(next.wrapping_sub(1)), keys.get(next)) else {
        return keys[next.saturating_sub(1)].value.clone();
    };

    let seconds = f64::from(to.time) - f64::from(from.time);
    let share = (place - f64::from(from.time)) / seconds;
    let value = match from.ease.unwrap_or(ease) {
        Ease::Cubic if share > 0.0 => {
            let slopes = [(from, 1), (to, 0)]
                .map(|(key, side)| key.slopes.as_ref().map_or(&[][..], |slopes| &slopes[side]));
            mix::curve([&from.value, &to.value], slopes, seconds, share)
        }
        ease => mix::between(&from.value, &to.value, ease.at(share as f32)),
    };
    value.unwrap_or_else(|| from.value.clone())
}

/// Returns `keys` sorted by time, with their values converted by `prepare` and with the slopes that a spline needs. A
/// model's keyframes need none of that, so all its instances share them.
fn prepared(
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
