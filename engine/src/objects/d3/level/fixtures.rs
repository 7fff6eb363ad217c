//! Colliders for the meshes of a model.

use fanlight_render::{Layers, glam::Vec3, internal::Mesh3dInternal as _};
use rustc_hash::FxHashMap;

use super::{Extras, without_number};
use crate::{
    data::{prefab::Instance, reflect},
    objects::{
        d3::{deformer::Deformer, fixture::Fixture3d, model::Model},
        tiles::FixtureProperties,
    },
    scene::{Component, Context3d, Node3d, NodeId, NodeRef, Registration, Scene3d},
    spatial::{collision::Collider3d, space::Space3d},
};

/// A component that gives colliders to the meshes on its node and below, and makes them again when the model is reloaded.
///
/// The end of a node's name, before any number such as `.001`, chooses its collider:
///
/// | End of the name | Collider |
/// |---|---|
/// | `-col` | The mesh's triangles |
/// | `-convcol` | The mesh's convex hull, which suits a body that moves |
/// | `-colonly`, `-convcolonly` | The same, and the node is hidden |
/// | `-nocol` | None, for the node or its descendants |
///
/// A node's custom properties can set its fixture's `layer`, `friction`, `bounce`, `sensor` and `one_way`. Skinned meshes
/// and other prefabs' instances get no colliders. Each fixture is on a child of its mesh's node, which is not saved.
///
/// ```no_run
/// # use fanlight::{d3::*, prelude::*};
/// # fn setup(game: &mut Game3d) -> GameResult {
/// let house = game.scene.instantiate(&game.assets.load("house.glb")?);
/// ModelFixtures::for_all(Layers::DEFAULT).add_to(&mut game.scene, house);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct ModelFixtures {
    layers: Layers,
    /// Whether a mesh whose name asks for nothing gets its triangles.
    includes_all: bool,
    nodes: Vec<NodeId>,
    /// The scene's count of reloads when the nodes were made, or `None` if they must be made again.
    reloads: Option<u64>,
}

reflect!(
    ModelFixtures { layers, includes_all },
    blank: Self::for_all(Layers::DEFAULT),
    changed: |this| this.reloads = None,
);

impl ModelFixtures {
    /// Creates a component that gives every mesh a collider on `layers`, unless its name says otherwise.
    pub fn for_all(layers: Layers) -> Self {
        Self { layers, includes_all: true, nodes: Vec::new(), reloads: None }
    }

    /// Creates a component that gives a collider on `layers` only to the meshes whose names ask for one.
    pub fn by_name(layers: Layers) -> Self {
        Self { includes_all: false, ..Self::for_all(layers) }
    }

    /// Attaches the component to a model's node, and makes the fixtures at once. Attached in the usual way, it would make
    /// them at the end of the tick. Does nothing if the node is gone.
    pub fn add_to(mut self, scene: &mut Scene3d, model: impl Into<NodeRef>) {
        if let Some(model) = scene.node(model).map(Node3d::id) {
            self.nodes.clear();
            self.rebuild(scene, model);
            scene.attach(model, self);
        }
    }

    fn rebuild(&mut self, scene: &mut Scene3d, top: NodeId) {
        self.clear(scene);
        self.reloads = Some(scene.reloads());

        // Copies of a mesh share one collider.
        let mut colliders = FxHashMap::default();
        let mut pending = vec![top];
        while let Some(id) = pending.pop() {
            let Some(node) = scene.node(id) else { continue };
            let suffix = without_number(node.name()).rsplit_once('-').map_or("", |(_, suffix)| suffix);
            if suffix == "nocol" || (id != top && node.get::<Instance>().is_some()) {
                continue;
            }
            pending.extend(node.children().map(Node3d::id));

            let (is_convex, is_hidden) = match suffix {
                "col" => (false, false),
                "colonly" => (false, true),
                "convcol" => (true, false),
                "convcolonly" => (true, true),
                _ if self.includes_all && node.get::<Deformer>().is_none_or(|it| it.joints.is_empty()) => {
                    (false, false)
                }
                _ => continue,
            };

            let shapes = Vec::from_iter(node.get_all::<Model>().filter_map(|Model { mesh, .. }| {
                // A flat mesh has no hull, so it keeps its triangles.
                let hull = || Collider3d::convex(&mesh.geometry().positions).ok();
                let make = || is_convex.then(hull).flatten().or_else(|| Collider3d::triangles(mesh).ok());
                colliders.entry((mesh.key(), is_convex)).or_insert_with(make).clone()
            }));
            self.add_fixtures(scene, id, shapes);

            if let Some(mut node) = scene.node_mut(id).filter(|_| is_hidden) {
                node.set_visible(false);
            }
        }
    }

    /// Puts fixtures with these shapes on a new child of `parent`, unless there are none.
    fn add_fixtures(&mut self, scene: &mut Scene3d, parent: NodeId, shapes: Vec<Collider3d>) -> Option<()> {
        let extras =
            scene.node(parent).filter(|_| !shapes.is_empty())?.get::<Extras>().cloned().unwrap_or_default();
        let child = scene.spawn_node_under(parent, Vec3::ZERO)?;
        scene.node_mut(child)?.set_saved(false).set_visible(false);
        self.nodes.push(child);

        let properties = FixtureProperties(&[&extras.properties]);
        for shape in shapes {
            let fixture = Fixture3d::new(shape.with_layers(properties.layers(self.layers)));
            scene.attach(child, properties.configured(fixture));
        }
        Some(())
    }

    fn clear(&mut self, scene: &mut Scene3d) {
        self.nodes.drain(..).for_each(|node| _ = scene.destroy(node));
    }
}

impl Component<Space3d> for ModelFixtures {
    fn register(this: &mut Registration<Self>) {
        this.on_move(|fixtures, moved| fixtures.nodes.iter_mut().for_each(|node| *node = moved.node(*node)));
    }

    fn on_add(&mut self, context: &mut Context3d) {
        // A clone lists the nodes of its original.
        let own = context.this().id();
        self.nodes.retain(|&node| context.node(node).is_some_and(|node| node.is_within(own)));
        if self.nodes.is_empty() {
            self.reloads = None;
        }
        self.tick(context);
    }

    fn tick(&mut self, context: &mut Context3d) {
        if self.reloads != Some(context.reloads()) {
            let own = context.this().id();
            self.rebuild(context, own);
        }
    }

    fn on_destroy(&mut self, context: &mut Context3d) {
        self.clear(context);
    }
}
