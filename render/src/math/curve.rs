use std::sync::Arc;

use glam::Vec2;

use super::color::Color;

/// A value that can be interpolated, and so used in a [`Curve`].
pub trait Mix: Copy {
    /// Returns the value `amount` of the way from `self` to `other`, for an amount from 0 to 1.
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

/// Each color is weighted by its alpha, so a color that fades to transparent keeps its hue.
impl Mix for Color {
    fn mix(self, other: Self, amount: f32) -> Self {
        let from = f32::from(self.a) * (1.0 - amount);
        let to = f32::from(other.a) * amount;
        let weight = if from + to > 0.0 { to / (from + to) } else { amount };

        // Only red, green and blue are weighted. Alpha itself changes at an even rate.
        Self { a: self.lerp(other, amount).a, ..self.lerp(other, weight) }
    }
}

/// A piecewise linear function of a number from 0 to 1, such as a particle's age, the distance along a trail or the
/// position in a gradient. Clones are cheap.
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
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Curve<T>(Arc<[(f32, T)]>);

impl<T: Mix> Curve<T> {
    /// Creates a curve through `keys`, each a `(point, value)` pair, in any order. Two keys at one point make a step.
    /// The curve is flat before the first key and after the last.
    ///
    /// # Panics
    /// If there are no keys, or a point is not finite.
    pub fn new(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        let mut keys = Vec::from_iter(keys);
        assert!(!keys.is_empty(), "a curve needs at least one value");
        assert!(keys.iter().all(|key| key.0.is_finite()), "a curve's points must be finite");

        // The sort is stable, so the two sides of a step stay in the order given.
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(keys.into())
    }

    /// Returns the curve's value at `point`, interpolated between the keys on each side.
    #[inline]
    pub fn at(&self, point: f32) -> T {
        match self.0.iter().position(|key| point < key.0) {
            None => self.0[self.0.len() - 1].1,
            Some(0) => self.0[0].1,
            Some(next) => {
                let (start, from) = self.0[next - 1];
                let (end, to) = self.0[next];
                from.mix(to, (point - start) / (end - start))
            }
        }
    }

    /// Returns the `(point, value)` pairs, sorted by point.
    pub fn keys(&self) -> &[(f32, T)] {
        &self.0
    }
}

impl Curve<f32> {
    /// Returns the greatest absolute value that the curve reaches.
    pub(crate) fn peak(&self) -> f32 {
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
