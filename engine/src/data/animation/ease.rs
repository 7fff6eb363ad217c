//! Easing curves.

use std::f32::consts::{FRAC_PI_2, TAU};

use crate::data::reflect;

/// The interpolation from one keyframe to the next, or over a tween. The default is [`Linear`](Self::Linear).
///
/// ```
/// use fanlight::{Ease, Easing};
///
/// assert_eq!(Ease::In(Easing::Square).at(0.5), 0.25);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Ease {
    /// The value holds, and then jumps at the end.
    Step,
    /// The value changes at a constant rate.
    #[default]
    Linear,
    /// The value follows a cubic spline through all the keyframes, and is at rest at the first and the last.
    Cubic,
    /// The value starts slowly, along the given curve.
    In(Easing),
    /// The value ends slowly, along the given curve.
    Out(Easing),
    /// The value starts and ends slowly, along the given curve.
    InOut(Easing),
}

/// The curve of the slow end of an [`Ease`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Easing {
    /// A quarter of a sine wave: the gentlest curve.
    Sine,
    /// A quadratic curve: the square of the time.
    Square,
    /// A cubic curve: the cube of the time.
    Cube,
    /// An exponential curve: the sharpest.
    Exponential,
    /// A curve that overshoots once, by a tenth of the distance.
    Back,
    /// A curve that oscillates about its end, like a spring.
    Elastic,
    /// A curve that bounces off its end three times.
    Bounce,
}

reflect!(
    enum Ease {
        Step,
        Linear,
        Cubic,
        In(shape),
        Out(shape),
        InOut(shape),
    }
);
reflect!(
    enum Easing {
        Sine,
        Square,
        Cube,
        Exponential,
        Back,
        Elastic,
        Bounce,
    }
);

impl Ease {
    /// Returns the fraction of the distance covered after `share` of the time, where `share` runs from 0 to 1. The
    /// result is exactly 0 and 1 at the ends.
    pub fn at(self, share: f32) -> f32 {
        match self {
            _ if share >= 1.0 => 1.0,
            _ if share <= 0.0 || share.is_nan() => 0.0,
            Self::Step => 0.0,
            Self::Linear => share,
            Self::Cubic => share * share * (3.0 - 2.0 * share),
            Self::In(shape) => shape.at(share),
            Self::Out(shape) => 1.0 - shape.at(1.0 - share),
            Self::InOut(shape) if share < 0.5 => shape.at(2.0 * share) / 2.0,
            Self::InOut(shape) => 1.0 - shape.at(2.0 - 2.0 * share) / 2.0,
        }
    }
}

impl Easing {
    fn at(self, share: f32) -> f32 {
        match self {
            Self::Sine => 1.0 - (share * FRAC_PI_2).cos(),
            Self::Square => share.powi(2),
            Self::Cube => share.powi(3),
            Self::Exponential => ((10.0 * share).exp2() - 1.0) / 1023.0,
            Self::Back => share.powi(2) * (2.7 * share - 1.7),
            Self::Elastic => Self::Exponential.at(share) * ((1.0 - share) * 3.25 * TAU).cos(),
            Self::Bounce => {
                // Four arcs, each twice as wide as the last. The last is cut off at its top.
                let arc = |(middle, half): (f32, f32)| (half * half - (share * 22.0 - middle).powi(2)) / 64.0;
                [(1.0, 1.0), (4.0, 2.0), (10.0, 4.0), (22.0, 8.0)].map(arc).into_iter().fold(0.0, f32::max)
            }
        }
    }
}
