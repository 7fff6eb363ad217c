use bytemuck::{Pod, Zeroable};
use glam::Vec4;

/// An sRGB color with straight (not premultiplied) alpha, eight bits a channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity: 0 is invisible and 255 is solid.
    pub a: u8,
}

impl Color {
    /// Paints nothing.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);
    /// `#000000`
    pub const BLACK: Self = Self::hex(0x000000);
    /// `#808080`
    pub const GRAY: Self = Self::hex(0x808080);
    /// `#ffffff`. As a tint, it changes nothing.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// `#ff0000`
    pub const RED: Self = Self::hex(0xff0000);
    /// `#00ff00`
    pub const GREEN: Self = Self::hex(0x00ff00);
    /// `#0000ff`
    pub const BLUE: Self = Self::hex(0x0000ff);
    /// `#ffff00`
    pub const YELLOW: Self = Self::hex(0xffff00);

    /// A solid color.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// A color with an opacity.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// A solid color from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r, g, b)
    }

    /// This color with its opacity multiplied by `opacity`, which is clamped to `0.0..=1.0`.
    #[must_use]
    pub const fn faded(self, opacity: f32) -> Self {
        Self { a: (self.a as f32 * opacity.clamp(0.0, 1.0) + 0.5) as u8, ..self }
    }

    /// The color `amount` of the way to `other`, channel by channel. `amount` is clamped to `0.0..=1.0`.
    #[must_use]
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        let amount = amount.clamp(0.0, 1.0);
        let mix = |from: u8, to: u8| (f32::from(from) * (1.0 - amount) + f32::from(to) * amount + 0.5) as u8;
        Self::rgba(mix(self.r, other.r), mix(self.g, other.g), mix(self.b, other.b), mix(self.a, other.a))
    }

    /// This color multiplied by `tint`, channel by channel.
    #[must_use]
    #[inline]
    pub fn tinted(self, tint: Self) -> Self {
        let [r, g, b, a] =
            std::array::from_fn(|channel| product(self.to_array()[channel], tint.to_array()[channel]));
        Self { r, g, b, a }
    }

    /// `[r, g, b, a]`
    pub const fn to_array(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// `[r, g, b, a]` with the first three multiplied by the last, as blending sees them.
    pub fn premultiplied(self) -> [u8; 4] {
        [product(self.r, self.a), product(self.g, self.a), product(self.b, self.a), self.a]
    }

    /// Its red, green and blue as amounts of light from 0 to 1, and its opacity.
    pub fn to_linear(self) -> Vec4 {
        let encoded = Vec4::from(self.to_array().map(f32::from)) / 255.0;
        let decode = |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
        encoded.truncate().map(decode).extend(encoded.w)
    }

    /// The nearest color to one that [`to_linear`](Self::to_linear) would give.
    pub fn from_linear(linear: Vec4) -> Self {
        let encode =
            |it: f32| if it <= 0.003_130_8 { it * 12.92 } else { 1.055 * it.powf(2.4_f32.recip()) - 0.055 };
        let [r, g, b, a] =
            (linear.truncate().map(encode).extend(linear.w) * 255.0 + 0.5).to_array().map(|it| it as u8);
        Self { r, g, b, a }
    }

    /// Additive paint on a see-through ground leaves channels above alpha. Straight alpha cannot say
    /// that, so alpha rises to the brightest channel, which keeps the look over black.
    pub(crate) fn from_premultiplied([r, g, b, a]: [u8; 4]) -> Self {
        let a = a.max(r).max(g).max(b);
        let scale = |channel: u8| (u32::from(channel) * 255 + u32::from(a) / 2).checked_div(a.into());
        let [r, g, b] = [r, g, b].map(|channel| scale(channel).unwrap_or(0) as u8);
        Self { r, g, b, a }
    }
}

/// Of two shares of 255.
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
