//! The terrain object. `brushes` edits its ground, and `scatter` places grass and rocks on it.

mod brushes;
mod scatter;

use std::fmt;

use fanlight_render::{
    Layers,
    d3::{Aabb, DrawList3d, HeightMap, HeightMapError, Material3d},
    glam::{Affine3A, UVec2, Vec2, Vec3, Vec3Swizzles},
    internal::HeightMapInternal as _,
};

pub use self::scatter::Scatter;
use super::fixture::Fixture3d;
use crate::{
    assets::Asset,
    data::{reflect, reflect::Ground},
    scene::{Context3d, GameObject3d, Node3d, Registration},
    spatial::collision::Collider3d,
};

/// The name of the child node that holds a terrain's fixture.
const FIXTURE_NODE: &str = "terrain fixture";

/// Hilly ground from a [`HeightMap`], centered on its node. Each view draws the parts that it sees, with fewer triangles
/// in the distance.
///
/// The terrain keeps a [`Fixture3d`] on a child node, which follows every edit. Points are in the space of the terrain's
/// node. A saved scene holds the image's name and the chunks that have been edited, or all of a map that was made in code.
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// let mut hills = Terrain::from_fn(vec2(200.0, 200.0), 1.0, |point| 4.0 * (point.x / 20.0).sin())?
///     .with_layers([Color::GREEN, Color::GRAY]);
///
/// // Dig a crater, and lay its rock bare.
/// hills.raise(Vec3::ZERO, 5.0, -2.0);
/// hills.paint(Vec3::ZERO, 6.0, 1, 1.0);
/// assert_eq!(hills.height_at(Vec3::ZERO), Some(-2.0));
/// scene.spawn(hills);
/// # Ok::<(), HeightMapError>(())
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Terrain {
    /// The terrain's whole length along x and z, and in y the factor on the map's heights. For an image, y is the height
    /// of white.
    pub size: Vec3,
    /// The material of each of the map's four layers. Layers are blended by their painted weights, and any alpha blending
    /// of their own is ignored. A layer with no material has the first one.
    ///
    /// Textures repeat every 4 world units, unless a map's `transform` scales them. A map that `uses_second_uvs` covers
    /// the whole terrain once.
    pub layers: Vec<Material3d>,
    /// The grass, rocks and other meshes that are strewn over the ground.
    pub scatter: Vec<Scatter>,
    /// The width in pixels beyond which a distant cell is divided. A smaller width gives more triangles. The default is 12.
    pub cell_pixels: f32,
    /// The collision layers of the terrain's fixture, or `None` for no fixture. The default is [`Layers::DEFAULT`].
    pub collision_layers: Option<Layers>,
    /// The [friction](crate::generic::FixtureIn::friction) of the terrain's fixture. The default is 0.8.
    pub friction: f32,
    /// The [bounce](crate::generic::FixtureIn::bounce) of the terrain's fixture. The default is 0.
    pub bounce: f32,
    ground: Ground,
}

reflect!(
    Terrain { size, layers, scatter, cell_pixels, collision_layers, friction, bounce, ground },
    blank: Self::new(HeightMap::from_fn(UVec2::splat(2), |_, _| 0.0).expect("the map is flat"), Vec3::new(100.0, 1.0, 100.0)),
);

impl Terrain {
    /// Creates a white terrain that stretches `map` to this [`size`](Self::size).
    pub fn new(map: HeightMap, size: Vec3) -> Self {
        Self {
            size,
            layers: Vec::new(),
            scatter: Vec::new(),
            cell_pixels: 12.0,
            collision_layers: Some(Layers::DEFAULT),
            friction: 0.8,
            bounce: 0.0,
            ground: Ground { image: None, map },
        }
    }

    /// Creates a terrain of this [`size`](Self::size) from an image, which [`HeightMap::decode`] describes. The terrain
    /// follows a reload of the image, apart from the chunks that have been edited.
    pub fn from_image(image: Asset<HeightMap>, size: Vec3) -> Self {
        let mut this = Self::new(HeightMap::clone(&image), size);
        this.ground.image = Some(image);
        this
    }

    /// Creates a terrain that is `size` long along x and z, by calling `height` with the x and z of a point about every
    /// `spacing` units.
    ///
    /// # Errors
    /// If that gives under 2 or over [`HeightMap::MAX_SIDE`] points along a side, or a height is not finite.
    pub fn from_fn(
        size: Vec2,
        spacing: f32,
        mut height: impl FnMut(Vec2) -> f32,
    ) -> Result<Self, HeightMapError> {
        let cells = (size / spacing).round();
        let samples = cells.as_uvec2().saturating_add(UVec2::ONE);
        let map = HeightMap::from_fn(samples, |x, z| {
            height((Vec2::new(x as f32, z as f32) - cells / 2.0) * (size / cells))
        })?;
        Ok(Self::new(map, Vec3::new(size.x, 1.0, size.y)))
    }

    /// Returns the terrain with these [`layers`](Self::layers). Each can be a material, a color or a texture.
    ///
    /// # Panics
    /// If there are more than four.
    #[must_use]
    #[track_caller]
    pub fn with_layers(self, layers: impl IntoIterator<Item = impl Into<Material3d>>) -> Self {
        let layers = Vec::from_iter(layers.into_iter().map(Into::into));
        assert!(layers.len() <= 4, "a terrain has at most 4 layers, and was given {}", layers.len());
        Self { layers, ..self }
    }

    /// Returns the terrain with one more kind of [`scatter`](Self::scatter).
    #[must_use]
    pub fn with_scatter(mut self, scatter: Scatter) -> Self {
        self.scatter.push(scatter);
        self
    }

    /// Returns the height map, with the edits that have been made.
    pub fn map(&self) -> &HeightMap {
        &self.ground.map
    }

    /// Returns the height of the ground over or under `point`, or `None` beyond the terrain's edge and in a hole.
    pub fn height_at(&self, point: Vec3) -> Option<f32> {
        Some(self.map().height_at(self.to_map(point.xz()))? * self.size.y)
    }

    /// Returns the unit normal of the ground over or under `point`, or `None` beyond the terrain's edge and in a hole.
    pub fn normal_at(&self, point: Vec3) -> Option<Vec3> {
        let [a, b, c] = self.map().triangle_at(self.to_map(point.xz()))?;
        ((b - a) * self.scale()).cross((c - a) * self.scale()).try_normalize()
    }

    /// Returns each layer's share of the ground over or under `point`, or `None` beyond the terrain's edge. The shares add
    /// up to 1.
    pub fn weights_at(&self, point: Vec3) -> Option<[f32; 4]> {
        let nearest =
            Some(self.to_map(point.xz()).round()).filter(|it| it.cmpge(Vec2::ZERO).all())?.as_uvec2();
        let weights = self.map().sample(nearest.x, nearest.y)?.weights.map(f32::from);
        Some(weights.map(|weight| weight / weights.iter().sum::<f32>()))
    }

    /// Returns the length of a unit along each of the map's axes.
    fn scale(&self) -> Vec3 {
        let cells = (self.map().size() - 1).as_vec2();
        self.size / Vec3::new(cells.x, 1.0, cells.y)
    }

    /// Returns the matrix from the map's space to the node's.
    fn placement(&self) -> Affine3A {
        Affine3A::from_translation(self.size.with_y(0.0) / -2.0) * Affine3A::from_scale(self.scale())
    }

    fn to_map(&self, point: Vec2) -> Vec2 {
        (point + self.size.xz() / 2.0) * ((self.map().size() - 1).as_vec2() / self.size.xz())
    }

    fn shape(&self) -> Collider3d {
        Collider3d::heights(self.map()).transformed(self.placement())
    }

    /// Returns the fixture that the terrain's child node has after the next tick.
    pub(crate) fn fixture(&self) -> Option<Fixture3d> {
        let fixture = Fixture3d::new(self.shape().with_layers(self.collision_layers?));
        Some(fixture.with_friction(self.friction).with_bounce(self.bounce))
    }

    /// Whether `node` is the child that a terrain keeps its fixture on.
    pub(crate) fn is_fixture_node(node: Node3d) -> bool {
        node.name() == FIXTURE_NODE && !node.is_saved()
    }

    /// Gives the child node this fixture, or removes that node. The node is found by its name, so it is still found after a
    /// game has overwritten one terrain with another.
    fn set_fixture(context: &mut Context3d, fixture: Option<Fixture3d>) {
        let child = context.this().find(FIXTURE_NODE).filter(|&child| Self::is_fixture_node(child));
        match (child.and_then(|child| child.handles::<Fixture3d>().next()), fixture) {
            (Some(old), Some(new)) => {
                if context.get(old) != Some(&new)
                    && let Some(old) = context.get_mut(old)
                {
                    *old = new;
                }
            }
            (None, Some(new)) => {
                let parent = context.this().id();
                let added = context.spawn_under(parent, Vec3::ZERO, new);
                if let Some(mut node) = added.and_then(|added| context.node_mut(added)) {
                    node.set_name(FIXTURE_NODE).set_saved(false).set_visible(false);
                }
            }
            (Some(old), None) => _ = context.destroy(old),
            (None, None) => {}
        }
    }
}

impl GameObject3d for Terrain {
    fn register(this: &mut Registration<Self>) {
        // Physics then has the edits that the game has made in the same tick.
        this.update_after_animation();
    }

    fn on_add(&mut self, context: &mut Context3d) {
        if context.this().get::<Self>().is_some() {
            context.warn_once("only one Terrain of a node has a fixture", "give each a node of its own");
        }
        Self::set_fixture(context, self.fixture());
    }

    fn tick(&mut self, context: &mut Context3d) {
        if self.layers.len() > 4 {
            context.warn_once("a Terrain ignores some layers", "it can have at most 4");
        }
        self.ground.follow_image();
        Self::set_fixture(context, self.fixture());
    }

    fn on_destroy(&mut self, context: &mut Context3d) {
        Self::set_fixture(context, None);
    }

    fn draw(&self, list: &mut DrawList3d) {
        self.scatter.iter().for_each(|scatter| scatter.draw(self, list));
        list.transform(self.placement());
        list.terrain(self.map(), &self.layers, self.cell_pixels);
    }

    fn bounds(&self) -> Aabb {
        self.map().bounds().transformed(&self.placement())
    }

    fn cull_margin(&self) -> f32 {
        let layers = self.layers.iter().map(|layer| layer.reach() * self.scale().abs().min_element());
        layers.chain(self.scatter.iter().map(Scatter::reach)).fold(0.0, f32::max)
    }

    /// Returns the ground on no collision layer, so that a query for terrains is exact and others find only the fixture.
    fn collider(&self) -> Option<Collider3d> {
        Some(self.shape().with_layers(Layers::NONE))
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain").field("size", &self.size).field("map", self.map()).finish_non_exhaustive()
    }
}
