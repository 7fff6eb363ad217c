//! Following a path to a property of a live scene, to read or write it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    address::{Address, split_path},
    link::Link,
    packed::unpacked,
    reader::Files,
    suggest::unknown,
    target::Target,
    type_info::TypeInfo,
    types::Types,
    value::Value,
};
use crate::{
    scene::{NodeId, NodeRef, ObjectId, SceneIn},
    spatial::space::Space,
};

/// The error for a property that could not be found or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {cause}")]
#[non_exhaustive]
pub struct PropertyError {
    /// The property's path, as the caller gave it.
    pub path: String,
    /// A description of the problem.
    pub cause: String,
}

impl PropertyError {
    /// Returns a function that turns a cause into an error about `path`.
    pub(crate) fn at(path: &str) -> impl Fn(String) -> Self {
        move |cause| Self { path: path.into(), cause }
    }
}

/// A property path that has been resolved, so that the property can be read and written with no lookup by name.
#[derive(Clone)]
pub(crate) struct Binding {
    pub(crate) target: Target,
    pub(crate) info: Arc<TypeInfo>,
    pub(crate) leaf: usize,
    /// The index of one component of a vector or a color. `None` binds the whole value.
    pub(crate) lane: Option<usize>,
}

/// Returns the names of the components of a vector or a color.
fn lane_names(value: &Value) -> &'static [&'static str] {
    match value {
        Value::Vec2(_) => &["x", "y"],
        Value::Vec3(_) => &["x", "y", "z"],
        Value::Color(_) => &["r", "g", "b", "a"],
        _ => &[],
    }
}

impl Binding {
    /// Resolves `path`, starting at the node `from`.
    pub(crate) fn new<S: Space>(scene: &SceneIn<S>, from: NodeRef, path: &str) -> Result<Self, String> {
        let types = scene.types();
        let (address, field) = split_path(path, &types)?;
        let target = scene.target_at(from, &address)?;
        let info = Arc::clone(address.info(&types));

        // A name that is no leaf may be a leaf and one of its lanes, as `position.x` is.
        let leaf_and_lane = || {
            let (whole, lane) = field.rsplit_once('.')?;
            let leaf = info.leaf(whole).ok()?;
            let names = lane_names(&info.read(scene, target, leaf)?);
            Some((leaf, Some(names.iter().position(|&name| name == lane)?)))
        };
        let (leaf, lane) = match info.leaf(field) {
            Ok(leaf) => (leaf, None),
            Err(cause) => leaf_and_lane().ok_or(cause)?,
        };
        Ok(Self { target, info, leaf, lane })
    }

    /// Returns the property's path from its own node, or `None` if its target is gone.
    pub(crate) fn path<S: Space>(&self, scene: &SceneIn<S>) -> Option<String> {
        let types = scene.types();
        let mut objects = scene.registered_on(scene.node(self.target)?.id(), &types);
        let object = match self.target {
            Target::Node(_) => None,
            Target::Object(own) => {
                Some((Arc::clone(&self.info), objects.find(|(object, ..)| *object == own)?.2))
            }
        };

        let path = Address { node: "".into(), object }.path_to(&self.info.leaves[self.leaf].path);
        let Some(lane) = self.lane else { return Some(path) };
        Some(format!("{path}.{}", lane_names(&self.info.read(scene, self.target, self.leaf)?).get(lane)?))
    }

    /// Returns the property's value, or `None` if its target is gone or is running a hook.
    pub(crate) fn read<S: Space>(&self, scene: &SceneIn<S>) -> Option<Value> {
        match (self.info.read(scene, self.target, self.leaf)?, self.lane) {
            (whole, None) => Some(whole),
            (Value::Vec2(vector), Some(lane)) => Some(vector[lane].into()),
            (Value::Vec3(vector), Some(lane)) => Some(vector[lane].into()),
            (Value::Color(color), Some(lane)) => Some(color.to_array()[lane].into()),
            _ => None,
        }
    }

    /// Writes a value that [`prepare`](Self::prepare) has returned.
    pub(crate) fn write<S: Space>(&self, scene: &mut SceneIn<S>, value: &Value) -> Result<(), String> {
        let Some(lane) = self.lane else { return self.info.write(scene, self.target, self.leaf, value) };

        // A lane is written by reading the whole value, changing one component and writing the value back.
        let mut whole = self.info.read(scene, self.target, self.leaf).ok_or(Target::ABSENT)?;
        let number = value.as_number().unwrap_or(0.0);
        match &mut whole {
            Value::Vec2(vector) => vector[lane] = number as f32,
            Value::Vec3(vector) => vector[lane] = number as f32,
            Value::Color(color) => {
                *[&mut color.r, &mut color.g, &mut color.b, &mut color.a][lane] = number as u8
            }
            _ => {}
        }

        self.info.write(scene, self.target, self.leaf, &whole)
    }

    /// Validates `value`, and returns it as the property would give it back: with its assets loaded, and the nodes that
    /// it names looked up from `from`.
    pub(crate) fn prepare<S: Space>(
        &self,
        scene: &SceneIn<S>,
        from: NodeRef,
        value: &Value,
    ) -> Result<Value, String> {
        if self.lane.is_some() {
            return match self.read(scene) {
                Some(Value::Int(_)) => value
                    .get::<u8>()
                    .map(Into::into)
                    .ok_or_else(|| value.mismatch("a whole number from 0 to 255")),
                _ => value.get::<f32>().map(Into::into).ok_or_else(|| value.mismatch("a number")),
            };
        }

        let files = Files::Top(scene.assets());
        let type_of = |object| Some(scene.type_of(object)?.0);
        let mut value = self.info.check(self.leaf, value, &scene.types(), files, &type_of)?;

        let mut found = Ok(());
        Link::replace_in(&mut value, |address| {
            scene
                .target_at(from, address)
                .map_err(|cause| found = Err(cause))
                .map_or(Value::None, Target::to_value)
        });
        found.map(|()| unpacked(value))
    }
}

/// # Properties
///
/// A path names a node from another, and then one of its settings or a field of one of its objects: `position`,
/// `Sprite.tint`, `turret/barrel:rotation`, `barrel:Sprite[1].size`. It may end in one part of a vector or a color, as
/// `position.x` does. Only [registered](crate::generic::GameIn::register) types have properties.
impl<S: Space> SceneIn<S> {
    /// Returns the path of each property of a node and of its objects. The list is empty if the node is gone.
    pub fn properties(&self, node: impl Into<NodeRef>) -> Vec<String> {
        let types = self.types();
        let Some(node) = self.node(node) else { return Vec::new() };

        let objects =
            self.registered_on(node.id(), &types).map(|(_, info, number)| Some((Arc::clone(info), number)));
        let paths = |object| {
            let address = Address { node: "".into(), object };
            Vec::from_iter(address.info(&types).leaves.iter().map(|leaf| address.path_to(&leaf.path)))
        };
        [None].into_iter().chain(objects).flat_map(paths).collect()
    }

    /// Returns the value of the property at `path`, which starts from `node`.
    ///
    /// # Errors
    /// If there is no such property. The error suggests the nearest name.
    pub fn property(&self, node: impl Into<NodeRef>, path: &str) -> Result<Value, PropertyError> {
        let value = Binding::new(self, node.into(), path)
            .and_then(|it| it.read(self).ok_or_else(|| Target::ABSENT.into()));
        value.map_err(PropertyError::at(path))
    }

    /// Returns each registered object of a node, with its type and its number among the node's objects of that type.
    pub(crate) fn registered_on<'a>(
        &'a self,
        node: NodeId,
        types: &'a Types,
    ) -> impl Iterator<Item = (ObjectId, &'a Arc<TypeInfo>, usize)> {
        let mut counts = FxHashMap::default();
        self.node(node).into_iter().flat_map(|node| node.objects()).filter_map(move |object| {
            let info = types.of(self.type_of(object)?.0)?;
            Some((object, info, *counts.entry(info.id).and_modify(|count| *count += 1).or_insert(0)))
        })
    }

    /// Finds the node or object at `address` by following names from `from`.
    fn target_at(&self, from: NodeRef, address: &Address) -> Result<Target, String> {
        let mut node = self.node(from).ok_or("the node is gone")?;
        for step in address.node.split('/') {
            let names = node.children().map(|child| child.name()).filter(|name| !name.is_empty());
            node = node.find(step).ok_or_else(|| unknown("node", step, names.take(1000)))?;
        }

        let Some((info, number)) = &address.object else { return Ok(Target::Node(node.id())) };
        let mut alike =
            node.objects().filter(|&object| self.type_of(object).is_some_and(|it| it.0 == info.id));
        let suffix = if *number == 0 { String::new() } else { format!("[{number}]") };
        alike.nth(*number).map(Target::Object).ok_or_else(|| format!("the node has no {}{suffix}", info.name))
    }
}
