use glam::{Affine2, UVec2, Vec2};

use crate::{
    math::{color::Color, curve::Curve, d2::PixelRect},
    resources::{
        image::Image,
        texture::{Filter, Texture},
    },
};

/// A gradient is a texture with this many texels from end to end.
const RAMP: u32 = 256;

/// What a texture shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// Its outermost texels.
    #[default]
    Clamp,
    /// Itself again.
    Repeat,
    /// Its top row, swept round its left end: a texel is chosen by the distance from there.
    Radial,
}

/// What a mesh is painted with: a color, a texture or a gradient. A [`Color`] or a `&`[`Texture`] converts to
/// one. Clones are cheap, but a gradient takes some work to make, so keep it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fill {
    /// Multiplies everything else.
    pub tint: Color,
    /// The picture, if there is one.
    pub texture: Option<Texture>,
    /// The part of the texture to use as if it were all.
    pub source: Option<PixelRect>,
    /// How the texture is read.
    pub filter: Filter,
    /// What lies beyond it.
    pub wrap: Wrap,
    /// Takes a vertex's position to a point of the texture, in place of its [`uv`](crate::Vertex::uv).
    pub mapping: Option<Affine2>,
}

impl Fill {
    /// A gradient that runs through `colors` from one point to another, and is flat beyond them.
    pub fn linear(from: Vec2, to: Vec2, colors: impl Into<Curve<Color>>) -> Self {
        let along = to - from;
        let to_ramp = Affine2::from_cols(along, along.perp(), from).inverse();
        Self::gradient(to_ramp, Wrap::Clamp, &colors.into())
    }

    /// A gradient that runs through `colors` from `center` out to `radius`, and is flat beyond that.
    pub fn radial(center: Vec2, radius: f32, colors: impl Into<Curve<Color>>) -> Self {
        let to_ramp = Affine2::from_scale_angle_translation(Vec2::splat(radius), 0.0, center).inverse();
        Self::gradient(to_ramp, Wrap::Radial, &colors.into())
    }

    /// With this [`tint`](Self::tint).
    #[must_use]
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// With this [`source`](Self::source).
    #[must_use]
    pub fn with_source(self, source: PixelRect) -> Self {
        Self { source: Some(source), ..self }
    }

    /// With this [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// With this [`wrap`](Self::wrap).
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// With this [`mapping`](Self::mapping).
    #[must_use]
    pub fn with_mapping(self, mapping: Affine2) -> Self {
        Self { mapping: Some(mapping), ..self }
    }

    fn gradient(to_ramp: Affine2, wrap: Wrap, colors: &Curve<Color>) -> Self {
        if !to_ramp.is_finite() {
            return colors.at(1.0).into();
        }
        // The end texels are the end colors exactly. The others are those of their own middles.
        let point =
            |x: u32| if x == 0 || x == RAMP - 1 { x.min(1) as f32 } else { (x as f32 + 0.5) / RAMP as f32 };
        let ramp = Image::from_pixels(UVec2::new(RAMP, 1), (0..RAMP).map(|x| colors.at(point(x))).collect());
        Self::from(&Texture::new(ramp)).with_filter(Filter::Linear).with_wrap(wrap).with_mapping(to_ramp)
    }
}

impl From<Color> for Fill {
    fn from(tint: Color) -> Self {
        Self { tint, texture: None, source: None, filter: Filter::Nearest, wrap: Wrap::Clamp, mapping: None }
    }
}

impl From<&Texture> for Fill {
    fn from(texture: &Texture) -> Self {
        Self { texture: Some(texture.clone()), ..Color::WHITE.into() }
    }
}

impl From<&Self> for Fill {
    fn from(fill: &Self) -> Self {
        fill.clone()
    }
}
