use std::sync::LazyLock;

use glam::{Vec2, Vec3};

use super::{
    material::{Material, Uniform},
    shader::Shader,
};
use crate::math::color::Color;

/// In pixels.
const WIDEST_BLUR: f32 = 1024.0;
const STRONGEST_BLOOM: f32 = 8.0;

/// A material of one of the engine's own shaders, which is checked the first time it is wanted.
macro_rules! stock {
    ($file:literal, $($name:literal: $value:expr),*) => {{
        static SHADER: LazyLock<Shader> = LazyLock::new(|| {
            Shader::new($file, include_str!(concat!("effects/", $file))).expect("a stock shader is sound")
        });
        let values = [$(($name, Uniform::from($value))),*];
        let set = |material: Material, (name, value)| material.with(name, value);
        values.into_iter().try_fold(Material::new(SHADER.clone()), set).expect("the values fit the shader")
    }};
}

/// A change to a finished picture: that of one view, or of the whole screen.
///
/// To animate one, replace it. A [`Material`] converts to an effect of the game's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect(pub(crate) EffectKind);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EffectKind {
    Shader(Material),
    Blur {
        radius: f32,
    },
    /// `bright` picks out what glows.
    Bloom {
        bright: Material,
        intensity: f32,
        radius: f32,
    },
}

/// The settings of [`Effect::color_grade`], applied in this order. The default changes nothing.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColorGrade {
    /// Multiplies each color. Its alpha is not used.
    pub tint: Color,
    /// Multiplies every channel.
    pub brightness: f32,
    /// Multiplies the distance from middle gray.
    pub contrast: f32,
    /// Multiplies the distance from the gray that is as bright, so 0 leaves no color.
    pub saturation: f32,
    #[doc(hidden)]
    pub __more: (),
}

impl Default for ColorGrade {
    fn default() -> Self {
        Self { __more: (), tint: Color::WHITE, brightness: 1.0, contrast: 1.0, saturation: 1.0 }
    }
}

impl Effect {
    /// A Gaussian blur whose standard deviation is half of `radius` pixels, up to 1,024.
    pub fn blur(radius: f32) -> Self {
        Self(EffectKind::Blur { radius: within(radius, WIDEST_BLUR) })
    }

    /// Adds a glow around what is brighter than `threshold`, which is from 0 to 1. The glow is a
    /// [`blur`](Self::blur) of this `radius`, multiplied by an `intensity` of up to 8.
    pub fn bloom(threshold: f32, intensity: f32, radius: f32) -> Self {
        let bright = stock!("bright.wgsl", "threshold": within(threshold, 0.999));
        let (intensity, radius) = (within(intensity, STRONGEST_BLOOM), within(radius, WIDEST_BLUR));
        Self(EffectKind::Bloom { bright, intensity, radius })
    }

    /// Fades to `color` in the corners, from `start` of the way out to them.
    pub fn vignette(start: f32, color: Color) -> Self {
        stock!("vignette.wgsl", "start": within(start, 0.999), "color": color).into()
    }

    /// Adjusts the colors.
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

pub(crate) fn blur_along(direction: Vec2, deviation: f32) -> Material {
    stock!("blur.wgsl", "direction": direction, "deviation": deviation)
}

/// From zero to `most`. NaN is zero.
fn within(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}
