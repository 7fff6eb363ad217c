//! Aseprite's layer modes, on colors with straight alpha. The integer steps round as its own do.

use fanlight_render::{Color, glam::Vec3};

/// Mixes the color below with the one above, each from 0 to 1.
type Mixer = fn(Vec3, Vec3) -> Vec3;

/// How a layer combines with those under it.
#[derive(Clone, Copy)]
pub(super) struct Mode(Option<Mixer>);

impl Mode {
    /// From its number in a file.
    pub(super) fn new(number: u16) -> Result<Self, String> {
        let mixer: Mixer = match number {
            0 => return Ok(Self(None)),
            1 => |below, above| below * above,
            2 => screen,
            3 => |below, above| hard_light(above, below),
            4 => Vec3::min,
            5 => Vec3::max,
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
        Ok(Self(Some(mixer)))
    }

    pub(super) fn blend(self, below: Color, above: Color, opacity: u8) -> Color {
        let above = above.tinted(Color { a: opacity, ..Color::WHITE });
        let plain = over(below, above);
        let Some(mix) = self.0.filter(|_| below.a > 0 && above.a > 0) else { return plain };
        let unit = |color: Color| Vec3::new(color.r.into(), color.g.into(), color.b.into()) / 255.0;
        let [r, g, b] = mix(unit(below), unit(above)).to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
        let mixed = over(below, Color { r, g, b, a: above.a });
        // The mode counts only as far as there is something below.
        [below.a, below.tinted(above).a]
            .into_iter()
            .fold(plain, |color, share| color.lerp(mixed, f32::from(share) / 255.0))
    }
}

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

fn screen(below: Vec3, above: Vec3) -> Vec3 {
    below + above - below * above
}

fn divide(below: Vec3, above: Vec3) -> Vec3 {
    (below / above.max(Vec3::splat(f32::EPSILON))).min(Vec3::ONE)
}

fn hard_light(below: Vec3, above: Vec3) -> Vec3 {
    Vec3::select(above.cmplt(Vec3::splat(0.5)), 2.0 * below * above, screen(below, 2.0 * above - 1.0))
}

fn soft_light(below: Vec3, above: Vec3) -> Vec3 {
    let lifted = below.map(|it| if it <= 0.25 { ((16.0 * it - 12.0) * it + 4.0) * it } else { it.sqrt() });
    let room = Vec3::select(above.cmple(Vec3::splat(0.5)), below * (1.0 - below), lifted - below);
    below + (2.0 * above - 1.0) * room
}

fn luminosity(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.3, 0.59, 0.11))
}

/// `color` as bright as `model`, and grayed as far as it must be to stay in range.
fn with_luminosity(color: Vec3, model: Vec3) -> Vec3 {
    let (gray, tinge) = (luminosity(model), color - luminosity(color));
    let room = [gray / -tinge.min_element(), (1.0 - gray) / tinge.max_element()];
    gray + tinge * room.into_iter().filter(|&room| room >= 0.0).fold(1.0, f32::min)
}

fn with_saturation(color: Vec3, model: Vec3) -> Vec3 {
    let range = |color: Vec3| color.max_element() - color.min_element();
    (color - color.min_element()) * range(model) / range(color).max(f32::EPSILON)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The right values are worked out from the W3C's formulas for compositing.
    #[test]
    fn each_mode_follows_its_formula() {
        let (below, above) = (Color::rgb(51, 153, 204), Color::rgb(204, 102, 51));
        #[rustfmt::skip]
        let expected = [
            [204, 102, 51], [41, 61, 41], [214, 194, 214], [82, 133, 173], [51, 102, 51], [204, 153, 204],
            [255, 255, 255], [0, 0, 0], [173, 122, 82], [89, 141, 180], [153, 51, 153], [173, 133, 173],
            [205, 103, 52], [51, 153, 204], [205, 103, 52], [50, 152, 203], [255, 255, 255], [0, 51, 153],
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
