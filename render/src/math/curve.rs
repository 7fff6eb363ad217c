use std::sync::Arc;

use glam::Vec2;

use super::color::Color;

/// A value that a [`Curve`] can pass through.
pub trait Mix: Copy {
    /// The value `amount` of the way to `other`, for an amount from 0 to 1.
    #[must_use]
    fn mix(self, other: Self, amount: f32) -> Self;
}

impl Mix for f32 {
    fn mix(self, other: Self, amount: f32) -> Self {
        self + (other - self) * amount
    }
}

impl Mix for Vec2 {
    fn mix(self, other: Self, amount: f32) -> Self {
        self.lerp(other, amount)
    }
}

/// Each color counts for as much as it is opaque, so one that fades out keeps its hue.
impl Mix for Color {
    fn mix(self, other: Self, amount: f32) -> Self {
        let (from, to) = (f32::from(self.a) * (1.0 - amount), f32::from(other.a) * amount);
        let weight = if from + to > 0.0 { to / (from + to) } else { amount };
        Self { a: self.lerp(other, amount).a, ..self.lerp(other, weight) }
    }
}

/// Values at points from 0 to 1, with straight lines between them: over a particle's life, along a trail or
/// across a gradient. Clones are cheap.
///
/// A single value converts to a flat curve, and an array to one through evenly spaced values.
///
/// ```
/// use fanlight_render::Curve;
///
/// let swell = Curve::new([(0.0, 2.0), (0.2, 10.0), (1.0, 0.0)]);
/// assert_eq!(swell.at(0.1), 6.0);
/// assert_eq!(Curve::<f32>::from([0.0, 8.0, 0.0]).at(0.25), 4.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<T>(Arc<[(f32, T)]>);

impl<T: Mix> Curve<T> {
    /// Through each value at its point. Two at one point make a step. It is flat beyond the outer ones.
    ///
    /// # Panics
    /// If there are none, or a point is not finite.
    pub fn new(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        let mut keys = Vec::from_iter(keys);
        assert!(!keys.is_empty(), "a curve needs at least one value");
        assert!(keys.iter().all(|key| key.0.is_finite()), "a curve's points must be finite");
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(keys.into())
    }

    /// The value at `point`.
    #[inline]
    pub fn at(&self, point: f32) -> T {
        match self.0.iter().position(|key| point < key.0) {
            None => self.0[self.0.len() - 1].1,
            Some(0) => self.0[0].1,
            Some(next) => {
                let ((start, from), (end, to)) = (self.0[next - 1], self.0[next]);
                from.mix(to, (point - start) / (end - start))
            }
        }
    }

    /// Each point with its value, in order.
    pub fn keys(&self) -> &[(f32, T)] {
        &self.0
    }
}

impl Curve<f32> {
    /// The furthest that it gets from zero, either way.
    #[doc(hidden)]
    pub fn peak(&self) -> f32 {
        self.0.iter().map(|(_, value)| value.abs()).fold(0.0, f32::max)
    }
}

impl<T: Mix> From<T> for Curve<T> {
    fn from(value: T) -> Self {
        Self::new([(0.0, value)])
    }
}

impl<T: Mix, const N: usize> From<[T; N]> for Curve<T> {
    fn from(values: [T; N]) -> Self {
        Self::new((0..).zip(values).map(|(index, value)| (index as f32 / (N.max(2) - 1) as f32, value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_flat_outside_its_keys_and_steps_where_two_meet() {
        let curve = Curve::new([(0.75, 9.0), (0.25, 1.0), (0.5, 3.0), (0.5, 7.0)]);
        assert_eq!([-1.0, 0.375, 0.5, 0.625, 2.0].map(|point| curve.at(point)), [1.0, 2.0, 7.0, 8.0, 9.0]);
    }

    #[test]
    fn its_peak_may_be_below_zero() {
        assert_eq!(Curve::<f32>::from([2.0, -5.0, 3.0]).peak(), 5.0);
    }

    #[test]
    fn a_color_that_fades_out_keeps_its_hue() {
        assert_eq!(Color::RED.mix(Color::TRANSPARENT, 0.5), Color::RED.faded(0.5));
    }
}
