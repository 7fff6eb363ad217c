use std::f32::consts::TAU;

use crate::math::{color::Color, layers::Layers};

/// How a light shines. It fades smoothly to nothing at its radius.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightStyle {
    /// How far it reaches.
    pub radius: f32,
    /// Its color, which is dimmer as far as it is not opaque.
    pub color: Color,
    /// Its strength in the middle, from 0 to 2. At 1 a white light shows things as they were painted.
    pub intensity: f32,
    /// The way that a cone points, in clockwise radians from the x axis.
    pub direction: f32,
    /// The angle from one side of a cone to the other, in radians. A full turn shines every way.
    pub spread: f32,
    /// The share of a cone's angle over which it fades out, from 0 to 1.
    pub softness: f32,
    /// Which things cast shadows from it, as a set of bits. In a scene these are collision layers.
    pub shadows: Layers,
}

impl LightStyle {
    /// A light that shines every way, and casts no shadows.
    pub const fn point(radius: f32, color: Color) -> Self {
        Self {
            radius,
            color,
            intensity: 1.0,
            direction: 0.0,
            spread: TAU,
            softness: 0.3,
            shadows: Layers::NONE,
        }
    }

    /// A beam of this [`spread`](Self::spread) along the x axis.
    pub const fn cone(radius: f32, spread: f32, color: Color) -> Self {
        Self { spread, ..Self::point(radius, color) }
    }

    /// With this [`intensity`](Self::intensity).
    #[must_use]
    pub const fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// With this [`direction`](Self::direction).
    #[must_use]
    pub const fn with_direction(self, direction: f32) -> Self {
        Self { direction, ..self }
    }

    /// With this [`softness`](Self::softness).
    #[must_use]
    pub const fn with_softness(self, softness: f32) -> Self {
        Self { softness, ..self }
    }

    /// With these [`shadows`](Self::shadows).
    #[must_use]
    pub fn with_shadows(self, layers: Layers) -> Self {
        Self { shadows: layers, ..self }
    }

    /// The cosines of the angles from its direction at which it is dark and full. The first is always less.
    pub(crate) fn cosines(&self) -> [f32; 2] {
        if self.spread >= TAU {
            return [-3.0, -2.0];
        }
        let dark = (self.spread * 0.5).cos();
        [dark, (self.spread * 0.5 * (1.0 - self.softness.clamp(0.0, 1.0))).cos().max(dark + 1e-4)]
    }
}

/// The light that falls everywhere in a view, shadows included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ambient {
    /// What is painted is multiplied by this plus the lights on it.
    pub color: Color,
    /// What is painted at a higher z is left as it is, as flames and name tags should be.
    pub top: i16,
}

impl Ambient {
    /// On everything but the HUD.
    pub const fn new(color: Color) -> Self {
        Self { color, top: i16::MAX }
    }

    /// With this [`top`](Self::top).
    #[must_use]
    pub const fn up_to(self, top: i16) -> Self {
        Self { top, ..self }
    }
}

impl From<Color> for Ambient {
    fn from(color: Color) -> Self {
        Self::new(color)
    }
}
