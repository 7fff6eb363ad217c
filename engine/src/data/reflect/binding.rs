//! Paths, and the properties of a living scene that they lead to.

use std::{fmt, sync::Arc};

use super::{
    reader::Files,
    references::Link,
    suggest::unknown,
    types::{TypeInfo, Types},
    value::Value,
};
use crate::{
    scene::{NodeId, NodeRef, ObjectId, SceneIn},
    spatial::space::Space,
};

/// Why a property could not be found or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {cause}")]
#[non_exhaustive]
pub struct PropertyError {
    /// As it was given.
    pub path: String,
    /// What is wrong.
    pub cause: String,
}

impl PropertyError {
    pub(crate) fn at(path: &str) -> impl Fn(String) -> Self {
        move |cause| Self { path: path.into(), cause }
    }
}

/// What has properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Node(NodeId),
    Object(ObjectId),
}

impl Target {
    pub(crate) const ABSENT: &str = "it is gone, or is the object whose hook is running";

    pub(super) fn node(self) -> Option<NodeId> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    pub(super) fn object(self) -> Option<ObjectId> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// The node or the object that a value is a handle to.
    pub(crate) fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Node(node) => Some(Self::Node(node)),
            Value::Object(object) => Some(Self::Object(object)),
            _ => None,
        }
    }

    pub(crate) fn is_in<S: Space>(self, scene: &SceneIn<S>) -> bool {
        match self {
            Self::Node(node) => scene.node(node).is_some(),
            Self::Object(object) => scene.contains(object),
        }
    }

    pub(crate) fn to_value(self) -> Value {
        match self {
            Self::Node(node) => node.into(),
            Self::Object(object) => object.into(),
        }
    }
}

impl From<Target> for NodeRef {
    fn from(target: Target) -> Self {
        match target {
            Target::Node(node) => node.into(),
            Target::Object(object) => object.into(),
        }
    }
}

/// A node, or one of its objects, as text names it: `turret/barrel`, `barrel:Sprite` or `:Sprite[1]`.
#[derive(Clone)]
pub(crate) struct Address {
    /// Empty for the one that paths start from.
    pub(crate) node: Arc<str>,
    /// A type, and which of the node's objects of that type.
    pub(crate) object: Option<(Arc<TypeInfo>, usize)>,
}

impl Address {
    /// Objects that instances add are numbered from this, and written from `[+0]`, so that what a prefab gains shifts none of them.
    pub(crate) const ADDED: usize = 1 << 20;

    pub(crate) fn parse(text: &str, types: &Types) -> Result<Self, String> {
        let (node, object) =
            text.rsplit_once(':').map_or((text, None), |(node, object)| (node, Some(object)));
        Self::new(node, object, types)
    }

    fn new(node: &str, object: Option<&str>, types: &Types) -> Result<Self, String> {
        let find = |object: &str| {
            let numbered = object.strip_suffix(']').and_then(|it| it.split_once('['));
            let read = |number: &str| {
                Some(
                    usize::from(number.parse::<u16>().ok()?)
                        + if number.starts_with('+') { Self::ADDED } else { 0 },
                )
            };
            let (name, number) =
                numbered.and_then(|(name, number)| Some((name, read(number)?))).unwrap_or((object, 0));
            types.named(name).map(|info| (Arc::clone(info), number))
        };
        Ok(Self { node: if node == "." { "" } else { node }.into(), object: object.map(find).transpose()? })
    }

    pub(crate) fn info<'a>(&'a self, types: &'a Types) -> &'a Arc<TypeInfo> {
        self.object.as_ref().map_or(&types.node, |(info, _)| info)
    }

    /// The path of one of its properties.
    pub(crate) fn path_to(&self, field: &str) -> String {
        match (&*self.node, &self.object) {
            ("", None) => field.into(),
            (node, None) => format!("{node}:{field}"),
            (node, Some(_)) => format!("{}.{field}", &self.to_string()[usize::from(node.is_empty())..]),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.object {
            None => f.write_str(if self.node.is_empty() { "." } else { &self.node }),
            Some((info, 0)) => write!(f, "{}:{}", self.node, info.name),
            Some((info, number @ Self::ADDED..)) => {
                write!(f, "{}:{}[+{}]", self.node, info.name, number - Self::ADDED)
            }
            Some((info, number)) => write!(f, "{}:{}[{number}]", self.node, info.name),
        }
    }
}

/// What has the property at `path`, and the rest of the path.
pub(crate) fn split_path<'a>(path: &'a str, types: &Types) -> Result<(Address, &'a str), String> {
    let (node, rest) = path.rsplit_once(':').unwrap_or(("", path));
    let (object, field) = match rest.starts_with(char::is_uppercase) {
        true => rest.split_once('.').map_or((Some(rest), ""), |(object, field)| (Some(object), field)),
        false => (None, rest),
    };
    Ok((Address::new(node, object, types)?, field))
}

/// A path that has been followed.
#[derive(Clone)]
pub(crate) struct Binding {
    pub(crate) target: Target,
    pub(crate) info: Arc<TypeInfo>,
    pub(crate) leaf: usize,
    /// Which part of a vector or a color, if not all.
    pub(crate) lane: Option<usize>,
}

fn lane_names(value: &Value) -> &'static [&'static str] {
    match value {
        Value::Vec2(_) => &["x", "y"],
        Value::Vec3(_) => &["x", "y", "z"],
        Value::Color(_) => &["r", "g", "b", "a"],
        _ => &[],
    }
}

impl Binding {
    pub(crate) fn new<S: Space>(scene: &SceneIn<S>, from: NodeRef, path: &str) -> Result<Self, String> {
        let types = scene.types();
        let (address, field) = split_path(path, &types)?;
        let (target, info) = (scene.target_at(from, &address)?, Arc::clone(address.info(&types)));
        let with_lane = |cause| {
            let lane = field.rsplit_once('.').and_then(|(whole, lane)| {
                let leaf = info.leaf(whole).ok()?;
                Some((
                    leaf,
                    Some(lane_names(&info.read(scene, target, leaf)?).iter().position(|&name| name == lane)?),
                ))
            });
            lane.ok_or(cause)
        };
        let (leaf, lane) = info.leaf(field).map(|leaf| (leaf, None)).or_else(with_lane)?;
        Ok(Self { target, info, leaf, lane })
    }

    /// The path that leads to it from its own node. `None` if its target is gone.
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

    pub(crate) fn read<S: Space>(&self, scene: &SceneIn<S>) -> Option<Value> {
        match (self.info.read(scene, self.target, self.leaf)?, self.lane) {
            (whole, None) => Some(whole),
            (Value::Vec2(vector), Some(lane)) => Some(vector[lane].into()),
            (Value::Vec3(vector), Some(lane)) => Some(vector[lane].into()),
            (Value::Color(color), Some(lane)) => Some(color.to_array()[lane].into()),
            _ => None,
        }
    }

    /// `value` must be as [`prepare`](Self::prepare) gives it.
    pub(crate) fn write<S: Space>(&self, scene: &mut SceneIn<S>, value: &Value) -> Result<(), String> {
        let Some(lane) = self.lane else { return self.info.write(scene, self.target, self.leaf, value) };
        let (mut whole, number) = (
            self.info.read(scene, self.target, self.leaf).ok_or(Target::ABSENT)?,
            value.as_number().unwrap_or(0.0),
        );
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

    /// `value` as the property would give it back, with its assets loaded and the nodes that it names found from `from`.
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
        let (files, type_of) = (Files::Top(scene.assets()), |object| Some(scene.type_of(object)?.0));
        let (mut value, mut found) =
            (self.info.check(self.leaf, value, &scene.types(), files, &type_of)?, Ok(()));
        Link::replace_in(&mut value, |address| {
            scene
                .target_at(from, address)
                .map_err(|cause| found = Err(cause))
                .map_or(Value::None, Target::to_value)
        });
        found.map(|()| value)
    }
}

/// # Properties
///
/// A path names a node from another, and then one of its settings or a field of one of its objects: `position`,
/// `Sprite.tint`, `turret/barrel:rotation`, `barrel:Sprite[1].size`. It may end in one part of a vector or a color, as
/// `position.x` does. Only [registered](crate::generic::GameIn::register) types have properties.
impl<S: Space> SceneIn<S> {
    /// The path of each property of a node and of its objects.
    pub fn properties(&self, node: impl Into<NodeRef>) -> Vec<String> {
        let (types, Some(node)) = (self.types(), self.node(node)) else { return Vec::new() };
        let objects =
            self.registered_on(node.id(), &types).map(|(_, info, number)| Some((Arc::clone(info), number)));
        let paths = |object| {
            let address = Address { node: "".into(), object };
            Vec::from_iter(address.info(&types).leaves.iter().map(|leaf| address.path_to(&leaf.path)))
        };
        [None].into_iter().chain(objects).flat_map(paths).collect()
    }

    /// The value of the property at `path` from `node`.
    ///
    /// # Errors
    /// If there is no such property. The error suggests the nearest name.
    pub fn property(&self, node: impl Into<NodeRef>, path: &str) -> Result<Value, PropertyError> {
        let value = Binding::new(self, node.into(), path)
            .and_then(|it| it.read(self).ok_or_else(|| Target::ABSENT.into()));
        value.map_err(PropertyError::at(path))
    }

    pub(crate) fn types(&self) -> Arc<Types> {
        self.services.expect::<super::registry::TypeRegistry>().types()
    }

    /// Each with its type, and how many of that type come before it.
    pub(crate) fn registered_on<'a>(
        &'a self,
        node: NodeId,
        types: &'a Types,
    ) -> impl Iterator<Item = (ObjectId, &'a Arc<TypeInfo>, usize)> {
        let mut counts = rustc_hash::FxHashMap::default();
        self.node(node).into_iter().flat_map(|node| node.objects()).filter_map(move |object| {
            let info = types.of(self.type_of(object)?.0)?;
            Some((object, info, *counts.entry(info.id).and_modify(|count| *count += 1).or_insert(0)))
        })
    }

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
