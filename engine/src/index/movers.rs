//! The tier for what moves: flat arrays that are cheap to change and are scanned whole.

#[derive(Clone, Copy)]
pub(super) struct Mover<B> {
    pub(super) id: u32,
    pub(super) reach: B,
    /// The tick of its last change.
    pub(super) changed: u32,
}

/// One array for each field, so that a scan reads nothing but boxes.
pub(super) struct Movers<B> {
    reaches: Vec<B>,
    ids: Vec<u32>,
    changed: Vec<u32>,
}

impl<B: Copy> Movers<B> {
    pub(super) fn new() -> Self {
        Self { reaches: Vec::new(), ids: Vec::new(), changed: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub(super) fn get(&self, at: usize) -> Mover<B> {
        Mover { id: self.ids[at], reach: self.reaches[at], changed: self.changed[at] }
    }

    pub(super) fn push(&mut self, id: u32, reach: B, tick: u32) {
        self.reaches.push(reach);
        self.ids.push(id);
        self.changed.push(tick);
    }

    #[inline]
    pub(super) fn change(&mut self, at: usize, reach: B, tick: u32) {
        self.reaches[at] = reach;
        self.changed[at] = tick;
    }

    /// Returns the id of the mover that has taken its position, if one has.
    pub(super) fn swap_remove(&mut self, at: usize) -> Option<u32> {
        self.reaches.swap_remove(at);
        self.changed.swap_remove(at);
        self.ids.swap_remove(at);
        self.ids.get(at).copied()
    }

    #[inline]
    pub(super) fn search(&self, touches: &impl Fn(B) -> bool, found: &mut impl FnMut(u32)) {
        // Hits fall at random, so a branch on each test would mostly be mispredicted. The tests of a block
        // are gathered into a mask without one.
        for (reaches, ids) in self.reaches.chunks(64).zip(self.ids.chunks(64)) {
            let mut hits =
                reaches.iter().rev().fold(0u64, |hits, &reach| hits << 1 | u64::from(touches(reach)));
            while hits != 0 {
                found(ids[hits.trailing_zeros() as usize]);
                hits &= hits - 1;
            }
        }
    }
}
