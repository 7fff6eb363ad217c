//! The syntax tree of a RON text, and errors that know their line.

use std::borrow::Cow;

use crate::data::reflect::value::Value;

/// A node of the syntax tree, with the line that it starts on.
pub(crate) struct Item<'a> {
    /// The line number, counting from 1.
    pub(crate) line: usize,
    pub(crate) syntax: Syntax<'a>,
}

/// The kinds of node in the syntax tree.
pub(crate) enum Syntax<'a> {
    /// A value that has no parts, or a list of data, whose items' lines are not kept.
    Atom(Value),
    /// A list that is part of the file's structure.
    List(Vec<Item<'a>>),
    Map(Vec<(Item<'a>, Item<'a>)>),
    /// A tuple, with the name before its bracket or an empty name.
    Tuple(&'a str, Vec<Item<'a>>),
    /// Named fields, with the name before their bracket or an empty name.
    Record(&'a str, Vec<(&'a str, Item<'a>)>),
}

/// An error at a line of the text.
pub(crate) struct Fault {
    pub(crate) line: usize,
    pub(crate) cause: String,
}

impl Item<'_> {
    pub(crate) fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { line: self.line, cause: cause.into() }
    }

    pub(crate) fn mismatch(&self, wanted: &str) -> Fault {
        self.fault(self.to_value().mismatch(wanted))
    }

    pub(crate) fn into_value(self) -> Value {
        if let Syntax::Atom(value) = self.syntax { value } else { self.to_value() }
    }

    /// Returns the item as a value, in which long lists may be packed.
    pub(crate) fn to_value(&self) -> Value {
        let named = |name: &str, value| match name {
            "" => value,
            name => Value::Variant(name.to_owned().into(), Some(Box::new(value))),
        };

        match &self.syntax {
            Syntax::Atom(value) => value.clone(),
            Syntax::List(items) => Value::List(items.iter().map(Self::to_value).collect()),
            Syntax::Map(pairs) => {
                Value::Map(pairs.iter().map(|(key, item)| (key.to_value(), item.to_value())).collect())
            }
            Syntax::Tuple(name, items) => {
                named(name, Value::Tuple(items.iter().map(Self::to_value).collect()))
            }
            Syntax::Record(name, fields) => {
                let fields =
                    fields.iter().map(|&(name, ref item)| (Cow::Owned(name.into()), item.to_value()));
                named(name, Value::Record(fields.collect()))
            }
        }
    }
}
