//! One search whose result guides any number of walkers.

use std::fmt;

use fanlight_render::glam::{Affine2, IVec2, Vec2};
use pathfinding::prelude::dijkstra_reach;
use rustc_hash::FxHashMap;

use super::{
    pathfinder::Pathfinder,
    terrain::{Placement, Terrain},
};
use crate::objects::tiles::tile_map::Revision;
use crate::scene::Scene;

/// The way to the nearest of some goals, from every cell that can reach one.
///
/// Call [`update`](Self::update) in each tick. It searches again only when a goal has entered another cell or a map has
/// changed. Each walker's [`direction`](Self::direction) then costs one look-up.
///
/// ```
/// use fanlight::{FlowField, Pathfinder, prelude::*};
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// # let tileset = Tileset::from_grid(&Texture::blank(uvec2(16, 16))?, uvec2(16, 16));
/// # let mut floor = TileMap::new(tileset, Grid::orthogonal(vec2(16.0, 16.0)));
/// # (0..4).for_each(|x| _ = floor.set(ivec2(x, 0), Tile::new(0)));
/// # scene.spawn(floor);
/// let heroes = [vec2(56.0, 8.0)];
/// let mut to_heroes = FlowField::new(Pathfinder::new());
/// to_heroes.update(scene, heroes);
///
/// assert_eq!(to_heroes.direction(vec2(8.0, 8.0)), Some(Vec2::X));
/// assert_eq!(to_heroes.distance(vec2(8.0, 8.0)), Some(48.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct FlowField {
    pathfinder: Pathfinder,
    reach: f32,
    /// Each goal's cell and position.
    goals: Vec<(IVec2, Vec2)>,
    /// The maps as they were at the last search, or `None` if the next update must search.
    revisions: Option<Vec<(Revision, Option<Affine2>)>>,
    placement: Option<Placement>,
    /// The next cell on the way from each cell, which is `None` at a goal, and the cost of the whole way.
    ways: FxHashMap<IVec2, (Option<IVec2>, u64)>,
}

impl FlowField {
    /// Creates a field with no goals, which follows the rules of `pathfinder`. The pathfinder's
    /// [search limit](Pathfinder::with_search_limit) is the most cells that the field covers.
    pub fn new(pathfinder: Pathfinder) -> Self {
        let ways = FxHashMap::default();
        Self { pathfinder, reach: f32::INFINITY, goals: Vec::new(), revisions: None, placement: None, ways }
    }

    /// Returns a field that covers only the cells within this [`distance`](Self::distance) of a goal, which makes each
    /// search cheaper.
    #[must_use]
    pub fn within(self, distance: f32) -> Self {
        Self { reach: distance, revisions: None, ..self }
    }

    /// Returns the field's rules for changing. The next update searches again.
    pub fn pathfinder_mut(&mut self) -> &mut Pathfinder {
        self.revisions = None;
        &mut self.pathfinder
    }

    /// Leads the field to `goals`, which are points of the world, over the maps as they are now. Returns whether that
    /// took a new search.
    pub fn update(&mut self, scene: &Scene, goals: impl IntoIterator<Item = Vec2>) -> bool {
        let Some(mut terrain) = Terrain::new(scene, &self.pathfinder.rules) else {
            self.revisions = None;
            self.placement = None;
            return false;
        };

        let placement = terrain.placement;
        let goals =
            Vec::from_iter(goals.into_iter().filter_map(|goal| Some((placement.cell_at(goal)?, goal))));
        let has_same_cells = goals.iter().map(|(cell, _)| cell).eq(self.goals.iter().map(|(cell, _)| cell));
        let revisions = Some(terrain.revisions());
        let is_current = has_same_cells && self.revisions == revisions;
        self.goals = goals;
        self.revisions = revisions;
        self.placement = Some(placement);
        if is_current {
            return false;
        }

        // The search starts from a node that is no cell, and that leads to every goal for free.
        let steps = |node: &Option<IVec2>| match *node {
            Some(cell) => {
                Vec::from_iter(terrain.steps(cell).into_iter().map(|(next, cost)| (Some(next), cost)))
            }
            None => Vec::from_iter(self.goals.iter().map(|&(cell, _)| (Some(cell), 0))),
        };
        let reached =
            dijkstra_reach(&None, steps).take_while(|it| placement.length_of(it.total_cost) <= self.reach);
        let ways = reached.filter_map(|it| Some((it.node?, (it.parent.flatten(), it.total_cost))));
        self.ways.clear();
        self.ways.extend(ways.take(self.pathfinder.rules.most_cells));
        true
    }

    /// Returns the point to head for from `point`: the center of the next cell, or the goal once that is in the same
    /// cell. From a cell that is blocked or just outside the field, the way leads to the nearest covered neighbor. Returns
    /// `None` if there is no such neighbor.
    pub fn next_point(&self, point: Vec2) -> Option<Vec2> {
        let placement = self.placement?;
        let cell = placement.cell_at(point)?;
        match self.ways.get(&cell) {
            Some((Some(next), _)) => Some(placement.center(*next)),
            Some((None, _)) => self.goals.iter().find(|(other, _)| *other == cell).map(|&(_, goal)| goal),
            None => {
                let exits = placement.around(cell).into_iter().filter(|exit| self.ways.contains_key(exit));
                exits
                    .map(|exit| placement.center(exit))
                    .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
            }
        }
    }

    /// Returns the unit vector from `point` to its [`next_point`](Self::next_point), or zero at a goal.
    pub fn direction(&self, point: Vec2) -> Option<Vec2> {
        Some((self.next_point(point)? - point).normalize_or_zero())
    }

    /// Returns the length of the way from the cell of `point` to the nearest goal's cell, in world units, with each step
    /// multiplied by its cost. Returns `None` if the field does not cover the cell.
    pub fn distance(&self, point: Vec2) -> Option<f32> {
        let placement = self.placement?;
        self.ways.get(&placement.cell_at(point)?).map(|&(_, cost)| placement.length_of(cost))
    }
}

impl fmt::Debug for FlowField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FlowField").field("cells", &self.ways.len()).finish_non_exhaustive()
    }
}
