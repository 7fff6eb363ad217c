//! From a living scene to a document.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    amendments::{Amendments, part_for},
    document::{Content, NodeEntry, NodeKey, Part},
    ids::{FileIds, Ids},
    instance::{Instance, ReadProperty, Readout},
    lost::Lost,
    sleep::SavedSleep,
};
use crate::{
    data::reflect::{Address, Link, Properties, Target, TypeInfo, Types, Value},
    scene::{NodeId, NodeIn, ObjectId, SceneIn},
    spatial::space::Space,
};

/// What becomes of a reference to something that is not captured.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outside {
    Kept,
    Refused,
}

pub(super) struct Captured {
    pub(super) entries: Vec<NodeEntry>,
    /// That of each entry.
    pub(super) nodes: Vec<NodeId>,
    /// How many there are with those of instances.
    pub(super) count: usize,
}

struct Capture<'a, S: Space> {
    scene: &'a SceneIn<S>,
    types: Arc<Types>,
    amendments: Amendments,
    entries: Vec<NodeEntry>,
    nodes: Vec<NodeId>,
    /// The entry that each node is part of, and its key within that.
    spots: FxHashMap<NodeId, (usize, NodeKey)>,
    numbers: FxHashMap<ObjectId, (Arc<TypeInfo>, usize)>,
    /// An entry, a node within it, and that node's children.
    orders: Vec<(usize, NodeKey, Vec<NodeId>)>,
}

/// A node and all below it, or with `None` the whole scene under a bare root.
pub(super) fn capture<S: Space>(
    scene: &SceneIn<S>,
    root: Option<NodeId>,
    outside: Outside,
) -> Result<Captured, String> {
    // A level leaves out the nodes that are as its map has them. It is asked again for any that turn out to be referred to.
    let mut referenced = FxHashSet::default();
    loop {
        let (entries, nodes, spots, numbers, orders) = Default::default();
        let amendments = Amendments::gather(scene, root, referenced)?;
        let mut this =
            Capture { scene, types: scene.types(), amendments, entries, nodes, spots, numbers, orders };
        this.add_all(root)?;
        this.name_entries();
        let strays = this.link(outside);

        referenced = this.amendments.referenced;
        let known = referenced.len();
        let is_left_out = |node: NodeIn<S>| this.amendments.is_saved.get(&node.id()) == Some(&false);
        let can_be_added =
            |node: &NodeIn<S>| std::iter::successors(Some(*node), |it| it.parent()).any(is_left_out);
        referenced
            .extend(strays.iter().map(|(_, stray)| *stray).filter(can_be_added).map(|stray| stray.id()));
        if referenced.len() > known {
            continue;
        }

        return match strays.first().filter(|_| outside == Outside::Refused) {
            Some(&(node, stray)) => {
                Err(format!("{} refers to {}, which is not saved with it", describe(node), describe(stray)))
            }
            None => Ok(Captured { count: this.spots.len(), entries: this.entries, nodes: this.nodes }),
        };
    }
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
    read_part(scene, types, object, &|info, target, leaf| {
        Lost::read(scene, info, target, leaf).map(Readout::Value)
    })
}

fn read_part<S: Space>(
    scene: &SceneIn<S>,
    types: &Types,
    object: ObjectId,
    read: ReadProperty,
) -> Result<Part, String> {
    let (id, name) = scene.type_of(object).ok_or(Target::ABSENT)?;
    let info = types.of(id).ok_or_else(|| {
        format!("its {name} is not registered. Call `game.register`, or `set_saved(false)` on the node")
    })?;
    let properties = properties(info, Target::Object(object), read)
        .ok_or_else(|| format!("its {} is running a hook", info.name))?;
    Ok(Part { info: Arc::clone(info), number: 0, properties })
}

/// Those that are not as by default.
pub(super) fn properties(info: &TypeInfo, target: Target, read: ReadProperty) -> Option<Properties> {
    let mut properties = Properties::new();
    for (number, leaf) in info.leaves.iter().enumerate() {
        let Readout::Value(value) = read(info, target, number)? else { continue };
        properties.extend((!value.is_same(&leaf.default)).then_some((number, value)));
    }
    Some(properties)
}

impl<'a, S: Space> Capture<'a, S> {
    fn add_all(&mut self, root: Option<NodeId>) -> Result<(), String> {
        let scene = self.scene;
        let mut ahead = match root {
            Some(root) => Vec::from_iter(scene.node(root)),
            None => {
                self.push(NodeId::default(), None, Content::Own { settings: Vec::new(), parts: Vec::new() });
                scene.roots().filter(|&node| self.amendments.saves(node)).collect()
            }
        };
        ahead.reverse();
        while let Some(node) = ahead.pop() {
            if !self.spots.contains_key(&node.id()) {
                self.add(node)?;
            }
            let first = ahead.len();
            ahead.extend(node.children().filter(|&child| self.amendments.saves(child)));
            ahead[first..].reverse();
        }
        Ok(())
    }

    fn reader(&self) -> impl Fn(&TypeInfo, Target, usize) -> Option<Readout> {
        |info, target, leaf| match target {
            Target::Object(object)
                if self.amendments.partial.get(&object).is_some_and(|saved| !saved.contains(&leaf)) =>
            {
                Some(Readout::LeftOut)
            }
            _ => Lost::read_for_file(self.scene, info, target, leaf).map(Readout::Value),
        }
    }

    /// Puts the carriers of `node` after its own `parts`.
    fn add_carriers(&mut self, node: NodeIn<S>, parts: &mut Vec<Part>, least_number: usize) {
        let sleep = SavedSleep::of(self.scene, &self.types, node).map(|sleep| part_for(&self.types, &sleep));
        for carrier in self.amendments.carriers.remove(&node.id()).into_iter().flatten().chain(sleep) {
            parts.push(Part { number: Part::next_number(parts, &carrier.info).max(least_number), ..carrier });
        }
    }

    fn push(&mut self, node: NodeId, parent: Option<NodeId>, content: Content) {
        let spot = parent.and_then(|parent| self.spots.get(&parent).cloned());
        let lost_parent = spot.as_ref().and(Lost::parent_of(self.scene, node));
        let (parent, under) = spot.unwrap_or_default();
        let is_in_instance =
            self.entries.get(parent).is_some_and(|it| matches!(it.content, Content::Instance { .. }));
        let under = lost_parent.filter(|_| is_in_instance).cloned().unwrap_or(under);
        self.spots.insert(node, (self.entries.len(), NodeKey::default()));
        self.entries.push(NodeEntry { id: NodeKey::default(), parent, under, content });
        self.nodes.push(node);
    }

    fn add(&mut self, node: NodeIn<S>) -> Result<(), String> {
        let content = match node.get::<Instance>() {
            Some(instance) => self.instance(instance)?,
            None => {
                let mut parts = Vec::new();
                node.objects().try_for_each(|object| self.add_part(object, &mut parts, 0))?;
                self.add_carriers(node, &mut parts, 0);
                let settings = properties(&self.types.node, Target::Node(node.id()), &self.reader());
                Content::Own { settings: settings.unwrap_or_default(), parts }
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
        let part = read_part(self.scene, &self.types, object, &self.reader())
            .map_err(|cause| format!("{}: {cause}", place()))?;
        let number = Part::next_number(parts, &part.info).max(least_number);
        self.numbers.insert(object, (Arc::clone(&part.info), number));
        parts.push(Part { number, ..part });
        Ok(())
    }

    fn instance(&mut self, instance: &Instance) -> Result<Content, String> {
        let (scene, entry, intact) =
            (self.scene, self.entries.len(), instance.intact(self.scene, |node| self.amendments.saves(node)));
        let mut changes = instance
            .differences(scene, &intact, &self.reader())
            .ok_or("an object of an instance is running a hook")?;
        let members =
            instance.template.nodes.iter().zip(&instance.members).enumerate().filter(|it| intact[it.0]);
        self.spots
            .extend(members.clone().map(|(_, (node, member))| (member.node, (entry, node.key.clone()))));
        for (number, (blueprint, member)) in members {
            let Some(node) = scene.node(member.node) else { continue };
            let mut parts = Vec::from_iter(blueprint.parts.iter().map(Part::emptied));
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
            self.add_carriers(node, &mut parts, Address::ADDED);
            changes
                .added
                .extend(parts.drain(blueprint.parts.len()..).map(|part| (blueprint.key.clone(), part)));
            let children = node.children().filter(|&child| self.amendments.saves(child));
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

    /// For a dead handle that leads to what the prefab of a captured instance has lost.
    fn lost_address(&self, handle: Target) -> Option<Address> {
        let (root, address) = Lost::origin(self.scene, handle)?;
        let entry = &self.entries[self.spots.get(root)?.0];
        matches!(entry.content, Content::Instance { .. })
            .then(|| Address { node: entry.key(&address.node), ..address.clone() })
    }

    /// Turns handles into keys. For each that leads to a node which is not captured, it returns the node that has it and that node.
    fn link(&mut self, outside: Outside) -> Vec<(NodeIn<'a, S>, NodeIn<'a, S>)> {
        for (entry, key, children) in std::mem::take(&mut self.orders) {
            let keys = children
                .into_iter()
                .filter_map(|child| Some(self.address(Target::Node(child))?.node))
                .collect();
            if let Content::Instance { changes, .. } = &mut self.entries[entry].content {
                changes.order.push((key, keys));
            }
        }
        let scene = self.scene;
        let mut strays = Vec::new();
        for number in 0..self.entries.len() {
            // Addresses depend on whether an entry is an instance, so only the values are taken out.
            let mut values =
                Vec::from_iter(self.entries[number].content.values_mut().into_iter().map(std::mem::take));
            for value in &mut values {
                value.for_each_atom(&mut |atom| {
                    let Some(target) = Target::of(atom) else { return };
                    match (self.address(target).or_else(|| self.lost_address(target)), scene.node(target)) {
                        (Some(address), _) => *atom = Link::to(address),
                        (None, Some(stray)) => {
                            strays.extend(scene.node(self.nodes[number]).map(|node| (node, stray)))
                        }
                        (None, None) if outside == Outside::Refused => *atom = Value::None,
                        (None, None) => {}
                    }
                });
            }
            for (place, value) in self.entries[number].content.values_mut().into_iter().zip(values) {
                *place = value;
            }
        }
        strays
    }
}
