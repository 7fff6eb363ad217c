//! What a node holds besides its links and its pose, and how settings pass down to its subtree.

use super::{SceneIn, arena::NONE};
use crate::{Layers, space::Space};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Life {
    Alive,
    /// Destroyed during this tick.
    Doomed,
    /// Its objects' `on_destroy` hooks have been started.
    Mourned,
}

#[derive(Clone, Copy)]
pub(super) struct NodeData {
    pub(super) first_object: u32,
    pub(super) last_object: u32,
    /// The tick it was spawned in. Until the next, it has no earlier transform to blend from.
    pub(super) born: u32,
    pub(super) life: Life,
    pub(super) culled: bool,
    pub(super) saved: bool,
    /// Whether it may have a name, a tag, a level of detail or parallax, which are kept apart since few nodes do.
    pub(super) has_extras: bool,
    pub(super) local: Settings,
    pub(super) effective: Effective,
}

impl NodeData {
    pub(super) fn new(born: u32) -> Self {
        Self {
            first_object: NONE,
            last_object: NONE,
            born,
            life: Life::Alive,
            culled: true,
            saved: true,
            has_extras: false,
            local: Settings {
                layers: Layers::DEFAULT,
                has_layers: false,
                z: 0,
                visible: true,
                active: true,
                y_sort: false,
            },
            effective: Effective {
                layers: Layers::DEFAULT,
                y_group: NONE,
                level: NONE,
                parallax: NONE,
                z: 0,
                visible: true,
                active: true,
            },
        }
    }
}

/// What has been set on the node itself.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub(super) layers: Layers,
    pub(super) has_layers: bool,
    pub(super) z: i16,
    pub(super) visible: bool,
    pub(super) active: bool,
    pub(super) y_sort: bool,
}

/// What holds for the node, given its ancestors. It is always current.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Effective {
    pub(super) layers: Layers,
    /// The outermost node, itself included, that asks for y-sorting, or `NONE`.
    pub(super) y_group: u32,
    /// The nearest node, itself included, whose parent has a level of detail, or `NONE`.
    pub(super) level: u32,
    /// The nearest node, itself included, that has a parallax factor, or `NONE`.
    pub(super) parallax: u32,
    pub(super) z: i16,
    pub(super) visible: bool,
    pub(super) active: bool,
}

impl<S: Space> SceneIn<S> {
    /// Brings the effective settings of `top`'s subtree up to date, going only as deep as they change.
    pub(super) fn inherit(&mut self, top: u32) {
        let mut next = Some(top);
        while let Some(node) = next {
            let effective = self.effective_of(node);
            let changed = effective != self.nodes[node].effective;
            if changed {
                self.nodes[node].effective = effective;
                self.for_slots_on(node, Self::copy_settings_to_slot);
            }
            next = self.tree.next_in(top, node, changed);
        }
    }

    pub(super) fn copy_settings_to_slot(&mut self, index: u32) {
        let slot = &mut self.slots[index];
        let Effective { layers, y_group, level, parallax, z, visible, active } =
            self.nodes[slot.node].effective;
        slot.layers = if visible { layers } else { Layers::NONE };
        slot.special = y_group != NONE || level != NONE || parallax != NONE;
        slot.z = z;
        if slot.active != active {
            slot.active = active;
            self.stores[usize::from(slot.store)].disturbed = true;
            self.pending.stirred.push(index);
            self.wake_slot(index);
        }
    }

    fn effective_of(&self, node: u32) -> Effective {
        let (local, parent) = (self.nodes[node].local, self.tree.parent(node));
        let above = self.nodes[parent].effective;
        Effective {
            layers: if local.has_layers { local.layers } else { above.layers },
            y_group: if above.y_group == NONE && local.y_sort { node } else { above.y_group },
            level: if self.detail_of(parent).is_some() { node } else { above.level },
            parallax: if self.nodes[node].has_extras && self.parallax.contains_key(&node) {
                node
            } else {
                above.parallax
            },
            z: above.z.saturating_add(local.z),
            visible: above.visible && local.visible,
            active: above.active && local.active,
        }
    }
}
