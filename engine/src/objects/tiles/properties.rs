use std::collections::BTreeMap;

use fanlight_render::Color;

use crate::data::reflect::{Reader, Reflect, Value};

/// A value that a designer has put on part of a map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CustomProperty {
    /// Text, exactly as it was typed.
    Text(String),
    /// A whole number.
    Int(i64),
    /// A number.
    Float(f64),
    /// On or off.
    Bool(bool),
    /// A color. One that is unset is transparent.
    Color(Color),
    /// The name of an asset, ready for [`Assets::load`](crate::Assets::load), or the empty string.
    File(String),
    /// The id of an object of the map, or zero.
    Object(u32),
    /// The name of a class, and those of its members that have been given values.
    Class(String, CustomProperties),
    /// Several values.
    List(Vec<Self>),
}

/// Custom properties, by name. Each getter gives `None` if there is none of that name and type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CustomProperties(BTreeMap<String, CustomProperty>);

impl CustomProperties {
    /// One of any type.
    pub fn get(&self, name: &str) -> Option<&CustomProperty> {
        self.0.get(name)
    }

    /// Text, or the name of a file.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let CustomProperty::Text(text) | CustomProperty::File(text) = self.get(name)? {
            Some(text)
        } else {
            None
        }
    }

    /// A whole number.
    pub fn int(&self, name: &str) -> Option<i64> {
        if let CustomProperty::Int(number) = *self.get(name)? { Some(number) } else { None }
    }

    /// A number, whole or not.
    pub fn float(&self, name: &str) -> Option<f32> {
        match *self.get(name)? {
            CustomProperty::Float(number) => Some(number as f32),
            CustomProperty::Int(number) => Some(number as f32),
            _ => None,
        }
    }

    /// On or off.
    pub fn bool(&self, name: &str) -> Option<bool> {
        if let CustomProperty::Bool(on) = *self.get(name)? { Some(on) } else { None }
    }

    /// A color.
    pub fn color(&self, name: &str) -> Option<Color> {
        if let CustomProperty::Color(color) = *self.get(name)? { Some(color) } else { None }
    }

    /// Each with its name, in the order of those.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &CustomProperty)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Gives one a value. If it is a class and was the same one before, members that are not given stay.
    pub fn set(&mut self, name: impl Into<String>, value: CustomProperty) {
        let name = name.into();
        match (self.0.get_mut(&name), value) {
            (Some(CustomProperty::Class(class, members)), CustomProperty::Class(new, changes))
                if *class == new =>
            {
                members.extend(changes)
            }
            (_, value) => _ = self.0.insert(name, value),
        }
    }

    /// The properties that `inherited` lacks, or has with another value.
    pub(super) fn differences_from(&self, inherited: &Self) -> Self {
        let differing = self.iter().filter(|&(name, value)| inherited.get(name) != Some(value));
        Self(differing.map(|(name, value)| (name.into(), value.clone())).collect())
    }

    /// [`set`](Self::set)s each of `others`.
    pub fn extend(&mut self, others: Self) {
        others.0.into_iter().for_each(|(name, value)| self.set(name, value));
    }
}

/// About how much memory they take.
#[cfg(feature = "tiled")]
impl CustomProperties {
    pub(super) fn bytes(&self) -> usize {
        fn of(value: &CustomProperty) -> usize {
            2 * size_of::<CustomProperty>()
                + match value {
                    CustomProperty::Text(text) | CustomProperty::File(text) => text.len(),
                    CustomProperty::Class(class, members) => class.len() + members.bytes(),
                    CustomProperty::List(items) => items.iter().map(of).sum(),
                    _ => 0,
                }
        }
        self.iter().map(|(name, value)| name.len() + of(value)).sum()
    }
}

impl Reflect for CustomProperties {
    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        Reflect::from_value(value, reader).map(Self)
    }
}
