//! One view's share of a frame.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use fanlight_render::{DrawList, Recording, ViewInfo};
use rayon::prelude::*;

use crate::{
    Error, Place,
    scene::{Progress, SceneIn, Selection, Viewer, Visible},
    space::Space,
    view::{Divider, Shot},
};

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
        mut info: ViewInfo<S::Camera>,
        list: &mut S::List,
    ) {
        let fraction = info.fraction;
        if scene.dt() == 0.0 {
            // A step may still move nodes, but an object that blends itself has not been updated.
            info.fraction = 1.0;
        }
        S::begin_view(list, info);
        self.hud = None;
        self.guard(|progress| scene.draw(objects, fraction, list, progress));
    }

    pub(super) fn draw_hud<S: Space>(&mut self, shot: &Shot<S>, list: &mut DrawList) {
        list.reset(shot.info.with_camera(S::hud_camera(&shot.info.camera)));
        list.screen_space();
        let hud = shot.view.hud.as_ref().filter(|_| shot.shows_hud && !shot.pane.is_empty());
        self.hud = hud.map(|hud| hud.type_name);
        self.guard(|progress| {
            let Some((hud, scene)) = hud.zip(shot.scene) else { return };
            (hud.draw)(scene, list);
            progress.skipping.extend((list.skipped() > 0).then_some(hud.type_name));
        });
        if !shot.dividers.is_empty() {
            list.begin_object(None, i16::MAX);
            list.screen_space();
            for &Divider { ends: [from, to], width, color } in &shot.dividers {
                list.capsule(from, to, width * 0.5, color);
            }
        }
    }

    pub(super) fn check<S: Space>(&self, shot: &Shot<S>) -> Result<(), Error> {
        let Some((message, scene)) = self.panic.clone().zip(shot.scene) else { return Ok(()) };
        let type_name = self.hud.unwrap_or_else(|| self.progress.current(scene));
        Err(Error::DrawPanicked { view: shot.info.index, type_name, message })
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
            recording: Recording::default(),
            outcomes: Vec::new(),
            hud_outcome: Outcome::default(),
            spare: Vec::new(),
            visible: Selection::default(),
            blind: false,
            cull_time: Duration::ZERO,
        }
    }

    /// `split` is `None` when there are no workers to share the view with.
    pub(super) fn run(&mut self, shot: &Shot<S>, split: Option<Split>) -> &Self {
        let start = Instant::now();
        let info = shot.scene_info();
        self.blind = S::volume(&info).is_none();
        let scene = shot.scene.filter(|_| !self.blind && shot.shows_scene());
        match scene {
            Some(scene) => scene.cull(&Viewer { view: Some(&info), ..shot.viewer() }, &mut self.visible),
            None => self.visible.objects.clear(),
        }
        self.cull_time = start.elapsed();

        let per_part = self.cut_into_parts(split, &info);
        if let Some(scene) = scene {
            let draw = |((objects, list), outcome): ((&[Visible], &mut S::List), &mut Outcome)| {
                outcome.draw_objects(scene, objects, info.clone(), list);
            };
            let (objects, lists, outcomes) =
                (&self.visible.objects, &mut self.recording.parts, &mut self.outcomes);
            if lists.len() > 1 {
                objects.par_chunks(per_part).zip(lists).zip(outcomes).with_max_len(1).for_each(draw);
            } else {
                objects.chunks(per_part).zip(lists).zip(outcomes).for_each(draw);
            }
        }
        self.hud_outcome.draw_hud(shot, &mut self.recording.hud);
        let Recording { viewport, mask, texture, background, effects, .. } = &mut self.recording;
        (*viewport, *background) = (shot.pane, shot.background);
        mask.clone_from(&shot.info.mask);
        shot.effects.clone_into(effects);
        *texture = if let Place::Texture(texture) = &shot.view.place { Some(texture.clone()) } else { None };
        self
    }

    /// The recording, or the first panic in paint order.
    pub(super) fn result(&self, shot: &Shot<S>) -> Result<&Recording<S::List>, Error> {
        self.all_outcomes().try_for_each(|outcome| outcome.check(shot))?;
        Ok(&self.recording)
    }

    pub(crate) fn visible(&self) -> usize {
        self.visible.objects.len()
    }

    /// The world box around each object that it drew for `shot`.
    pub(crate) fn outlines(&self, shot: &Shot<S>) -> Vec<S::Bounds> {
        shot.scene
            .map_or_else(Vec::new, |scene| scene.outlines(&self.visible.objects, &shot.info.camera).collect())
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
    fn cut_into_parts(&mut self, split: Option<Split>, info: &ViewInfo<S::Camera>) -> usize {
        let objects = self.visible.objects.len();
        let wanted = split.map_or(1, |split| {
            ((objects + split.objects_per_part / 2) / split.objects_per_part).clamp(1, split.most_parts)
        });
        let per_part = objects.div_ceil(wanted).max(1);
        let (parts, lists) = (objects.div_ceil(per_part), &mut self.recording.parts);
        for mut list in lists.drain(parts.min(lists.len())..).rev() {
            // It must not keep the textures that it last drew alive.
            S::begin_view(&mut list, info.clone());
            self.spare.push(list);
        }
        lists.resize_with(parts, || self.spare.pop().unwrap_or_default());
        self.outcomes.resize_with(parts, Outcome::default);
        per_part
    }
}
