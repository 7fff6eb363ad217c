//! Pictures of the buttons and sticks of each family of pad.

use fanlight_render::{
    Color, Rect,
    glam::{Vec2, vec2},
};

use super::shape::{DARK, GRAY, HEIGHT, LIGHT, Mark, Shape, centered, text_width};
use crate::input::devices::{Control, Pad, PadFamily};

/// The directions of a cluster, in its order.
const DIRECTIONS: [Vec2; 4] = [Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y, Vec2::X];
const FACE_BUTTONS: [Pad; 4] = [Pad::South, Pad::East, Pad::West, Pad::North];
const GREEN: Color = Color::hex(0x6fdc7a);
const RED: Color = Color::hex(0xff7a70);
const BLUE: Color = Color::hex(0x74b4ff);
const YELLOW: Color = Color::hex(0xffd85c);
const PINK: Color = Color::hex(0xf79be0);

pub(super) fn button(pad: Pad, family: PadFamily) -> Shape {
    let label = Control::Pad(pad).label(family);
    if let Some(place) = FACE_BUTTONS.iter().position(|&other| other == pad) {
        return round(face(place, label, family));
    }

    let line = |y| (Mark::Line(vec2(-0.22, y), vec2(0.22, y)), LIGHT);
    match (pad, family) {
        (Pad::Start, PadFamily::Nintendo) => {
            round([line(0.0), (Mark::Line(vec2(0.0, -0.22), vec2(0.0, 0.22)), LIGHT)])
        }
        (Pad::Select, PadFamily::Nintendo) => round([line(0.0)]),
        (Pad::Start, PadFamily::Xbox) => round([-0.2, 0.0, 0.2].map(line)),
        (Pad::Select, PadFamily::Xbox) => round(
            [-0.28, -0.1].map(|corner| (Mark::Frame(Rect::new(corner, corner, 0.38, 0.38), 0.04), LIGHT)),
        ),
        (Pad::LeftStickPress, _) => plate("L3".into(), HEIGHT, HEIGHT / 2.0),
        (Pad::RightStickPress, _) => plate("R3".into(), HEIGHT, HEIGHT / 2.0),
        (Pad::LeftTrigger | Pad::RightTrigger, _) => plate(label, HEIGHT, 0.25),
        _ => match [Pad::DPAD, Pad::LEFT_STICK, Pad::RIGHT_STICK].into_iter().find(|it| it.contains(&pad)) {
            Some(pads) => cluster(pads, pads.map(|other| other == pad)),
            None => plate(label, 0.95, 0.4),
        },
    }
}

/// Returns the direction pad or a stick, with the directions that are `used` lit.
pub(super) fn cluster(pads: [Pad; 4], used: [bool; 4]) -> Shape {
    let directions = DIRECTIONS.into_iter().zip(used);
    if pads == Pad::DPAD {
        let arms = [centered(HEIGHT, 0.46), centered(0.46, HEIGHT)];
        let cross = [(0.0, GRAY), (-0.06, DARK)]
            .into_iter()
            .flat_map(|(by, color)| arms.map(|arm| (Mark::Box(arm.inflated(by), 0.1), color)));
        let lit = directions.filter(|&(_, is_used)| is_used).map(|(direction, _)| {
            (Mark::Box(Rect::from_center_size(direction * 0.35, Vec2::splat(0.3)), 0.05), LIGHT)
        });
        return Shape { width: HEIGHT, marks: cross.chain(lit).collect() };
    }

    let cap = centered(0.8, 0.8);
    let letter = if pads == Pad::LEFT_STICK { "L" } else { "R" };
    let knob = [
        (Mark::Box(cap, 0.4), DARK),
        (Mark::Frame(cap, 0.4), GRAY),
        (Mark::Text(letter.into(), Vec2::ZERO, 0.58), LIGHT),
    ];
    let arrows = directions.filter(|&(_, is_used)| is_used).flat_map(|(direction, _)| {
        [-0.12, 0.12]
            .map(|side| (Mark::Line(direction * 0.56, direction * 0.46 + direction.perp() * side), LIGHT))
    });
    Shape { width: HEIGHT, marks: knob.into_iter().chain(arrows).collect() }
}

/// Returns the marks on the face button at this place among [`FACE_BUTTONS`].
fn face(place: usize, label: String, family: PadFamily) -> Vec<(Mark, Color)> {
    let letter = |color| vec![(Mark::Text(label.clone(), Vec2::ZERO, 0.8), color)];
    let lines =
        |ends: &[[Vec2; 2]], color| ends.iter().map(|&[from, to]| (Mark::Line(from, to), color)).collect();
    let [top, left, right] = [vec2(0.0, -0.3), vec2(-0.29, 0.2), vec2(0.29, 0.2)];

    match (family, FACE_BUTTONS[place]) {
        (PadFamily::Xbox, _) => letter([GREEN, RED, BLUE, YELLOW][place]),
        (PadFamily::Nintendo, _) => letter(LIGHT),
        (PadFamily::PlayStation, Pad::South) => {
            lines(&[-0.23, 0.23].map(|y| [vec2(-0.23, y), vec2(0.23, -y)]), BLUE)
        }
        (PadFamily::PlayStation, Pad::East) => vec![(Mark::Frame(centered(0.66, 0.66), 0.33), RED)],
        (PadFamily::PlayStation, Pad::West) => vec![(Mark::Frame(centered(0.58, 0.58), 0.03), PINK)],
        (PadFamily::PlayStation, _) => lines(&[[top, left], [left, right], [right, top]], GREEN),
    }
}

/// Returns a round button with these marks on it.
fn round(marks: impl IntoIterator<Item = (Mark, Color)>) -> Shape {
    let mut shape = plate(String::new(), HEIGHT, HEIGHT / 2.0);
    shape.marks.extend(marks);
    shape
}

/// Returns a button with `label` on it, and corners of this `radius`.
fn plate(label: String, height: f32, radius: f32) -> Shape {
    let width = (text_width(&label, 0.6) + 0.5).max(HEIGHT);
    let area = centered(width, height);
    let marks = vec![
        (Mark::Box(area, radius), DARK),
        (Mark::Frame(area, radius), GRAY),
        (Mark::Text(label, Vec2::ZERO, 0.6), LIGHT),
    ];
    Shape { width, marks }
}
