use super::{hdr::HdrImage, material::TextureMap};
use crate::math::color::Color;

/// The settings that apply to a whole 3D view: its sky, ambient light, fog and tone mapping. The default has a soft
/// gray ambient light from above, and no sky or fog.
///
/// More fields may come, so end a literal with `..Default::default()`.
///
/// ```
/// use fanlight_render::d3::{Environment, Fog, Sky};
///
/// let sky = Sky::default();
/// let fog = Fog { color: sky.horizon, start: 50.0, end: 200.0, ..Default::default() };
/// let outdoors = Environment { sky: Some(sky), fog: Some(fog), ..Default::default() };
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Environment {
    /// The sky behind everything, which also gives the ambient light. With `None`, the default, the view's background shows.
    pub sky: Option<Sky>,
    /// The color of the ambient light on surfaces that face up, white by default. Shiny surfaces reflect it.
    pub light_above: Color,
    /// The color of the ambient light on surfaces that face down, gray by default. Shiny surfaces reflect it.
    pub light_below: Color,
    /// The strength of the ambient light, which multiplies both of its colors: 0.4 by default. At 1, white light shows
    /// a surface in its own color. A sky that [gives light](Sky::light) takes the place of this light.
    pub ambient: f32,
    /// The fog that hides distant things. The default is `None`.
    pub fog: Option<Fog>,
    /// The factor for all light before it is tone mapped. The default is 1.
    pub exposure: f32,
    /// The curve that turns light into a pixel's color. The default is [`ToneMapping::Neutral`].
    pub tone_mapping: ToneMapping,
    #[doc(hidden)]
    #[cfg_attr(feature = "saves", serde(skip))]
    pub __more: (),
}

/// The backdrop of a 3D view: a gradient from the zenith to the ground, with an optional panorama. The sky lights the
/// scene, and shows in reflections. The default is a clear day.
///
/// The gradient and the panorama are shown as they are, with no exposure or tone mapping.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Sky {
    /// The sky's color straight up.
    pub zenith: Color,
    /// The sky's color at the horizon, all round.
    pub horizon: Color,
    /// The sky's color straight down.
    pub ground: Color,
    /// An equirectangular picture that is laid over the gradient, with longitude across it and negative z in its
    /// middle. The default is `None`.
    pub panorama: Option<TextureMap>,
    /// An equirectangular picture of light that takes the place of the gradient and the panorama. It is exposed and tone
    /// mapped as lit surfaces are. The default is `None`.
    pub hdr: Option<HdrImage>,
    /// The factor on the light that the sky gives the scene, 1 by default. At 0, the environment's own
    /// [`ambient`](Environment::ambient) light is used.
    pub light: f32,
    #[doc(hidden)]
    #[cfg_attr(feature = "saves", serde(skip))]
    pub __more: (),
}

/// Distance fog, in which surfaces take on a color and billboards fade away. The default is transparent.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Fog {
    /// The fog's color, whose alpha is how much the fog hides at its thickest. The thicker the fog is, the more it takes
    /// on the color of the sky behind it, so the world shows no edge.
    pub color: Color,
    /// The distance from the camera at which the fog begins, in meters.
    pub start: f32,
    /// The distance from the camera at which the fog reaches its thickest, in meters.
    pub end: f32,
    #[doc(hidden)]
    #[cfg_attr(feature = "saves", serde(skip))]
    pub __more: (),
}

/// The curve that turns linear light, which may be over full brightness, into a pixel's color.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum ToneMapping {
    /// Khronos PBR Neutral: colors stay true, and only highlights are eased toward white. This is the default.
    #[default]
    Neutral,
    /// A film-like curve, with more contrast and a long roll-off toward white.
    Filmic,
    /// No curve: light over full brightness is clipped.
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

/// The default sky is that of a clear day.
impl Default for Sky {
    fn default() -> Self {
        Self {
            __more: (),
            zenith: Color::hex(0x3f7fd6),
            horizon: Color::hex(0xcfe3f2),
            ground: Color::hex(0x70757a),
            panorama: None,
            hdr: None,
            light: 1.0,
        }
    }
}

impl Sky {
    /// Whether the sky hides the whole background.
    pub(crate) fn is_opaque(&self) -> bool {
        self.hdr.is_some() || [self.zenith, self.horizon, self.ground].iter().all(|color| color.a == u8::MAX)
    }
}

impl ToneMapping {
    /// Returns the curve's number in `color.wgsl`.
    pub(crate) fn number(self) -> u32 {
        self as u32
    }
}

impl Fog {
    /// Returns how much the fog hides of something `distance` meters away, from 0 to 1.
    pub(crate) fn thickness(&self, distance: f32) -> f32 {
        let share = ((distance - self.start) * self.pace()).clamp(0.0, 1.0);

        // A smoothstep, scaled by the fog's opacity.
        share * share * (3.0 - 2.0 * share) * f32::from(self.color.a) / 255.0
    }

    /// Returns one over the distance from the fog's start to its end.
    pub(crate) fn pace(&self) -> f32 {
        (self.end - self.start).max(1e-6).recip()
    }
}
