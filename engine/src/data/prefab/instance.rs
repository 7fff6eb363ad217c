//! Instances, and their overrides.

use std::{fmt, sync::Arc};

use super::{
    Prefab,
    build::{self, Member},
    document::{Content, InstanceChanges, NodeEntry, Override, Part},
    template::{Mark, Outcome, Places, Template},
};
use crate::{
    assets::Asset,
    data::reflect::{Address, Binding, PropertyError, Target, TypeInfo, Value},
    scene::{Component, Handle, NodeId, NodeIn, NodeRef, SceneIn},
    spatial::space::Space,
};

/// What ties a node, and those that were made with it, to a [`Prefab`]. [Detach](SceneIn::detach) it, and they are plain nodes.
///
/// A property is overridden once it has been [set by its path](SceneIn::set_property), and also while anything else has made it
/// differ from the prefab's. The rest follow the prefab's file. A node that is moved to another parent leaves the instance.
pub struct Instance {
    pub(super) prefab: Asset<Prefab>,
    pub(super) template: Arc<Template>,
    /// One for each node of that.
    pub(super) members: Vec<Member>,
    pub(super) outcome: Outcome,
}

impl<S: Space> Component<S> for Instance {}

/// What reading a property for a document gives.
pub(super) enum Readout {
    Value(Value),
    /// The property is not to be saved.
    LeftOut,
}

/// Reads one leaf of a target. It gives `None` if that is running a hook.
pub(super) type ReadProperty<'a> = &'a dyn Fn(&TypeInfo, Target, usize) -> Option<Readout>;

impl Instance {
    /// The file that it follows.
    pub fn prefab(&self) -> &Asset<Prefab> {
        &self.prefab
    }

    /// A few words on each of its changes whose target the prefab no longer has. They are saved with it, and apply again if
    /// the target comes back.
    pub fn orphans(&self) -> Vec<String> {
        self.outcome.orphans.describe()
    }

    pub(super) fn spawn<S: Space>(scene: &mut SceneIn<S>, prefab: &Asset<Prefab>, parent: NodeId) -> NodeId {
        let mut prefab = prefab.clone();
        prefab.refresh();
        let template = Arc::clone(&prefab.compiled.template);
        let mut members = vec![Member::default(); template.nodes.len()];
        build::build(scene, &template, &template.nodes, &mut members, Some(parent));
        Self { prefab, template, members, outcome: Outcome::default() }.attach(scene)
    }

    /// For the nodes of `entry`, which have been built as the `members` of a whole file.
    pub(super) fn adopt<S: Space>(
        scene: &mut SceneIn<S>,
        entry: &NodeEntry,
        places: &Places,
        outcome: Outcome,
        members: &[Member],
    ) {
        let Content::Instance { prefab: Some(prefab), template, .. } = &entry.content else { return };
        let members = places
            .iter()
            .map(|place| place.map(|place| members[place].clone()).unwrap_or_default())
            .collect();

        let mut this = Self { prefab: prefab.clone(), template: Arc::clone(template), members, outcome };
        this.forget_added_objects();
        this.attach(scene);
    }

    fn attach<S: Space>(self, scene: &mut SceneIn<S>) -> NodeId {
        let root = self.members[0].node;
        scene.attach(root, self).into_iter().for_each(|this| scene.sleep(this));
        root
    }

    /// They are the scene's own, and not the prefab's.
    pub(super) fn forget_added_objects(&mut self) {
        for (member, node) in self.members.iter_mut().zip(&self.template.nodes) {
            member.objects.retain(|(slot, _)| node.parts.iter().any(|part| part.slot() == *slot));
        }
    }

    /// A member and each of its registered objects, added ones too, by their addresses.
    pub(super) fn addresses<S: Space>(&self, scene: &SceneIn<S>, number: usize) -> Vec<(Address, Target)> {
        let types = scene.types();
        let blueprint = &self.template.nodes[number];
        let member = &self.members[number];
        let mut found =
            vec![(Address { node: blueprint.key.clone(), object: None }, Target::Node(member.node))];

        let mut parts = Vec::from_iter(blueprint.parts.iter().map(Part::emptied));
        for (object, info, _) in scene.registered_on(member.node, &types) {
            let own = member.objects.iter().find(|own| own.1 == object).map(|((_, number), _)| *number);
            let number = own.unwrap_or_else(|| Part::next_number(&parts, info).max(Address::ADDED));
            let part = Part { info: Arc::clone(info), number, properties: Vec::new() };
            found.push((part.address(&blueprint.key), Target::Object(object)));
            parts.extend(own.is_none().then_some(part));
        }
        found
    }

    /// What is at an address of its prefab, if that is alive.
    pub(super) fn find<S: Space>(&self, scene: &SceneIn<S>, address: &Address) -> Option<Target> {
        let mut known = self.addresses(scene, self.template.find(&address.node)?).into_iter();
        known
            .find(|(other, target)| other.slot() == address.slot() && target.is_in(scene))
            .map(|(_, target)| target)
    }

    /// Whether a member is alive, and under the one that the prefab has it under.
    fn is_in_place<S: Space>(&self, scene: &SceneIn<S>, number: usize) -> bool {
        let parent = self.template.nodes[number].parent.map(|parent| self.members[parent].node);
        scene
            .node(self.members[number].node)
            .is_some_and(|node| parent.is_none() || node.parent().map(|it| it.id()) == parent)
    }

    /// For each member, whether it and all above it are in place, and all of those but the root `count`.
    pub(super) fn intact<S: Space>(
        &self,
        scene: &SceneIn<S>,
        count: impl Fn(NodeIn<S>) -> bool,
    ) -> Vec<bool> {
        let mut intact: Vec<bool> = Vec::new();
        for (number, node) in self.template.nodes.iter().enumerate() {
            intact.push(
                node.parent.is_none_or(|parent| {
                    intact[parent] && scene.node(self.members[number].node).is_some_and(&count)
                }) && self.is_in_place(scene, number),
            );
        }
        intact
    }

    /// For the prefab's references, which do not follow a node out of the instance.
    fn remaining(&self, intact: &[bool]) -> Vec<Member> {
        self.members
            .iter()
            .zip(intact)
            .map(|(member, &is_intact)| if is_intact { member.clone() } else { Member::default() })
            .collect()
    }

    /// Whether a member's own children come first, in the prefab's order.
    pub(super) fn is_in_order(
        &self,
        number: usize,
        intact: &[bool],
        mut children: impl Iterator<Item = NodeId>,
    ) -> bool {
        let own = self.template.nodes[number].children.iter().filter(|&&child| intact[child]);
        own.map(|&child| self.members[child].node).all(|child| children.next() == Some(child))
    }

    /// What is overridden and what is removed, orphans included. `None` if one of its objects is running a hook.
    pub(super) fn differences<S: Space>(
        &self,
        scene: &SceneIn<S>,
        intact: &[bool],
        read: ReadProperty,
    ) -> Option<InstanceChanges> {
        let (types, mut changes, members) =
            (scene.types(), InstanceChanges::default(), self.remaining(intact));
        for (number, node) in self.template.nodes.iter().enumerate() {
            let itself = Address { node: node.key.clone(), object: None };
            if !intact[number] {
                changes.removed.extend(node.parent.is_some_and(|parent| intact[parent]).then_some(itself));
                continue;
            }
            let parts = node.parts.iter().map(|part| (part.address(&node.key), &part.properties));
            for (address, properties) in [(itself, &node.settings)].into_iter().chain(parts) {
                let (info, slot) = (address.info(&types), address.slot());
                let Some(target) = self.members[number].target(scene, slot) else {
                    changes.removed.push(address);
                    continue;
                };
                for leaf in 0..info.leaves.len() {
                    let Readout::Value(value) = read(info, target, leaf)? else { continue };
                    let inherited = info.value_in(properties, leaf);
                    if self.outcome.marks.contains(&(number, slot, leaf))
                        || value.has_edits()
                        || !value.is_same(&build::resolve(scene, (&self.template, &members), inherited))
                    {
                        changes.overrides.push(Override {
                            address: address.clone(),
                            info: Arc::clone(info),
                            leaf,
                            value,
                        });
                    }
                }
            }
        }
        changes.extend(self.outcome.orphans.clone());
        Some(changes)
    }

    /// The instance that a property belongs to, and which of its properties it is.
    fn owner<S: Space>(scene: &SceneIn<S>, binding: &Binding) -> Option<(Handle<Self>, Mark)> {
        let node = scene.node(binding.target)?;
        let handle =
            std::iter::successors(Some(node), |it| it.parent()).find_map(|it| it.handles::<Self>().next())?;
        let this = scene.get(handle)?;
        let number = this.members.iter().position(|member| member.node == node.id())?;
        std::iter::successors(Some(number), |&it| this.template.nodes[it].parent)
            .all(|it| this.is_in_place(scene, it))
            .then_some(())?;
        let slot = match binding.target {
            Target::Node(_) => None,
            Target::Object(object) => Some(this.members[number].objects.iter().find(|it| it.1 == object)?.0),
        };
        Some((handle, (number, slot, binding.leaf)))
    }

    fn inherited<S: Space>(
        &self,
        scene: &SceneIn<S>,
        binding: &Binding,
        (number, slot, leaf): Mark,
    ) -> Value {
        let node = &self.template.nodes[number];
        let properties = node
            .parts
            .iter()
            .find(|part| Some(part.slot()) == slot)
            .map_or(&node.settings, |part| &part.properties);
        let members = self.remaining(&self.intact(scene, |_| true));
        build::resolve(scene, (&self.template, &members), binding.info.value_in(properties, leaf))
            .into_owned()
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance").field("nodes", &self.members.len()).finish_non_exhaustive()
    }
}

/// # Changing properties
impl<S: Space> SceneIn<S> {
    /// Writes the [property](Self::property) at `path` from `node`. In an [`Instance`] it is then an override, even if the
    /// prefab has the same value.
    ///
    /// Text can stand for a color, a plain variant, the name of an asset, or the path from `node` to another.
    ///
    /// # Errors
    /// If there is no such property, or it cannot take the value. Nothing is changed.
    pub fn set_property(
        &mut self,
        node: impl Into<NodeRef>,
        path: &str,
        value: impl Into<Value>,
    ) -> Result<(), PropertyError> {
        let (node, failure) = (node.into(), PropertyError::at(path));
        let binding = Binding::new(self, node, path).map_err(&failure)?;
        binding
            .prepare(self, node, &value.into())
            .and_then(|value| binding.write(self, &value))
            .map_err(failure)?;
        if let Some((instance, mark)) = Instance::owner(self, &binding) {
            self.get_mut(instance).map(|instance| instance.outcome.marks.insert(mark));
        }
        Ok(())
    }

    /// Whether a property is an override. One that is not part of an [`Instance`] never is.
    ///
    /// # Errors
    /// If there is no such property.
    pub fn is_overridden(&self, node: impl Into<NodeRef>, path: &str) -> Result<bool, PropertyError> {
        let binding = Binding::new(self, node.into(), path).map_err(PropertyError::at(path))?;
        let value = binding.info.read(self, binding.target, binding.leaf);
        Ok(Instance::owner(self, &binding)
            .and_then(|(instance, mark)| Some((self.get(instance)?, mark)))
            .is_some_and(|(instance, mark)| {
                instance.outcome.marks.contains(&mark)
                    || value.is_some_and(|value| !value.is_same(&instance.inherited(self, &binding, mark)))
            }))
    }

    /// Gives a property its prefab's value, and has it follow the prefab again. A part of a vector or a color takes the rest along.
    ///
    /// # Errors
    /// If there is no such property, or it is not part of an [`Instance`].
    pub fn revert(&mut self, node: impl Into<NodeRef>, path: &str) -> Result<(), PropertyError> {
        let failure = PropertyError::at(path);
        let binding = Binding::new(self, node.into(), path).map_err(&failure)?;
        let owner = Instance::owner(self, &binding).and_then(|(handle, mark)| {
            Some((handle, mark, self.get(handle)?.inherited(self, &binding, mark)))
        });
        let (instance, mark, value) =
            owner.ok_or_else(|| failure("it does not come from a prefab".into()))?;
        binding.info.write(self, binding.target, binding.leaf, &value).map_err(failure)?;
        self.get_mut(instance).map(|instance| instance.outcome.marks.remove(&mark));
        Ok(())
    }
}
