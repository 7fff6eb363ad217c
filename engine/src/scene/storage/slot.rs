use fanlight_render::Layers;

/// How far through its life an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::scene) enum LifeStage {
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
pub(in crate::scene) enum Rest {
    Awake,
    /// It will fall asleep when this tick ends.
    PendingSleep,
    Asleep,
}

/// The fixed address of an object, whose row moves. Handles and the index refer to slots.
///
/// It repeats what drawing needs from the object's node, so that culling need not visit the node. That comes first,
/// as a `Visible` has it, to be copied whole.
#[derive(Clone, Copy)]
#[repr(C)]
pub(in crate::scene) struct Slot {
    /// The node's place in hierarchy order.
    pub(in crate::scene) order: u64,
    pub(in crate::scene) row: u32,
    /// The node's pose, or `NONE` at the identity.
    pub(in crate::scene) pose: u32,
    pub(in crate::scene) store: u16,
    pub(in crate::scene) z: i16,
    /// The node's effective layers, or none while it is not visible.
    pub(in crate::scene) layers: Layers,
    /// Its node is y-sorted, under a level of detail or has parallax, so it does have to be visited.
    pub(in crate::scene) special: bool,

    pub(in crate::scene) active: bool,
    pub(in crate::scene) stage: LifeStage,
    pub(in crate::scene) rest: Rest,
    pub(in crate::scene) node: u32,
    /// The next object on the node, or `NONE`.
    pub(in crate::scene) next: u32,
    /// Rises along the node's objects.
    pub(in crate::scene) rank: u32,
}

impl Slot {
    #[inline]
    pub(in crate::scene) fn is_alive(&self) -> bool {
        matches!(self.stage, LifeStage::Fresh | LifeStage::Added)
    }

    /// Whether it takes part in updates and queries.
    #[inline]
    pub(in crate::scene) fn is_in_play(&self) -> bool {
        self.stage == LifeStage::Added && self.active
    }
}

const _: () = assert!(size_of::<Slot>() == 40, "a large world has a million of these");
