//! The countdown at the start of a match.

use fanlight::{Player, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    blocks::{SIDE, WELL},
    sounds::Sounds,
    style,
};

const TICKS: u32 = 180;
const TICKS_A_NUMBER: u32 = 60;

/// A resource that delays the start of a match. Holds the number of ticks that have passed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Countdown(u32);

impl Countdown {
    pub(crate) fn has_ended(self) -> bool {
        self.0 >= TICKS
    }

    pub(crate) fn step(scene: &mut Scene) {
        let Self(ticks) = *scene.resource();
        if ticks <= TICKS {
            *scene.resource_mut() = Self(ticks + 1);
            if ticks % TICKS_A_NUMBER == 0 {
                let beep = scene.resource::<Sounds>().beep.with_pitch(if ticks == TICKS { 2.0 } else { 1.0 });
                scene.play(&beep);
            }
        }
    }
}

/// The object that shows the countdown in a well, with the player's controls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CountdownView {
    controls: Vec<(String, String)>,
    countdown: Countdown,
}

impl CountdownView {
    pub(super) fn new(player: Player) -> Self {
        Self { controls: player.prompts().collect(), countdown: Countdown::default() }
    }
}

impl GameObject for CountdownView {
    fn tick(&mut self, context: &mut Context) {
        self.countdown = *context.resource();
        if self.countdown.has_ended() {
            let this = context.id();
            context.detach(this);
        }
    }

    fn draw(&self, list: &mut DrawList) {
        let left = TICKS - self.countdown.0;
        let into = (self.countdown.0 % TICKS_A_NUMBER) as f32 / TICKS_A_NUMBER as f32;
        let center = vec2(WELL.center().x, 6.0 * SIDE);

        list.clip(WELL);
        list.circle(
            center,
            60.0 + 40.0 * style::ease(into),
            Paint::outline(4.0, style::GOLD.faded(1.0 - into)),
        );
        list.text_with(&left.div_ceil(TICKS_A_NUMBER).to_string(), center, &style::bold(96.0, style::TEXT));

        for (index, (action, control)) in self.controls.iter().enumerate() {
            let y = (10.5 + index as f32) * SIDE;
            list.text_with(
                action,
                vec2(16.0, y),
                &style::bold(20.0, style::FAINT).with_anchor(vec2(0.0, 0.5)),
            );
            list.text_with(
                control,
                vec2(WELL.max.x - 16.0, y),
                &style::bold(20.0, style::TEXT).with_anchor(vec2(1.0, 0.5)),
            );
        }
    }

    fn bounds(&self) -> Rect {
        WELL
    }
}
