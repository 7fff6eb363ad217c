//! The characters of `samples/stress/src/troupe.rs`.

use bevy::{
    animation::{AnimatedBy, AnimationTargetId, animated_field},
    asset::RenderAssetUsages,
    mesh::{
        Indices, PrimitiveTopology, VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};
use std::f32::consts::TAU;
use workload::Scenario;

use crate::{Palette, place};

const LIMBS: u32 = 5;
const BONES_IN_A_LIMB: u32 = 10;
const BONE_LENGTH: f32 = 0.12;
const HEIGHT: f32 = 1.0;
const SIDES: u32 = 8;
const KEYS: u32 = 30;

fn heading(limb: u32) -> Quat {
    Quat::from_rotation_y(TAU * limb as f32 / LIMBS as f32)
}

fn rest(limb: u32, bone: u32) -> Mat4 {
    Mat4::from_rotation_translation(heading(limb), Vec3::Y * HEIGHT)
        * Mat4::from_translation(Vec3::X * BONE_LENGTH * bone as f32)
}

fn bones() -> impl Iterator<Item = (u32, u32)> {
    (0..LIMBS).flat_map(|limb| (0..BONES_IN_A_LIMB).map(move |bone| (limb, bone)))
}

fn target(limb: u32, bone: u32) -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new(format!("{limb}-{bone}")))
}

fn skin() -> Mesh {
    let (mut positions, mut normals, mut joints, mut indices) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (joint, (limb, bone)) in (0_u16..).zip(bones()) {
        let radius = 0.025 * (BONES_IN_A_LIMB - 1 - bone) as f32;
        let first = positions.len() as u32;
        for side in 0..SIDES {
            let outward = Quat::from_rotation_x(TAU * side as f32 / SIDES as f32) * Vec3::Y;
            positions.push(rest(limb, bone).transform_point3(outward * radius));
            normals.push(heading(limb) * outward);
            joints.push([joint, joint - u16::from(bone > 0), 0, 0]);
            if bone > 0 {
                let [here, next] = [side, (side + 1) % SIDES].map(|side| first + side);
                indices.extend([here - SIDES, next - SIDES, here, next - SIDES, next, here]);
            }
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_WEIGHT,
            vec![[0.5_f32, 0.5, 0.0, 0.0]; positions.len()],
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(joints))
        .with_inserted_indices(Indices::U32(indices))
}

fn wave(axis: Vec3) -> AnimationClip {
    let mut clip = AnimationClip::default();
    for (limb, bone) in bones() {
        let base = if bone == 0 { heading(limb) } else { Quat::IDENTITY };
        let keys = (0..=KEYS).map(|key| key as f32 / KEYS as f32).map(|time| {
            (time, base * Quat::from_axis_angle(axis, 0.3 * (TAU * time + 0.5 * (bone + limb) as f32).sin()))
        });
        let curve = UnevenSampleAutoCurve::new(keys).expect("the keys are in order");
        clip.add_curve_to_target(
            target(limb, bone),
            AnimatableCurve::new(animated_field!(Transform::rotation), curve),
        );
    }
    clip
}

pub fn populate(world: &mut World, scenario: Scenario, palette: &Palette) {
    let mesh = world.resource_mut::<Assets<Mesh>>().add(skin());
    let binds = Vec::from_iter(bones().map(|(limb, bone)| rest(limb, bone).inverse()));
    let inverse_bindposes = world.resource_mut::<Assets<SkinnedMeshInverseBindposes>>().add(binds);
    let clips = [Vec3::Z, Vec3::Y].map(|axis| world.resource_mut::<Assets<AnimationClip>>().add(wave(axis)));
    let (graph, clips) = AnimationGraph::from_clips(clips);
    let graph = world.resource_mut::<Assets<AnimationGraph>>().add(graph);

    for index in 0..scenario.objects {
        let root = place(world, scenario, index, &mesh, palette, 0.02);
        let mut joints = Vec::<Entity>::new();
        for (limb, bone) in bones() {
            let (parent, offset) = match joints.last() {
                Some(&parent) if bone > 0 => (parent, Vec3::X * BONE_LENGTH),
                _ => (root, Vec3::Y * HEIGHT),
            };
            let joint =
                (Transform::from_translation(offset), ChildOf(parent), target(limb, bone), AnimatedBy(root));
            joints.push(world.spawn(joint).id());
        }

        let rowing = (index % 9 + 1) as f32 / 10.0;
        let mut player = AnimationPlayer::default();
        player.play(clips[0]).repeat().set_weight(1.0 - rowing);
        player.play(clips[1]).repeat().set_weight(rowing);
        let skin = SkinnedMesh { inverse_bindposes: inverse_bindposes.clone(), joints };
        world.entity_mut(root).insert((skin, player, AnimationGraphHandle(graph.clone())));
    }
}
