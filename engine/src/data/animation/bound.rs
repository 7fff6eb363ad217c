//! Clips that are bound to a scene: their paths are resolved, and their values are converted to their properties'
//! types.
//!
//! A model's clips are converted once, when the model is loaded. Binding them only resolves the model's distinct paths,
//! so the cost does not grow with the number of clips. Other clips of 3D transforms share their curves in the same way.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    channel::{Access, Channel, ChannelWriter, TransformPart, write},
    clip::{AnimationEvent, Repeat},
    clip_set::{Clip, ClipSet},
    curves::{Cursors, Curve, Curves, prepared},
    keyframe::Track,
    mix::TransformValue,
    shared_curves::SharedCurves,
};
use crate::{
    data::reflect::Binding,
    scene::{NodeId, NodeIn, SceneIn},
    spatial::space::Space,
};

/// A set of clips, ready to play on one node.
#[derive(Clone)]
pub(super) struct BoundClips {
    /// The animated properties, one for each distinct path. All the clips share them.
    pub(super) channels: Vec<Channel>,
    clips: ClipSet,
    /// The channels of each list of paths that shared curves have.
    lists: Vec<BoundPaths>,
    /// The source of each clip's curves and the clip's length, by the clip's name.
    sources: BTreeMap<String, (CurveSource, f32)>,
    /// The scene's count of reloads when the paths were resolved.
    reloads: u64,
}

/// The place where a bound clip's curves are.
#[derive(Clone)]
enum CurveSource {
    /// The clip's shared curves, whose paths are the list with this number.
    Shared(usize),
    /// Curves that were prepared for this node. Their properties are channels.
    Own(Curves),
}

/// The channels of the paths of some [`SharedCurves`].
#[derive(Clone)]
struct BoundPaths {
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
    numbers: FxHashMap<Cow<'a, str>, usize>,
}

impl BoundClips {
    /// Binds `clips` to `node`. A track that cannot be played is named in the log, and left out.
    pub(super) fn new<S: Space>(scene: &SceneIn<S>, node: NodeId, clips: &ClipSet) -> Self {
        let mut binder = Binder { scene, node, channels: Vec::new(), numbers: FxHashMap::default() };
        let mut lists = Vec::<BoundPaths>::new();
        let mut sources = BTreeMap::new();

        // Shared values fit only 3D nodes. In 2D they are checked as any others are, and refused.
        let is_3d = TransformPart::named::<S>("position").is_some();
        for (name, clip) in clips.by_name() {
            let source = match clip.shared_curves().filter(|_| is_3d) {
                Some(SharedCurves { paths, .. }) => {
                    let known = lists.iter().position(|list| Arc::ptr_eq(&list.paths, paths));
                    CurveSource::Shared(known.unwrap_or_else(|| {
                        lists.push(binder.paths(paths, clips));
                        lists.len() - 1
                    }))
                }
                None => CurveSource::Own(binder.own_curves(name, clip)),
            };
            sources.insert(name.clone(), (source, clip.duration()));
        }

        Self { channels: binder.channels, clips: clips.clone(), lists, sources, reloads: scene.reloads() }
    }

    /// Whether no prefab has been reloaded since the paths were resolved.
    pub(super) fn is_current<S: Space>(&self, scene: &SceneIn<S>) -> bool {
        self.reloads == scene.reloads()
    }

    /// Returns the clip called `name`.
    pub(super) fn clip(&self, name: &str) -> Option<BoundClip<'_>> {
        let clip = self.clips.by_name().get(name)?;
        let (source, length) = self.sources.get(name)?;
        let (curves, channels) = match source {
            CurveSource::Shared(list) => {
                (&clip.shared_curves()?.curves, Some(&self.lists[*list].channels[..]))
            }
            CurveSource::Own(curves) => (curves, None),
        };
        Some(BoundClip {
            curves,
            channels,
            events: &clip.events,
            repeat: clip.repeat,
            length: (*length).into(),
        })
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
        let path = self.retargeted(path).map_or(Cow::Borrowed(&**path), Cow::Owned);
        let binding = Binding::new(self.scene, self.node.into(), &path)?;
        let keys = prepared(keys, *ease, |value| binding.prepare(self.scene, self.node.into(), value))?;

        let channel =
            self.channel(path, |path| Channel { path: path.into(), access: Access::new::<S>(binding) });
        curves.push(channel, *ease, keys);
        Ok(())
    }

    /// Resolves the paths of shared curves. A path that leads nowhere is logged only if one of `clips` has a track for it.
    fn paths(&mut self, paths: &'a Arc<[Arc<str>]>, clips: &ClipSet) -> BoundPaths {
        self.channels.reserve_exact(paths.len());
        self.numbers.reserve(paths.len());

        let mut channels = Vec::with_capacity(paths.len());
        let mut last_node = None;
        for path in paths.iter() {
            match self.shared_channel(path, &mut last_node) {
                Ok(channel) => channels.push(Some(channel)),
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

        BoundPaths { paths: Arc::clone(paths), channels }
    }

    /// Returns the number of the channel for one path of shared curves.
    fn shared_channel(
        &mut self,
        path: &'a Arc<str>,
        last_node: &mut Option<(&'a str, NodeId)>,
    ) -> Result<usize, String> {
        match self.shared_access(path, last_node) {
            Ok(access) => {
                Ok(self.channel(Cow::Borrowed(path), |_| Channel { path: Arc::clone(path), access }))
            }
            Err(cause) => {
                let path = self.retargeted(path).ok_or(cause)?;
                let access = Access::new::<S>(Binding::new(self.scene, self.node.into(), &path)?);
                Ok(self.channel(path.into(), |path| Channel { path: path.into(), access }))
            }
        }
    }

    /// Returns the path to the bone that has the last name of `path`, if the path itself leads to no node. That lets a
    /// clip play on any 3D model with the same bones, whatever the nodes above the bones are called.
    fn retargeted(&self, path: &str) -> Option<String> {
        TransformPart::named::<S>("position")?;
        let (node_path, setting) = path.rsplit_once(':')?;
        let start = self.scene.node(self.node).filter(|start| start.find(node_path).is_none())?;
        let bone = start.named(node_path.rsplit('/').next()?)?;

        let mut names =
            Vec::from_iter(bone.lineage().take_while(|node| node.id() != self.node).map(NodeIn::name));
        names.reverse();
        Some(format!("{}:{setting}", names.join("/")))
    }

    /// Resolves one path of shared curves. `last_node` caches the latest node that was found, with its path, because the
    /// parts of one transform usually follow each other.
    fn shared_access(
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
    fn channel(&mut self, path: Cow<'a, str>, create: impl FnOnce(&str) -> Channel) -> usize {
        *self.numbers.entry(path).or_insert_with_key(|path| {
            self.channels.push(create(path));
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

    /// Returns the value of a channel of a 3D transform at `place`, in seconds from the clip's start.
    pub(super) fn sample_channel(&self, channel: usize, place: f64) -> Option<TransformValue> {
        let curve = self.curves().iter().find(|curve| self.channel_of(curve) == Some(channel))?;
        curve.sample_transform(&self.curves.cursors_at(place))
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
