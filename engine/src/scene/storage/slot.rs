//! Slots: the fixed addresses of objects.

use fanlight_render::Layers;

/// The stage of an object's life, from spawning to destruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::scene) enum LifeStage {
    /// Spawned during this tick, with `on_add` still to run.
    Fresh,
    /// `on_add` has run.
    Added,
    /// Destroyed during this tick, with `on_destroy` still to run.
    Leaving,
    /// Destroyed, with no hook left to run.
    Gone,
}

/// Whether an object is awake or asleep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::scene) enum SleepState {
    Awake,
    /// The object will fall asleep when this tick ends.
    PendingSleep,
    Asleep,
}

/// The fixed address of an object, whose row moves. Handles and the spatial index refer to slots.
///
/// A slot repeats what drawing needs from the object's node, so that culling need not visit the node. Those fields come
/// first, laid out as in a `Visible`, so that they can be copied in one piece.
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
    /// Whether the node is y-sorted, is under a level of detail or has parallax, so that culling does have to visit it.
    pub(in crate::scene) special: bool,

    /// Whether the node and all its ancestors are active.
    pub(in crate::scene) active: bool,
    pub(in crate::scene) stage: LifeStage,
    pub(in crate::scene) sleep: SleepState,
    pub(in crate::scene) node: u32,
    /// The next object on the node, or `NONE`.
    pub(in crate::scene) next: u32,
    /// A number that orders the objects of one node: a later object has a higher one.
    pub(in crate::scene) rank: u32,
}

impl Slot {
    /// A slot that holds no object.
    #[cfg(feature = "saves")]
    pub(in crate::scene) const VACANT: Self = Self {
        order: 0,
        row: 0,
        pose: super::arena::NONE,
        store: 0,
        z: 0,
        layers: Layers::NONE,
        special: false,
        active: false,
        stage: LifeStage::Gone,
        sleep: SleepState::Awake,
        node: 0,
        next: super::arena::NONE,
        rank: 0,
    };

    #[inline]
    pub(in crate::scene) fn is_alive(&self) -> bool {
        matches!(self.stage, LifeStage::Fresh | LifeStage::Added)
    }

    /// Whether the object takes part in updates and queries.
    #[inline]
    pub(in crate::scene) fn is_in_play(&self) -> bool {
        self.stage == LifeStage::Added && self.active
    }
}

const _: () = assert!(size_of::<Slot>() == 40, "a large world has a million of these");
