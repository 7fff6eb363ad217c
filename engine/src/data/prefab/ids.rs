//! The ids by which files identify nodes. A node keeps the id that it was loaded or first saved with, even if it is
//! renamed.
//!
//! No id is used twice in the life of a file, or a new node would take on the overrides of one that has been removed.
//! So each id that is made after the first load or save ends in a higher number than any before it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    document::{BASE, Content, NodeEntry},
    part::NodeKey,
};
use crate::{
    base::services::Service,
    scene::{NodeId, SceneIn},
    spatial::space::Space,
};

/// A service of the scene that remembers the id that each node has in its file.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FileIds {
    /// Each node's id, with a serial number that says when it was given. Of two nodes with the same id, the earlier
    /// keeps it.
    ids: FxHashMap<NodeId, (u64, NodeKey)>,
    /// The last serial number that was used.
    given: u64,
    /// The highest number that any id has ended in.
    last_number: u64,
    /// How many ids were left when those of destroyed nodes were last removed.
    survivors: usize,
}

impl Service for FileIds {}

impl FileIds {
    pub(super) fn of<S: Space>(scene: &SceneIn<S>, node: NodeId) -> Option<&(u64, NodeKey)> {
        scene.services.get::<Self>()?.ids.get(&node)
    }

    /// Returns the highest number that any id has ended in, or `None` if the scene has never loaded or saved a file.
    pub(super) fn last_number<S: Space>(scene: &SceneIn<S>) -> Option<u64> {
        scene.services.get::<Self>().map(|this| this.last_number)
    }

    /// Gives each node that has no id the id of its entry. `last_number` is the highest number that their file has
    /// used.
    pub(super) fn note<'a, S: Space>(
        scene: &mut SceneIn<S>,
        nodes: impl Iterator<Item = (NodeId, &'a NodeEntry)>,
        last_number: u64,
    ) {
        let mut this: Self = scene.services.remove().unwrap_or_default();
        this.last_number = this.last_number.max(last_number);

        // Waiting until the map has doubled keeps the cost of cleaning it constant per id.
        if this.ids.len() > 2 * this.survivors {
            this.ids.retain(|&node, _| scene.node(node).is_some());
            this.survivors = this.ids.len();
        }

        for (node, entry) in nodes {
            this.given += 1;
            this.ids.entry(node).or_insert_with(|| (this.given, entry.id.clone()));
        }

        scene.services.insert(this);
    }
}

/// Returns the highest number that an id of these entries ends in.
pub(super) fn highest_number(entries: &[NodeEntry]) -> u64 {
    let number = |entry: &NodeEntry| entry.id.rsplit_once('-')?.1.parse::<u32>().ok();
    entries.iter().filter_map(number).max().unwrap_or(0).into()
}

/// Hands out the ids of one file.
pub(super) struct Ids {
    taken: FxHashSet<NodeKey>,
    /// The last number that each name was given.
    numbers: FxHashMap<String, u64>,
    /// If set, every new id is numbered on from this value, and `numbers` is not used.
    pub(super) last_number: Option<u64>,
}

impl Ids {
    pub(super) fn new(root: &NodeEntry) -> Self {
        let reserved = matches!(root.content, Content::Instance { .. }).then_some(BASE);
        Self {
            taken: [""].into_iter().chain(reserved).map(NodeKey::from).collect(),
            numbers: FxHashMap::default(),
            last_number: None,
        }
    }

    pub(super) fn is_valid(id: &str) -> bool {
        !(matches!(id, "" | "." | "..") || id.contains(['/', ':']))
    }

    /// Reserves an id, and returns whether it was free.
    pub(super) fn claim(&mut self, id: &NodeKey) -> bool {
        self.taken.insert(id.clone())
    }

    /// Reserves and returns a free id that is based on `name`.
    pub(super) fn make(&mut self, name: &str) -> NodeKey {
        let stem = Some(name.replace(['/', ':'], "-"))
            .filter(|stem| Self::is_valid(stem))
            .unwrap_or_else(|| "node".into());

        let is_first_plain = self.last_number.is_none();
        let number =
            self.last_number.as_mut().unwrap_or_else(|| self.numbers.entry(stem.clone()).or_default());
        loop {
            *number += 1;
            let id = NodeKey::from(if *number == 1 && is_first_plain {
                stem.clone()
            } else {
                format!("{stem}-{number}")
            });
            if self.taken.insert(id.clone()) {
                return id;
            }
        }
    }
}
