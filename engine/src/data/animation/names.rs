//! Finds the names in an [`Animator`](super::Animator) that match nothing.

use std::collections::BTreeSet;

use super::{
    channel::Channel,
    clip_set::ClipSet,
    machine::{AnimatorLayer, Condition, Motion, StateSpeed, covers},
};
use crate::data::reflect::unknown;

/// Returns an error message for each clip, state and mask that `layers` name and that does not exist.
pub(super) fn unmatched(layers: &[AnimatorLayer], clips: &ClipSet, channels: &[Channel]) -> Vec<String> {
    let clips = clips.by_name();
    let tracks = || {
        let given = clips.values().flat_map(|clip| clip.tracks.as_slice()).map(|track| &*track.path);
        channels.iter().map(|channel| &*channel.path).chain(given)
    };
    let mut causes = Vec::new();
    for layer in layers {
        for name in layer.states.iter().flat_map(|state| state.1.clips()) {
            match clips.get(name) {
                Some(clip) => causes.extend(clip.tracks.model_clip().and_then(|clip| clip.missing())),
                None => causes.push(unknown("clip", name, clips.keys())),
            }
        }

        let states = || layer.states.iter().map(|state| &state.0);
        let ends = layer.crossfades.iter().flat_map(|it| it.from.iter().chain([&it.to]));
        causes.extend(
            ends.chain(layer.speeds.keys())
                .filter(|name| layer.state_named(name).is_none())
                .map(|name| unknown("state", name, states())),
        );

        let idle = layer.mask.iter().filter(|mask| !tracks().any(|path| covers(mask, path)));
        causes.extend(idle.map(|mask| unmatched_mask(mask, tracks())));
    }

    causes
}

/// Returns an error message if no layer reads the parameter `name`.
pub(super) fn unmatched_parameter(layers: &[AnimatorLayer], name: &str) -> Option<String> {
    let mut known = BTreeSet::new();
    for layer in layers {
        known.extend(&layer.weight);
        for speed in layer.speeds.values() {
            if let StateSpeed::Parameter(parameter) = speed {
                known.insert(parameter);
            }
        }
        for (_, motion) in &layer.states {
            match motion {
                Motion::Axis(parameter, _) => _ = known.insert(parameter),
                Motion::Plane(x, y, _) => known.extend([x, y]),
                Motion::Weights(clips) => known.extend(clips.iter().map(|(_, parameter)| parameter)),
                Motion::Rest | Motion::Clip(_) => {}
            }
        }

        for condition in layer.crossfades.iter().flat_map(|crossfade| &crossfade.when) {
            if let Condition::Above(parameter, _) | Condition::Below(parameter, _) = condition {
                known.insert(parameter);
            }
        }
    }

    (!known.iter().any(|other| *other == name)).then(|| unknown("parameter", name, known))
}

/// Returns an error message if no crossfade waits for the trigger `name`.
pub(super) fn unmatched_trigger(layers: &[AnimatorLayer], name: &str) -> Option<String> {
    let conditions = layers.iter().flat_map(|layer| &layer.crossfades).flat_map(|crossfade| &crossfade.when);
    let known = conditions.filter_map(|it| if let Condition::Trigger(name) = it { Some(name) } else { None });
    (!known.clone().any(|other| other == name)).then(|| unknown("trigger", name, BTreeSet::from_iter(known)))
}

/// Returns the error message for a mask that includes no track.
fn unmatched_mask<'a>(mask: &str, tracks: impl Iterator<Item = &'a str>) -> String {
    let starts = |path: &'a str| path.match_indices(['/', ':']).map(|(end, _)| &path[..end]).chain([path]);
    let last_name = |start: &'a str| start.rsplit('/').next();
    let starts = Vec::from_iter(tracks.flat_map(starts));
    let names = starts.iter().copied().filter_map(last_name);
    unknown("track under the mask", mask, BTreeSet::from_iter(starts.iter().copied().chain(names)))
}
