//! Reading and writing objects' fields by name.
//!
//! A type that is [`Reflect`] converts to and from a [`Value`]. Registering it flattens its record of fields into
//! leaves, which are what paths name, files store, instances override and animations drive.

mod binding;
mod colliders;
mod containers;
#[cfg(feature = "3d")]
mod d3;
mod graphics;
mod macros;
mod node;
mod numbers;
mod reader;
mod references;
mod registry;
mod suggest;
mod syntax;
mod types;
mod untyped;
mod value;

pub use self::{
    binding::PropertyError,
    reader::Reader,
    value::{Opaque, Value},
};
pub(crate) use self::{
    binding::{Address, Binding, Target, split_path},
    graphics::{reflect_sprite, white},
    reader::Files,
    references::Link,
    registry::TypeRegistry,
    suggest::unknown,
    syntax::{Fault, Item, Syntax, parse},
    types::{Properties, TypeInfo, Types},
};

/// A type whose fields can be listed, read and written by name, and kept in scene files.
///
/// [`reflect!`](crate::reflect) implements it for a struct or an enum. Write it yourself for a type that files should
/// show in a form of its own:
///
/// ```
/// use fanlight::{Reader, Reflect, Value};
///
/// struct Degrees(f32);
///
/// impl Reflect for Degrees {
///     fn to_value(&self) -> Value {
///         self.0.to_value()
///     }
///
///     fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
///         Ok(Self(f32::from_value(value, reader)?.rem_euclid(360.0)))
///     }
/// }
/// ```
pub trait Reflect: Sized + 'static {
    /// All that [`from_value`](Self::from_value) needs to make its like. If that is a record, it must always have the same fields.
    fn to_value(&self) -> Value;

    /// Makes one from what `to_value` gives, or from what a person would type for that.
    ///
    /// # Errors
    /// What is wrong, as a phrase. The file, the line and the field are put before it.
    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String>;

    /// Each step is the number of a field of a record.
    #[doc(hidden)]
    fn get_at(&self, steps: &[u8]) -> Value {
        let mut whole = self.to_value();
        std::mem::take(whole.at(steps))
    }

    #[doc(hidden)]
    fn set_at(&mut self, steps: &[u8], value: &Value, reader: &mut Reader) -> Result<(), String> {
        *self = if steps.is_empty() {
            Self::from_value(value, reader)?
        } else {
            let mut whole = self.to_value();
            whole.at(steps).clone_from(value);
            Self::from_value(&whole, reader)?
        };
        Ok(())
    }
}

#[doc(hidden)]
pub mod private {
    pub use super::macros::{field, fields_of, items, store, variant_of};
}
