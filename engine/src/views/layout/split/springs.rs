//! Solves a small network of springs, which is a linear system with a graph Laplacian.

use fanlight_render::glam::DVec2;

/// Returns the rest positions of a network of springs whose first point is fixed at zero.
///
/// This is Gaussian elimination in the form of the star-mesh transform: each point is removed in turn, and springs
/// between its neighbors replace it. Weights are never subtracted, so a wide range of weights loses no precision.
pub(super) fn relax(mut stiffness: Vec<Vec<f64>>, mut pull: Vec<DVec2>) -> Vec<DVec2> {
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
