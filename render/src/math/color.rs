use bytemuck::{Pod, Zeroable};
use glam::Vec4;

/// An sRGB color with straight (not premultiplied) alpha and eight bits per channel. The default is transparent.
///
/// ```
/// use fanlight_render::Color;
///
/// let orange = Color::hex(0xff8000);
/// assert_eq!(orange, Color::rgb(255, 128, 0));
/// assert_eq!(orange.faded(0.5), Color::rgba(255, 128, 0, 128));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Color {
    /// The red channel, from 0 to 255.
    pub r: u8,
    /// The green channel, from 0 to 255.
    pub g: u8,
    /// The blue channel, from 0 to 255.
    pub b: u8,
    /// The alpha channel, or opacity: 0 is invisible and 255 is opaque.
    pub a: u8,
}

impl Color {
    /// Fully transparent black, which paints nothing.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);
    /// Opaque black, `#000000`.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Opaque middle gray, `#808080`.
    pub const GRAY: Self = Self::hex(0x808080);
    /// Opaque white, `#ffffff`. As a tint, it changes nothing.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque red, `#ff0000`.
    pub const RED: Self = Self::hex(0xff0000);
    /// Opaque green, `#00ff00`.
    pub const GREEN: Self = Self::hex(0x00ff00);
    /// Opaque blue, `#0000ff`.
    pub const BLUE: Self = Self::hex(0x0000ff);
    /// Opaque yellow, `#ffff00`.
    pub const YELLOW: Self = Self::hex(0xffff00);

    /// Creates an opaque color from channels of 0 to 255.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// Creates a color from channels of 0 to 255, with straight alpha.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// Creates an opaque color from `0xRRGGBB`. The top byte is ignored.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r, g, b)
    }

    /// Returns the color with its alpha multiplied by `opacity`, which is clamped to `0.0..=1.0`.
    #[must_use]
    pub const fn faded(self, opacity: f32) -> Self {
        Self { a: (self.a as f32 * opacity.clamp(0.0, 1.0) + 0.5) as u8, ..self }
    }

    /// Interpolates linearly toward `other`, channel by channel. `amount` is clamped to `0.0..=1.0`.
    #[must_use]
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        let amount = amount.clamp(0.0, 1.0);
        let mix = |from: u8, to: u8| (f32::from(from) * (1.0 - amount) + f32::from(to) * amount + 0.5) as u8;
        Self::rgba(mix(self.r, other.r), mix(self.g, other.g), mix(self.b, other.b), mix(self.a, other.a))
    }

    /// Returns the color multiplied by `tint`, channel by channel, alpha included.
    #[must_use]
    #[inline]
    pub fn tinted(self, tint: Self) -> Self {
        let [r, g, b, a] =
            std::array::from_fn(|channel| product(self.to_array()[channel], tint.to_array()[channel]));
        Self { r, g, b, a }
    }

    /// Returns the channels as `[r, g, b, a]`.
    pub const fn to_array(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// Returns `[r, g, b, a]` with red, green and blue multiplied by alpha, which is the form used in blending.
    pub fn premultiplied(self) -> [u8; 4] {
        [product(self.r, self.a), product(self.g, self.a), product(self.b, self.a), self.a]
    }

    /// Decodes red, green and blue from sRGB to linear light, and returns them with the alpha, all from 0 to 1.
    pub fn to_linear(self) -> Vec4 {
        let encoded = Vec4::from(self.to_array().map(f32::from)) / 255.0;
        let decode = |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
        encoded.truncate().map(decode).extend(encoded.w)
    }

    /// Returns the nearest color to a linear RGBA value from 0 to 1. This is the inverse of
    /// [`to_linear`](Self::to_linear).
    pub fn from_linear(linear: Vec4) -> Self {
        let encode =
            |it: f32| if it <= 0.003_130_8 { it * 12.92 } else { 1.055 * it.powf(2.4_f32.recip()) - 0.055 };
        let encoded = linear.truncate().map(encode).extend(linear.w);

        let [r, g, b, a] = (encoded * 255.0 + 0.5).to_array().map(|it| it as u8);
        Self { r, g, b, a }
    }

    /// Converts a premultiplied pixel to straight alpha.
    ///
    /// Additive blending on a transparent background leaves channels above alpha. Straight alpha cannot express that,
    /// so alpha is raised to the brightest channel, which keeps the look over black.
    pub(crate) fn from_premultiplied([r, g, b, a]: [u8; 4]) -> Self {
        let a = a.max(r).max(g).max(b);
        let scale = |channel: u8| (u32::from(channel) * 255 + u32::from(a) / 2).checked_div(a.into());
        let [r, g, b] = [r, g, b].map(|channel| scale(channel).unwrap_or(0) as u8);
        Self { r, g, b, a }
    }
}

/// Multiplies two channels, as fractions of 255, and rounds to the nearest.
#[inline]
fn product(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_premultiplied_value_survives_a_trip_through_straight_alpha() {
        for a in 0..=255 {
            for channel in 0..=a {
                let pixel = [channel, 0, a, a];
                assert_eq!(Color::from_premultiplied(pixel).premultiplied(), pixel);
            }
        }
    }

    #[test]
    fn every_level_survives_a_trip_through_linear_light() {
        assert!((Color::rgb(188, 0, 0).to_linear().x - 0.5).abs() < 0.005);
        for color in (0..=255).map(|level| Color::rgba(level, 0, 255, level)) {
            assert_eq!(Color::from_linear(color.to_linear()), color);
        }
    }

    #[test]
    fn fading_and_mixing_clamp_their_amounts() {
        assert_eq!(Color::WHITE.faded(0.5).a, 128);
        assert_eq!(Color::WHITE.faded(7.0), Color::WHITE);
        assert_eq!(Color::WHITE.faded(f32::NAN).a, 0);
        assert_eq!(Color::BLACK.lerp(Color::hex(0x204060), 0.5), Color::hex(0x102030));
        assert_eq!(Color::BLACK.lerp(Color::RED, -1.0), Color::BLACK);
    }
}

#[cfg(feature = "saves")]
crate::base::saving::saved_as!(Color: [u8; 4] = |it| Ok(it.to_array()), |[r, g, b, a]| Ok(Color::rgba(r, g, b, a)));
