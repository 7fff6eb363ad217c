//! A player's character, who runs, jumps and collects coins.

use fanlight::prelude::*;

use crate::{JUMP, RUN};

/// The character's box, around its node.
pub(crate) const BODY: Rect = Rect::new(-14.0, -14.0, 28.0, 28.0);
const RUN_SPEED: f32 = 260.0;
const JUMP_SPEED: f32 = 680.0;
const GRAVITY: f32 = 1800.0;

pub(crate) struct Hopper {
    pub(crate) seat: usize,
    pub(crate) color: Color,
    pub(crate) start: Vec2,
    /// The y coordinate past which a falling character goes back to `start`.
    pub(crate) abyss: f32,
    pub(crate) chime: Sound,
    pub(crate) coins: usize,
    /// The direction that the eyes look in, from -1 for left to 1 for right.
    pub(crate) facing: f32,
}

impl GameObject for Hopper {
    fn tick(&mut self, context: &mut Context) {
        let player = context.player(self.seat);
        let run = player.axis(RUN);
        let jumps = player.pressed(JUMP);
        let dt = context.dt();

        if let Some(legs) = context.this_mut().get_mut::<Character>() {
            let leaps = jumps && legs.ground().is_some();
            legs.velocity =
                vec2(run * RUN_SPEED, if leaps { -JUMP_SPEED } else { legs.velocity.y + GRAVITY * dt });
        }
        self.facing = run;

        let position = context.this().position();
        for coin in context.query::<TileSprite>().tagged("Coin").overlapping(BODY.translated(position)) {
            context.destroy(coin);
            context.play(&self.chime);
            self.coins += 1;
        }
        if position.y > self.abyss {
            context.this_mut().teleport(self.start);
        }
    }

    fn draw(&self, list: &mut DrawList) {
        list.rounded_rect(BODY, 8.0, self.color);
        for x in [-5.0, 5.0] {
            let eye = vec2(x + 3.0 * self.facing, -4.0);
            list.circle(eye, 4.5, Color::WHITE);
            list.circle(eye + vec2(2.0 * self.facing, 0.0), 2.0, Color::BLACK);
        }
    }

    fn bounds(&self) -> Rect {
        BODY
    }
}
