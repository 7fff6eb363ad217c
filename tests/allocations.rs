//! A steady game ticks, culls and records without allocating, and bad packets take no memory.

#[path = "suites/online/network.rs"]
mod network;

use std::{alloc::System, num::NonZeroUsize, sync::Mutex, thread, time::Duration};

use fanlight::{prelude::*, testing::Headless};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Keeps the tests from running at once.
static TURN: Mutex<()> = Mutex::new(());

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
    let _turn = TURN.lock();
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

#[test]
fn a_flood_of_bad_packets_takes_no_memory_from_a_host_that_waits_or_plays() {
    let _turn = TURN.lock();
    let network = network::Network::default();
    let open = |machine: usize| {
        let mut options = Options::default();
        options.online.host = (machine == 0).then(String::new);
        options.online.join = (machine == 1).then(|| "0".into());
        options.online.code = Some("plum".into());
        Headless::open_online("", &options, network.port(machine), |_| Ok(())).unwrap()
    };
    let knock = std::fs::read("fuzz/seeds/packet/knock").unwrap();
    let rng = &mut Rng::new(1);

    // Returns the growth in memory over 50,000 packets, from as many addresses.
    let mut flood = |machines: &mut [Headless]| {
        let region = Region::new(ALLOCATOR);
        for _ in 0..500 {
            let mut wires = network.0.borrow_mut();
            let heard = wires.last.get("0").unwrap_or(&knock).clone();
            for kind in 0..100 {
                let mut packet = [&heard, &knock][kind % 2].clone();
                packet[4 + rng.index(20)] ^= rng.index(2) as u8;
                packet.resize(if kind == 0 { 40_000 } else { packet.len() }, 0);
                wires.send(&rng.bits().to_string(), "0", &packet);
            }
            wires.last.retain(|address, _| address == "0");
            drop(wires);
            machines.iter_mut().for_each(|machine| machine.run(1).unwrap());
            thread::sleep(Duration::from_millis(1));
        }
        let change = region.change();
        change.bytes_allocated as i64 - change.bytes_deallocated as i64
    };

    let mut machines = vec![open(0)];
    machines[0].run(2).unwrap();
    let waiting = flood(&mut machines);

    machines.push(open(1));
    while machines.iter().any(|machine| !machine.game().is_online() || machine.game().ticks() < 300) {
        machines.iter_mut().for_each(|machine| machine.run(1).unwrap());
        thread::sleep(Duration::from_millis(1));
    }
    let playing = flood(&mut machines);
    // The packets come to 30 MB. The number of open snapshots varies.
    assert!(waiting < 100_000 && playing < 1_000_000, "{waiting} and {playing} bytes");
}
