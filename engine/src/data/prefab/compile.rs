//! Compiling a document into a template.

use std::{mem, sync::Arc};

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::{
    changes::InstanceChanges,
    document::{Content, NodeEntry, Prefab},
    part::{NodeKey, PartKey, values_mut},
    template::{AppliedChanges, Compiled, Places, PropertyKey, Template, TemplateNode},
};
use crate::data::reflect::{Address, Link, Value};

impl Prefab {
    pub(super) fn new(entries: Vec<NodeEntry>) -> Self {
        let compiled = compile(&entries);
        Self {
            entries,
            compiled,
            last_number: 0,
            physics: None,
            images: Vec::new(),
            comments: Arc::default(),
        }
    }
}

/// Expands the entries of a document into a template.
pub(super) fn compile(entries: &[NodeEntry]) -> Compiled {
    let mut template = Template::default();
    let mut compiled = Compiled::default();
    let mut orders = Vec::new();

    for (number, entry) in entries.iter().enumerate() {
        // The root has no parent, since no places exist yet. A child whose parent is missing from an instance falls
        // back to the instance's root.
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

    // Orders and links can name nodes of later entries, so they are settled only once every node exists.
    orders.into_iter().for_each(|(node, keys)| template.sort_children(node, keys));
    compiled.dangling_links = template.settle_links();
    Compiled { template: template.into(), ..compiled }
}

impl Template {
    /// Adds the nodes of an instance's prefab, `inner`, with the instance's changes applied.
    fn include(
        &mut self,
        entry: &NodeEntry,
        inner: &Self,
        changes: &InstanceChanges,
        parent: Option<usize>,
    ) -> (Places, AppliedChanges) {
        // The prefab's links are converted to this file's keys before the changes go in, because the links in the
        // changes use this file's keys already.
        let mut nodes = inner.nodes.clone();
        for value in nodes.iter_mut().flat_map(|node| values_mut(&mut node.settings, &mut node.parts)) {
            Link::replace_in(value, |address| {
                Link::to(Address { node: entry.key(&address.node), ..address.clone() })
            });
        }

        let outcome = inner.apply(changes, &mut nodes);
        let mut places: Places = smallvec![None; nodes.len()];
        let mut pending = vec![(0, parent)];
        while let Some((number, parent)) = pending.pop() {
            let TemplateNode { key, children, settings, parts, is_removed, .. } = &mut nodes[number];
            if !*is_removed {
                places[number] =
                    Some(self.push(entry.key(key), parent, mem::take(settings), mem::take(parts)));
                pending.extend(children.iter().rev().map(|&child| (child, places[number])));
            }
        }

        self.depth = self.depth.max(inner.depth + 1);
        self.files.extend(inner.files.iter().cloned());
        (places, outcome)
    }

    /// Sorts a node's children into the order of `keys`. Children that are not listed come last.
    fn sort_children(&mut self, node: usize, keys: &[NodeKey]) {
        let ranks: FxHashMap<_, _> =
            keys.iter().enumerate().filter_map(|(rank, key)| Some((self.find(key)?, rank))).collect();
        self.nodes[node].children.sort_by_key(|child| ranks.get(child).copied().unwrap_or(usize::MAX));
    }

    /// Makes each link hold a key, so that no later renaming can break it. A link that leads nowhere is cut, and its
    /// property is returned.
    fn settle_links(&mut self) -> Vec<(PropertyKey, Value)> {
        let mut dangling_links = Vec::new();
        for number in 0..self.nodes.len() {
            let node = &mut self.nodes[number];
            if !values_mut(&mut node.settings, &mut node.parts).any(|value| Link::is_in(value)) {
                continue;
            }

            // The links are changed in a copy, because looking them up borrows the whole template.
            let mut parts = node.parts.clone();
            let is_dangling =
                |atom: &Value| Link::of(atom).is_some_and(|address| self.locate(address).is_none());
            for part in &parts {
                let broken = part.properties.iter().filter(|(_, value)| value.any_atom(&is_dangling));
                dangling_links
                    .extend(broken.map(|(leaf, value)| ((number, Some(part.slot()), *leaf), value.clone())));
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

        dangling_links
    }
}
