//! The skinned figure that heroes and raiders share. It faces positive z, as a glTF model does. `clips` animates it.

mod clips;

use std::f32::consts::PI;

use fanlight::{Animation, d3::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::style::{self, SEATS};

/// The name of each bone, the number of its parent, its joint and its tip, and its thickness.
#[rustfmt::skip]
const BONES: [(&str, usize, Vec3, Vec3, f32); 11] = [
    ("Hips",         0, vec3(0.0, 0.9, 0.0),    vec3(0.0, 0.95, 0.0),   0.2),
    ("Chest",        0, vec3(0.0, 1.05, 0.0),   vec3(0.0, 1.27, 0.0),   0.24),
    ("Head",         1, vec3(0.0, 1.5, 0.0),    vec3(0.0, 1.66, 0.0),   0.12),
    ("LeftArm",      1, vec3(0.3, 1.36, 0.0),   vec3(0.33, 1.08, 0.0),  0.09),
    ("LeftForearm",  3, vec3(0.33, 1.08, 0.0),  vec3(0.33, 0.82, 0.0),  0.08),
    ("RightArm",     1, vec3(-0.3, 1.36, 0.0),  vec3(-0.33, 1.08, 0.0), 0.09),
    ("RightForearm", 5, vec3(-0.33, 1.08, 0.0), vec3(-0.33, 0.82, 0.0), 0.08),
    ("LeftThigh",    0, vec3(0.13, 0.85, 0.0),  vec3(0.14, 0.48, 0.0),  0.11),
    ("LeftShin",     7, vec3(0.14, 0.48, 0.0),  vec3(0.14, 0.1, 0.0),   0.1),
    ("RightThigh",   0, vec3(-0.13, 0.85, 0.0), vec3(-0.14, 0.48, 0.0), 0.11),
    ("RightShin",    9, vec3(-0.14, 0.48, 0.0), vec3(-0.14, 0.1, 0.0),  0.1),
];
const HEAD: u16 = 2;
const WEAPON_ARM: u16 = 6;
const LEATHER: Color = Color::hex(0x3a2e28);

/// A shape that one bone carries, with its place in the figure and its color.
type Piece = (u16, Primitive3d, Transform3d, Color);

/// The meshes and the clips, which are made once. Every scene has them as a resource.
#[derive(Clone, Debug)]
pub(crate) struct Figures {
    heroes: Vec<Mesh3d>,
    raider: Mesh3d,
    clips: [(&'static str, Animation); 4],
}

impl Figures {
    pub(crate) fn new() -> Result<Self, GeometryError> {
        let at = |x, y, z| Transform3d::at(vec3(x, y, z));
        let hero = |color| {
            let gear = [
                (HEAD, Primitive3d::Cone(0.3, 0.22), at(0.0, 1.88, 0.0), color),
                (WEAPON_ARM, Primitive3d::Cuboid(vec3(0.1, 0.55, 0.14)), at(-0.33, 0.62, 0.06), LEATHER),
            ];
            skin(color, Color::hex(0xe0a880), LEATHER, &gear)
        };
        let horn = |x: f32| at(x, 1.88, 0.0).with_rotation(Quat::from_rotation_z(-x * 3.0));
        let gear = [
            (HEAD, Primitive3d::Cone(0.06, 0.3), horn(0.16), Color::WHITE),
            (HEAD, Primitive3d::Cone(0.06, 0.3), horn(-0.16), Color::WHITE),
            (WEAPON_ARM, Primitive3d::Cone(0.14, 0.8), at(-0.33, 0.5, 0.0), Color::hex(0x6b4a2c)),
        ];

        Ok(Self {
            heroes: (0..SEATS).map(|seat| hero(style::COLORS[seat])).collect::<Result<_, _>>()?,
            raider: skin(Color::hex(0x8c1f1a), Color::hex(0xd2452f), Color::YELLOW, &gear)?,
            clips: clips::all(),
        })
    }
}

/// Returns a figure's mesh: a capsule for each bone, a head with eyes, and the `gear`.
fn skin(cloth: Color, flesh: Color, eyes: Color, gear: &[Piece]) -> Result<Mesh3d, GeometryError> {
    let limbs = (0..).zip(BONES).map(|(bone, (name, _, joint, tip, radius))| {
        let (along, length) = (tip - joint).normalize_and_length();
        let place =
            Transform3d::at(joint.midpoint(tip)).with_rotation(Quat::from_rotation_arc(Vec3::Y, along));
        let is_bare = name == "Head" || name.ends_with("Forearm");
        let color = if is_bare {
            flesh
        } else if name.ends_with("Shin") || name == "Hips" {
            LEATHER
        } else {
            cloth
        };
        (bone, Primitive3d::Capsule(radius, length + 2.0 * radius), place, color)
    });
    let eye = |x| (HEAD, Primitive3d::Cuboid(Vec3::splat(0.06)), Transform3d::at(vec3(x, 1.68, 0.17)), eyes);
    let head =
        [(HEAD, Primitive3d::Sphere(0.2), Transform3d::at(Vec3::Y * 1.66), flesh), eye(0.08), eye(-0.08)];

    let mut whole = Geometry::default();
    for (bone, shape, place, color) in limbs.chain(head).chain(gear.iter().copied()) {
        let Geometry { positions, normals, triangles, .. } = shape.geometry();
        let first = whole.positions.len() as u32;
        whole.triangles.extend(triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        whole.positions.extend(positions.iter().map(|&point| place.position + place.rotation * point));
        whole.normals.extend(normals.iter().map(|&normal| place.rotation * normal));
        whole.colors.resize(whole.positions.len(), color.to_linear());
        whole.joints.resize(whole.positions.len(), [bone, 0, 0, 0]);
    }
    whole.weights = vec![Vec4::X; whole.positions.len()];
    Mesh3d::new(whole)
}

/// The nodes and components of one figure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Figure {
    pub(crate) model: NodeId,
    animator: Handle<Animator>,
    pub(crate) ragdoll: Handle<Ragdoll>,
}

impl Figure {
    /// Spawns a figure under `root`, facing the root's negative z axis. It is the hero of `seat`, or else a raider.
    pub(crate) fn spawn(scene: &mut Scene3d, root: NodeId, seat: Option<usize>) -> Option<Self> {
        let figures = scene.resource::<Figures>();
        let mesh = seat.map_or(&figures.raider, |seat| &figures.heroes[seat]).clone();
        let animator = Animator::new(figures.clips.clone(), clips::layers());

        let model =
            scene.spawn_node_under(root, Transform3d::default().with_rotation(Quat::from_rotation_y(PI)))?;
        let mut joints = Vec::<(NodeId, Affine3A)>::new();
        for (name, parent, joint, ..) in BONES {
            let (above, to_above) = joints.get(parent).copied().unwrap_or((model, Affine3A::IDENTITY));
            let bone = scene.spawn_node_under(above, to_above.transform_point3(joint))?;
            scene.node_mut(bone)?.set_name(name);
            joints.push((bone, Affine3A::from_translation(-joint)));
        }

        scene.attach(model, Model::new(mesh, Material3d::default()));
        scene.attach(model, Deformer::skin(joints));
        let ragdoll = scene.attach(model, Ragdoll::new(scene, model).ok()?)?;
        Some(Self { model, animator: scene.attach(model, animator)?, ragdoll })
    }

    /// Sets the speed that the legs run at, and the state of the arms: `free`, `aiming` or `striking`.
    pub(crate) fn animate(self, scene: &mut Scene3d, speed: f32, arms: &str) {
        if let Some(animator) = scene.get_mut(self.animator) {
            animator.set("speed", speed);
            if animator.state(1) != Some(arms) {
                animator.fade_to(arms, 0.1).ok();
            }
        }
    }

    /// Lets the figure fall as a ragdoll, with a velocity of `push`.
    pub(crate) fn fall(self, scene: &mut Scene3d, push: Vec3) {
        if let Some(ragdoll) = scene.get_mut(self.ragdoll) {
            ragdoll.go_limp();
            ragdoll.push(push);
        }
    }
}
