//! How the cost of snapshots and saves grows with a game: `cargo bench --bench snapshots`.

use std::{alloc::System, time::Instant};

use arena::{Counts, Overrides};
use fanlight::{
    d3::Terrain,
    generic::{HeadlessIn, Playable},
    prelude::*,
    testing::{Headless, Headless3d},
};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Returns the median milliseconds of `work`.
fn time(rounds: usize, mut work: impl FnMut() -> GameResult) -> GameResult<f64> {
    let mut times = Vec::new();
    for _ in 0..rounds {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[rounds / 2])
}

fn measure<S: Playable>(name: &str, mut test: HeadlessIn<S>) -> GameResult {
    test.run(600)?;
    let game = test.game_mut();

    let region = Region::new(ALLOCATOR);
    let mut snapshot = game.snapshot()?;
    let change = region.change();
    let kilobytes = change.bytes_allocated.saturating_sub(change.bytes_deallocated) / 1000;
    let taking = time(21, || {
        snapshot = game.snapshot()?;
        Ok(())
    })?;
    let restoring = time(21, || Ok(game.restore(&snapshot)?))?;
    println!("{name}: a snapshot {taking:.3} ms and {kilobytes} kB, a restore {restoring:.3} ms");

    let file = game.export_game()?;
    let saving = time(5, || Ok(game.export_game().map(drop)?))?;
    let loading = time(5, || Ok(game.import_game(&file)?))?;
    println!("    a save {saving:.1} ms and {} kB, a load {loading:.1} ms", file.len() / 1000);
    Ok(())
}

fn main() -> GameResult {
    let mut test = Headless::default();
    arena::setup(
        test.game_mut(),
        Overrides { counts: Some(Counts { people: 0, bots: 8 }), ..Overrides::default() },
    )?;
    measure("Arena with eight bots", test)?;

    let texture = Texture::new(Image::from_fn(uvec2(8, 8), |_, _| Color::WHITE)?);
    for count in [10_000, 100_000] {
        let mut test = Headless::default();
        for number in 0..count {
            let position = ivec2(number % 300, number / 300).as_vec2() * 9.0;
            test.game_mut().scene.spawn_at(position, Sprite::new(texture.clone()));
        }
        test.game_mut().saves(1);
        measure(&format!("{count} sprites"), test)?;
    }

    let mut test = Headless::default();
    let mut map = TileMap::new(Tileset::from_grid(&texture, uvec2(8, 8)), Grid::orthogonal(Vec2::splat(8.0)));
    (0..2048 * 2048).for_each(|number| _ = map.set(ivec2(number % 2048, number / 2048), Tile::new(0)));
    test.game_mut().scene.spawn(map);
    test.game_mut().saves(1);
    measure("2048 x 2048 tiles", test)?;

    let mut test = Headless3d::default();
    test.game_mut()
        .scene
        .spawn(Terrain::from_fn(Vec2::splat(2048.0), 1.0, |at| (at.x * 0.02).sin() * (at.y * 0.03).cos())?);
    test.game_mut().saves(1);
    measure("a terrain of 2049 x 2049 samples", test)
}
