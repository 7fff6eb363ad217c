//! Matches the players of a dynamic split with the fixed panes that are nearest to their cells.

use fanlight_render::glam::DVec2;

/// Two players swap homes only if that shortens their squared distances by this much, in windows. Without it, players
/// on the line between two panes would swap in every tick.
const RELUCTANCE: f64 = 0.04;

/// Improves `homes`, the index of each player's pane, by swapping pairs. The centers of the `cells` and of the `panes`
/// are in fractions of the window.
pub(crate) fn nearest_homes(homes: &mut [usize], cells: &[DVec2], panes: &[DVec2]) {
    let cost = |player: usize, pane: usize| cells[player].distance_squared(panes[pane]);
    let pairs = || (0..cells.len()).flat_map(|second| (0..second).map(move |first| (first, second)));

    // Each swap lowers the total cost, so the loop ends.
    loop {
        let gains = |&(first, second): &(usize, usize)| {
            let kept = cost(first, homes[first]) + cost(second, homes[second]);
            let swapped = cost(first, homes[second]) + cost(second, homes[first]);
            swapped + RELUCTANCE < kept
        };
        let Some((first, second)) = pairs().find(gains) else { return };
        homes.swap(first, second);
    }
}
