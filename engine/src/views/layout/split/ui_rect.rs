//! Finds a rectangle for a player's UI inside a cell that turns.
//!
//! The rectangle is one of a few sizes, at one of a few places. It stays where it is for as long as it fits, so a HUD
//! neither creeps nor changes scale while the dividers move.

use fanlight_render::{
    Rect,
    glam::{DVec2, Vec2, vec2},
};

use super::cells::Cell;

/// The size of the largest rectangle, in fractions of the window. It fits a corner of any half of the window, with room
/// for the divider to sway.
const LARGEST: Vec2 = vec2(0.44, 0.4);
/// The sizes that are tried, as factors on [`LARGEST`].
const SCALES: [f32; 6] = [1.0, 0.8, 0.62, 0.48, 0.36, 0.24];
/// The number of steps between the first and the last place along each axis.
const PLACES: u32 = 12;
/// The distance that a new rectangle keeps from the dividers if it can, as a fraction of the window's shorter side.
const SLACK: f64 = 0.04;
/// How much a place's distance from the last rectangle counts against its distance from the window's center.
const INERTIA: f32 = 0.3;

/// Returns the rectangle for the UI of `cell`, in fractions of the window. `last` is the previous result.
pub(crate) fn steady_rect(cell: &Cell, window: DVec2, last: Rect) -> Rect {
    // Each divider's inward normal, scaled for fractions of the window, and the depth of the window's top left corner.
    let dividers = cell.sides().filter(|side| side.neighbor.is_some() && side.inward() != DVec2::ZERO);
    let dividers =
        Vec::from_iter(dividers.map(|side| (side.inward() * window, side.depth_of(window * -0.5))));
    let fits = |rect: Rect, slack: f64| {
        let [min, max] = [rect.min, rect.max].map(|corner| corner.as_dvec2());
        dividers
            .iter()
            .all(|&(inward, depth)| depth + (inward * min).min(inward * max).element_sum() >= slack)
    };

    // The edges of the window are furthest from the action. Of equal places, the first is the highest.
    let cost = |rect: &Rect| {
        INERTIA * rect.center().distance(last.center()) - rect.center().distance(Vec2::splat(0.5))
    };
    let best = |scale: f32, slack: f64| {
        let size = LARGEST * scale;
        let steps =
            (0..=PLACES).flat_map(|y| (0..=PLACES).map(move |x| vec2(x as f32, y as f32) / PLACES as f32));
        let places = steps.map(|step| Rect::from_min_size((1.0 - size) * step, size));
        places.filter(|&rect| fits(rect, slack)).min_by_key(|rect| (cost(rect) * 1e3).round() as i32)
    };

    let slack = SLACK * window.min_element();
    let can_stay = last.size().cmple(LARGEST + 1e-3).all() && fits(last, 0.0);
    if can_stay {
        let mut larger = SCALES.into_iter().filter(|scale| LARGEST.x * scale > last.size().x + 1e-3);
        return larger.find_map(|scale| best(scale, 1.5 * slack)).unwrap_or(last);
    }

    let roomy = SCALES.into_iter().find_map(|scale| best(scale, slack).or_else(|| best(scale, 0.25 * slack)));
    roomy.unwrap_or_else(|| {
        let center = (cell.centroid() / window + 0.5).as_vec2();
        Rect::from_center_size(center, LARGEST * SCALES[SCALES.len() - 1])
    })
}
