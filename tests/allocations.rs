//! A steady game ticks, culls and records without allocating.

use std::{alloc::System, num::NonZeroUsize};

use fanlight::{prelude::*, testing::Headless};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const FRAMES: usize = 1000;
/// Everything goes round in this many ticks.
const PERIOD: u64 = 100;
const JUMP: Button = Button::new("Jump");

fn circling(tick: u64, radius: f32) -> Vec2 {
    Vec2::from_angle((tick % PERIOD) as f32 / PERIOD as f32 * std::f32::consts::TAU) * radius
}

struct Dot {
    home: Vec2,
    ticks: u64,
}

impl GameObject for Dot {
    fn update(&mut self, _: f32) {
        self.ticks += 1;
    }

    fn draw(&self, list: &mut DrawList) {
        list.circle(self.bounds().center(), 4.0, Color::WHITE);
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(self.home + circling(self.ticks, 20.0), Vec2::splat(8.0))
    }
}

struct Spin;

impl Component for Spin {
    fn tick(&mut self, context: &mut Context) {
        context.this_mut().rotate(std::f32::consts::TAU / PERIOD as f32);
    }
}

/// Movers, sleepers and turning subtrees, for four players who each have a HUD.
fn populate(game: &mut Game) {
    let mut rng = Rng::new(1);
    let texture = Texture::blank(UVec2::splat(8)).unwrap();
    let mut place = || vec2(rng.range(-1000.0..1000.0), rng.range(-1000.0..1000.0));
    for number in 0..10_000 {
        game.scene.spawn(Dot { home: place(), ticks: number });
        let sprite = game.scene.spawn_at(place(), Sprite::new(texture.clone()));
        game.scene.sleep(sprite);
        if number % 100 == 0 {
            game.scene.attach(sprite, Spin);
            game.scene.spawn_under(sprite, Vec2::X * 30.0, Sprite::new(texture.clone()));
        }
    }
    game.layout = Layout::auto().with_dividers(4.0, Color::BLACK).with_glide(0.3);
    game.players.declare(JUMP).keys([Key::Space, Key::Enter, Key::U, Key::Numpad0]);
    for share in 0..4 {
        let seat = game.players.join_keyboard(share).unwrap();
        let hud = |_: &Scene, list: &mut DrawList| list.text("Score", Vec2::ZERO, 16.0, Color::WHITE);
        game.views.push(View::default().with_player(seat).with_hud(hud));
    }
    game.add_step(Phase::Late, |game| {
        let tick = game.ticks();
        (0..)
            .zip(&mut game.views)
            .for_each(|(index, view)| view.camera.center = circling(tick + 25 * index, 300.0));
    });
}

#[test]
fn a_thousand_steady_frames_on_two_threads_allocate_fewer_than_a_hundred_times() {
    let mut options = Options::default();
    options.threads = NonZeroUsize::new(2);
    let mut test = Headless::new(&options);
    populate(test.game_mut());
    let mut play = |frames: usize| {
        for _ in 0..frames {
            test.run(1).unwrap();
            assert!(
                test.draw()
                    .unwrap()
                    .iter()
                    .all(|view| view.parts.iter().map(DrawList::len).sum::<usize>() > 500)
            );
        }
    };
    play(2 * PERIOD as usize);

    let region = Region::new(ALLOCATOR);
    play(FRAMES);
    let change = region.change();
    // The list of views that `record` hands to a test is one allocation. A game has no such list.
    let count = change.allocations + change.reallocations - FRAMES;
    println!("{count} allocations");
    assert!(count < 100, "{count} allocations");
}
