//! Objects as files hold them, and the keys that identify nodes and objects.

use std::{any::TypeId, sync::Arc};

use crate::data::reflect::{Address, Properties, TypeInfo, Value};

/// Identifies a node within a file, whatever its name and parent: the ids of the instances that contain it and then its
/// own id, as in `tank-2/barrel`. The root's key is empty.
pub(super) type NodeKey = Arc<str>;
/// Identifies an object on a node: its type, and its number among the node's objects of that type.
pub(super) type PartKey = (TypeId, usize);

/// An object as a document or a template holds it.
#[derive(Clone)]
pub(super) struct Part {
    pub(super) info: Arc<TypeInfo>,
    /// The object's number among its node's objects of the same type.
    pub(super) number: usize,
    pub(super) properties: Properties,
}

/// Returns every property value of a node's settings and objects.
pub(super) fn values_mut<'a>(
    settings: &'a mut Properties,
    parts: &'a mut [Part],
) -> impl Iterator<Item = &'a mut Value> {
    settings.iter_mut().chain(parts.iter_mut().flat_map(|part| &mut part.properties)).map(|(_, value)| value)
}

impl Part {
    pub(super) fn slot(&self) -> PartKey {
        (self.info.id, self.number)
    }

    /// Returns a part with the same type and number, and no properties.
    pub(super) fn emptied(&self) -> Self {
        Self { info: Arc::clone(&self.info), number: self.number, properties: Vec::new() }
    }

    /// Returns the number that an object of this type gets when it is put after `others`.
    pub(super) fn next_number(others: &[Self], info: &TypeInfo) -> usize {
        others.iter().rfind(|other| other.info.id == info.id).map_or(0, |last| last.number + 1)
    }

    pub(super) fn address(&self, node: &NodeKey) -> Address {
        Address { node: Arc::clone(node), object: Some((Arc::clone(&self.info), self.number)) }
    }
}

impl Address {
    pub(super) fn slot(&self) -> Option<PartKey> {
        self.object.as_ref().map(|(info, number)| (info.id, *number))
    }
}
