//! What a frame of Arena costs before the GPU has it: `cargo bench --bench arena`. Eight bots play, each in a pane.

use std::{num::NonZeroUsize, time::Instant};

use arena::{Counts, Overrides, Referee, Site, Stage};
use fanlight::{prelude::*, testing::Headless};

/// Only those in which the bots fight are counted.
const FRAMES: usize = 3600;

fn measure(site: Site, threads: Option<NonZeroUsize>) -> GameResult {
    let mut options = Options::default();
    options.threads = threads;
    let mut test = Headless::new(&options);
    let counts = Some(Counts { people: 0, bots: arena::SEATS });
    arena::setup(test.game_mut(), Overrides { counts, site: Some(site), split: None })?;

    let mut ticks = Vec::new();
    let mut frames = Vec::new();
    while frames.len() < FRAMES {
        let start = Instant::now();
        test.run(1)?;
        let ticked = start.elapsed();
        test.draw()?;
        if test.game().scene.resources.get().is_some_and(|referee: &Referee| referee.stage == Stage::Fight) {
            frames.push(start.elapsed().as_secs_f64() * 1e3);
            ticks.push(ticked.as_secs_f64() * 1e3);
        }
    }
    [&mut ticks, &mut frames].into_iter().for_each(|times| times.sort_by(f64::total_cmp));
    println!(
        "{site:?}, {} threads: tick and recording {:.2} ms, of which the tick {:.2} ms; 99th percentile {:.2} ms",
        threads.map_or("default".into(), |count| count.to_string()),
        frames[FRAMES / 2],
        ticks[FRAMES / 2],
        frames[FRAMES * 99 / 100]
    );
    Ok(())
}

/// Times a snapshot and a restore in each tick of the fighting.
fn measure_snapshots(site: Site) -> GameResult {
    let mut test = Headless::default();
    let counts = Some(Counts { people: 0, bots: arena::SEATS });
    arena::setup(test.game_mut(), Overrides { counts, site: Some(site), split: None })?;

    let mut times = [const { Vec::new() }; 3];
    while times[0].len() < FRAMES {
        let start = Instant::now();
        test.run(1)?;
        let ticked = Instant::now();
        let snapshot = test.game_mut().snapshot()?;
        let taken = Instant::now();
        test.game_mut().restore(&snapshot)?;

        let spans = [ticked - start, taken - ticked, taken.elapsed()];
        if test.game().scene.resources.get().is_some_and(|referee: &Referee| referee.stage == Stage::Fight) {
            times.iter_mut().zip(spans).for_each(|(times, span)| times.push(span.as_secs_f64() * 1e3));
        }
    }

    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let [tick, snapshot, restore] = times.map(|times| times[FRAMES / 2]);
    println!("{site:?}: a tick {tick:.3} ms, a snapshot {snapshot:.3} ms, a restore {restore:.3} ms");
    Ok(())
}

fn main() -> GameResult {
    [Site::Foundry, Site::Cryo].into_iter().try_for_each(measure_snapshots)?;
    let cores = std::thread::available_parallelism()?.get();
    for threads in [0, 1, cores.min(arena::SEATS)].map(NonZeroUsize::new) {
        measure(Site::Foundry, threads)?;
        measure(Site::Cryo, threads)?;
    }
    Ok(())
}
