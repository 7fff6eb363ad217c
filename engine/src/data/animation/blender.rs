//! Blending an animator's clips within each layer, and its layers over the properties' rest values.

use std::collections::BTreeMap;

use super::{
    bound::{BoundClip, BoundClips},
    channel::{Access, ChannelWriter, write},
    machine::AnimatorLayer,
    mix::{Blend, TransformValue},
};
use crate::{
    data::reflect::Value,
    scene::{NodeId, SceneIn},
    spatial::space::Space,
};

/// The buffers in which an animator's pose is put together. They are kept from tick to tick.
#[derive(Clone)]
pub(super) struct Blender {
    /// For each layer and channel, where the layer's samples go.
    routes: Vec<Vec<Route>>,
    /// The index of each channel in `transforms` or `values`, whichever its kind of access uses.
    slots: Vec<usize>,
    transforms: Slots<TransformValue>,
    values: Slots<Value>,
}

/// The destination of a layer's samples of one channel: the index of a mean in `transforms` or `values`.
#[derive(Clone, Copy)]
enum Route {
    /// The layer's mask leaves the channel out.
    Masked,
    Transform(u32),
    Value(u32),
}

/// The blending state of the channels that have one type of value.
#[derive(Clone)]
struct Slots<T> {
    layer_count: usize,
    /// The rest value of each channel that is being animated: the value that it had before.
    rests: Vec<Option<T>>,
    /// For each channel and then each layer, the weighted mean of this tick's samples and their total weight.
    means: Vec<Option<(T, f32)>>,
}

impl Blender {
    /// Creates the buffers for clips that are bound to `node`. `rests` has the rest values that are known, by path.
    pub(super) fn new<S: Space>(
        scene: &SceneIn<S>,
        node: NodeId,
        bound: &BoundClips,
        layers: &[AnimatorLayer],
        rests: &BTreeMap<String, Value>,
    ) -> Self {
        let mut slots = Vec::with_capacity(bound.channels.len());
        let mut transforms = Vec::new();
        let mut values = Vec::new();
        for channel in &bound.channels {
            let rest = rests.get(&*channel.path);
            match &channel.access {
                Access::Transform(_, part) => {
                    slots.push(transforms.len());
                    transforms.push(rest.and_then(|rest| part.convert(rest)));
                }
                Access::Reflected(binding) => {
                    slots.push(values.len());
                    values.push(rest.and_then(|rest| binding.prepare(scene, node.into(), rest).ok()));
                }
            }
        }

        let routes = layers.iter().enumerate().map(|(number, layer)| {
            let routes = bound.channels.iter().zip(&slots).map(|(channel, slot)| {
                let mean = (slot * layers.len() + number) as u32;
                match channel.access {
                    _ if !layer.moves(&channel.path) => Route::Masked,
                    Access::Transform(..) => Route::Transform(mean),
                    Access::Reflected(_) => Route::Value(mean),
                }
            });
            routes.collect()
        });

        Self {
            routes: routes.collect(),
            slots,
            transforms: Slots::new(transforms, layers.len()),
            values: Slots::new(values, layers.len()),
        }
    }

    /// Returns the rest values by path.
    pub(super) fn rests(&self, bound: &BoundClips) -> BTreeMap<String, Value> {
        let rests = bound.channels.iter().zip(&self.slots).filter_map(|(channel, &slot)| {
            let rest = match channel.access {
                Access::Transform(..) => self.transforms.rests[slot]?.into(),
                Access::Reflected(_) => self.values.rests[slot].clone()?,
            };
            Some((channel.path.to_string(), rest))
        });
        rests.collect()
    }

    /// Whether a layer's mask includes a channel.
    pub(super) fn includes(&self, layer: usize, channel: usize) -> bool {
        !matches!(self.routes[layer][channel], Route::Masked)
    }

    /// Adds to a layer the pose of `clip` after `time` seconds of play, with this `weight`.
    pub(super) fn add(&mut self, layer: usize, clip: BoundClip, time: f64, weight: f32) {
        let routes = self.routes[layer].as_slice();
        let transforms = self.transforms.means.as_mut_slice();
        let cursors = clip.cursors_at(time);
        let cursors = cursors.as_slice();

        for curve in clip.curves() {
            let Some(channel) = clip.channel_of(curve) else { continue };
            match routes[channel] {
                Route::Masked => {}
                Route::Transform(mean) => {
                    if let Some(value) = curve.sample_transform(cursors) {
                        add_sample(&mut transforms[mean as usize], value, weight);
                    }
                }
                Route::Value(mean) => {
                    add_sample(&mut self.values.means[mean as usize], curve.sample(cursors), weight)
                }
            }
        }
    }

    /// Blends the layers in turn over the rest values, writes the results, and empties the layers. A channel that no
    /// layer animates is restored once, and then left alone.
    pub(super) fn apply<S: Space>(&mut self, scene: &mut SceneIn<S>, bound: &BoundClips) {
        let mut writer = ChannelWriter::new(scene);
        for (channel, &slot) in bound.channels.iter().zip(&self.slots) {
            match &channel.access {
                &Access::Transform(node, part) => {
                    if let Some(value) = self.transforms.take(slot, || writer.read_transform(node, part)) {
                        writer.write_transform(node, part, value);
                    }
                }
                Access::Reflected(binding) => {
                    let read = || Some(binding.read(writer.flush()).unwrap_or_default());
                    if let Some(value) = self.values.take(slot, read) {
                        write(writer.flush(), binding, &value);
                    }
                }
            }
        }
    }
}

impl<T: Blend> Slots<T> {
    fn new(rests: Vec<Option<T>>, layer_count: usize) -> Self {
        Self { layer_count, means: vec![None; rests.len() * layer_count], rests }
    }

    /// Empties a channel's layers, and returns the value to write, if any. `read` gives the property's current value,
    /// which becomes the rest value when the channel starts to be animated.
    #[inline(always)]
    fn take(&mut self, slot: usize, mut read: impl FnMut() -> Option<T>) -> Option<T> {
        let rest = &mut self.rests[slot];
        let first = slot * self.layer_count;
        let mut result = None;
        for layer in &mut self.means[first..first + self.layer_count] {
            let Some((mean, weight)) = layer else { continue };
            if rest.is_none() {
                *rest = read();
            }

            if let (Some(below), _) | (None, Some(below)) = (&result, &*rest) {
                result = Some(T::blend(below, mean, weight.min(1.0)));
            }
            *layer = None;
        }

        if result.is_some() { result } else { rest.take() }
    }
}

/// Adds a sample to a weighted mean and its total weight.
#[inline(always)]
fn add_sample<T: Blend>(mean: &mut Option<(T, f32)>, value: T, weight: f32) {
    match mean {
        Some((mean, total)) => {
            *total += weight;
            *mean = mean.blend(&value, weight / *total);
        }
        None => *mean = Some((value, weight)),
    }
}
