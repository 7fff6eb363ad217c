//! The form that an instance has in a saved game, and the parts of a prefab that a save can refer to.
//!
//! An instance names its nodes by their keys, and its objects and properties by name, so it survives an edit of the prefab.

use std::sync::Arc;

#[cfg(feature = "3d")]
use fanlight_render::d3::Mesh3d;
use fanlight_render::{
    Texture,
    internal::saving::{Known, Source},
};
use serde::{Deserialize, Serialize};

use super::{
    Instance, Prefab,
    build::Member,
    changes::{InstanceChanges, Override},
    part::{NodeKey, Part, PartKey},
    template::AppliedChanges,
};
use crate::{
    assets::Asset,
    base::saving::{Session, saved_as},
    data::reflect::{Address, Types, Value, saved_type},
    scene::{NodeId, ObjectId},
};

#[derive(Serialize, Deserialize)]
struct SavedInstance {
    prefab: Asset<Prefab>,
    nodes: Vec<(NodeKey, NodeId)>,
    objects: Vec<(Address, ObjectId)>,
    /// The owner and the field of each explicit override.
    overrides: Vec<(Address, String)>,
    orphans: InstanceChanges,
}

saved_as!(Instance: SavedInstance = SavedInstance::of, SavedInstance::into_instance);

impl SavedInstance {
    fn of(instance: &Instance) -> Result<Self, String> {
        let types = Session::input::<Arc<Types>>()?;
        let address = |number: usize, part: Option<PartKey>| Address {
            node: Arc::clone(&instance.template.nodes[number].key),
            object: part.and_then(|(id, number)| Some((Arc::clone(types.of(id)?), number))),
        };

        let members = instance.members.iter().enumerate();
        let objects =
            members.clone().flat_map(|(number, member)| member.objects.iter().map(move |it| (number, it)));
        let overrides = instance.outcome.explicit_overrides.iter().map(|&(number, part, leaf)| {
            let owner = address(number, part);
            let field = owner.info(&types).leaves[leaf].path.clone();
            (owner, field)
        });
        Ok(Self {
            prefab: instance.prefab.clone(),
            nodes: members.map(|(number, member)| (address(number, None).node, member.node)).collect(),
            objects: objects.map(|(number, &(part, object))| (address(number, Some(part)), object)).collect(),
            overrides: overrides.collect(),
            orphans: instance.outcome.orphans.clone(),
        })
    }

    /// Matches the saved members to the prefab as it now is. A node that the prefab has lost stays as a plain node.
    fn into_instance(self) -> Result<Instance, String> {
        let types = Session::input::<Arc<Types>>()?;
        let template = Arc::clone(&self.prefab.compiled.template);

        let mut members = vec![Member::default(); template.nodes.len()];
        for (key, node) in self.nodes {
            template.number_of(&key).into_iter().for_each(|number| members[number].node = node);
        }
        for (address, object) in self.objects {
            if let Some((number, part)) = template.number_of(&address.node).zip(address.slot()) {
                members[number].objects.push((part, object));
            }
        }

        let key = |(owner, field): (Address, String)| {
            Some((template.number_of(&owner.node)?, owner.slot(), owner.info(&types).leaf(&field).ok()?))
        };
        let explicit_overrides = self.overrides.into_iter().filter_map(key).collect();
        let outcome = AppliedChanges { explicit_overrides, orphans: self.orphans };
        let mut instance = Instance::new(self.prefab, template, members, outcome);
        instance.forget_added_objects();
        Ok(instance)
    }
}

saved_as!(
    Override: (Address, String, Value) = |it| Ok((it.address.clone(), it.info.leaves[it.leaf].path.clone(), it.value.clone())),
    |(address, field, value)| {
        let info = Arc::clone(address.info(&*Session::input::<Arc<Types>>()?));
        Ok(Override { address, leaf: info.leaf(&field)?, info, value })
    },
);

saved_as!(
    Part: (String, usize, Vec<(String, Value)>) = |Part { info, number, properties }| {
        let named = properties.iter().map(|(leaf, value)| (info.leaves[*leaf].path.clone(), value.clone()));
        Ok((info.name.into(), *number, named.collect()))
    },
    |(name, number, named)| {
        let info = saved_type(&name)?;
        let known = named.into_iter().filter_map(|(field, value)| Some((info.leaf(&field).ok()?, value)));
        let mut properties = Vec::from_iter(known);
        properties.sort_by_key(|(leaf, _)| *leaf);
        Ok(Part { info, number, properties })
    },
);

impl Prefab {
    /// Returns the meshes and the textures of the prefab that is called `file`, each under the property that holds it. A save
    /// refers to these, and so does not hold a copy of every model.
    pub(crate) fn parts(&self, file: &str) -> Vec<Known> {
        let mut parts = Vec::new();
        for node in &self.compiled.template.nodes {
            let properties =
                node.parts.iter().flat_map(|part| part.properties.iter().map(move |it| (part, it)));
            let is_shared = |atom: &Value| matches!(atom, Value::Opaque(_));
            for (part, (leaf, value)) in properties.filter(|(_, (_, value))| value.any_atom(&is_shared)) {
                let path = part.address(&node.key).path_to(&part.info.leaves[*leaf].path);
                let mut number = 0;
                value.clone().for_each_atom(&mut |atom| {
                    let Value::Opaque(opaque) = atom else { return };
                    let source = || Source::Part { file: file.into(), label: format!("{path}[{number}]") };
                    parts.extend(opaque.get::<Texture>().map(|texture| Known::new(source(), texture)));
                    #[cfg(feature = "3d")]
                    parts.extend(opaque.get::<Mesh3d>().map(|mesh| Known::new(source(), mesh)));
                    number += 1;
                });
            }
        }
        parts
    }
}
