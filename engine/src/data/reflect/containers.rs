//! [`Reflect`] for options, lists, tuples and maps. Each container is a single property, whatever it holds.

use std::{borrow::Borrow, collections::BTreeMap, ops::Range};

use super::{
    macros::items,
    reader::Reader,
    record::{field, fields_of},
    traits::Reflect,
    value::Value,
};

/// The most items that a list makes room for before it has converted them. A long list in a file may turn out not to
/// hold the large type that is wanted.
const MOST_RESERVED: usize = 1024;

/// Returns the value of an option, given the value of its contents.
fn optional(contents: Option<Value>) -> Value {
    match contents {
        None => Value::None,
        // A bare record would be taken for a group of properties that is always there.
        Some(inner @ (Value::None | Value::Record(_))) => {
            Value::Variant("Some".into(), Some(Value::Tuple(vec![inner]).into()))
        }
        Some(inner) => inner,
    }
}

impl<T: Reflect> Reflect for Option<T> {
    const READS_PACKED: bool = true;

    fn to_value(&self) -> Value {
        optional(self.as_ref().map(T::to_value))
    }

    fn to_packed(&self) -> Value {
        optional(self.as_ref().map(T::to_packed))
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match value {
            Value::None => Ok(None),
            Value::Variant(name, Some(inner)) if name == "Some" => {
                <(T,)>::from_value(inner, reader).map(|it| Some(it.0))
            }
            inner => T::from_packed(inner, reader).map(Some),
        }
    }
}

impl<T: Reflect> Reflect for Box<T> {
    const READS_PACKED: bool = true;

    fn to_value(&self) -> Value {
        T::to_value(self)
    }

    fn to_packed(&self) -> Value {
        T::to_packed(self)
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        T::from_packed(value, reader).map(Self::new)
    }
}

/// Converts every item. An error names the item, counting from 1.
fn each<T: Reflect>(
    items: impl ExactSizeIterator<Item: Borrow<Value>>,
    reader: &mut Reader,
) -> Result<Vec<T>, String> {
    let mut converted = Vec::with_capacity(items.len().min(MOST_RESERVED));
    for (index, item) in items.enumerate() {
        let item = T::from_packed(item.borrow(), reader);
        converted.push(item.map_err(|cause| format!("item {}: {cause}", index + 1))?);
    }

    converted.shrink_to_fit();
    Ok(converted)
}

impl<T: Reflect> Reflect for Vec<T> {
    const READS_PACKED: bool = true;

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn to_packed(&self) -> Value {
        Value::packed_list(self.iter().map(T::to_packed))
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match value {
            Value::List(items) => each(items.iter(), reader),
            Value::Packed(list) => each(list.items(), reader),
            _ => Err(value.mismatch("a list in `[ ]`")),
        }
    }
}

impl<T: Reflect, const COUNT: usize> Reflect for [T; COUNT] {
    const READS_PACKED: bool = true;

    fn to_value(&self) -> Value {
        Value::Tuple(self.iter().map(T::to_value).collect())
    }

    fn to_packed(&self) -> Value {
        Value::Tuple(self.iter().map(T::to_packed).collect())
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let converted = match value {
            Value::Packed(list) if list.len() == COUNT => each(list.items(), reader)?,
            _ => each(items::<COUNT>(value)?.iter(), reader)?,
        };
        Ok(converted.try_into().ok().expect("they have been counted"))
    }
}

macro_rules! tuples {
    ($(($($item:ident: $type:ident),+))*) => {$(
        impl<$($type: Reflect),+> Reflect for ($($type,)+) {
            const READS_PACKED: bool = true;

            fn to_value(&self) -> Value {
                let ($($item,)+) = self;
                Value::Tuple(vec![$($item.to_value()),+])
            }

            fn to_packed(&self) -> Value {
                let ($($item,)+) = self;
                Value::Tuple(vec![$($item.to_packed()),+])
            }

            fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
                let [$($item),+] = items(value)?;
                Ok(($($type::from_packed($item, reader)?,)+))
            }
        }
    )*};
}

tuples!((a: A) (a: A, b: B) (a: A, b: B, c: C) (a: A, b: B, c: C, d: D));

impl<K: Reflect + Ord, V: Reflect> Reflect for BTreeMap<K, V> {
    const READS_PACKED: bool = true;

    fn to_value(&self) -> Value {
        Value::Map(self.iter().map(|(key, item)| (key.to_value(), item.to_value())).collect())
    }

    fn to_packed(&self) -> Value {
        Value::Map(self.iter().map(|(key, item)| (key.to_packed(), item.to_packed())).collect())
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        // A model's clips are a map that is held whole.
        if let Value::Opaque(opaque) = value
            && let Some(spelled @ Value::Map(_)) = (opaque.spelled)(opaque)
        {
            return Self::from_value(&spelled, reader);
        }

        let Value::Map(pairs) = value else { return Err(value.mismatch("a map in `{ }`")) };

        let mut map = Self::new();
        for (key, item) in pairs {
            let item = V::from_packed(item, reader).map_err(|cause| format!("{key}: {cause}"))?;
            if map.insert(K::from_packed(key, reader)?, item).is_some() {
                return Err(format!("{key} is given twice"));
            }
        }

        Ok(map)
    }
}

/// Written as `(least, most)`. `least..most`, or one number for both ends, is read too.
impl Reflect for Range<f32> {
    fn to_value(&self) -> Value {
        [self.start, self.end].to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        if let Value::Record(_) | Value::Variant(..) = value {
            let given = fields_of(value, &["start", "end"])?;
            return Ok(field(&given, "start", reader)?..field(&given, "end", reader)?);
        }

        let one = value.as_number().map(|number| Ok([number as f32; 2]));
        one.unwrap_or_else(|| Reflect::from_value(value, reader)).map(|[start, end]| start..end)
    }
}
