//! The props that can be pushed about: crates, barrels and turnstiles.

use fanlight::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    combat::{self, Blow},
    sounds::Cue,
    style,
};

const ARM_LENGTH: f32 = 112.0;
const ARM_RADIUS: f32 = 8.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Crate {
    /// The speed above which a collision makes a sound, in world units a second.
    loud_speed: f32,
}

reflect!(Crate { loud_speed });

impl Component for Crate {
    fn tick(&mut self, context: &mut Context) {
        for touch in context.events_for::<Touch>(context.id()).iter().filter(|it| it.speed > self.loud_speed)
        {
            Cue::Thud.play_at(context, touch.point);
        }
    }
}

/// An explosive barrel. The last seat to strike it is credited with the explosion, and it respawns after a while.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Barrel {
    health: f32,
    seconds_to_restock: f32,
    damage: f32,
    /// The place where the barrel respawns.
    home: Transform,
}

reflect!(Barrel { health, seconds_to_restock });

impl Component for Barrel {
    fn on_add(&mut self, context: &mut Context) {
        self.home = context.this().transform();
    }

    fn tick(&mut self, context: &mut Context) {
        let blows = context.events_for::<Blow>(context.id());
        self.damage += blows.iter().map(|blow| blow.damage).sum::<f32>();
        let Some(last) = blows.last().filter(|_| self.damage >= self.health) else { return };

        let node = context.this().id();
        let position = context.this().world_position();
        let home = self.home;
        self.damage = 0.0;
        context.this_mut().set_active(false);
        combat::explode(context, position, last.by);

        context.send_after(self.seconds_to_restock, Restock { node, home });
    }
}

/// The event that is broadcast when a barrel is due to come back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Restock {
    node: NodeId,
    home: Transform,
}

/// Brings back the barrels that are due. They are inactive, so they cannot read the event themselves.
pub(crate) fn restock_barrels(game: &mut Game) {
    for &Restock { node, home } in &game.scene.events() {
        let Some(mut node) = game.scene.node_mut(node) else { continue };
        node.teleport(home).set_active(true);
        if let Some(body) = node.get_mut::<Body>() {
            body.velocity = Vec2::ZERO;
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Turnstile;

reflect!(Turnstile {});

impl Turnstile {
    const ARMS: [Vec2; 2] = [vec2(ARM_LENGTH, 0.0), vec2(0.0, ARM_LENGTH)];
}

impl GameObject for Turnstile {
    fn draw(&self, list: &mut DrawList) {
        for arm in Self::ARMS {
            list.capsule(-arm, arm, ARM_RADIUS + 2.0, style::VOID);
        }

        for arm in Self::ARMS.into_iter().flat_map(|arm| [arm, -arm]) {
            list.capsule(Vec2::ZERO, arm, ARM_RADIUS, style::STEEL);
            for along in [0.45, 0.65, 0.85] {
                list.line(arm * along, arm * (along + 0.1), 2.0 * ARM_RADIUS, style::FLAME);
            }
        }

        list.circle(Vec2::ZERO, 22.0, style::VOID);
        list.circle(Vec2::ZERO, 19.0, Paint::outline(9.0, style::STEEL));
    }

    fn bounds(&self) -> Rect {
        style::around(ARM_LENGTH + ARM_RADIUS + 2.0)
    }
}
