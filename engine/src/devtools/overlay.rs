//! The diagnostic overlay that F3 shows. The overlay is painted over a finished frame, so only the inspector's edits
//! can affect the game or its replays.

use std::collections::VecDeque;

use fanlight_render::{
    Color, DrawList, Font, Layers, PixelRect, Recording, Rect, TextStyle, ViewInfo,
    glam::{Vec2, vec2},
};
use web_time::Instant;

use super::{
    inspectable::Inspectable,
    inspector::Inspector,
    stats::{PhaseTimes, Stats, ViewStats},
};
use crate::{
    game::GameIn,
    platform::target::RenderTarget,
    views::{fanout::ViewJob, view::ViewFrame},
};

/// How many recent frames the times and the graph cover.
const HISTORY_FRAMES: usize = 120;
const TEXT_SIZE: f32 = 13.0;
const OUTLINE: Color = Color::rgba(80, 255, 140, 190);
const BACKGROUND: Color = Color::rgba(0, 0, 0, 200);
/// The height of the frame-time graph, in pixels.
const GRAPH_HEIGHT: f32 = 40.0;
/// The frame time at the top of the graph, in milliseconds.
const GRAPH_TOP: f32 = 100.0 / 3.0;

/// The overlay: objects' bounds, each view's counts, frame times and the inspector.
pub(crate) struct Diagnostics<S: Inspectable> {
    pub(crate) inspector: Inspector,
    /// When each recent frame was recorded, with the total time in each phase by then.
    history: VecDeque<(Instant, PhaseTimes)>,
    frames_seen: u64,
    /// A recording for each view on the screen, and a last one for the whole window.
    recordings: Vec<Recording<S::List>>,
}

impl<S: Inspectable> Diagnostics<S> {
    pub(crate) fn new(stats: &Stats, inspector: Inspector) -> Self {
        Self {
            inspector,
            history: [(Instant::now(), stats.times)].into(),
            frames_seen: stats.frames,
            recordings: Vec::new(),
        }
    }

    pub(crate) fn recordings(&self) -> impl Iterator<Item = &Recording<S::List>> {
        self.recordings.iter()
    }

    /// Records the overlay for one window, whose views have just been recorded by `jobs`.
    pub(crate) fn record(
        &mut self,
        view_frames: &[ViewFrame<S>],
        jobs: &[ViewJob<S>],
        stats: &Stats,
        game: &GameIn<S>,
        target: RenderTarget,
    ) {
        // This runs once for each window, but a frame is counted only once.
        if stats.frames != self.frames_seen {
            self.frames_seen = stats.frames;
            self.history.push_back((Instant::now(), stats.times));
            self.history.drain(..self.history.len().saturating_sub(HISTORY_FRAMES + 1));
        }

        let views: Vec<_> =
            view_frames.iter().zip(jobs).filter(|(view_frame, _)| view_frame.is_on_screen()).collect();
        self.recordings.resize_with(views.len() + 1, Recording::default);

        for ((view_frame, job), recording) in views.into_iter().zip(&mut self.recordings) {
            let list = begin_hud(recording, view_frame.pane, S::hud_view(&view_frame.info));
            for bounds in job.outlines(view_frame) {
                S::outline(list, bounds, [0.0, 1.0], OUTLINE);
            }
            if let Some(scene) = view_frame.scene.filter(|_| view_frame.layers != Layers::NONE) {
                S::draw_physics(scene, list);
                self.inspector.outline(scene, list);
            }

            let ViewStats { visible, commands, draw_calls, .. } = stats.views[view_frame.number];
            let text = format!(
                "view {}: {visible} visible\n{commands} commands\n{draw_calls} draw calls",
                view_frame.number
            );
            list.screen_space();
            let offset = vec2(0.0, (view_frame.pane.height as f32 / 8.0).min(48.0));
            draw_label(list, &text, view_frame.info.subject + offset, vec2(0.5, 0.0));
        }

        if let Some(last) = self.recordings.last_mut() {
            let window = target.size;
            let list =
                begin_hud(last, PixelRect::from_size(window), ViewInfo::new(window, Default::default()));
            list.screen_space();
            draw_times(&self.history, list, vec2(window.x as f32 / 2.0, 8.0));
            #[cfg(feature = "online")]
            if let Some(crate::online::OnlineStats { round_trip, input_delay, rollbacks, .. }) = stats.online
            {
                let milliseconds = round_trip.as_millis();
                let text =
                    format!("round trip {milliseconds} ms  delay {input_delay} ticks  rollbacks {rollbacks}");
                draw_label(list, &text, window.as_vec2() * vec2(0.5, 1.0) - Vec2::Y * 32.0, vec2(0.5, 1.0));
            }
            if target.window == 0 {
                self.inspector.paint(game, list, window);
            }
        }
    }
}

/// Empties `recording` for a transparent pane, and returns its HUD list.
fn begin_hud<L>(recording: &mut Recording<L>, pane: PixelRect, view: ViewInfo) -> &mut DrawList {
    recording.viewport = pane;
    recording.mask = view.mask.clone();
    recording.background = Color::TRANSPARENT;

    recording.hud.reset(view);
    &mut recording.hud
}

/// Draws the mean time in each phase and a graph of frame times, centered below `top`.
fn draw_times(history: &VecDeque<(Instant, PhaseTimes)>, list: &mut DrawList, top: Vec2) {
    let frames =
        history.iter().zip(history.iter().skip(1)).map(|(from, to)| (to.0 - from.0).as_secs_f32() * 1e3);
    let Some(((first, last), worst)) =
        history.front().zip(history.back()).zip(frames.clone().reduce(f32::max))
    else {
        return;
    };

    let count = frames.len() as f32;
    let mean = frames.clone().sum::<f32>() / count;
    let mut text = format!("frame {mean:.1} ms, worst {worst:.1}");
    for (index, ((name, from), (_, to))) in first.1.named().zip(last.1.named()).enumerate() {
        text += &format!(
            "{}{name} {:.2}",
            if index % 4 == 0 { "\n" } else { "  " },
            (to - from).as_secs_f32() * 1e3 / count
        );
    }
    let written = draw_label(list, &text, top, vec2(0.5, 0.0));

    let graph = Rect::from_min_size(written.min.with_y(written.max.y), written.size().with_y(GRAPH_HEIGHT));
    list.rect(graph, BACKGROUND);

    let step = graph.size().x / HISTORY_FRAMES as f32;
    for (index, milliseconds) in frames.enumerate() {
        let foot = vec2(graph.min.x + (index as f32 + 0.5) * step, graph.max.y);
        // A frame is marked if it took clearly longer than a sixtieth of a second.
        let color = if milliseconds > GRAPH_TOP / 2.0 + 1.0 { Color::YELLOW } else { OUTLINE };
        list.line(foot, foot - Vec2::Y * GRAPH_HEIGHT * (milliseconds / GRAPH_TOP).min(1.0), step, color);
    }
}

/// Draws text on a dark background, and returns the background's rectangle.
fn draw_label(list: &mut DrawList, text: &str, position: Vec2, anchor: Vec2) -> Rect {
    let style = TextStyle::new(TEXT_SIZE, Color::WHITE).with_font(&Font::monospace()).with_anchor(anchor);
    let area = style.measure(text).translated(position).inflated(4.0);

    list.rect(area, BACKGROUND);
    list.text_with(text, position, &style);
    area
}
