//! The entry points through which the engine's generic code is compiled once for each space.

use super::{
    headless::HeadlessIn,
    options::Options,
    program::{AppIn, Setup},
    space_runtime::SpaceRuntime,
    stepper::OffscreenStepper,
};
#[cfg(feature = "3d")]
use crate::spatial::space::Space3d;
use crate::{
    base::error::Error,
    spatial::space::{Space, Space2d},
};

/// A space that an [`App`](super::App) can run a game in: the trait bound for code that serves 2D and 3D alike.
///
/// Only the engine's own spaces implement it.
pub trait Playable: Space + SpaceRuntime {
    /// Runs a game until it ends.
    #[doc(hidden)]
    fn launch(app: AppIn<Self>, setup: Setup<Self>) -> Result<(), Error>;

    /// Does the work of [`HeadlessIn::new`].
    #[doc(hidden)]
    fn new_headless(options: &Options) -> HeadlessIn<Self>;

    /// Does the work of [`HeadlessIn::open`].
    #[doc(hidden)]
    fn open_headless(title: &str, options: &Options) -> Result<HeadlessIn<Self>, Error>;
}

/// Implements [`Playable`] for one space. The functions have no type parameter and are never inlined, so all that they
/// reach is compiled in this crate. A blanket implementation would be compiled again in every game and every test.
macro_rules! impl_playable {
    ($space:ty) => {
        impl Playable for $space {
            #[inline(never)]
            fn launch(app: AppIn<Self>, setup: Setup<Self>) -> Result<(), Error> {
                app.launch(setup)
            }

            #[inline(never)]
            fn new_headless(options: &Options) -> HeadlessIn<Self> {
                HeadlessIn::with_stepper(Box::new(OffscreenStepper::new(options)))
            }

            #[inline(never)]
            fn open_headless(title: &str, options: &Options) -> Result<HeadlessIn<Self>, Error> {
                Ok(HeadlessIn::with_stepper(Box::new(OffscreenStepper::open(title, options)?)))
            }
        }
    };
}

impl_playable!(Space2d);
#[cfg(feature = "3d")]
impl_playable!(Space3d);
