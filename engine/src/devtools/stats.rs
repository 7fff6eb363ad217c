//! The counts and timings that `--stats` writes and the overlay shows.

use std::time::Duration;

use serde_json::{Map, Value, json};

use crate::{
    game::{GameIn, TickTimes},
    spatial::space::Space,
};

/// Counts and timings of a run so far.
///
/// ```
/// use fanlight::testing::Headless;
///
/// let mut test = Headless::default();
/// test.run(3)?;
/// assert_eq!(test.stats().ticks, 3);
/// # Ok::<(), fanlight::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// The number of ticks that have run.
    pub ticks: u64,
    /// The number of frames that have been recorded.
    pub frames: u64,
    /// The total time spent in each phase.
    pub times: PhaseTimes,
    /// The number of objects that had moved recently, as of the last tick. Every view tests each of these for
    /// visibility, and finds the other objects in a tree.
    pub movers: usize,
    /// The counts for each view of the last frame.
    pub views: Vec<ViewStats>,
    /// The number of shadow maps of point and spot lights that the last frame painted. All views share them.
    pub shared_shadow_passes: usize,
    /// The number of poses of skins and morph targets that the last frame uploaded. All views share them.
    pub poses: usize,
    /// The number of times that a 3D sky has been filtered. All views share the result until the sky changes.
    pub filtered_skies: usize,
    /// The number of times that a patch of terrain has been uploaded, because it came into sight or was edited.
    pub terrain_patches: usize,
    /// The game's [checksum](crate::generic::GameIn::checksum) after its last tick. It is set only for `--stats`.
    pub(crate) checksum: Option<u64>,
    /// The number of pages in the texture atlas, at 16 MiB each, as of the last frame that was painted.
    pub atlas_pages: usize,
    /// The number of render pipelines that had been compiled when the last frame was recorded. A rise during play is a
    /// likely stutter, which [`warm_up`](crate::generic::GameIn::warm_up) prevents.
    pub pipelines: usize,
    /// The name and back end of the graphics adapter that painted the first frame. It is empty until then.
    pub adapter: String,
    /// The number of sounds that are playing, or waiting until they can be heard.
    pub sounds: usize,
    /// The counts of the online match, if the game is one.
    #[cfg(feature = "online")]
    pub online: Option<crate::online::OnlineStats>,
}

/// Time spent in each phase of ticks and frames.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PhaseTimes {
    /// Time in the game's steps, and in objects' `tick` and `update`.
    pub update: Duration,
    /// Time spent adding and removing objects, measuring their bounds and updating the spatial index.
    pub settle: Duration,
    /// Time spent finding and sorting the objects that views see, summed over worker threads.
    pub cull: Duration,
    /// Time in objects' `draw` and in HUDs, summed over worker threads.
    pub record: Duration,
    /// Time spent copying draw lists into staging memory.
    pub upload: Duration,
    /// Time spent filling the texture atlas, and encoding, submitting and presenting frames.
    pub submit: Duration,
    /// Time spent waiting for the graphics device and the display.
    pub wait: Duration,
}

/// Counts of what one view drew in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewStats {
    /// The number of objects that passed culling.
    pub visible: usize,
    /// The number of sprites, shapes, glyphs and meshes that were recorded.
    pub commands: usize,
    /// The number of GPU draw calls, including the background's. Zero if the frame was recorded but not painted.
    pub draw_calls: usize,
    /// The number of shadow maps that were painted for this view alone: the cascades of a directional light.
    pub shadow_passes: usize,
}

impl PhaseTimes {
    /// Iterates over each phase's name and time, in the order in which the phases run.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        let Self { update, settle, cull, record, upload, submit, wait } = *self;
        let names = ["update", "settle", "cull", "record", "upload", "submit", "wait"];
        names.into_iter().zip([update, settle, cull, record, upload, submit, wait])
    }
}

impl Stats {
    /// The version of the file that `--stats` writes.
    pub(crate) const VERSION: u32 = 1;

    /// Counts the times of a tick that `game` has just run.
    pub(crate) fn count_tick<S: Space>(&mut self, times: TickTimes, game: &GameIn<S>) {
        self.movers = game.scenes().map(|scene| scene.moving()).sum();
        self.times.update += times.update;
        self.times.settle += times.settle;
    }

    /// Returns the contents of the file that `--stats` writes.
    pub(crate) fn to_json(&self) -> String {
        let milliseconds =
            |(name, time): (&str, Duration)| (name.into(), json!(time.as_micros() as f64 / 1e3));
        let view = |view: &ViewStats| {
            json!({
                "visible": view.visible,
                "commands": view.commands,
                "draw_calls": view.draw_calls,
                "shadow_passes": view.shadow_passes,
            })
        };

        #[cfg_attr(not(feature = "online"), expect(unused_mut))]
        let mut stats = json!({
            "version": Self::VERSION,
            "ticks": self.ticks,
            "checksum": self.checksum.map(|checksum| format!("{checksum:016x}")),
            "frames": self.frames,
            "total_ms": self.times.named().map(milliseconds).collect::<Map<String, Value>>(),
            "filtered_skies": self.filtered_skies,
            "terrain_patches": self.terrain_patches,
            "shared_shadow_passes": self.shared_shadow_passes,
            "poses": self.poses,
            "movers": self.movers,
            "atlas_pages": self.atlas_pages,
            "pipelines": self.pipelines,
            "adapter": self.adapter,
            "sounds": self.sounds,
            "views": self.views.iter().map(view).collect::<Value>(),
        });
        #[cfg(feature = "online")]
        if let Some(online) = self.online {
            stats["rollbacks"] = online.rollbacks.into();
            stats["rerun_ticks"] = online.rerun_ticks.into();
            stats["round_trip_ms"] = (online.round_trip.as_micros() as f64 / 1e3).into();
            stats["input_delay"] = online.input_delay.into();
            stats["sent_bytes"] = online.sent_bytes.into();
        }
        format!("{stats:#}\n")
    }
}
