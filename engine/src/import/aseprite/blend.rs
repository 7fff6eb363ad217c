//! Aseprite's layer blend modes, on colors with straight alpha. The integer steps round as Aseprite's do.

use fanlight_render::{Color, glam::DVec3};

/// A function that mixes the color below with the color above. Channels are from 0 to 1.
type BlendFunction = fn(DVec3, DVec3) -> DVec3;

/// The blend mode by which a layer combines with the layers under it.
#[derive(Clone, Copy)]
pub(super) struct Mode {
    /// The mode's function, or `None` for the normal mode.
    mixer: Option<BlendFunction>,
    /// The amount added to a channel before it is truncated. Aseprite rounds down in the hue, saturation, color and
    /// luminosity modes.
    rounding: f64,
}

impl Mode {
    /// Returns the mode that has this number in a file.
    pub(super) fn new(number: u16) -> Result<Self, String> {
        let mixer: BlendFunction = match number {
            0 => return Ok(Self { mixer: None, rounding: 0.0 }),
            1 => |below, above| below * above,
            2 => screen,
            3 => |below, above| hard_light(above, below),
            4 => DVec3::min,
            5 => DVec3::max,
            6 => |below, above| divide(below, 1.0 - above),
            7 => |below, above| 1.0 - divide(1.0 - below, above),
            8 => hard_light,
            9 => soft_light,
            10 => |below, above| (below - above).abs(),
            11 => |below, above| below + above - 2.0 * below * above,
            12 => |below, above| with_luminosity(with_saturation(above, below), below),
            13 => |below, above| with_luminosity(with_saturation(below, above), below),
            14 => |below, above| with_luminosity(above, below),
            15 => with_luminosity,
            16 => |below, above| below + above,
            17 => |below, above| below - above,
            18 => divide,
            _ => return Err(format!("the layer mode numbered {number} is not supported")),
        };
        Ok(Self { mixer: Some(mixer), rounding: if (12..=15).contains(&number) { 0.0 } else { 0.5 } })
    }

    /// Returns `above`, at this opacity, blended onto `below`.
    pub(super) fn blend(self, below: Color, above: Color, opacity: u8) -> Color {
        let above = above.tinted(Color { a: opacity, ..Color::WHITE });
        let plain = over(below, above);
        let Some(mix) = self.mixer.filter(|_| below.a > 0 && above.a > 0) else { return plain };

        let unit = |color: Color| DVec3::new(color.r.into(), color.g.into(), color.b.into()) / 255.0;
        let [r, g, b] =
            mix(unit(below), unit(above)).to_array().map(|channel| (channel * 255.0 + self.rounding) as u8);
        let mixed = over(below, Color { r, g, b, a: above.a });

        // The mode counts only as far as there is something below.
        [below.a, below.tinted(above).a]
            .into_iter()
            .fold(plain, |color, share| color.lerp(mixed, f32::from(share) / 255.0))
    }
}

/// Composites `above` over `below` in the normal mode.
fn over(below: Color, above: Color) -> Color {
    if below.a == 0 || above.a == u8::MAX {
        return above;
    }

    let alpha = i32::from(above.a) + i32::from(below.a) - i32::from(below.tinted(above).a);
    let mix = |from: u8, to: u8| {
        (i32::from(from) + (i32::from(to) - i32::from(from)) * i32::from(above.a) / alpha) as u8
    };
    Color::rgba(mix(below.r, above.r), mix(below.g, above.g), mix(below.b, above.b), alpha as u8)
}

fn screen(below: DVec3, above: DVec3) -> DVec3 {
    below + above - below * above
}

fn divide(below: DVec3, above: DVec3) -> DVec3 {
    (below / above.max(DVec3::splat(f64::EPSILON))).min(DVec3::ONE)
}

fn hard_light(below: DVec3, above: DVec3) -> DVec3 {
    DVec3::select(above.cmplt(DVec3::splat(0.5)), 2.0 * below * above, screen(below, 2.0 * above - 1.0))
}

fn soft_light(below: DVec3, above: DVec3) -> DVec3 {
    let lifted = below.map(|it| if it <= 0.25 { ((16.0 * it - 12.0) * it + 4.0) * it } else { it.sqrt() });
    let room = DVec3::select(above.cmple(DVec3::splat(0.5)), below * (1.0 - below), lifted - below);
    below + (2.0 * above - 1.0) * room
}

fn luminosity(color: DVec3) -> f64 {
    color.dot(DVec3::new(0.3, 0.59, 0.11))
}

/// Returns `color` with the luminosity of `model`, desaturated as far as is needed to stay in range.
fn with_luminosity(color: DVec3, model: DVec3) -> DVec3 {
    let shifted = color + (luminosity(model) - luminosity(color));
    let gray = luminosity(shifted);
    let tinge = shifted - gray;

    if shifted.min_element() < 0.0 {
        gray + tinge * gray / -tinge.min_element()
    } else if shifted.max_element() > 1.0 {
        gray + tinge * (1.0 - gray) / tinge.max_element()
    } else {
        shifted
    }
}

/// Returns `color` with the saturation of `model`.
fn with_saturation(color: DVec3, model: DVec3) -> DVec3 {
    let range = |color: DVec3| color.max_element() - color.min_element();
    let mut saturated = (color - color.min_element()) * range(model) / range(color).max(f64::EPSILON);

    // Aseprite picks a least, a middle and a greatest channel. In these two ties it picks one twice, and another stays
    // as it was.
    if color.x == color.y && color.y <= color.z {
        saturated.x = color.x;
    } else if color.y == color.z && color.z < color.x {
        saturated.y = color.y;
    }
    saturated
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The right values are worked out from the W3C's formulas for compositing, rounded as Aseprite rounds them.
    #[test]
    fn each_mode_follows_its_formula() {
        let below = Color::rgb(51, 153, 204);
        let above = Color::rgb(204, 102, 51);
        #[rustfmt::skip]
        let expected = [
            [204, 102, 51], [41, 61, 41], [214, 194, 214], [82, 133, 173], [51, 102, 51], [204, 153, 204],
            [255, 255, 255], [0, 0, 0], [173, 122, 82], [89, 141, 180], [153, 51, 153], [173, 133, 173],
            [205, 103, 52], [51, 153, 204], [205, 103, 52], [49, 151, 202], [255, 255, 255], [0, 51, 153],
            [64, 255, 255],
        ];

        for (number, [r, g, b]) in (0..).zip(expected) {
            assert_eq!(
                Mode::new(number).unwrap().blend(below, above, 255),
                Color::rgb(r, g, b),
                "mode {number}"
            );
        }
    }
}
