//! Where the cameras of a dynamic split look. Lengths are in spans: the window is at least 1 by 1.
//!
//! The players are drawn together until they all fit in the middle of the window. Two who are within some
//! distance keep their true offset, and so share a camera. Two who are further apart would like to appear
//! that distance apart on their true bearing, and the nearer they are the more that counts; so cameras meet
//! as their players do. The distance is the largest with which everyone fits.

use fanlight_render::glam::{DVec2, Vec2};

/// The players stay within a box this large in the middle of the window.
const ROOM: f64 = 0.5;
/// While cameras are catching up, no player is further than this from the middle.
const EDGE: f32 = 0.45;
/// Two who are this little too far apart still share a camera. It keeps the weights finite.
const SLACK: f64 = 1e-5;
const HALVINGS: usize = 30;
/// A camera closes on its ideal by up to this many times the fastest player's step, and this much a second.
const CHASE: f32 = 3.0;
const DRIFT: f32 = 0.9;

/// One player's part in a tick.
pub(crate) struct Subject {
    pub(crate) position: Vec2,
    /// How far the player has moved in this tick.
    pub(crate) step: Vec2,
    /// Where the player's camera looks, or `None` to cut to where it should, or to its group's.
    pub(crate) camera: Option<Vec2>,
}

/// How far each of this many players can stray from their position, and still be in their cell when all stand in a row.
pub(crate) fn leash(players: usize) -> f32 {
    0.3 * ROOM as f32 / (players.max(2) - 1) as f32
}

/// Where each camera would come to rest. Those of a group are equal.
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
    let mut cameras = vec![DVec2::ZERO; positions.len()];
    if !fits(&cameras) {
        let (mut low, mut high) = (0.0, 2.0 * ROOM);
        for _ in 0..HALVINGS {
            let distance = f64::midpoint(low, high);
            *(if fits(&drawn_together(&positions, distance)) { &mut low } else { &mut high }) = distance;
        }
        cameras = drawn_together(&positions, low);
    }
    let (min, max) = extent(&cameras);
    cameras.into_iter().map(|camera| (camera + min.midpoint(max)).as_vec2()).collect()
}

/// Moves the cameras on by a tick. They keep up exactly with players who walk, and glide when the ideal
/// leaps, as it does when someone joins, leaves or teleports.
pub(crate) fn step_cameras(subjects: &[Subject], seconds: f32) -> Vec<Vec2> {
    let ideals = ideal_cameras(&Vec::from_iter(subjects.iter().map(|subject| subject.position)));
    let lag = |(subject, ideal): (&Subject, &Vec2)| {
        let group = subjects.iter().zip(&ideals).filter(|(_, other)| *other == ideal).map(|(it, _)| it);
        // The whole group is carried along together, so that catching up never parts it.
        let carried = group.clone().map(|it| it.step).sum::<Vec2>() / group.clone().count() as f32;
        let camera = subject.camera.or_else(|| group.clone().find_map(|it| it.camera));
        camera.map(|camera| camera + carried - *ideal).filter(|lag| lag.is_finite()).unwrap_or_default()
    };
    let lags: Vec<_> = subjects.iter().zip(&ideals).map(lag).collect();
    let longest = |lengths: &mut dyn Iterator<Item = Vec2>| lengths.map(Vec2::length).fold(0.0, f32::max);
    let allowed = CHASE * longest(&mut subjects.iter().map(|subject| subject.step)) + DRIFT * seconds;
    let kept = (1.0 - allowed / longest(&mut lags.iter().copied())).max(0.0);
    let moved = subjects.iter().zip(ideals).zip(lags).map(|((subject, ideal), lag)| {
        (ideal + lag * kept).max(subject.position - EDGE).min(subject.position + EDGE)
    });
    moved.collect()
}

/// The cameras, from the first one's, that best show no two players more than `distance` apart.
fn drawn_together(positions: &[DVec2], distance: f64) -> Vec<DVec2> {
    let count = positions.len();
    let pairs = || (0..count).flat_map(|b| (0..b).map(move |a| (a, b)));
    let beyond = |(a, b): (usize, usize)| (positions[b] - positions[a]).abs().max_element() - distance;

    // A group goes by its first member.
    let mut group: Vec<_> = (0..count).collect();
    for (a, b) in pairs().filter(|&pair| beyond(pair) <= SLACK) {
        let (kept, merged) = (group[a].min(group[b]), group[a].max(group[b]));
        group.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
    }

    // Least squares, with a spring between each two groups for each two of their members.
    let (mut stiffness, mut pull) = (vec![vec![0.0; count]; count], vec![DVec2::ZERO; count]);
    for (a, b) in pairs().filter(|&(a, b)| group[a] != group[b]) {
        let excess = beyond((a, b));
        let (wanted, weight) =
            ((positions[b] - positions[a]) * excess / (excess + distance), excess.powi(-2));
        for (this, other, sign) in [(group[a], group[b], -1.0), (group[b], group[a], 1.0)] {
            stiffness[this][other] += weight;
            pull[this] += wanted * weight * sign;
        }
    }
    let cameras = relax(stiffness, pull);
    group.into_iter().map(|group| cameras[group]).collect()
}

/// Where a net of springs comes to rest with its first point at zero. It takes the points out one by one,
/// joining each one's neighbors in its place; that never subtracts weights, so their range cannot hurt.
fn relax(mut stiffness: Vec<Vec<f64>>, mut pull: Vec<DVec2>) -> Vec<DVec2> {
    let total = |springs: &[f64]| springs.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    for point in (1..pull.len()).rev() {
        let (rest, springs) = stiffness.split_at_mut(point);
        let (springs, pulled) = (&springs[0][..point], pull[point]);
        for ((row, pull), spring) in rest.iter_mut().zip(&mut pull).zip(springs) {
            let share = spring / total(springs);
            *pull += pulled * share;
            row.iter_mut().zip(springs).for_each(|(weight, spring)| *weight += spring * share);
        }
    }
    let mut points = vec![DVec2::ZERO];
    for (point, (springs, pull)) in stiffness.iter().zip(pull).enumerate().skip(1) {
        let drawn: DVec2 = points.iter().zip(springs).map(|(other, spring)| other * spring).sum();
        points.push((pull + drawn) / total(&springs[..point]));
    }
    points
}
