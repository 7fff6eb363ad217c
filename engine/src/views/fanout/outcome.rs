//! Records one draw list, and catches panics in the game's `draw` code.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use fanlight_render::{
    DrawList, ViewInfo,
    internal::{DrawListInternal as _, ShadowMap},
};
use web_time::Instant;

use crate::{
    base::error::{self, Error},
    scene::{FadedObjects, Followed, Progress, SceneIn, Visible},
    spatial::space::Space,
    views::view::{Divider, ViewFrame},
};

/// The time, the skipped draw calls and any panic from recording one draw list.
#[derive(Default)]
pub(crate) struct RecordingOutcome {
    pub(crate) progress: Progress,
    /// The type name of the HUD callback, if the list is for a HUD.
    hud: Option<&'static str>,
    panic: Option<String>,
    pub(crate) time: Duration,
}

impl RecordingOutcome {
    /// Records `objects` into `list`, for a view's picture.
    pub(crate) fn draw_objects<S: Space>(
        &mut self,
        scene: &SceneIn<S>,
        objects: &[Visible],
        info: ViewInfo<S::Camera>,
        followed: Followed,
        faded: &FadedObjects,
        list: &mut S::List,
    ) {
        let fraction = begin_view(scene, info, list);
        self.hud = None;
        self.guard(|progress| {
            if faded.is_empty() {
                return scene.draw(objects, fraction, followed, list, progress);
            }

            for alike in objects.chunk_by(|one, other| faded.get(one) == faded.get(other)) {
                S::set_fade(list, faded.get(&alike[0]));
                scene.draw(alike, fraction, followed, list, progress);
            }
        });
    }

    /// Records `objects` into `list`, as the shadow casters of `map`.
    pub(crate) fn draw_casters<S: Space>(
        &mut self,
        scene: &SceneIn<S>,
        objects: &[Visible],
        info: ViewInfo<S::Camera>,
        map: &ShadowMap<S::Camera>,
        list: &mut S::List,
    ) {
        let fraction = begin_view(scene, info, list);
        S::begin_shadows(list, map);
        self.hud = None;
        self.guard(|progress| scene.draw(objects, fraction, Followed::default(), list, progress));
    }

    /// Records the name tags of a view's `parts`, its HUD and its dividers into `list`.
    pub(crate) fn draw_hud<S: Space>(
        &mut self,
        view_frame: &ViewFrame<S>,
        parts: &[S::List],
        list: &mut DrawList,
    ) {
        let mut info = S::hud_view(&view_frame.info);
        info.time = view_frame.scene.map_or(0.0, |scene| time_of(scene, info.fraction));
        list.reset(info);
        list.screen_space();
        S::draw_name_tags(parts, list);
        if view_frame.fade.a > 0 && !view_frame.pane.is_empty() {
            list.scoped(|list| {
                list.set_z(i16::MIN);
                list.rect(list.view().area().inflated(1.0), view_frame.fade);
            });
        }

        let hud =
            view_frame.view.hud.as_ref().filter(|_| view_frame.shows_hud && !view_frame.pane.is_empty());
        self.hud = hud.map(|hud| hud.type_name);
        self.guard(|progress| {
            let Some((hud, scene)) = hud.zip(view_frame.scene) else { return };
            hud(scene, list);
            if list.skipped() > 0 {
                progress.skipping.push(hud.type_name);
            }
        });
        if !view_frame.dividers.is_empty() {
            list.begin_object(None, i16::MAX);
            list.screen_space();
            for &Divider { ends: [from, to], width, color } in &view_frame.dividers {
                list.capsule(from, to, width * 0.5, color);
            }
        }
    }

    /// Returns an error that names the type whose `draw` panicked, if one did.
    pub(crate) fn check<S: Space>(&self, view_frame: &ViewFrame<S>) -> Result<(), Error> {
        let Some((message, scene)) = self.panic.clone().zip(view_frame.scene) else { return Ok(()) };
        let type_name = self.hud.unwrap_or_else(|| self.progress.current(scene));
        Err(Error::DrawPanicked { view: view_frame.info.index, type_name, message })
    }

    /// Runs `draw`, timing it and catching a panic.
    fn guard(&mut self, draw: impl FnOnce(&mut Progress)) {
        profiling::scope!("record");
        let start = Instant::now();
        self.progress.skipping.clear();
        // Drawing changes only the list, which is reset before it is used again.
        self.panic = catch_unwind(AssertUnwindSafe(|| draw(&mut self.progress))).err().map(panic_message);
        self.time = start.elapsed();
    }
}

/// Returns [`ViewInfo::time`] for a frame that is `fraction` of the way between a scene's last two ticks.
fn time_of<S: Space>(scene: &SceneIn<S>, fraction: f32) -> f32 {
    (scene.time() - f64::from(scene.dt() * (1.0 - fraction))).max(0.0).rem_euclid(3600.0) as f32
}

/// Resets `list` for a view, and returns the fraction of a tick by which nodes are interpolated.
fn begin_view<S: Space>(scene: &SceneIn<S>, mut info: ViewInfo<S::Camera>, list: &mut S::List) -> f32 {
    let fraction = info.fraction;
    info.time = time_of(scene, fraction);
    if scene.dt() == 0.0 {
        // A step may still move nodes, but an object that blends itself has not been updated.
        info.fraction = 1.0;
    }
    S::begin_view(list, info);
    fraction
}

fn panic_message(payload: Box<dyn Any + Send>) -> String {
    let text = error::panic_text(&*payload);
    text.unwrap_or("no message").to_owned()
}
