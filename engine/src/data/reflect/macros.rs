//! The `reflect!` macro, and the helpers that its expansions call.

use super::{suggest::unknown, value::Value};

/// Implements [the `Reflect` trait](crate::Reflect) for a struct or an enum.
/// [`Game::register`](crate::generic::GameIn::register) then makes an object type known to paths, files and animations.
///
/// List the fields that are the type's settings. Unlisted fields, and fields that a file leaves out, take their values
/// from `Default`.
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
/// | `tint: style.tint` | A field under another name, or a nested field |
/// | `..style` | All the reflected fields of `style`, as if they were the struct's own |
/// | `size(getter, setter)` | A computed property: `fn(&Self) -> T` and `fn(&mut Self, T) -> Result<(), String>` |
/// | `{ .. }, blank: value` | A type that has no `Default` |
/// | `{ .. }, changed: function` | A `fn(&mut Self)` to call after any field is written |
/// | `{ .. }, others: _` | An enum whose other variants are written as `None` |
///
/// # Flattening a field
///
/// Listing `stats` gives the properties `stats.range` and `stats.shots`. Listing `..stats` flattens the field: the
/// properties are `range` and `shots`, at that place in the list, and files store them without the nesting.
///
/// ```
/// use fanlight::prelude::*;
///
/// #[derive(Default)]
/// struct Stats {
///     range: f32,
///     shots: u32,
/// }
///
/// #[derive(Default)]
/// struct Turret {
///     stats: Stats,
///     is_armed: bool,
/// }
///
/// reflect!(Stats { range, shots });
/// reflect!(Turret { ..stats, is_armed });
///
/// let value = fanlight::Reflect::to_value(&Turret::default());
/// assert_eq!(value.to_string(), "(range: 0.0, shots: 0, is_armed: false)");
/// ```
///
/// The flattened field's type must be a struct that has a `reflect!` of its own, and its names must differ from the
/// outer struct's. Its `changed` callback runs before the outer struct's. Its `blank` is not used, because the outer
/// struct's supplies every default. A nested field is flattened as `..look.style`.
#[macro_export]
macro_rules! reflect {
    (enum $type:ty { $($variant:ident $(($($item:ident),* $(,)?))? $({ $($field:ident),* $(,)? })?),+ $(,)? } $(, others: $others:pat)?) => {
        impl $crate::Reflect for $type {
            const READS_PACKED: bool = true;

            fn to_value(&self) -> $crate::Value {
                $crate::__reflect::unpacked($crate::Reflect::to_packed(self))
            }

            fn to_packed(&self) -> $crate::Value {
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field),* })? => $crate::Value::Variant(
                        stringify!($variant).into(),
                        [
                            $($crate::Value::Tuple(::std::vec![$($crate::Reflect::to_packed($item)),*]))?
                            $($crate::Value::Record(::std::vec![$((stringify!($field).into(), $crate::Reflect::to_packed($field))),*]))?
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
                        $(($($crate::Reflect::from_packed($item, reader)?),*))?
                        $({ $($field: $crate::__reflect::field(&given, stringify!($field), reader)?),* })?);
                })+
                unreachable!("it is one of those listed")
            }
        }
    };
    // Each entry of the list is a field, a flattened part, or empty, as it is after a trailing comma.
    (
        $type:ty { $($($field:ident $(: $($place:ident).+)? $(($get:expr, $set:expr))?)? $(.. $($part:ident).+)?),+ }
        $(, blank: $blank:expr)? $(, changed: $changed:expr)? $(,)?
    ) => {
        impl $crate::Reflect for $type {
            const READS_PACKED: bool = true;

            fn to_value(&self) -> $crate::Value {
                $crate::__reflect::unpacked($crate::Reflect::to_packed(self))
            }

            fn to_packed(&self) -> $crate::Value {
                $crate::__reflect::record_to_value(self)
            }

            fn from_value(value: &$crate::Value, reader: &mut $crate::Reader) -> ::std::result::Result<Self, ::std::string::String> {
                let mut this: Self = $crate::reflect!(@blank $($blank)?);
                $crate::__reflect::set_fields(&mut this, value, reader).map(|()| this)
            }

            fn get_at(&self, steps: &[u8]) -> $crate::Value {
                match steps {
                    [] => $crate::__reflect::record_to_value(self),
                    [number, rest @ ..] => $crate::__reflect::Record::get_field(self, *number, rest),
                }
            }

            fn set_at(&mut self, steps: &[u8], value: &$crate::Value, reader: &mut $crate::Reader) -> ::std::result::Result<(), ::std::string::String> {
                match steps {
                    [] => $crate::__reflect::set_fields(self, value, reader),
                    [number, rest @ ..] => $crate::__reflect::Record::set_field(self, *number, rest, value, reader),
                }
            }
        }

        // In each method, `start` is the number of the current entry's first field. It folds to a constant.
        #[allow(unused_mut, unused_variables, unused_assignments, clippy::redundant_closure_call)]
        impl $crate::__reflect::Record for $type {
            #[inline]
            fn field_count(&self) -> u8 {
                let mut count = 0;
                $(
                    $(count += $crate::reflect!(@one $field);)?
                    $(count += $crate::__reflect::Record::field_count(&self.$($part).+);)?
                )+
                count
            }

            fn field_name(&self, number: u8) -> &'static str {
                let mut start = 0_u8;
                $(
                    $(
                        if number == start {
                            return stringify!($field);
                        }
                        start += 1;
                    )?
                    $(
                        let end = start + $crate::__reflect::Record::field_count(&self.$($part).+);
                        if number < end {
                            return $crate::__reflect::Record::field_name(&self.$($part).+, number - start);
                        }
                        start = end;
                    )?
                )+
                unreachable!("there is no field with that number")
            }

            #[inline]
            fn get_field(&self, number: u8, steps: &[u8]) -> $crate::Value {
                let mut start = 0_u8;
                $(
                    $(
                        if number == start {
                            return $crate::reflect!(@get self, steps, $field $(: $($place).+)? $(($get))?);
                        }
                        start += 1;
                    )?
                    $(
                        let end = start + $crate::__reflect::Record::field_count(&self.$($part).+);
                        if number < end {
                            return $crate::__reflect::Record::get_field(&self.$($part).+, number - start, steps);
                        }
                        start = end;
                    )?
                )+
                $crate::__reflect::record_to_value(self)
            }

            #[inline]
            fn set_field(&mut self, number: u8, steps: &[u8], value: &$crate::Value, reader: &mut $crate::Reader) -> ::std::result::Result<(), ::std::string::String> {
                let mut start = 0_u8;
                $(
                    $(
                        if number == start {
                            $crate::reflect!(@set self, steps, value, reader, $field $(: $($place).+)? $(($get, $set))?);
                        }
                        start += 1;
                    )?
                    $(
                        let end = start + $crate::__reflect::Record::field_count(&self.$($part).+);
                        if (start..end).contains(&number) {
                            $crate::__reflect::Record::set_field(&mut self.$($part).+, number - start, steps, value, reader)?;
                        }
                        start = end;
                    )?
                )+
                $(($changed as fn(&mut Self))(self);)?
                ::std::result::Result::Ok(())
            }
        }
    };
    (@one $field:ident) => { 1 };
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

/// Calls a setter. Passing the setter through this function lets the compiler infer a closure's parameter types.
#[doc(hidden)]
pub fn store<T, P>(
    this: &mut T,
    part: P,
    set: impl FnOnce(&mut T, P) -> Result<(), String>,
) -> Result<(), String> {
    set(this, part)
}

/// Returns the items of a tuple or a list that must have exactly `COUNT` of them.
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

/// Returns the name and the contents of a variant that must be one of `names`. A string is accepted for a unit variant.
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
