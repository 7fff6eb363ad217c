use fanlight::prelude::*;

use crate::{fighter, level, sounds, sparks::Sparks, style};

const RADIUS: f32 = 20.0;
const SECONDS_TO_RESTOCK: f32 = 12.0;

/// Heals the first hurt fighter to touch it, and comes back after a while.
pub(crate) struct Medkit {
    /// Negative while it is being restocked.
    stocked_for: f32,
}

/// One in the middle and one toward each side, where the lanes between walls cross.
pub(crate) fn scatter(scene: &mut Scene) {
    for crossing in [Vec2::ZERO, vec2(-4.0, 0.0), vec2(4.0, 0.0), vec2(0.0, -4.0), vec2(0.0, 4.0)] {
        scene.spawn_at(crossing * level::CELL, Medkit { stocked_for: 0.0 });
    }
}

impl Medkit {
    fn is_stocked(&self) -> bool {
        self.stocked_for >= 0.0
    }
}

impl GameObject for Medkit {
    fn tick(&mut self, context: &mut Context) {
        let here = context.this().position();
        let patient = fighter::standing(context)
            .find(|(_, fighter, center)| {
                fighter.health() < 1.0 && center.distance(here) < RADIUS + fighter::RADIUS
            })
            .map(|(handle, ..)| handle);
        if let Some(patient) =
            patient.filter(|_| self.is_stocked()).and_then(|handle| context.get_mut(handle))
        {
            patient.heal();
            self.stocked_for = -SECONDS_TO_RESTOCK;
            Sparks::burst(context, here, style::HEALTH, 60.0);
            sounds::play(context, |sounds| &sounds.heal, here);
        }
    }

    fn update(&mut self, dt: f32) {
        self.stocked_for += dt;
    }

    fn draw(&self, list: &mut DrawList) {
        list.circle(Vec2::ZERO, RADIUS, Paint::outline(2.0, style::HEALTH.faded(0.4)));
        if self.is_stocked() {
            let arm = 10.0 + 1.5 * (self.stocked_for * 4.0).sin();
            list.circle(Vec2::ZERO, RADIUS, style::HEALTH.faded(0.15));
            list.line(-Vec2::X * arm, Vec2::X * arm, 7.0, style::HEALTH);
            list.line(-Vec2::Y * arm, Vec2::Y * arm, 7.0, style::HEALTH);
        }
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, Vec2::splat(2.0 * RADIUS))
    }
}
