//! Whether anything grows in an hour of each game, or in 1,000 scene loads: `cargo bench --bench soak`.

use std::{alloc::System, fs, process::ExitCode};

use fanlight::{
    AssetSource,
    generic::{HeadlessIn, Playable},
    prelude::*,
};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// A run is reported in this many parts.
const PARTS: usize = 6;
const SECONDS: usize = 3600;
/// Between painted frames in 3D, whose shadows take a software rasterizer over a second.
const SECONDS_3D: usize = 30;
const LOADS: usize = 1000;
/// How far the last part's peak may lie above the highest of the first half, in MB.
const MOST_GROWTH: f64 = 2.0;

/// The most of each that one part has seen.
#[derive(Clone, Copy, Default)]
struct Peaks {
    heap_mb: f64,
    resident_mb: f64,
    atlas_pages: usize,
    sounds: usize,
}

/// The process's resident memory, including the graphics driver's. Zero where the system does not report it.
fn resident_mb() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok());
    kilobytes.unwrap_or(0.0) / 1e3
}

/// Paints a frame after each `step`, and says whether all has stayed flat.
fn soak<S: Playable>(
    name: &str,
    steps: usize,
    setup: impl FnOnce(&mut fanlight::generic::GameIn<S>) -> GameResult,
    mut step: impl FnMut(&mut HeadlessIn<S>) -> GameResult,
) -> GameResult<bool> {
    if std::env::args().skip(1).any(|word| !word.starts_with('-') && word != name) {
        return Ok(true);
    }
    let mut options = Options::default();
    options.size = uvec2(480, 270);
    let mut test = HeadlessIn::new(&options);
    let mut parts = [Peaks::default(); PARTS];
    setup(test.game_mut())?;
    for number in 0..steps {
        step(&mut test)?;
        test.paint()?;
        let heap = ALLOCATOR.stats();
        let stats = test.stats();
        let peaks = &mut parts[number * PARTS / steps];
        *peaks = Peaks {
            heap_mb: peaks.heap_mb.max((heap.bytes_allocated - heap.bytes_deallocated) as f64 / 1e6),
            resident_mb: peaks.resident_mb.max(resident_mb()),
            atlas_pages: peaks.atlas_pages.max(stats.atlas_pages),
            sounds: peaks.sounds.max(stats.sounds),
        };
    }
    println!("{name}, {} ticks. The peak of each sixth:", test.stats().ticks);
    println!("  heap, MB      {:.1?}", parts.map(|it| it.heap_mb));
    println!("  resident, MB  {:.0?}", parts.map(|it| it.resident_mb));
    println!("  atlas pages   {:?}", parts.map(|it| it.atlas_pages));
    println!("  sounds        {:?}", parts.map(|it| it.sounds));
    let last = parts[PARTS - 1];
    let holds = |test: &dyn Fn(&Peaks) -> bool| parts[..PARTS / 2].iter().any(test);
    Ok(!test.game().is_quitting()
        && holds(&|early| last.heap_mb <= early.heap_mb + MOST_GROWTH)
        && holds(&|early| last.atlas_pages <= early.atlas_pages)
        && holds(&|early| last.sounds <= 2 * early.sounds))
}

/// Records a frame after each second but the last, which [`soak`] paints.
fn play<S: Playable>(test: &mut HeadlessIn<S>, seconds: usize) -> GameResult {
    for _ in 1..seconds {
        test.listen(60)?;
        test.draw()?;
    }
    Ok(test.listen(60).map(drop)?)
}

/// Stands in for Arena's own, which its prefab names.
#[derive(Default)]
struct Turnstile {}

impl Component for Turnstile {}
reflect!(Turnstile {});

/// A map with fixtures, some prefabs with bodies, and a sound, all of which are read from their files each time.
struct Site(&'static str);

impl State for Site {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        let level =
            Level::new(game.assets.load(self.0)?).with_fixtures(Layers::DEFAULT).spawn(&mut game.scene)?;
        let turnstile = game.assets.load("prefabs/turnstile.ron")?;
        (0..10).for_each(|_| _ = game.scene.instantiate(&turnstile));
        game.scene
            .attach(level, Speaker::new(Sound::from_tones([Tone::new(Wave::Sine, 440.0, 0.5)])?.looped()));
        game.views.push(View::default().with_effect(Effect::blur(2.0)));
        Ok(())
    }
}

fn main() -> GameResult<ExitCode> {
    let arena =
        arena::Overrides { counts: Some(arena::Counts { people: 0, bots: 4 }), site: None, split: None };
    let derby = derby::Rules { counts: Some(derby::Counts { people: 0, bots: 4 }), seconds: 180 };
    let linesweeper = Some(linesweeper::Counts { people: 0, bots: 4 });
    let mount = |game: &mut Game| {
        game.assets
            .mount(AssetSource::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/arena/assets")));
        game.register::<Turnstile, _>("Turnstile");
        Ok(())
    };
    let mut maps = ["foundry.tmx", "cryo.tmx"].into_iter().cycle().map(Site);
    let are_flat = [
        soak("arena", SECONDS, |game| arena::setup(game, arena), |test| play(test, 1))?,
        soak("derby", SECONDS / SECONDS_3D, |game| derby::setup(game, derby), |test| play(test, SECONDS_3D))?,
        soak("linesweeper", SECONDS, |game| linesweeper::setup(game, linesweeper), |test| play(test, 1))?,
        soak("loads", LOADS, mount, |test| {
            test.game_mut().replace_state(maps.next().ok_or("there is no map")?);
            Ok(test.listen(3).map(drop)?)
        })?,
    ];
    Ok(if are_flat == [true; 4] { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
