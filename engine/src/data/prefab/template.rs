//! Templates: a file's nodes, with every included prefab expanded and every change to those prefabs applied.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{
    changes::InstanceChanges,
    part::{NodeKey, Part, PartKey},
};
use crate::data::reflect::{Address, Properties, TypeInfo, Value};

/// Identifies one property in a template: the node's number, one of its objects or `None` for its settings, and a leaf.
pub(super) type PropertyKey = (usize, Option<PartKey>, usize);
/// The number in the file's template of each node of an entry's prefab, or `None` where the node is removed. An entry
/// that is not an instance has one place.
pub(super) type Places = SmallVec<[Option<usize>; 1]>;

/// The complete tree of nodes that a file makes. A template never changes: reloading a file makes a new one, and an
/// instance keeps the old one until it has worked out how it differs from it.
#[derive(Default)]
pub(super) struct Template {
    /// The nodes, with the root first and parents before their children.
    pub(super) nodes: Vec<TemplateNode>,
    /// The index in `nodes` of each key. Indices change when a file is edited, and keys do not.
    numbers: FxHashMap<NodeKey, usize>,
    /// The length of the longest chain of prefabs that the file includes.
    pub(super) depth: usize,
    /// The template's own file and all the files that it includes, so that a save can refuse to make a cycle.
    pub(super) files: BTreeSet<PathBuf>,
}

/// A node of a template. `parent` and `children` are indices of the template's nodes.
#[derive(Clone)]
pub(super) struct TemplateNode {
    pub(super) key: NodeKey,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    pub(super) settings: Properties,
    pub(super) parts: Vec<Part>,
    /// Whether an instance has removed the node. Set only in a copy that changes have been applied to, where flagging a
    /// node keeps the indices of the others valid.
    pub(super) is_removed: bool,
}

/// The result of applying an instance's changes to a template.
#[derive(Clone, Default)]
pub(super) struct AppliedChanges {
    /// The properties that stay overridden even while they equal the prefab's values.
    pub(super) explicit_overrides: FxHashSet<PropertyKey>,
    /// The changes whose targets the prefab does not have. They are kept in case the targets come back.
    pub(super) orphans: InstanceChanges,
}

/// A file's template, and how the file's entries map to it.
#[derive(Default)]
pub(super) struct Compiled {
    pub(super) template: Arc<Template>,
    /// The places of each entry's nodes, indexed by entry.
    pub(super) places: Vec<Places>,
    /// The index of each entry that is an instance, with the result of applying its changes.
    pub(super) outcomes: Vec<(usize, AppliedChanges)>,
    /// The entries whose parent within an instance no longer exists. They are put under the instance's root.
    pub(super) strays: Vec<usize>,
    /// Each property with a link that leads nowhere, with the value that it had before the link was cut.
    pub(super) dangling_links: Vec<(PropertyKey, Value)>,
}

/// Returns the name among a node's settings, or an empty string.
pub(super) fn name_in(settings: &Properties) -> &str {
    if let Some((TypeInfo::NAME, Value::Text(name))) = settings.first() { name } else { "" }
}

impl Template {
    pub(super) fn number_of(&self, key: &str) -> Option<usize> {
        self.numbers.get(key).copied()
    }

    /// Finds a node by its key, or else by its path of names, as a person would type it.
    pub(super) fn find(&self, key: &str) -> Option<usize> {
        let child = |node: usize, name| {
            self.nodes[node].children.iter().copied().find(|&it| name_in(&self.nodes[it].settings) == name)
        };
        self.number_of(key).or_else(|| key.split('/').try_fold(0, child))
    }

    /// Finds the node of `address`, and its object if it names one. A number that no object has is taken as a position
    /// among the objects of that type, as a person would type it.
    pub(super) fn locate(&self, address: &Address) -> Option<(usize, Option<PartKey>)> {
        let node = self.find(&address.node)?;
        let Some((id, number)) = address.slot() else { return Some((node, None)) };
        let mut alike = self.nodes[node].parts.iter().filter(|part| part.info.id == id);
        let part = alike.clone().find(|part| part.number == number).or_else(|| alike.nth(number))?;
        Some((node, Some(part.slot())))
    }

    /// Applies `changes` to `nodes`, which must be a copy of the template's own.
    ///
    /// Targets are looked up in the unchanged template, so that renaming or removing one target cannot hide another.
    pub(super) fn apply(&self, changes: &InstanceChanges, nodes: &mut [TemplateNode]) -> AppliedChanges {
        let mut explicit_overrides = FxHashSet::default();
        let mut orphans = InstanceChanges::default();

        for change in &changes.overrides {
            let Some((number, slot)) = self.locate(&change.address) else {
                orphans.overrides.push(change.clone());
                continue;
            };

            let TemplateNode { settings, parts, .. } = &mut nodes[number];
            let properties = parts
                .iter_mut()
                .find(|part| Some(part.slot()) == slot)
                .map_or(settings, |part| &mut part.properties);
            // Properties stay sorted by leaf.
            match properties.binary_search_by_key(&change.leaf, |property| property.0) {
                Ok(found) => properties[found].1 = change.value.clone(),
                Err(place) => properties.insert(place, (change.leaf, change.value.clone())),
            }

            explicit_overrides.insert((number, slot, change.leaf));
        }

        for (key, part) in &changes.added {
            match self.find(key).map(|number| &mut nodes[number].parts) {
                Some(parts) => parts.push(Part {
                    number: Part::next_number(parts, &part.info).max(Address::ADDED),
                    ..part.clone()
                }),
                None => orphans.added.push((key.clone(), part.clone())),
            }
        }

        for address in &changes.removed {
            match self.locate(address) {
                Some((number, Some(slot))) => nodes[number].parts.retain(|part| part.slot() != slot),
                Some((number @ 1.., None)) => nodes[number].is_removed = true,
                _ => orphans.removed.push(address.clone()),
            }
        }

        // Parents come first, so one pass carries each removal down to all the descendants.
        for number in 0..nodes.len() {
            nodes[number].is_removed |= nodes[number].parent.is_some_and(|parent| nodes[parent].is_removed);
        }

        AppliedChanges { explicit_overrides, orphans }
    }

    /// Adds a node as the last child of `parent`, and returns its number.
    pub(super) fn push(
        &mut self,
        key: NodeKey,
        parent: Option<usize>,
        settings: Properties,
        parts: Vec<Part>,
    ) -> usize {
        let number = self.nodes.len();
        if let Some(parent) = parent {
            self.nodes[parent].children.push(number);
        }

        self.numbers.insert(key.clone(), number);
        self.nodes.push(TemplateNode {
            key,
            parent,
            children: Vec::new(),
            settings,
            parts,
            is_removed: false,
        });
        number
    }
}
