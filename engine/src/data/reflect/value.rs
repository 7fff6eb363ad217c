//! The value of any field.

use std::{any::Any, borrow::Cow, fmt, str::FromStr, sync::Arc};

use fanlight_render::{
    Color, Texture,
    glam::{Quat, Vec2, Vec3},
};

use super::{
    Reflect,
    reader::Reader,
    syntax::{parse, raw_prefix},
};
use crate::scene::{Handle, NodeId, ObjectId};

/// The value of any [`Reflect`] type. It prints and parses as scene files have it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `None`, or a handle that leads nowhere.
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
    /// A string. It also stands for a color, an asset or a node that is yet to be looked up.
    Text(String),
    /// `(x, y)`.
    Vec2(Vec2),
    /// `(x, y, z)`.
    Vec3(Vec3),
    /// `(x, y, z, w)`.
    Quat(Quat),
    /// `"#rrggbb"` or `"#rrggbbaa"`.
    Color(Color),
    /// `[a, b]`.
    List(Vec<Self>),
    /// `(a, b)`.
    Tuple(Vec<Self>),
    /// `(name: a, other: b)`.
    Record(Vec<(Cow<'static, str>, Self)>),
    /// `{key: a}`.
    Map(Vec<(Self, Self)>),
    /// A name, and then a tuple or a record if it has one.
    Variant(Cow<'static, str>, Option<Box<Self>>),
    /// A node.
    Node(NodeId),
    /// An object.
    Object(ObjectId),
    /// An asset, or something else that has no parts.
    Opaque(Opaque),
}

/// Something that a [`Value`] holds on to as it is. Two are equal if they are the same thing.
#[derive(Clone)]
pub struct Opaque {
    thing: Arc<dyn Any + Send + Sync>,
    /// That of what its clones share.
    pub(crate) address: usize,
    /// What errors call it.
    pub(crate) kind: &'static str,
    /// What a file can have in its place, if it needs no file of its own.
    pub(crate) spelled: fn(&Self) -> Option<Value>,
    /// Whether it is a texture that has been edited, or an asset with such a texture in it.
    pub(crate) has_edits: bool,
}

impl Opaque {
    pub(crate) fn wrap(thing: impl Any + Send + Sync, address: usize, kind: &'static str) -> Value {
        Value::Opaque(Self::spelled_by(thing, address, kind, |_| None))
    }

    pub(crate) fn spelled_by(
        thing: impl Any + Send + Sync,
        address: usize,
        kind: &'static str,
        spelled: fn(&Self) -> Option<Value>,
    ) -> Self {
        Self { thing: Arc::new(thing), address, kind, spelled, has_edits: false }
    }

    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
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
    /// As a `T`, if it can be one.
    pub fn get<T: Reflect>(&self) -> Option<T> {
        T::from_value(self, &mut Reader::default()).ok()
    }

    /// As `==`, but that a NaN is the same as itself.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        #[expect(clippy::eq_op, reason = "only what holds a NaN differs from itself")]
        let has_nan = || self != self;
        self == other || (has_nan() && self.to_string() == other.to_string())
    }

    /// Whether it holds an asset that no longer is as its file has it.
    pub(crate) fn has_edits(&self) -> bool {
        self.any_atom(&|atom| matches!(atom, Self::Opaque(opaque) if opaque.has_edits))
    }

    /// The cause for when this is not what was wanted.
    pub(crate) fn mismatch(&self, wanted: &str) -> String {
        let text = self.to_string();
        let shown = text.char_indices().nth(60).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]));
        format!("expected {wanted}, but found {shown}")
    }

    pub(super) fn at(&mut self, steps: &[u8]) -> &mut Self {
        steps.iter().fold(self, |value, &step| match value {
            Self::Record(fields) => &mut fields[usize::from(step)].1,
            other => panic!("`to_value` gave {other} where it had given a record"),
        })
    }

    /// Whether any of the values that it is made of passes `test`.
    pub(crate) fn any_atom(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::List(items) | Self::Tuple(items) => items.iter().any(|item| item.any_atom(test)),
            Self::Record(fields) => fields.iter().any(|(_, item)| item.any_atom(test)),
            Self::Map(pairs) => pairs.iter().any(|(key, item)| key.any_atom(test) || item.any_atom(test)),
            Self::Variant(_, Some(inner)) => inner.any_atom(test),
            atom => test(atom),
        }
    }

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

macro_rules! conversions {
    ($($from:ty),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                value.to_value()
            }
        }
    )*};
}

conversions!(
    bool, i16, i32, i64, u8, u32, u64, usize, f32, f64, String, Vec2, Vec3, Quat, Color, NodeId, ObjectId,
    Texture
);

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T: 'static> From<Handle<T>> for Value {
    fn from(handle: Handle<T>) -> Self {
        handle.to_value()
    }
}

impl FromStr for Value {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse(text).map(|item| item.to_value()).map_err(|fault| fault.cause)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn joined<T>(
            f: &mut fmt::Formatter<'_>,
            [open, close]: [char; 2],
            items: &[T],
            write: impl Fn(&mut fmt::Formatter<'_>, &T) -> fmt::Result,
        ) -> fmt::Result {
            write!(f, "{open}")?;
            for (index, item) in items.iter().enumerate() {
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

/// `Debug` would do, but that it escapes accents and joiners, and which ones changes with Rust's version.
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
