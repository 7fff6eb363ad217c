//! serde's data model in CBOR, with the names of fields and variants.
//!
//! cbor4ii reads and writes the items. Its own support for serde is not used, since like that of the other binary formats
//! with names it loses values: `Some(None)` comes back as `None`, and a type that accepts any value is given a list for `()`.
//!
//! | Value | Item |
//! |---|---|
//! | `None` | `null` |
//! | `Some(value)` | The value, after the tag 6 if the value is `None` or has that tag itself |
//! | `()`, or a unit struct | `undefined` |
//! | A newtype struct | Its field |
//! | A struct | A map from the names of its fields |
//! | A unit variant | Its name |
//! | Any other variant | A map with one entry, from its name to its contents |

mod decoder;
mod encoder;

use serde::de::{Error as _, value::Error};

pub use self::{decoder::decode, encoder::encode};

/// The one byte of the tag 6.
const SOME: u8 = 0xc6;

/// The most lists, maps and `Some`s that may be nested. Encoding has the limit too, so that whatever is saved can be loaded.
const MOST_NESTING: usize = 256;

/// Returns the depth of the contents of a list, a map or a `Some` that is at `depth`.
fn deeper(depth: usize) -> Result<usize, Error> {
    if depth == MOST_NESTING {
        return Err(Error::custom(format_args!("it is nested more than {MOST_NESTING} deep")));
    }
    Ok(depth + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Saves hold these bytes, so they must never change.
    #[test]
    fn options_and_units_have_their_own_bytes() {
        let value = [None, Some(None), Some(Some(None)), Some(Some(Some(())))];
        let bytes = [0x84, 0xf6, 0xc6, 0xf6, 0xc6, 0xc6, 0xf6, 0xf7];
        assert_eq!((encode(&value), decode(&bytes)), (Ok(bytes.into()), Ok(value)));
    }
}
