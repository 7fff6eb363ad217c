//! The panes that orbit a model, and their controls.

use std::f32::consts::TAU;

use fanlight::{AnimationPlayer, d3::*, prelude::*, render::glam::EulerRot};

use crate::{
    clips,
    files::name_of,
    flags::Flags,
    panes::{Drag, ZOOM_STEP, notches, write_caption},
    subject::BACKGROUND,
};

/// How fast an arrow key turns the camera, in radians a second.
const KEY_TURN: f32 = 2.0;
/// How far dragging turns the camera, in radians a pixel.
const DRAG_TURN: f32 = 0.008;

/// Opens the panes, spaced evenly around the model, and adds the step that moves their cameras.
pub(crate) fn open(game: &mut Game3d, flags: &Flags, root: NodeId, camera: Camera3d, bounds: Aabb) {
    game.layout = Layout::auto().with_dividers(3.0, Color::BLACK);

    let middle = game.scene.spawn_node(bounds.center());
    let (yaw, pitch, _) = camera.rotation.to_euler(EulerRot::YXZ);
    let home = |(index, pane): (usize, PixelRect)| {
        let turn = TAU * index as f32 / f32::from(flags.views);
        let mut turned = camera;
        turned.rotation = Quat::from_rotation_y(turn) * camera.rotation;
        Rig3d::orbit(turned.framing(bounds, pane.size()).position.distance(bounds.center()), -pitch)
            .with_yaw(yaw + turn)
    };
    let homes = Vec::from_iter(
        game.layout.panes(flags.views.into(), flags.options.size).into_iter().enumerate().map(home),
    );

    for &rig in &homes {
        let title = name_of(&flags.file);
        let caption = move |scene: &Scene3d, list: &mut DrawList| {
            let playing =
                Vec::from_iter(scene.iter::<AnimationPlayer>().filter_map(|(_, player)| player.clip()));
            let summary =
                if playing.len() > 1 { format!("{} clips", playing.len()) } else { playing.concat() };
            write_caption(list, &format!("{title}  {summary}"));
        };
        game.views.push(
            View3d::new(camera).following(middle).with_rig(rig).with_background(BACKGROUND).with_hud(caption),
        );
    }

    let mut drag = Drag::default();
    game.add_step(Phase::Step, move |game| {
        let dragged = drag.update(game.scene.mouse());
        let keys = game.scene.keyboard();
        let rig = &mut game.views[drag.pane].rig;
        let home = homes[drag.pane];

        rig.turn(
            -dragged * DRAG_TURN
                - keys.direction([Key::Up, Key::Left, Key::Down, Key::Right]) * KEY_TURN * game.scene.dt(),
        );
        rig.distance = (rig.distance / ZOOM_STEP.powi(notches(game.scene.mouse(), keys)))
            .clamp(home.distance / 50.0, home.distance * 20.0);

        if keys.pressed(Key::Home) {
            rig.yaw = home.yaw;
            rig.pitch = home.pitch;
            rig.distance = home.distance;
        }

        if keys.pressed(Key::Escape) {
            game.quit();
        } else if keys.pressed(Key::Tab) {
            play_next_clip(&mut game.scene, root);
        }
    });
}

/// Plays the model's next clip by name, or the first after the last.
fn play_next_clip(scene: &mut Scene3d, root: NodeId) -> Option<()> {
    let player = scene.node(root)?.get::<AnimationPlayer>()?;
    let mut names = player.clips().keys();
    let next = names.clone().find(|name| Some(name.as_str()) > player.clip()).or(names.next())?.clone();
    clips::play(scene, root, Some(&next), 0.0).ok()
}
