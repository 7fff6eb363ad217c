//! Checks the two promises that the compiler cannot: `draw` stays inside `cull_bounds`, and only reads.

use std::slice;

use fanlight_render::DrawList;

use crate::{
    base::error::Error,
    game::GameIn,
    platform::target::RenderTarget,
    scene::{SceneIn, Selection, Viewer, Visible},
    spatial::{
        index::padding,
        space::{Bounds, Space, Volume, snapping_slack},
    },
    views::{fanout::outcome::RecordingOutcome, view::ViewFrame},
};

/// The interpolation fractions that are checked: an arbitrary point between two ticks, and a tick exactly.
const FRACTIONS: [f32; 2] = [0.37, 1.0];
/// The rounding error, as a fraction of a coordinate, of converting to a pane's pixels and back.
const ROUNDING: f32 = 4e-6;
const IMPURE: &str = "recorded something else when drawn a second time. Drawing must depend only on the \
                      object and the list; change state in `update`";

/// Draws every object alone in every view that has its layer, wherever it is and at every level of detail.
pub(crate) struct Audit<S: Space> {
    /// Two recordings of one object, which must be equal.
    lists: [S::List; 2],
    /// Two recordings of one HUD, which must be equal.
    huds: [DrawList; 2],
    outcome: RecordingOutcome,
    /// Every object that the view could draw.
    all: Selection,
}

impl<S: Space> Audit<S> {
    pub(crate) fn new() -> Self {
        Self {
            lists: Default::default(),
            huds: Default::default(),
            outcome: RecordingOutcome::default(),
            all: Selection::default(),
        }
    }

    /// Audits every view of one window, and fails at the first fault.
    pub(crate) fn check(&mut self, game: &GameIn<S>, target: RenderTarget) -> Result<(), Error> {
        for mut view_frame in FRACTIONS.into_iter().flat_map(|fraction| game.view_frames(target, fraction)) {
            view_frame.info.cull = false;
            self.check_view(&view_frame, game.ticks())?;
        }
        Ok(())
    }

    fn check_view(&mut self, view_frame: &ViewFrame<S>, tick: u64) -> Result<(), Error> {
        let ViewFrame { scene: Some(scene), info, .. } = view_frame else { return Ok(()) };
        let failure = |type_name, fault| Err(Error::Audit { tick, view: info.index, type_name, fault });

        for list in &mut self.huds {
            self.outcome.draw_hud(view_frame, &[], list);
            self.outcome.check(view_frame)?;
        }
        if let Some(hud) = view_frame.view.hud.as_ref().filter(|_| self.huds[0] != self.huds[1]) {
            return failure(hud.type_name, IMPURE.into());
        }

        scene.cull(&Viewer { view: None, ..view_frame.viewer() }, &mut self.all);
        let Some(volume) = S::volume(info) else { return Ok(()) };

        for object in &self.all.objects {
            for list in &mut self.lists {
                self.outcome.draw_objects(
                    scene,
                    slice::from_ref(object),
                    info.clone(),
                    view_frame.view.followed(),
                    &Default::default(),
                    list,
                );
                self.outcome.check(view_frame)?;
            }

            if self.lists[0] != self.lists[1] {
                return failure(scene.type_name(*object), IMPURE.into());
            }
            if let Some(fault) = overreach(scene, info.fraction, &volume, *object, &self.lists[0]) {
                return failure(scene.type_name(*object), fault);
            }
        }
        Ok(())
    }
}

/// Describes how `list` paints outside the bounds that the object has declared, if it does.
fn overreach<S: Space>(
    scene: &SceneIn<S>,
    fraction: f32,
    volume: &S::Volume,
    object: Visible,
    list: &S::List,
) -> Option<String> {
    let extent = scene.culled_extent(object)?;
    let painted = S::painted(list).reduce(Bounds::union)?;
    let magnitude = painted.magnitude();
    let painted = S::place(painted, &scene.without_parallax(object, S::camera_of(list)));

    let pixel = volume.units_per_pixel(painted);
    // Snapping to the pixel grid may move a drawing a little.
    let slack = S::flat(&mut { *S::camera_of(list) }).map_or(0.0, |camera| snapping_slack(camera));
    // How many pixels the drawing reaches past `allowed`, less what rounding and snapping explain.
    let beyond = |allowed: S::Bounds| {
        (painted.overhang(allowed) - magnitude.max(painted.magnitude()) * ROUNDING) / pixel - slack
    };

    let declared = scene.world_cull_bounds(object, pixel);
    if fraction == 1.0 && beyond(declared) > padding(0) {
        return Some(format!(
            "paints {:.1} pixels outside its cull_bounds: it covers {painted:?} of the world, but declares \
             {declared:?}. Make `bounds` or `cull_bounds` cover all that `draw` paints",
            beyond(declared)
        ));
    }

    // Culling really uses the extent, which spans both ticks and takes the growth with zoom to be linear.
    let excess = beyond(extent.reach) - padding(extent.allowance);
    (excess > 0.0).then(|| {
        format!(
            "paints {excess:.1} pixels outside its cull_bounds at this tick and the last, in a frame {} of the \
             way between them: it covers {painted:?} of the world, but declares {:?}",
            fraction, extent.reach
        )
    })
}
