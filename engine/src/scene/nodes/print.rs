//! Printing a scene as a tree.

use std::{fmt, mem};

use super::{node::NodeIn, tree::ROOT};
use crate::{scene::SceneIn, spatial::space::Space};

/// The depth beyond which nodes are indented no further, or a long chain would print mostly spaces.
const DEEPEST_INDENT: usize = 32;

/// Prints the scene as a tree, with a line for each node. A run of unnamed leaves that are alike, as a map's fixtures
/// are, shares one line.
///
/// ```text
/// tank #enemy [Body, Health]
/// ├─ turret z=1 [Sprite]
/// │  └─ (unnamed) hidden [Flash]
/// └─ tracks
/// ```
impl<S: Space> fmt::Display for SceneIn<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut path: Vec<u32> = Vec::new();
        let mut alike = 1;
        for index in self.tree.subtree(ROOT).skip(1) {
            if self.tree.next_sibling(index).is_some_and(|next| self.prints_alike(index, next)) {
                alike += 1;
                continue;
            }

            // `path` holds the node's ancestors and then the node. Each below the top level gives a column of the line.
            while path.pop_if(|above| *above != self.tree.parent(index)).is_some() {}
            path.push(index);
            for &step in path.iter().skip(1).take(DEEPEST_INDENT) {
                f.write_str(match (step == index, self.tree.next_sibling(step).is_some()) {
                    (true, true) => "├─ ",
                    (true, false) => "└─ ",
                    (false, true) => "│  ",
                    (false, false) => "   ",
                })?;
            }
            if path.len() > DEEPEST_INDENT + 1 {
                write!(f, "(depth {}) ", path.len() - 1)?;
            }

            if alike > 1 {
                write!(f, "{} of ", mem::replace(&mut alike, 1))?;
            }
            write_node(f, NodeIn { scene: self, index })?;
        }
        Ok(())
    }
}

impl<S: Space> SceneIn<S> {
    /// Whether both nodes are unnamed leaves that print the same line.
    fn prints_alike(&self, first: u32, second: u32) -> bool {
        let line = |index| {
            let node = NodeIn { scene: self, index };
            (node.name().is_empty() && node.children().next().is_none())
                .then(|| fmt::from_fn(|f| write_node(f, node)).to_string())
        };
        line(first).is_some_and(|first| Some(first) == line(second))
    }
}

fn write_node<S: Space>(f: &mut fmt::Formatter<'_>, node: NodeIn<S>) -> fmt::Result {
    // Escaped, so that a name with a line break in it stays on its line.
    write!(f, "{}", if node.name().is_empty() { "(unnamed)" } else { node.name() }.escape_debug())?;
    if !node.tag().is_empty() {
        write!(f, " #{}", node.tag().escape_debug())?;
    }
    if node.z() != 0 {
        write!(f, " z={}", node.z())?;
    }

    let flags =
        [(!node.is_visible(), " hidden"), (!node.is_active(), " inactive"), (node.is_y_sorted(), " y-sort")];
    flags.into_iter().filter(|(on, _)| *on).try_for_each(|(_, flag)| f.write_str(flag))?;

    let types: Vec<_> =
        node.scene.slots_on(node.index).map(|slot| short_name(node.scene.type_in_slot(slot))).collect();
    if types.is_empty() { writeln!(f) } else { writeln!(f, " [{}]", types.join(", ")) }
}

/// Returns a type's name without module paths, and under the alias that games know it by.
fn short_name(full: &str) -> String {
    let pieces = full.split_inclusive(['<', '>', ',', ' ', '(', '[', '&']);
    let name: String = pieces.map(|piece| piece.rsplit("::").next().unwrap_or(piece)).collect();
    name.replace("In<Space2d>", "").replace("In<Space3d>", "3d")
}
