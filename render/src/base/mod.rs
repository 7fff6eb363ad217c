//! TODO

pub(crate) mod id;
#[doc(hidden)]
pub mod prefetch;
pub(crate) mod warning;
pub(crate) mod weak;
