//! Reading and writing objects' fields by name.
//!
//! A type that is [`Reflect`] converts to and from a [`Value`]. Registering the type flattens its record of fields into
//! leaves: the properties that paths name, files store, instances override and animations drive.
//!
//! The files import one way, in this order:
//!
//! 1. `value` with `packed`, then `suggest`, `syntax`, `reader`, `traits`, `record` and `macros`, define values and the
//!    traits.
//! 2. `numbers`, `containers`, `conversions`, `references`, `untyped`, `graphics`, `colliders` and `d3` implement
//!    [`Reflect`] for the standard library's, the renderer's and the engine's types.
//! 3. `target`, `type_info`, `node`, `types` and `registry` describe the types that a game has registered.
//! 4. `address`, `link` and `binding` follow paths to the properties of a live scene.
//!
//! This folder may use `base`, `platform`, `assets`, `spatial` and `scene`, and neither `prefab` nor `animation`.

mod address;
mod binding;
mod colliders;
mod containers;
mod conversions;
#[cfg(feature = "3d")]
mod d3;
mod graphics;
#[cfg(feature = "3d")]
mod height_map;
mod link;
mod macros;
mod node;
mod numbers;
mod packed;
mod reader;
mod record;
mod references;
mod registry;
mod relink;
#[cfg(feature = "saves")]
mod saved;
mod suggest;
mod syntax;
mod target;
mod traits;
mod type_info;
mod types;
mod untyped;
mod value;

#[cfg(feature = "3d")]
pub(crate) use self::height_map::Ground;
#[cfg(feature = "saves")]
pub(crate) use self::saved::{from_saved_value, saved_type};
pub(crate) use self::{
    address::{Address, split_path},
    binding::Binding,
    graphics::white,
    link::Link,
    numbers::unit_rotation,
    reader::Files,
    registry::TypeRegistry,
    suggest::unknown,
    syntax::{Fault, Item, Syntax, parse},
    target::Target,
    type_info::{Properties, TypeInfo},
    types::Types,
};
pub use self::{
    binding::PropertyError,
    reader::Reader,
    traits::Reflect,
    value::{Opaque, Value},
};

/// The items that expansions of `reflect!` refer to. They are not part of the public API.
#[doc(hidden)]
pub mod private {
    pub use super::{
        macros::{items, store, variant_of},
        packed::{PackedList, unpacked},
        record::{Record, field, fields_of, record_to_value, set_fields},
    };
}
