//! Builds a level's nodes from its map.

use fanlight_render::{Transform, glam::Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Level;
use crate::{
    base::error::GameResult,
    objects::tiles::{
        fixtures::FixtureProperties,
        instances::fit_instance,
        map::{LayerContent, MapLayer},
        object::{MapObject, MapShape},
        sprite::TileSprite,
    },
    scene::{NodeId, ObjectId, Scene},
};

/// A node that a level has built from its map.
#[derive(Clone)]
#[cfg_attr(
    not(any(feature = "saves", feature = "tiled")),
    expect(dead_code, reason = "only a map from a file can be saved")
)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct MapNode {
    /// The name that a saved scene knows the node by, such as `layer 2` or `object 17`. The key survives edits to the
    /// map.
    pub(super) key: String,
    pub(super) node: NodeId,
    /// The index of the node's parent in the level's list, or `None` for an outermost layer.
    pub(super) parent: Option<usize>,
    pub(super) role: Role,
    /// The stock objects that the level has put on the node.
    pub(super) objects: SmallVec<[ObjectId; 2]>,
    /// Whether the node came from a saved scene.
    pub(super) is_restored: bool,
}

/// The part of a map that a node stands for.
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Role {
    Layer,
    Object,
    /// An object that is a prefab instance, with the paths that its custom properties override.
    Instance(Vec<String>),
}

struct LevelBuilder<'a> {
    level: &'a Level,
    scene: &'a mut Scene,
    root: NodeId,
    nodes: Vec<MapNode>,
    /// How many times each key has been asked for. A file that Tiled has not written may repeat an id.
    uses: FxHashMap<String, usize>,
}

impl Level {
    /// Builds the whole map under `root`. If that fails, the nodes built so far are destroyed.
    pub(super) fn make_nodes(&self, scene: &mut Scene, root: NodeId) -> GameResult<Vec<MapNode>> {
        let mut builder =
            LevelBuilder { level: self, scene, root, nodes: Vec::new(), uses: FxHashMap::default() };
        let result = self.map.layers.iter().try_for_each(|layer| builder.add_layer(None, layer));

        if result.is_err() {
            for made in &builder.nodes {
                builder.scene.destroy(made.node);
            }
        } else if !self.classes.0.is_empty() {
            builder.note_class_nodes();
        }
        result.map(|()| builder.nodes)
    }
}

impl LevelBuilder<'_> {
    /// Adds a node to the level's list, with a unique key. Returns the node's index in the list.
    fn note(&mut self, key: String, node: NodeId, parent: Option<usize>, role: Role) -> usize {
        let uses = self.uses.entry(key.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        let key = if *uses == 1 { key } else { format!("{key} #{uses}") };

        self.nodes.push(MapNode { key, node, parent, role, objects: SmallVec::new(), is_restored: false });
        self.nodes.len() - 1
    }

    /// Records the objects that are now on the node at index `place` as the level's own.
    fn note_objects(&mut self, place: usize) {
        let made = &mut self.nodes[place];
        made.objects = self.scene.node(made.node).into_iter().flat_map(|node| node.objects()).collect();
    }

    /// Records the nodes that class callbacks have put directly under layers, since those belong to the level too.
    fn note_class_nodes(&mut self) {
        let known: FxHashSet<_> = self.nodes.iter().map(|it| it.node).collect();

        for place in 0..self.nodes.len() {
            let layer =
                self.scene.node(self.nodes[place].node).filter(|_| self.nodes[place].role == Role::Layer);
            let children = layer.into_iter().flat_map(|node| node.children()).map(|child| child.id());
            for child in Vec::from_iter(children.filter(|child| !known.contains(child))) {
                self.note("class".into(), child, Some(place), Role::Object);
            }
        }
    }

    fn spawn(
        &mut self,
        parent: Option<usize>,
        place: Transform,
        [name, tag]: [&str; 2],
        is_visible: bool,
    ) -> Option<NodeId> {
        let node =
            self.scene.spawn_node_under(parent.map_or(self.root, |parent| self.nodes[parent].node), place)?;
        self.scene.node_mut(node)?.set_name(name).set_tag(tag).set_visible(is_visible);
        Some(node)
    }

    fn add_layer(&mut self, parent: Option<usize>, layer: &MapLayer) -> GameResult {
        let Some(node) = self.spawn_layer(parent, layer) else { return Ok(()) };
        let key = if layer.id == 0 { format!("layer {}", layer.name) } else { format!("layer {}", layer.id) };
        let place = self.note(key, node, parent, Role::Layer);

        let Level { fixtures, filter, .. } = *self.level;
        match &layer.content {
            LayerContent::Tiles(tiles) => {
                let mut tiles = *tiles.clone();
                if let Some(layers) = fixtures {
                    tiles = tiles.with_fixtures(layers);
                }
                tiles.tint = layer.tint;
                tiles.blend = layer.blend;
                tiles.material = layer.material.clone();
                tiles.filter = filter;

                self.scene.attach(node, tiles);
                self.note_objects(place);
            }
            LayerContent::Image(None) => {}
            LayerContent::Image(Some(backdrop)) => {
                let mut backdrop = backdrop.clone();
                backdrop.tint = layer.tint;
                backdrop.blend = layer.blend;
                backdrop.material = layer.material.clone();
                backdrop.filter = filter;

                // The backdrop would do this itself when it is added, which a save would take for a change.
                if let Some(mut node) = self.scene.node_mut(node) {
                    node.set_culled(!backdrop.repeats().any());
                }
                self.scene.attach(node, backdrop);
                self.note_objects(place);
            }
            LayerContent::Objects(objects) => {
                for object @ MapObject { id, name, class, .. } in objects {
                    self.add_object(place, layer, object).map_err(|cause| {
                        format!(
                            "cannot make object {id} ({class} {name:?}) of layer {:?}: {cause}",
                            layer.name
                        )
                    })?;
                }
            }
            LayerContent::Group(layers) => {
                layers.iter().try_for_each(|inner| self.add_layer(Some(place), inner))?
            }
        }

        Ok(())
    }

    fn spawn_layer(&mut self, parent: Option<usize>, layer: &MapLayer) -> Option<NodeId> {
        let scrolls = self.level.has_parallax
            && layer.parallax != Vec2::ONE
            && !matches!(layer.content, LayerContent::Group(_));
        // The engine shows a node in its true position to a camera at the world's origin. Tiled does so at the map's
        // parallax origin, and this shift makes up the difference.
        let shift = if scrolls {
            (self.level.world_position + self.level.map.parallax_origin) * (layer.parallax - 1.0)
        } else {
            Vec2::ZERO
        };

        let node =
            self.spawn(parent, (layer.offset + shift).into(), [&layer.name, &layer.class], layer.is_visible)?;

        let z = layer.properties.int("z").and_then(|z| z.try_into().ok());
        self.scene
            .node_mut(node)?
            .set_parallax(scrolls.then_some(layer.parallax))
            .set_z(z.unwrap_or(0))
            .set_saved(false);
        Some(node)
    }

    fn add_object(&mut self, parent: usize, layer: &MapLayer, object: &MapObject) -> GameResult {
        let key = format!("object {}", object.id);
        let prefab = self.level.prefabs.get(&object.class);
        if let Some(node) =
            prefab.and_then(|prefab| self.scene.instantiate_under(self.nodes[parent].node, prefab))
        {
            let paths = object.properties.overrides().map(|(path, _)| path.to_owned()).collect();
            self.note(key, node, Some(parent), Role::Instance(paths));
            return fit_instance(self.scene, node, object);
        }

        let Some(node) =
            self.spawn(Some(parent), object.transform, [&object.name, &object.class], object.is_visible)
        else {
            return Ok(());
        };
        let place = self.note(key, node, Some(parent), Role::Object);

        let class = self.level.classes.0.get(&object.class);
        if class.is_none_or(|class| class.keeps_stock_objects) {
            self.attach_stock_objects(place, layer, object);
            self.note_objects(place);
        }
        class.map_or(Ok(()), |class| (class.callback)(self.scene, node, object))
    }

    /// Gives the node at index `place` the tile, text or fixtures that stand for `object`.
    fn attach_stock_objects(&mut self, place: usize, layer: &MapLayer, object: &MapObject) {
        let Level { ref map, fixtures, filter, .. } = *self.level;
        let node = self.nodes[place].node;
        let tint = layer.tint.faded(object.opacity);

        match &object.shape {
            &MapShape::Tile(tile, area) => {
                let mut sprite = TileSprite::new(map.tileset.clone(), tile, area);
                sprite.tint = tint;
                sprite.blend = layer.blend;
                sprite.material = layer.material.clone();
                sprite.filter = filter;
                let for_fixtures = fixtures.map(|layers| (sprite.clone(), layers));

                let is_still = map.tileset.get(tile.id()).is_none_or(|kind| kind.frames.is_empty());
                if let Some(sprite) = self.scene.attach(node, sprite).filter(|_| is_still) {
                    self.scene.sleep(sprite);
                }

                let Some(((sprite, layers), kind)) = for_fixtures.zip(map.tileset.get(tile.id())) else {
                    return;
                };
                // The object inherits its tile's properties, which must not outrank those of a collision shape.
                let own = object.properties.differences_from(&kind.properties);
                for (collider, shape) in sprite.colliders_with_shapes() {
                    FixtureProperties(&[&own, &shape.properties, &kind.properties])
                        .attach(self.scene, node, collider, layers);
                }
            }
            MapShape::Text(label, position) => {
                let mut label = *label.clone();
                let mut style = label.style().clone();
                style.color = style.color.tinted(tint);
                label.set_style(style);

                if let Some(child) = self.scene.spawn_node_under(node, *position) {
                    if let Some(label) = self.scene.attach(child, label) {
                        self.scene.sleep(label);
                    }

                    let text = self.note(
                        format!("text of {}", self.nodes[place].key),
                        child,
                        Some(place),
                        Role::Object,
                    );
                    self.note_objects(text);
                }
            }
            _ => {
                let Some(layers) = fixtures else { return };
                for collider in object.colliders() {
                    FixtureProperties(&[&object.properties]).attach(self.scene, node, collider, layers);
                }
            }
        }
    }
}
