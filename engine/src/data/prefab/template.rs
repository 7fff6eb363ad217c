//! A file's nodes, with every prefab in it expanded and every change to those applied.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::document::{Content, InstanceChanges, NodeEntry, NodeKey, Part, PartKey, values_mut};
use crate::data::reflect::{Address, Link, Properties, TypeInfo, Value};

/// One overridden property: the number of a node in a template, one of its objects or none, and a leaf.
pub(super) type Mark = (usize, Option<PartKey>, usize);
/// For each node of an entry's prefab, or for the entry alone, its number in the file's template unless it is removed.
pub(super) type Places = SmallVec<[Option<usize>; 1]>;

#[derive(Default)]
pub(super) struct Template {
    /// The root is the first, and parents come before their children.
    pub(super) nodes: Vec<Blueprint>,
    numbers: FxHashMap<NodeKey, usize>,
    /// The longest chain of prefabs within it.
    pub(super) depth: usize,
    /// Its own, and those of all the prefabs within it.
    pub(super) files: BTreeSet<PathBuf>,
}

#[derive(Clone)]
pub(super) struct Blueprint {
    pub(super) key: NodeKey,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    pub(super) settings: Properties,
    pub(super) parts: Vec<Part>,
    /// Never so in a template itself.
    pub(super) is_removed: bool,
}

/// What has become of an instance's changes.
#[derive(Clone, Default)]
pub(super) struct Outcome {
    pub(super) marks: FxHashSet<Mark>,
    /// Those whose target the prefab does not have.
    pub(super) orphans: InstanceChanges,
}

#[derive(Default)]
pub(super) struct Compiled {
    pub(super) template: Arc<Template>,
    /// By entry.
    pub(super) places: Vec<Places>,
    /// With the number of each entry that is an instance.
    pub(super) outcomes: Vec<(usize, Outcome)>,
    /// The entries whose place within an instance is gone. They are on its root.
    pub(super) strays: Vec<usize>,
    /// Each property with a link that leads nowhere, as it was before that link was cut.
    pub(super) loose: Vec<(Mark, Value)>,
}

pub(super) fn name_in(settings: &Properties) -> &str {
    if let Some((TypeInfo::NAME, Value::Text(name))) = settings.first() { name } else { "" }
}

impl Template {
    pub(super) fn number_of(&self, key: &str) -> Option<usize> {
        self.numbers.get(key).copied()
    }

    /// By its key, or else by its path of names, as someone would type it.
    pub(super) fn find(&self, key: &str) -> Option<usize> {
        let child = |node: usize, name| {
            self.nodes[node].children.iter().copied().find(|&it| name_in(&self.nodes[it].settings) == name)
        };
        self.number_of(key).or_else(|| key.split('/').try_fold(0, child))
    }

    /// The node of `address`, and its object if it names one. A number that no object has is taken as a count, as someone would type it.
    pub(super) fn locate(&self, address: &Address) -> Option<(usize, Option<PartKey>)> {
        let node = self.find(&address.node)?;
        let Some((id, number)) = address.slot() else { return Some((node, None)) };
        let mut alike = self.nodes[node].parts.iter().filter(|part| part.info.id == id);
        let part = alike.clone().find(|part| part.number == number).or_else(|| alike.nth(number))?;
        Some((node, Some(part.slot())))
    }

    /// Applies `changes` to `nodes`, which are a copy of its own.
    pub(super) fn apply(&self, changes: &InstanceChanges, nodes: &mut [Blueprint]) -> Outcome {
        let Outcome { mut marks, mut orphans } = Outcome::default();
        for change in &changes.overrides {
            let Some((number, slot)) = self.locate(&change.address) else {
                orphans.overrides.push(change.clone());
                continue;
            };
            let Blueprint { settings, parts, .. } = &mut nodes[number];
            let properties = parts
                .iter_mut()
                .find(|part| Some(part.slot()) == slot)
                .map_or(settings, |part| &mut part.properties);
            match properties.binary_search_by_key(&change.leaf, |property| property.0) {
                Ok(found) => properties[found].1 = change.value.clone(),
                Err(place) => properties.insert(place, (change.leaf, change.value.clone())),
            }
            marks.insert((number, slot, change.leaf));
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
        for number in 0..nodes.len() {
            nodes[number].is_removed |= nodes[number].parent.is_some_and(|parent| nodes[parent].is_removed);
        }
        Outcome { marks, orphans }
    }

    fn push(&mut self, key: NodeKey, parent: Option<usize>, settings: Properties, parts: Vec<Part>) -> usize {
        let number = self.nodes.len();
        parent.into_iter().for_each(|parent| self.nodes[parent].children.push(number));
        self.numbers.insert(key.clone(), number);
        self.nodes.push(Blueprint { key, parent, children: Vec::new(), settings, parts, is_removed: false });
        number
    }

    fn include(
        &mut self,
        entry: &NodeEntry,
        inner: &Self,
        changes: &InstanceChanges,
        parent: Option<usize>,
    ) -> (Places, Outcome) {
        let mut nodes = inner.nodes.clone();
        for value in nodes.iter_mut().flat_map(|node| values_mut(&mut node.settings, &mut node.parts)) {
            Link::replace_in(value, |address| {
                Link::to(Address { node: entry.key(&address.node), ..address.clone() })
            });
        }
        let outcome = inner.apply(changes, &mut nodes);
        let (mut places, mut ahead): (Places, _) = (smallvec![None; nodes.len()], vec![(0, parent)]);
        while let Some((number, parent)) = ahead.pop() {
            let Blueprint { key, children, settings, parts, is_removed, .. } = &mut nodes[number];
            if !*is_removed {
                places[number] =
                    Some(self.push(entry.key(key), parent, std::mem::take(settings), std::mem::take(parts)));
                ahead.extend(children.iter().rev().map(|&child| (child, places[number])));
            }
        }
        self.depth = self.depth.max(inner.depth + 1);
        self.files.extend(inner.files.iter().cloned());
        (places, outcome)
    }

    /// Those that are not listed come last.
    fn sort_children(&mut self, node: usize, keys: &[NodeKey]) {
        let ranks: FxHashMap<_, _> =
            keys.iter().enumerate().filter_map(|(rank, key)| Some((self.find(key)?, rank))).collect();
        self.nodes[node].children.sort_by_key(|child| ranks.get(child).copied().unwrap_or(usize::MAX));
    }

    /// Makes each link hold a key, so that no later change of name can break it. One that leads nowhere is cut, and its
    /// property is returned.
    fn settle_links(&mut self) -> Vec<(Mark, Value)> {
        let mut loose = Vec::new();
        for number in 0..self.nodes.len() {
            let node = &mut self.nodes[number];
            if !values_mut(&mut node.settings, &mut node.parts).any(|value| Link::is_in(value)) {
                continue;
            }
            let mut parts = node.parts.clone();
            let is_loose =
                |atom: &Value| Link::of(atom).is_some_and(|address| self.locate(address).is_none());
            for part in &parts {
                let broken = part.properties.iter().filter(|(_, value)| value.any_atom(&is_loose));
                loose.extend(broken.map(|(leaf, value)| ((number, Some(part.slot()), *leaf), value.clone())));
            }
            for value in values_mut(&mut Vec::new(), &mut parts) {
                Link::replace_in(value, |address| {
                    let link = |(found, slot): (usize, Option<PartKey>)| {
                        let object =
                            address.object.clone().zip(slot).map(|((info, _), (_, number))| (info, number));
                        Link::to(Address { node: self.nodes[found].key.clone(), object })
                    };
                    self.locate(address).map_or(Value::None, link)
                });
            }
            self.nodes[number].parts = parts;
        }
        loose
    }
}

pub(super) fn compile(entries: &[NodeEntry]) -> Compiled {
    let (mut template, mut compiled, mut orders) = (Template::default(), Compiled::default(), Vec::new());
    for (number, entry) in entries.iter().enumerate() {
        let parent = compiled.places.get(entry.parent).and_then(|places| {
            let within = match &entries[entry.parent].content {
                Content::Instance { template, .. } => {
                    template.find(&entry.under).and_then(|inner| places[inner])
                }
                Content::Own { .. } => places[0],
            };
            compiled.strays.extend(within.is_none().then_some(number));
            within.or(places[0])
        });
        let places = match &entry.content {
            Content::Own { settings, parts } => {
                smallvec![Some(template.push(entry.id.clone(), parent, settings.clone(), parts.clone()))]
            }
            Content::Instance { template: inner, changes, .. } => {
                let (places, outcome) = template.include(entry, inner, changes, parent);
                orders.extend(
                    changes
                        .order
                        .iter()
                        .filter_map(|(key, children)| Some((places[inner.find(key)?]?, children))),
                );
                compiled.outcomes.push((number, outcome));
                places
            }
        };
        compiled.places.push(places);
    }
    orders.into_iter().for_each(|(node, keys)| template.sort_children(node, keys));
    compiled.loose = template.settle_links();
    Compiled { template: template.into(), ..compiled }
}
