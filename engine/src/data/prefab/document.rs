//! What one file says, with its types and values understood.

use std::{any::TypeId, sync::Arc};

use super::{Prefab, template::Template};
use crate::{
    assets::Asset,
    data::reflect::{Address, Properties, TypeInfo, Value},
};

/// Names a node within a file, whatever it is called and wherever it is: its id, after those of the instances that it is in,
/// as in `tank-2/barrel`. The root's is empty.
pub(super) type NodeKey = Arc<str>;
/// Names an object on a node: its type, and its number among those of that type.
pub(super) type PartKey = (TypeId, usize);

/// What stands for the root's id in the keys of a prefab that the root is an instance of.
pub(super) const BASE: &str = "base";

/// A node that a file has itself. The first of a document is its root, and parents come before their children.
pub(super) struct NodeEntry {
    pub(super) id: NodeKey,
    pub(super) parent: usize,
    /// If the parent is an instance, the node within it that this is a child of.
    pub(super) under: NodeKey,
    pub(super) content: Content,
}

pub(super) enum Content {
    Own {
        settings: Properties,
        parts: Vec<Part>,
    },
    /// A file that is read only for its template has no handles to the prefabs that it includes.
    Instance {
        prefab: Option<Asset<Prefab>>,
        template: Arc<Template>,
        changes: InstanceChanges,
    },
}

/// An object.
#[derive(Clone)]
pub(super) struct Part {
    pub(super) info: Arc<TypeInfo>,
    pub(super) number: usize,
    pub(super) properties: Properties,
}

/// How an instance differs from its prefab. What is changed has a key of the prefab, and what is referred to has one of the file.
#[derive(Clone, Default)]
pub(super) struct InstanceChanges {
    pub(super) overrides: Vec<Override>,
    pub(super) removed: Vec<Address>,
    pub(super) added: Vec<(NodeKey, Part)>,
    /// The children of each node whose own do not come first, as the prefab has them.
    pub(super) order: Vec<(NodeKey, Vec<NodeKey>)>,
}

#[derive(Clone)]
pub(super) struct Override {
    pub(super) address: Address,
    pub(super) info: Arc<TypeInfo>,
    pub(super) leaf: usize,
    pub(super) value: Value,
}

impl NodeEntry {
    /// Whether it only holds its children together.
    pub(super) fn is_bare(&self) -> bool {
        matches!(&self.content, Content::Own { settings, parts } if settings.is_empty() && parts.is_empty())
    }

    /// The file's key for the node of its prefab that has the key `inner`.
    pub(super) fn key(&self, inner: &str) -> NodeKey {
        match (&*self.id, inner) {
            (_, "") => Arc::clone(&self.id),
            ("", inner) => format!("{BASE}/{inner}").into(),
            (id, inner) => format!("{id}/{inner}").into(),
        }
    }
}

impl Content {
    pub(super) fn values_mut(&mut self) -> Vec<&mut Value> {
        match self {
            Self::Own { settings, parts } => values_mut(settings, parts).collect(),
            Self::Instance { changes, .. } => changes.values_mut().collect(),
        }
    }
}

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

    /// One of the same type and number, with no properties.
    pub(super) fn emptied(&self) -> Self {
        Self { info: Arc::clone(&self.info), number: self.number, properties: Vec::new() }
    }

    /// The number that an object of this type gets when it is put after `others`.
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

impl Override {
    pub(super) fn path(&self) -> String {
        self.address.path_to(&self.info.leaves[self.leaf].path)
    }
}

impl InstanceChanges {
    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let added = self.added.iter_mut().flat_map(|(_, part)| &mut part.properties).map(|(_, value)| value);
        self.overrides.iter_mut().map(|it| &mut it.value).chain(added)
    }

    pub(super) fn extend(&mut self, others: Self) {
        self.overrides.extend(others.overrides);
        self.removed.extend(others.removed);
        self.added.extend(others.added);
    }

    /// A few words on each.
    pub(super) fn describe(&self) -> Vec<String> {
        let removed = self.removed.iter().map(|address| format!("the removal of {address}"));
        let added =
            self.added.iter().map(|(node, part)| format!("the {} that is added to {node}", part.info.name));
        self.overrides.iter().map(Override::path).chain(removed).chain(added).collect()
    }
}
