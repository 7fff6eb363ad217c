//! The navigation mesh as a game uses it.

use std::{fmt, sync::Arc};

use fanlight_render::{
    d3::{Aabb, Mesh3d},
    glam::{Affine3A, Vec3, Vec3Swizzles},
};

use super::{
    agent::NavAgent,
    bake::{self, Tiles},
    graph::{Graph, Place},
    markers::{self, Footprints, NavObstacle},
    polygon::{Polygon, TOLERANCE, hash_of},
    search::NavPath,
    settings::{NavError, NavSettings},
};
use crate::{
    data::{
        reflect,
        reflect::{Opaque, Reader, Reflect, Value},
    },
    scene::{Component, Context3d, Node3d, Scene3d},
    spatial::space::Space3d,
};

/// A component with the ground that agents of one size can walk on, as convex polygons. It answers queries in world space,
/// and the scene's [`NavAgent`]s walk on it.
///
/// The polygons move with the component's node, so put a baked mesh on a node that is at the origin. They are saved with
/// the scene, so a level can be baked once and loaded ready-made. [`NavObstacle`]s and [`NavLink`](super::NavLink)s apply
/// once the mesh is in the scene. Clones are cheap.
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// scene.spawn(Fixture3d::new(Collider3d::cuboid(vec3(0.0, -0.5, 0.0), vec3(20.0, 1.0, 20.0))));
/// scene.spawn(Fixture3d::new(Collider3d::cuboid(Vec3::Y, vec3(1.0, 2.0, 10.0))));
/// let mesh = NavMesh::bake(scene, NavSettings::default())?;
///
/// let path = mesh.path(vec3(-5.0, 0.0, 0.0), vec3(5.0, 0.0, 0.0)).unwrap();
/// assert!(path.is_complete && path.length() > 14.0);
/// scene.spawn(mesh);
/// # Ok::<(), NavError>(())
/// ```
#[derive(Clone, Default)]
pub struct NavMesh {
    settings: NavSettings,
    polygons: Polygons,
    /// The world matrix that the graph has been built for, or `None` if it must be built again.
    placement: Option<Affine3A>,
    pub(super) graph: Arc<Graph>,
    /// The obstacles that the graph has been cut by.
    footprints: Arc<Footprints>,
    /// A hash of all that paths depend on.
    pub(super) key: u64,
}

reflect!(NavMesh { settings, polygons }, changed: |this| this.placement = None);

/// The polygons in the node's space, with a hash of them. Until they are written, a value holds them whole.
#[derive(Clone, Default)]
struct Polygons(Arc<[Polygon]>, u64);

impl NavMesh {
    /// Bakes a mesh from the scene's terrains and its solid fixtures, as they are now. Fixtures that move are left out:
    /// those of bodies that are not fixed, of agents and of obstacles.
    ///
    /// # Errors
    /// If a setting is out of range, the area is over [`NavSettings::MAX_COLUMNS`], or there is no walkable ground.
    pub fn bake(scene: &Scene3d, settings: NavSettings) -> Result<Self, NavError> {
        Self::new(bake::bake(scene, &settings, None, is_mover)?, settings)
    }

    /// Creates a mesh from triangles that an artist has made, such as a mesh of a glTF file. They are used as they are, so
    /// they must already keep an agent's radius from the walls. Triangles that are steeper than the settings allow are left
    /// out.
    ///
    /// # Errors
    /// If a setting is out of range, or no triangle is left.
    pub fn from_mesh(mesh: &Mesh3d, settings: NavSettings) -> Result<Self, NavError> {
        settings.check()?;
        let geometry = mesh.geometry();
        let triangles = geometry
            .triangles
            .iter()
            .map(|triangle| triangle.map(|corner| geometry.positions[corner as usize]));
        let flat = triangles.filter(|&[a, b, c]| {
            (b - a).cross(c - a).normalize_or_zero().y.abs() >= settings.max_slope.cos()
        });
        Self::new(
            flat.map(|corners| Polygon { corners: corners.into(), surface: Vec::new() }).collect(),
            settings,
        )
    }

    /// Returns a copy of the mesh in which the part near `area` has been baked again, after the scenery there has changed.
    /// Assign the copy to the mesh in the scene.
    ///
    /// # Errors
    /// As for [`bake`](Self::bake).
    pub fn rebaked(&self, scene: &Scene3d, area: Aabb) -> Result<Self, NavError> {
        let placement = self.placement.unwrap_or_default();
        let tiles = Tiles::near(&self.settings, area);
        let fresh = bake::bake(scene, &self.settings, Some(tiles), is_mover)?;

        let kept = self
            .polygons
            .0
            .iter()
            .filter(|polygon| !tiles.contains(placement.transform_point3(polygon.center())));
        let polygons =
            kept.cloned().chain(fresh.iter().map(|polygon| polygon.transformed(&placement.inverse())));
        let mut mesh = Self {
            settings: self.settings.clone(),
            polygons: Polygons::new(polygons.collect()),
            ..Self::default()
        };
        mesh.update(scene, placement);
        Ok(mesh)
    }

    fn new(polygons: Vec<Polygon>, settings: NavSettings) -> Result<Self, NavError> {
        let mut mesh = Self { settings, polygons: Polygons::new(polygons), ..Self::default() };
        mesh.place(Affine3A::IDENTITY);
        if mesh.graph.cells().next().is_some() { Ok(mesh) } else { Err(NavError::NoGround) }
    }

    /// Returns the settings that the mesh was made with.
    pub fn settings(&self) -> &NavSettings {
        &self.settings
    }

    /// Returns the point of the mesh that is just over or under `point`, or else the nearest one. Returns `None` if `point`
    /// is not finite, or obstacles cover the whole mesh.
    pub fn nearest_point(&self, point: Vec3) -> Option<Vec3> {
        self.graph.nearest(point).map(|place| place.point)
    }

    /// Whether an agent can walk straight from `from` to `to`. Both must be on the mesh, to within half of an agent's
    /// height.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let place = |point: Vec3| point.is_finite().then(|| self.graph.place_at(point))?;
        place(from).zip(place(to)).is_some_and(|(from, to)| self.graph.is_clear(from, to))
    }

    /// Returns a short path from the point of the mesh that is nearest to `from`, to `to` or as near to it as an agent can
    /// get. Returns `None` if a point is not finite, or obstacles cover the whole mesh.
    ///
    /// The path [is complete](NavPath::is_complete) if an agent at its end touches the goal.
    pub fn path(&self, from: Vec3, to: Vec3) -> Option<NavPath> {
        self.path_from(self.graph.nearest(from)?, to)
    }

    pub(super) fn path_from(&self, from: Place, to: Vec3) -> Option<NavPath> {
        let waypoints = self.graph.path(from, to)?;
        let gap = waypoints.last()?.position - to;

        // The mesh keeps up to two columns more than the radius from a wall.
        let reach = self.settings.radius + 2.0 * self.settings.cell_width() + TOLERANCE;
        Some(NavPath {
            waypoints,
            is_complete: gap.xz().length() <= reach && gap.y.abs() <= self.settings.height,
        })
    }

    /// Builds the graph for a world matrix, with no obstacles or links.
    fn place(&mut self, placement: Affine3A) {
        let polygons = self.polygons.0.iter().map(|polygon| polygon.transformed(&placement));
        self.graph = Arc::new(Graph::new(polygons, self.settings.vertical_reach()));
        self.placement = Some(placement);
        self.footprints = Arc::default();
        self.rehash();
    }

    /// Brings the graph up to date with the node's world matrix, and with the scene's obstacles and links.
    fn update(&mut self, scene: &Scene3d, placement: Affine3A) {
        if self.placement != Some(placement) && placement.is_finite() {
            self.place(placement);
        }

        let mut footprints = None;
        if let Some(renewed) = self.footprints.renewed(scene, &self.settings) {
            footprints = Some(renewed.sorted()).filter(|all| *all != self.graph.footprints);
            self.footprints = Arc::new(renewed);
        }
        let requests = markers::link_requests(scene);
        if footprints.is_some() || requests != self.graph.link_requests {
            let graph = Arc::make_mut(&mut self.graph);
            footprints.into_iter().for_each(|footprints| graph.set_footprints(footprints));
            graph.set_links(requests, self.settings.height);
            self.rehash();
        }
    }

    fn rehash(&mut self) {
        let placement = self.placement.unwrap_or_default().to_cols_array();
        let links = self.graph.links.iter().flat_map(|link| {
            link.ends.into_iter().flat_map(|end| end.point.to_array()).chain([link.extra_cost])
        });
        let footprints = self.graph.footprints.iter().map(|footprint| footprint.key);
        self.key =
            footprints.fold(hash_of(placement.into_iter().chain(links)) ^ self.polygons.1, u64::wrapping_add);
    }
}

/// Whether the fixtures on and below a node are left out of a bake.
fn is_mover(node: Node3d) -> bool {
    #[cfg(feature = "physics-3d")]
    {
        use crate::physics::{
            BodyKind,
            d3::{Body, Character},
        };

        if node.get::<Body>().is_some_and(|body| body.kind != BodyKind::Fixed)
            || node.get::<Character>().is_some()
        {
            return true;
        }
    }
    node.get::<NavAgent>().is_some() || node.get::<NavObstacle>().is_some()
}

/// Brings every navigation mesh of a scene up to date.
pub(super) fn update_all(scene: &mut Scene3d) {
    for handle in Vec::from_iter(scene.iter::<NavMesh>().map(|(handle, _)| handle)) {
        // The mesh is taken out so that the scene can be read beside it.
        let Some(placement) = scene.node(handle).map(Node3d::world_matrix) else { continue };
        let Some(mut mesh) = scene.get_mut(handle).map(std::mem::take) else { continue };
        mesh.update(scene, placement);

        if let Some(empty) = scene.get_mut(handle) {
            *empty = mesh;
        }
    }
}

impl Component<Space3d> for NavMesh {
    fn on_add(&mut self, context: &mut Context3d) {
        self.update(context, context.this().world_matrix());
    }
}

impl Polygons {
    fn new(polygons: Vec<Polygon>) -> Self {
        let points =
            polygons.iter().flat_map(|polygon| polygon.corners.iter().chain(polygon.surface.as_flattened()));
        let hash = hash_of(points.flat_map(|point| point.to_array()));
        Self(polygons.into(), hash)
    }
}

impl Reflect for Polygons {
    fn to_value(&self) -> Value {
        let spelled = |opaque: &Opaque| {
            Some(Value::List(opaque.get::<Self>()?.0.iter().map(Reflect::to_packed).collect()))
        };
        Value::Opaque(Opaque::spelled_by(self.clone(), self.1 as usize, "polygons", spelled))
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match value {
            Value::Opaque(opaque) => {
                opaque.get().cloned().ok_or_else(|| value.mismatch("a list of polygons"))
            }
            _ => Vec::from_value(value, reader).map(Self::new),
        }
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NavMesh({} polygons)", self.polygons.0.len())
    }
}

#[cfg(feature = "saves")]
mod saved {
    use super::{Affine3A, Arc, NavMesh, NavSettings, Polygon, Polygons};
    use crate::{
        base::saving::{Shared, decode, encode, saved_as, saved_once},
        navigation::graph::{Footprint, LinkRequest},
    };

    /// The form of a mesh in a saved game, from which its graph is built again.
    #[derive(serde::Serialize, serde::Deserialize)]
    struct SavedMesh {
        settings: NavSettings,
        polygons: Polygons,
        placement: Option<Affine3A>,
        footprints: Vec<Footprint>,
        link_requests: Vec<LinkRequest>,
    }

    saved_as!(
        NavMesh: SavedMesh = |mesh| Ok(SavedMesh {
            settings: mesh.settings.clone(),
            polygons: mesh.polygons.clone(),
            placement: mesh.placement,
            footprints: mesh.graph.footprints.clone(),
            link_requests: mesh.graph.link_requests.clone(),
        }),
        |SavedMesh { settings, polygons, placement, footprints, link_requests }| {
            let mut mesh = NavMesh { settings, polygons, ..NavMesh::default() };
            if let Some(placement) = placement.filter(|placement| placement.is_finite()) {
                mesh.place(placement);
                let graph = Arc::make_mut(&mut mesh.graph);
                graph.set_footprints(footprints);
                graph.set_links(link_requests, mesh.settings.height);
                mesh.rehash();
            }
            Ok(mesh)
        },
    );
    saved_once!(Polygons);

    impl Shared for Polygons {
        fn address(&self) -> usize {
            Arc::as_ptr(&self.0).addr()
        }

        fn encode_contents(&self) -> Result<Vec<u8>, String> {
            encode(&self.0)
        }

        fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
            decode::<Vec<Polygon>>(bytes).map(Self::new)
        }
    }
}
