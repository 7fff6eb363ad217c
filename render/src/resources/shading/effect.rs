use glam::{Vec2, Vec3};

use super::{material::Material, stock::stock_material};
use crate::math::color::Color;

/// The greatest radius of a blur, in pixels.
const MAX_BLUR_RADIUS: f32 = 1024.0;
const MAX_BLOOM_INTENSITY: f32 = 8.0;

/// Creates a material from a shader in `effects/` and values for its uniforms.
macro_rules! stock {
    ($file:literal, $($values:tt)*) => {
        stock_material!($file, include_str!(concat!("effects/", $file)), $($values)*)
    };
}

/// A post-processing effect, which changes the finished picture of one view or of the whole screen.
///
/// To animate an effect, replace it with a new one. A [`Material`] converts to an effect that runs the game's own
/// shader.
///
/// ```
/// use fanlight_render::{Color, ColorGrade, Effect};
///
/// let flashback = [
///     Effect::color_grade(ColorGrade { saturation: 0.0, ..Default::default() }),
///     Effect::vignette(0.5, Color::BLACK),
/// ];
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Effect(pub(crate) EffectKind);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum EffectKind {
    Shader(Material),
    Blur {
        radius: f32,
    },
    /// A bloom, whose `bright` material picks out the pixels that glow.
    Bloom {
        bright: Material,
        /// The brightness above which light glows in a 3D view.
        threshold: f32,
        intensity: f32,
        radius: f32,
    },
}

/// The settings of [`Effect::color_grade`], applied in this order. The default changes nothing.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct ColorGrade {
    /// The color that multiplies each pixel, white by default. Its alpha is not used.
    pub tint: Color,
    /// The factor for red, green and blue alike. The default is 1.
    pub brightness: f32,
    /// The factor for each channel's distance from middle gray. The default is 1.
    pub contrast: f32,
    /// The factor for each color's distance from the gray of the same brightness. The default is 1, and 0 gives
    /// grayscale.
    pub saturation: f32,
    #[doc(hidden)]
    #[cfg_attr(feature = "saves", serde(skip))]
    pub __more: (),
}

impl Default for ColorGrade {
    fn default() -> Self {
        Self { __more: (), tint: Color::WHITE, brightness: 1.0, contrast: 1.0, saturation: 1.0 }
    }
}

impl Effect {
    /// Creates a Gaussian blur whose standard deviation is half of `radius`. The radius is in pixels, up to 1,024.
    pub fn blur(radius: f32) -> Self {
        Self(EffectKind::Blur { radius: clamped(radius, MAX_BLUR_RADIUS) })
    }

    /// Creates a bloom: a glow around the pixels that are brighter than `threshold`, which is from 0 to 1. The glow is
    /// a [`blur`](Self::blur) of `radius` pixels, multiplied by an `intensity` of up to 8.
    ///
    /// On a 3D view, a bloom comes before tone mapping and the view's other effects. The part of the linear light that is
    /// over `threshold` glows. Sunlit white is about 1.3, so a threshold above that leaves only lamps and glints.
    pub fn bloom(threshold: f32, intensity: f32, radius: f32) -> Self {
        let bright = stock!("bright.wgsl", "threshold": clamped(threshold, 0.999));
        let intensity = clamped(intensity, MAX_BLOOM_INTENSITY);
        let radius = clamped(radius, MAX_BLUR_RADIUS);
        Self(EffectKind::Bloom { bright, threshold: clamped(threshold, f32::MAX), intensity, radius })
    }

    /// Creates a vignette, which fades the picture to `color` in its corners. The fade begins at `start`, from 0 in the
    /// middle of the picture to 1 in the corners.
    pub fn vignette(start: f32, color: Color) -> Self {
        stock!("vignette.wgsl", "start": clamped(start, 0.999), "color": color).into()
    }

    /// Creates an effect that adjusts the picture's tint, brightness, contrast and saturation.
    pub fn color_grade(grade: ColorGrade) -> Self {
        let ColorGrade { tint: Color { r, g, b, .. }, brightness, contrast, saturation, .. } = grade;
        let gain = Vec3::from([r, g, b].map(f32::from)) / 255.0 * brightness;
        stock!("grade.wgsl", "gain": gain, "contrast": contrast, "saturation": saturation).into()
    }
}

impl From<Material> for Effect {
    fn from(material: Material) -> Self {
        Self(EffectKind::Shader(material))
    }
}

/// Returns the material for one pass of a Gaussian blur along `direction`, with a standard deviation in texels.
pub(crate) fn blur_along(direction: Vec2, deviation: f32) -> Material {
    stock!("blur.wgsl", "direction": direction, "deviation": deviation)
}

/// Clamps `value` to the range from zero to `most`. NaN becomes zero.
fn clamped(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}
