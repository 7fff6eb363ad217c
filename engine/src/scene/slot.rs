/// How far through its life an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// Spawned during this tick.
    Fresh,
    /// `on_add` has run.
    Added,
    /// Destroyed during this tick, or gone.
    Doomed,
}

/// The fixed address of an object, whose row moves. Handles and the index refer to slots.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// Its node's place in paint order, copied here so that culling never visits the node.
    pub(super) paint_key: u64,
    /// Its node's pose, copied here for the same reason, or `NONE` at the identity.
    pub(super) pose: u32,
    pub(super) node: u32,
    /// The next object on the node, or `NONE`.
    pub(super) next: u32,
    /// Rises along the node's objects.
    pub(super) rank: u32,
    pub(super) row: u32,
    pub(super) store: u16,
    pub(super) stage: Stage,
    /// It sleeps, or will when the tick ends.
    pub(super) asleep: bool,
}

/// Sorts by z and then by `order`, which must fit in 48 bits.
pub(super) fn paint_key(z: i16, order: u64) -> u64 {
    u64::from(z.cast_unsigned() ^ 0x8000) << 48 | order
}

#[inline]
pub(super) fn z_of(paint_key: u64) -> i16 {
    ((paint_key >> 48) as u16 ^ 0x8000).cast_signed()
}

const _: () = assert!(size_of::<Slot>() == 32, "two to a cache line");
