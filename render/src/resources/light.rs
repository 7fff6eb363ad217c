//! The settings of 2D lights.

use std::f32::consts::TAU;

use crate::math::{color::Color, layers::Layers};

/// The settings of a 2D point light or cone light. The light fades smoothly to nothing at its radius.
///
/// ```
/// use fanlight_render::{Color, DrawList, LightStyle, glam::vec2};
///
/// let torch = LightStyle::cone(200.0, 1.0, Color::YELLOW).with_softness(0.5);
///
/// # let mut list = DrawList::default();
/// list.light(vec2(40.0, 30.0), &torch);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct LightStyle {
    /// The distance that the light reaches, in the units being drawn in.
    pub radius: f32,
    /// The light's color. An alpha below 255 dims the light.
    pub color: Color,
    /// The light's strength at its center, from 0 to 2. At the default of 1, a white light shows things in their own
    /// colors.
    pub intensity: f32,
    /// The direction that a cone points in, in clockwise radians from the x axis. The default is 0.
    pub direction: f32,
    /// The angle from one side of a cone to the other, in radians. A full turn shines in every direction.
    pub spread: f32,
    /// The fraction of a cone's angle over which the light fades out, from 0 to 1. The default is 0.3.
    pub softness: f32,
    /// The layers whose objects cast shadows from this light: none by default. In a scene these are collision layers.
    pub shadows: Layers,
}

impl LightStyle {
    /// Creates a light that shines in every direction as far as `radius`, and casts no shadows.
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

    /// Creates a cone of light along the x axis, which is `spread` radians from side to side and casts no shadows.
    pub const fn cone(radius: f32, spread: f32, color: Color) -> Self {
        Self { spread, ..Self::point(radius, color) }
    }

    /// Returns the style with this [`intensity`](Self::intensity), from 0 to 2.
    #[must_use]
    pub const fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Returns the style with this [`direction`](Self::direction), in clockwise radians from the x axis.
    #[must_use]
    pub const fn with_direction(self, direction: f32) -> Self {
        Self { direction, ..self }
    }

    /// Returns the style with this [`softness`](Self::softness), from 0 to 1.
    #[must_use]
    pub const fn with_softness(self, softness: f32) -> Self {
        Self { softness, ..self }
    }

    /// Returns the style with [`shadows`](Self::shadows) cast by these layers.
    #[must_use]
    pub fn with_shadows(self, layers: Layers) -> Self {
        Self { shadows: layers, ..self }
    }

    /// Returns the cosines of the angles from the light's direction at which it is dark and at which it is full. The
    /// first is always less than the second.
    pub(crate) fn cosines(&self) -> [f32; 2] {
        if self.spread >= TAU {
            // Every cosine is above both of these, so the light is full in every direction.
            return [-3.0, -2.0];
        }

        let dark = (self.spread * 0.5).cos();
        let full = (self.spread * 0.5 * (1.0 - self.softness.clamp(0.0, 1.0))).cos();
        [dark, full.max(dark + 1e-4)]
    }
}

/// The ambient light of a 2D view, which falls everywhere, even in shadows. A [`Color`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Ambient {
    /// The ambient color. Each painted pixel is multiplied by the sum of this color and the lights that reach it.
    pub color: Color,
    /// The highest z that is lit, `i16::MAX` by default. Anything painted at a higher z keeps its own colors, as flames
    /// and name tags should.
    pub top: i16,
}

impl Ambient {
    /// Creates ambient light of this color, which falls on everything but the HUD.
    pub const fn new(color: Color) -> Self {
        Self { color, top: i16::MAX }
    }

    /// Returns the ambient light with [`top`](Self::top) as the highest z that is lit.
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
