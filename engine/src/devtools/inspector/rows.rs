//! The contents of the inspector's two lists.

use std::iter;

use super::Inspector;
use crate::{
    data::{
        prefab::Instance,
        reflect::{Address, Reflect, Value},
    },
    scene::{NodeId, NodeIn, ObjectId, SceneIn},
    spatial::space::Space,
};

/// Deeper nodes are indented no further.
const DEEPEST: usize = 10;

/// A row in the list of properties: a heading, or the path of a property.
pub(super) enum Field {
    Heading(String),
    Property(String),
}

/// Returns the indentation of a node at `depth`, in characters.
pub(super) fn indent(depth: usize) -> usize {
    2 * depth.min(DEEPEST)
}

impl Inspector {
    /// Iterates depth first over the nodes that are not folded away, with their depths.
    pub(super) fn tree<'a, S: Space>(
        &'a self,
        scene: &'a SceneIn<S>,
    ) -> impl Iterator<Item = (NodeIn<'a, S>, usize)> {
        let mut levels: Vec<Box<dyn Iterator<Item = NodeIn<'a, S>>>> = vec![Box::new(scene.roots())];
        iter::from_fn(move || {
            loop {
                let Some(node) = levels.last_mut()?.next() else {
                    levels.pop();
                    continue;
                };

                let depth = levels.len() - 1;
                if self.unfolded.contains(&node.id()) {
                    levels.push(Box::new(node.children()));
                }
                return Some((node, depth));
            }
        })
    }

    /// Returns the rows for the selected node. Its objects' properties come before its own, since they differ more from
    /// node to node.
    pub(super) fn fields<S: Space>(&self, scene: &SceneIn<S>) -> Vec<Field> {
        let types = scene.types();
        let Some(node) = self.selected.and_then(|node| scene.node(node)) else { return Vec::new() };

        let group = |heading: String, address: Address| {
            let paths = Vec::from_iter(
                address.info(&types).leaves.iter().map(|leaf| Field::Property(address.path_to(&leaf.path))),
            );
            iter::once(Field::Heading(heading)).chain(paths)
        };

        // Registered objects come in the same order as all objects, so the two lists are walked together.
        let mut registered = scene.registered_on(node.id(), &types).peekable();
        let mut fields = Vec::new();
        for object in node.objects() {
            match (registered.next_if(|next| next.0 == object), scene.get_as::<Instance>(object)) {
                (Some((_, info, number)), _) => fields.extend(group(
                    info.name.into(),
                    Address { node: "".into(), object: Some((info.clone(), number)) },
                )),
                (None, Some(instance)) => {
                    let prefab = written(scene, node.id(), Reflect::to_value(instance.prefab()));
                    fields.push(Field::Heading(format!("Instance of {prefab}")));
                    fields.extend(
                        instance
                            .orphans()
                            .into_iter()
                            .map(|orphan| Field::Heading(format!("  no target: {orphan}"))),
                    );
                }
                (None, None) => fields.extend(
                    type_name(scene, object).map(|name| Field::Heading(format!("{name} (not registered)"))),
                ),
            }
        }

        fields.extend(group("Node".into(), Address { node: "".into(), object: None }));
        fields
    }
}

/// Returns the name of an object's type, without its module path and type parameters.
fn type_name<S: Space>(scene: &SceneIn<S>, object: ObjectId) -> Option<&str> {
    scene.type_of(object)?.1.split('<').next()?.rsplit("::").next()
}

/// Returns a node's name, and the type names of its first eight objects.
pub(super) fn label<S: Space>(scene: &SceneIn<S>, node: NodeIn<S>) -> (String, String) {
    let types = Vec::from_iter(node.objects().take(8).filter_map(|object| type_name(scene, object)));
    (node.name().escape_debug().to_string(), types.join(" "))
}

/// Formats `value` as it could be typed for a property of `node`.
pub(super) fn written<S: Space>(scene: &SceneIn<S>, node: NodeId, mut value: Value) -> String {
    value.for_each_atom(&mut |atom| {
        let text = match &*atom {
            Value::Opaque(opaque) => scene.assets().name_of(opaque.address),
            &Value::Node(other) => relative_path(scene, node, other),
            &Value::Object(object) => scene.node(object).and_then(|other| {
                let types = scene.types();
                let (_, info, number) = scene.registered_on(other.id(), &types).find(|it| it.0 == object)?;
                Some(
                    Address {
                        node: relative_path(scene, node, other.id())?.into(),
                        object: Some((info.clone(), number)),
                    }
                    .to_string(),
                )
            }),
            _ => None,
        };
        if let Some(text) = text {
            *atom = text.into();
        }
    });

    value.to_string()
}

/// Returns the path of names from one node to another, or `None` if it would lead down through a node with no name.
fn relative_path<S: Space>(scene: &SceneIn<S>, from: NodeId, to: NodeId) -> Option<String> {
    let [from, to] =
        [from, to].map(|node| Vec::from_iter(scene.node(node).into_iter().flat_map(|node| node.lineage())));
    let shared =
        from.iter().rev().zip(to.iter().rev()).take_while(|(one, other)| one.id() == other.id()).count();

    let down = to.iter().rev().skip(shared).map(|node| Some(node.name()).filter(|name| !name.is_empty()));
    let steps: Vec<_> = iter::repeat_n(Some(".."), from.len() - shared).chain(down).collect::<Option<_>>()?;
    Some(if steps.is_empty() { ".".into() } else { steps.join("/") })
}
