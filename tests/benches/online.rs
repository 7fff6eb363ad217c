//! What rollback costs: `cargo bench --bench online`. Two machines play Arena with four bots each, over a network in memory.

#[path = "../suites/online/network.rs"]
mod network;

use std::{
    thread,
    time::{Duration, Instant},
};

use arena::{Counts, Overrides, Referee, Site, Stage};
use fanlight::{prelude::*, testing::Headless};

use self::network::Network;

/// Only those in which the bots fight are counted.
const FRAMES: usize = 2400;

/// The number of ticks that each rollback goes back.
const DEPTH: u64 = 8;

fn setup(game: &mut Game) -> GameResult {
    let counts = Some(Counts { people: 0, bots: arena::SEATS });
    arena::setup(game, Overrides { counts, site: Some(Site::Foundry), split: None })
}

fn is_fighting(test: &Headless) -> bool {
    test.game().scene.resources.get().is_some_and(|referee: &Referee| referee.stage == Stage::Fight)
}

fn milliseconds(work: impl FnOnce() -> GameResult) -> GameResult<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn main() -> GameResult {
    let mut offline = Headless::default();
    setup(offline.game_mut())?;

    let network = Network::default();
    let open = |machine: usize| {
        let mut options = Options::default();
        options.online.host = (machine == 0).then(String::new);
        options.online.join = (machine == 1).then(|| "0".into());
        options.online.code = Some("plum".into());
        options.online.input_delay = Some(0);
        Headless::open_online(arena::TITLE, &options, network.port(machine), setup)
    };
    let [mut host, mut guest] = [open(0)?, open(1)?];

    // The offline game is measured in the same loop, so that a noisy machine affects both alike.
    let mut ordinary = Vec::new();
    let mut rolled_back = Vec::new();
    let mut all_steps = Vec::new();
    while ordinary.len() < FRAMES || rolled_back.len() < FRAMES {
        let mut wires = network.0.borrow_mut();
        wires.turn += 1;
        wires.delay = DEPTH;
        drop(wires);

        let before = host.stats().online.unwrap_or_default();
        let step = milliseconds(|| Ok(host.run(1)?))?;
        let rerun_ticks = host.stats().online.unwrap_or_default().rerun_ticks - before.rerun_ticks;
        let own_panes = milliseconds(|| Ok(host.draw().map(drop)?))?;
        guest.run(1)?;
        let tick = milliseconds(|| Ok(offline.run(1)?))?;
        let all_panes = milliseconds(|| Ok(offline.draw().map(drop)?))?;

        ordinary.extend(is_fighting(&offline).then_some([tick, all_panes]));
        if is_fighting(&host) {
            rolled_back.extend((rerun_ticks >= DEPTH).then_some([step, own_panes, rerun_ticks as f64]));
            all_steps.push(step);
        } else if !host.game().is_online() {
            thread::sleep(Duration::from_millis(2));
        }
    }

    let median = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let [tick, all_panes] = [0, 1].map(|part| median(ordinary.iter().map(|it| it[part]).collect()));
    let [step, own_panes, depth] =
        [0, 1, 2].map(|part| median(rolled_back.iter().map(|it| it[part]).collect()));
    println!("an ordinary frame: the tick {tick:.2} ms, recording eight panes {all_panes:.2} ms");
    println!(
        "a frame that runs {depth} ticks again, as {:.0}% do: the ticks {step:.2} ms, recording its own four panes {own_panes:.2} ms",
        100.0 * rolled_back.len() as f64 / all_steps.len() as f64
    );
    let ratios = [own_panes, all_panes].map(|panes| (step + panes) / (tick + all_panes));
    println!(
        "that is {:.2} times an ordinary frame, or {:.2} times with all eight panes",
        ratios[0], ratios[1]
    );

    let sent = host.stats().online.unwrap_or_default().sent_bytes;
    println!("{:.0} bytes sent for each 60 ticks", sent as f64 * 60.0 / host.game().ticks() as f64);
    Ok(())
}
