//! The panes around a model, and moving them.

use std::f32::consts::TAU;

use fanlight::{AnimationPlayer, d3::*, prelude::*, render::glam::EulerRot};

use crate::{
    Flags, model, name_of,
    panes::{Grip, ZOOM_STEP, notches, write_caption},
    subject::GROUND,
};

/// In radians for a second of an arrow key, and for a pixel of dragging.
const KEY_TURN: f32 = 2.0;
const DRAG_TURN: f32 = 0.008;

/// The panes look from all round it.
pub(crate) fn open(game: &mut Game3d, flags: &Flags, root: NodeId, camera: Camera3d, bounds: Aabb) {
    game.layout = Layout::auto().with_dividers(3.0, Color::BLACK);
    let (middle, (yaw, pitch, _)) =
        (game.scene.spawn_node(bounds.center()), camera.rotation.to_euler(EulerRot::YXZ));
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
            let clips =
                Vec::from_iter(scene.iter::<AnimationPlayer>().filter_map(|(_, player)| player.clip()));
            write_caption(
                list,
                &format!(
                    "{title}  {}",
                    if clips.len() > 1 { format!("{} clips", clips.len()) } else { clips.concat() }
                ),
            );
        };
        game.views.push(
            View3d::new(camera).following(middle).with_rig(rig).with_background(GROUND).with_hud(caption),
        );
    }

    let mut grip = Grip::default();
    game.add_step(Phase::Step, move |game| {
        let (dragged, keys) = (grip.drag(game.scene.mouse()), game.scene.keyboard());
        let (rig, home) = (&mut game.views[grip.pane].rig, homes[grip.pane]);
        rig.turn(
            -dragged * DRAG_TURN
                - keys.direction([Key::Up, Key::Left, Key::Down, Key::Right]) * KEY_TURN * game.scene.dt(),
        );
        rig.distance = (rig.distance / ZOOM_STEP.powi(notches(game.scene.mouse(), keys)))
            .clamp(home.distance / 50.0, home.distance * 20.0);
        if keys.pressed(Key::Home) {
            (rig.yaw, rig.pitch, rig.distance) = (home.yaw, home.pitch, home.distance);
        }
        if keys.pressed(Key::Escape) {
            game.quit();
        } else if keys.pressed(Key::Tab) {
            play_next_clip(&mut game.scene, root);
        }
    });
}

fn play_next_clip(scene: &mut Scene3d, root: NodeId) -> Option<()> {
    let player = scene.node(root)?.get::<AnimationPlayer>()?;
    let mut names = player.clips().keys();
    let next = names.clone().find(|name| Some(name.as_str()) > player.clip()).or(names.next())?.clone();
    model::play(scene, root, Some(&next), 0.0).ok()
}
