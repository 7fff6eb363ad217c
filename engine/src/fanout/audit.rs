//! Checks the two promises that the compiler cannot: `draw` stays inside `cull_bounds`, and only reads.

use std::slice;

use fanlight_render::{DrawList, PixelRect, glam::UVec2};

use super::job::{Frame, Outcome};
use crate::{
    Error,
    game::GameIn,
    index::padding,
    scene::{Selection, Visible},
    space::{Bounds, Space, Volume},
};

/// A frame between two ticks, at no special point, and the frame that shows a tick exactly.
const FRACTIONS: [f32; 2] = [0.37, 1.0];
/// Rounding, as a share of a coordinate, in the trip to a pane's pixels and back.
const ROUNDING: f32 = 4e-6;
const IMPURE: &str = "recorded something else when drawn a second time. Drawing must depend only on the \
                      object and the list; change state in `update`";

/// Draws every object alone in every view, whether or not the view can see it.
pub(crate) struct Audit<S: Space> {
    lists: [S::List; 2],
    huds: [DrawList; 2],
    outcome: Outcome,
    all: Selection,
}

impl<S: Space> Audit<S> {
    pub(crate) fn new() -> Self {
        let (lists, huds, outcome) = Default::default();
        Self { lists, huds, outcome, all: Selection::default() }
    }

    pub(crate) fn check(&mut self, game: &GameIn<S>, target: UVec2) -> Result<(), Error> {
        game.scene.cull(None, &mut self.all);
        for fraction in FRACTIONS {
            let frame = Frame { scene: &game.scene, views: &game.views, fraction, cull: false, split: None };
            for (view, pane) in game.panes(target).enumerate() {
                self.check_view(&frame, view, pane, game.ticks())?;
            }
        }
        Ok(())
    }

    fn check_view(&mut self, frame: &Frame<S>, view: usize, pane: PixelRect, tick: u64) -> Result<(), Error> {
        let (scene, info) = (frame.scene, frame.view_info(view, pane));
        let failure = |type_name, fault| Err(Error::Audit { tick, view, type_name, fault });
        for list in &mut self.huds {
            self.outcome.draw_hud(frame, info, list);
            self.outcome.check(scene, view)?;
        }
        if let Some(hud) = frame.views[view].hud.as_ref().filter(|_| self.huds[0] != self.huds[1]) {
            return failure(hud.type_name, IMPURE.into());
        }

        let Some(volume) = S::volume(&info) else { return Ok(()) };
        for object in &self.all.objects {
            for list in &mut self.lists {
                self.outcome.draw_objects(scene, slice::from_ref(object), info, list);
                self.outcome.check(scene, view)?;
            }
            if self.lists[0] != self.lists[1] {
                return failure(scene.type_name(*object), IMPURE.into());
            }
            if let Some(fault) = overreach(frame, &volume, *object, &self.lists[0]) {
                return failure(scene.type_name(*object), fault);
            }
        }
        Ok(())
    }
}

/// Describes how `list` paints outside what the object has declared, if it does.
fn overreach<S: Space>(
    frame: &Frame<S>,
    volume: &S::Volume,
    object: Visible,
    list: &S::List,
) -> Option<String> {
    let extent = frame.scene.culled_extent(object)?;
    let painted = S::painted(list).reduce(Bounds::union)?;
    let pixel = volume.units_per_pixel(painted);
    let beyond = |allowed: S::Bounds| (painted.overhang(allowed) - painted.magnitude() * ROUNDING) / pixel;

    let declared = frame.scene.world_cull_bounds(object, pixel);
    if frame.fraction == 1.0 && beyond(declared) > padding(0) {
        return Some(format!(
            "paints {:.1} pixels outside its cull_bounds: it covers {painted:?} of the world, but declares \
             {declared:?}. Make `bounds` or `cull_bounds` cover all that `draw` paints",
            beyond(declared)
        ));
    }
    // What culling really uses: it spans both ticks, and takes the growth with zoom to be linear.
    let excess = beyond(extent.reach) - padding(extent.allowance);
    (excess > 0.0).then(|| {
        format!(
            "paints {excess:.1} pixels outside its cull_bounds at this tick and the last, in a frame {} of the \
             way between them: it covers {painted:?} of the world, but declares {:?}",
            frame.fraction, extent.reach
        )
    })
}
