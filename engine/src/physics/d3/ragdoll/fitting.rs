//! Fitting a ragdoll's shapes and limits to a skin.

use fanlight_render::{
    d3::{Aabb, Transform3d},
    glam::{Affine3A, Vec3},
};
use rustc_hash::FxHashMap;

use super::RagdollPart;
use crate::{
    objects::{Deformer, Model},
    scene::{Node3d, NodeId, Scene3d},
    spatial::collision::Collider3d,
};

/// A bone whose vertices span less than this share of the model is part of its parent.
const SMALLEST_PART: f32 = 0.07;
/// The share of a part's vertices that its capsule's radius takes in.
const COVERED: f32 = 0.7;
/// The least that a part weighs, as a share of the heaviest. Joints between very different masses stretch.
const LIGHTEST: f32 = 0.15;
/// The furthest that a knee or an elbow bends from straight, in radians.
const MOST_BEND: f32 = 2.3;
/// The furthest that a hinge wobbles, in radians.
const HINGE_PLAY: f32 = 0.05;

/// A bone of the skin, in the bind pose.
struct Bone<'a> {
    node: Node3d<'a>,
    /// The matrix from the bone's space to the mesh's.
    bind: Affine3A,
    /// The vertices that the bone moves more than any other bone does, in the mesh's space.
    points: Vec<Vec3>,
}

/// The kind of joint that a bone's name suggests.
#[derive(Clone, Copy, PartialEq)]
enum Anatomy {
    Knee,
    Elbow,
    Hip,
    Shoulder,
    Other,
}

/// Returns the bones of the skins on and below `model`, and a part for each that is large enough. Parents come first.
pub(super) fn fit(scene: &Scene3d, model: Node3d) -> (Vec<NodeId>, Vec<RagdollPart>) {
    let mut bones = gather(scene, model);
    let numbers: FxHashMap<_, _> =
        bones.iter().enumerate().map(|(number, bone)| (bone.node.id(), number)).collect();
    let parents = Vec::from_iter(
        bones
            .iter()
            .map(|bone| bone.node.lineage().skip(1).find_map(|node| numbers.get(&node.id()).copied())),
    );

    // Children come last, so a finger's vertices can be handed all the way up to the hand.
    let span = |points: &[Vec3]| Aabb::around(points.iter().copied()).map_or(0.0, |it| it.size().length());
    let whole = span(&Vec::from_iter(bones.iter().flat_map(|bone| bone.points.iter().copied())));
    for number in (0..bones.len()).rev() {
        let is_small = span(&bones[number].points) < SMALLEST_PART * whole;
        if let Some(parent) = parents[number].filter(|_| is_small) {
            let points = std::mem::take(&mut bones[number].points);
            bones[parent].points.extend(points);
        }
    }

    // The topmost bone says how the mesh's space is turned within the model, since a limb may be in any pose.
    let front = bones.first().map_or(Vec3::Z, |top| {
        (top.bind * top.node.world_matrix().inverse() * model.world_matrix()).transform_vector3(Vec3::Z)
    });

    let is_part = |number: &usize| span(&bones[*number].points) > 0.0;
    let mut fitted = Vec::new();
    for number in (0..bones.len()).filter(is_part) {
        let bone = &bones[number];
        let above = std::iter::successors(parents[number], |&above| parents[above]).find(is_part);
        let mut children = (0..bones.len()).filter(|&child| parents[child] == Some(number));
        let only_child = children.next().filter(|_| children.next().is_none());

        let (mut part, volume) = shape(bone, only_child.map(|child| &bones[child]));
        set_limits(&mut part, bone, above.map(|above| &bones[above]), front);
        fitted.push((part, volume));
    }

    let heaviest = fitted.iter().map(|(_, volume)| *volume).fold(0.0, f32::max);
    let parts = fitted
        .into_iter()
        .map(|(part, volume)| RagdollPart { density: (LIGHTEST * heaviest / volume).max(1.0), ..part });
    (bones.iter().map(|bone| bone.node.id()).collect(), parts.collect())
}

/// Returns the bones of the skins on and below `model` in hierarchy order, each with its vertices.
fn gather<'a>(scene: &'a Scene3d, model: Node3d) -> Vec<Bone<'a>> {
    let mut bones = FxHashMap::<NodeId, Bone>::default();

    for node in model.descendants().chain([model]) {
        let Some(skin) = node.get::<Deformer>() else { continue };
        let inverse_bind = |joint: usize| skin.inverse_binds.get(joint).copied().unwrap_or_default();
        for (number, joint) in skin.joints.iter().enumerate() {
            let bind = inverse_bind(number).inverse();
            if let Some(node) = scene.node(*joint).filter(|_| bind.is_finite()) {
                bones.entry(*joint).or_insert(Bone { node, bind, points: Vec::new() });
            }
        }

        for geometry in node.get_all::<Model>().map(|model| model.mesh.geometry()) {
            for ((&position, joints), weights) in
                geometry.positions.iter().zip(&geometry.joints).zip(&geometry.weights)
            {
                // Going through the bone's space lets skins with different bind matrices share one mesh space.
                let joint = usize::from(joints[weights.max_position()]);
                if let Some(bone) = skin.joints.get(joint).and_then(|node| bones.get_mut(node)) {
                    bone.points
                        .push(bone.bind.transform_point3(inverse_bind(joint).transform_point3(position)));
                }
            }
        }
    }

    let mut bones = Vec::from_iter(bones.into_values());
    bones.sort_unstable_by_key(|bone| bone.node.order());
    bones
}

/// Returns a part with a capsule around a bone's vertices and its axis along the bone, and the capsule's volume.
fn shape(bone: &Bone, only_child: Option<&Bone>) -> (RagdollPart, f32) {
    let origin = Vec3::from(bone.bind.translation);
    let center = Aabb::around(bone.points.iter().copied()).unwrap_or_default().center();
    let to_child = only_child.and_then(|child| (Vec3::from(child.bind.translation) - origin).try_normalize());
    let along = to_child.or((center - origin).try_normalize()).unwrap_or(Vec3::Y);

    let places = || bone.points.iter().map(|&point| (point - center).dot(along));
    let ends = [places().fold(0.0, f32::min), places().fold(0.0, f32::max)];
    let mut distances = Vec::from_iter(
        bone.points.iter().map(|&point| (point - center).reject_from_normalized(along).length()),
    );
    distances.sort_unstable_by(f32::total_cmp);

    let length = ends[1] - ends[0];
    let radius = distances[(distances.len() as f32 * COVERED) as usize].max(length / 16.0);
    let middle = center + along * ends[0].midpoint(ends[1]);
    let half = (length / 2.0 - radius).max(0.0);

    let to_bone = bone.bind.inverse();
    let collider =
        Collider3d::capsule(middle - along * half, middle + along * half, radius).transformed(to_bone);
    let part = RagdollPart {
        axis: to_bone.transform_vector3(along).normalize_or(Vec3::Y),
        rest: Transform3d::from_matrix(&bone.bind).rotation,
        ..RagdollPart::new(bone.node.id(), collider)
    };
    (part, radius * radius * (2.0 * half + radius * 4.0 / 3.0))
}

/// Gives a part the limits that its bone's name suggests. `above` is the bone of the part that it hangs from, and `front`
/// is the direction that the model faces in the mesh's space.
fn set_limits(part: &mut RagdollPart, bone: &Bone, above: Option<&Bone>, front: Vec3) {
    let Some(above) = above else { return };
    let anatomy_of = |node: Node3d| Anatomy::of(node.name(), node.parent().map_or("", Node3d::name));

    // A limb may be a row of bones with like names, of which only the first has the joint.
    let anatomy = Some(anatomy_of(bone.node)).filter(|&own| own != anatomy_of(above.node));
    let anatomy = anatomy.unwrap_or(Anatomy::Other);
    match anatomy {
        Anatomy::Other => return,
        Anatomy::Hip => return part.swing = 1.2,
        Anatomy::Shoulder => return part.swing = 1.6,
        Anatomy::Knee | Anatomy::Elbow => {}
    }

    let lower = bone.bind.transform_vector3(part.axis).normalize_or(Vec3::Y);
    let upper = Vec3::from(bone.bind.translation - above.bind.translation).normalize_or(lower);
    let Some(hinge) = upper.cross(if anatomy == Anatomy::Knee { -front } else { front }).try_normalize()
    else {
        return;
    };

    let bend = upper.cross(lower).dot(hinge).atan2(upper.dot(lower));
    part.axis = bone.bind.inverse().transform_vector3(hinge).normalize_or(Vec3::X);
    part.swing = HINGE_PLAY;
    part.twist = [(-bend).min(0.0), (MOST_BEND - bend).max(0.0)];
}

impl Anatomy {
    fn of(name: &str, parent: &str) -> Self {
        let has = |name: &str, words: &[&str]| {
            let letters: String = name.to_lowercase().chars().filter(char::is_ascii_alphabetic).collect();
            words.iter().any(|word| letters.replace("armature", "").contains(word))
        };
        let is_thigh = |name| has(name, &["thigh", "upperleg", "upleg", "legupper"]);

        // Mixamo calls a shin `Leg` and an upper arm `Arm`.
        if has(name, &["knee", "calf", "shin", "lowerleg", "leglower"])
            || (has(name, &["leg"]) && is_thigh(parent) && !is_thigh(name))
        {
            Self::Knee
        } else if has(name, &["elbow", "forearm", "lowerarm", "armlower"]) {
            Self::Elbow
        } else if is_thigh(name) || has(name, &["leg"]) {
            Self::Hip
        } else if has(name, &["arm"]) {
            Self::Shoulder
        } else {
            Self::Other
        }
    }
}
