use glam::{Affine2, UVec2, Vec2};

use crate::{
    math::{color::Color, curve::Curve, d2::PixelRect},
    resources::{
        image::Image,
        texture::{Filter, Texture},
    },
};

/// The width of the one-row texture that holds a gradient.
const GRADIENT_TEXELS: u32 = 256;

/// The wrap mode of a [`Fill`], which decides what its texture shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Wrap {
    /// Stretches the outermost texels outward. This is the default.
    #[default]
    Clamp,
    /// Tiles the texture in every direction.
    Repeat,
    /// Sweeps the texture's top row around its left end, so that a texel is chosen by the distance from there.
    Radial,
}

/// The color, texture or gradient that a 2D mesh is painted with.
///
/// A [`Color`] or a `&`[`Texture`] converts to a fill. Clones are cheap, but a gradient takes some work to make, so
/// keep it between frames.
///
/// ```
/// use fanlight_render::{Color, DrawList, Fill, Path, Rect, glam::Vec2};
///
/// let disc = Path::ellipse(Rect::new(-50.0, -50.0, 100.0, 100.0)).fill()?;
/// let glow = Fill::radial(Vec2::ZERO, 50.0, [Color::YELLOW, Color::TRANSPARENT]);
///
/// # let mut list = DrawList::default();
/// list.mesh(&disc, &glow);
/// # Ok::<(), fanlight_render::MeshError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Fill {
    /// The color that multiplies the texture and the vertex colors. It is white for a texture or a gradient.
    pub tint: Color,
    /// The texture to paint with, or `None` for a plain color.
    pub texture: Option<Texture>,
    /// The part of the texture to use as if it were the whole, in texels. The default, `None`, uses all of it.
    pub source: Option<PixelRect>,
    /// The way that the texture is sampled: [`Filter::Nearest`] by default, and [`Filter::Linear`] for a gradient.
    pub filter: Filter,
    /// The wrap mode, which decides what shows beyond the texture's edges. The default is [`Wrap::Clamp`].
    pub wrap: Wrap,
    /// A matrix that takes each vertex's position to texture coordinates, in place of the vertex's own
    /// [`uv`](crate::Vertex::uv). The default is `None`.
    pub mapping: Option<Affine2>,
}

impl Fill {
    /// Creates a linear gradient through `colors`, from the point `from` to the point `to`. The end colors continue
    /// beyond those points.
    pub fn linear(from: Vec2, to: Vec2, colors: impl Into<Curve<Color>>) -> Self {
        let along = to - from;
        let to_gradient = Affine2::from_cols(along, along.perp(), from).inverse();
        Self::gradient(to_gradient, Wrap::Clamp, &colors.into())
    }

    /// Creates a radial gradient through `colors`, from `center` out to `radius`. The last color continues beyond that.
    pub fn radial(center: Vec2, radius: f32, colors: impl Into<Curve<Color>>) -> Self {
        let to_gradient = Affine2::from_scale_angle_translation(Vec2::splat(radius), 0.0, center).inverse();
        Self::gradient(to_gradient, Wrap::Radial, &colors.into())
    }

    /// Returns the fill with this [`tint`](Self::tint).
    #[must_use]
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Returns the fill with this [`source`](Self::source) rectangle of its texture.
    #[must_use]
    pub fn with_source(self, source: PixelRect) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Returns the fill with this texture [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Returns the fill with this [`wrap`](Self::wrap) mode.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Returns the fill with this [`mapping`](Self::mapping) from positions to texture coordinates.
    #[must_use]
    pub fn with_mapping(self, mapping: Affine2) -> Self {
        Self { mapping: Some(mapping), ..self }
    }

    /// Bakes `colors` into a texture. `to_gradient` takes a position to that texture's coordinates.
    fn gradient(to_gradient: Affine2, wrap: Wrap, colors: &Curve<Color>) -> Self {
        // A gradient of no length has no inverse mapping. Everything is beyond its end.
        if !to_gradient.is_finite() {
            return colors.at(1.0).into();
        }

        // The end texels have the end colors exactly. Each other texel has the color at its own middle.
        let point = |x: u32| {
            let is_end = x == 0 || x == GRADIENT_TEXELS - 1;
            if is_end { x.min(1) as f32 } else { (x as f32 + 0.5) / GRADIENT_TEXELS as f32 }
        };
        let texels = (0..GRADIENT_TEXELS).map(|x| colors.at(point(x))).collect();
        let ramp = Image::from_pixels(UVec2::new(GRADIENT_TEXELS, 1), texels);

        Self::from(&Texture::new(ramp)).with_filter(Filter::Linear).with_wrap(wrap).with_mapping(to_gradient)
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
