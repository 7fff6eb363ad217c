//! Culls and records one view for one frame.

use std::time::Duration;

use fanlight_render::{Recording, ViewInfo, internal::ShadowMap};
use rayon::prelude::*;
use web_time::Instant;

use super::{outcome::RecordingOutcome, shadows::Casters};
use crate::{
    base::error::Error,
    scene::{FadedObjects, Selection, Viewer, Visible},
    spatial::space::Space,
    views::view::{Place, ViewFrame},
};

/// How a view with many objects is divided into parts, which workers record in parallel.
#[derive(Clone, Copy)]
pub(crate) struct Split {
    pub(crate) objects_per_part: usize,
    pub(crate) most_parts: usize,
}

/// The work and the results of one view. A job keeps its buffers from frame to frame.
pub(crate) struct ViewJob<S: Space> {
    pub(crate) recording: Recording<S::List>,
    /// The outcome of each part of the recording.
    outcomes: Vec<RecordingOutcome>,
    hud_outcome: RecordingOutcome,
    /// Draw lists that this frame does not need, kept for their memory.
    spare: Vec<S::List>,
    visible: Selection,
    faded: FadedObjects,
    /// The shadow maps that the view's lights need. Maps that serve only this view come first.
    pub(crate) maps: Vec<ShadowMap<S::Camera>>,
    /// The casters of each shadow map that serves only this view.
    casters: Vec<Casters<S>>,
    /// A description of the limit on lights that the view exceeds, if any.
    pub(crate) light_limit: Option<&'static str>,
    has_invalid_camera: bool,
    pub(crate) cull_time: Duration,
}

impl<S: Space> ViewJob<S> {
    pub(crate) fn new() -> Self {
        Self {
            recording: Recording::default(),
            outcomes: Vec::new(),
            hud_outcome: RecordingOutcome::default(),
            spare: Vec::new(),
            visible: Selection::default(),
            faded: FadedObjects::default(),
            maps: Vec::new(),
            casters: Vec::new(),
            light_limit: None,
            has_invalid_camera: false,
            cull_time: Duration::ZERO,
        }
    }

    /// Culls and records the view's scene, shadows and HUD.
    ///
    /// `split` is `None` when there are no workers to share the view with.
    pub(crate) fn run(&mut self, view_frame: &ViewFrame<S>, split: Option<Split>) -> &Self {
        let start = Instant::now();
        let info = view_frame.scene_info();
        self.has_invalid_camera = S::volume(&info).is_none();
        let scene = view_frame.scene.filter(|_| !self.has_invalid_camera && view_frame.shows_scene());
        match scene {
            Some(scene) => {
                scene.cull(&Viewer { view: Some(&info), ..view_frame.viewer() }, &mut self.visible)
            }
            None => self.visible.objects.clear(),
        }
        self.cull_time = start.elapsed();

        let per_part = self.cut_into_parts(split, &info);
        if let Some(scene) = scene {
            self.faded.collect(scene, view_frame.node_fades());
            let draw = |((objects, list), outcome): ((&[Visible], &mut S::List), &mut RecordingOutcome)| {
                outcome.draw_objects(
                    scene,
                    objects,
                    info.clone(),
                    view_frame.view.followed(),
                    &self.faded,
                    list,
                );
            };
            let objects = &self.visible.objects;
            let lists = &mut self.recording.parts;
            let outcomes = &mut self.outcomes;
            if lists.len() > 1 {
                objects.par_chunks(per_part).zip(lists).zip(outcomes).with_max_len(1).for_each(draw);
            } else {
                objects.chunks(per_part).zip(lists).zip(outcomes).for_each(draw);
            }
        }

        self.record_shadows(view_frame, &info, split.is_some());
        self.hud_outcome.draw_hud(view_frame, &self.recording.parts, &mut self.recording.hud);

        let recording = &mut self.recording;
        recording.viewport = view_frame.pane;
        recording.background = view_frame.background;
        recording.mask.clone_from(&view_frame.info.mask);
        view_frame.effects.clone_into(&mut recording.effects);
        recording.texture = match &view_frame.view.place {
            Place::Texture(texture) => Some(texture.clone()),
            _ => None,
        };
        self
    }

    /// Returns the recording, or the error for the first `draw` in paint order that panicked.
    pub(crate) fn result(&self, view_frame: &ViewFrame<S>) -> Result<&Recording<S::List>, Error> {
        self.all_outcomes().try_for_each(|outcome| outcome.check(view_frame))?;
        Ok(&self.recording)
    }

    /// The caster lists of the shadow maps that serve only this view.
    pub(crate) fn own_shadows(&self) -> impl Iterator<Item = &S::List> {
        self.casters.iter().map(|casters| &casters.list)
    }

    /// The number of objects drawn into the shadow maps that serve only this view.
    pub(crate) fn casters(&self) -> usize {
        self.casters.iter().map(|casters| casters.selection.objects.len()).sum()
    }

    /// The number of objects that passed culling.
    pub(crate) fn visible(&self) -> usize {
        self.visible.objects.len()
    }

    /// The world-space bounds of each object that was drawn for `view_frame`.
    pub(crate) fn outlines(&self, view_frame: &ViewFrame<S>) -> Vec<S::Bounds> {
        view_frame.scene.map_or_else(Vec::new, |scene| {
            scene.outlines(&self.visible.objects, &view_frame.info.camera).collect()
        })
    }

    /// The number of draw commands recorded for the scene and the HUD.
    pub(crate) fn commands(&self) -> usize {
        self.recording.parts.iter().map(S::commands).sum::<usize>() + self.recording.hud.len()
    }

    /// The time spent recording, summed over the workers that shared the view.
    pub(crate) fn record_time(&self) -> Duration {
        self.all_outcomes().map(|outcome| outcome.time).sum()
    }

    /// Whether the view showed nothing because its camera was not valid.
    pub(crate) fn has_invalid_camera(&self) -> bool {
        self.has_invalid_camera
    }

    /// The names of the types that made a draw call with a NaN or an infinity.
    pub(crate) fn skipping(&self) -> impl Iterator<Item = &'static str> {
        self.all_outcomes().flat_map(|outcome| outcome.progress.skipping.iter().copied())
    }

    fn all_outcomes(&self) -> impl Iterator<Item = &RecordingOutcome> {
        self.outcomes.iter().chain(self.casters.iter().map(|it| &it.outcome)).chain([&self.hud_outcome])
    }

    fn record_shadows(&mut self, view_frame: &ViewFrame<S>, info: &ViewInfo<S::Camera>, has_workers: bool) {
        self.maps.clear();
        self.light_limit = S::shadow_maps(&self.recording.parts, &mut self.maps);
        // Shared maps are recorded once a frame, by `SharedShadows`.
        self.maps.sort_by_key(|map| map.is_shared);
        self.casters.resize_with(self.maps.partition_point(|map| !map.is_shared), Casters::new);
        let Some(scene) = view_frame.scene.filter(|_| !self.casters.is_empty()) else { return };

        let record = |(casters, map): (&mut Casters<S>, _)| casters.record(scene, map, info);
        if has_workers {
            self.casters.par_iter_mut().zip(&self.maps).for_each(record);
        } else {
            self.casters.iter_mut().zip(&self.maps).for_each(record);
        }
    }

    /// Prepares a draw list for each part, and returns the number of objects in a part.
    fn cut_into_parts(&mut self, split: Option<Split>, info: &ViewInfo<S::Camera>) -> usize {
        let objects = self.visible.objects.len();
        let wanted = split.map_or(1, |split| {
            ((objects + split.objects_per_part / 2) / split.objects_per_part).clamp(1, split.most_parts)
        });
        let per_part = objects.div_ceil(wanted).max(1);
        let parts = objects.div_ceil(per_part);

        let lists = &mut self.recording.parts;
        for mut list in lists.drain(parts.min(lists.len())..).rev() {
            // A spare list must not keep its last textures alive.
            S::begin_view(&mut list, info.clone());
            self.spare.push(list);
        }
        lists.resize_with(parts, || self.spare.pop().unwrap_or_default());
        self.outcomes.resize_with(parts, RecordingOutcome::default);
        per_part
    }
}
