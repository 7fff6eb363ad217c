//! The ids by which files know nodes. A node keeps the one that it was loaded or first saved with, whatever it is called later.
//!
//! No id is used twice in the life of a file, or a new node would take on the overrides of one that has been removed. So
//! each that is made after the first load or save ends in a higher number than any before it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::document::{BASE, Content, NodeEntry, NodeKey};
use crate::{
    base::services::Service,
    scene::{NodeId, SceneIn},
    spatial::space::Space,
};

/// A resource of the scene.
#[derive(Default)]
pub(super) struct FileIds {
    /// Each with when it was given. Of two that are the same, the earlier stands.
    ids: FxHashMap<NodeId, (u64, NodeKey)>,
    given: u64,
    /// The highest number that any has ended in.
    last_number: u64,
    /// How many were left when those of dead nodes were last removed.
    survivors: usize,
}

impl Service for FileIds {}

impl FileIds {
    pub(super) fn of<S: Space>(scene: &SceneIn<S>, node: NodeId) -> Option<&(u64, NodeKey)> {
        scene.services.get::<Self>()?.ids.get(&node)
    }

    /// `None` if the scene has had nothing to do with a file.
    pub(super) fn last_number<S: Space>(scene: &SceneIn<S>) -> Option<u64> {
        scene.services.get::<Self>().map(|this| this.last_number)
    }

    /// Gives each node that has no id that of its entry. `last_number` is that of their file.
    pub(super) fn note<'a, S: Space>(
        scene: &mut SceneIn<S>,
        nodes: impl Iterator<Item = (NodeId, &'a NodeEntry)>,
        last_number: u64,
    ) {
        let mut this: Self = scene.services.remove().unwrap_or_default();
        this.last_number = this.last_number.max(last_number);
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

/// The highest number that an id of these ends in.
pub(super) fn highest_number(entries: &[NodeEntry]) -> u64 {
    let number = |entry: &NodeEntry| entry.id.rsplit_once('-')?.1.parse::<u32>().ok();
    entries.iter().filter_map(number).max().unwrap_or(0).into()
}

/// Hands out the ids of one file.
pub(super) struct Ids {
    taken: FxHashSet<NodeKey>,
    /// The last number that each name was given.
    numbers: FxHashMap<String, u64>,
    /// With this, each is numbered on from it instead.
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

    /// Says whether it was free.
    pub(super) fn claim(&mut self, id: &NodeKey) -> bool {
        self.taken.insert(id.clone())
    }

    /// A free one that is like `name`.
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
