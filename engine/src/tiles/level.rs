use std::{collections::BTreeMap, fmt, mem, sync::Arc};

use fanlight_render::{Filter, Transform, glam::Vec2};

use super::{
    LayerContent, Map, MapLayer, MapObject, MapShape, TileSprite, fixtures::attach_all,
    instances::fit_instance,
};
use crate::{
    Asset, Component, Context, GameResult, Handle, Layers, NodeId, Opaque, Prefab, Reader, Reflect, Scene,
    Value,
};

type Maker = dyn Fn(&mut Scene, NodeId, &MapObject) -> GameResult + Send + Sync;

/// A [`Map`] in a scene: a node for each layer and each object, named as in the editor and tagged with its class.
///
/// Tile layers are [`TileMap`](super::TileMap)s, image layers are [`Backdrop`](crate::Backdrop)s, tile objects are
/// [`TileSprite`]s, and text is [`Label`](crate::Label)s. A layer's custom property `z` is its node's depth.
/// When the map is reloaded, all of it is made anew. None of it is saved with the scene.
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
pub struct Level {
    map: Asset<Map>,
    classes: Classes,
    prefabs: BTreeMap<String, Asset<Prefab>>,
    fixtures: Option<Layers>,
    filter: Filter,
    has_parallax: bool,
    /// Those of the map's outermost layers.
    nodes: Vec<NodeId>,
    /// Whether a property has been changed since they were made.
    is_stale: bool,
}

#[derive(Clone)]
struct Class {
    make: Arc<Maker>,
    keeps_usual: bool,
}

#[derive(Clone, Default)]
struct Classes(Arc<BTreeMap<String, Class>>);

/// They can be cloned, but not saved.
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
    Level { map, fixtures, filter, has_parallax, prefabs, classes },
    blank: {
        static EMPTY: std::sync::LazyLock<Asset<Map>> = std::sync::LazyLock::new(|| Asset::new(Map::empty()));
        Self::new(EMPTY.clone())
    },
    changed: |this| this.is_stale = true,
);

impl Level {
    /// One that shows `map` as the editor does.
    pub fn new(map: Asset<Map>) -> Self {
        Self {
            map,
            classes: Classes::default(),
            prefabs: BTreeMap::new(),
            fixtures: None,
            filter: Filter::Nearest,
            has_parallax: true,
            nodes: Vec::new(),
            is_stale: false,
        }
    }

    /// Has `make` add to the node of each object of this class, once that has its usual tile, text or fixture. The
    /// node is already placed and turned, so the object's [`shape`](MapObject::shape) is in its space.
    #[must_use]
    pub fn with_class(
        self,
        class: impl Into<String>,
        make: impl Fn(&mut Scene, NodeId, &MapObject) -> GameResult + Send + Sync + 'static,
    ) -> Self {
        self.with_maker(class.into(), Class { make: Arc::new(make), keeps_usual: true })
    }

    /// The same, on a node that is left empty: for a marker in the editor that the game is to show in its own way.
    #[must_use]
    pub fn replacing_class(
        self,
        class: impl Into<String>,
        make: impl Fn(&mut Scene, NodeId, &MapObject) -> GameResult + Send + Sync + 'static,
    ) -> Self {
        self.with_maker(class.into(), Class { make: Arc::new(make), keeps_usual: false })
    }

    fn with_maker(mut self, name: String, class: Class) -> Self {
        Arc::make_mut(&mut self.classes.0).insert(name, class);
        self
    }

    /// Makes each object of this class an instance of `prefab`, placed and turned as the object is. A custom property whose
    /// name has a dot or a colon, such as `Light.color`, is the path of an override.
    #[must_use]
    pub fn with_prefab(mut self, class: impl Into<String>, prefab: Asset<Prefab>) -> Self {
        self.prefabs.insert(class.into(), prefab);
        self
    }

    /// Gives each tile's collision shapes, and each object that is only a shape, a [`Fixture`](crate::Fixture) on
    /// these layers. Their custom properties can set its `layer`, `friction`, `bounce`, `sensor` and `one_way`.
    #[must_use]
    pub fn with_fixtures(self, layers: Layers) -> Self {
        Self { fixtures: Some(layers), ..self }
    }

    /// Reads its tiles and images with this filter. The default suits pixel art.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Leaves every layer in its true place, wherever a view looks.
    #[must_use]
    pub fn without_parallax(self) -> Self {
        Self { has_parallax: false, ..self }
    }

    /// Puts it on a new top-level node, with all of the map below that.
    ///
    /// # Errors
    /// If what was given for a class fails. The error names the object, and nothing is left in the scene.
    pub fn spawn(mut self, scene: &mut Scene) -> GameResult<Handle<Self>> {
        let root = scene.spawn_node(Vec2::ZERO);
        self.build(scene, root).inspect_err(|_| _ = scene.destroy(root))?;
        scene.attach(root, self).ok_or_else(|| "the level's node was destroyed as it was made".into())
    }

    /// The map as it was last loaded.
    pub fn map(&self) -> &Asset<Map> {
        &self.map
    }

    /// For a reload, or a level that was attached as any component is. There is no one to give an error to.
    fn rebuild(&mut self, context: &mut Context) {
        let root = context.this().id();
        self.build(context, root).unwrap_or_else(|error| log::warn!("{error}. The level stays as it was"));
    }

    /// Replaces the nodes that it has with new ones, unless that fails.
    fn build(&mut self, scene: &mut Scene, root: NodeId) -> GameResult {
        let mut nodes = Vec::new();
        self.is_stale = false;
        let built = self.map.layers.iter().try_for_each(|layer| {
            nodes.extend(self.layer_node(scene, root, layer));
            nodes.last().map_or(Ok(()), |&node| self.fill_layer(scene, node, layer))
        });
        let unwanted = if built.is_ok() { mem::replace(&mut self.nodes, nodes) } else { nodes };
        unwanted.into_iter().for_each(|node| _ = scene.destroy(node));
        built
    }

    fn layer_node(&self, scene: &mut Scene, parent: NodeId, layer: &MapLayer) -> Option<NodeId> {
        let scrolls = self.has_parallax
            && layer.parallax != Vec2::ONE
            && !matches!(layer.content, LayerContent::Group(_));
        // A node is in its true place for a camera on the world's origin.
        let shift = if scrolls { self.map.parallax_origin * (layer.parallax - 1.0) } else { Vec2::ZERO };
        let node = labeled(
            scene,
            parent,
            (layer.offset + shift).into(),
            [&layer.name, &layer.class],
            layer.is_visible,
        )?;
        let z = layer.properties.int("z").and_then(|z| z.try_into().ok());
        scene
            .node_mut(node)?
            .set_parallax(scrolls.then_some(layer.parallax))
            .set_z(z.unwrap_or(0))
            .set_saved(false);
        Some(node)
    }

    fn fill_layer(&self, scene: &mut Scene, node: NodeId, layer: &MapLayer) -> GameResult {
        match &layer.content {
            LayerContent::Tiles(tiles) => {
                let mut tiles =
                    self.fixtures.into_iter().fold(*tiles.clone(), |tiles, on| tiles.with_fixtures(on));
                (tiles.tint, tiles.blend, tiles.material) = (layer.tint, layer.blend, layer.material.clone());
                tiles.filter = self.filter;
                scene.attach(node, tiles);
            }
            LayerContent::Image(None) => {}
            LayerContent::Image(Some(backdrop)) => {
                let mut backdrop = backdrop.clone();
                (backdrop.tint, backdrop.blend, backdrop.material) =
                    (layer.tint, layer.blend, layer.material.clone());
                backdrop.filter = self.filter;
                scene.attach(node, backdrop);
            }
            LayerContent::Objects(objects) => {
                for object @ MapObject { id, name, class, .. } in objects {
                    let made = self.place_object(scene, node, layer, object);
                    made.map_err(|cause| {
                        format!(
                            "cannot make object {id} ({class} {name:?}) of layer {:?}: {cause}",
                            layer.name
                        )
                    })?;
                }
            }
            LayerContent::Group(layers) => {
                for inner in layers {
                    self.layer_node(scene, node, inner)
                        .map_or(Ok(()), |node| self.fill_layer(scene, node, inner))?;
                }
            }
        }
        Ok(())
    }

    fn place_object(
        &self,
        scene: &mut Scene,
        parent: NodeId,
        layer: &MapLayer,
        object: &MapObject,
    ) -> GameResult {
        if let Some(node) =
            self.prefabs.get(&object.class).and_then(|prefab| scene.instantiate_under(parent, prefab))
        {
            return fit_instance(scene, node, object);
        }
        let Some(node) =
            labeled(scene, parent, object.transform, [&object.name, &object.class], object.is_visible)
        else {
            return Ok(());
        };
        let class = self.classes.0.get(&object.class);
        if class.is_none_or(|class| class.keeps_usual) {
            self.fill_object(scene, node, layer, object);
        }
        class.map_or(Ok(()), |class| (class.make)(scene, node, object))
    }

    fn fill_object(&self, scene: &mut Scene, node: NodeId, layer: &MapLayer, object: &MapObject) {
        let (tint, mut colliders) = (layer.tint.faded(object.opacity), Vec::new());
        match &object.shape {
            &MapShape::Tile(tile, area) => {
                let mut sprite = TileSprite::new(self.map.tileset.clone(), tile, area);
                (sprite.tint, sprite.blend, sprite.material) = (tint, layer.blend, layer.material.clone());
                sprite.filter = self.filter;
                colliders.extend(self.fixtures.iter().flat_map(|_| sprite.colliders()));
                let is_still = self.map.tileset.get(tile.id()).is_none_or(|kind| kind.frames.is_empty());
                scene
                    .attach(node, sprite)
                    .filter(|_| is_still)
                    .into_iter()
                    .for_each(|sprite| scene.sleep(sprite));
            }
            MapShape::Text(label, position) => {
                let (mut label, mut style) = (*label.clone(), label.style().clone());
                style.color = style.color.tinted(tint);
                label.set_style(style);
                scene.spawn_under(node, *position, label).into_iter().for_each(|label| scene.sleep(label));
            }
            _ => colliders.extend(self.fixtures.iter().flat_map(|_| object.colliders())),
        }
        attach_all(scene, node, colliders, self.fixtures.unwrap_or(Layers::NONE), &object.properties);
    }
}

fn labeled(
    scene: &mut Scene,
    parent: NodeId,
    place: Transform,
    [name, tag]: [&str; 2],
    is_visible: bool,
) -> Option<NodeId> {
    let node = scene.spawn_node_under(parent, place)?;
    scene.node_mut(node)?.set_name(name).set_tag(tag).set_visible(is_visible);
    Some(node)
}

impl Component for Level {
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
