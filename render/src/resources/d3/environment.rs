use super::material::TextureMap;
use crate::math::color::Color;

/// What is the same all over a view: its sky, ambient light, fog and tone mapping. The default has a soft gray light
/// from above, and nothing else.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    /// Without one, the view's background shows.
    pub sky: Option<Sky>,
    /// The ambient light on what faces up. Shiny surfaces mirror it.
    pub light_above: Color,
    /// The same on what faces down.
    pub light_below: Color,
    /// Multiplies both. At 1, white light shows a surface in its own color.
    pub ambient: f32,
    /// What hides the distance.
    pub fog: Option<Fog>,
    /// Multiplies all light before it is tone mapped.
    pub exposure: f32,
    /// How light becomes a pixel's color.
    pub tone_mapping: ToneMapping,
    #[doc(hidden)]
    pub __more: (),
}

/// What is behind everything. Its colors are shown as they are.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, PartialEq)]
pub struct Sky {
    /// Straight up.
    pub zenith: Color,
    /// All round.
    pub horizon: Color,
    /// Straight down.
    pub ground: Color,
    /// A picture of every direction that is laid over those, with longitude across it and negative z in its middle.
    pub panorama: Option<TextureMap>,
    #[doc(hidden)]
    pub __more: (),
}

/// Surfaces take on a color with distance, and billboards fade away.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fog {
    /// Its opacity is how much it hides at the end. Give it the sky's horizon, and the world has no edge.
    pub color: Color,
    /// It begins this far from the camera.
    pub start: f32,
    /// It is thickest from this far on.
    pub end: f32,
    #[doc(hidden)]
    pub __more: (),
}

/// How light becomes a pixel's color.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToneMapping {
    /// Khronos PBR Neutral: colors stay true, and only highlights are eased toward white.
    #[default]
    Neutral,
    /// More contrast, and a long roll toward white.
    Filmic,
    /// Whatever is over full brightness is cut off.
    Clip,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            __more: (),
            sky: None,
            light_above: Color::WHITE,
            light_below: Color::GRAY,
            ambient: 0.4,
            fog: None,
            exposure: 1.0,
            tone_mapping: ToneMapping::Neutral,
        }
    }
}

/// A clear day.
impl Default for Sky {
    fn default() -> Self {
        Self {
            __more: (),
            zenith: Color::hex(0x3f7fd6),
            horizon: Color::hex(0xcfe3f2),
            ground: Color::hex(0x70757a),
            panorama: None,
        }
    }
}

impl Fog {
    /// How much it hides of what is this far away, from 0 to 1.
    #[doc(hidden)]
    pub fn thickness(&self, distance: f32) -> f32 {
        let share = ((distance - self.start) * self.pace()).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share) * f32::from(self.color.a) / 255.0
    }

    /// One over its length.
    pub(crate) fn pace(&self) -> f32 {
        (self.end - self.start).max(1e-6).recip()
    }
}
