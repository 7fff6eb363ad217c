//! Turns a dynamic split into the pictures of one frame: a cell for each group of players, and each player's UI.

use std::borrow::Cow;

use fanlight_render::{
    Color, Layers, Mask, PixelRect, Rect,
    glam::{DVec2, UVec2},
    internal::MaskInternal as _,
};

use super::{cast::Cast, state::Split};
use crate::{
    spatial::space::{CellAim, Outlook, Space},
    views::{
        layout::{
            Layout, PerView,
            split::{Cell, Participant, holding_players},
        },
        view::{
            frame::{Divider, ViewFrame},
            pane::ViewIn,
            place::Place,
        },
    },
};

/// Cameras within this many pixels of each other show one picture.
const MERGED: f64 = 0.25;

/// A dynamic split at the moment of one frame. Each list has an item for each view of the cast.
pub(in crate::views::view) struct SplitFrame<'a, S: Space> {
    pub(in crate::views::view) split: Cow<'a, Split>,
    cast: Cast<'a, S>,
    layout: &'a Layout,
    fraction: f32,
    participants: Vec<Participant>,
    /// The center of each camera, in pixels.
    cameras: Vec<DVec2>,
    /// The first of the views that show the same picture. Only that view draws the scene.
    leaders: Vec<usize>,
    cells: Vec<Cell>,
}

impl<'a, S: Space> SplitFrame<'a, S> {
    /// Returns the split in a window of this `size`, or `None` if the views do not split dynamically.
    pub(in crate::views::view) fn new(
        split: &'a Split,
        views: &'a [ViewIn<S>],
        layout: &'a Layout,
        size: UVec2,
        fraction: f32,
    ) -> Option<Self> {
        let cast = Cast::new(views, layout, size, fraction)?;
        let mut split = Cow::Borrowed(split);
        if !split.is_for(&cast, size) {
            split.to_mut().catch_up(views, layout, size);
        }
        if split.members.is_empty() {
            return None;
        }

        let participants =
            Vec::from_iter((0..cast.views.len()).map(|index| cast.participant(index, fraction)));
        let placements = Vec::from_iter(split.members.iter().map(|member| member.placement(fraction)));
        let cameras = Vec::from_iter(placements.iter().map(|it| it.camera * f64::from(cast.camera.zoom)));

        let sees_alike = |first: usize, second: usize| {
            let is_near = cameras[first].distance(cameras[second]) < MERGED && split.fixedness == 0.0;
            is_near && cast.look_alike(first, second, fraction)
        };
        let mut leaders = Vec::new();
        for index in 0..cameras.len() {
            leaders
                .push((0..index).find(|&earlier| sees_alike(earlier, index)).map_or(index, |it| leaders[it]));
        }

        let players =
            Vec::from_iter(participants.iter().zip(&cameras).map(|(it, camera)| it.player - camera));
        let can_give_way = |first: usize, second: usize| {
            let is_one_scene = participants[first].scene == participants[second].scene;
            is_one_scene && leaders[first] != leaders[second] && !layout.has_fixed_dividers
        };
        let planes =
            holding_players(&Vec::from_iter(placements.iter().map(|it| it.plane)), &players, can_give_way);
        let cells = (0..planes.len()).map(|index| Cell::new(&planes, index, cast.window.size)).collect();

        Some(Self { split, cast, layout, fraction, participants, cameras, leaders, cells })
    }

    /// Turns `panes`, which are the players' UI rectangles, into cells followed by the players' HUDs.
    pub(in crate::views::view) fn divide(&self, panes: &mut PerView<ViewFrame<'a, S>>) {
        let mut huds = Vec::new();
        for view_frame in panes.iter_mut() {
            let Some(index) = self.cast.views.iter().position(|view| view.id == view_frame.view.id) else {
                continue;
            };
            let camera = self.camera_of(self.leaders[index]);
            view_frame.dividers.clear();
            if view_frame.shows_hud {
                huds.push(self.hud_frame(view_frame, index, camera));
            }
            self.make_cell(view_frame, index, camera);
        }
        panes.extend(huds);
    }

    /// Keeps an overlay or an inset of a player within the player's cell, even while its rectangle slides.
    pub(in crate::views::view) fn confine(&self, view_frame: &mut ViewFrame<'a, S>) {
        let view = view_frame.view;
        let owner =
            self.cast.views.iter().position(|pane| pane.player.is_some() && pane.player == view.player);
        if let Some(owner) = owner.filter(|_| matches!(view.place, Place::Over | Place::Inset { .. })) {
            view_frame.info.mask = self.mask_within(owner, view_frame.pane);
        }
    }

    /// Returns the views that show the same picture as view number `index`.
    fn group(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.leaders.len()).filter(move |&other| self.leaders[other] == self.leaders[index])
    }

    /// Returns the corners of the box around the cells of a view's group, from the window's center.
    fn shown_by(&self, index: usize) -> [DVec2; 2] {
        let boxes = self.group(index).map(|member| self.cells[member].bounds());
        boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
    }

    /// Returns the camera of a group for the whole window, with the strongest shake of any of its views.
    fn camera_of(&self, leader: usize) -> S::Camera {
        let view = self.cast.views[leader];
        let mut camera = view.blended_camera(self.fraction);
        let shake_of = |view: &ViewIn<S>| {
            view.subject(self.fraction)
                .map(|(_, shake)| shake)
                .or_else(|| Some(view.outlook(self.fraction)?.shake))
        };
        let shakes = self.group(leader).filter_map(|member| shake_of(self.cast.views[member]));
        let shake = shakes.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();

        if let Some(flat) = S::flat(&mut camera) {
            let shown = self.shown_by(leader);
            let confine = |camera| self.participants[leader].confine(camera, shown);
            let rest = self.cameras[leader];
            let center = rest + confine(rest + self.cast.to_pixels(shake)) - confine(rest);
            *flat = self.cast.camera;
            flat.center = (center / f64::from(flat.zoom)).as_vec2();
        } else if let Some(outlook) = view.outlook(self.fraction) {
            camera = self.deep_camera(leader, camera, Outlook { shake, ..outlook });
        }

        camera
    }

    /// Returns a 3D view's camera for the whole window. It looks straight at the players who share its picture, and a shift
    /// of its lens puts them where the split wants them. In a fixed pane, it is the rig's own camera.
    fn deep_camera(&self, index: usize, camera: S::Camera, mut outlook: Outlook) -> S::Camera {
        // A player counts for less as their picture parts from this one, so nothing jumps.
        let mut total = 1.0;
        let mut place = self.participants[index].player;
        for (other, view) in self.cast.views.iter().enumerate().filter(|&(other, _)| other != index) {
            let Some(theirs) = view.outlook(self.fraction) else { continue };
            let weight = 1.0 - self.parting(index, other);
            total += weight;
            place = place.lerp(self.participants[other].player, weight / total);
            outlook.pivot = outlook.pivot.lerp(theirs.pivot, (weight / total) as f32);
            outlook.furthest = outlook.furthest.min(theirs.furthest / weight as f32);
        }

        let window = self.cast.window.size.as_uvec2();
        let place = (place - self.cameras[index]).as_vec2();
        let shared = S::aimed(camera, &CellAim { outlook, place, zoom: self.cast.camera.zoom, window });
        if self.split.fixedness == 0.0 {
            return shared;
        }

        let pane = self.pixels_within(self.cells[index].bounds());
        let own = self.cast.views[index].framed_camera(pane.size(), self.fraction);
        let own =
            S::cropped(own, pane.size(), Rect::from_min_size(-pane.origin().as_vec2(), window.as_vec2()));
        S::blend_cameras(&shared, &own, self.split.fixedness as f32)
    }

    /// Returns the camera that shows in `pane` what the window's `camera` shows there.
    fn camera_for(&self, pane: PixelRect, mut camera: S::Camera) -> S::Camera {
        if let Some(flat) = S::flat(&mut camera) {
            flat.center += (pane.to_rect().center() - self.half_window().as_vec2()) / flat.zoom;
        }

        S::cropped(camera, self.cast.window.size.as_uvec2(), pane.to_rect())
    }

    /// Returns the frame of a view's HUD. Its camera puts the world where the cell has it.
    fn hud_frame(&self, pane: &ViewFrame<'a, S>, index: usize, camera: S::Camera) -> ViewFrame<'a, S> {
        let transparent = Color::TRANSPARENT;
        let mut hud = ViewFrame {
            layers: Layers::NONE,
            background: transparent,
            fade: transparent,
            effects: &[],
            ..pane.clone()
        };
        hud.info.camera = self.camera_for(hud.pane, camera);
        hud.info.mask = self.mask_within(index, hud.pane);
        hud
    }

    /// Makes a view's frame cover the cells of its group, and masks it to them.
    fn make_cell(&self, view_frame: &mut ViewFrame<'a, S>, index: usize, mut camera: S::Camera) {
        let window = self.cast.window.size.as_uvec2();
        view_frame.info.camera = camera;
        view_frame.info.size = window;
        view_frame.info.share = Rect::new(0.0, 0.0, 1.0, 1.0);
        view_frame.shows_hud = false;
        if self.leaders[index] != index {
            view_frame.pane = PixelRect::default();
            return;
        }

        // A 2D view culls by its mask. A 3D view culls by its frustum and has targets of its own, so its pane is kept small.
        view_frame.pane = PixelRect::from_size(window);
        if S::flat(&mut camera).is_none() {
            let pane = self.pixels_within(self.shown_by(index));
            let Rect { min, max } = pane.to_rect();
            view_frame.pane = pane;
            view_frame.info.camera = self.camera_for(pane, camera);
            view_frame.info.size = pane.size();
            view_frame.info.share = Rect { min: min / window.as_vec2(), max: max / window.as_vec2() };
            view_frame.companions.extend(self.group(index).skip(1).map(|member| self.cast.views[member]));
        }

        let center = self.half_window() - view_frame.pane.origin().as_dvec2();
        let members = self.group(index).count();
        let players = self.group(index).map(|member| self.participants[member].player - self.cameras[member]);
        view_frame.info.player = view_frame.info.player.filter(|_| members == 1);
        view_frame.info.subject = (players.sum::<DVec2>() / members as f64 + center).as_vec2();
        if members == self.leaders.len() {
            return;
        }

        let outline = |member: usize| self.cells[member].corners().map(move |corner| corner + center);
        view_frame.info.mask = Some(Mask::new(self.group(index).map(outline)));
        for side in self.group(index).flat_map(|member| self.cells[member].sides()) {
            if let Some(other) = side.neighbor.filter(|&other| self.leaders[other] != index) {
                let width = self.layout.divider_pixels(window) * self.parting(index, other) as f32;
                let ends = side.ends.map(|end| (end + center).as_vec2());
                view_frame.dividers.push(Divider { ends, width, color: self.layout.divider_color });
            }
        }
    }

    /// Returns the pixels whose centers are between two corners, which are measured from the window's center.
    fn pixels_within(&self, corners: [DVec2; 2]) -> PixelRect {
        let [min, max] = corners.map(|corner| corner + self.half_window());
        let [min, max] = [(min - 0.01).round(), (max + 0.01).round()]
            .map(|it| it.clamp(DVec2::ZERO, self.cast.window.size).as_uvec2());
        PixelRect::new(min.x, min.y, max.x.saturating_sub(min.x), max.y.saturating_sub(min.y))
    }

    /// Returns how distinct the pictures of two views are, from 0 to 1. A divider thins out as the pictures merge.
    fn parting(&self, first: usize, second: usize) -> f64 {
        if self.participants[first].scene != self.participants[second].scene {
            return 1.0;
        }
        self.cast.window.parting(self.cameras[first].distance(self.cameras[second])).max(self.split.fixedness)
    }

    /// Returns the part of `pane` that is in the cells of a view's group, or `None` if all of it is.
    fn mask_within(&self, index: usize, pane: PixelRect) -> Option<Mask> {
        let [min, max] = [pane.origin(), pane.end()].map(|corner| corner.as_dvec2() - self.half_window());

        // A pixel belongs to the cell that holds its center.
        let is_foreign = |other: &usize| self.leaders[*other] != self.leaders[index];
        let mut foreign = (0..self.cells.len()).filter(is_foreign);
        foreign.find(|&other| self.cells[other].within(min + 0.5, max - 0.5).area() > 0.0)?;

        let pieces = Vec::from_iter(self.group(index).map(|member| self.cells[member].within(min, max)));
        Some(Mask::new(pieces.iter().map(|piece| piece.corners().map(|corner| corner - min))))
    }

    fn half_window(&self) -> DVec2 {
        self.cast.window.size * 0.5
    }
}
