use crate::math::{color::Color, layers::Layers};

/// The type of a [`Light3d`], which decides the directions that it shines in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum LightKind {
    /// A light that shines along its negative z axis from far away, as the sun does.
    Directional,
    /// A light that shines in every direction from its origin.
    Point,
    /// A light that shines in a cone about its negative z axis. The values are the inner and outer angles from that
    /// axis, in radians: the light is full within the first, and dark beyond the second.
    Spot(f32, f32),
}

/// A directional, point or spot light in 3D.
///
/// ```
/// use fanlight_render::{Color, Layers, d3::Light3d};
///
/// let sun = Light3d::directional(Color::WHITE, 3.0).with_shadows(Layers::ALL);
/// let lamp = Light3d::point(Color::hex(0xffd9a0), 20.0, 8.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Light3d {
    /// The type of light: directional, point or spot.
    pub kind: LightKind,
    /// The light's color. Its alpha is not used.
    pub color: Color,
    /// The light's brightness. At about 3, a surface that faces the light shows its own color. For a point or spot
    /// light that is at a distance of one meter, and the brightness falls with the square of the distance.
    pub intensity: f32,
    /// The distance in meters at which a point or spot light fades to nothing, which is scaled with its node. For a
    /// directional light, the distance from the camera that its shadows reach: 100 by default.
    pub range: f32,
    /// The layers whose meshes cast shadows from this light. None do by default.
    pub shadows: Layers,
    /// The number of shadow maps that a directional light divides its range among, from 1 to 4: 3 by default. Each
    /// cascade is drawn for every view.
    pub cascades: u8,
    /// The side of each of a directional light's shadow maps in texels, from 64 to 2,048: 1,024 by default.
    pub resolution: u32,
}

impl Light3d {
    /// Creates a directional light, such as a sun or a moon. Its shadows, once turned on, reach 100 meters.
    pub const fn directional(color: Color, intensity: f32) -> Self {
        Self {
            kind: LightKind::Directional,
            color,
            intensity,
            range: 100.0,
            shadows: Layers::NONE,
            cascades: 3,
            resolution: 1024,
        }
    }

    /// Creates a point light, such as a bulb or a flame, that reaches `range` meters.
    pub const fn point(color: Color, intensity: f32, range: f32) -> Self {
        Self { kind: LightKind::Point, range, ..Self::directional(color, intensity) }
    }

    /// Creates a spot light that reaches `range` meters, and is dark beyond `angle` radians from its axis. Its edge is
    /// soft: it is full within 70% of that angle.
    pub const fn spot(color: Color, intensity: f32, range: f32, angle: f32) -> Self {
        Self { kind: LightKind::Spot(angle * 0.7, angle), ..Self::point(color, intensity, range) }
    }

    /// Returns the light with [`shadows`](Self::shadows) cast by the meshes on these layers.
    #[must_use]
    pub fn with_shadows(self, layers: Layers) -> Self {
        Self { shadows: layers, ..self }
    }

    /// Returns the light with this [`range`](Self::range), in meters.
    #[must_use]
    pub const fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Returns the light with this number of shadow [`cascades`](Self::cascades), each of this
    /// [`resolution`](Self::resolution) in texels.
    #[must_use]
    pub const fn with_cascades(self, cascades: u8, resolution: u32) -> Self {
        Self { cascades, resolution, ..self }
    }
}
