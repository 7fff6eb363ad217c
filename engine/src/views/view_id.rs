//! The handle to a view.

use std::{
    fmt,
    sync::atomic::{AtomicU64, Ordering},
};

/// A handle to a view, which stays the same as other views are added and removed.
///
/// ```
/// # use fanlight::prelude::*;
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// let map = game.add_view(View::default());
/// game.view_mut(map).unwrap().camera.zoom = 0.1;
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ViewId(u64);

impl ViewId {
    pub(super) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[cfg(feature = "saves")]
crate::base::saving::saved_as!(
    ViewId: u64 = |view| Ok(view.0),
    |saved| crate::base::saving::loaded_id("view", saved, || ViewId::fresh().0).map(ViewId),
);

/// The number is left out. It differs when a tick is run again, and checksums read this text.
impl fmt::Debug for ViewId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ViewId")
    }
}
