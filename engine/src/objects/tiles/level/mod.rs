//! The `Level` component, which builds a map's nodes in a scene and rebuilds them when the map changes.
//!
//! `nodes` builds the nodes. `changes` saves what the game has changed in them, and `restore` applies those changes
//! after a load. This folder may use the rest of `objects`, and the layers up to `data`.

#[cfg(feature = "tiled")]
mod changes;
mod nodes;
#[cfg(feature = "tiled")]
mod numbering;
#[cfg(feature = "tiled")]
mod restore;

use std::{collections::BTreeMap, fmt, mem, sync::Arc};

use fanlight_render::{Filter, Layers, glam::Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

#[cfg(feature = "tiled")]
pub(crate) use self::changes::SavedMapChanges;
use self::nodes::{MapNode, Role};
use super::{map::Map, object::MapObject};
use crate::{
    assets::Asset,
    base::copy_on_write::CopyOnWrite,
    base::{callback::Callback, error::GameResult, warning},
    data::{
        prefab::Prefab,
        reflect::{Opaque, Reader, Reflect, Value},
    },
    scene::{Component, Context, Handle, Keep, NodeId, Registration, Scene},
};

type ClassCallback = Callback<Arc<dyn Fn(&mut Scene, NodeId, &MapObject) -> GameResult + Send + Sync>>;

pub(crate) fn class_callback(
    make: impl Fn(&mut Scene, NodeId, &MapObject) -> GameResult + Send + Sync + 'static,
) -> ClassCallback {
    Callback::new(make, |make| Arc::new(make) as _)
}

/// A component that builds a [`Map`] in a scene, with a node for each layer and each object. Each node is named as in
/// the editor, and tagged with its class.
///
/// Tile layers are [`TileMap`](super::TileMap)s, image layers are [`Backdrop`](crate::Backdrop)s, tile objects are
/// [`TileSprite`](super::TileSprite)s, and text is [`Label`](crate::Label)s. A layer's custom property `z` is its
/// node's depth. When the map is reloaded, all of these nodes are rebuilt. A saved scene holds only what differs from
/// the map.
///
/// ```no_run
/// # use fanlight::prelude::*;
/// struct Door { key: String }
/// impl Component for Door {}
///
/// # fn setup(game: &mut Game) -> GameResult {
/// Level::new(game.assets.load("castle.tmx")?)
///     .with_class("Door", |scene, node, object| {
///         let key = object.properties.text("key").ok_or("a door needs a key")?;
///         scene.attach(node, Door { key: key.into() });
///         Ok(())
///     })
///     .spawn(&mut game.scene)?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
#[cfg_attr(all(feature = "saves", feature = "tiled"), derive(serde::Serialize, serde::Deserialize))]
pub struct Level {
    map: Asset<Map>,
    classes: Classes,
    prefabs: BTreeMap<String, Asset<Prefab>>,
    fixtures: Option<Layers>,
    filter: Filter,
    has_parallax: bool,
    /// The position where the level was spawned, which its parallax is measured from.
    world_position: Vec2,
    /// The nodes that the level has built from the map, parents first.
    nodes: CopyOnWrite<Vec<MapNode>>,
    /// Whether a property of the level has changed since the nodes were built.
    is_stale: bool,
}

/// A game's callback for the map objects of one class.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct Class {
    callback: ClassCallback,
    /// Whether the node gets its tile, text or fixture before the callback runs.
    keeps_stock_objects: bool,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct Classes(Arc<BTreeMap<String, Class>>);

/// Class callbacks can be cloned through reflection, but not saved.
impl Reflect for Classes {
    fn to_value(&self) -> Value {
        if self.0.is_empty() {
            Value::None
        } else {
            Opaque::wrap(self.clone(), Arc::as_ptr(&self.0).addr(), "closure")
        }
    }

    fn from_value(value: &Value, _: &mut Reader) -> Result<Self, String> {
        let given = if let Value::Opaque(opaque) = value {
            opaque.get().cloned()
        } else {
            (*value == Value::None).then(Self::default)
        };
        given.ok_or_else(|| "only `with_class` can give these".into())
    }
}

#[cfg(feature = "tiled")]
crate::reflect!(
    Level { map, fixtures, filter, has_parallax, prefabs, classes, world_position },
    blank: {
        static EMPTY: std::sync::LazyLock<Asset<Map>> = std::sync::LazyLock::new(|| Asset::new(Map::empty()));
        Self::new(EMPTY.clone())
    },
    changed: |this| this.is_stale = true,
);

impl Level {
    /// Creates a level that shows `map` as the editor does. Call [`spawn`](Self::spawn) to put it in a scene.
    pub fn new(map: Asset<Map>) -> Self {
        Self {
            map,
            classes: Classes::default(),
            prefabs: BTreeMap::new(),
            fixtures: None,
            filter: Filter::Nearest,
            has_parallax: true,
            world_position: Vec2::ZERO,
            nodes: CopyOnWrite::default(),
            is_stale: false,
        }
    }

    /// Returns the level with a callback, `make`, that adds to the node of each map object of this class.
    ///
    /// The callback runs once the node has its usual tile, text or fixture. The node is already positioned and rotated,
    /// so the object's [`shape`](MapObject::shape) is in the node's space.
    #[must_use]
    pub fn with_class(
        self,
        class: impl Into<String>,
        make: impl Fn(&mut Scene, NodeId, &MapObject) -> GameResult + Send + Sync + 'static,
    ) -> Self {
        self.with_callback(class.into(), Class { callback: class_callback(make), keeps_stock_objects: true })
    }

    /// Returns the level with a callback, `make`, that fills the node of each map object of this class.
    ///
    /// Unlike with [`with_class`](Self::with_class), the node gets no tile, text or fixture. Use this for a marker in
    /// the editor that the game shows in its own way.
    #[must_use]
    pub fn replacing_class(
        self,
        class: impl Into<String>,
        make: impl Fn(&mut Scene, NodeId, &MapObject) -> GameResult + Send + Sync + 'static,
    ) -> Self {
        self.with_callback(class.into(), Class { callback: class_callback(make), keeps_stock_objects: false })
    }

    fn with_callback(mut self, name: String, class: Class) -> Self {
        Arc::make_mut(&mut self.classes.0).insert(name, class);
        self
    }

    /// Returns the level with each map object of this class built as an instance of `prefab`, positioned and rotated as
    /// the object is.
    ///
    /// A custom property whose name has a dot or a colon, such as `Light.color`, overrides the instance's property at
    /// that path.
    #[must_use]
    pub fn with_prefab(mut self, class: impl Into<String>, prefab: Asset<Prefab>) -> Self {
        self.prefabs.insert(class.into(), prefab);
        self
    }

    /// Returns the level with a [`Fixture`](crate::Fixture) on `layers` for each collision shape of a tile, and for
    /// each object that is only a shape. By default a level has no fixtures.
    ///
    /// The custom properties of an object, a collision shape or a tile can set the fixture's `layer`, `friction`,
    /// `bounce`, `sensor` and `one_way`.
    #[must_use]
    pub fn with_fixtures(self, layers: Layers) -> Self {
        Self { fixtures: Some(layers), ..self }
    }

    /// Returns the level with this filter for its tiles and images. The default, [`Filter::Nearest`], suits pixel art.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Returns the level with parallax turned off, so that every layer stays in its true position wherever a view
    /// looks.
    #[must_use]
    pub fn without_parallax(self) -> Self {
        Self { has_parallax: false, ..self }
    }

    /// Puts the level on a new top-level node, and builds the whole map under that node.
    ///
    /// # Errors
    /// Fails if a class callback or a prefab override fails. The error names the map object, and nothing is left in the
    /// scene.
    pub fn spawn(self, scene: &mut Scene) -> GameResult<Handle<Self>> {
        self.spawn_at(scene, Vec2::ZERO)
    }

    /// Puts the level on a new top-level node at `position`, and builds the whole map under that node. Layers with
    /// parallax line up as they do in the editor.
    ///
    /// # Errors
    /// Fails if a class callback or a prefab override fails. The error names the map object, and nothing is left in the
    /// scene.
    pub fn spawn_at(mut self, scene: &mut Scene, position: Vec2) -> GameResult<Handle<Self>> {
        self.world_position = position;
        let root = scene.spawn_node(position);
        self.build(scene, root).inspect_err(|_| _ = scene.destroy(root))?;
        scene.attach(root, self).ok_or_else(|| "the level's node was destroyed as it was made".into())
    }

    /// Returns the level's map, as it was last loaded.
    pub fn map(&self) -> &Asset<Map> {
        &self.map
    }

    /// Builds the nodes after a reload, or for a level that was attached like any other component. No caller could take
    /// an error, so a failure is a warning.
    fn rebuild(&mut self, context: &mut Context) {
        let root = context.this().id();
        if let Err(error) = self.build(context, root) {
            warning!("{error}. The level stays as it was");
        }
    }

    /// Replaces the level's nodes with new ones from the map. If that fails, the old nodes stay.
    fn build(&mut self, scene: &mut Scene, root: NodeId) -> GameResult {
        self.is_stale = false;
        let nodes = self.make_nodes(scene, root)?;

        let old = mem::replace(&mut *self.nodes, nodes);
        self.keep_added_nodes(scene, root, &old);
        for layer in old.iter().filter(|made| made.parent.is_none()) {
            scene.destroy(layer.node);
        }

        // What a game puts under the level's node is painted over the map.
        for (position, layer) in self.nodes.iter().filter(|it| it.parent.is_none()).enumerate() {
            scene.reorder(layer.node, position).ok();
        }

        #[cfg(feature = "tiled")]
        restore::apply(scene, root, &mut self.nodes, &self.map.tileset_starts);
        Ok(())
    }

    /// Moves what the game has put on the `old` layers, such as its players, to the new ones.
    fn keep_added_nodes(&self, scene: &mut Scene, root: NodeId, old: &[MapNode]) {
        let layers = self.nodes.iter().filter(|it| it.role == Role::Layer);
        let successors: FxHashMap<_, _> = layers.map(|layer| (&layer.key, layer.node)).collect();

        for (layer, child) in Self::added_nodes(scene, old) {
            let parent = successors.get(&layer.key).copied().unwrap_or(root);
            scene.set_parent(child, parent, Keep::Local).ok();
        }
    }

    /// Returns each node that the game has put under one of the layers among `nodes`, paired with that layer.
    fn added_nodes<'a>(scene: &Scene, nodes: &'a [MapNode]) -> Vec<(&'a MapNode, NodeId)> {
        let made: FxHashSet<_> = nodes.iter().map(|it| it.node).collect();

        let mut added = Vec::new();
        for layer in nodes.iter().filter(|it| it.role == Role::Layer) {
            let children = scene.node(layer.node).into_iter().flat_map(|node| node.children());
            let own = children.filter(|child| child.is_saved() && !made.contains(&child.id()));
            added.extend(own.map(|child| (layer, child.id())));
        }
        added
    }
}

impl Component for Level {
    fn register(this: &mut Registration<Self>) {
        this.on_move(|level, moved| {
            for MapNode { node, objects, .. } in level.nodes.iter_mut() {
                *node = moved.node(*node);
                objects.iter_mut().for_each(|object| *object = moved.object(*object));
            }
        });
    }
    fn on_add(&mut self, context: &mut Context) {
        if self.nodes.is_empty() {
            self.rebuild(context);
        }
    }

    fn tick(&mut self, context: &mut Context) {
        if self.map.refresh() || self.is_stale {
            self.rebuild(context);
        }
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level").field("classes", &self.classes.0.keys()).finish_non_exhaustive()
    }
}
