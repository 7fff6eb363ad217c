//! Decides which players share a camera, and roughly where each appears. Lengths are in spans, so the window is at least 1 by 1.
//!
//! The players' on-screen positions are pulled together until all fit in the middle of the window. Two players within
//! a threshold distance keep their true offset, and so share a camera. Two players further apart should appear at the
//! threshold distance, in their true direction. Nearer pairs have more weight, so cameras meet as their players meet.
//! The threshold is the largest distance with which every player fits.

use fanlight_render::glam::DVec2;

use super::springs::relax;

/// The side of the square in the middle of the window within which the players stay.
const ROOM: f64 = 0.5;
/// Two players who exceed the threshold by this much still share a camera. The margin keeps the weights finite.
const SLACK: f64 = 1e-5;
/// The number of steps in the binary search for the threshold.
const HALVINGS: usize = 30;

/// The furthest that a rig may lag behind its player or lead them, with all `players` in a row.
pub(crate) fn leash(players: usize) -> f32 {
    0.3 * ROOM as f32 / (players.max(2) - 1) as f32
}

/// Returns the center of a camera for each of `positions`. The cameras of a group are equal.
pub(super) fn gathered_cameras(positions: &[DVec2]) -> Vec<DVec2> {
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
            if fits(&drawn_together(positions, distance)) {
                low = distance;
            } else {
                high = distance;
            }
        }
        cameras = drawn_together(positions, low);
    }

    // Center the players in the window.
    let (min, max) = extent(&cameras);
    cameras.into_iter().map(|camera| camera + min.midpoint(max)).collect()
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
