//! Creating or updating a scene's nodes to match a template.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{
    lost::LostTargets,
    part::PartKey,
    template::{Template, TemplateNode},
};
use crate::{
    base::warning,
    data::reflect::{Link, Properties, Target, TypeInfo, Value},
    scene::{Keep, NodeId, ObjectId, SceneIn},
    spatial::space::Space,
};

/// The live node and objects that correspond to one node of a template. The default corresponds to nothing.
#[derive(Clone, Default)]
pub(super) struct Member {
    pub(super) node: NodeId,
    pub(super) objects: SmallVec<[(PartKey, ObjectId); 2]>,
}

impl Member {
    /// Returns the member's node, or its object in `slot`, if that still exists.
    pub(super) fn target<S: Space>(&self, scene: &SceneIn<S>, slot: Option<PartKey>) -> Option<Target> {
        let target = match slot {
            None => Target::Node(self.node),
            Some(slot) => Target::Object(self.objects.iter().find(|object| object.0 == slot)?.1),
        };
        scene.node(target).map(|_| target)
    }
}

/// Returns `value` with each link replaced by a handle to the member that it leads to, or by `None`.
pub(super) fn resolve<'a, S: Space>(
    scene: &SceneIn<S>,
    (template, members): (&Template, &[Member]),
    value: &'a Value,
) -> Cow<'a, Value> {
    resolve_with(template, value, |number, slot| members[number].target(scene, slot))
}

/// Returns `value` with each link replaced by a handle to what `target` gives for the link's node and object in
/// `template`, or by `None`.
pub(super) fn resolve_with<'a>(
    template: &Template,
    value: &'a Value,
    target: impl Fn(usize, Option<PartKey>) -> Option<Target>,
) -> Cow<'a, Value> {
    let mut value = Cow::Borrowed(value);
    if Link::is_in(&value) {
        Link::replace_in(value.to_mut(), |address| {
            let target = template.locate(address).and_then(|(number, slot)| target(number, slot));
            target.map_or(Value::None, Target::to_value)
        });
    }

    value
}

/// Creates the `members` that do not exist, and brings the others up to date. `nodes` are the nodes of `template`,
/// possibly with an instance's changes applied.
///
/// A new root goes under `parent`, or at the top of the scene if that node does not exist. If `parent` is `None`, the
/// root is left out and its children go at the top.
pub(super) fn build<S: Space>(
    scene: &mut SceneIn<S>,
    template: &Template,
    nodes: &[TemplateNode],
    members: &mut [Member],
    parent: Option<NodeId>,
) {
    let types = scene.types();

    // Properties that are written once every node exists, so that links can be resolved. The flag says whether the
    // target is new.
    let mut later: Vec<(Target, &TypeInfo, &Properties, bool)> = Vec::new();
    let mut pending =
        if parent.is_some() { vec![0] } else { nodes[0].children.iter().rev().copied().collect() };
    while let Some(number) = pending.pop() {
        let TemplateNode { parent: above, children, settings, parts, is_removed: false, .. } = &nodes[number]
        else {
            continue;
        };
        pending.extend(children.iter().rev());

        let above = above.map_or(parent.unwrap_or_default(), |above| members[above].node);
        let member = &mut members[number];
        let existing = scene.node(member.node).map(|node| node.parent().map(|it| it.id()));

        match existing {
            None => {
                let place = S::Transform::default();
                member.node = scene.spawn_node_under(above, place).unwrap_or_else(|| scene.spawn_node(place));
                settings.iter().for_each(|(leaf, value)| {
                    write(scene, &types.node, Target::Node(member.node), *leaf, value)
                });
            }
            Some(now) => {
                if number != 0 && now != Some(above) {
                    scene
                        .set_parent(member.node, above, Keep::Local)
                        .expect("its new parent has been put in place first");
                }

                later.push((Target::Node(member.node), &types.node, settings, false));
            }
        }

        for part in parts {
            if let Some(target) = member.target(scene, Some(part.slot())) {
                later.push((target, &part.info, &part.properties, false));
            } else if let Some(object) =
                part.info.attach(scene, member.node, part.properties.iter().filter(|it| !Link::is_in(&it.1)))
            {
                member.objects.push((part.slot(), object));
                later.push((Target::Object(object), &part.info, &part.properties, true));
            }
        }
    }

    for (target, info, properties, is_new) in later {
        // Writing a field may reset the fields after it, so a new object is written again from its first link on.
        let waiting =
            &properties[properties.iter().position(|it| Link::is_in(&it.1)).unwrap_or(properties.len())..];
        for leaf in 0..info.leaves.len() {
            let value = info.value_in(properties, leaf);
            if !is_new || waiting.iter().any(|property| property.0 == leaf) {
                let value = resolve(scene, (template, members), value);
                // An equal value is not written, because a setter may reset running state.
                if LostTargets::read(scene, info, target, leaf).is_none_or(|present| !present.is_same(&value))
                {
                    write(scene, info, target, leaf, &value);
                }
            }
        }
    }
}

/// Writes a property, and logs a warning if the target refuses the value.
pub(super) fn write<S: Space>(
    scene: &mut SceneIn<S>,
    info: &TypeInfo,
    target: Target,
    leaf: usize,
    value: &Value,
) {
    if let Err(cause) = info.write(scene, target, leaf, value) {
        warning!("{}.{} is left as it is: {cause}", info.name, info.leaves[leaf].path);
    }
}
