//! Clips that are bound to a scene: their paths are resolved, and their values are converted to their properties'
//! types.
//!
//! A model's clips are converted once, when the model is loaded. Binding them only resolves the model's distinct paths,
//! so the cost does not grow with the number of clips.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    channel::{Access, Channel, ChannelWriter, TransformPart, write},
    clip::{AnimationEvent, Repeat},
    clip_set::{Clip, ClipSet},
    curves::{Cursors, Curve, Curves, prepared},
    keyframe::Track,
    model::ModelTracks,
};
use crate::{
    data::reflect::Binding,
    scene::{NodeId, SceneIn},
    spatial::space::Space,
};

/// A set of clips, ready to play on one node.
pub(super) struct BoundClips {
    /// The animated properties, one for each distinct path. All the clips share them.
    pub(super) channels: Vec<Channel>,
    clips: ClipSet,
    models: Vec<BoundModel>,
    /// The curves of each clip that does not use a model's, and the clip's length. Their properties are channels.
    own_curves: BTreeMap<String, (Curves, f32)>,
    /// The scene's count of reloads when the paths were resolved.
    reloads: u64,
}

/// The channels of a model's clips.
struct BoundModel {
    paths: Arc<[Arc<str>]>,
    /// The channel of each path, or `None` if the path leads nowhere.
    channels: Vec<Option<usize>>,
}

/// A clip, ready to be sampled.
#[derive(Clone, Copy)]
pub(super) struct BoundClip<'a> {
    curves: &'a Curves,
    /// The channel of each of the curves' properties. With `None`, the properties are channels already.
    channels: Option<&'a [Option<usize>]>,
    events: &'a [(f32, String)],
    pub(super) repeat: Repeat,
    pub(super) length: f64,
}

/// The state of resolving the paths of a set of clips.
struct Binder<'a, S: Space> {
    scene: &'a SceneIn<S>,
    /// The node that the paths start from.
    node: NodeId,
    channels: Vec<Channel>,
    /// The number of each path's channel.
    numbers: FxHashMap<&'a str, usize>,
}

impl BoundClips {
    /// Binds `clips` to `node`. A track that cannot be played is named in the log, and left out.
    pub(super) fn new<S: Space>(scene: &SceneIn<S>, node: NodeId, clips: &ClipSet) -> Self {
        let mut binder = Binder { scene, node, channels: Vec::new(), numbers: FxHashMap::default() };
        let mut models = Vec::<BoundModel>::new();
        let mut own_curves = BTreeMap::new();

        // A model's values fit only 3D nodes. In 2D they are checked as any others are, and refused.
        let is_3d = TransformPart::named::<S>("position").is_some();
        for (name, clip) in clips.by_name() {
            let Some(model_clip) = clip.tracks.model_clip().filter(|_| is_3d) else {
                own_curves.insert(name.clone(), (binder.own_curves(name, clip), clip.duration()));
                continue;
            };

            if !models.iter().any(|model| model.has(&model_clip.shared)) {
                models.push(binder.model(&model_clip.shared.paths, clips));
            }
        }

        Self { channels: binder.channels, clips: clips.clone(), models, own_curves, reloads: scene.reloads() }
    }

    /// Whether no prefab has been reloaded since the paths were resolved.
    pub(super) fn is_current<S: Space>(&self, scene: &SceneIn<S>) -> bool {
        self.reloads == scene.reloads()
    }

    /// Returns the clip called `name`.
    pub(super) fn clip(&self, name: &str) -> Option<BoundClip<'_>> {
        let clip = self.clips.by_name().get(name)?;
        let bound = |curves, channels, length: f32| BoundClip {
            curves,
            channels,
            events: &clip.events,
            repeat: clip.repeat,
            length: length.into(),
        };
        if let Some((curves, length)) = self.own_curves.get(name) {
            return Some(bound(curves, None, *length));
        }

        let shared = &clip.tracks.model_clip()?.shared;
        let model = self.models.iter().find(|model| model.has(shared))?;
        Some(bound(&shared.curves, Some(&model.channels[..]), clip.duration()))
    }

    /// Gives each of a clip's channels its value after the clip has played for `time` seconds.
    pub(super) fn write<S: Space>(&self, scene: &mut SceneIn<S>, clip: BoundClip, time: f64) {
        let mut writer = ChannelWriter::new(scene);
        let cursors = clip.cursors_at(time);
        let cursors = cursors.as_slice();
        for curve in clip.curves() {
            let Some(channel) = clip.channel_of(curve) else { continue };
            match &self.channels[channel].access {
                Access::Transform(node, part) => {
                    if let Some(value) = curve.sample_transform(cursors) {
                        writer.write_transform(*node, *part, value);
                    }
                }
                Access::Reflected(binding) => write(writer.flush(), binding, &curve.sample(cursors)),
            }
        }
    }
}

impl BoundModel {
    /// Whether `tracks` are of this model.
    fn has(&self, tracks: &ModelTracks) -> bool {
        Arc::ptr_eq(&self.paths, &tracks.paths)
    }
}

impl<'a, S: Space> Binder<'a, S> {
    /// Binds the tracks of the clip called `name` one by one.
    fn own_curves(&mut self, name: &str, clip: &'a Clip) -> Curves {
        let mut curves = Curves::default();
        for track in clip.tracks.as_slice() {
            if let Err(cause) = self.add_curve(track, &mut curves) {
                self.warn(name, &track.path, &cause);
            }
        }
        curves
    }

    fn add_curve(
        &mut self,
        Track { path, ease, keys }: &'a Track,
        curves: &mut Curves,
    ) -> Result<(), String> {
        let binding = Binding::new(self.scene, self.node.into(), path)?;
        let keys = prepared(keys, *ease, |value| binding.prepare(self.scene, self.node.into(), value))?;

        let channel =
            self.channel(path, || Channel { path: path.as_str().into(), access: Access::new::<S>(binding) });
        curves.push(channel, *ease, keys);
        Ok(())
    }

    /// Resolves the paths of a model. A path that leads nowhere is logged only if one of `clips` has a track for it.
    fn model(&mut self, paths: &'a Arc<[Arc<str>]>, clips: &ClipSet) -> BoundModel {
        self.channels.reserve_exact(paths.len());
        self.numbers.reserve(paths.len());

        let mut channels = Vec::with_capacity(paths.len());
        let mut last_node = None;
        for path in paths.iter() {
            match self.model_access(path, &mut last_node) {
                Ok(access) => {
                    channels.push(Some(self.channel(path, || Channel { path: Arc::clone(path), access })))
                }
                Err(cause) => {
                    let has_path =
                        |clip: &Clip| clip.tracks.as_slice().iter().any(|track| *track.path == **path);
                    if let Some((name, _)) = clips.by_name().iter().find(|(_, clip)| has_path(clip)) {
                        self.warn(name, path, &cause);
                    }
                    channels.push(None);
                }
            }
        }

        BoundModel { paths: Arc::clone(paths), channels }
    }

    /// Resolves one of a model's paths. `last_node` caches the latest node that was found, with its path, because the
    /// parts of one transform usually follow each other.
    fn model_access(
        &self,
        path: &'a str,
        last_node: &mut Option<(&'a str, NodeId)>,
    ) -> Result<Access, String> {
        if let Some((node_path, setting)) = path.rsplit_once(':')
            && let Some(part) = TransformPart::named::<S>(setting)
        {
            if last_node.is_none_or(|(known, _)| known != node_path) {
                let found = self.scene.node(self.node).and_then(|start| start.find(node_path));
                *last_node = found.map(|node| (node_path, node.id()));
            }

            if let Some((_, node)) = *last_node {
                return Ok(Access::Transform(node, part));
            }
        }

        Binding::new(self.scene, self.node.into(), path).map(Access::new::<S>)
    }

    /// Returns the number of the channel for `path`, which `create` makes if there is none yet.
    fn channel(&mut self, path: &'a str, create: impl FnOnce() -> Channel) -> usize {
        *self.numbers.entry(path).or_insert_with(|| {
            self.channels.push(create());
            self.channels.len() - 1
        })
    }

    fn warn(&self, clip: &str, path: &str, cause: &str) {
        self.scene.warn_once(&format!("the clip {clip:?} cannot play its track {path}"), cause);
    }
}

impl BoundClip<'_> {
    pub(super) fn curves(&self) -> &[Curve] {
        self.curves.as_slice()
    }

    /// Returns the cursors to sample the clip's curves at, after it has played for `time` seconds.
    pub(super) fn cursors_at(&self, time: f64) -> Cursors {
        self.curves.cursors_at(self.repeat.place(time, self.length))
    }

    /// Returns the channel that one of the clip's curves animates, or `None` if its path leads nowhere.
    #[inline(always)]
    pub(super) fn channel_of(&self, curve: &Curve) -> Option<usize> {
        match self.channels {
            Some(channels) => channels[curve.property],
            None => Some(curve.property),
        }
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
