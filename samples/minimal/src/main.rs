//! Two players collect coins, each in a pane of their own. One has WASD, the other the arrow keys.

use fanlight::prelude::*;

struct Coin {
    age: f32,
}

impl GameObject for Coin {
    fn update(&mut self, dt: f32) {
        self.age += dt;
    }

    fn draw(&self, list: &mut DrawList) {
        list.circle(Vec2::ZERO, 8.0 + 2.0 * (self.age * 4.0).sin(), Color::hex(0xffd166));
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, Vec2::splat(20.0))
    }
}

struct Player {
    keys: [Key; 4],
    color: Color,
    coins: u32,
}

impl GameObject for Player {
    fn tick(&mut self, context: &mut Context) {
        let step = context.keyboard().direction(self.keys) * 300.0 * context.dt();
        context.this_mut().translate(step);
        for coin in context.query::<Coin>().overlapping(self.bounds().translated(context.this().position())) {
            context.destroy(coin);
            self.coins += 1;
        }
    }

    fn update(&mut self, _dt: f32) {}

    fn draw(&self, list: &mut DrawList) {
        list.rounded_rect(self.bounds(), 10.0, self.color);
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, Vec2::splat(40.0))
    }
}

fn setup(game: &mut Game) -> SetupResult {
    for _ in 0..1000 {
        let rng = game.scene.rng();
        let position = vec2(rng.range(-2000.0..2000.0), rng.range(-2000.0..2000.0));
        let age = rng.range(0.0..2.0);
        game.scene.spawn_at(position, Coin { age });
    }
    let seats = [
        ([Key::W, Key::A, Key::S, Key::D], Color::hex(0xef476f), vec2(-50.0, 0.0)),
        ([Key::Up, Key::Left, Key::Down, Key::Right], Color::hex(0x06d6a0), vec2(50.0, 0.0)),
    ];
    for (keys, color, position) in seats {
        let player = game.scene.spawn_at(position, Player { keys, color, coins: 0 });
        let hud = move |scene: &Scene, list: &mut DrawList| {
            let coins = scene.get(player).map_or(0, |player| player.coins);
            list.text(&format!("Coins: {coins}"), vec2(20.0, 16.0), 28.0, color);
        };
        let background = Color::hex(0x14182a).lerp(color, 0.1);
        game.views.push(View::default().following(player).with_background(background).with_hud(hud));
    }
    Ok(())
}

fn main() -> ExitCode {
    App::new("Minimal").with_options(Options::from_args()).run(setup)
}
