//! Everything in this crate that only the engine may use. Any release may change these items.
//!
//! The engine's own methods on public types are reached through the traits here, such as `DrawListInternal`. This folder
//! may use all the others, and none of them uses it.

mod d2;
#[cfg(feature = "3d")]
mod d3;
mod expose;

pub use self::d2::*;
#[cfg(feature = "3d")]
pub use self::d3::*;
pub use crate::{
    __warning as warning,
    base::{files::FileAccess, prefetch},
};
#[cfg(feature = "saves")]
pub use crate::{base::saving, resources::saved::TextureEdits};

/// Logs a warning, or prints it to standard error if there is no logger. Takes the same arguments as `format!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __warning {
    ($($argument:tt)*) => { $crate::internal::show_warning(module_path!(), format_args!($($argument)*)) };
}
