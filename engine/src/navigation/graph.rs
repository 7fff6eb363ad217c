//! The cells that obstacles leave of the polygons, and the portals and links between them.
//!
//! Cells are joined wherever their edges overlap. That one rule joins the polygons of a tile, of neighboring tiles and of a
//! ready-made mesh, and the pieces that an obstacle leaves. A change cuts and joins only the polygons near it.

use fanlight_render::{
    d3::Aabb,
    glam::{Vec2, Vec3, Vec3Swizzles},
};
use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};

use super::polygon::{Outline, Polygon, TOLERANCE, beyond};
use crate::{data::reflect, scene::NodeId};

/// The narrowest portal, in meters. Cells that share less only touch at a corner.
const NARROWEST_PORTAL: f32 = 4.0 * TOLERANCE;

/// A polygon's number, and the number of one of its pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct CellId {
    polygon: u32,
    piece: u32,
}

/// A convex piece of a polygon that no obstacle is on.
#[derive(Clone)]
pub(super) struct Cell {
    pub(super) outline: Outline,
    pub(super) portals: Vec<Portal>,
}

/// A part of a cell's edge that leads to another cell.
#[derive(Clone, Copy)]
pub(super) struct Portal {
    pub(super) to: CellId,
    /// The two ends, in the order of the outline of the cell that the portal leaves.
    pub(super) ends: [Vec3; 2],
}

/// A point on the surface of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Place {
    pub(super) cell: CellId,
    pub(super) point: Vec3,
}

reflect!(CellId { polygon, piece });
reflect!(Place { cell, point });

/// The ground that an obstacle keeps agents off.
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Footprint {
    pub(super) outline: Outline,
    /// The box around the outline, and around the heights of the ground that it blocks.
    pub(super) bounds: Aabb,
    /// A hash of the obstacle's corners.
    pub(super) key: u64,
}

/// A way from one point to another that is not a walk, as a game has asked for it.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct LinkRequest {
    pub(super) node: NodeId,
    pub(super) ends: [Vec3; 2],
    pub(super) extra_cost: f32,
}

/// A [`LinkRequest`] whose ends are on the mesh.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) node: NodeId,
    pub(super) ends: [Place; 2],
    pub(super) extra_cost: f32,
}

#[derive(Clone, Default)]
pub(super) struct Graph {
    /// The polygons, in world space.
    polygons: Vec<Polygon>,
    tree: RTree<GeomWithData<Rectangle<[f32; 3]>, u32>>,
    /// The cells of each polygon.
    cells: Vec<Vec<Cell>>,
    /// The links, sorted by the cells that they start in.
    pub(super) links: Vec<Link>,
    pub(super) footprints: Vec<Footprint>,
    pub(super) link_requests: Vec<LinkRequest>,
    /// How far a point may be above or below the surface, and still count as on it.
    vertical_reach: f32,
}

impl Graph {
    /// Joins `polygons`, which are in world space, with no obstacles or links.
    pub(super) fn new(polygons: impl Iterator<Item = Polygon>, vertical_reach: f32) -> Self {
        let polygons = Vec::from_iter(polygons.filter(|polygon| polygon.outline().is_some()));
        let entries = (0..).zip(&polygons).map(|(number, polygon)| {
            let Aabb { min, max } = polygon.bounds();
            GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), number)
        });
        let tree = RTree::bulk_load(entries.collect());

        let mut graph = Self {
            cells: vec![Vec::new(); polygons.len()],
            polygons,
            tree,
            vertical_reach,
            ..Self::default()
        };
        let all = 0..graph.polygons.len() as u32;
        all.clone().for_each(|polygon| graph.cut(polygon));
        all.for_each(|polygon| graph.join(polygon));
        graph
    }

    pub(super) fn has(&self, CellId { polygon, piece }: CellId) -> bool {
        self.cells.get(polygon as usize).is_some_and(|pieces| (piece as usize) < pieces.len())
    }

    pub(super) fn cell(&self, CellId { polygon, piece }: CellId) -> &Cell {
        &self.cells[polygon as usize][piece as usize]
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = (CellId, &Cell)> {
        (0..self.cells.len() as u32).flat_map(|polygon| self.cells_of(polygon))
    }

    fn cells_of(&self, polygon: u32) -> impl Iterator<Item = (CellId, &Cell)> {
        (0..).zip(&self.cells[polygon as usize]).map(move |(piece, cell)| (CellId { polygon, piece }, cell))
    }

    /// Returns the place in a cell that is nearest to `point`, as seen from above.
    pub(super) fn place_in(&self, cell: CellId, point: Vec2) -> Place {
        Place {
            cell,
            point: self.polygons[cell.polygon as usize].surface_at(self.cell(cell).outline.clamp(point)),
        }
    }

    /// Whether two points at the same x and z are on the same floor.
    pub(super) fn is_level(&self, one: Vec3, other: Vec3) -> bool {
        (one.y - other.y).abs() <= self.vertical_reach
    }

    /// Iterates over the links that start in a cell, each with its number.
    pub(super) fn links_from(&self, cell: CellId) -> impl Iterator<Item = (usize, &Link)> {
        let first = self.links.partition_point(|link| link.ends[0].cell < cell);
        (first..).zip(&self.links[first..]).take_while(move |(_, link)| link.ends[0].cell == cell)
    }

    /// Returns the place on the mesh that is just over or under `point`, if there is one.
    pub(super) fn place_at(&self, point: Vec3) -> Option<Place> {
        let near = self.polygons_near(Aabb { min: point, max: point });
        let places = near
            .flat_map(|polygon| self.cells_of(polygon))
            .filter(|(_, cell)| cell.outline.clamp(point.xz()).distance(point.xz()) <= TOLERANCE)
            .map(|(id, _)| self.place_in(id, point.xz()));
        nearest_of(places, point).filter(|place| self.is_level(place.point, point))
    }

    /// Returns the place that is just over or under `point`, or else the nearest place.
    pub(super) fn nearest(&self, point: Vec3) -> Option<Place> {
        if !(point.is_finite() && point.abs().max_element() < 1e9) {
            return None;
        } else if let Some(place) = self.place_at(point) {
            return Some(place);
        }

        let mut best = None::<Place>;
        for (entry, distance_squared) in self.tree.nearest_neighbor_iter_with_distance_2(point.into()) {
            if best.is_some_and(|best| best.point.distance_squared(point) < distance_squared) {
                break;
            }
            let places = self.cells_of(entry.data).map(|(cell, _)| self.place_in(cell, point.xz()));
            best = nearest_of(places.chain(best), point);
        }
        best
    }

    /// Replaces the obstacles with `footprints`, which are sorted by key. Call [`set_links`](Self::set_links) next, since the cells change.
    pub(super) fn set_footprints(&mut self, footprints: Vec<Footprint>) {
        let old = std::mem::replace(&mut self.footprints, footprints);
        let lacks =
            |all: &[Footprint], one: &Footprint| all.binary_search_by_key(&one.key, |it| it.key).is_err();
        let gone = old.iter().filter(|it| lacks(&self.footprints, it));
        let changed = gone.chain(self.footprints.iter().filter(|it| lacks(&old, it)));

        let to_cut = sorted(changed.flat_map(|footprint| self.polygons_near(footprint.bounds)));
        let to_join = sorted(to_cut.iter().flat_map(|&polygon| self.neighbors(polygon)));
        to_cut.into_iter().for_each(|polygon| self.cut(polygon));
        to_join.into_iter().for_each(|polygon| self.join(polygon));
    }

    /// Replaces the links. One whose ends are not both within `reach` of the mesh is left out.
    pub(super) fn set_links(&mut self, requests: Vec<LinkRequest>, reach: f32) {
        let place = |end: Vec3| self.nearest(end).filter(|place| place.point.distance(end) <= reach);
        let links = requests.iter().filter_map(|&LinkRequest { node, ends: [from, to], extra_cost }| {
            Some(Link { node, ends: [place(from)?, place(to)?], extra_cost })
        });

        self.links = links.collect();
        self.links.sort_by_key(|link| link.ends[0].cell);
        self.link_requests = requests;
    }

    fn polygons_near(&self, Aabb { min, max }: Aabb) -> impl Iterator<Item = u32> {
        let margin = Vec3::new(TOLERANCE, self.vertical_reach, TOLERANCE);
        let envelope = AABB::from_corners((min - margin).into(), (max + margin).into());
        self.tree.locate_in_envelope_intersecting(envelope).map(|entry| entry.data)
    }

    /// Iterates over the polygons that may share an edge with one, and that polygon itself.
    fn neighbors(&self, polygon: u32) -> impl Iterator<Item = u32> {
        self.polygons_near(self.polygons[polygon as usize].bounds())
    }

    /// Makes a polygon's cells, with no portals.
    fn cut(&mut self, number: u32) {
        let polygon = &self.polygons[number as usize];
        let bounds = polygon.bounds().inflated(TOLERANCE);
        let Some(whole) = polygon.outline() else { return };

        let mut outlines = vec![whole.clone()];
        for footprint in self.footprints.iter().filter(|footprint| footprint.bounds.overlaps(bounds)) {
            let ground = polygon.surface_at(whole.clamp(footprint.bounds.center().xz())).y;
            if (footprint.bounds.min.y..=footprint.bounds.max.y).contains(&ground) {
                outlines =
                    outlines.into_iter().flat_map(|outline| outline.without(&footprint.outline)).collect();
            }
        }
        self.cells[number as usize] =
            outlines.into_iter().map(|outline| Cell { outline, portals: Vec::new() }).collect();
    }

    /// Finds the portals of a polygon's cells.
    fn join(&mut self, polygon: u32) {
        let neighbors = sorted(self.neighbors(polygon));
        for piece in 0..self.cells[polygon as usize].len() {
            let own = CellId { polygon, piece: piece as u32 };
            let others =
                neighbors.iter().flat_map(|&other| self.cells_of(other)).filter(|(other, _)| *other != own);
            self.cells[polygon as usize][piece].portals =
                others.filter_map(|(other, _)| self.portal(own, other)).collect();
        }
    }

    /// Returns the portal from one cell to another, if they share a part of an edge at about the same height.
    fn portal(&self, from: CellId, to: CellId) -> Option<Portal> {
        // Corners may divide one straight side into several edges.
        let overlaps = self
            .cell(from)
            .outline
            .edges()
            .flat_map(|own| self.cell(to).outline.edges().filter_map(move |other| overlap(own, other)));
        let ends = overlaps.reduce(|[start, end], [other_start, other_end]| {
            if (other_start - start).dot(end - start) > 0.0 { [start, other_end] } else { [other_start, end] }
        })?;

        let middle_in =
            |cell: CellId| self.polygons[cell.polygon as usize].surface_at(ends[0].midpoint(ends[1]));
        self.is_level(middle_in(from), middle_in(to)).then(|| Portal {
            to,
            ends: ends.map(|end| self.polygons[from.polygon as usize].surface_at(end)),
        })
    }
}

/// Returns the part of the edge `own` that the edge `other` runs back along.
fn overlap(own @ [from, to]: [Vec2; 2], other: [Vec2; 2]) -> Option<[Vec2; 2]> {
    let (direction, length) = (to - from).normalize_and_length();
    let start = (other[1] - from).dot(direction).max(0.0);
    let end = (other[0] - from).dot(direction).min(length);
    let ends = [start, end].map(|along| own[0] + direction * along);
    (end - start >= NARROWEST_PORTAL && ends.iter().all(|&end| beyond(other, end).abs() <= TOLERANCE))
        .then_some(ends)
}

/// Returns the place that is nearest to `point`. A tie goes to the lower cell, whatever the order of `places`.
pub(super) fn nearest_of(places: impl Iterator<Item = Place>, point: Vec3) -> Option<Place> {
    let distance = |place: &Place| place.point.distance_squared(point);
    places.min_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.cell.cmp(&b.cell)))
}

fn sorted(numbers: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
