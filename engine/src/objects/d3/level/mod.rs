//! Turning a model from a tool such as Blender into a level. `fixtures` gives its meshes colliders.

mod fixtures;

use std::{collections::BTreeMap, fmt};

use fanlight_render::Layers;

pub use self::fixtures::ModelFixtures;
use crate::{
    assets::Asset,
    base::error::GameResult,
    data::{prefab::Prefab, reflect},
    objects::tiles::CustomProperties,
    scene::{Component, Node3d, NodeId, Scene3d},
    spatial::space::Space3d,
};

type ClassCallback = dyn Fn(&mut Scene3d, NodeId, &CustomProperties) -> GameResult;

/// A component with the custom properties of a model's node, which glTF calls its `extras`.
///
/// Text, numbers, booleans and lists keep their types. A nested object is a [`Class`](crate::CustomProperty::Class) with
/// no name. A node also has the properties of its mesh, and the model's root has those of the scene.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Extras {
    /// The properties, by name.
    pub properties: CustomProperties,
}

reflect!(Extras { properties });

impl Component<Space3d> for Extras {}

/// A recipe for putting a model in a scene as a level: with colliders, and with markers turned into game objects.
///
/// A node's *class* is its custom property `class`, or else its name without a number such as Blender's `.001`. What the
/// recipe makes is ordinary nodes and objects, which are saved as any others are.
///
/// ```no_run
/// # use fanlight::{d3::*, prelude::*};
/// # fn setup(game: &mut Game3d) -> GameResult {
/// Level3d::new(game.assets.load("castle.glb")?)
///     .with_fixtures(Layers::DEFAULT)
///     .with_prefab("Guard", game.assets.load("guard.ron")?)
///     .with_class("Torch", |scene, node, properties| {
///         let strength = properties.float("strength").unwrap_or(20.0);
///         scene.attach(node, Light3d::point(Color::YELLOW, strength, 8.0));
///         Ok(())
///     })
///     .spawn(&mut game.scene)?;
/// # Ok(()) }
/// ```
pub struct Level3d {
    model: Asset<Prefab>,
    fixtures: ModelFixtures,
    prefabs: BTreeMap<String, Asset<Prefab>>,
    callbacks: BTreeMap<String, Box<ClassCallback>>,
}

impl Level3d {
    /// Creates a level in which only the meshes [whose names ask for it](ModelFixtures) have colliders.
    pub fn new(model: Asset<Prefab>) -> Self {
        let fixtures = ModelFixtures::by_name(Layers::DEFAULT);
        Self { model, fixtures, prefabs: BTreeMap::new(), callbacks: BTreeMap::new() }
    }

    /// Returns the level with a collider on `layers` for every mesh, unless [its name says otherwise](ModelFixtures).
    #[must_use]
    pub fn with_fixtures(self, layers: Layers) -> Self {
        Self { fixtures: ModelFixtures::for_all(layers), ..self }
    }

    /// Returns the level with each node of this class, and its descendants, replaced by an instance of `prefab`. The
    /// instance has the node's name, position and rotation, and the class as its tag.
    ///
    /// A custom property whose name has a dot or a colon, such as `Light.color`, overrides the instance's property at that
    /// path.
    #[must_use]
    pub fn with_prefab(mut self, class: impl Into<String>, prefab: Asset<Prefab>) -> Self {
        self.prefabs.insert(class.into(), prefab);
        self
    }

    /// Returns the level with a callback, `make`, that is given each node of this class and its custom properties. If the
    /// class also has a prefab, the callback is given the instance.
    #[must_use]
    pub fn with_class(
        mut self,
        class: impl Into<String>,
        make: impl Fn(&mut Scene3d, NodeId, &CustomProperties) -> GameResult + 'static,
    ) -> Self {
        self.callbacks.insert(class.into(), Box::new(make));
        self
    }

    /// Instantiates the model at the top level, and returns its root node.
    ///
    /// # Errors
    /// Fails if a callback or an override fails. The error names the node, and nothing is left in the scene.
    pub fn spawn(&self, scene: &mut Scene3d) -> GameResult<NodeId> {
        let root = scene.instantiate(&self.model);
        let nodes =
            Vec::from_iter(scene.node(root).into_iter().flat_map(Node3d::descendants).map(Node3d::id));

        for node in nodes {
            let Some(path) = scene.node(node).map(Node3d::path) else { continue };
            if let Err(cause) = self.build(scene, node) {
                scene.destroy(root);
                return Err(format!("the level's node {}: {cause}", path.trim_start_matches('/')).into());
            }
        }

        self.fixtures.clone().add_to(scene, root);
        Ok(root)
    }

    /// Replaces a node or adds to it, as its class asks.
    fn build(&self, scene: &mut Scene3d, mut id: NodeId) -> GameResult {
        let node = scene.node(id).ok_or("it is gone")?;
        let properties = node.get::<Extras>().map(|extras| extras.properties.clone()).unwrap_or_default();
        let class = properties.text("class").unwrap_or(without_number(node.name())).to_owned();

        if let Some((prefab, parent)) = self.prefabs.get(&class).zip(node.parent().map(Node3d::id)) {
            let name = node.name().to_owned();
            let place = node.transform();
            scene.destroy(id);

            id = scene.instantiate_under(parent, prefab).ok_or("its parent is gone")?;
            let mut instance = scene.node_mut(id).ok_or("its instance is gone")?;
            instance
                .set_position(place.position)
                .set_rotation(place.rotation)
                .set_name(&name)
                .set_tag(&class);
            properties.apply_overrides(scene, id)?;
        }
        self.callbacks.get(&class).map_or(Ok(()), |make| make(scene, id, &properties))
    }
}

/// Returns a node's name without the number that Blender gives a copy, as in `Crate.001`.
fn without_number(name: &str) -> &str {
    let is_number = |end: &str| !end.is_empty() && end.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('.').filter(|(_, end)| is_number(end)).map_or(name, |(stem, _)| stem)
}

impl fmt::Debug for Level3d {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level3d").field("prefabs", &self.prefabs.keys()).finish_non_exhaustive()
    }
}
