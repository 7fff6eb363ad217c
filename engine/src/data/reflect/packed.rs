//! Long lists of plain data, stored as bytes.
//!
//! A [`Value`] takes 64 bytes, whatever it holds, so a list of them is many times the size of the data and of its file.
//! Documents and templates hold such lists packed instead. A game's code never meets a packed list: values are unpacked
//! before they are returned to it, or passed to a `from_value` that it has written.

use std::{fmt, mem, ops::Range, sync::Arc};

use fanlight_render::{
    Color,
    glam::{Quat, Vec2, Vec3},
};

use super::value::Value;

/// The fewest items that a packed list has. This is more than any reflected tuple has, so tuples never read one.
const FEWEST_ITEMS: usize = 8;

/// The byte that each encoded value starts with.
mod tag {
    pub(super) const NONE: u8 = 0;
    pub(super) const BOOL: u8 = 1;
    pub(super) const INT: u8 = 2;
    pub(super) const FLOAT: u8 = 3;
    pub(super) const DOUBLE: u8 = 4;
    pub(super) const TEXT: u8 = 5;
    pub(super) const VEC2: u8 = 6;
    pub(super) const VEC3: u8 = 7;
    pub(super) const QUAT: u8 = 8;
    pub(super) const COLOR: u8 = 9;
    pub(super) const LIST: u8 = 10;
    pub(super) const TUPLE: u8 = 11;
    pub(super) const RECORD: u8 = 12;
    pub(super) const MAP: u8 = 13;
    pub(super) const UNIT_VARIANT: u8 = 14;
    pub(super) const VARIANT: u8 = 15;
    pub(super) const PACKED: u8 = 16;
}

/// An immutable list whose items hold no node, object or asset at any depth. Clones share their bytes.
#[derive(Clone)]
pub struct PackedList {
    bytes: Arc<Vec<u8>>,
    /// The part of `bytes` that holds the items. A nested list shares the bytes of the list around it.
    range: Range<usize>,
    len: usize,
}

impl PackedList {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Returns the encoded items, which a checksum reads.
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes[self.range.clone()]
    }

    /// Returns the items, which are decoded one at a time.
    pub(crate) fn items(&self) -> impl ExactSizeIterator<Item = Value> {
        let mut decoder = Decoder { bytes: &self.bytes, position: self.range.start };
        (0..self.len).map(move |_| decoder.value())
    }
}

impl PartialEq for PackedList {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.items().eq(other.items())
    }
}

impl fmt::Debug for PackedList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.items()).finish()
    }
}

/// Collects values into a list, which is packed if it is long and plain.
#[derive(Default)]
pub(super) struct ListBuilder {
    encoder: Encoder,
    /// The number of items in `encoder`.
    encoded: usize,
    /// The first item that could not be encoded, and all the items after it.
    rest: Vec<Value>,
}

impl ListBuilder {
    pub(super) fn push(&mut self, item: Value) {
        if self.rest.is_empty() && self.encoder.value(&item).is_some() {
            self.encoded += 1;
        } else {
            self.rest.push(item);
        }
    }

    pub(super) fn finish(self) -> Value {
        let mut bytes = self.encoder.bytes;
        bytes.shrink_to_fit();

        let list = PackedList { range: 0..bytes.len(), bytes: bytes.into(), len: self.encoded };
        if self.rest.is_empty() && list.len >= FEWEST_ITEMS {
            Value::Packed(list)
        } else {
            Value::List(list.items().chain(self.rest).collect())
        }
    }
}

impl Value {
    /// Returns a list of `items`, which is packed if it is long and plain.
    pub(super) fn packed_list(items: impl ExactSizeIterator<Item = Self>) -> Self {
        if items.len() < FEWEST_ITEMS {
            return Self::List(items.collect());
        }

        let mut list = ListBuilder::default();
        items.for_each(|item| list.push(item));
        list.finish()
    }

    /// Packs each long list of plain data in the value.
    pub(super) fn pack(&mut self) {
        match self {
            Self::List(items) => {
                items.iter_mut().for_each(Self::pack);
                *self = Self::packed_list(mem::take(items).into_iter());
            }
            Self::Tuple(items) => items.iter_mut().for_each(Self::pack),
            Self::Record(fields) => fields.iter_mut().for_each(|(_, item)| item.pack()),
            Self::Map(pairs) => pairs.iter_mut().for_each(|(_, item)| item.pack()),
            Self::Variant(_, Some(inner)) => inner.pack(),
            _ => {}
        }
    }

    pub(super) fn has_packed_list(&self) -> bool {
        self.any_atom(&|atom| matches!(atom, Self::Packed(_)))
    }
}

/// Returns `value` with a [`Value::List`] in place of each packed list.
#[doc(hidden)]
pub fn unpacked(mut value: Value) -> Value {
    value.for_each_atom(&mut |atom| {
        if let Value::Packed(list) = atom {
            let items = list.items().map(unpacked).collect();
            *atom = Value::List(items);
        }
    });
    value
}

/// Appends values to a buffer. The bytes never leave the process, so their layout is free to change.
#[derive(Default)]
struct Encoder {
    bytes: Vec<u8>,
}

impl Encoder {
    /// Appends a value. Returns `None`, having appended only a part, if the value holds a node, an object or an asset.
    fn value(&mut self, value: &Value) -> Option<()> {
        match value {
            Value::None => self.bytes.push(tag::NONE),
            Value::Bool(value) => self.tagged(tag::BOOL, &[u8::from(*value)]),
            Value::Int(number) => {
                // Zigzag encoding keeps small negative numbers short.
                self.bytes.push(tag::INT);
                self.varint(((number << 1) ^ (number >> 127)) as u128);
            }
            Value::Float(number) => self.floats(tag::FLOAT, &[*number]),
            Value::Double(number) => self.tagged(tag::DOUBLE, &number.to_ne_bytes()),
            Value::Text(text) => {
                self.bytes.push(tag::TEXT);
                self.text(text);
            }
            Value::Vec2(vector) => self.floats(tag::VEC2, &vector.to_array()),
            Value::Vec3(vector) => self.floats(tag::VEC3, &vector.to_array()),
            Value::Quat(turn) => self.floats(tag::QUAT, &turn.to_array()),
            Value::Color(color) => self.tagged(tag::COLOR, &color.to_array()),
            Value::List(items) => self.series(tag::LIST, items, Self::value)?,
            Value::Tuple(items) => self.series(tag::TUPLE, items, Self::value)?,
            Value::Record(fields) => self.series(tag::RECORD, fields, |this, (name, item)| {
                this.text(name);
                this.value(item)
            })?,
            Value::Map(pairs) => self.series(tag::MAP, pairs, |this, (key, item)| {
                this.value(key)?;
                this.value(item)
            })?,
            Value::Variant(name, None) => {
                self.bytes.push(tag::UNIT_VARIANT);
                self.text(name);
            }
            Value::Variant(name, Some(inner)) => {
                self.bytes.push(tag::VARIANT);
                self.text(name);
                self.value(inner)?;
            }
            Value::Packed(list) => {
                self.bytes.push(tag::PACKED);
                self.varint(list.len as u128);
                self.sized(&list.bytes[list.range.clone()]);
            }
            Value::Node(_) | Value::Object(_) | Value::Opaque(_) => return None,
        }

        Some(())
    }

    fn tagged(&mut self, tag: u8, bytes: &[u8]) {
        self.bytes.push(tag);
        self.bytes.extend_from_slice(bytes);
    }

    fn floats(&mut self, tag: u8, numbers: &[f32]) {
        self.bytes.push(tag);
        numbers.iter().for_each(|number| self.bytes.extend_from_slice(&number.to_ne_bytes()));
    }

    fn series<T>(&mut self, tag: u8, items: &[T], one: fn(&mut Self, &T) -> Option<()>) -> Option<()> {
        self.bytes.push(tag);
        self.varint(items.len() as u128);
        items.iter().try_for_each(|item| one(self, item))
    }

    fn text(&mut self, text: &str) {
        self.sized(text.as_bytes());
    }

    /// Appends the length of `bytes`, and then the bytes.
    fn sized(&mut self, bytes: &[u8]) {
        self.varint(bytes.len() as u128);
        self.bytes.extend_from_slice(bytes);
    }

    /// Appends a number as LEB128: seven bits to a byte, with the top bit set in all but the last.
    fn varint(&mut self, mut number: u128) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }

        self.bytes.push(number as u8);
    }
}

/// Reads what an [`Encoder`] has written.
struct Decoder<'a> {
    bytes: &'a Arc<Vec<u8>>,
    position: usize,
}

impl Decoder<'_> {
    fn value(&mut self) -> Value {
        match self.byte() {
            tag::NONE => Value::None,
            tag::BOOL => Value::Bool(self.byte() != 0),
            tag::INT => {
                let zigzag = self.varint();
                Value::Int((zigzag >> 1) as i128 ^ -((zigzag & 1) as i128))
            }
            tag::FLOAT => Value::Float(self.float()),
            tag::DOUBLE => Value::Double(f64::from_ne_bytes(self.array())),
            tag::TEXT => Value::Text(self.text()),
            tag::VEC2 => Value::Vec2(Vec2::new(self.float(), self.float())),
            tag::VEC3 => Value::Vec3(Vec3::new(self.float(), self.float(), self.float())),
            tag::QUAT => Value::Quat(Quat::from_xyzw(self.float(), self.float(), self.float(), self.float())),
            tag::COLOR => Value::Color(Color::rgba(self.byte(), self.byte(), self.byte(), self.byte())),
            tag::LIST => Value::List(self.series(Self::value)),
            tag::TUPLE => Value::Tuple(self.series(Self::value)),
            tag::RECORD => Value::Record(self.series(|this| (this.text().into(), this.value()))),
            tag::MAP => Value::Map(self.series(|this| (this.value(), this.value()))),
            tag::UNIT_VARIANT => Value::Variant(self.text().into(), None),
            tag::VARIANT => Value::Variant(self.text().into(), Some(self.value().into())),
            tag::PACKED => {
                let len = self.varint() as usize;
                Value::Packed(PackedList { bytes: Arc::clone(self.bytes), range: self.sized(), len })
            }
            other => unreachable!("no value is encoded with the tag {other}"),
        }
    }

    fn byte(&mut self) -> u8 {
        self.position += 1;
        self.bytes[self.position - 1]
    }

    fn array<const COUNT: usize>(&mut self) -> [u8; COUNT] {
        let array = *self.bytes[self.position..].first_chunk().expect("whole values are encoded");
        self.position += COUNT;
        array
    }

    fn float(&mut self) -> f32 {
        f32::from_ne_bytes(self.array())
    }

    fn series<T>(&mut self, one: fn(&mut Self) -> T) -> Vec<T> {
        let count = self.varint() as usize;
        (0..count).map(|_| one(self)).collect()
    }

    fn text(&mut self) -> String {
        let range = self.sized();
        str::from_utf8(&self.bytes[range]).expect("a string was encoded").to_owned()
    }

    /// Consumes a length and that many bytes, and returns where those bytes are.
    fn sized(&mut self) -> Range<usize> {
        let length = self.varint() as usize;
        self.position += length;
        self.position - length..self.position
    }

    fn varint(&mut self) -> u128 {
        let mut number = 0;
        let mut shift = 0;
        loop {
            let byte = self.byte();
            number |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number;
            }

            shift += 7;
        }
    }
}
