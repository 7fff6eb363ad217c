//! The files that a game loads: finding them, keeping one copy of each for as long as it is in use, hot reloading and
//! background loading. This layer may use `base` and `platform`. Higher layers add their own formats by implementing
//! [`Load`].

mod background;
mod bmfont;
mod error;
mod file;
mod handle;
mod library;
#[cfg(feature = "online")]
mod listing;
mod name;
mod relative;
#[cfg(feature = "saves")]
mod saved;
mod source;
mod stock;

pub(crate) use self::file::Fallbacks;
pub use self::{
    background::{LoadProgress, Loading},
    error::AssetError,
    file::AssetFile,
    handle::{Asset, Load, Loadable},
    library::Assets,
    source::AssetSource,
};
