//! Online play. Every machine must come to the same state, and nothing may act on a tick that is undone.

mod meeting;
mod network;
mod party;
pub(crate) mod processes;
mod rollback;
mod seats;

use fanlight::{InputEvent, PadFamily, PadId, prelude::*};
use serde::{Deserialize, Serialize};

use self::party::Party;

const MOVE: Stick = Stick::new("Move");
const FIRE: Button = Button::new("Fire");

/// A player's piece, which adds up all that the player does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Runner {
    seat: usize,
    position: Vec2,
    shots: u32,
    aim: Option<Vec2>,
}

impl Component for Runner {
    fn tick(&mut self, context: &mut Context) {
        let player = context.player(self.seat);
        self.position += player.stick(MOVE);
        self.aim = player.pointer();
        if player.pressed(FIRE) {
            self.shots += 1;
            context.rumble(self.seat, 1.0, 0.1);
        }
    }
}

fn draw_hud(scene: &Scene, list: &mut DrawList) {
    let player = scene.player(list.view().player.unwrap());
    list.text(
        &format!("seat {} fires by {};", player.seat(), player.prompt(FIRE)),
        Vec2::ZERO,
        16.0,
        Color::WHITE,
    );
}

fn welcome(game: &mut Game, seat: usize) {
    let runner = game.scene.spawn(Runner { seat, ..Runner::default() });
    game.destroy_on_leave(seat, runner);
    game.views.push(View::default().with_player(seat).with_hud(draw_hud));
}

/// Sets up a game in which anyone can join, and gets a runner and a pane.
fn tag(game: &mut Game) -> GameResult {
    game.players.declare(MOVE).pad(Pad::LEFT_STICK).keys([[Key::W, Key::A, Key::S, Key::D]]);
    game.players.declare(FIRE).pad(Pad::West).keys([Key::F]).mouse(MouseButton::Left);
    game.saves(1).object::<Runner, _>("Runner").function("hud", draw_hud).function("welcome", welcome);
    game.open_seats(16);
    game.on_join(welcome);
    Ok(())
}

/// Returns the runners in the order of their seats.
fn runners(game: &Game) -> Vec<Runner> {
    let mut runners = Vec::from_iter(game.scene.iter::<Runner>().map(|(_, runner)| runner.clone()));
    runners.sort_by_key(|runner| runner.seat);
    runners
}

impl Party {
    /// Runs until every machine that is still playing has run this many more ticks.
    #[track_caller]
    fn play(&mut self, ticks: u64) {
        let goal = self.machines.iter().map(|it| it.game().ticks()).max().unwrap() + ticks;
        self.until("the machines play on", |party| {
            let mut playing = party
                .machines
                .iter()
                .zip(&party.errors)
                .filter(|(it, error)| !it.has_ended() && error.is_none());
            playing.all(|(it, _)| it.game().ticks() >= goal)
        });
    }

    /// Gives a machine some input, and waits until every machine has had time to act on it.
    #[track_caller]
    fn act(&mut self, machine: usize, events: impl IntoIterator<Item = InputEvent>) {
        events.into_iter().for_each(|event| self.machines[machine].input(event));
        self.play(30);
    }

    #[track_caller]
    fn tap(&mut self, machine: usize, key: Key) {
        self.act(machine, [true, false].map(|down| InputEvent::Key(key, down)));
    }

    #[track_caller]
    fn tap_pad(&mut self, machine: usize, pad: usize, part: Pad) {
        self.machines[machine].input(InputEvent::PadConnected(PadId(pad), PadFamily::Xbox));
        self.act(machine, [1.0, 0.0].map(|value| InputEvent::Pad(PadId(pad), part, value)));
    }

    fn set_delay(&self, turns: u64) {
        self.network.0.borrow_mut().delay = turns;
    }

    /// Returns the runners, which must be the same on each of these machines.
    #[track_caller]
    fn runners(&self, machines: impl IntoIterator<Item = usize>) -> Vec<Runner> {
        let all = Vec::from_iter(machines.into_iter().map(|index| runners(self.machines[index].game())));
        assert!(
            all.iter().all(|it| *it == all[0]) && self.errors.iter().all(Option::is_none),
            "{all:#?} {:?}",
            self.errors
        );
        all[0].clone()
    }
}
