//! The limit on how large and how far away a shape can be.

/// Beyond this many units from the origin, parry's arithmetic overflows, and it can panic.
const REACH: f32 = 1e9;

/// Whether all of these coordinates are safe to pass to parry. A NaN is not.
pub(crate) fn is_in_reach(coordinates: impl IntoIterator<Item = f32>) -> bool {
    coordinates.into_iter().all(|it| it.abs() <= REACH)
}
