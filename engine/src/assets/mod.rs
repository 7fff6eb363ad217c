//! Files that a game loads: where they are found, and keeping one copy of each for as long as it is wanted.

mod background;
mod bmfont;
mod error;
mod file;
mod handle;
mod library;
mod name;
mod relative;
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
