//! Recording one list, and catching what goes wrong in it.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use fanlight_render::{DrawList, ShadowMap, ViewInfo};

use crate::{
    Error,
    scene::{Followed, Progress, SceneIn, Visible},
    space::Space,
    view::{Divider, Shot},
};

/// How the recording of one list went.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) progress: Progress,
    /// The HUD's name, if the list is a HUD's.
    hud: Option<&'static str>,
    panic: Option<String>,
    pub(super) time: Duration,
}

impl Outcome {
    pub(super) fn draw_objects<S: Space>(
        &mut self,
        scene: &SceneIn<S>,
        objects: &[Visible],
        info: ViewInfo<S::Camera>,
        followed: Followed,
        list: &mut S::List,
    ) {
        let fraction = begin_view(scene, info, list);
        self.hud = None;
        self.guard(|progress| scene.draw(objects, fraction, followed, list, progress));
    }

    /// For the shadows of `map`.
    pub(super) fn draw_casters<S: Space>(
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

    pub(super) fn draw_hud<S: Space>(&mut self, shot: &Shot<S>, list: &mut DrawList) {
        list.reset(S::hud_view(&shot.info));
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
        profiling::scope!("record");
        let start = Instant::now();
        self.progress.skipping.clear();
        // Drawing changes only the list, which is reset before it is used again.
        self.panic = catch_unwind(AssertUnwindSafe(|| draw(&mut self.progress))).err().map(panic_message);
        self.time = start.elapsed();
    }
}

/// Returns the fraction that nodes are blended by.
fn begin_view<S: Space>(scene: &SceneIn<S>, mut info: ViewInfo<S::Camera>, list: &mut S::List) -> f32 {
    let fraction = info.fraction;
    if scene.dt() == 0.0 {
        // A step may still move nodes, but an object that blends itself has not been updated.
        info.fraction = 1.0;
    }
    S::begin_view(list, info);
    fraction
}

fn panic_message(payload: Box<dyn Any + Send>) -> String {
    let text =
        payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref().copied());
    text.unwrap_or("no message").to_owned()
}
