//! `reflect!`, and what its expansions call.

use std::borrow::Cow;

use super::{Reflect, reader::Reader, suggest::unknown, value::Value};

/// Implements [`Reflect`] for a struct or an enum. [`Game::register`](crate::generic::GameIn::register) then makes an
/// object type known to paths, files and animations.
///
/// List the fields that are its settings. The rest, and those that a file leaves out, are as `Default` makes them.
///
/// ```
/// use fanlight::prelude::*;
///
/// #[derive(Default)]
/// enum Mood {
///     #[default]
///     Calm,
///     Hunting(NodeId),
///     Guarding { post: Vec2, reach: f32 },
/// }
///
/// #[derive(Default)]
/// struct Guard {
///     speed: f32,
///     mood: Mood,
///     steps_taken: u32,
/// }
///
/// reflect!(enum Mood { Calm, Hunting(prey), Guarding { post, reach } });
/// reflect!(Guard { speed, mood });
/// ```
///
/// | Write | For |
/// |---|---|
/// | `tint: style.tint` | A field under another name, or from further in |
/// | `size(getter, setter)` | One that is worked out: `fn(&Self) -> T` and `fn(&mut Self, T) -> Result<(), String>` |
/// | `{ .. }, blank: value` | A type that has no `Default` |
/// | `{ .. }, changed: function` | A `fn(&mut Self)` to call after any field is written |
/// | `{ .. }, others: _` | An enum whose other variants are written as `None` |
#[macro_export]
macro_rules! reflect {
    (enum $type:ty { $($variant:ident $(($($item:ident),* $(,)?))? $({ $($field:ident),* $(,)? })?),+ $(,)? } $(, others: $others:pat)?) => {
        impl $crate::Reflect for $type {
            fn to_value(&self) -> $crate::Value {
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field),* })? => $crate::Value::Variant(
                        stringify!($variant).into(),
                        [
                            $($crate::Value::Tuple(::std::vec![$($crate::Reflect::to_value($item)),*]))?
                            $($crate::Value::Record(::std::vec![$((stringify!($field).into(), $crate::Reflect::to_value($field))),*]))?
                        ].into_iter().next().map(|inner: $crate::Value| inner.into()),
                    ),
                )+ $($others => $crate::Value::None,)?}
            }

            #[allow(unused_variables)]
            fn from_value(value: &$crate::Value, reader: &mut $crate::Reader) -> ::std::result::Result<Self, ::std::string::String> {
                let (name, inner) = $crate::__reflect::variant_of(value, &[$(stringify!($variant)),+])?;
                $(if name == stringify!($variant) {
                    $(let [$($item),*] = $crate::__reflect::items(inner)?;)?
                    $(let given = $crate::__reflect::fields_of(inner, &[$(stringify!($field)),*])?;)?
                    return ::std::result::Result::Ok(Self::$variant
                        $(($($crate::Reflect::from_value($item, reader)?),*))?
                        $({ $($field: $crate::__reflect::field(&given, stringify!($field), reader)?),* })?);
                })+
                unreachable!("it is one of those listed")
            }
        }
    };
    (
        $type:ty { $($field:ident $(: $($place:ident).+)? $(($get:expr, $set:expr))?),* $(,)? }
        $(, blank: $blank:expr)? $(, changed: $changed:expr)? $(,)?
    ) => {
        #[allow(unused_mut, unused_variables, clippy::redundant_closure_call)]
        impl $crate::Reflect for $type {
            fn to_value(&self) -> $crate::Value {
                $crate::Value::Record(::std::vec![$(
                    (stringify!($field).into(), $crate::reflect!(@get self, &[], $field $(: $($place).+)? $(($get))?))
                ),*])
            }

            fn from_value(value: &$crate::Value, reader: &mut $crate::Reader) -> ::std::result::Result<Self, ::std::string::String> {
                let mut this: Self = $crate::reflect!(@blank $($blank)?);
                $crate::Reflect::set_at(&mut this, &[], value, reader).map(|()| this)
            }

            fn get_at(&self, steps: &[u8]) -> $crate::Value {
                if let ::std::option::Option::Some((&first, rest)) = steps.split_first() {
                    let mut numbers = 0_u8..;
                    $(if numbers.next() == ::std::option::Option::Some(first) {
                        return $crate::reflect!(@get self, rest, $field $(: $($place).+)? $(($get))?);
                    })*
                }
                $crate::Reflect::to_value(self)
            }

            fn set_at(&mut self, steps: &[u8], value: &$crate::Value, reader: &mut $crate::Reader) -> ::std::result::Result<(), ::std::string::String> {
                let ::std::option::Option::Some((&first, rest)) = steps.split_first() else {
                    for (number, name, value) in $crate::__reflect::fields_of(value, &[$(stringify!($field)),*])? {
                        $crate::Reflect::set_at(self, &[number], value, reader).map_err(|cause| ::std::format!("{name}: {cause}"))?;
                    }
                    return ::std::result::Result::Ok(());
                };
                let mut numbers = 0_u8..;
                $(if numbers.next() == ::std::option::Option::Some(first) {
                    $crate::reflect!(@set self, rest, value, reader, $field $(: $($place).+)? $(($get, $set))?);
                })*
                $(($changed as fn(&mut Self))(self);)?
                ::std::result::Result::Ok(())
            }
        }
    };
    (@blank) => { ::std::default::Default::default() };
    (@blank $blank:expr) => { $blank };
    (@get $this:ident, $steps:expr, $field:ident ($get:expr)) => {
        $crate::Reflect::get_at(&($get as fn(&Self) -> _)($this), $steps)
    };
    (@get $this:ident, $steps:expr, $field:ident : $($place:ident).+) => { $crate::Reflect::get_at(&$this.$($place).+, $steps) };
    (@get $this:ident, $steps:expr, $field:ident) => { $crate::Reflect::get_at(&$this.$field, $steps) };
    (@set $this:ident, $steps:ident, $value:ident, $reader:ident, $field:ident ($get:expr, $set:expr)) => {
        let mut part = ($get as fn(&Self) -> _)($this);
        $crate::Reflect::set_at(&mut part, $steps, $value, $reader)?;
        $crate::__reflect::store($this, part, $set)?;
    };
    (@set $this:ident, $steps:ident, $value:ident, $reader:ident, $field:ident : $($place:ident).+) => {
        $crate::Reflect::set_at(&mut $this.$($place).+, $steps, $value, $reader)?;
    };
    (@set $this:ident, $steps:ident, $value:ident, $reader:ident, $field:ident) => {
        $crate::Reflect::set_at(&mut $this.$field, $steps, $value, $reader)?;
    };
}

/// A field called `r#type` in Rust is `type` to the parser, whichever way a file spells it.
fn is_same_name(first: &str, second: &str) -> bool {
    first.trim_start_matches("r#") == second.trim_start_matches("r#")
}

type Given<'a> = Vec<(u8, &'static str, &'a Value)>;

#[doc(hidden)]
pub fn store<T, P>(
    this: &mut T,
    part: P,
    set: impl FnOnce(&mut T, P) -> Result<(), String>,
) -> Result<(), String> {
    set(this, part)
}

/// The fields that a record gives, each with its number among `names`.
#[doc(hidden)]
pub fn fields_of<'a>(value: &'a Value, names: &[&'static str]) -> Result<Given<'a>, String> {
    let numbered = |(name, value): &'a (Cow<str>, Value)| {
        let known = (0..).zip(names).find(|(_, known)| is_same_name(known, name));
        known.map(|(number, &name)| (number, name, value)).ok_or_else(|| unknown("field", name, names))
    };
    match value {
        Value::Record(fields) => fields.iter().map(numbered).collect(),
        Value::Tuple(items) if items.is_empty() => Ok(Vec::new()),
        Value::Variant(_, Some(inner)) => fields_of(inner, names),
        other => Err(other.mismatch(&format!("fields, as in `({}: …)`", names.first().unwrap_or(&"name")))),
    }
}

#[doc(hidden)]
pub fn field<T: Reflect>(given: &Given, name: &str, reader: &mut Reader) -> Result<T, String> {
    let (.., value) =
        given.iter().find(|field| field.1 == name).ok_or_else(|| format!("`{name}` is missing"))?;
    T::from_value(value, reader).map_err(|cause| format!("{name}: {cause}"))
}

#[doc(hidden)]
pub fn items<const COUNT: usize>(value: &Value) -> Result<&[Value; COUNT], String> {
    let items = match value {
        // RON's `unwrap_variant_newtypes` writes `Some((x: 1))` as `Some(x: 1)`, and `Some((1, 2))` as `Some(1, 2)`.
        Value::Record(_) if COUNT == 1 => std::slice::from_ref(value).try_into().ok(),
        Value::Tuple(items) if COUNT == 1 && items.len() > 1 => std::slice::from_ref(value).try_into().ok(),
        Value::Tuple(items) | Value::List(items) => items[..].try_into().ok(),
        _ => None,
    };
    items.ok_or_else(|| value.mismatch(&format!("{COUNT} in brackets")))
}

/// A string does for a variant that holds nothing.
#[doc(hidden)]
pub fn variant_of<'a>(value: &'a Value, names: &[&'static str]) -> Result<(&'a str, &'a Value), String> {
    static NOTHING: Value = Value::Tuple(Vec::new());
    let (name, inner) = match value {
        Value::Variant(name, inner) => (&**name, inner.as_deref().unwrap_or(&NOTHING)),
        Value::Text(name) => (&**name, &NOTHING),
        Value::None => ("None", &NOTHING),
        other => return Err(other.mismatch(&format!("one of {}", names.join(", ")))),
    };
    if names.contains(&name) { Ok((name, inner)) } else { Err(unknown("choice", name, names)) }
}
