//! Baking walkable polygons from a scene's fixtures, with rerecast.
//!
//! The world is baked in square tiles, which bounds the memory and lets a part be baked again. The tiles are counted from
//! the world's origin, so every bake with the same settings has the same ones.

use std::fmt::Display;

use fanlight_render::{
    d3::Aabb,
    glam::{IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles, ivec2, vec3},
};
use rerecast::{Aabb3d, AreaType, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh};

use super::{
    contours,
    polygon::Polygon,
    settings::{NavError, NavSettings},
};
use crate::{
    objects::{Fixture3d, Terrain},
    scene::{Node3d, Scene3d},
    spatial::collision::{Placed, WorldCollider3d},
};

/// The number of columns along a side of a tile. rerecast gives a polygon at most 127 heights, so a polygon that covered a
/// larger tile could not follow the hills.
const TILE: u16 = 128;
/// Islands of fewer columns than this are dropped, and regions of fewer than the second number are merged.
const LEAST_ISLAND: u16 = 16;
const LEAST_REGION: u16 = 1600;
/// The distance between the samples of a polygon's heights, in columns.
const SAMPLE_SPACING: f32 = 8.0;

/// The tiles from one corner to another, both included.
#[derive(Clone, Copy)]
pub(super) struct Tiles {
    side: f32,
    first: IVec2,
    last: IVec2,
}

impl Tiles {
    /// Returns the tiles whose polygons depend on anything in `area`.
    pub(super) fn near(settings: &NavSettings, area: Aabb) -> Self {
        let side = settings.cell_width() * f32::from(TILE);
        let area = area.inflated(settings.cell_width() * f32::from(border(settings)));
        let [first, last] = [area.min, area.max].map(|corner| (corner.xz() / side).floor().as_ivec2());
        Self { side, first, last }
    }

    pub(super) fn contains(self, point: Vec3) -> bool {
        let tile = (point.xz() / self.side).floor().as_ivec2();
        tile.cmpge(self.first).all() && tile.cmple(self.last).all()
    }
}

/// Returns the number of columns around a tile that are sampled with it.
fn border(settings: &NavSettings) -> u16 {
    (settings.radius / settings.cell_width()).ceil() as u16 + 3
}

/// Returns the polygons of the scene's walkable ground, in `within` or else everywhere. `is_mover` tells the nodes whose
/// fixtures, and those below them, are not part of the scenery.
pub(super) fn bake(
    scene: &Scene3d,
    settings: &NavSettings,
    within: Option<Tiles>,
    is_mover: fn(Node3d) -> bool,
) -> Result<Vec<Polygon>, NavError> {
    settings.check()?;
    let colliders = colliders(scene, settings, is_mover);
    let whole =
        colliders.iter().map(|(_, bounds)| *bounds).reduce(Aabb::union).ok_or(NavError::NoFixtures)?;
    let area = settings
        .area
        .map_or(whole, |area| Aabb { min: area.min.max(whole.min), max: area.max.min(whole.max) });

    let columns =
        (area.size().xz() / settings.cell_width() + f32::from(TILE)).as_dvec2().element_product() as u64;
    if columns > NavSettings::MAX_COLUMNS {
        return Err(NavError::TooLarge(columns));
    }

    let mut tiles = Tiles::near(settings, area);
    if let Some(within) = within {
        tiles.first = tiles.first.max(within.first);
        tiles.last = tiles.last.min(within.last);
    }

    let mut polygons = Vec::new();
    for row in tiles.first.y..=tiles.last.y {
        for column in tiles.first.x..=tiles.last.x {
            let corner = ivec2(column, row).as_vec2() * tiles.side;
            polygons.extend(Tile::new(settings, &colliders, corner, area).bake()?);
        }
    }
    Ok(polygons)
}

/// Returns the world colliders of the scenery, each with its box.
fn colliders(
    scene: &Scene3d,
    settings: &NavSettings,
    is_mover: fn(Node3d) -> bool,
) -> Vec<(WorldCollider3d, Aabb)> {
    // A terrain's own fixture lags behind its edits, and does not exist until the end of the tick that spawned it.
    let fixtures = scene
        .iter::<Fixture3d>()
        .filter_map(|(handle, fixture)| Some((scene.node(handle)?, fixture.clone())));
    let terrains =
        scene.iter::<Terrain>().filter_map(|(handle, terrain)| scene.node(handle).zip(terrain.fixture()));
    let mut all =
        Vec::from_iter(fixtures.filter(|(node, _)| !Terrain::is_fixture_node(*node)).chain(terrains));

    all.retain(|(node, fixture)| {
        let moves = node.lineage().any(is_mover);
        node.is_effectively_active()
            && !moves
            && !fixture.is_sensor
            && fixture.collider.layers.intersects(settings.layers)
    });
    all.sort_by_key(|(node, _)| node.order());

    let placed =
        all.into_iter().map(|(node, fixture)| WorldCollider3d::new(fixture.collider, &node.world_matrix()));
    let with_bounds = placed.map(|collider| {
        let bounds = collider.bounds();
        (collider, bounds)
    });
    with_bounds
        .filter(|(_, bounds)| {
            bounds.is_finite() && settings.area.is_none_or(|area| area.inflated(1e-3).overlaps(*bounds))
        })
        .collect()
}

/// One tile that is being baked.
struct Tile<'a> {
    settings: &'a NavSettings,
    /// The box that is sampled, which includes the border.
    bounds: Aabb,
    /// The box outside which nothing is walkable.
    area: Aabb,
    colliders: Vec<&'a WorldCollider3d>,
}

impl<'a> Tile<'a> {
    fn new(
        settings: &'a NavSettings,
        colliders: &'a [(WorldCollider3d, Aabb)],
        corner: Vec2,
        area: Aabb,
    ) -> Self {
        let width = settings.cell_width();
        let min = corner - width * f32::from(border(settings));
        let max = corner + width * f32::from(TILE + border(settings));
        let bounds = Aabb {
            min: vec3(min.x, area.min.y - settings.cell_height(), min.y),
            max: vec3(max.x, area.max.y + settings.height, max.y),
        };

        let near = colliders.iter().filter(|(_, own)| own.overlaps(bounds));
        Self { settings, bounds, area, colliders: near.map(|(collider, _)| collider).collect() }
    }

    fn bake(&self) -> Result<Vec<Polygon>, NavError> {
        fn failure(cause: impl Display) -> NavError {
            NavError::Geometry(cause.to_string())
        }

        let triangles = self.triangles();
        let Some(around) = Aabb::around(triangles.iter().flat_map(|(corners, _)| *corners)) else {
            return Ok(Vec::new());
        };

        let NavSettings { radius, height, step, max_slope, .. } = *self.settings;
        let cell_size = self.settings.cell_width();
        let cell_height = self.settings.cell_height();
        let headroom = (height / cell_height).round() as u16;
        let climb = ((step / cell_height + 0.01)
            .floor()
            .max((2.0 * cell_size * max_slope.tan() / cell_height).ceil()) as u16)
            .min(headroom - 1);

        // Heights are counted in whole cells from the world's origin, so that neighboring tiles round alike.
        let bottom = ((around.min.y.max(self.bounds.min.y) / cell_height).floor() - 0.5) * cell_height;
        let top = (around.max.y + cell_height).min(self.bounds.max.y);
        if (top - bottom) / cell_height > f32::from(u16::MAX / 2) {
            return Err(failure(format_args!(
                "the scenery is {:.0} meters tall in one place. Give it a lower `area`",
                top - bottom
            )));
        }

        let aabb = Aabb3d { min: self.bounds.min.with_y(bottom), max: self.bounds.max.with_y(top) };
        let mut field = HeightfieldBuilder { aabb, cell_size, cell_height }.build().map_err(failure)?;
        for (corners, is_walkable) in triangles {
            let area = if is_walkable { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            field.rasterize_triangle(corners.map(Vec3A::from), area, 1).map_err(failure)?;
        }
        field.filter_low_hanging_walkable_obstacles(climb);
        field.filter_ledge_spans(headroom, climb);
        field.filter_walkable_low_height_spans(headroom);

        let mut field = field.into_compact(headroom, climb).map_err(failure)?;
        self.close_outside_area(&mut field);
        field.erode_walkable_area((radius / cell_size).ceil() as u16);
        field.build_distance_field();
        field.build_regions(border(self.settings), LEAST_ISLAND, LEAST_REGION).map_err(failure)?;

        let mesh = contours::polygons(&mut field)?;
        let detail = DetailNavmesh::new(&mesh, &field, SAMPLE_SPACING * cell_size, 1.5 * cell_height)
            .map_err(failure)?;
        Ok(self.polygons(&mesh, &detail))
    }

    /// Returns the triangles that may be in the tile, each with whether it is flat enough to walk on.
    fn triangles(&self) -> Vec<([Vec3; 3], bool)> {
        let mut triangles = Vec::new();
        for collider in &self.colliders {
            collider.for_triangles_in(self.bounds, &mut |[a, b, c]| {
                // A shell is ground from whichever side is up.
                let up = (b - a).cross(c - a).normalize_or_zero().y;
                let up = if collider.is_solid() { up } else { up.abs() };
                triangles.push(([a, b, c], up >= self.settings.max_slope.cos()));
            });
        }
        triangles
    }

    /// Makes the ground that is outside the area unwalkable.
    fn close_outside_area(&self, field: &mut rerecast::CompactHeightfield) {
        let area = self.area.inflated(field.cell_height * 2.0);
        for (number, cell) in field.cells.iter().enumerate() {
            let column = Vec2::new(
                (number % usize::from(field.width)) as f32,
                (number / usize::from(field.width)) as f32,
            );
            let center = field.aabb.min.xz() + (column + 0.5) * field.cell_size;

            for span in cell.index_range() {
                let height = field.aabb.min.y + f32::from(field.spans[span].y) * field.cell_height;
                let is_within = center.cmpge(area.min.xz()).all() && center.cmple(area.max.xz()).all();
                if !is_within || height > area.max.y + self.settings.step {
                    field.areas[span] = AreaType::NOT_WALKABLE;
                }
            }
        }
    }

    fn polygons(&self, mesh: &PolygonNavmesh, detail: &DetailNavmesh) -> Vec<Polygon> {
        let scale = vec3(mesh.cell_size, mesh.cell_height, mesh.cell_size);
        let polygons = mesh.polygons().zip(&detail.meshes).map(|(corners, part)| {
            let corners = corners.map(|corner| {
                self.on_ground(mesh.aabb.min + mesh.vertices[usize::from(corner)].as_vec3() * scale)
            });

            let vertices = &detail.vertices[part.base_vertex_index as usize..][..part.vertex_count as usize];
            let vertices = Vec::from_iter(vertices.iter().map(|&vertex| self.on_ground(vertex)));
            let triangles =
                &detail.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
            let surface =
                triangles.iter().map(|triangle| triangle.map(|vertex| vertices[usize::from(vertex)]));
            Polygon { corners: corners.collect(), surface: surface.collect() }
        });

        // Only surfaces are sampled, so the floor inside a tall solid looks walkable.
        let is_buried = |polygon: &Polygon| {
            let chest = polygon.surface_at(polygon.center().xz()) + Vec3::Y * self.settings.height * 0.75;
            self.colliders.iter().any(|collider| collider.is_solid() && collider.distance(chest) == 0.0)
        };
        polygons.filter(|polygon| polygon.outline().is_some() && !is_buried(polygon)).collect()
    }

    /// Moves a point down from the top of its column to the surface itself.
    fn on_ground(&self, point: Vec3) -> Vec3 {
        let reach = self.settings.vertical_reach() / 2.0;
        let hits = self
            .colliders
            .iter()
            .filter_map(|it| it.hit_by_ray(point + Vec3::Y * reach, Vec3::NEG_Y, 3.0 * reach));
        let heights = hits.filter(|hit| hit.distance > 0.0).map(|hit| hit.point.y);
        point.with_y(heights.reduce(f32::max).unwrap_or(point.y))
    }
}
