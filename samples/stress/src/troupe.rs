//! The `troupe` scene: skinned characters that each blend two clips. A character is a starfish of 50 bones.

use std::f32::consts::TAU;

use fanlight::{Animation, AnimatorLayer, Ease, Motion, Repeat, d3::*, prelude::*};

use crate::{plain, scenario::Scenario};

const LIMBS: u32 = 5;
const BONES_IN_A_LIMB: u32 = 10;
const BONE_LENGTH: f32 = 0.12;
/// The height of the point at which the limbs meet.
const HEIGHT: f32 = 1.0;
/// The number of vertices around a limb.
const SIDES: u32 = 8;
/// The number of intervals between the keys of a clip, which lasts a second.
const KEYS: u32 = 30;

fn heading(limb: u32) -> Quat {
    Quat::from_rotation_y(TAU * limb as f32 / LIMBS as f32)
}

/// Returns the transform from a bone to its character, at rest.
fn rest(limb: u32, bone: u32) -> Affine3A {
    Affine3A::from_rotation_translation(heading(limb), Vec3::Y * HEIGHT)
        * Affine3A::from_translation(Vec3::X * BONE_LENGTH * bone as f32)
}

/// Returns the limb and the place in that limb of every bone.
fn bones() -> impl Iterator<Item = (u32, u32)> {
    (0..LIMBS).flat_map(|limb| (0..BONES_IN_A_LIMB).map(move |bone| (limb, bone)))
}

/// Returns the mesh, which has a ring of vertices at the start of each bone.
fn skin() -> Result<Mesh3d, GeometryError> {
    let mut geometry = Geometry::default();
    for (joint, (limb, bone)) in (0_u16..).zip(bones()) {
        let radius = 0.025 * (BONES_IN_A_LIMB - 1 - bone) as f32;
        let first = geometry.positions.len() as u32;
        for side in 0..SIDES {
            let outward = Quat::from_rotation_x(TAU * side as f32 / SIDES as f32) * Vec3::Y;
            geometry.positions.push(rest(limb, bone).transform_point3(outward * radius));
            geometry.normals.push(heading(limb) * outward);
            geometry.joints.push([joint, joint - u16::from(bone > 0), 0, 0]);
            geometry.weights.push(Vec4::new(0.5, 0.5, 0.0, 0.0));

            if bone > 0 {
                let [here, next] = [side, (side + 1) % SIDES].map(|side| first + side);
                geometry.triangles.extend([[here - SIDES, next - SIDES, here], [next - SIDES, next, here]]);
            }
        }
    }
    Mesh3d::new(geometry)
}

/// Returns a clip in which a wave runs along every limb, and bends it about `axis`.
fn wave(axis: Vec3) -> Animation {
    bones().fold(Animation::default().with_repeat(Repeat::Loop), |clip, (limb, bone)| {
        let path = Vec::from_iter((0..=bone).map(|bone| format!("{limb}-{bone}"))).join("/");
        let base = if bone == 0 { heading(limb) } else { Quat::IDENTITY };
        let keys = (0..=KEYS).map(|key| key as f32 / KEYS as f32).map(|time| {
            (time, base * Quat::from_axis_angle(axis, 0.3 * (TAU * time + 0.5 * (bone + limb) as f32).sin()))
        });
        clip.with_track(format!("{path}:rotation"), Ease::Linear, keys)
    })
}

/// Fills `game` with the scenario's characters, lights and views.
pub(crate) fn populate(game: &mut Game3d, scenario: Scenario) -> GameResult {
    let scene = &mut game.scene;
    let model = Model::new(skin()?, Material3d::default());
    let clips = AnimationPlayer::default().with_clip("flap", wave(Vec3::Z)).with_clip("row", wave(Vec3::Y));
    let blend = Motion::Axis("rowing".into(), vec![(0.0, "flap".into()), (1.0, "row".into())]);
    let layer = AnimatorLayer::default().with_state("swimming", blend);

    for index in 0..scenario.objects {
        let root = plain::place(scene, scenario, index, model.clone(), 0.02);
        let mut joints = Vec::<(NodeId, Affine3A)>::new();
        for (limb, bone) in bones() {
            let node = match joints.last() {
                Some(&(parent, _)) if bone > 0 => scene.spawn_node_under(parent, Vec3::X * BONE_LENGTH),
                _ => scene.spawn_node_under(root, Vec3::Y * HEIGHT),
            };
            let node = node.ok_or("a bone has no parent")?;
            scene.node_mut(node).ok_or("a bone has no node")?.set_name(&format!("{limb}-{bone}"));
            joints.push((node, rest(limb, bone).inverse()));
        }
        scene.attach(root, Deformer::skin(joints));

        let mut animator = Animator::from_player(&clips, [layer.clone()]);
        animator.set("rowing", (index % 9 + 1) as f32 / 10.0);
        scene.attach(root, animator);
    }

    plain::lay_out(game, scenario, move |view, tick| {
        let here = scenario.camera(view, tick);
        Camera3d::at(vec3(here.x, 10.0, here.y)).looking_at(vec3(0.5, 0.0, 0.5) * scenario.side)
    });
    Ok(())
}
