//! Gives each player a cell, and aims a camera that shows the player in the middle of that cell.
//!
//! Players who share a camera must go on sharing it, and nothing may jump as they part. So each pair has a *parting*,
//! from 0 while their gathered cameras are equal to 1 once those are well apart. Whatever is computed for a player is a
//! blend over all the players, weighted by the partings. Two players with one camera have the same weights, and
//! therefore get the same result.

use fanlight_render::glam::DVec2;

use super::{
    cells::{Cell, Plane, balanced_planes},
    gather::gathered_cameras,
};

/// Two cameras have fully parted once they are apart by this fraction of the window's shorter side.
const PARTED: f64 = 0.08;
/// The factor on the distances between sites within a scene, while there are two scenes. It is so small that the divider
/// between the scenes stays straight and still.
const WITHIN_SCENE: f64 = 1e-4;
/// The factor on each player's home that is added to their site. It decides how players with one camera divide its cell.
const TIE_BREAK: f64 = 1e-5;
/// The furthest that a site is from the window's center, as a fraction of the window.
const FURTHEST_SITE: f64 = 0.45;
/// The least distance from a player to an upright or level divider, in pixels. A level's edge may be that close.
const LEAST_MARGIN: f64 = 3.0;
/// The further distance from a player to a diagonal divider, as a fraction of the window's shorter side.
const DIAGONAL_MARGIN: f64 = 0.08;
/// The number of times that players are pushed away from their cells' sides.
const PUSHES: usize = 6;

/// The window that is being split.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) size: DVec2,
    /// The size of the layout's span. It is at most the window's size.
    pub(crate) span: DVec2,
    /// The unit vector along which two fixed panes follow each other.
    pub(crate) axis: DVec2,
}

impl Window {
    /// Returns the parting of two cameras that are `distance` apart.
    pub(crate) fn parting(&self, distance: f64) -> f64 {
        (distance / (PARTED * self.size.min_element())).min(1.0)
    }
}

/// One player, as the split sees them.
#[derive(Clone, Copy)]
pub(crate) struct Participant {
    /// The point of the world that the player's rig looks at.
    pub(crate) focus: DVec2,
    /// The player's position in the world.
    pub(crate) player: DVec2,
    /// The minimum and maximum corners of the rig's limits.
    pub(crate) limits: Option<[DVec2; 2]>,
    /// The index of the first participant in the same scene.
    pub(crate) scene: usize,
    /// The center of the player's fixed pane.
    pub(crate) home: DVec2,
}

impl Participant {
    /// Returns `camera`, moved so that the part of the window between the corners `shown` stays within the limits. A
    /// part that is too large is centered on the limits.
    pub(crate) fn confine(&self, camera: DVec2, shown: [DVec2; 2]) -> DVec2 {
        let Some([min, max]) = self.limits else { return camera };
        let least = min - shown[0];
        let most = max - shown[1];
        let middle = least.midpoint(most);
        camera.max(least.min(middle)).min(most.max(middle))
    }
}

/// The cells and the cameras that a split comes to rest at. Each list has an item for each participant.
#[derive(Clone)]
pub(crate) struct Arrangement {
    pub(crate) planes: Vec<Plane>,
    pub(crate) cells: Vec<Cell>,
    /// The point of the world that each camera shows at the window's center.
    pub(crate) cameras: Vec<DVec2>,
    /// The corners of the box around the cells that each camera fills.
    pub(crate) shown: Vec<[DVec2; 2]>,
}

impl Arrangement {
    /// Arranges `participants`. `fixedness` goes from 0, for cells that turn, to 1, for the fixed panes.
    pub(crate) fn new(participants: &[Participant], window: Window, fixedness: f64) -> Self {
        let gathered = gather(participants, window);
        let on_screen =
            Vec::from_iter(participants.iter().zip(&gathered).map(|(it, camera)| it.focus - camera));

        let planes =
            balanced_planes(&sites(participants, &gathered, &on_screen, window, fixedness), window.size);
        let cells = Vec::from_iter((0..planes.len()).map(|player| Cell::new(&planes, player, window.size)));

        let partings_of = |player: usize| {
            let parting = |other: usize| match participants[player].scene == participants[other].scene {
                _ if other == player => 0.0,
                true => {
                    1.0 - (1.0 - window.parting(gathered[player].distance(gathered[other])))
                        * (1.0 - fixedness)
                }
                false => 1.0,
            };
            Vec::from_iter((0..participants.len()).map(parting))
        };
        let partings = Vec::from_iter((0..participants.len()).map(partings_of));

        let mut this = Self { planes, cells, cameras: Vec::new(), shown: Vec::new() };
        let off_center =
            Vec::from_iter(this.cells.iter().zip(on_screen).map(|(cell, at)| at - cell.centroid()));
        for ((participant, camera), partings) in participants.iter().zip(gathered).zip(&partings) {
            // A camera that everyone shares is centered on them already.
            let urge = partings.iter().copied().fold(0.0, f64::max);
            let shift = weighted_mean(&off_center, |other| DVec2::splat(1.0 - partings[other]));
            let shown = this.box_around(partings, window);
            this.cameras.push(participant.confine(camera + shift * urge, shown));
            this.shown.push(shown);
        }

        (0..PUSHES).for_each(|_| this.push_inside(participants, &partings, window));
        this
    }

    /// Whether one camera can show all of `participants`, even if they were `spread` times as far from each other.
    pub(crate) fn has_one_camera(participants: &[Participant], window: Window, spread: f64) -> bool {
        let center = participants.iter().map(|it| it.focus).sum::<DVec2>() / participants.len() as f64;
        let spread_out =
            |it: &Participant| Participant { focus: center + (it.focus - center) * spread, ..*it };
        let cameras = gather(&Vec::from_iter(participants.iter().map(spread_out)), window);
        participants.iter().all(|it| it.scene == 0)
            && cameras.iter().all(|camera| camera.distance(cameras[0]) < 0.25)
    }

    /// Returns the box around the cells of the players from whom a player has not parted.
    fn box_around(&self, partings: &[f64], window: Window) -> [DVec2; 2] {
        let mut around = [DVec2::INFINITY, DVec2::NEG_INFINITY];
        for (cell, &parting) in self.cells.iter().zip(partings) {
            let [min, max] = cell.bounds();
            around[0] = around[0].min(min + window.size * parting);
            around[1] = around[1].max(max - window.size * parting);
        }
        around
    }

    /// Moves the cameras of players who are too near a side of their cell, even if that shows more than the limits.
    fn push_inside(&mut self, participants: &[Participant], partings: &[Vec<f64>], window: Window) {
        for (player, cell) in self.cells.iter().enumerate() {
            for side in cell.sides() {
                let Some(other) = side.neighbor else { continue };
                let inward = side.inward();
                let slant = 2.0 * (inward.x * inward.y).abs();
                let margin = LEAST_MARGIN + slant * DIAGONAL_MARGIN * window.size.min_element();

                let depth = side.depth_of(participants[player].player - self.cameras[player]);
                let push = inward * (margin - depth).max(0.0) * partings[player][other];
                for (camera, parting) in self.cameras.iter_mut().zip(&partings[player]) {
                    *camera -= push * (1.0 - parting);
                }
            }
        }
    }
}

/// Returns each participant's camera as if there were no cells. Each scene is given its share of the window.
fn gather(participants: &[Participant], window: Window) -> Vec<DVec2> {
    let mut cameras = vec![DVec2::ZERO; participants.len()];
    for scene in 0..participants.len() {
        let members = Vec::from_iter((0..participants.len()).filter(|&it| participants[it].scene == scene));
        if members.is_empty() {
            continue;
        }

        let share = DVec2::ONE - window.axis * (1.0 - members.len() as f64 / participants.len() as f64);
        let span = window.span * share;
        let half = window.size * share * 0.5;
        let positions = Vec::from_iter(members.iter().map(|&member| participants[member].focus / span));
        for (member, camera) in members.into_iter().zip(gathered_cameras(&positions)) {
            cameras[member] = participants[member].confine(camera * span, [-half, half]);
        }
    }
    cameras
}

/// Returns the point that sets the direction of each player's dividers.
fn sites(
    participants: &[Participant],
    gathered: &[DVec2],
    on_screen: &[DVec2],
    window: Window,
    fixedness: f64,
) -> Vec<DVec2> {
    let site = |(player, participant): (usize, &Participant)| {
        // Each axis is blended by itself. Players whose cameras stand at one wall are then divided square to that wall.
        let weight = |other: usize| {
            let distances = (gathered[player] - gathered[other]).abs();
            let is_with = participant.scene == participants[other].scene;
            distances.map(|distance| if is_with { 1.0 - window.parting(distance) } else { 0.0 })
        };
        let furthest = window.size * FURTHEST_SITE;
        let own = weighted_mean(on_screen, weight).clamp(-furthest, furthest) + participant.home * TIE_BREAK;

        let turning = match side_of_scene(participants, participant.scene, window) {
            Some(side) => window.axis * window.size * 0.25 * side + own * WITHIN_SCENE,
            None => own,
        };
        turning.lerp(participant.home, fixedness)
    };
    participants.iter().enumerate().map(site).collect()
}

/// Returns -1 or 1 for the end of the window's axis that a scene has, or `None` if everyone is in that scene. The scene
/// whose players' homes come first has the first end.
fn side_of_scene(participants: &[Participant], scene: usize, window: Window) -> Option<f64> {
    participants.iter().find(|it| it.scene != scene)?;

    // The homes of all the players add up to zero, give or take a pixel of rounding.
    let lean: f64 = participants.iter().filter(|it| it.scene == 0).map(|it| it.home.dot(window.axis)).sum();
    let first_side = if lean > 2.0 { 1.0 } else { -1.0 };
    Some(if scene == 0 { first_side } else { -first_side })
}

/// Returns the mean of `points`, with a weight for each point's index along each axis.
fn weighted_mean(points: &[DVec2], weight: impl Fn(usize) -> DVec2) -> DVec2 {
    let total: DVec2 = (0..points.len()).map(&weight).sum();
    points.iter().enumerate().map(|(index, point)| point * weight(index)).sum::<DVec2>() / total
}
