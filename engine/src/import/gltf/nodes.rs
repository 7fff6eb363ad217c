//! Imports the node tree of a model's scene.

use fanlight_render::{
    d3::Transform3d,
    glam::{Affine3A, Mat4, Quat, Vec3, Vec4},
};
use gltf::json::{Index, Node, Root};
use rustc_hash::FxHashSet;

use super::{Fallible, item, within};
use crate::data::reflect::Value;

/// The imported form of each of the file's nodes, by index, or `None` for a node that is not in the scene.
pub(super) struct Hierarchy(Vec<Option<PlacedNode>>);

#[derive(Clone)]
pub(super) struct PlacedNode {
    /// The node's number in the import.
    pub(super) number: usize,
    /// The node's transform in the model's space, before any animation.
    pub(super) world: Affine3A,
    name: String,
    parent: Option<usize>,
}

impl Hierarchy {
    /// Adds the nodes of the file's chosen scene, or else of its first, or else all of them.
    ///
    /// `add_node` takes the number of a node's parent, the node's name and its settings, and returns its number.
    pub(super) fn new(
        root: &Root,
        mut add_node: impl FnMut(usize, &str, [(&str, Value); 4]) -> Result<usize, String>,
    ) -> Fallible<Self> {
        let parents = parents(root)?;
        let scene =
            root.scene.map(|scene| item(&root.scenes, scene, "scene")).transpose()?.or(root.scenes.first());
        let orphans =
            (0..).zip(&parents).filter(|(_, parent)| parent.is_none()).map(|(node, _)| Index::new(node));
        let tops = scene.map_or_else(|| orphans.collect(), |scene| scene.nodes.clone());

        let mut all = vec![None::<PlacedNode>; root.nodes.len()];
        let mut names = FxHashSet::default();
        let mut pending = Vec::from_iter(tops.into_iter().rev().map(|node| (node, None::<usize>)));
        while let Some((index, parent)) = pending.pop() {
            let node = item(&root.nodes, index, "node")?;
            // A node at the top may have a parent that is in no scene, as in Kenney's models.
            if all[index.value()].is_some() {
                return Err(format!("node {index} is in its scene twice").into());
            }

            let (above, world) = parent
                .and_then(|it| all[it].as_ref())
                .map_or((0, Affine3A::IDENTITY), |it| (it.number, it.world));
            let transform = transform(node).map_err(within("node", index.value()))?;
            let name = name(node, index, |name| names.insert((parent, name.to_owned())));

            let Transform3d { position, rotation, scale, skew } = transform;
            let settings = [
                ("position", position.into()),
                ("rotation", rotation.into()),
                ("scale", scale.into()),
                ("skew", skew.into()),
            ];
            let number = add_node(above, &name, settings)?;

            all[index.value()] = Some(PlacedNode { number, world: world * transform.matrix(), name, parent });
            pending.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(index.value()))));
        }
        Ok(Self(all))
    }

    pub(super) fn get(&self, node: usize) -> Option<&PlacedNode> {
        self.0.get(node)?.as_ref()
    }

    /// Returns the path of names that leads from the prefab's root to `node`.
    pub(super) fn path(&self, node: &PlacedNode) -> String {
        let mut names =
            Vec::from_iter(std::iter::successors(Some(node), |it| self.get(it.parent?)).map(|it| &*it.name));
        names.reverse();
        names.join("/")
    }
}

/// Returns the parent of each node. Fails if the nodes form a cycle, or a node has several parents.
fn parents(root: &Root) -> Fallible<Vec<Option<usize>>> {
    let mut parents = vec![None; root.nodes.len()];
    let mut shared = None;
    for (parent, node) in root.nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            item(&root.nodes, child, "child").map_err(within("node", parent))?;
            if parents[child.value()].replace(parent).is_some() {
                shared = shared.or(Some(child));
            }
        }
    }

    // Nodes that no remaining node has as a child are taken away until only cycles, and what hangs from them, are left.
    let mut counts = vec![0; root.nodes.len()];
    for child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        counts[child.value()] += 1;
    }
    let mut free = Vec::from_iter((0..counts.len()).filter(|&node| counts[node] == 0));
    while let Some(node) = free.pop() {
        for child in root.nodes[node].children.iter().flatten() {
            counts[child.value()] -= 1;
            if counts[child.value()] == 0 {
                free.push(child.value());
            }
        }
    }

    match (counts.iter().position(|&count| count > 0), shared) {
        (Some(node), _) => Err(format!("its nodes form a cycle, at or above node {node}").into()),
        (None, Some(node)) => Err(format!("node {node} has more than one parent").into()),
        (None, None) => Ok(parents),
    }
}

fn transform(node: &Node) -> Fallible<Transform3d> {
    let transform = match node.matrix {
        Some(matrix) => Transform3d::from_matrix(&Affine3A::from_mat4(Mat4::from_cols_array(&matrix))),
        None => Transform3d::at(node.translation.unwrap_or_default().into())
            .with_rotation(
                node.rotation
                    .and_then(|it| Vec4::from(it.0).try_normalize())
                    .map_or(Quat::IDENTITY, Quat::from_vec4),
            )
            .with_scale(node.scale.map_or(Vec3::ONE, Vec3::from)),
    };

    // glTF ignores the transform of a skinned mesh's own node, but the engine draws nothing on a node whose scale is
    // zero.
    let is_collapsed_skin = node.skin.is_some()
        && node.children.is_none()
        && !transform.matrix().matrix3.determinant().is_normal();
    match transform.matrix().is_finite() {
        true => Ok(if is_collapsed_skin { Transform3d::at(transform.position) } else { transform }),
        false => Err("its transform is not finite".into()),
    }
}

/// Returns a name for `node` that a path can hold and that no sibling has, since animations find nodes by path. `claim`
/// reserves a name, and returns whether the name was free.
fn name(node: &Node, index: Index<Node>, mut claim: impl FnMut(&str) -> bool) -> String {
    let given = node.name.as_deref().filter(|name| !matches!(*name, "" | "." | ".."));
    let mut name = given.map_or_else(|| format!("node {index}"), |name| name.replace('/', "_"));
    while !claim(&name) {
        name += &format!(" {index}");
    }
    name
}
