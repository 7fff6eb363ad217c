//! Putting the nodes of a file, or a copy of live nodes, into a scene.

use std::{borrow::Cow, sync::Arc};

use fanlight_render::{Texture, internal::TextureInternal as _};

use super::{
    build::{self, Member},
    capture::{self, Outside},
    document::{BASE, Prefab},
    ids::FileIds,
    instance::Instance,
    lost::LostTargets,
    part::values_mut,
    save::{LoadedComments, SaveError},
    template::TemplateNode,
};
use crate::{
    assets::Asset,
    data::reflect::{Address, Link, Target, Value},
    scene::{NodeId, NodeRef, SceneIn},
    spatial::space::Space,
};

/// # Prefabs and clones
impl<S: Space> SceneIn<S> {
    /// Makes an [`Instance`] of a prefab on a new top-level node, and returns that node. The instance follows changes
    /// to the prefab's file, and is saved as a reference to the file.
    pub fn instantiate(&mut self, prefab: &Asset<Prefab>) -> NodeId {
        Instance::spawn(self, prefab, NodeId::default())
    }

    /// Makes an [`Instance`] of a prefab on a new child of `parent`, and returns that child. Returns `None` if the
    /// parent is gone.
    pub fn instantiate_under(
        &mut self,
        parent: impl Into<NodeRef>,
        prefab: &Asset<Prefab>,
    ) -> Option<NodeId> {
        let parent = self.node(parent)?.id();
        Some(Instance::spawn(self, prefab, parent))
    }

    /// Adds a file's nodes as the scene's own, to be changed and [saved](Self::save) again. Instances in the file stay
    /// instances. If the file has physics settings, the scene takes those too.
    ///
    /// Returns the new top-level nodes: the file's root, or the root's children if the root has no settings or objects,
    /// as in a saved whole scene.
    pub fn load(&mut self, file: &Asset<Prefab>) -> Vec<NodeId> {
        let mut file = file.clone();
        file.refresh();

        let Prefab { entries, compiled, last_number, physics, comments, .. } = &*file;
        let is_bare = entries[0].is_bare();
        let members = file.add_to(self, (!is_bare).then_some(NodeId::default()));

        if let Some((info, settings)) = self.types().physics.as_ref().zip(physics.as_ref()) {
            for leaf in 0..info.leaves.len() {
                build::write(
                    self,
                    info,
                    Target::Node(NodeId::default()),
                    leaf,
                    info.value_in(settings, leaf),
                );
            }
        }

        self.services.insert(LoadedComments(Arc::clone(comments)));

        let nodes = (0..entries.len()).map(|entry| file.node_of(entry, &members));
        FileIds::note(self, nodes.zip(entries).skip(is_bare.into()), *last_number);
        let tops = if is_bare { &compiled.template.nodes[0].children[..] } else { &[0] };
        tops.iter().map(|&top| members[top].node).collect()
    }

    /// Copies a node and its descendants, and returns the copy, which becomes the node's last sibling. References
    /// within the subtree lead to the copies, and other references are unchanged. The copy of an instance is an
    /// instance.
    ///
    /// # Errors
    /// If the node is gone, or an object there is not registered or is running its hook. Nothing is made.
    pub fn clone_node(&mut self, node: impl Into<NodeRef>) -> Result<NodeId, SaveError> {
        let failure = |cause: String| SaveError { path: None, cause };
        let node = self.node(node).ok_or_else(|| failure("it is gone".into()))?;
        let parent = node.parent().map_or_else(NodeId::default, |parent| parent.id());

        let entries = capture::capture(self, Some(node.id()), Outside::Kept).map_err(failure)?.entries;
        let is_saved = node.is_saved();
        let copy = Prefab::new(entries).add_to(self, Some(parent))[0].node;
        self.node_mut(copy).expect("it is new").set_saved(is_saved);
        Ok(copy)
    }
}

impl Prefab {
    /// Builds the prefab's nodes as the scene's own. `parent` has the meaning that [`build::build`] gives it.
    fn add_to<S: Space>(&self, scene: &mut SceneIn<S>, parent: Option<NodeId>) -> Vec<Member> {
        let compiled = &self.compiled;
        let mut members = vec![Member::default(); compiled.template.nodes.len()];
        build::build(scene, &compiled.template, &self.nodes_as_saved(), &mut members, parent);

        for (entry, outcome) in &compiled.outcomes {
            let mut outcome = outcome.clone();
            outcome.orphans.values_mut().for_each(|value| self.resolve(scene, &members, value));
            Instance::adopt(scene, &self.entries[*entry], &compiled.places[*entry], outcome, &members);
        }

        for &stray in &compiled.strays {
            let entry = &self.entries[stray];
            LostTargets::note_stray(
                scene,
                self.node_of(stray, &members),
                self.node_of(entry.parent, &members),
                entry.under.clone(),
            );
        }

        // The links that compiling had to cut become dead handles, which recover if their targets come back.
        let types = scene.types();
        for ((number, slot, leaf), value) in &compiled.dangling_links {
            let info = slot.and_then(|(id, _)| types.of(id));
            let Some((target, info)) = members[*number].target(scene, *slot).zip(info) else { continue };
            let mut value = value.clone();
            self.resolve(scene, &members, &mut value);
            build::write(scene, info, target, *leaf, &value);
        }

        members
    }

    /// Returns the live node of an entry.
    fn node_of(&self, entry: usize, members: &[Member]) -> NodeId {
        self.compiled.places[entry][0].map_or_else(NodeId::default, |place| members[place].node)
    }

    /// Replaces each link with a handle. A link to something that an instance's prefab lacks gets a dead handle that
    /// can be recovered later.
    fn resolve<S: Space>(&self, scene: &mut SceneIn<S>, members: &[Member], value: &mut Value) {
        Link::replace_in(value, |address| {
            let place = self.compiled.template.locate(address);
            if let Some(target) = place.and_then(|(number, slot)| members[number].target(scene, slot)) {
                return target.to_value();
            }

            let (id, inner) = address.node.split_once('/').unwrap_or((&address.node, ""));
            let mut instances = self.compiled.outcomes.iter().map(|(entry, _)| *entry);
            let instance =
                instances.find(|&entry| *self.entries[entry].id == *id || (entry == 0 && id == BASE));
            instance.map_or(Value::None, |entry| {
                let address = Address { node: inner.into(), ..address.clone() };
                LostTargets::placeholder(scene, self.node_of(entry, members), address).to_value()
            })
        });
    }

    /// Returns the template's nodes, with a fresh texture in place of each embedded one that a scene has edited since
    /// loading.
    fn nodes_as_saved(&self) -> Cow<'_, [TemplateNode]> {
        let mut nodes = Cow::Borrowed(&self.compiled.template.nodes[..]);
        for (texture, image) in self.images.iter().filter(|(texture, _)| texture.is_edited()) {
            let edited = Value::from(texture.clone());
            let fresh = Value::from(Texture::new((**image).clone()));
            for value in
                nodes.to_mut().iter_mut().flat_map(|node| values_mut(&mut node.settings, &mut node.parts))
            {
                value.for_each_atom(&mut |atom| {
                    if *atom == edited {
                        atom.clone_from(&fresh);
                    }
                });
            }
        }

        nodes
    }
}
