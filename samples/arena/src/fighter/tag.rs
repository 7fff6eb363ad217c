//! The name and the health over a fighter, at one size on screen whatever the zoom.

use fanlight::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    behavior::{FULL_HEALTH, Fighter},
    look::RADIUS,
};
use crate::{layers, style};

/// The distance from the fighter's center to the bottom of the tag, in world units.
const LIFT: f32 = RADIUS + 8.0;
/// How far the tag reaches beyond [`LIFT`], in screen pixels.
const PIXELS: f32 = 40.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NameTag {
    fighter: Handle<Fighter>,
    /// The fighter's seat, color and share of health.
    shown: Option<(usize, Color, f32)>,
}

reflect!(NameTag { fighter });

impl GameObject for NameTag {
    fn tick(&mut self, context: &mut Context) {
        self.shown = context.get(self.fighter).map(|it| (it.seat, it.color, it.health / FULL_HEALTH));
    }

    fn draw(&self, list: &mut DrawList) {
        let Some((seat, color, health)) = self.shown else { return };
        let above = list.to_screen(Vec2::ZERO) - Vec2::Y * (LIFT / list.units_per_pixel() + 4.0);
        let bar = Rect::from_center_size(above, vec2(34.0, 4.0));

        list.screen_space();
        list.set_z(layers::Z_TAGS);
        list.rounded_rect(bar.inflated(1.0), 3.0, style::GLASS);
        style::bar(list, bar, health, color);

        // A player's own view leaves out their name.
        if list.view().player != Some(seat) {
            list.text_with(style::NAMES[seat], above - Vec2::Y * 11.0, &style::lettering(13.0, style::TEXT));
        }
    }

    fn bounds(&self) -> Rect {
        Rect::default()
    }

    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        style::around(LIFT + PIXELS * units_per_pixel)
    }
}
