//! The contents of one file, with its types looked up and its values checked.

use std::{fmt, sync::Arc};

use fanlight_render::{Image, Texture};

use super::{
    changes::InstanceChanges,
    part::{NodeKey, Part, values_mut},
    template::{Compiled, Template},
};
use crate::{
    assets::Asset,
    data::reflect::{Properties, Value},
    platform::text_file::Comments,
};

/// The prefix that stands for the root's empty id in keys, when the root is itself an instance.
pub(super) const BASE: &str = "base";

/// A scene file or a glTF model: one node, with its objects and descendants. Every asset that the file names has been
/// loaded and every value checked, so putting a prefab into a scene cannot fail.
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
    /// The file's document.
    pub(super) entries: Vec<NodeEntry>,
    pub(super) compiled: Compiled,
    /// The highest number that an id in the file has ever ended in.
    pub(super) last_number: u64,
    /// The physics settings that differ from the defaults, or `None` if the file has no physics settings.
    pub(super) physics: Option<Properties>,
    /// The textures that are embedded in the file, each with the pixels that the file has.
    pub(super) images: Vec<(Texture, Arc<Image>)>,
    pub(super) comments: Arc<Comments>,
}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prefab").field("nodes", &self.compiled.template.nodes.len()).finish_non_exhaustive()
    }
}

/// A node that a file lists itself, as opposed to one inside an included prefab. A document's first entry is its root,
/// and parents come before their children.
pub(super) struct NodeEntry {
    pub(super) id: NodeKey,
    /// The index of the parent's entry.
    pub(super) parent: usize,
    /// If the parent entry is an instance, the key of the node within it that this node is a child of.
    pub(super) under: NodeKey,
    pub(super) content: Content,
}

/// The contents of an entry: a plain node or an instance.
pub(super) enum Content {
    Own {
        settings: Properties,
        parts: Vec<Part>,
    },
    /// An instance of another file. `prefab` is `None` in a file that is read only for its template.
    Instance {
        prefab: Option<Asset<Prefab>>,
        template: Arc<Template>,
        changes: InstanceChanges,
    },
}

impl NodeEntry {
    /// Whether the entry has no settings and no objects, and so only groups its children.
    pub(super) fn is_bare(&self) -> bool {
        matches!(&self.content, Content::Own { settings, parts } if settings.is_empty() && parts.is_empty())
    }

    /// Converts the key `inner` of a node in the entry's prefab to that node's key in this file.
    pub(super) fn key(&self, inner: &str) -> NodeKey {
        match (&*self.id, inner) {
            (_, "") => Arc::clone(&self.id),
            ("", inner) => format!("{BASE}/{inner}").into(),
            (id, inner) => format!("{id}/{inner}").into(),
        }
    }
}

impl Content {
    pub(super) fn values_mut(&mut self) -> Vec<&mut Value> {
        match self {
            Self::Own { settings, parts } => values_mut(settings, parts).collect(),
            Self::Instance { changes, .. } => changes.values_mut().collect(),
        }
    }
}
