//! The data of a node besides its links and its pose, and how settings are inherited by its subtree.

use fanlight_render::Layers;

use crate::{
    scene::{SceneIn, storage::arena::NONE},
    spatial::space::Space,
};

/// The stage of a node's life.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::scene) enum Life {
    Alive,
    /// Destroyed during this tick.
    Destroyed,
    /// Destroyed, and the `on_destroy` hooks of the node's objects have been started.
    DestroyHooksStarted,
}

#[derive(Clone, Copy)]
pub(in crate::scene) struct NodeData {
    /// The slots at the two ends of the node's list of objects, or `NONE`.
    pub(in crate::scene) first_object: u32,
    pub(in crate::scene) last_object: u32,
    /// The tick that the node was spawned in. Until the next, it has no earlier transform to blend from.
    pub(in crate::scene) spawn_tick: u32,
    pub(in crate::scene) life: Life,
    pub(in crate::scene) culled: bool,
    pub(in crate::scene) saved: bool,
    /// Whether the node may have a name, a tag, a level of detail or parallax. Few do, so those are kept in maps.
    pub(in crate::scene) has_extras: bool,
    pub(in crate::scene) local: Settings,
    pub(in crate::scene) effective: Effective,
}

impl NodeData {
    pub(in crate::scene) fn new(spawn_tick: u32) -> Self {
        Self {
            first_object: NONE,
            last_object: NONE,
            spawn_tick,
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

/// The settings made on a node itself.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::scene) struct Settings {
    pub(in crate::scene) layers: Layers,
    pub(in crate::scene) has_layers: bool,
    pub(in crate::scene) z: i16,
    pub(in crate::scene) visible: bool,
    pub(in crate::scene) active: bool,
    pub(in crate::scene) y_sort: bool,
}

/// The settings that hold for a node, given its ancestors'. They are always current.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::scene) struct Effective {
    pub(in crate::scene) layers: Layers,
    /// The outermost node, itself included, that asks for y-sorting, or `NONE`.
    pub(in crate::scene) y_group: u32,
    /// The nearest node, itself included, whose parent has a level of detail, or `NONE`.
    pub(in crate::scene) level: u32,
    /// The nearest node, itself included, that has a parallax factor, or `NONE`.
    pub(in crate::scene) parallax: u32,
    pub(in crate::scene) z: i16,
    pub(in crate::scene) visible: bool,
    pub(in crate::scene) active: bool,
}

impl<S: Space> SceneIn<S> {
    /// Brings the effective settings of `top`'s subtree up to date, going only as deep as they change.
    pub(in crate::scene) fn inherit(&mut self, top: u32) {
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

    /// Copies a node's effective settings to the slot of one of its objects.
    pub(in crate::scene) fn copy_settings_to_slot(&mut self, index: u32) {
        let slot = &mut self.slots[index];
        let Effective { layers, y_group, level, parallax, z, visible, active } =
            self.nodes[slot.node].effective;
        slot.layers = if visible { layers } else { Layers::NONE };
        slot.special = y_group != NONE || level != NONE || parallax != NONE;
        slot.z = z;

        if slot.active != active {
            slot.active = active;
            self.stores[usize::from(slot.store)].has_stale_rows = true;
            self.pending.activity_changed.push(index);
            self.wake_slot(index);
        }
    }

    /// Computes a node's effective settings from its own and its parent's.
    fn effective_of(&self, node: u32) -> Effective {
        let local = self.nodes[node].local;
        let parent = self.tree.parent(node);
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
