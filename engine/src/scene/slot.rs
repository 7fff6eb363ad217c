use crate::Layers;

/// How far through its life an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// Spawned during this tick.
    Fresh,
    /// `on_add` has run.
    Added,
    /// Destroyed during this tick, with `on_destroy` still to run.
    Leaving,
    /// Destroyed, and owed no hook.
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rest {
    Awake,
    /// It will fall asleep when this tick ends.
    Drowsy,
    Asleep,
}

/// The fixed address of an object, whose row moves. Handles and the index refer to slots.
///
/// It repeats what drawing needs from the object's node, so that culling need not visit the node. That comes first,
/// as a `Visible` has it, to be copied whole.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Slot {
    /// The node's place in hierarchy order.
    pub(super) order: u64,
    pub(super) row: u32,
    /// The node's pose, or `NONE` at the identity.
    pub(super) pose: u32,
    pub(super) store: u16,
    pub(super) z: i16,
    /// The node's effective layers, or none while it is not visible.
    pub(super) layers: Layers,
    /// Its node is y-sorted, under a level of detail or has parallax, so it does have to be visited.
    pub(super) special: bool,

    pub(super) active: bool,
    pub(super) stage: Stage,
    pub(super) rest: Rest,
    pub(super) node: u32,
    /// The next object on the node, or `NONE`.
    pub(super) next: u32,
    /// Rises along the node's objects.
    pub(super) rank: u32,
}

impl Slot {
    #[inline]
    pub(super) fn is_alive(&self) -> bool {
        matches!(self.stage, Stage::Fresh | Stage::Added)
    }

    /// Whether it takes part in updates and queries.
    #[inline]
    pub(super) fn is_in_play(&self) -> bool {
        self.stage == Stage::Added && self.active
    }
}

const _: () = assert!(size_of::<Slot>() == 40, "a large world has a million of these");
