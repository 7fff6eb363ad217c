use std::time::Duration;

use serde_json::{Map, Value, json};

/// Counts and timings of a run so far.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Ticks run.
    pub ticks: u64,
    /// Frames recorded.
    pub frames: u64,
    /// The total time in each phase.
    pub times: PhaseTimes,
    /// The objects that had moved lately, as of the last tick. Every view tests each of them, and finds the rest in a tree.
    pub movers: usize,
    /// Each view of the last frame.
    pub views: Vec<ViewStats>,
    /// The shadow maps of points and spots that the last frame painted. All its views share them.
    pub shared_shadow_passes: usize,
    /// The poses of skins and morphs that it uploaded, which they share too.
    pub poses: usize,
    /// The pages of the atlas, at 16 MiB each, as of the last frame that was painted.
    pub atlas_pages: usize,
    /// The sounds that are playing, or waiting until they can be heard.
    pub sounds: usize,
}

/// Time spent in each phase of ticks and frames.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PhaseTimes {
    /// The game's steps, and objects' `tick` and `update`.
    pub update: Duration,
    /// Adding, removing, measuring and indexing.
    pub settle: Duration,
    /// Finding and ordering what views see, summed over workers.
    pub cull: Duration,
    /// Objects' `draw`, and HUDs, summed over workers.
    pub record: Duration,
    /// Copying lists into staging memory.
    pub upload: Duration,
    /// Filling the atlas, encoding, submitting and presenting.
    pub submit: Duration,
    /// Waiting for the device and the display.
    pub wait: Duration,
}

/// What one view drew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewStats {
    /// Objects that passed culling.
    pub visible: usize,
    /// Sprites, shapes, glyphs and meshes recorded.
    pub commands: usize,
    /// GPU draw calls, the background's included. Zero if the frame was recorded but not painted.
    pub draw_calls: usize,
    /// The shadow maps that were painted for it alone: the cascades of a directional light.
    pub shadow_passes: usize,
}

impl PhaseTimes {
    /// Each phase's name and time, in the order they run.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        let Self { update, settle, cull, record, upload, submit, wait } = *self;
        let names = ["update", "settle", "cull", "record", "upload", "submit", "wait"];
        names.into_iter().zip([update, settle, cull, record, upload, submit, wait])
    }
}

impl Stats {
    /// The version of the file that `--stats` writes.
    pub(crate) const VERSION: u32 = 1;
    /// As `--stats` writes it.
    pub(crate) fn to_json(&self) -> String {
        let milliseconds =
            |(name, time): (&str, Duration)| (name.into(), json!(time.as_micros() as f64 / 1e3));
        let view = |view: &ViewStats| json!({ "visible": view.visible, "commands": view.commands, "draw_calls": view.draw_calls, "shadow_passes": view.shadow_passes });
        let stats = json!({
            "version": Self::VERSION,
            "ticks": self.ticks,
            "frames": self.frames,
            "total_ms": self.times.named().map(milliseconds).collect::<Map<String, Value>>(),
            "shared_shadow_passes": self.shared_shadow_passes,
            "poses": self.poses,
            "movers": self.movers,
            "atlas_pages": self.atlas_pages,
            "sounds": self.sounds,
            "views": self.views.iter().map(view).collect::<Value>(),
        });
        format!("{stats:#}\n")
    }
}
