//! The dynamically typed value of any field, and how it prints.

use std::{any::Any, borrow::Cow, fmt, sync::Arc};

use fanlight_render::{
    Color,
    glam::{Quat, Vec2, Vec3},
};

use super::packed::PackedList;
use crate::scene::{NodeId, ObjectId};

/// The dynamically typed value of any [`Reflect`](crate::Reflect) type. Values print and parse in the syntax of scene
/// files.
///
/// ```
/// use fanlight::{Value, prelude::*};
///
/// let value: Value = "(3, 4)".parse()?;
/// assert_eq!(value.get(), Some(vec2(3.0, 4.0)));
/// assert_eq!(Value::from(Color::WHITE).to_string(), "\"#ffffff\"");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `None`, or a handle to a node or object that does not exist.
    #[default]
    None,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number of any size.
    Int(i128),
    /// An `f32`.
    Float(f32),
    /// An `f64`.
    Double(f64),
    /// A string. Text also stands for a color, an asset or a node that has not been looked up yet.
    Text(String),
    /// A 2D vector, written `(x, y)`.
    Vec2(Vec2),
    /// A 3D vector, written `(x, y, z)`.
    Vec3(Vec3),
    /// A 3D rotation, written as the quaternion `(x, y, z, w)`.
    Quat(Quat),
    /// A color, written `"#rrggbb"` or `"#rrggbbaa"`.
    Color(Color),
    /// A list, written `[a, b]`.
    List(Vec<Self>),
    /// A tuple or a fixed-size array, written `(a, b)`.
    Tuple(Vec<Self>),
    /// A struct's named fields, written `(name: a, other: b)`.
    Record(Vec<(Cow<'static, str>, Self)>),
    /// A map's entries, written `{key: a}`.
    Map(Vec<(Self, Self)>),
    /// An enum variant: its name, and its tuple or record if it has one.
    Variant(Cow<'static, str>, Option<Box<Self>>),
    /// The id of a node in a scene.
    Node(NodeId),
    /// The id of an object in a scene.
    Object(ObjectId),
    /// An asset, or other shared data that is held whole and has no fields.
    Opaque(Opaque),
    /// The engine's compact form of a long list. A game's code always gets a `List` in its place.
    #[doc(hidden)]
    Packed(PackedList),
}

/// Shared data, such as an asset, that a [`Value`] holds without converting it. Two `Opaque`s are equal if they refer
/// to the same data.
#[derive(Clone)]
pub struct Opaque {
    thing: Arc<dyn Any + Send + Sync>,
    /// The identity of the data: the address of the allocation that its clones share.
    pub(crate) address: usize,
    /// The noun that error messages use for the data, such as "texture".
    pub(crate) kind: &'static str,
    /// Returns the value that a scene file can hold in place of the data, if the data needs no file of its own.
    pub(crate) spelled: fn(&Self) -> Option<Value>,
    /// Whether the data is an edited texture, or an asset that contains one.
    pub(crate) has_edits: bool,
}

/// The data of an [`Opaque`], with the value that [`Value::is_same`] compares in its place.
struct Aliased {
    thing: Arc<dyn Any + Send + Sync>,
    alias: Value,
}

impl Opaque {
    /// Wraps data that cannot be written inline in a scene file.
    pub(crate) fn wrap(thing: impl Any + Send + Sync, address: usize, kind: &'static str) -> Value {
        Value::Opaque(Self::spelled_by(thing, address, kind, |_| None))
    }

    /// Wraps data, with a function that gives its inline form for scene files.
    pub(crate) fn spelled_by(
        thing: impl Any + Send + Sync,
        address: usize,
        kind: &'static str,
        spelled: fn(&Self) -> Option<Value>,
    ) -> Self {
        Self { thing: Arc::new(thing), address, kind, spelled, has_edits: false }
    }

    /// Makes [`Value::is_same`] compare `alias` in place of the data.
    pub(crate) fn compared_as(self, alias: Value) -> Self {
        Self { thing: Arc::new(Aliased { thing: self.thing, alias }), ..self }
    }

    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        self.aliased().map_or(&self.thing, |aliased| &aliased.thing).downcast_ref()
    }

    fn aliased(&self) -> Option<&Aliased> {
        self.thing.downcast_ref()
    }
}

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl fmt::Debug for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.kind)
    }
}

impl Value {
    /// Compares as `==` does, except that NaN equals itself, a list equals its packed form, and opaque data equals its
    /// [alias](Opaque::compared_as).
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        fn all_same<T>(own: &[T], others: &[T], is_same: impl Fn(&T, &T) -> bool) -> bool {
            own.len() == others.len() && own.iter().zip(others).all(|(own, other)| is_same(own, other))
        }

        match (self, other) {
            (Self::List(own), Self::List(others)) | (Self::Tuple(own), Self::Tuple(others)) => {
                all_same(own, others, Self::is_same)
            }
            (Self::Packed(own), Self::Packed(others)) => {
                own.len() == others.len() && own.items().zip(others.items()).all(|(a, b)| a.is_same(&b))
            }
            (Self::Packed(packed), Self::List(items)) | (Self::List(items), Self::Packed(packed)) => {
                packed.len() == items.len() && packed.items().zip(items).all(|(a, b)| a.is_same(b))
            }
            (Self::Record(own), Self::Record(others)) => {
                all_same(own, others, |a, b| a.0 == b.0 && a.1.is_same(&b.1))
            }
            (Self::Map(own), Self::Map(others)) => {
                all_same(own, others, |a, b| a.0.is_same(&b.0) && a.1.is_same(&b.1))
            }
            (Self::Variant(name, Some(own)), Self::Variant(other_name, Some(other))) => {
                name == other_name && own.is_same(other)
            }
            (Self::Opaque(opaque), value) | (value, Self::Opaque(opaque)) if opaque.aliased().is_some() => {
                opaque.aliased().is_some_and(|aliased| aliased.alias.is_same(value))
            }
            _ => {
                #[expect(clippy::eq_op, reason = "only what holds a NaN differs from itself")]
                let has_nan = || self != self;
                self == other || (has_nan() && self.to_string() == other.to_string())
            }
        }
    }

    /// Whether the value holds an asset that has been changed since it was loaded from its file.
    pub(crate) fn has_edits(&self) -> bool {
        self.any_atom(&|atom| matches!(atom, Self::Opaque(opaque) if opaque.has_edits))
    }

    /// Returns the error message for finding this value where `wanted` was expected.
    pub(crate) fn mismatch(&self, wanted: &str) -> String {
        let text = self.to_string();
        let shown = text.char_indices().nth(60).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]));
        format!("expected {wanted}, but found {shown}")
    }

    /// Returns the nested field that `steps` lead to. Panics if a step is taken from anything but a record.
    pub(super) fn at(&mut self, steps: &[u8]) -> &mut Self {
        steps.iter().fold(self, |value, &step| match value {
            Self::Record(fields) => &mut fields[usize::from(step)].1,
            other => panic!("`to_value` gave {other} where it had given a record"),
        })
    }

    /// Whether any atom passes `test`. An atom is a value that contains no other values. A packed list also counts as
    /// one, since it cannot hold a node, an object or an asset.
    pub(crate) fn any_atom(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::List(items) | Self::Tuple(items) => items.iter().any(|item| item.any_atom(test)),
            Self::Record(fields) => fields.iter().any(|(_, item)| item.any_atom(test)),
            Self::Map(pairs) => pairs.iter().any(|(key, item)| key.any_atom(test) || item.any_atom(test)),
            Self::Variant(_, Some(inner)) => inner.any_atom(test),
            atom => test(atom),
        }
    }

    /// Replaces all opaque data that has an inline form with that form.
    pub(crate) fn spell_out(&mut self) {
        self.for_each_atom(&mut |atom| {
            if let Self::Opaque(opaque) = atom
                && let Some(inline) = (opaque.spelled)(opaque)
            {
                *atom = inline;
            }
        });
    }

    /// Calls `visit` on every atom, including the keys of maps.
    pub(crate) fn for_each_atom(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match self {
            Self::List(items) | Self::Tuple(items) => {
                items.iter_mut().for_each(|item| item.for_each_atom(visit))
            }
            Self::Record(fields) => fields.iter_mut().for_each(|(_, item)| item.for_each_atom(visit)),
            Self::Map(pairs) => {
                pairs.iter_mut().flat_map(|(key, item)| [key, item]).for_each(|it| it.for_each_atom(visit))
            }
            Self::Variant(_, Some(inner)) => inner.for_each_atom(visit),
            atom => visit(atom),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn joined<T>(
            f: &mut fmt::Formatter<'_>,
            [open, close]: [char; 2],
            items: impl IntoIterator<Item = T>,
            write: impl Fn(&mut fmt::Formatter<'_>, T) -> fmt::Result,
        ) -> fmt::Result {
            write!(f, "{open}")?;
            for (index, item) in items.into_iter().enumerate() {
                f.write_str(if index == 0 { "" } else { ", " })?;
                write(f, item)?;
            }

            write!(f, "{close}")
        }
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Double(value) => write!(f, "{value:?}"),
            Self::Text(text) => quote(f, text),
            Self::Vec2(Vec2 { x, y }) => write!(f, "({x:?}, {y:?})"),
            Self::Vec3(Vec3 { x, y, z }) => write!(f, "({x:?}, {y:?}, {z:?})"),
            Self::Quat(turn) => write!(f, "({:?}, {:?}, {:?}, {:?})", turn.x, turn.y, turn.z, turn.w),
            Self::Color(Color { r, g, b, a: u8::MAX }) => write!(f, "\"#{r:02x}{g:02x}{b:02x}\""),
            Self::Color(Color { r, g, b, a }) => write!(f, "\"#{r:02x}{g:02x}{b:02x}{a:02x}\""),
            Self::List(items) => joined(f, ['[', ']'], items, |f, item| item.fmt(f)),
            Self::Packed(list) => joined(f, ['[', ']'], list.items(), |f, item| item.fmt(f)),
            Self::Tuple(items) => joined(f, ['(', ')'], items, |f, item| item.fmt(f)),
            Self::Record(fields) => joined(f, ['(', ')'], fields, |f, (name, item)| {
                write!(f, "{}{name}: {item}", raw_prefix(name))
            }),
            Self::Map(pairs) => joined(f, ['{', '}'], pairs, |f, (key, item)| write!(f, "{key}: {item}")),
            Self::Variant(name, None) => write!(f, "{}{name}", raw_prefix(name)),
            Self::Variant(name, Some(inner)) => write!(f, "{}{name}{inner}", raw_prefix(name)),
            Self::Node(_) => f.write_str("<node>"),
            Self::Object(_) => f.write_str("<object>"),
            Self::Opaque(opaque) => write!(f, "{opaque:?}"),
        }
    }
}

/// Writes a string literal. `Debug` is not used because it escapes accents and joiners, and which ones changes with
/// Rust's version.
fn quote(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_str("\"")?;
    for character in text.chars() {
        if character.is_control() || matches!(character, '"' | '\\') {
            write!(f, "{}", character.escape_default())?;
        } else {
            write!(f, "{character}")?;
        }
    }

    f.write_str("\"")
}

/// Returns the `r#` that `name` needs to be read back as a name, or an empty string if it needs none.
fn raw_prefix(name: &str) -> &'static str {
    let is_odd = name.starts_with(|it: char| it.is_ascii_digit()) || name.contains(['.', '+', '-']);
    if is_odd || matches!(name, "true" | "false" | "inf" | "NaN") { "r#" } else { "" }
}
