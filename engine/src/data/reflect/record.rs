//! Structs as numbered, named fields.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{reader::Reader, suggest::unknown, traits::Reflect, value::Value};

/// A struct whose reflected fields can be reached by number. `reflect!` implements this trait for every struct.
///
/// A flattened part takes as many consecutive numbers as it has fields, so reaching one of them costs a subtraction and
/// no lookup by name. Every method takes `self` because the macro knows a part's name but not its type.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be flattened with `..`",
    note = "only a struct whose fields are listed by `reflect!` can be flattened"
)]
pub trait Record {
    /// Returns the number of fields, including those of flattened parts.
    fn field_count(&self) -> u8;

    /// Returns the name of the field with this number.
    fn field_name(&self, number: u8) -> &'static str;

    /// Reads the field with this number, or the nested field that `steps` lead to within it.
    fn get_field(&self, number: u8, steps: &[u8]) -> Value;

    /// Writes the field with this number, or the nested field that `steps` lead to within it. Then calls the struct's
    /// `changed` callback.
    fn set_field(
        &mut self,
        number: u8,
        steps: &[u8],
        value: &Value,
        reader: &mut Reader,
    ) -> Result<(), String>;
}

/// Returns all of a struct's reflected fields as a [`Value::Record`], with long lists packed.
#[doc(hidden)]
pub fn record_to_value(record: &impl Record) -> Value {
    let named = |number| (record.field_name(number).into(), record.get_field(number, &[]));
    Value::Record((0..record.field_count()).map(named).collect())
}

/// Writes the fields that `value` gives, in the order that it gives them. The other fields keep their values.
#[doc(hidden)]
pub fn set_fields(record: &mut impl Record, value: &Value, reader: &mut Reader) -> Result<(), String> {
    let names: SmallVec<[_; 32]> =
        (0..record.field_count()).map(|number| record.field_name(number)).collect();
    for (number, name, value) in fields_of(value, &names)? {
        record.set_field(number, &[], value, reader).map_err(|cause| format!("{name}: {cause}"))?;
    }

    Ok(())
}

/// Compares field names. A field called `r#type` in Rust is `type` to the parser, whichever way a file spells it.
fn is_same_name(first: &str, second: &str) -> bool {
    first.trim_start_matches("r#") == second.trim_start_matches("r#")
}

/// The number, name and value of each field that a record gives.
type GivenFields<'a> = Vec<(u8, &'static str, &'a Value)>;

/// Returns the fields that a record gives, each with its index in `names`. An unknown field is an error.
#[doc(hidden)]
pub fn fields_of<'a>(value: &'a Value, names: &[&'static str]) -> Result<GivenFields<'a>, String> {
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

/// Converts the required field called `name`.
#[doc(hidden)]
pub fn field<T: Reflect>(given: &GivenFields, name: &str, reader: &mut Reader) -> Result<T, String> {
    let (.., value) =
        given.iter().find(|field| field.1 == name).ok_or_else(|| format!("`{name}` is missing"))?;
    T::from_packed(value, reader).map_err(|cause| format!("{name}: {cause}"))
}
