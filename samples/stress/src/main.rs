//! Times the benchmark scenes. Each frame is one tick and one draw, and ends when the device has finished.

mod city;
mod hills;
mod horde;
mod objects;
mod plain;
mod populate;
mod scenario;
mod tiles;
mod troupe;
mod walkers;

use std::{fmt::Write, fs, num::NonZeroU32};

use clap::{
    Parser, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use fanlight::{
    generic::{AppIn, GameIn, HeadlessIn, Playable},
    prelude::*,
    refuse_flags,
    render::Backend,
};
use web_time::Instant;

use crate::{
    populate::{Variant, populate},
    scenario::{Form, SCENARIOS, Scenario},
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
    /// Make the world this many times as large, at the same density and with as many that move
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=20))]
    times: u32,
    /// Share the screen among this many views across, and as many down
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=16))]
    grid: Option<u32>,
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

/// Reads the line of `/proc/self/status` that starts with `name`, as millions of bytes. Returns `None` except on Linux.
fn megabytes(name: &str) -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"))?;
    Some(kilobytes.trim().parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// Times the scene that `populate` builds, with no window, and prints the results as a line of JSON.
fn benchmark<S: Playable>(
    Flags { scenario, frames, device, mut options, .. }: Flags,
    populate: impl FnOnce(&mut GameIn<S>) -> GameResult,
) -> GameResult {
    if device == Device::Noop {
        if options.screenshot.is_some() {
            return Err("the noop back end paints nothing, so --screenshot needs --backend gpu".into());
        }

        options.gpu.backend = Backend::Noop;
    }

    let start = Instant::now();
    let mut run = HeadlessIn::new(&options);
    populate(run.game_mut())?;
    // Gives the milliseconds of the tick, and of the whole frame.
    let timed_frame = |run: &mut HeadlessIn<S>| -> GameResult<(f64, f64)> {
        let start = Instant::now();
        run.run(1)?;
        let tick = start.elapsed();
        run.paint()?;
        Ok((tick.as_secs_f64() * 1e3, start.elapsed().as_secs_f64() * 1e3))
    };

    timed_frame(&mut run)?;
    let first_frame_ms = start.elapsed().as_secs_f64() * 1e3;
    for _ in 1..WARM_UP_FRAMES {
        timed_frame(&mut run)?;
    }

    let warm_up = run.stats().times;
    let memory_before = megabytes("VmRSS:");
    let (mut tick_ms, mut frame_ms): (Vec<_>, Vec<_>) =
        (0..frames.get()).map(|_| timed_frame(&mut run)).collect::<Result<_, _>>()?;

    tick_ms.sort_by(f64::total_cmp);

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

    write!(line, r#","tick_median_ms":{:.4}"#, tick_ms[(tick_ms.len() - 1) / 2])?;
    write!(line, r#","adapter":{:?}"#, run.stats().adapter)?;
    write!(line, r#","first_frame_ms":{first_frame_ms:.0}"#)?;
    if let [Some(before), Some(after), Some(peak)] = [memory_before, megabytes("VmRSS:"), megabytes("VmHWM:")]
    {
        write!(line, r#","start_mb":{before:.1},"end_mb":{after:.1},"peak_mb":{peak:.1}"#)?;
    }

    if let Some(path) = &options.screenshot {
        run.screenshot()?.save_png(path)?;
    }

    print_result(&(line + "}"));
    Ok(())
}

/// Prints a line to standard output, or in a browser to the console.
fn print_result(line: &str) {
    cfg_select! {
        target_family = "wasm" => { web_sys::console::log_1(&line.into()) }
        _ => { println!("{line}") }
    }
}

fn main() -> ExitCode {
    let flags: Flags = fanlight::parse_flags();
    let mut scenario = flags.scenario.times(flags.times);
    let variant = flags.variant;
    scenario.grid = flags.grid.unwrap_or(scenario.grid);

    match scenario.form {
        Form::City | Form::Troupe | Form::Hills | Form::Walkers if variant != Variant::default() => {
            refuse_flags::<Flags>("--nodes, --awake, --empty-nodes and --dynamic are for 2D scenes")
        }
        Form::Zoom | Form::Wake | Form::Horde if variant.nodes => {
            refuse_flags::<Flags>("zoom, wake and horde have no form with --nodes")
        }
        Form::City => run(flags, |game| city::populate(game, scenario)),
        Form::Troupe => run(flags, |game| troupe::populate(game, scenario)),
        Form::Hills => run(flags, |game| hills::populate(game, scenario)),
        Form::Walkers => run(flags, |game| walkers::populate(game, scenario)),
        _ => run(flags, |game| populate(game, scenario, variant)),
    }
}

fn run<S: Playable>(flags: Flags, populate: impl FnOnce(&mut GameIn<S>) -> GameResult) -> ExitCode {
    if flags.window {
        return AppIn::new(format!("Stress: {}", flags.scenario.name))
            .with_options(flags.options)
            .run(populate);
    }

    match benchmark(flags, populate) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
