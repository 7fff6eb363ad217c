//! From a living scene to a document.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    Instance,
    document::{Content, Entry, Key, Part},
    ids::{FileIds, Ids},
};
use crate::{
    NodeId, ObjectId, Value,
    reflect::{Address, Link, Properties, Target, TypeInfo, Types},
    scene::{NodeIn, SceneIn},
    space::Space,
};

/// What becomes of a reference to something that is not captured.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outside {
    Kept,
    Refused,
}

pub(super) struct Captured {
    pub(super) entries: Vec<Entry>,
    /// That of each entry.
    pub(super) nodes: Vec<NodeId>,
    /// How many there are with those of instances.
    pub(super) count: usize,
}

struct Capture<'a, S: Space> {
    scene: &'a SceneIn<S>,
    types: Arc<Types>,
    entries: Vec<Entry>,
    nodes: Vec<NodeId>,
    /// The entry that each node is part of, and its key within that.
    spots: FxHashMap<NodeId, (usize, Key)>,
    numbers: FxHashMap<ObjectId, (Arc<TypeInfo>, usize)>,
    /// An entry, a node within it, and that node's children.
    orders: Vec<(usize, Key, Vec<NodeId>)>,
}

/// A node and all below it, or with `None` the whole scene under a bare root.
pub(super) fn capture<S: Space>(
    scene: &SceneIn<S>,
    root: Option<NodeId>,
    outside: Outside,
) -> Result<Captured, String> {
    let (entries, nodes, spots, numbers, orders) = Default::default();
    let mut this = Capture { scene, types: scene.types(), entries, nodes, spots, numbers, orders };
    let mut ahead = match root {
        Some(root) => Vec::from_iter(scene.node(root)),
        None => {
            this.push(NodeId::default(), None, Content::Own { settings: Vec::new(), parts: Vec::new() });
            scene.roots().filter(|node| node.is_saved()).collect()
        }
    };
    ahead.reverse();
    while let Some(node) = ahead.pop() {
        if !this.spots.contains_key(&node.id()) {
            this.add(node)?;
        }
        let first = ahead.len();
        ahead.extend(node.children().filter(|child| child.is_saved()));
        ahead[first..].reverse();
    }
    this.name_entries();
    this.link(outside)?;
    Ok(Captured { count: this.spots.len(), entries: this.entries, nodes: this.nodes })
}

pub(super) fn describe<S: Space>(node: NodeIn<S>) -> String {
    if node.name().is_empty() && node.parent().is_none() {
        "an unnamed node".into()
    } else {
        format!("node {:?}", node.path())
    }
}

/// The first object of its type.
pub(super) fn part<S: Space>(scene: &SceneIn<S>, types: &Types, object: ObjectId) -> Result<Part, String> {
    let (id, name) = scene.type_of(object).ok_or(Target::ABSENT)?;
    let info = types.of(id).ok_or_else(|| {
        format!("its {name} is not registered. Call `game.register`, or `set_saved(false)` on the node")
    })?;
    let properties = properties(scene, info, Target::Object(object))
        .ok_or_else(|| format!("its {} is running a hook", info.name))?;
    Ok(Part { info: Arc::clone(info), number: 0, properties })
}

/// Those that are not as by default.
fn properties<S: Space>(scene: &SceneIn<S>, info: &TypeInfo, target: Target) -> Option<Properties> {
    let mut properties = Properties::new();
    for (number, leaf) in info.leaves.iter().enumerate() {
        let value = info.read(scene, target, number)?;
        properties.extend((!value.is_same(&leaf.default)).then_some((number, value)));
    }
    Some(properties)
}

impl<S: Space> Capture<'_, S> {
    fn push(&mut self, node: NodeId, parent: Option<NodeId>, content: Content) {
        let (parent, under) = parent.and_then(|parent| self.spots.get(&parent).cloned()).unwrap_or_default();
        self.spots.insert(node, (self.entries.len(), Key::default()));
        self.entries.push(Entry { id: Key::default(), parent, under, content });
        self.nodes.push(node);
    }

    fn add(&mut self, node: NodeIn<S>) -> Result<(), String> {
        let content = match node.get::<Instance>() {
            Some(instance) => self.instance(instance)?,
            None => {
                let mut parts = Vec::new();
                node.objects().try_for_each(|object| self.add_part(object, &mut parts, 0))?;
                Content::Own {
                    settings: properties(self.scene, &self.types.node, Target::Node(node.id()))
                        .unwrap_or_default(),
                    parts,
                }
            }
        };
        self.push(node.id(), node.parent().map(|parent| parent.id()), content);
        Ok(())
    }

    fn add_part(
        &mut self,
        object: ObjectId,
        parts: &mut Vec<Part>,
        least_number: usize,
    ) -> Result<(), String> {
        let place = || self.scene.node(object).map_or_else(String::new, describe);
        let part = part(self.scene, &self.types, object).map_err(|cause| format!("{}: {cause}", place()))?;
        let number = Part::next_number(parts, &part.info).max(least_number);
        self.numbers.insert(object, (Arc::clone(&part.info), number));
        parts.push(Part { number, ..part });
        Ok(())
    }

    fn instance(&mut self, instance: &Instance) -> Result<Content, String> {
        let (scene, entry, intact) =
            (self.scene, self.entries.len(), instance.intact(self.scene, |node| node.is_saved()));
        let mut changes =
            instance.differences(scene, &intact).ok_or("an object of an instance is running a hook")?;
        let members =
            instance.template.nodes.iter().zip(&instance.members).enumerate().filter(|it| intact[it.0]);
        self.spots
            .extend(members.clone().map(|(_, (node, member))| (member.node, (entry, node.key.clone()))));
        for (number, (blueprint, member)) in members {
            let Some(node) = scene.node(member.node) else { continue };
            let mut parts = Vec::from_iter(blueprint.parts.iter().map(|part| Part {
                properties: Vec::new(),
                info: part.info.clone(),
                ..*part
            }));
            for object in node.objects().filter(|&object| scene.downcast::<Instance>(object).is_none()) {
                match member
                    .objects
                    .iter()
                    .find(|own| own.1 == object)
                    .and_then(|own| parts.iter().find(|part| part.slot() == own.0))
                {
                    Some(own) => _ = self.numbers.insert(object, (Arc::clone(&own.info), own.number)),
                    None => self.add_part(object, &mut parts, Address::ADDED)?,
                }
            }
            changes
                .added
                .extend(parts.drain(blueprint.parts.len()..).map(|part| (blueprint.key.clone(), part)));
            let children = node.children().filter(|child| child.is_saved());
            let children = Vec::from_iter(children.map(|child| child.id()));
            if !instance.is_in_order(number, &intact, children.iter().copied()) {
                self.orders.push((entry, blueprint.key.clone(), children));
            }
        }
        Ok(Content::Instance {
            prefab: Some(instance.prefab.clone()),
            template: Arc::clone(&instance.template),
            changes,
        })
    }

    fn name_entries(&mut self) {
        let mut ids = Ids::new(&self.entries[0]);
        ids.last_number = FileIds::last_number(self.scene);
        let mut known = Vec::from_iter(
            (1..self.nodes.len())
                .filter_map(|entry| Some((FileIds::of(self.scene, self.nodes[entry])?, entry))),
        );
        known.sort_unstable();
        for ((_, id), entry) in known {
            if ids.claim(id) {
                self.entries[entry].id = id.clone();
            }
        }
        for (entry, &node) in
            self.entries.iter_mut().zip(&self.nodes).skip(1).filter(|(entry, _)| entry.id.is_empty())
        {
            entry.id = ids.make(self.scene.node(node).map_or("", |node| node.name()));
        }
    }

    fn address(&self, target: Target) -> Option<Address> {
        let (entry, key) = self.spots.get(&self.scene.node(target)?.id())?;
        let object =
            if let Target::Object(object) = target { Some(self.numbers.get(&object)?.clone()) } else { None };
        Some(Address { node: self.entries[*entry].key(key), object })
    }

    /// Turns handles into keys.
    fn link(&mut self, outside: Outside) -> Result<(), String> {
        for (entry, key, children) in std::mem::take(&mut self.orders) {
            let keys = children
                .into_iter()
                .filter_map(|child| Some(self.address(Target::Node(child))?.node))
                .collect();
            if let Content::Instance { changes, .. } = &mut self.entries[entry].content {
                changes.order.push((key, keys));
            }
        }
        for number in 0..self.entries.len() {
            let empty = Content::Own { settings: Vec::new(), parts: Vec::new() };
            let (mut content, mut stray) =
                (std::mem::replace(&mut self.entries[number].content, empty), None);
            for value in content.values_mut() {
                value.for_each_atom(&mut |atom| {
                    let target = match *atom {
                        Value::Node(node) => Target::Node(node),
                        Value::Object(object) => Target::Object(object),
                        _ => return,
                    };
                    match (self.address(target), self.scene.node(target)) {
                        (Some(address), _) => *atom = Link::to(address),
                        (None, None) => *atom = Value::None,
                        (None, node) => stray = node,
                    }
                });
            }
            self.entries[number].content = content;
            if let Some((node, stray)) =
                self.scene.node(self.nodes[number]).zip(stray).filter(|_| outside == Outside::Refused)
            {
                return Err(format!(
                    "{} refers to {}, which is not saved with it",
                    describe(node),
                    describe(stray)
                ));
            }
        }
        Ok(())
    }
}
