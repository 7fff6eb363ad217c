//! The description of one registered type: its properties, and type-erased functions to read, write and create it.

use std::{
    any::{Any, TypeId, type_name},
    borrow::Cow,
};

use super::{
    packed::unpacked, reader::Reader, suggest::unknown, target::Target, traits::Reflect, value::Value,
};
use crate::{
    base::warning,
    scene::{Attach, NodeId, ObjectId, SceneIn},
    spatial::space::Space,
};

/// Values for some of a type's leaves, each with its leaf's number, sorted by that number.
pub(crate) type Properties = Vec<(usize, Value)>;

/// A property of a type: a field that is not itself a record.
pub(crate) struct Leaf {
    /// The property's dotted name, such as `style.size`.
    pub(crate) path: String,
    /// The field numbers that lead from the object to the property.
    pub(super) steps: Box<[u8]>,
    /// The property's value in a blank object.
    pub(crate) default: Value,
}

impl Leaf {
    /// Returns the property's value in `object`, which must be of the leaf's type. Long lists are packed.
    pub(crate) fn of(&self, object: &impl Reflect) -> Value {
        object.get_at(&self.steps)
    }
}

type Setter = fn(&mut dyn Any, Target, &[u8], &Value) -> Result<(), String>;
type Make = fn(&mut dyn Any, NodeId, &mut dyn Iterator<Item = (&[u8], &Value)>) -> Option<ObjectId>;

/// The description of an object type, or of the settings of a node. The `dyn Any` in each function is a scene, so that
/// this struct does not depend on the scene's space.
pub(crate) struct TypeInfo {
    /// The registered name. Empty for a node's settings.
    pub(crate) name: &'static str,
    pub(crate) id: TypeId,
    pub(crate) leaves: Vec<Leaf>,
    pub(super) get: fn(&dyn Any, Target, &[u8]) -> Option<Value>,
    pub(super) set: Setter,
    /// Writes a value to a blank object and reads it back, to validate and normalize the value.
    pub(super) try_out: fn(&[u8], &Value, &mut Reader) -> Result<Value, String>,
    /// Creates an object with the given properties, and attaches it to a node.
    pub(super) make: Make,
}

/// Returns an object with every field at its default.
fn blank<T: Reflect>() -> T {
    T::from_value(&Value::Record(Vec::new()), &mut Reader::default()).unwrap_or_else(|cause| {
        panic!("{} must be a struct that can be made from no fields: {cause}", type_name::<T>())
    })
}

/// Returns the leaves of a record and of the records nested in it, in order.
pub(super) fn leaves_of(value: Value) -> Vec<Leaf> {
    let Value::Record(fields) = value else {
        return vec![Leaf { path: String::new(), steps: [].into(), default: value }];
    };

    let within = |(number, (name, value)): (u8, (Cow<str>, _))| {
        let name = name.trim_start_matches("r#").to_owned();
        leaves_of(value).into_iter().map(move |Leaf { path, steps, default }| Leaf {
            path: if path.is_empty() { name.clone() } else { format!("{name}.{path}") },
            steps: [&[number], &steps[..]].concat().into(),
            default,
        })
    };
    (0..).zip(fields).flat_map(within).collect()
}

pub(super) fn try_out<T: Reflect>(steps: &[u8], value: &Value, reader: &mut Reader) -> Result<Value, String> {
    let mut trial = blank::<T>();
    trial.set_at(steps, value, reader).map(|()| trial.get_at(steps))
}

impl TypeInfo {
    /// The leaf that is a node's name.
    pub(crate) const NAME: usize = 0;

    pub(super) fn of<S: Space, T: Attach<S, How> + Reflect, How>(name: &'static str) -> Self {
        Self {
            name,
            id: TypeId::of::<T>(),
            leaves: leaves_of(blank::<T>().to_value()),
            get: |scene, target, steps| {
                Some(scene.downcast_ref::<SceneIn<S>>()?.get_as::<T>(target.object()?)?.get_at(steps))
            },
            set: |scene, target, steps, value| {
                let object = scene
                    .downcast_mut::<SceneIn<S>>()
                    .zip(target.object())
                    .and_then(|(scene, it)| scene.get_as_mut::<T>(it));
                object.ok_or(Target::ABSENT)?.set_at(steps, value, &mut Reader::default())
            },
            try_out: try_out::<T>,
            make: |scene, node, values| {
                let mut object = blank::<T>();
                for (steps, value) in values {
                    let written = object.set_at(steps, value, &mut Reader::default());
                    written.unwrap_or_else(|cause| {
                        warning!("a field of a {} is left as it is: {cause}", type_name::<T>())
                    });
                }

                scene.downcast_mut::<SceneIn<S>>()?.attach(node, object).map(Into::into)
            },
        }
    }

    /// Returns the number of the leaf at a dotted `path`.
    pub(crate) fn leaf(&self, path: &str) -> Result<usize, String> {
        self.leaves.iter().position(|leaf| leaf.path == path).ok_or_else(|| {
            let kind =
                if self.name.is_empty() { "node setting".into() } else { format!("{} field", self.name) };
            unknown(&kind, path, self.leaves.iter().map(|leaf| &leaf.path))
        })
    }

    /// Returns a leaf's value, with each dead handle replaced by `None`. Returns `None` if the target is gone or is
    /// running a hook.
    pub(crate) fn read<S: Space>(&self, scene: &SceneIn<S>, target: Target, leaf: usize) -> Option<Value> {
        self.read_packed(scene, target, leaf).map(unpacked)
    }

    /// Reads a leaf as [`read`](Self::read) does, but with long lists packed. Use this to compare or store a value.
    pub(crate) fn read_packed<S: Space>(
        &self,
        scene: &SceneIn<S>,
        target: Target,
        leaf: usize,
    ) -> Option<Value> {
        self.read_keeping(scene, target, leaf, |_| false)
    }

    /// Reads a leaf as [`read_packed`](Self::read_packed) does, but keeps the dead handles that `keeps` accepts.
    pub(crate) fn read_keeping<S: Space>(
        &self,
        scene: &SceneIn<S>,
        target: Target,
        leaf: usize,
        keeps: impl Fn(Target) -> bool,
    ) -> Option<Value> {
        let mut value = (self.get)(scene, target, &self.leaves[leaf].steps)?;
        value.for_each_atom(&mut |atom| {
            if Target::of(atom).is_some_and(|handle| !handle.is_in(scene) && !keeps(handle)) {
                *atom = Value::None;
            }
        });
        Some(value)
    }

    pub(crate) fn write<S: Space>(
        &self,
        scene: &mut SceneIn<S>,
        target: Target,
        leaf: usize,
        value: &Value,
    ) -> Result<(), String> {
        (self.set)(scene, target, &self.leaves[leaf].steps, value)
    }

    /// Creates an object of this type with `properties`, and attaches it to `node`. Returns `None` if the node is gone.
    pub(crate) fn attach<'a, S: Space>(
        &'a self,
        scene: &mut SceneIn<S>,
        node: NodeId,
        properties: impl Iterator<Item = &'a (usize, Value)>,
    ) -> Option<ObjectId> {
        (self.make)(scene, node, &mut properties.map(|(leaf, value)| (&*self.leaves[*leaf].steps, value)))
    }

    /// Returns the value that `properties` has for a leaf, or else the leaf's default.
    pub(crate) fn value_in<'a>(&'a self, properties: &'a Properties, leaf: usize) -> &'a Value {
        properties
            .binary_search_by_key(&leaf, |it| it.0)
            .map_or(&self.leaves[leaf].default, |found| &properties[found].1)
    }
}
