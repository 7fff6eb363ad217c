//! Times the benchmark scenes. Each frame is one tick and one draw, and ends when the device has finished.

mod populate;
mod scenario;
mod tiles;

use std::{fmt::Write, fs, num::NonZeroU32, time::Instant};

use clap::{
    Parser, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use fanlight::{prelude::*, render::Backend, testing::Headless};

use crate::{
    populate::{Variant, populate},
    scenario::{SCENARIOS, Scenario},
};

const WARM_UP_FRAMES: u32 = 10;

/// Times a benchmark scene and prints the result as a line of JSON.
#[derive(Parser)]
#[command(mut_args(|flag| {
    let needs_window = ["ticks", "fullscreen", "stats"].contains(&flag.get_id().as_str());
    if needs_window { flag.requires("window") } else { flag }
}))]
struct Flags {
    /// The scene
    #[arg(value_parser = scenario_parser())]
    scenario: Scenario,
    /// How many frames to time, after ten that warm up
    #[arg(long, value_name = "N", default_value = "60")]
    frames: NonZeroU32,
    /// What to draw with
    #[arg(long = "backend", value_name = "BACKEND", default_value = "gpu")]
    device: Device,
    #[command(flatten)]
    variant: Variant,
    /// Show the scene in a window, and time nothing
    #[arg(long, conflicts_with_all = ["frames", "device", "headless"])]
    window: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Device {
    /// The graphics adapter
    Gpu,
    /// All the same work, uploads included, but no rasterizing
    Noop,
}

fn scenario_parser() -> impl TypedValueParser<Value = Scenario> {
    PossibleValuesParser::new(SCENARIOS.map(|scenario| scenario.name))
        .try_map(|name| SCENARIOS.into_iter().find(|scenario| scenario.name == name).ok_or("no such scene"))
}

/// Only Linux says.
fn resident_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"))?;
    Some(kilobytes.trim().parse::<f64>().ok()? / 1024.0)
}

fn benchmark(Flags { scenario, frames, device, variant, mut options, .. }: Flags) -> SetupResult {
    if device == Device::Noop {
        if options.screenshot.is_some() {
            return Err("the noop back end paints nothing, so --screenshot needs --backend gpu".into());
        }
        options.backend = Backend::Noop;
    }
    let mut run = Headless::new(&options);
    populate(run.game_mut(), scenario, variant)?;
    let timed_frame = |run: &mut Headless| {
        let start = Instant::now();
        run.run(1).and_then(|()| run.paint()).map(|()| start.elapsed().as_secs_f64() * 1e3)
    };
    for _ in 0..WARM_UP_FRAMES {
        timed_frame(&mut run)?;
    }
    let (warm_up, memory_before) = (run.stats().times, resident_megabytes());
    let mut frame_ms = (0..frames.get()).map(|_| timed_frame(&mut run)).collect::<Result<Vec<_>, _>>()?;

    frame_ms.sort_by(f64::total_cmp);
    let count = f64::from(frames.get());
    let percentile = |share: f64| frame_ms[((count - 1.0) * share) as usize];
    let mut line = format!(
        r#"{{"engine":"fanlight","scenario":"{}","backend":"{}","mean_ms":{:.4},"median_ms":{:.4},"p99_ms":{:.4},"sprites":{},"pictures":{},"draw_calls":{}"#,
        scenario.name,
        if device == Device::Noop { "noop" } else { "gpu" },
        frame_ms.iter().sum::<f64>() / count,
        percentile(0.5),
        percentile(0.99),
        run.stats().views.iter().map(|view| view.commands).sum::<usize>(),
        run.stats().views.iter().filter(|view| view.visible > 0).count(),
        run.stats().views.iter().map(|view| view.draw_calls).max().unwrap_or(0),
    );
    for ((phase, total), (_, before)) in run.stats().times.named().zip(warm_up.named()) {
        write!(line, r#","{phase}_ms":{:.4}"#, (total - before).as_secs_f64() * 1e3 / count)?;
    }
    if let Some((before, after)) = memory_before.zip(resident_megabytes()) {
        write!(line, r#","start_mb":{before:.1},"end_mb":{after:.1}"#)?;
    }
    if let Some(path) = &options.screenshot {
        run.screenshot()?.save_png(path)?;
    }
    println!("{line}}}");
    Ok(())
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    if flags.window {
        let app = App::new(format!("Stress: {}", flags.scenario.name)).with_options(flags.options);
        return app.run(|game| populate(game, flags.scenario, flags.variant));
    }
    benchmark(flags).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
