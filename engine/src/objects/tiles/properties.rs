use std::collections::BTreeMap;

use fanlight_render::Color;

use crate::data::reflect::{Reader, Reflect, Value};

/// The value of a custom property that a designer has put on a map, a layer, a tile or an object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum CustomProperty {
    /// Text, exactly as it was typed.
    Text(String),
    /// A whole number.
    Int(i64),
    /// A floating-point number.
    Float(f64),
    /// A boolean.
    Bool(bool),
    /// A color. A color that is unset in the editor is transparent.
    Color(Color),
    /// The name of an asset, ready for [`Assets::load`](crate::Assets::load), or the empty string.
    File(String),
    /// The id of an object of the map, or zero for no object.
    Object(u32),
    /// The name of a class, and those of its members that have been given values.
    Class(String, CustomProperties),
    /// A list of values.
    List(Vec<Self>),
}

/// The custom properties of a map, a layer, a tile or an object, by name.
///
/// Each getter returns `None` if there is no property of that name and type.
///
/// ```
/// # use fanlight::{CustomProperties, CustomProperty};
/// let mut properties = CustomProperties::default();
/// properties.set("health", CustomProperty::Int(3));
/// assert_eq!(properties.int("health"), Some(3));
/// assert_eq!(properties.text("health"), None);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct CustomProperties(BTreeMap<String, CustomProperty>);

impl CustomProperties {
    /// Returns the property called `name`, whatever its type.
    pub fn get(&self, name: &str) -> Option<&CustomProperty> {
        self.0.get(name)
    }

    /// Returns the text or the file name in the property called `name`.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let CustomProperty::Text(text) | CustomProperty::File(text) = self.get(name)? {
            Some(text)
        } else {
            None
        }
    }

    /// Returns the integer in the property called `name`.
    pub fn int(&self, name: &str) -> Option<i64> {
        if let CustomProperty::Int(number) = *self.get(name)? { Some(number) } else { None }
    }

    /// Returns the number in the property called `name`, which may be a float or an integer.
    pub fn float(&self, name: &str) -> Option<f32> {
        match *self.get(name)? {
            CustomProperty::Float(number) => Some(number as f32),
            CustomProperty::Int(number) => Some(number as f32),
            _ => None,
        }
    }

    /// Returns the boolean in the property called `name`.
    pub fn bool(&self, name: &str) -> Option<bool> {
        if let CustomProperty::Bool(on) = *self.get(name)? { Some(on) } else { None }
    }

    /// Returns the color in the property called `name`.
    pub fn color(&self, name: &str) -> Option<Color> {
        if let CustomProperty::Color(color) = *self.get(name)? { Some(color) } else { None }
    }

    /// Returns each property's name and value, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &CustomProperty)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Sets the property called `name`. If the old and the new value are of the same [class](CustomProperty::Class),
    /// members that the new value lacks are kept.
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

    /// Returns the properties that `inherited` lacks, or has with another value.
    pub(super) fn differences_from(&self, inherited: &Self) -> Self {
        let differing = self.iter().filter(|&(name, value)| inherited.get(name) != Some(value));
        Self(differing.map(|(name, value)| (name.into(), value.clone())).collect())
    }

    /// Sets each property of `others`, as [`set`](Self::set) does.
    pub fn extend(&mut self, others: Self) {
        for (name, value) in others.0 {
            self.set(name, value);
        }
    }
}

#[cfg(feature = "tiled")]
impl CustomProperties {
    /// Estimates the memory that the properties take, in bytes.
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
