//! Writes a value as CBOR.

use std::convert::Infallible;

use cbor4ii::core::{
    enc::{Encode, Write},
    marker, types,
};
use serde::{
    Serialize, Serializer,
    de::value::Error,
    ser::{self, Error as _},
};

use super::{SOME, deeper};

/// Encodes a value.
///
/// # Errors
/// If the value's `Serialize` fails, or the value is nested too deeply.
pub fn encode<T: Serialize>(value: &T) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let encoder = Encoder { bytes: &mut bytes, depth: 0, needs_break: false };
    value.serialize(encoder).map_err(|error| error.to_string())?;
    Ok(bytes)
}

/// The writer of one value. Once it has started a list or a map, it writes the items.
struct Encoder<'a> {
    bytes: &'a mut Vec<u8>,
    depth: usize,
    /// Whether the list or the map has no length, and so ends with a marker.
    needs_break: bool,
}

impl Write for Encoder<'_> {
    type Error = Infallible;

    fn push(&mut self, bytes: &[u8]) -> Result<(), Infallible> {
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }
}

impl Encoder<'_> {
    fn write(mut self, item: impl Encode) -> Result<(), Error> {
        item.encode(&mut self).map_err(Error::custom)
    }

    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        value.serialize(Encoder { bytes: self.bytes, depth: self.depth, needs_break: false })
    }

    /// Starts a variant that has contents.
    fn variant(self, name: &str) -> Result<Self, Error> {
        let mut map = self.serialize_map(Some(1))?;
        map.item(name)?;
        Ok(map)
    }

    fn finish(self) -> Result<(), Error> {
        self.bytes.extend(self.needs_break.then_some(marker::BREAK));
        Ok(())
    }
}

macro_rules! write_primitives {
    ($($method:ident($type:ty)),*) => {$(
        fn $method(self, value: $type) -> Result<(), Error> {
            self.write(value)
        }
    )*};
}

impl Serializer for Encoder<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    write_primitives! {
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64), serialize_i128(i128),
        serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64), serialize_u128(u128),
        serialize_f32(f32), serialize_f64(f64), serialize_bool(bool), serialize_str(&str)
    }

    fn serialize_char(self, value: char) -> Result<(), Error> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<(), Error> {
        self.write(types::Bytes(value))
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.write(types::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Result<(), Error> {
        let start = self.bytes.len();
        self.depth = deeper(self.depth)?;
        self.item(value)?;
        if matches!(self.bytes[start], marker::NULL | SOME) {
            self.bytes.insert(start, SOME);
        }
        Ok(())
    }

    fn serialize_unit(self) -> Result<(), Error> {
        self.write(types::Undefined)
    }

    fn serialize_unit_struct(self, _: &str) -> Result<(), Error> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Result<(), Error> {
        self.write(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Result<(), Error> {
        self.variant(name)?.item(value)
    }

    fn serialize_seq(mut self, length: Option<usize>) -> Result<Self, Error> {
        let started = match length {
            Some(length) => types::Array::bounded(length, &mut self),
            None => types::Array::unbounded(&mut self),
        };
        started.map_err(Error::custom)?;
        Ok(Self { depth: deeper(self.depth)?, needs_break: length.is_none(), ..self })
    }

    fn serialize_tuple(self, length: usize) -> Result<Self, Error> {
        self.serialize_seq(Some(length))
    }

    fn serialize_tuple_struct(self, _: &str, length: usize) -> Result<Self, Error> {
        self.serialize_seq(Some(length))
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &str, length: usize) -> Result<Self, Error> {
        self.variant(name)?.serialize_seq(Some(length))
    }

    fn serialize_map(mut self, length: Option<usize>) -> Result<Self, Error> {
        let started = match length {
            Some(length) => types::Map::bounded(length, &mut self),
            None => types::Map::unbounded(&mut self),
        };
        started.map_err(Error::custom)?;
        Ok(Self { depth: deeper(self.depth)?, needs_break: length.is_none(), ..self })
    }

    fn serialize_struct(self, _: &str, length: usize) -> Result<Self, Error> {
        self.serialize_map(Some(length))
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &str, length: usize) -> Result<Self, Error> {
        self.variant(name)?.serialize_map(Some(length))
    }
}

/// Implements serde's traits for the items of lists and maps. Each method writes the name that it is given, if any, and a value.
macro_rules! write_items {
    ($($trait:ident: $($method:ident($($name:ident)?)),+;)*) => {$(
        impl ser::$trait for Encoder<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<(), Error> {
                $(self.item($name)?;)?
                self.item(value)
            })+

            fn end(self) -> Result<(), Error> {
                self.finish()
            }
        }
    )*};
}

write_items! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(name);
    SerializeStructVariant: serialize_field(name);
}
