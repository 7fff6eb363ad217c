//! How large and how far away a shape can be.

/// Beyond this many units from the origin, parry's arithmetic overflows, and it can panic.
const REACH: f32 = 1e9;

/// Whether parry can be given all of these coordinates. It cannot be given a NaN.
pub(crate) fn is_in_reach(coordinates: impl IntoIterator<Item = f32>) -> bool {
    coordinates.into_iter().all(|it| it.abs() <= REACH)
}
