//! Divides the window into convex cells, as a power diagram.
//!
//! Each player has a linear function over the window, and owns the points where that function is the greatest. The
//! slopes of two functions set the direction of the divider between them, and their heights set its position. A Voronoi
//! diagram is a special case. Mixing two diagrams gives another, so cells can be interpolated.

use fanlight_render::glam::DVec2;

use super::springs::relax;

/// Balancing stops once every cell's area is within this fraction of the window from an equal share.
const TOLERANCE: f64 = 1e-6;
/// The most steps of Newton's method that balancing takes. It seldom needs more than five.
const MOST_STEPS: usize = 40;
/// The most times that one step is halved.
const MOST_HALVINGS: usize = 30;
/// The least distance in pixels that [`holding_players`] keeps between a player and a divider.
const CLEARANCE: f64 = 1.5;

/// One player's linear function.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Plane {
    slope: DVec2,
    height: f64,
}

impl Plane {
    /// Returns the function of a site in a Voronoi diagram.
    fn around(site: DVec2) -> Self {
        Self { slope: site, height: -0.5 * site.length_squared() }
    }

    pub(crate) fn lerp(self, to: Self, share: f64) -> Self {
        Self {
            slope: self.slope.lerp(to.slope, share),
            height: self.height + (to.height - self.height) * share,
        }
    }

    /// Returns how much greater this function is than `other` at `point`.
    fn lead_over(self, other: Self, point: DVec2) -> f64 {
        (self.slope - other.slope).dot(point) + (self.height - other.height)
    }
}

/// A corner of a cell, and the side that starts there.
#[derive(Clone, Copy)]
struct Corner {
    point: DVec2,
    neighbor: Option<usize>,
}

/// A side of a cell.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    /// The side's two ends, clockwise.
    pub(crate) ends: [DVec2; 2],
    /// The player whose cell is across the side, or `None` along the window's border.
    pub(crate) neighbor: Option<usize>,
}

impl Side {
    /// Returns the unit normal that points into the cell, or zero if the side has no length.
    pub(super) fn inward(&self) -> DVec2 {
        (self.ends[1] - self.ends[0]).perp().normalize_or_zero()
    }

    /// Returns the distance from the side's line to `point`, which is negative outside the cell.
    pub(super) fn depth_of(&self, point: DVec2) -> f64 {
        self.inward().dot(point - self.ends[0])
    }
}

/// One player's convex part of the window.
#[derive(Clone)]
pub(crate) struct Cell(Vec<Corner>);

impl Cell {
    /// Returns the cell of `planes[player]` in a window of this size. Of equal planes, the first has the cell.
    pub(crate) fn new(planes: &[Plane], player: usize, window: DVec2) -> Self {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        let mut cell = Self(corners.map(|it| Corner { point: (it - 0.5) * window, neighbor: None }).into());

        for (other, &plane) in planes.iter().enumerate().filter(|&(other, _)| other != player) {
            if plane == planes[player] && other < player {
                return Self(Vec::new());
            }
            cell = cell.cut(Some(other), |point| plane.lead_over(planes[player], point));
        }
        cell
    }

    /// Returns the part of the cell between the corners `min` and `max`.
    pub(crate) fn within(&self, min: DVec2, max: DVec2) -> Self {
        let across = self.cut(None, |point| min.x - point.x).cut(None, |point| point.x - max.x);
        across.cut(None, |point| min.y - point.y).cut(None, |point| point.y - max.y)
    }

    /// Returns the corners, clockwise.
    pub(crate) fn corners(&self) -> impl Iterator<Item = DVec2> + Clone {
        self.0.iter().map(|corner| corner.point)
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = Side> {
        let ends = self.corners().cycle().skip(1);
        self.0
            .iter()
            .zip(ends)
            .map(|(corner, end)| Side { ends: [corner.point, end], neighbor: corner.neighbor })
    }

    pub(crate) fn area(&self) -> f64 {
        self.sides().map(|Side { ends: [from, to], .. }| 0.5 * from.perp_dot(to)).sum()
    }

    /// Returns the center of the cell's area, or the window's center if the cell has no area.
    pub(crate) fn centroid(&self) -> DVec2 {
        let moment: DVec2 =
            self.sides().map(|Side { ends: [from, to], .. }| (from + to) * from.perp_dot(to)).sum();
        Some(moment / (6.0 * self.area())).filter(|centroid| centroid.is_finite()).unwrap_or_default()
    }

    /// Returns the minimum and maximum corners of the box around the cell.
    pub(crate) fn bounds(&self) -> [DVec2; 2] {
        [self.corners().reduce(DVec2::min), self.corners().reduce(DVec2::max)].map(Option::unwrap_or_default)
    }

    /// Returns the cell without the points where the linear function `excess` is above zero.
    fn cut(&self, neighbor: Option<usize>, excess: impl Fn(DVec2) -> f64) -> Self {
        let mut kept = Vec::with_capacity(self.0.len() + 1);
        for Side { ends: [start, end], neighbor: own } in self.sides() {
            let from = excess(start);
            let to = excess(end);
            if from <= 0.0 {
                kept.push(Corner { point: start, neighbor: own });
            }
            if (from > 0.0) != (to > 0.0) {
                let point = start.lerp(end, from / (from - to));
                kept.push(Corner { point, neighbor: if to > 0.0 { neighbor } else { own } });
            }
        }
        Self(kept)
    }
}

/// Returns the player whose cell holds `point`.
pub(crate) fn owner_at(planes: &[Plane], point: DVec2) -> usize {
    let better = |best: usize, other: usize| {
        if planes[other].lead_over(planes[best], point) > 0.0 { other } else { best }
    };
    (0..planes.len()).fold(0, better)
}

/// Returns the planes of cells that all have the same area, and whose dividers are square to the lines between `sites`.
/// The sites must be distinct, and inside the window.
///
/// This is the damped Newton's method for semi-discrete optimal transport, starting from the Voronoi diagram.
pub(super) fn balanced_planes(sites: &[DVec2], window: DVec2) -> Vec<Plane> {
    let share = window.element_product() / sites.len() as f64;
    let cells_of =
        |planes: &[Plane]| Vec::from_iter((0..planes.len()).map(|it| Cell::new(planes, it, window)));
    let error_of =
        |cells: &[Cell]| cells.iter().map(|cell| (cell.area() - share).powi(2)).sum::<f64>().sqrt();
    let smallest_of = |cells: &[Cell]| cells.iter().map(Cell::area).fold(share, f64::min);

    let mut planes = Vec::from_iter(sites.iter().copied().map(Plane::around));
    let mut cells = cells_of(&planes);
    // A cell that vanished could not grow again, so no step may shrink one below this.
    let least_area = 0.5 * smallest_of(&cells);

    for _ in 0..MOST_STEPS {
        let error = error_of(&cells);
        if error <= TOLERANCE * window.element_product() {
            break;
        }

        let raises = newton_step(&planes, &cells, share);
        let attempt = |halvings: usize| {
            let raised = |(plane, raise): (&Plane, &f64)| Plane {
                height: plane.height + raise / (1u64 << halvings) as f64,
                ..*plane
            };
            let planes = Vec::from_iter(planes.iter().zip(&raises).map(raised));
            let cells = cells_of(&planes);
            (smallest_of(&cells) >= least_area && error_of(&cells) < error).then_some((planes, cells))
        };
        let Some(better) = (0..MOST_HALVINGS).find_map(attempt) else { break };
        (planes, cells) = better;
    }
    planes
}

/// Returns how far to raise each plane for its cell to reach an area of `share`, if areas changed linearly.
fn newton_step(planes: &[Plane], cells: &[Cell], share: f64) -> Vec<f64> {
    // Raising a plane moves each of its dividers, at a rate that falls as the two slopes differ more.
    let mut rates = vec![vec![0.0; planes.len()]; planes.len()];
    for (player, cell) in cells.iter().enumerate() {
        for Side { ends: [from, to], neighbor } in cell.sides() {
            if let Some(other) = neighbor {
                let rate = 0.5 * from.distance(to) / planes[player].slope.distance(planes[other].slope);
                rates[player][other] += rate;
                rates[other][player] += rate;
            }
        }
    }

    let shortfalls = cells.iter().map(|cell| DVec2::X * (share - cell.area())).collect();
    relax(rates, shortfalls).into_iter().map(|raise| raise.x).collect()
}

/// Returns planes that are as near to `fair` as they can be while each of `players` is inside their own cell.
///
/// Cameras take a moment to catch up with cells that have changed at once. Until then, the cells are mixed with the
/// players' Voronoi diagram, which always holds them. Only the pairs for which `are_divided` is true are considered.
pub(crate) fn holding_players(
    fair: &[Plane],
    players: &[DVec2],
    are_divided: impl Fn(usize, usize) -> bool,
) -> Vec<Plane> {
    let voronoi = Vec::from_iter(players.iter().copied().map(Plane::around));

    let mut retreat = 0.0_f64;
    let pairs = (0..fair.len()).flat_map(|player| (0..fair.len()).map(move |other| (player, other)));
    for (player, other) in pairs.filter(|&(player, other)| player != other && are_divided(player, other)) {
        let reach = CLEARANCE.min(0.25 * players[player].distance(players[other]));
        let probes = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|it| players[player] + it * reach);
        for probe in probes {
            let fair_lead = fair[player].lead_over(fair[other], probe);
            let safe_lead = voronoi[player].lead_over(voronoi[other], probe);
            if fair_lead < 0.0 && safe_lead > 0.0 {
                retreat = retreat.max(fair_lead / (fair_lead - safe_lead));
            }
        }
    }

    fair.iter().zip(voronoi).map(|(fair, safe)| fair.lerp(safe, retreat)).collect()
}
