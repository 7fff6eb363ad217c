//! Imports a model's animations as clips.

use std::collections::BTreeMap;

use fanlight_render::glam::{Quat, Vec3, Vec4};
use gltf::json::{
    self,
    animation::{Channel, Interpolation, Property},
    validation::Checked,
};

use super::{Fallible, data::Data, item, known, nodes::Hierarchy, objects::morphs, within};
use crate::data::{
    animation::{Ease, Keyframe, ModelClips, Track},
    reflect::{Reflect, Value},
};

/// Returns a clip for each animation, under a name that no other has.
pub(super) fn clips(data: &Data, hierarchy: &Hierarchy) -> Fallible<ModelClips> {
    let mut clips = BTreeMap::new();
    for (number, animation) in data.root.animations.iter().enumerate() {
        let tracks = animation
            .channels
            .iter()
            .filter_map(|channel| track(data, hierarchy, animation, channel).transpose());
        let tracks = tracks.collect::<Fallible<_>>().map_err(within("animation", number))?;

        let mut name =
            animation.name.clone().filter(|name| !name.is_empty()).unwrap_or(format!("animation {number}"));
        while clips.contains_key(&name) {
            name += &format!(" {number}");
        }
        clips.insert(name, tracks);
    }

    Ok(ModelClips::new(clips))
}

/// Converts a channel to a track. Returns `None` if the channel animates nothing in the scene.
fn track(
    data: &Data,
    hierarchy: &Hierarchy,
    animation: &json::Animation,
    channel: &Channel,
) -> Fallible<Option<Track>> {
    let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
    let node = item(&data.root.nodes, channel.target.node, "node")?;
    let Some(placed) = hierarchy.get(channel.target.node.value()) else { return Ok(None) };
    let Checked::Valid(property) = channel.target.path else { return Ok(None) };

    let weights = node.mesh.and_then(|mesh| data.root.meshes.get(mesh.value())).map_or(0, morphs);
    let (field, width, value): (_, _, fn(&[f32]) -> Value) = match property {
        Property::Translation => ("position", 3, |it| Vec3::from_slice(it).into()),
        Property::Scale => ("scale", 3, |it| Vec3::from_slice(it).into()),
        Property::Rotation => {
            ("rotation", 4, |it| Quat::from_vec4(Vec4::from_slice(it).normalize_or(Vec4::W)).into())
        }
        Property::MorphTargetWeights if weights == 0 => return Ok(None),
        Property::MorphTargetWeights => ("Deformer.weights", weights, |it| it.to_vec().to_value()),
    };

    // A spline has a slope before and after each value.
    let (ease, parts) = match known(sampler.interpolation, "interpolation")? {
        Interpolation::Step => (Ease::Step, 1),
        Interpolation::Linear => (Ease::Linear, 1),
        Interpolation::CubicSpline => (Ease::Cubic, 3),
    };

    let times = data.numbers(sampler.input, 1)?;
    let numbers =
        data.numbers(sampler.output, if property == Property::MorphTargetWeights { 1 } else { width })?;
    if numbers.len() / (parts * width) != times.len() {
        return Err(format!(
            "sampler {} has {} times, but values for {}",
            channel.sampler,
            times.len(),
            numbers.len() / (parts * width)
        )
        .into());
    }

    let path = format!("{}:{field}", hierarchy.path(placed));
    let listed = if property == Property::MorphTargetWeights { width * size_of::<Value>() } else { 0 };
    data.reserve(times.len(), size_of::<Keyframe>() + listed + parts * width * size_of::<f32>())?;
    data.reserve(path.len(), 2)?;

    let key = |(time, numbers): (f32, &[f32])| Keyframe {
        time,
        value: value(&numbers[parts / 2 * width..][..width]),
        ease: None,
        slopes: (parts == 3).then(|| [&numbers[..width], &numbers[2 * width..]].map(Vec::from)),
    };
    Ok(Some(Track {
        path,
        ease,
        keys: times.into_iter().zip(numbers.chunks(parts * width)).map(key).collect(),
    }))
}
