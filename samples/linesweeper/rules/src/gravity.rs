//! How fast pieces fall.

/// The length of one tick. Falling is timed in much smaller units, to avoid floating point.
pub(crate) const TICK: u64 = 1 << 32;

/// The level from which a piece falls through the whole well in one tick.
const FASTEST_LEVEL: u32 = 21;

/// Returns the time that a piece takes to fall one row, in units of which [`TICK`] make a tick. That is (0.8 -
/// 0.007n)^n seconds, where n is one less than the level.
pub(crate) fn time_a_row(level: u32) -> u64 {
    let n = u64::from(level.clamp(1, FASTEST_LEVEL) - 1);
    (0..n).fold(60 * TICK, |time, _| time * (800 - 7 * n) / 1000)
}
