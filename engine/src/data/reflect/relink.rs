//! Replaces the handles in the properties of objects that have moved to another scene.

use std::iter;

use super::{target::Target, value::Value};
use crate::{
    scene::{Moved, SceneIn},
    spatial::space::Space,
};

impl Target {
    /// Returns the handle that the target has after a move.
    pub(crate) fn after(self, moved: &Moved) -> Self {
        match self {
            Self::Node(node) => Self::Node(moved.node(node)),
            Self::Object(object) => Self::Object(moved.object(object)),
        }
    }
}

impl<S: Space> SceneIn<S> {
    /// Gives each property of the objects that have just arrived the new form of any handle that it holds.
    pub(crate) fn relink_properties(&mut self, moved: &Moved) {
        let Some(root) = self.node(moved.root()) else { return };
        let objects =
            Vec::from_iter(iter::once(root).chain(root.descendants()).flat_map(|node| node.objects()));

        let types = self.types();
        for object in objects {
            let Some(info) = self.type_of(object).and_then(|(id, _)| types.of(id)) else { continue };
            let target = Target::Object(object);
            for leaf in 0..info.leaves.len() {
                let Some(mut value) = info.read_keeping(self, target, leaf, |_| true) else { continue };
                if replace_handles(&mut value, moved) {
                    // The value has the form that the property gave it, so it cannot be refused.
                    info.write(self, target, leaf, &value).ok();
                }
            }
        }
    }
}

/// Replaces each handle in `value` that has moved, and returns whether there was any.
fn replace_handles(value: &mut Value, moved: &Moved) -> bool {
    let mut has_changed = false;
    value.for_each_atom(&mut |atom| {
        if let Some(old) = Target::of(atom).filter(|old| old.after(moved) != *old) {
            *atom = old.after(moved).to_value();
            has_changed = true;
        }
    });
    has_changed
}
