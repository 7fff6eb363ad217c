//! The types that a game has registered.

use std::{
    any::{Any, TypeId, type_name},
    collections::BTreeMap,
    sync::Arc,
};

use rustc_hash::FxHashMap;

use super::{
    Reflect,
    binding::Target,
    node,
    reader::{Files, Reader},
    registry::TypeRegistry,
    suggest::unknown,
    value::Value,
};
use crate::{
    scene::{Attach, NodeId, ObjectId, SceneIn},
    spatial::space::Space,
};

/// Values for some of a type's leaves, by number and in order.
pub(crate) type Properties = Vec<(usize, Value)>;

/// One property of a type: a field that is not itself a record.
pub(crate) struct Leaf {
    /// With dots, as in `style.size`.
    pub(crate) path: String,
    pub(super) steps: Box<[u8]>,
    pub(crate) default: Value,
}

impl Leaf {
    /// Its value in an object of its type.
    pub(crate) fn of(&self, object: &impl Reflect) -> Value {
        object.get_at(&self.steps)
    }
}

type Setter = fn(&mut dyn Any, Target, &[u8], &Value) -> Result<(), String>;
type Make = fn(&mut dyn Any, NodeId, &mut dyn Iterator<Item = (&[u8], &Value)>) -> Option<ObjectId>;

/// An object type, or the settings of a node. The `Any` in each function is a scene, so that none of this depends on its space.
pub(crate) struct TypeInfo {
    /// Empty for a node.
    pub(crate) name: &'static str,
    pub(crate) id: TypeId,
    pub(crate) leaves: Vec<Leaf>,
    pub(super) get: fn(&dyn Any, Target, &[u8]) -> Option<Value>,
    pub(super) set: Setter,
    /// Writes to a blank one, and reads back.
    pub(super) try_out: fn(&[u8], &Value, &mut Reader) -> Result<Value, String>,
    pub(super) make: Make,
}

/// The contents of a [`TypeRegistry`] at one moment.
#[derive(Clone)]
pub(crate) struct Types {
    pub(crate) node: Arc<TypeInfo>,
    /// The settings of a scene's simulation, if the game has physics. They have no target.
    pub(crate) physics: Option<Arc<TypeInfo>>,
    by_name: BTreeMap<&'static str, Arc<TypeInfo>>,
    by_id: FxHashMap<TypeId, Arc<TypeInfo>>,
}

impl Default for Types {
    fn default() -> Self {
        Self {
            node: node::info().into(),
            physics: None,
            by_name: BTreeMap::new(),
            by_id: FxHashMap::default(),
        }
    }
}

impl TypeRegistry {
    #[track_caller]
    pub(crate) fn register<S: Space, T: Attach<S, How> + Reflect, How>(&self, name: &'static str) {
        let is_word =
            name.starts_with(char::is_uppercase) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
        assert!(
            is_word && !matches!(name, "None" | "NaN"),
            "{name:?} cannot name a type: use one word that starts with a capital"
        );
        let (known, info) = (self.types(), Arc::new(TypeInfo::of::<S, T, How>(name)));
        assert!(
            known.by_name.get(name).is_none_or(|other| other.id == info.id),
            "another type is already called {name}"
        );
        drop(known);
        self.edit(|types| {
            let first = types.by_id.entry(info.id).or_insert(info);
            types.by_name.insert(name, Arc::clone(first));
        });
    }

    /// Has scene files keep the scene's service of type `T` as their `physics`.
    #[cfg(any(feature = "physics", feature = "physics-3d"))]
    pub(crate) fn register_physics<S: Space, T: Reflect + Default + crate::base::services::Service>(&self) {
        let info = TypeInfo {
            name: "physics",
            id: TypeId::of::<T>(),
            leaves: leaves_of(T::default().to_value()),
            get: |scene, _, steps| {
                Some(scene.downcast_ref::<SceneIn<S>>()?.services.get::<T>()?.get_at(steps))
            },
            set: |scene, _, steps, value| {
                let scene = scene.downcast_mut::<SceneIn<S>>().ok_or(Target::ABSENT)?;
                scene.services.get_or_default::<T>().set_at(steps, value, &mut Reader::default())
            },
            try_out: try_out::<T>,
            make: |_, _, _| None,
        };
        self.edit(|types| types.physics = Some(info.into()));
    }
}

impl Types {
    pub(crate) fn of(&self, id: TypeId) -> Option<&Arc<TypeInfo>> {
        self.by_id.get(&id)
    }

    pub(crate) fn named(&self, name: &str) -> Result<&Arc<TypeInfo>, String> {
        self.by_name.get(name).ok_or_else(|| unknown("registered type", name, self.by_name.keys()))
    }
}

fn blank<T: Reflect>() -> T {
    T::from_value(&Value::Record(Vec::new()), &mut Reader::default()).unwrap_or_else(|cause| {
        panic!("{} must be a struct that can be made from no fields: {cause}", type_name::<T>())
    })
}

/// Those of a record, and of the records in it.
pub(super) fn leaves_of(value: Value) -> Vec<Leaf> {
    let Value::Record(fields) = value else {
        return vec![Leaf { path: String::new(), steps: [].into(), default: value }];
    };
    let within = |(number, (name, value)): (u8, (std::borrow::Cow<str>, _))| {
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
    fn of<S: Space, T: Attach<S, How> + Reflect, How>(name: &'static str) -> Self {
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
                        crate::base::warning!("a field of a {} is left as it is: {cause}", type_name::<T>())
                    });
                }
                scene.downcast_mut::<SceneIn<S>>()?.attach(node, object).map(Into::into)
            },
        }
    }

    pub(crate) fn leaf(&self, path: &str) -> Result<usize, String> {
        self.leaves.iter().position(|leaf| leaf.path == path).ok_or_else(|| {
            let kind =
                if self.name.is_empty() { "node setting".into() } else { format!("{} field", self.name) };
            unknown(&kind, path, self.leaves.iter().map(|leaf| &leaf.path))
        })
    }

    /// `value` as the leaf would give it back, with its assets loaded, and a link for each node or object that it names.
    pub(crate) fn check(
        &self,
        leaf: usize,
        value: &Value,
        types: &Types,
        files: Files,
        type_of: &dyn Fn(ObjectId) -> Option<TypeId>,
    ) -> Result<Value, String> {
        let mut reader = Reader { files, types: Some(types), links: Vec::new(), type_of: Some(type_of) };
        let mut value = (self.try_out)(&self.leaves[leaf].steps, value, &mut reader)?;
        reader.restore_links(&mut value);
        Ok(value)
    }

    /// `None` if the target is gone, or is running a hook.
    pub(crate) fn read<S: Space>(&self, scene: &SceneIn<S>, target: Target, leaf: usize) -> Option<Value> {
        self.read_keeping(scene, target, leaf, |_| false)
    }

    /// As [`read`](Self::read), but that the dead handles which `keeps` chooses stay as they are. The rest become `None`.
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

    pub(crate) fn attach<'a, S: Space>(
        &'a self,
        scene: &mut SceneIn<S>,
        node: NodeId,
        properties: impl Iterator<Item = &'a (usize, Value)>,
    ) -> Option<ObjectId> {
        (self.make)(scene, node, &mut properties.map(|(leaf, value)| (&*self.leaves[*leaf].steps, value)))
    }

    /// What `properties` has for a leaf, or else its default.
    pub(crate) fn value_in<'a>(&'a self, properties: &'a Properties, leaf: usize) -> &'a Value {
        properties
            .binary_search_by_key(&leaf, |it| it.0)
            .map_or(&self.leaves[leaf].default, |found| &properties[found].1)
    }
}
