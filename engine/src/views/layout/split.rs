//! Places the cameras of a dynamic split. Lengths are in spans, so the window is at least 1 by 1.
//!
//! The players' on-screen positions are pulled together until all fit in the middle of the window. Two players within
//! a threshold distance keep their true offset, and so share a camera. Two players further apart should appear at the
//! threshold distance, in their true direction. Nearer pairs have more weight, so cameras meet as their players meet.
//! The threshold is the largest distance with which every player fits.

use fanlight_render::glam::{DVec2, Vec2};

/// The side of the square in the middle of the window within which the players stay.
const ROOM: f64 = 0.5;
/// The furthest that a player may be from the middle of the window while the cameras are catching up.
const EDGE: f32 = 0.45;
/// Two players who exceed the threshold by this much still share a camera. The margin keeps the weights finite.
const SLACK: f64 = 1e-5;
/// The number of steps in the binary search for the threshold.
const HALVINGS: usize = 30;
/// In each tick, a camera approaches its ideal position by up to this multiple of the fastest player's step.
const CHASE: f32 = 3.0;
/// A camera also approaches its ideal position by this many spans a second.
const DRIFT: f32 = 0.9;

/// One player's input to a tick of the split.
pub(crate) struct Subject {
    pub(crate) position: Vec2,
    /// How far the player has moved in this tick.
    pub(crate) step: Vec2,
    /// The center of the player's camera. With `None`, the camera cuts to its group's camera or its ideal position.
    pub(crate) camera: Option<Vec2>,
}

/// The furthest that a player can be from their [`Subject::position`] and stay in their cell, with all `players` in a row.
pub(crate) fn leash(players: usize) -> f32 {
    0.3 * ROOM as f32 / (players.max(2) - 1) as f32
}

/// Returns the position at which each camera would come to rest. The cameras of a group are equal.
fn ideal_cameras(positions: &[Vec2]) -> Vec<Vec2> {
    let positions: Vec<_> = positions.iter().map(|position| position.as_dvec2()).collect();
    let extent = |cameras: &[DVec2]| {
        let on_screen = positions.iter().zip(cameras).map(|(position, camera)| position - camera);
        on_screen.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), at| (min.min(at), max.max(at)))
    };
    let fits = |cameras: &[DVec2]| {
        let (min, max) = extent(cameras);
        (max - min).max_element() <= ROOM
    };
    // If one camera cannot show everyone, search for the largest threshold that fits.
    let mut cameras = vec![DVec2::ZERO; positions.len()];
    if !fits(&cameras) {
        let mut low = 0.0;
        let mut high = 2.0 * ROOM;
        for _ in 0..HALVINGS {
            let distance = f64::midpoint(low, high);
            if fits(&drawn_together(&positions, distance)) {
                low = distance;
            } else {
                high = distance;
            }
        }
        cameras = drawn_together(&positions, low);
    }

    // Center the players in the window.
    let (min, max) = extent(&cameras);
    cameras.into_iter().map(|camera| (camera + min.midpoint(max)).as_vec2()).collect()
}

/// Advances the cameras by a tick, and returns their new centers.
///
/// Cameras keep up exactly with players who walk. Cameras glide when their ideal positions jump, which happens when a
/// player joins, leaves or teleports.
pub(crate) fn step_cameras(subjects: &[Subject], seconds: f32) -> Vec<Vec2> {
    let ideals = ideal_cameras(&Vec::from_iter(subjects.iter().map(|subject| subject.position)));
    let lag = |(subject, ideal): (&Subject, &Vec2)| {
        let group = subjects.iter().zip(&ideals).filter(|(_, other)| *other == ideal).map(|(it, _)| it);
        // A group's cameras all move by the same step, so that catching up never splits the group.
        let carried = group.clone().map(|it| it.step).sum::<Vec2>() / group.clone().count() as f32;
        let camera = subject.camera.or_else(|| group.clone().find_map(|it| it.camera));
        camera.map(|camera| camera + carried - *ideal).filter(|lag| lag.is_finite()).unwrap_or_default()
    };
    let lags: Vec<_> = subjects.iter().zip(&ideals).map(lag).collect();
    // Every lag shrinks by the same factor, so that the cameras arrive together.
    let longest = |lengths: &mut dyn Iterator<Item = Vec2>| lengths.map(Vec2::length).fold(0.0, f32::max);
    let allowed = CHASE * longest(&mut subjects.iter().map(|subject| subject.step)) + DRIFT * seconds;
    let kept = (1.0 - allowed / longest(&mut lags.iter().copied())).max(0.0);
    let moved = subjects.iter().zip(ideals).zip(lags).map(|((subject, ideal), lag)| {
        (ideal + lag * kept).max(subject.position - EDGE).min(subject.position + EDGE)
    });
    moved.collect()
}

/// Returns the cameras that best show no two players more than `distance` apart, relative to the first camera.
fn drawn_together(positions: &[DVec2], distance: f64) -> Vec<DVec2> {
    let count = positions.len();
    let pairs = || (0..count).flat_map(|b| (0..b).map(move |a| (a, b)));
    let beyond = |(a, b): (usize, usize)| (positions[b] - positions[a]).abs().max_element() - distance;

    // Players within the distance form a group, which is numbered by its first member.
    let mut group: Vec<_> = (0..count).collect();
    for (a, b) in pairs().filter(|&pair| beyond(pair) <= SLACK) {
        let kept = group[a].min(group[b]);
        let merged = group[a].max(group[b]);
        group.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
    }

    // Solve by least squares. Each pair of players in different groups adds a spring between their groups.
    let mut stiffness = vec![vec![0.0; count]; count];
    let mut pull = vec![DVec2::ZERO; count];
    for (a, b) in pairs().filter(|&(a, b)| group[a] != group[b]) {
        let excess = beyond((a, b));
        let wanted = (positions[b] - positions[a]) * excess / (excess + distance);
        let weight = excess.powi(-2);
        for (this, other, sign) in [(group[a], group[b], -1.0), (group[b], group[a], 1.0)] {
            stiffness[this][other] += weight;
            pull[this] += wanted * weight * sign;
        }
    }
    let cameras = relax(stiffness, pull);
    group.into_iter().map(|group| cameras[group]).collect()
}

/// Returns the rest positions of a network of springs whose first point is fixed at zero.
///
/// This is Gaussian elimination in the form of the star-mesh transform: each point is removed in turn, and springs
/// between its neighbors replace it. Weights are never subtracted, so a wide range of weights loses no precision.
fn relax(mut stiffness: Vec<Vec<f64>>, mut pull: Vec<DVec2>) -> Vec<DVec2> {
    let total = |springs: &[f64]| springs.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    for point in (1..pull.len()).rev() {
        let (rest, springs) = stiffness.split_at_mut(point);
        let springs = &springs[0][..point];
        let pulled = pull[point];
        for ((row, pull), spring) in rest.iter_mut().zip(&mut pull).zip(springs) {
            let share = spring / total(springs);
            *pull += pulled * share;
            row.iter_mut().zip(springs).for_each(|(weight, spring)| *weight += spring * share);
        }
    }
    // Substitute back, from the fixed point onward.
    let mut points = vec![DVec2::ZERO];
    for (point, (springs, pull)) in stiffness.iter().zip(pull).enumerate().skip(1) {
        let drawn: DVec2 = points.iter().zip(springs).map(|(other, spring)| other * spring).sum();
        points.push((pull + drawn) / total(&springs[..point]));
    }
    points
}
