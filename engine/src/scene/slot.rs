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
    pub(super) flags: Flags,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Flags(u8);

impl Flags {
    /// It sleeps, or will when the tick ends.
    pub(super) const ASLEEP: u8 = 1;
    /// The log has named it for bounds that are not finite.
    pub(super) const NAMED: u8 = 2;
    /// Its node has opted out of culling.
    pub(super) const UNCULLED: u8 = 4;

    #[inline]
    pub(super) fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }

    /// Returns whether that changed it.
    #[inline]
    pub(super) fn set(&mut self, flag: u8, on: bool) -> bool {
        let changed = self.has(flag) != on;
        if changed {
            self.0 ^= flag;
        }
        changed
    }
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
