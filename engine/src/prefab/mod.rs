//! Scenes as data.
//!
//! Text is read into a document, and a living scene is captured as one. A document is written as text, or compiled into a
//! template, in which every prefab that it includes has been expanded. A template is built into a scene.

mod build;
mod capture;
mod document;
mod fields;
mod ids;
#[cfg(feature = "gltf")]
mod import;
mod instance;
mod read;
mod reload;
mod save;
mod template;
mod write;

use std::fmt;

#[cfg(feature = "gltf")]
pub(crate) use self::import::Import;
use self::{build::Member, capture::Outside, document::Entry, ids::FileIds, template::Compiled};
pub use self::{instance::Instance, save::SaveError};
use crate::{Asset, NodeId, NodeRef, scene::SceneIn, space::Space};

const VERSION: u32 = 1;
/// How deep a file's own nodes can be, below its root.
const DEEPEST_NODE: usize = 128;
/// How long a chain of files can be that include each other.
const DEEPEST_PREFAB: usize = 16;
/// With every prefab expanded.
const MOST_NODES: usize = 1 << 20;
const MOST_BYTES: usize = 1 << 28;

/// A scene file or a glTF model: one node, with all that is on it and below it. Every asset that it names has been loaded and every value
/// checked, so putting it into a scene cannot fail.
///
/// ```no_run
/// # use fanlight::prelude::*;
/// # fn setup(game: &mut Game) -> GameResult {
/// let tank: Asset<Prefab> = game.assets.load("tank.ron")?;
/// let first = game.scene.instantiate(&tank);
/// game.scene.set_property(first, "turret/barrel:Sprite.tint", Color::RED)?;
/// game.scene.save("assets/level.ron")?;
/// # Ok(()) }
/// ```
pub struct Prefab {
    entries: Vec<Entry>,
    compiled: Compiled,
    /// The highest number that an id in it has ever ended in.
    last_number: u64,
}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prefab").field("nodes", &self.compiled.template.nodes.len()).finish_non_exhaustive()
    }
}

/// # Prefabs and clones
impl<S: Space> SceneIn<S> {
    /// Makes an [`Instance`] of a file on a new top-level node. It follows the file, and saves as a reference to it.
    pub fn instantiate(&mut self, prefab: &Asset<Prefab>) -> NodeId {
        Instance::spawn(self, prefab, NodeId::default())
    }

    /// The same, on a new child of `parent`. Gives `None` if that is gone.
    pub fn instantiate_under(
        &mut self,
        parent: impl Into<NodeRef>,
        prefab: &Asset<Prefab>,
    ) -> Option<NodeId> {
        let parent = self.node(parent)?.id();
        Some(Instance::spawn(self, prefab, parent))
    }

    /// Adds what a file holds as the scene's own, to be changed and [saved](Self::save) again. The instances in it stay instances.
    ///
    /// Returns the new top-level nodes: the file's root, or its children if it has nothing else, as a whole scene's has not.
    pub fn load(&mut self, file: &Asset<Prefab>) -> Vec<NodeId> {
        let mut file = file.clone();
        file.refresh();
        let Prefab { entries, compiled, last_number } = &*file;
        let is_bare = entries[0].is_bare();
        let members = self.add_document(entries, compiled, NodeId::default(), is_bare);
        let nodes = compiled
            .places
            .iter()
            .map(|places| places[0].map_or_else(NodeId::default, |place| members[place].node));
        FileIds::note(self, nodes.zip(entries).skip(is_bare.into()), *last_number);
        let tops = if is_bare { &compiled.template.nodes[0].children[..] } else { &[0] };
        tops.iter().map(|&top| members[top].node).collect()
    }

    /// Copies a node and all below it, as its last sibling. References within the subtree lead to the copies, and the
    /// rest to what they did. The copy of an instance is an instance.
    ///
    /// # Errors
    /// If the node is gone, or an object there is not registered or is running its hook. Nothing is made.
    pub fn clone_node(&mut self, node: impl Into<NodeRef>) -> Result<NodeId, SaveError> {
        let failure = |cause: String| SaveError { path: None, cause };
        let node = self.node(node).ok_or_else(|| failure("it is gone".into()))?;
        let parent = node.parent().map_or_else(NodeId::default, |parent| parent.id());
        let entries = capture::capture(self, Some(node.id()), Outside::Kept).map_err(failure)?.entries;
        let is_saved = node.is_saved();
        let copy = self.add_document(&entries, &template::compile(&entries), parent, false)[0].node;
        self.node_mut(copy).expect("it is new").set_saved(is_saved);
        Ok(copy)
    }

    fn add_document(
        &mut self,
        entries: &[Entry],
        compiled: &Compiled,
        parent: NodeId,
        is_bare: bool,
    ) -> Vec<Member> {
        let template = &compiled.template;
        let mut members = vec![Member::default(); template.nodes.len()];
        build::build(self, template, &template.nodes, &mut members, (!is_bare).then_some(parent));
        for (entry, outcome) in &compiled.outcomes {
            Instance::adopt(self, &entries[*entry], &compiled.places[*entry], outcome, (template, &members));
        }
        members
    }
}
