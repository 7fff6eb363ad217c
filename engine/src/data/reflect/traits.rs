//! The [`Reflect`] trait.

use std::mem;

use super::{packed::unpacked, reader::Reader, value::Value};

/// A type whose fields can be listed, read and written by name, and stored in scene files.
///
/// [`reflect!`](crate::reflect) implements it for a struct or an enum. Implement it by hand for a type that files
/// should show in a form of its own:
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
///
/// A hand-written implementation holds a whole [`Value`] for each item of a list while it converts the list. For
/// millions of items, use `reflect!`, which converts one item at a time.
pub trait Reflect: Sized + 'static {
    /// Whether `from_value` accepts packed lists. If it does, it must convert its parts with their `from_packed`.
    #[doc(hidden)]
    const READS_PACKED: bool = false;

    /// Returns everything that [`from_value`](Self::from_value) needs to make an equal value. If the result is a
    /// record, it must always have the same fields.
    fn to_value(&self) -> Value;

    /// Converts a value that [`to_value`](Self::to_value) returned, or that a person typed in its place.
    ///
    /// # Errors
    /// Returns a phrase that says what is wrong with the value. The engine puts the file, line and field before it.
    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String>;

    /// Returns what `to_value` does, but with long lists packed.
    #[doc(hidden)]
    fn to_packed(&self) -> Value {
        let mut value = self.to_value();
        value.pack();
        value
    }

    /// Converts a value that may hold packed lists.
    #[doc(hidden)]
    #[inline]
    fn from_packed(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        if Self::READS_PACKED || !value.has_packed_list() {
            Self::from_value(value, reader)
        } else {
            Self::from_value(&unpacked(value.clone()), reader)
        }
    }

    /// Reads the nested field that `steps` lead to, with long lists packed. Each step is the number of a field of a
    /// record.
    #[doc(hidden)]
    fn get_at(&self, steps: &[u8]) -> Value {
        let mut whole = self.to_packed();
        mem::take(whole.at(steps))
    }

    /// Writes the nested field that `steps` lead to, or the whole value if there are no steps.
    #[doc(hidden)]
    fn set_at(&mut self, steps: &[u8], value: &Value, reader: &mut Reader) -> Result<(), String> {
        *self = if steps.is_empty() {
            Self::from_packed(value, reader)?
        } else {
            let mut whole = self.to_packed();
            whole.at(steps).clone_from(value);
            Self::from_packed(&whole, reader)?
        };
        Ok(())
    }
}
