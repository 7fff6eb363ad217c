use crate::math::{color::Color, layers::Layers};

/// Which way a [`Light3d`] shines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// Along negative z from far away, as the sun does.
    Directional,
    /// Every way from its origin.
    Point,
    /// In a cone about negative z. It is full within the first angle from that, and dark beyond the second, in radians.
    Spot(f32, f32),
}

/// A light, in glTF's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light3d {
    /// Which way it shines.
    pub kind: LightKind,
    /// Its opacity is not used.
    pub color: Color,
    /// At about 3, it shows a surface that faces it in that surface's own color. For a point or a spot that is from one
    /// meter away, and it falls with the square of the distance.
    pub intensity: f32,
    /// A point or a spot fades to nothing at this distance, which is scaled with its node. A directional light has
    /// shadows up to this far from the camera.
    pub range: f32,
    /// The layers whose meshes cast shadows from it, as bits. None do by default.
    pub shadows: Layers,
    /// How many shadow maps a directional light shares its range among, from 1 to 4: 3 by default. Each is drawn for
    /// every view.
    pub cascades: u8,
    /// The side of each of those in texels, from 64 to 2,048: 1,024 by default.
    pub resolution: u32,
}

impl Light3d {
    /// A sun or a moon, whose shadows reach 100 meters.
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

    /// A bulb or a flame.
    pub const fn point(color: Color, intensity: f32, range: f32) -> Self {
        Self { kind: LightKind::Point, range, ..Self::directional(color, intensity) }
    }

    /// A cone that is dark beyond `angle` radians from its axis, with a soft edge.
    pub const fn spot(color: Color, intensity: f32, range: f32, angle: f32) -> Self {
        Self { kind: LightKind::Spot(angle * 0.7, angle), ..Self::point(color, intensity, range) }
    }

    /// With [`shadows`](Self::shadows) from these layers.
    #[must_use]
    pub fn with_shadows(self, layers: Layers) -> Self {
        Self { shadows: layers, ..self }
    }

    /// With this [`range`](Self::range).
    #[must_use]
    pub const fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// With these [`cascades`](Self::cascades) and this [`resolution`](Self::resolution).
    #[must_use]
    pub const fn with_cascades(self, cascades: u8, resolution: u32) -> Self {
        Self { cascades, resolution, ..self }
    }
}
