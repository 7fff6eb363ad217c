//! The views: each driver has a chase camera, a rear-view mirror and a HUD.
//!
//! This folder may use any module but `screens`.

pub(crate) mod hud;

use std::f32::consts::PI;

use fanlight::{ThreePanes, d3::*, prelude::*};

use crate::{
    car::{Car, tag_layer},
    looks,
    referee::{Referee, Stage},
    style,
};

pub(crate) const LENS: Lens = Lens::perspective(1.05).with_range(0.3, 340.0);
/// The mirror's width and height, as shares of the pane's shorter side.
const MIRROR: Vec2 = vec2(0.52, 0.15);

/// Sets the layout, and adds a step that shakes every camera at a goal.
pub(crate) fn arrange(game: &mut Game3d) {
    game.layout =
        Layout::auto().with_three(ThreePanes::OneLarge).with_dividers(3.0, style::NIGHT).with_glide(0.3);
    game.add_step(Phase::Late, shake_at_goal);
}

/// Shakes every camera in the tick of a goal.
pub(crate) fn shake_at_goal(game: &mut Game3d) {
    if let Referee { stage: Stage::Goal(_), seconds: 0.0, .. } = game.scene.resource() {
        for view in &mut game.views {
            view.rig.shake(0.25, 0.6);
        }
    }
}

/// Adds the chase view and the mirror that follow `car`.
pub(crate) fn welcome(game: &mut Game3d, car: Handle<Car>, seat: usize) {
    let camera = Camera3d::default().with_lens(LENS);
    let chase = View3d::new(camera.with_ambient_occlusion(0.9))
        .with_rig(Rig3d::chase(6.5, 0.22).with_offset(Vec3::Y * 2.0).with_fading(Layers::DEFAULT))
        .with_effect(looks::bloom())
        .with_layers(!tag_layer(seat));

    let lens =
        Lens::perspective(0.42).with_range(LENS.near, LENS.far).with_fit(Fit::Width, MIRROR.x / MIRROR.y);
    let mirror = View3d::new(camera.with_lens(lens).mirrored())
        .with_rig(Rig3d::default().with_offset(vec3(0.0, 1.6, 1.2)).with_yaw(PI))
        .with_layers(Layers::DEFAULT)
        .with_place(Place::Inset { anchor: vec2(0.5, 0.0), size: MIRROR });

    let views = [chase.with_hud(hud::draw), mirror];
    game.views.extend(views.map(|view| view.following(car).with_player(seat)));
}
