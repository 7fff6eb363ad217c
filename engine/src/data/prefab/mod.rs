//! Scenes as data.
//!
//! Text is read into a document, and a living scene is captured as one. A document is written as text, or compiled into a
//! template, in which every prefab that it includes has been expanded. A template is built into a scene.

mod amendments;
mod build;
mod capture;
mod document;
mod fields;
mod ids;
#[cfg(feature = "gltf")]
mod import;
mod instance;
mod load;
mod lost;
mod read;
mod reload;
mod save;
mod sleep;
mod template;
mod write;

use std::{fmt, sync::Arc};

use fanlight_render::{Image, Texture};

#[cfg(feature = "gltf")]
pub(crate) use self::import::Import;
pub(crate) use self::{amendments::Amendments, sleep::SavedSleep};
use self::{document::NodeEntry, template::Compiled};
pub use self::{instance::Instance, save::SaveError};
use super::reflect::Properties;
use crate::platform::text_file::Comments;

/// Version 2 adds paths from the top of the assets, the physics settings, carriers, and the running state of stock objects.
const VERSION: u32 = 2;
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
    entries: Vec<NodeEntry>,
    compiled: Compiled,
    /// The highest number that an id in it has ever ended in.
    last_number: u64,
    /// Those of its physics settings that are not as by default, if it has any settings.
    physics: Option<Properties>,
    /// The textures that are inside the file, each with the pixels that the file has.
    images: Vec<(Texture, Arc<Image>)>,
    comments: Arc<Comments>,
}

impl Prefab {
    fn new(entries: Vec<NodeEntry>) -> Self {
        let compiled = template::compile(&entries);
        Self {
            entries,
            compiled,
            last_number: 0,
            physics: None,
            images: Vec::new(),
            comments: Arc::default(),
        }
    }
}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prefab").field("nodes", &self.compiled.template.nodes.len()).finish_non_exhaustive()
    }
}
