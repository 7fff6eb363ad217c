//! [`Reflect`] for options, lists, tuples and maps. Each container is a single property, whatever it holds.

use std::{collections::BTreeMap, ops::Range};

use super::{
    macros::items,
    reader::Reader,
    record::{field, fields_of},
    traits::Reflect,
    value::Value,
};

impl<T: Reflect> Reflect for Option<T> {
    fn to_value(&self) -> Value {
        match self.as_ref().map(T::to_value) {
            None => Value::None,
            // A bare record would be taken for a group of properties that is always there.
            Some(inner @ (Value::None | Value::Record(_))) => {
                Value::Variant("Some".into(), Some(Value::Tuple(vec![inner]).into()))
            }
            Some(inner) => inner,
        }
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match value {
            Value::None => Ok(None),
            Value::Variant(name, Some(inner)) if name == "Some" => {
                <(T,)>::from_value(inner, reader).map(|it| Some(it.0))
            }
            inner => T::from_value(inner, reader).map(Some),
        }
    }
}

impl<T: Reflect> Reflect for Box<T> {
    fn to_value(&self) -> Value {
        T::to_value(self)
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        T::from_value(value, reader).map(Self::new)
    }
}

/// Converts every item. An error names the item, counting from 1.
fn each<T: Reflect>(items: &[Value], reader: &mut Reader) -> Result<Vec<T>, String> {
    let one = |(item, number): (_, usize)| {
        T::from_value(item, reader).map_err(|cause| format!("item {number}: {cause}"))
    };
    items.iter().zip(1..).map(one).collect()
}

impl<T: Reflect> Reflect for Vec<T> {
    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        if let Value::List(items) = value {
            each(items, reader)
        } else {
            Err(value.mismatch("a list in `[ ]`"))
        }
    }
}

impl<T: Reflect, const COUNT: usize> Reflect for [T; COUNT] {
    fn to_value(&self) -> Value {
        Value::Tuple(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        Ok(each(items::<COUNT>(value)?, reader)?.try_into().ok().expect("they have been counted"))
    }
}

macro_rules! tuples {
    ($(($($item:ident: $type:ident),+))*) => {$(
        impl<$($type: Reflect),+> Reflect for ($($type,)+) {
            fn to_value(&self) -> Value {
                let ($($item,)+) = self;
                Value::Tuple(vec![$($item.to_value()),+])
            }

            fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
                let [$($item),+] = items(value)?;
                Ok(($($type::from_value($item, reader)?,)+))
            }
        }
    )*};
}

tuples!((a: A) (a: A, b: B) (a: A, b: B, c: C) (a: A, b: B, c: C, d: D));

impl<K: Reflect + Ord, V: Reflect> Reflect for BTreeMap<K, V> {
    fn to_value(&self) -> Value {
        Value::Map(self.iter().map(|(key, item)| (key.to_value(), item.to_value())).collect())
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let Value::Map(pairs) = value else { return Err(value.mismatch("a map in `{ }`")) };

        let mut map = Self::new();
        for (key, item) in pairs {
            let item = V::from_value(item, reader).map_err(|cause| format!("{key}: {cause}"))?;
            if map.insert(K::from_value(key, reader)?, item).is_some() {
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
