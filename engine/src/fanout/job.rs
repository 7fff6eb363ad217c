//! One view's share of a frame.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use fanlight_render::{DrawList, PixelRect, Recording, ViewInfo};
use rayon::prelude::*;

use crate::{
    Error,
    scene::{Progress, SceneIn, Selection, Visible},
    space::Space,
    view::ViewIn,
};

/// What all of a frame's jobs read.
pub(super) struct Frame<'a, S: Space> {
    pub(super) scene: &'a SceneIn<S>,
    pub(super) views: &'a [ViewIn<S>],
    pub(super) fraction: f32,
    pub(super) cull: bool,
    /// `None` when there are no workers to share a view with.
    pub(super) split: Option<Split>,
}

impl<S: Space> Frame<'_, S> {
    pub(super) fn view_info(&self, index: usize, pane: PixelRect) -> ViewInfo<S::Camera> {
        let view = &self.views[index];
        let mut info = ViewInfo::new(pane.size(), view.blended_camera(self.fraction));
        (info.index, info.player, info.fraction, info.cull) = (index, view.player, self.fraction, self.cull);
        info
    }
}

/// How a heavy view is cut into parts.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub(super) objects_per_part: usize,
    pub(super) most_parts: usize,
}

/// How the recording of one list went.
#[derive(Default)]
pub(super) struct Outcome {
    progress: Progress,
    /// The HUD's name, if the list is a HUD's.
    hud: Option<&'static str>,
    panic: Option<String>,
    time: Duration,
}

impl Outcome {
    pub(super) fn draw_objects<S: Space>(
        &mut self,
        scene: &SceneIn<S>,
        objects: &[Visible],
        info: ViewInfo<S::Camera>,
        list: &mut S::List,
    ) {
        S::begin_view(list, info);
        self.hud = None;
        self.guard(|progress| scene.draw(objects, info.fraction, list, progress));
    }

    pub(super) fn draw_hud<S: Space>(
        &mut self,
        frame: &Frame<S>,
        info: ViewInfo<S::Camera>,
        list: &mut DrawList,
    ) {
        list.reset(info.with_camera(S::hud_camera(&info.camera)));
        list.screen_space();
        let hud = frame.views[info.index].hud.as_ref().filter(|_| info.size.min_element() > 0);
        self.hud = hud.map(|hud| hud.type_name);
        self.guard(|progress| {
            let Some(hud) = hud else { return };
            (hud.draw)(frame.scene, list);
            progress.skipping.extend((list.skipped() > 0).then_some(hud.type_name));
        });
    }

    pub(super) fn check<S: Space>(&self, scene: &SceneIn<S>, view: usize) -> Result<(), Error> {
        let Some(message) = self.panic.clone() else { return Ok(()) };
        let type_name = self.hud.unwrap_or_else(|| self.progress.current(scene));
        Err(Error::DrawPanicked { view, type_name, message })
    }

    fn guard(&mut self, draw: impl FnOnce(&mut Progress)) {
        let start = Instant::now();
        self.progress.skipping.clear();
        // Drawing changes only the list, which is reset before it is used again.
        self.panic = catch_unwind(AssertUnwindSafe(|| draw(&mut self.progress))).err().map(panic_message);
        self.time = start.elapsed();
    }
}

fn panic_message(payload: Box<dyn Any + Send>) -> String {
    let text =
        payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref().copied());
    text.unwrap_or("no message").to_owned()
}

pub(crate) struct ViewJob<S: Space> {
    index: usize,
    pub(crate) recording: Recording<S::List>,
    /// One for each part.
    outcomes: Vec<Outcome>,
    hud_outcome: Outcome,
    /// Lists that this frame has no part for, kept for their memory.
    spare: Vec<S::List>,
    visible: Selection,
    blind: bool,
    pub(crate) cull_time: Duration,
}

impl<S: Space> ViewJob<S> {
    pub(super) fn new() -> Self {
        Self {
            index: 0,
            recording: Recording::default(),
            outcomes: Vec::new(),
            hud_outcome: Outcome::default(),
            spare: Vec::new(),
            visible: Selection::default(),
            blind: false,
            cull_time: Duration::ZERO,
        }
    }

    pub(super) fn assign(&mut self, index: usize, pane: PixelRect) {
        (self.index, self.recording.viewport) = (index, pane);
    }

    pub(super) fn run(&mut self, frame: &Frame<S>) -> &Self {
        let start = Instant::now();
        let info = frame.view_info(self.index, self.recording.viewport);
        let volume = S::volume(&info);
        self.blind = volume.is_none();
        if self.blind || self.recording.viewport.is_empty() {
            self.visible.objects.clear();
        } else {
            frame.scene.cull(volume.as_ref().filter(|_| frame.cull), &mut self.visible);
        }
        self.cull_time = start.elapsed();

        let per_part = self.cut_into_parts(frame.split);
        let draw = |((objects, list), outcome): ((&[Visible], &mut S::List), &mut Outcome)| {
            outcome.draw_objects(frame.scene, objects, info, list);
        };
        let (lists, outcomes) = (&mut self.recording.parts, &mut self.outcomes);
        if lists.len() > 1 {
            self.visible.objects.par_chunks(per_part).zip(lists).zip(outcomes).with_max_len(1).for_each(draw);
        } else {
            self.visible.objects.chunks(per_part).zip(lists).zip(outcomes).for_each(draw);
        }
        self.hud_outcome.draw_hud(frame, info, &mut self.recording.hud);
        self.recording.background = frame.views[self.index].background;
        self
    }

    /// The recording, or the first panic in paint order.
    pub(super) fn result(&self, scene: &SceneIn<S>) -> Result<&Recording<S::List>, Error> {
        self.all_outcomes().try_for_each(|outcome| outcome.check(scene, self.index))?;
        Ok(&self.recording)
    }

    pub(crate) fn visible(&self) -> usize {
        self.visible.objects.len()
    }

    pub(crate) fn commands(&self) -> usize {
        self.recording.parts.iter().map(S::commands).sum::<usize>() + self.recording.hud.len()
    }

    /// Summed over the workers that shared it.
    pub(crate) fn record_time(&self) -> Duration {
        self.all_outcomes().map(|outcome| outcome.time).sum()
    }

    /// Whether its camera was not valid.
    pub(super) fn is_blind(&self) -> bool {
        self.blind
    }

    pub(super) fn skipping(&self) -> impl Iterator<Item = &'static str> {
        self.all_outcomes().flat_map(|outcome| outcome.progress.skipping.iter().copied())
    }

    fn all_outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().chain([&self.hud_outcome])
    }

    /// Readies a list for each part, and returns how many objects a part takes.
    fn cut_into_parts(&mut self, split: Option<Split>) -> usize {
        let objects = self.visible.objects.len();
        let wanted = split.map_or(1, |split| {
            ((objects + split.objects_per_part / 2) / split.objects_per_part).clamp(1, split.most_parts)
        });
        let per_part = objects.div_ceil(wanted).max(1);
        let (parts, lists) = (objects.div_ceil(per_part), &mut self.recording.parts);
        self.spare.extend(lists.drain(parts.min(lists.len())..).rev());
        lists.resize_with(parts, || self.spare.pop().unwrap_or_default());
        self.outcomes.resize_with(parts, Outcome::default);
        per_part
    }
}
