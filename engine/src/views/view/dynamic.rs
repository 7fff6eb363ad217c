//! Applies a dynamic split to views: moves their cameras in each tick, and gives them cells in each frame.

use fanlight_render::{
    Color, Layers, Mask, PixelRect, Rect,
    glam::{UVec2, Vec2},
    internal::MaskInternal as _,
};

use super::{
    frame::{Divider, ViewFrame},
    pane::ViewIn,
    place::Place,
};
use crate::{
    spatial::{
        camera::Scaling,
        space::{Aim, Space},
    },
    views::layout::{Edge, Layout, PerView, Subject, cell, leash, step_cameras},
};

/// Cameras within this many pixels of each other show one picture.
const MERGED: f32 = 0.25;
/// A divider has its full width once the cameras are apart by this fraction of the window's shorter side.
const PARTED: f32 = 0.08;

/// Returns the views in the dynamic split and the span of the window in world units, or `None` if there is no split.
fn members<'a, S: Space>(
    views: &'a mut [ViewIn<S>],
    layout: &Layout,
) -> Option<(Vec<&'a mut ViewIn<S>>, Vec2)> {
    let panes = views.iter().filter(|view| view.place == Place::Pane).count();
    let Some(span) = layout.dynamic_span(panes) else {
        for view in views {
            view.aiming.split = None;
        }
        return None;
    };
    let mut members: Vec<_> = views.iter_mut().filter(|view| view.place == Place::Pane).collect();
    members.sort_by_key(|view| view.player.unwrap_or(usize::MAX));
    let span = span / S::flat(&mut members.first_mut()?.camera)?.zoom;
    members.retain(|view| view.subject(1.0).is_some_and(|(at, _)| (at / span).is_finite()));
    Some((members, span))
}

/// Returns the camera center that the view's rig chose, clamped to within `leash` of the player.
///
/// The split treats this point as the player's position, so that the rig's dead zone and smoothing still apply.
fn position<S: Space>(view: &ViewIn<S>, fraction: f32, leash: Vec2) -> Vec2 {
    let Some((player, _)) = view.subject(fraction) else { return Vec2::NAN };
    S::flat(&mut view.blended_camera(fraction))
        .map_or(player, |camera| player + (camera.center - player).max(-leash).min(leash))
}

/// Advances the cameras of the split by a tick that lasts `seconds`.
pub(crate) fn move_split<S: Space>(views: &mut [ViewIn<S>], layout: &Layout, seconds: f32) {
    let Some((members, span)) = members(views, layout) else { return };
    let leash = span * leash(members.len());
    let subject = |view: &&mut ViewIn<S>| Subject {
        position: position(view, 1.0, leash) / span,
        step: (position(view, 1.0, leash) - position(view, 0.0, leash)) / span,
        camera: view.aiming.split.map(|[before, _]| before / span),
    };
    let cameras = step_cameras(&Vec::from_iter(members.iter().map(subject)), seconds);

    for (view, camera) in members.into_iter().zip(cameras) {
        view.aiming.split =
            Some([view.aiming.split.map_or(camera * span, |[before, _]| before), camera * span]);
    }
}

/// Gives a camera to each view that is new, or has cut, since the last tick.
pub(crate) fn start_split<S: Space>(views: &mut [ViewIn<S>], layout: &Layout) {
    let Some((members, span)) = members(views, layout) else { return };
    let leash = span * leash(members.len());
    if members.iter().any(|view| view.aiming.split.is_none()) {
        let subject = |view: &&mut ViewIn<S>| Subject {
            position: position(view, 1.0, leash) / span,
            step: Vec2::ZERO,
            camera: view.aiming.split.map(|[_, now]| now / span),
        };
        let cameras = step_cameras(&Vec::from_iter(members.iter().map(subject)), 0.0);
        for (view, camera) in members.into_iter().zip(cameras) {
            view.aiming.split.get_or_insert([camera * span; 2]);
        }
    }
}

/// Replaces the panes of the automatic layout with a cell for each group of players, followed by the players' HUDs.
///
/// Returns `None`, and leaves the panes unchanged, if any view cannot take part in the split.
pub(super) fn split<S: Space>(
    view_frames: &mut PerView<ViewFrame<S>>,
    layout: &Layout,
    window: UVec2,
) -> Option<()> {
    let span = layout.dynamic_span(view_frames.len())?;
    let first = view_frames.first()?;
    let fraction = first.info.fraction;
    let mut camera = S::flat(&mut first.view.blended_camera(fraction))?.with_rotation(0.0);
    let leash = span / camera.zoom * leash(view_frames.len());
    let scaling = if camera.pixel_snap { Scaling::Whole } else { Scaling::AtLeast };
    // Whole-number scaling would cut the span short in a small window, and leave players outside it.
    camera.zoom =
        scaling(span / camera.zoom).zoom(window).min(Scaling::AtLeast(span / camera.zoom).zoom(window));

    let look = |view_frame: &ViewFrame<S>| {
        let [before, now] = view_frame.view.aiming.split?;
        let (player, shake) = view_frame.view.subject(fraction)?;
        let mut free = camera;
        free.center = now - (now - before) * (1.0 - fraction);
        // Limits apply as if the view had the whole window. That never brings two players nearer on screen, so each
        // player keeps a cell.
        let center = view_frame.view.rig.flat_confine(free, window).center;
        let [site, player] = [position(view_frame.view, fraction, leash), player]
            .map(|it| (it - center) * camera.zoom + window.as_vec2() * 0.5);
        site.is_finite().then_some(Look { center, site, player, shake })
    };
    let looks: Vec<_> = view_frames.iter().map(look).collect::<Option<_>>()?;
    let sites: Vec<_> = looks.iter().map(|look| look.site).collect();
    // Views that would show the same picture form a group, whose leader is its first view.
    let apart = |a: usize, b: usize| looks[a].center.distance(looks[b].center) * camera.zoom;
    let sees_alike = |a: usize, b: usize| {
        let one = view_frames[a].view;
        let other = view_frames[b].view;
        apart(a, b) < MERGED
            && (&one.scene, one.layers, &one.effects) == (&other.scene, other.layers, &other.effects)
    };
    let mut leaders = Vec::new();
    for index in 0..view_frames.len() {
        leaders.push(
            (0..index).find(|&earlier| sees_alike(earlier, index)).map_or(index, |earlier| leaders[earlier]),
        );
    }

    let views: PerView<_> = view_frames.iter().map(|view_frame| view_frame.view).collect();
    let mut huds = Vec::new();
    for (index, view_frame) in view_frames.iter_mut().enumerate() {
        let group: Vec<_> = (0..looks.len()).filter(|&other| leaders[other] == leaders[index]).collect();
        let shakes = group.iter().map(|&member| looks[member].shake);
        camera.center = looks[group[0]].center
            + shakes.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        camera.center = views[group[0]].rig.flat_confine(camera, window).center;

        // The HUD keeps its pane, with a camera that puts the world where the cell has it.
        let mut hud = ViewFrame {
            layers: Layers::NONE,
            background: Color::TRANSPARENT,
            effects: &[],
            ..view_frame.clone()
        };
        let shift = hud.pane.to_rect().center() - window.as_vec2() * 0.5;
        *S::flat(&mut hud.info.camera)? = camera;
        S::flat(&mut hud.info.camera)?.center += shift / camera.zoom;
        hud.dividers.clear();
        if hud.shows_hud {
            huds.push(hud);
        }

        *S::flat(&mut view_frame.info.camera)? = camera;
        view_frame.pane = PixelRect::from_size(window);
        view_frame.info.size = window;
        view_frame.info.share = Rect::new(0.0, 0.0, 1.0, 1.0);
        view_frame.shows_hud = false;
        view_frame.dividers.clear();

        // Only a group's leader draws the scene.
        if group[0] != index {
            view_frame.pane = PixelRect::default();
            continue;
        }
        view_frame.info.player = view_frame.info.player.filter(|_| group.len() == 1);
        view_frame.info.subject =
            group.iter().map(|&member| looks[member].player).sum::<Vec2>() / group.len() as f32;
        if group.len() < looks.len() {
            let cells: Vec<_> = group.iter().map(|&member| cell(&sites, member, window)).collect();
            view_frame.info.mask =
                Some(Mask::new(cells.iter().map(|cell| cell.iter().map(|edge| edge.start))));
            let width = |other: usize| {
                let parted = (apart(index, other) / (PARTED * window.min_element() as f32)).min(1.0);
                (leaders[other] != index).then(|| layout.divider_pixels(window) * parted)
            };
            view_frame.dividers = cells.iter().flat_map(|cell| dividers(cell, layout, &width)).collect();
        }
    }
    view_frames.extend(huds);
    Some(())
}

/// One view's camera and player in a frame of the split.
struct Look {
    /// The center of the camera, in the world.
    center: Vec2,
    /// The Voronoi site of the view's cell, in window pixels.
    site: Vec2,
    /// The position of the player, in window pixels.
    player: Vec2,
    shake: Vec2,
}

/// Returns a divider for each edge of `cell` whose neighbor is given a width by `width`.
fn dividers(
    cell: &[Edge],
    layout: &Layout,
    width: &impl Fn(usize) -> Option<f32>,
) -> impl Iterator<Item = Divider> {
    cell.iter().zip(cell.iter().cycle().skip(1)).filter_map(|(edge, next)| {
        let ends = [edge.start.as_vec2(), next.start.as_vec2()];
        Some(Divider { ends, width: width(edge.neighbor?)?, color: layout.divider_color })
    })
}
