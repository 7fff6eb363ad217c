//! Instances of prefabs, and their overrides.

use std::{fmt, sync::Arc};

use super::{
    build::{self, Member},
    changes::{InstanceChanges, Override},
    document::{Content, NodeEntry, Prefab},
    part::Part,
    template::{AppliedChanges, Places, PropertyKey, Template},
};
use crate::{
    assets::Asset,
    base::copy_on_write::CopyOnWrite,
    data::reflect::{Address, Binding, PropertyError, Target, TypeInfo, Value},
    scene::{Component, Handle, NodeId, NodeIn, NodeRef, Registration, SceneIn},
    spatial::space::Space,
};

/// The component that ties a node, and the nodes that were made with it, to a [`Prefab`]. [Detaching](SceneIn::detach)
/// the component leaves them as plain nodes.
///
/// A property is overridden once it has been [set by its path](SceneIn::set_property), and also while anything else has
/// made it differ from the prefab's value. All other properties follow the prefab's file. A node that is moved to
/// another parent leaves the instance.
///
/// ```no_run
/// # use fanlight::prelude::*;
/// # fn setup(game: &mut Game) -> GameResult {
/// let prefab: Asset<Prefab> = game.assets.load("tank.ron")?;
/// let tank = game.scene.instantiate(&prefab);
///
/// game.scene.set_property(tank, "turret:rotation", 1.5)?;
/// assert!(game.scene.is_overridden(tank, "turret:rotation")?);
/// game.scene.revert(tank, "turret:rotation")?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Instance {
    pub(super) prefab: Asset<Prefab>,
    /// The version of the prefab's template that the nodes were last built from. Changes are measured against it.
    pub(super) template: Arc<Template>,
    /// The live counterpart of each node of `template`, by index.
    pub(super) members: CopyOnWrite<Vec<Member>>,
    /// The indices of `members`, sorted by their nodes.
    by_node: CopyOnWrite<Vec<usize>>,
    /// The explicit overrides, and the changes that have no target. Other overrides are found by comparing values.
    pub(super) outcome: CopyOnWrite<AppliedChanges>,
}

impl<S: Space> Component<S> for Instance {
    fn register(this: &mut Registration<Self>) {
        this.on_move(|instance, moved| {
            for Member { node, objects } in instance.members.iter_mut() {
                *node = moved.node(*node);
                objects.iter_mut().for_each(|(_, object)| *object = moved.object(*object));
            }
            instance.by_node.sort_unstable_by_key(|&number| instance.members[number].node);
        });
    }
}

/// The result of reading a property for a document.
pub(super) enum Readout {
    Value(Value),
    /// The property is not to be saved.
    LeftOut,
}

/// A callback that reads one leaf of a target. Returns `None` if the target is running a hook.
pub(super) type ReadProperty<'a> = &'a dyn Fn(&TypeInfo, Target, usize) -> Option<Readout>;

impl Instance {
    /// Returns the prefab that the instance follows.
    pub fn prefab(&self) -> &Asset<Prefab> {
        &self.prefab
    }

    /// Returns a short description of each change whose target the prefab no longer has. Such changes are saved with
    /// the instance, and apply again if the target comes back.
    pub fn orphans(&self) -> Vec<String> {
        self.outcome.orphans.describe()
    }

    pub(super) fn new(
        prefab: Asset<Prefab>,
        template: Arc<Template>,
        members: Vec<Member>,
        outcome: AppliedChanges,
    ) -> Self {
        let mut by_node = Vec::from_iter(0..members.len());
        by_node.sort_unstable_by_key(|&number| members[number].node);
        Self { prefab, template, members: members.into(), by_node: by_node.into(), outcome: outcome.into() }
    }

    /// Builds a new instance of the latest version of `prefab`, and returns its root.
    pub(super) fn spawn<S: Space>(scene: &mut SceneIn<S>, prefab: &Asset<Prefab>, parent: NodeId) -> NodeId {
        let mut prefab = prefab.clone();
        prefab.refresh();

        let template = Arc::clone(&prefab.compiled.template);
        let mut members = vec![Member::default(); template.nodes.len()];
        build::build(scene, &template, &template.nodes, &mut members, Some(parent));
        Self::new(prefab, template, members, AppliedChanges::default()).attach(scene)
    }

    /// Makes an instance of the nodes of `entry`, which have already been built as some of the `members` of a whole
    /// file.
    pub(super) fn adopt<S: Space>(
        scene: &mut SceneIn<S>,
        entry: &NodeEntry,
        places: &Places,
        outcome: AppliedChanges,
        members: &[Member],
    ) {
        let Content::Instance { prefab: Some(prefab), template, .. } = &entry.content else { return };
        let members = places
            .iter()
            .map(|place| place.map(|place| members[place].clone()).unwrap_or_default())
            .collect();

        let mut this = Self::new(prefab.clone(), Arc::clone(template), members, outcome);
        this.forget_added_objects();
        this.attach(scene);
    }

    /// Attaches the instance to its root node, and returns that node.
    fn attach<S: Space>(self, scene: &mut SceneIn<S>) -> NodeId {
        let root = self.members[0].node;
        if let Some(this) = scene.attach(root, self) {
            // An instance has no update to run.
            scene.sleep(this);
        }

        root
    }

    /// Removes from the members the objects that the instance has added. Those belong to the scene, and a reload must
    /// not take them for objects that the prefab has lost.
    pub(super) fn forget_added_objects(&mut self) {
        for (member, node) in self.members.iter_mut().zip(&self.template.nodes) {
            member.objects.retain(|(slot, _)| node.parts.iter().any(|part| part.slot() == *slot));
        }
    }

    /// Returns the address of a member's node and of each of its registered objects, including added ones.
    pub(super) fn addresses<S: Space>(&self, scene: &SceneIn<S>, number: usize) -> Vec<(Address, Target)> {
        let types = scene.types();
        let template_node = &self.template.nodes[number];
        let member = &self.members[number];
        let mut found =
            vec![(Address { node: template_node.key.clone(), object: None }, Target::Node(member.node))];

        // Added objects are numbered as a save would number them, so that a saved reference finds the same object.
        let mut parts = Vec::from_iter(template_node.parts.iter().map(Part::emptied));
        for (object, info, _) in scene.registered_on(member.node, &types) {
            let own = member.objects.iter().find(|own| own.1 == object).map(|((_, number), _)| *number);
            let number = own.unwrap_or_else(|| Part::next_number(&parts, info).max(Address::ADDED));
            let part = Part { info: Arc::clone(info), number, properties: Vec::new() };
            found.push((part.address(&template_node.key), Target::Object(object)));
            parts.extend(own.is_none().then_some(part));
        }

        found
    }

    /// Returns the node or object at an address of the prefab, if it exists.
    pub(super) fn find<S: Space>(&self, scene: &SceneIn<S>, address: &Address) -> Option<Target> {
        let mut known = self.addresses(scene, self.template.find(&address.node)?).into_iter();
        known
            .find(|(other, target)| other.slot() == address.slot() && target.is_in(scene))
            .map(|(_, target)| target)
    }

    /// Whether a member exists, and has the parent that the prefab gives it.
    fn is_in_place<S: Space>(&self, scene: &SceneIn<S>, number: usize) -> bool {
        let parent = self.template.nodes[number].parent.map(|parent| self.members[parent].node);
        scene
            .node(self.members[number].node)
            .is_some_and(|node| parent.is_none() || node.parent().map(|it| it.id()) == parent)
    }

    /// Whether a member still belongs to the instance. A member has left if it, or any member above it, has been given
    /// another parent.
    fn is_intact<S: Space>(&self, scene: &SceneIn<S>, number: usize) -> bool {
        let mut ancestry = std::iter::successors(Some(number), |&it| self.template.nodes[it].parent);
        ancestry.all(|it| self.is_in_place(scene, it))
    }

    /// Returns the index of the member whose node is `node`.
    fn number_of(&self, node: NodeId) -> Option<usize> {
        let place = self.by_node.binary_search_by_key(&node, |&number| self.members[number].node).ok()?;
        Some(self.by_node[place])
    }

    /// Returns, for each member, whether it still belongs to the instance: the member and all its ancestors are in
    /// place, and `count` accepts all of them but the root.
    pub(super) fn intact<S: Space>(
        &self,
        scene: &SceneIn<S>,
        count: impl Fn(NodeIn<S>) -> bool,
    ) -> Vec<bool> {
        // Parents come before their children, so each parent's answer is already known.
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

    /// Returns the members, with an empty one for each that is not intact. The prefab's references are resolved against
    /// these, because they do not follow a node out of the instance.
    fn remaining(&self, intact: &[bool]) -> Vec<Member> {
        self.members
            .iter()
            .zip(intact)
            .map(|(member, &is_intact)| if is_intact { member.clone() } else { Member::default() })
            .collect()
    }

    /// Whether the children that a member has from the prefab come first among `children`, in the prefab's order.
    pub(super) fn is_in_order(
        &self,
        number: usize,
        intact: &[bool],
        mut children: impl Iterator<Item = NodeId>,
    ) -> bool {
        let own = self.template.nodes[number].children.iter().filter(|&&child| intact[child]);
        own.map(|&child| self.members[child].node).all(|child| children.next() == Some(child))
    }

    /// Returns the instance's overrides and removals, and its orphaned changes. Returns `None` if one of its objects is
    /// running a hook.
    ///
    /// Game code writes to objects directly, so overrides are found by comparing every property with the template.
    pub(super) fn differences<S: Space>(
        &self,
        scene: &SceneIn<S>,
        intact: &[bool],
        read: ReadProperty,
    ) -> Option<InstanceChanges> {
        let types = scene.types();
        let members = self.remaining(intact);
        let mut changes = InstanceChanges::default();

        for (number, node) in self.template.nodes.iter().enumerate() {
            let itself = Address { node: node.key.clone(), object: None };
            if !intact[number] {
                // Only the top of a removed subtree is listed.
                changes.removed.extend(node.parent.is_some_and(|parent| intact[parent]).then_some(itself));
                continue;
            }

            let parts = node.parts.iter().map(|part| (part.address(&node.key), &part.properties));
            for (address, properties) in [(itself, &node.settings)].into_iter().chain(parts) {
                let info = address.info(&types);
                let slot = address.slot();
                let Some(target) = self.members[number].target(scene, slot) else {
                    changes.removed.push(address);
                    continue;
                };

                for leaf in 0..info.leaves.len() {
                    let Readout::Value(value) = read(info, target, leaf)? else { continue };
                    let inherited = info.value_in(properties, leaf);
                    // An edited texture is still the same asset as the prefab's, so comparing values would miss it.
                    if self.outcome.explicit_overrides.contains(&(number, slot, leaf))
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

    /// Returns the instance that a property belongs to, and the property's key within it. A property of an added node
    /// or object has no owner.
    fn owner<S: Space>(scene: &SceneIn<S>, binding: &Binding) -> Option<(Handle<Self>, PropertyKey)> {
        let node = scene.node(binding.target)?;
        let handle = node.lineage().find_map(|it| it.handles::<Self>().next())?;
        let this = scene.get(handle)?;
        let number = this.number_of(node.id()).filter(|&number| this.is_intact(scene, number))?;

        let slot = match binding.target {
            Target::Node(_) => None,
            Target::Object(object) => Some(this.members[number].objects.iter().find(|it| it.1 == object)?.0),
        };
        Some((handle, (number, slot, binding.leaf)))
    }

    /// Returns the value that the prefab gives a property.
    fn inherited<S: Space>(
        &self,
        scene: &SceneIn<S>,
        binding: &Binding,
        (number, slot, leaf): PropertyKey,
    ) -> Value {
        let node = &self.template.nodes[number];
        let properties = node
            .parts
            .iter()
            .find(|part| Some(part.slot()) == slot)
            .map_or(&node.settings, |part| &part.properties);

        // The prefab's references do not follow a node out of the instance.
        let target = |number: usize, slot| {
            self.members[number].target(scene, slot).filter(|_| self.is_intact(scene, number))
        };
        build::resolve_with(&self.template, binding.info.value_in(properties, leaf), target).into_owned()
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance").field("nodes", &self.members.len()).finish_non_exhaustive()
    }
}

/// # Changing properties
impl<S: Space> SceneIn<S> {
    /// Writes the [property](Self::property) at `path`, which starts from `node`. In an [`Instance`] the property
    /// becomes an override, even if the prefab has the same value.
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
        let node = node.into();
        let failure = PropertyError::at(path);
        let binding = Binding::new(self, node, path).map_err(&failure)?;
        binding
            .prepare(self, node, &value.into())
            .and_then(|value| binding.write(self, &value))
            .map_err(failure)?;

        if let Some((instance, property)) = Instance::owner(self, &binding)
            && let Some(instance) = self.get_mut(instance)
        {
            instance.outcome.explicit_overrides.insert(property);
        }

        Ok(())
    }

    /// Whether a property overrides its prefab's value. Always false for a property that is not part of an
    /// [`Instance`].
    ///
    /// # Errors
    /// If there is no such property.
    pub fn is_overridden(&self, node: impl Into<NodeRef>, path: &str) -> Result<bool, PropertyError> {
        let binding = Binding::new(self, node.into(), path).map_err(PropertyError::at(path))?;
        let value = binding.info.read(self, binding.target, binding.leaf);

        Ok(Instance::owner(self, &binding)
            .and_then(|(instance, property)| Some((self.get(instance)?, property)))
            .is_some_and(|(instance, property)| {
                instance.outcome.explicit_overrides.contains(&property)
                    || value
                        .is_some_and(|value| !value.is_same(&instance.inherited(self, &binding, property)))
            }))
    }

    /// Gives a property its prefab's value, and makes it follow the prefab again. Reverting one component of a vector
    /// or a color reverts the whole value.
    ///
    /// # Errors
    /// If there is no such property, or it is not part of an [`Instance`].
    pub fn revert(&mut self, node: impl Into<NodeRef>, path: &str) -> Result<(), PropertyError> {
        let failure = PropertyError::at(path);
        let binding = Binding::new(self, node.into(), path).map_err(&failure)?;
        let owner = Instance::owner(self, &binding).and_then(|(handle, property)| {
            Some((handle, property, self.get(handle)?.inherited(self, &binding, property)))
        });
        let (instance, property, value) =
            owner.ok_or_else(|| failure("it does not come from a prefab".into()))?;

        binding.info.write(self, binding.target, binding.leaf, &value).map_err(failure)?;
        if let Some(instance) = self.get_mut(instance) {
            instance.outcome.explicit_overrides.remove(&property);
        }

        Ok(())
    }
}
