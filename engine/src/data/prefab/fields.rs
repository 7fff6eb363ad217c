//! Reading objects and their properties from a file's syntax.

use std::sync::Arc;

use super::part::Part;
use crate::data::reflect::{Address, Fault, Files, Item, Link, Properties, Syntax, TypeInfo, Types, Value};

pub(super) type Fields<'a> = [(&'a str, Item<'a>)];

pub(super) fn field<'a>(fields: &'a Fields, name: &str) -> Option<&'a Item<'a>> {
    fields.iter().find(|field| field.0 == name).map(|(_, item)| item)
}

pub(super) fn text<'a>(item: &'a Item) -> Result<&'a str, Fault> {
    if let Syntax::Atom(Value::Text(text)) = &item.syntax {
        Ok(text)
    } else {
        Err(item.mismatch("text in quotes"))
    }
}

pub(super) fn list<'a>(item: &'a Item) -> Result<&'a [Item<'a>], Fault> {
    if let Syntax::List(items) = &item.syntax { Ok(items) } else { Err(item.mismatch("a list in `[ ]`")) }
}

pub(super) fn map<'a>(item: &'a Item) -> Result<&'a [(Item<'a>, Item<'a>)], Fault> {
    if let Syntax::Map(pairs) = &item.syntax { Ok(pairs) } else { Err(item.mismatch("a map in `{ }`")) }
}

/// Converts the syntax of objects and properties to checked values.
pub(super) struct FieldReader<'a> {
    pub(super) types: &'a Types,
    pub(super) files: Files<'a>,
    /// Every link that has been read, with its line, to be checked once all the nodes are known.
    pub(super) links: Vec<(usize, Address)>,
}

impl FieldReader<'_> {
    /// Reads a list of objects.
    pub(super) fn parts(&mut self, objects: &Item) -> Result<Vec<Part>, Fault> {
        let mut parts = Vec::new();
        for item in list(objects)? {
            let name = match &item.syntax {
                Syntax::Record(name, _) | Syntax::Tuple(name, _) if !name.is_empty() => *name,
                Syntax::Atom(Value::Variant(name, None)) => name,
                _ => return Err(item.mismatch("an object, as in `Sprite(tint: \"#ff8000\")`")),
            };
            let info = self.types.named(name).map_err(|cause| item.fault(cause))?;

            let mut properties = Vec::new();
            if !matches!(item.syntax, Syntax::Atom(_)) {
                self.properties(info, "", item, &mut properties)?;
            }

            properties.sort_by_key(|property| property.0);
            parts.push(Part { info: Arc::clone(info), number: Part::next_number(&parts, info), properties });
        }

        Ok(parts)
    }

    /// Reads `item` into `found`: as the leaf at `path`, or as some of the leaves of the group at `path`.
    pub(super) fn properties(
        &mut self,
        info: &TypeInfo,
        path: &str,
        item: &Item,
        found: &mut Properties,
    ) -> Result<(), Fault> {
        let named = |cause| item.fault(format!("{}: {cause}", [info.name, path].join(".").trim_matches('.')));
        let is_within =
            |leaf: &str| path.is_empty() || leaf.strip_prefix(path).is_some_and(|rest| rest.starts_with('.'));

        // A path with no leaves below it must be a leaf itself.
        if !path.is_empty() && !info.leaves.iter().any(|leaf| is_within(&leaf.path)) {
            let leaf = info.leaf(path).map_err(|cause| item.fault(cause))?;
            let mut value =
                info.check(leaf, &item.to_value(), self.types, self.files, &|_| None).map_err(named)?;
            value.for_each_atom(&mut |atom| {
                self.links.extend(Link::of(atom).map(|address| (item.line, address.clone())))
            });
            found.push((leaf, value));
            return Ok(());
        }

        match &item.syntax {
            Syntax::Record(_, fields) => fields.iter().try_for_each(|(name, item)| {
                self.properties(info, format!("{path}.{name}").trim_start_matches('.'), item, found)
            }),
            Syntax::Tuple(_, items) if items.is_empty() => Ok(()),
            _ => Err(named(item.mismatch("named fields").cause)),
        }
    }
}
