//! Up to four players collect coins, each in a pane of their own. Enter or a gamepad's button joins.

use fanlight::prelude::*;

const MOVE: Stick = Stick::new("Move");

struct Coin;

impl GameObject for Coin {
    fn draw(&self, list: &mut DrawList) {
        list.circle(Vec2::ZERO, 8.0, Color::hex(0xffd166));
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, Vec2::splat(16.0))
    }
}

struct Hero {
    seat: usize,
    color: Color,
    coins: u32,
}

impl GameObject for Hero {
    fn tick(&mut self, context: &mut Context) {
        let step = context.player(self.seat).stick(MOVE) * 300.0 * context.dt();
        context.this_mut().translate(step);

        for (coin, _) in context.query::<Coin>().contacts(context.id()) {
            context.destroy(coin);
            self.coins += 1;
        }
    }

    fn draw(&self, list: &mut DrawList) {
        list.rounded_rect(self.bounds(), 10.0, self.color);
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, Vec2::splat(40.0))
    }
}

/// Gives a player who has just joined a hero, and a view that follows it.
fn welcome(game: &mut Game, seat: usize) {
    let color = game.players.get(seat).color();
    let hero = game.scene.spawn_at(vec2(60.0 * seat as f32, 0.0), Hero { seat, color, coins: 0 });

    let view = View::default().following(hero).with_player(seat).with_background(Color::hex(0x14182a));
    game.views.push(view.with_hud(move |scene, list| {
        let coins = scene.get(hero).map_or(0, |hero| hero.coins);
        let text = format!("{} to move\nCoins: {coins}", scene.player(seat).prompt(MOVE));
        list.text(&text, vec2(20.0, 16.0), 22.0, color);
    }));
}

fn setup(game: &mut Game) -> GameResult {
    for _ in 0..1000 {
        let rng = game.scene.rng();
        let position = vec2(rng.range(-2000.0..2000.0), rng.range(-2000.0..2000.0));
        game.scene.spawn_at(position, Coin);
    }

    game.layout = Layout::auto().with_dividers(4.0, Color::BLACK).with_glide(0.3);
    game.players.declare(MOVE).pad(Pad::LEFT_STICK).pad(Pad::DPAD).keys(Key::CLUSTERS);
    game.players.join_keyboard(0);
    game.open_seats(4);
    game.on_join(welcome);
    Ok(())
}

fn main() -> ExitCode {
    App::new("Minimal").with_options(Options::from_args()).run(setup)
}
