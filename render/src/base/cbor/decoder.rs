//! Reads a value from CBOR.

use cbor4ii::core::{
    dec::{self, Decode, Read},
    error::Never,
    major, marker, types,
    utils::SliceReader,
};
use serde::{
    Deserialize, Deserializer,
    de::{
        DeserializeOwned, DeserializeSeed, Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor,
        value::{BorrowedStrDeserializer, Error, MapAccessDeserializer},
    },
    forward_to_deserialize_any,
};

use super::{SOME, deeper};

/// The one byte of each of CBOR's tags for large integers.
const LARGE_UNSIGNED: u8 = 0xc2;
const LARGE_NEGATIVE: u8 = 0xc3;

/// Decodes what [`encode`](super::encode) has returned.
///
/// # Errors
/// If the bytes do not hold a `T`.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    T::deserialize(Decoder { reader: &mut SliceReader::new(bytes), depth: 0 })
        .map_err(|error| error.to_string())
}

/// The reader of one value.
struct Decoder<'a, 'de> {
    reader: &'a mut SliceReader<'de>,
    depth: usize,
}

/// The items of a list, or the entries of a map.
struct Items<'a, 'de> {
    decoder: Decoder<'a, 'de>,
    /// The number that are left, or `None` if a marker ends them.
    left: Option<usize>,
}

fn malformed(cause: dec::Error<Never>) -> Error {
    Error::custom(format_args!("it is not valid CBOR ({cause})"))
}

impl<'a, 'de> Decoder<'a, 'de> {
    fn peek(&mut self) -> Result<u8, Error> {
        let Ok(next) = self.reader.fill(1);
        next.as_ref().first().copied().ok_or_else(|| Error::custom("it ends in the middle of a value"))
    }

    /// Reads the next byte if it is this one.
    fn take(&mut self, byte: u8) -> Result<bool, Error> {
        let is_next = self.peek()? == byte;
        self.reader.advance(is_next.into());
        Ok(is_next)
    }

    fn read<T: Decode<'de>>(self) -> Result<T, Error> {
        T::decode(self.reader).map_err(malformed)
    }

    fn inside(self) -> Result<Self, Error> {
        Ok(Self { depth: deeper(self.depth)?, ..self })
    }

    /// Reads the start of a list or a map.
    fn open(mut self) -> Result<Items<'a, 'de>, Error> {
        let is_map = dec::if_major(self.peek()?) == major::MAP;
        let left = if is_map { types::Map::len(self.reader) } else { types::Array::len(self.reader) };
        let left = left.map_err(malformed)?;

        // A visitor may allocate for the length, and each item takes at least a byte.
        let least_bytes = left.unwrap_or(0);
        let Ok(rest) = self.reader.fill(least_bytes);
        if rest.as_ref().len() < least_bytes {
            return Err(Error::custom("it ends in the middle of a list"));
        }
        Ok(Items { decoder: self.inside()?, left })
    }
}

impl<'de> Deserializer<'de> for Decoder<'_, 'de> {
    type Error = Error;

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit seq tuple tuple_struct map identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        let byte = self.peek()?;
        match (dec::if_major(byte), byte) {
            (major::UNSIGNED, _) => visitor.visit_u64(self.read()?),
            (_, LARGE_UNSIGNED) => visitor.visit_u128(self.read()?),
            (major::NEGATIVE, _) | (_, LARGE_NEGATIVE) => {
                let number: i128 = self.read()?;
                match number.try_into() {
                    Ok(small) => visitor.visit_i64(small),
                    Err(_) => visitor.visit_i128(number),
                }
            }
            (_, marker::F32) => visitor.visit_f32(self.read()?),
            (_, marker::F64) => visitor.visit_f64(self.read()?),
            (_, marker::FALSE | marker::TRUE) => visitor.visit_bool(self.read()?),
            (major::STRING, _) => visitor.visit_borrowed_str(self.read()?),
            (major::BYTES, _) => visitor.visit_borrowed_bytes(self.read::<types::Bytes<_>>()?.0),
            (major::ARRAY, _) => self.open()?.visit(|items| visitor.visit_seq(items)),
            (major::MAP, _) => self.open()?.visit(|entries| visitor.visit_map(entries)),
            (_, marker::NULL | SOME) => self.deserialize_option(visitor),
            _ if self.take(marker::UNDEFINED)? => visitor.visit_unit(),
            _ => Err(Error::custom(format_args!("a value starts with the unknown byte {byte:#x}"))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        if self.take(marker::NULL)? {
            return visitor.visit_none();
        }
        self.take(SOME)?;
        visitor.visit_some(self.inside()?)
    }

    /// A struct may have had fields when it was saved.
    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        IgnoredAny::deserialize(self)?;
        visitor.visit_unit()
    }

    /// A struct may have had no fields when it was saved.
    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.take(marker::UNDEFINED)? {
            return visitor.visit_map(&mut Items { decoder: self, left: Some(0) });
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match dec::if_major(self.peek()?) {
            major::STRING => visitor.visit_enum(BorrowedStrDeserializer::new(self.read()?)),
            major::MAP => self.open()?.visit(|entry| visitor.visit_enum(MapAccessDeserializer::new(entry))),
            // The visitor says what it has expected.
            _ => self.deserialize_any(visitor),
        }
    }
}

impl<'de> Items<'_, 'de> {
    /// Fails if `visit` leaves any item unread.
    fn visit<T>(mut self, visit: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let value = visit(&mut self)?;
        if self.advance()? { Err(Error::custom("a value has more items than its type")) } else { Ok(value) }
    }

    /// Counts off an item, and returns whether there was one.
    fn advance(&mut self) -> Result<bool, Error> {
        if self.left.is_none() && self.decoder.take(marker::BREAK)? {
            self.left = Some(0);
        }
        let has_item = self.left != Some(0);
        self.left = self.left.map(|left| left.saturating_sub(1));
        Ok(has_item)
    }

    fn item(&mut self) -> Decoder<'_, 'de> {
        Decoder { reader: self.decoder.reader, depth: self.decoder.depth }
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        self.advance()?.then(|| seed.deserialize(self.item())).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        self.left
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self.item())
    }

    fn size_hint(&self) -> Option<usize> {
        self.left
    }
}
