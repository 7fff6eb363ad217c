//! Capturing a live scene as a document, to save or clone it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    amendments::{Amendments, part_for},
    document::{Content, NodeEntry},
    ids::{FileIds, Ids},
    instance::{Instance, ReadProperty, Readout},
    lost::LostTargets,
    part::{NodeKey, Part},
    sleep::SavedSleep,
};
use crate::{
    data::reflect::{Address, Link, Properties, Target, TypeInfo, Types, Value},
    scene::{NodeId, NodeIn, ObjectId, SceneIn},
    spatial::space::Space,
};

/// The treatment of a reference to a node or object that is not captured.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outside {
    /// The handle stays as it is. A clone is in the same scene, where the handle is still valid.
    Kept,
    /// The capture fails, because a file cannot hold the handle.
    Refused,
}

/// A captured document, and the nodes that it came from.
pub(super) struct Captured {
    pub(super) entries: Vec<NodeEntry>,
    /// The live node of each entry.
    pub(super) nodes: Vec<NodeId>,
    /// The number of nodes, including those inside instances.
    pub(super) count: usize,
}

/// The state of one attempt at a capture.
struct Capture<'a, S: Space> {
    scene: &'a SceneIn<S>,
    types: Arc<Types>,
    amendments: Amendments,
    entries: Vec<NodeEntry>,
    nodes: Vec<NodeId>,
    /// The index of the entry that each node is part of, and the node's key within that entry.
    locations: FxHashMap<NodeId, (usize, NodeKey)>,
    /// The type and number of each captured object, for the addresses of references to it.
    numbers: FxHashMap<ObjectId, (Arc<TypeInfo>, usize)>,
    /// The nodes of instances whose children are reordered: an entry, a key within it, and that node's children. They
    /// become keys once every entry has its id.
    orders: Vec<(usize, NodeKey, Vec<NodeId>)>,
}

/// Captures a node and its descendants. With no `root`, captures the whole scene under a bare root.
pub(super) fn capture<S: Space>(
    scene: &SceneIn<S>,
    root: Option<NodeId>,
    outside: Outside,
) -> Result<Captured, String> {
    // A level leaves out the nodes that are unchanged from its map. If any of those turns out to be referred to, the
    // capture is repeated with it included. The set only grows, so the loop ends.
    let mut referenced = FxHashSet::default();
    loop {
        let amendments = Amendments::gather(scene, root, referenced)?;
        let mut this = Capture {
            scene,
            types: scene.types(),
            amendments,
            entries: Vec::new(),
            nodes: Vec::new(),
            locations: FxHashMap::default(),
            numbers: FxHashMap::default(),
            orders: Vec::new(),
        };

        this.add_all(root)?;
        this.name_entries();
        let strays = this.link(outside);

        referenced = this.amendments.referenced;
        let known = referenced.len();
        let is_left_out = |node: NodeIn<S>| this.amendments.is_saved.get(&node.id()) == Some(&false);
        let can_be_added = |node: &NodeIn<S>| node.lineage().any(is_left_out);
        referenced
            .extend(strays.iter().map(|(_, stray)| *stray).filter(can_be_added).map(|stray| stray.id()));
        if referenced.len() > known {
            continue;
        }

        return match strays.first().filter(|_| outside == Outside::Refused) {
            Some(&(node, stray)) => {
                Err(format!("{} refers to {}, which is not saved with it", describe(node), describe(stray)))
            }
            None => Ok(Captured { count: this.locations.len(), entries: this.entries, nodes: this.nodes }),
        };
    }
}

/// Returns the words by which error messages name a node.
pub(super) fn describe<S: Space>(node: NodeIn<S>) -> String {
    if node.name().is_empty() && node.parent().is_none() {
        "an unnamed node".into()
    } else {
        format!("node {:?}", node.path())
    }
}

/// Captures one object, numbered as the first of its type.
pub(super) fn part<S: Space>(scene: &SceneIn<S>, types: &Types, object: ObjectId) -> Result<Part, String> {
    read_part(scene, types, object, &|info, target, leaf| {
        LostTargets::read(scene, info, target, leaf).map(Readout::Value)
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

/// Returns the target's properties that differ from their defaults, or `None` if the target is running a hook.
pub(super) fn properties(info: &TypeInfo, target: Target, read: ReadProperty) -> Option<Properties> {
    let mut properties = Properties::new();
    for (number, leaf) in info.leaves.iter().enumerate() {
        let Readout::Value(value) = read(info, target, number)? else { continue };
        properties.extend((!value.is_same(&leaf.default)).then_some((number, value)));
    }

    Some(properties)
}

impl<'a, S: Space> Capture<'a, S> {
    /// Adds every saved node, depth first.
    fn add_all(&mut self, root: Option<NodeId>) -> Result<(), String> {
        let scene = self.scene;
        let mut pending = match root {
            Some(root) => Vec::from_iter(scene.node(root)),
            None => {
                self.push(NodeId::default(), None, Content::Own { settings: Vec::new(), parts: Vec::new() });
                scene.roots().filter(|&node| self.amendments.saves(node)).collect()
            }
        };
        pending.reverse();
        while let Some(node) = pending.pop() {
            // The members of an instance were added with its root. They are still visited, for the children that the
            // game has put under them.
            if !self.locations.contains_key(&node.id()) {
                self.add(node)?;
            }

            let first = pending.len();
            pending.extend(node.children().filter(|&child| self.amendments.saves(child)));
            pending[first..].reverse();
        }

        Ok(())
    }

    /// Returns the callback that reads properties as they are to be saved.
    fn reader(&self) -> impl Fn(&TypeInfo, Target, usize) -> Option<Readout> {
        |info, target, leaf| match target {
            Target::Object(object)
                if self.amendments.partial.get(&object).is_some_and(|saved| !saved.contains(&leaf)) =>
            {
                Some(Readout::LeftOut)
            }
            _ => LostTargets::read_for_file(self.scene, info, target, leaf).map(Readout::Value),
        }
    }

    /// Appends the carriers of `node` to its own `parts`.
    fn add_carriers(&mut self, node: NodeIn<S>, parts: &mut Vec<Part>, least_number: usize) {
        let sleep = SavedSleep::of(self.scene, &self.types, node).map(|sleep| part_for(&self.types, &sleep));
        for carrier in self.amendments.carriers.remove(&node.id()).into_iter().flatten().chain(sleep) {
            parts.push(Part { number: Part::next_number(parts, &carrier.info).max(least_number), ..carrier });
        }
    }

    /// Adds the entry for `node`.
    fn push(&mut self, node: NodeId, parent: Option<NodeId>, content: Content) {
        let location = parent.and_then(|parent| self.locations.get(&parent).cloned());
        let lost_parent = location.as_ref().and(LostTargets::parent_of(self.scene, node));
        let (parent, under) = location.unwrap_or_default();

        // A stray is saved under its lost parent, so that it goes back there if the prefab regains that node.
        let is_in_instance =
            self.entries.get(parent).is_some_and(|it| matches!(it.content, Content::Instance { .. }));
        let under = lost_parent.filter(|_| is_in_instance).cloned().unwrap_or(under);

        self.locations.insert(node, (self.entries.len(), NodeKey::default()));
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

    /// Captures an instance as its prefab and its changes.
    fn instance(&mut self, instance: &Instance) -> Result<Content, String> {
        let scene = self.scene;
        let entry = self.entries.len();

        // A member that is not saved counts as removed, as a destroyed one does.
        let intact = instance.intact(scene, |node| self.amendments.saves(node));
        let mut changes = instance
            .differences(scene, &intact, &self.reader())
            .ok_or("an object of an instance is running a hook")?;

        let members =
            instance.template.nodes.iter().zip(instance.members.iter()).enumerate().filter(|it| intact[it.0]);
        self.locations
            .extend(members.clone().map(|(_, (node, member))| (member.node, (entry, node.key.clone()))));

        for (number, (template_node, member)) in members {
            let Some(node) = scene.node(member.node) else { continue };
            // The prefab's objects come first, as empty placeholders, so that whatever follows them has been added.
            let mut parts = Vec::from_iter(template_node.parts.iter().map(Part::emptied));
            for object in node.objects().filter(|&object| scene.downcast::<Instance>(object).is_none()) {
                let own = member.objects.iter().find(|own| own.1 == object);
                match own.and_then(|own| parts.iter().find(|part| part.slot() == own.0)) {
                    Some(own) => _ = self.numbers.insert(object, (Arc::clone(&own.info), own.number)),
                    None => self.add_part(object, &mut parts, Address::ADDED)?,
                }
            }

            self.add_carriers(node, &mut parts, Address::ADDED);
            changes.added.extend(
                parts.drain(template_node.parts.len()..).map(|part| (template_node.key.clone(), part)),
            );

            let children = node.children().filter(|&child| self.amendments.saves(child));
            let children = Vec::from_iter(children.map(|child| child.id()));
            if !instance.is_in_order(number, &intact, children.iter().copied()) {
                self.orders.push((entry, template_node.key.clone(), children));
            }
        }

        Ok(Content::Instance {
            prefab: Some(instance.prefab.clone()),
            template: Arc::clone(&instance.template),
            changes,
        })
    }

    /// Gives each entry its id.
    fn name_entries(&mut self) {
        let mut ids = Ids::new(&self.entries[0]);
        ids.last_number = FileIds::last_number(self.scene);

        // Nodes keep the ids that they already have. If two have the same id, the one that has had it longer keeps it.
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

    /// Returns the address of a captured node or object in the document.
    fn address(&self, target: Target) -> Option<Address> {
        let (entry, key) = self.locations.get(&self.scene.node(target)?.id())?;
        let object =
            if let Target::Object(object) = target { Some(self.numbers.get(&object)?.clone()) } else { None };
        Some(Address { node: self.entries[*entry].key(key), object })
    }

    /// Returns the address for a dead handle whose target the prefab of a captured instance has lost.
    fn lost_address(&self, handle: Target) -> Option<Address> {
        let (root, address) = LostTargets::origin(self.scene, handle)?;
        let entry = &self.entries[self.locations.get(root)?.0];
        matches!(entry.content, Content::Instance { .. })
            .then(|| Address { node: entry.key(&address.node), ..address.clone() })
    }

    /// Replaces handles with links. For each handle to a node that is not captured, returns the node that holds the
    /// handle and the node that it leads to.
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
