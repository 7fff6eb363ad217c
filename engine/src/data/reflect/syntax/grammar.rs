//! RON's lists, maps, tuples, records and attributes, parsed by recursive descent.

use super::{
    parser::{IsStructure, Parser},
    tree::{Fault, Item, Syntax},
};
use crate::data::reflect::{packed::ListBuilder, value::Value};

/// The deepest nesting allowed. A scene file needs two brackets for each level of nodes, and more for their values.
const MOST_BRACKETS: usize = 320;

/// Parses a whole text, whose line endings must be `\n`.
pub(crate) fn parse(text: &str, is_structure: IsStructure) -> Result<Item<'_>, Fault> {
    let mut parser = Parser { rest: text, line: 1, depth: 0, structure: Some(""), is_structure };
    while parser.eat("#")? {
        parser.skip_attribute()?;
    }

    let item = parser.item()?;
    parser.skip_space()?;
    if parser.rest.is_empty() { Ok(item) } else { Err(parser.unexpected("the end")) }
}

impl<'a> Parser<'a> {
    /// Consumes the rest of `#![enable(…)]` or `#![name = "…"]`. The syntax of RON's extensions is accepted whether or
    /// not they are enabled.
    fn skip_attribute(&mut self) -> Result<(), Fault> {
        self.expect("!")?;
        self.expect("[")?;
        self.item()?;
        if self.eat("=")? {
            self.item()?;
        }

        self.expect("]")
    }

    /// Consumes a name and a colon if they come next, and returns the name.
    fn label(&mut self) -> Result<Option<&'a str>, Fault> {
        self.skip_space()?;
        let mut ahead = *self;
        let name = ahead.word();
        if name.is_empty() || !ahead.eat(":")? {
            return Ok(None);
        }

        *self = ahead;
        Ok(Some(name))
    }

    /// Parses comma-separated elements up to and including the bracket `close`.
    fn series<T>(
        &mut self,
        close: &str,
        mut one: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        self.depth += 1;
        if self.depth > MOST_BRACKETS {
            return Err(self.fault(format!("brackets are nested more than {MOST_BRACKETS} deep")));
        }

        let start = self.line;
        let mut items = Vec::new();
        while !self.eat(close)? {
            items.push(one(self)?);
            if !self.eat(",")? && !self.rest.starts_with(close) {
                return Err(self.unexpected(&format!("`,` or the `{close}` for line {start}")));
            }
        }

        self.depth -= 1;
        Ok(items)
    }

    fn item(&mut self) -> Result<Item<'a>, Fault> {
        self.skip_space()?;
        let line = self.line;
        let syntax = if self.eat("[")? {
            self.list()?
        } else if self.eat("{")? {
            Syntax::Map(self.series("}", Self::pair)?)
        } else if let Some(value) = self.literal()? {
            Syntax::Atom(value)
        } else {
            self.named()?
        };
        Ok(Item { line, syntax })
    }

    /// Parses the rest of a list, after its opening bracket.
    fn list(&mut self) -> Result<Syntax<'a>, Fault> {
        if self.structure.is_some() {
            return self.series("]", Self::item).map(Syntax::List);
        }

        // Each item is packed as soon as it is parsed, so the syntax of only one exists at a time.
        let mut list = ListBuilder::default();
        self.series("]", |parser| parser.item().map(|item| list.push(item.into_value())))?;
        Ok(Syntax::Atom(list.finish()))
    }

    fn pair(&mut self) -> Result<(Item<'a>, Item<'a>), Fault> {
        let key = self.item()?;
        self.expect(":")?;
        Ok((key, self.item()?))
    }

    /// Parses a tuple or a record with an optional name, or a bare word.
    fn named(&mut self) -> Result<Syntax<'a>, Fault> {
        let is_raw = self.rest.starts_with("r#");
        let name = self.word();
        if self.eat("(")? {
            // A copy of the parser looks ahead for a label, which tells a record from a tuple.
            let mut ahead = *self;
            return match ahead.label()? {
                Some(_) => self.fields().map(|fields| Syntax::Record(name, fields)),
                None => self.series(")", Self::item).map(|items| Syntax::Tuple(name, items)),
            };
        }

        Ok(Syntax::Atom(match name {
            "" => return Err(self.unexpected("a value")),
            "None" if !is_raw => Value::None,
            "true" | "false" if !is_raw => Value::Bool(name == "true"),
            name => Value::Variant(name.to_owned().into(), None),
        }))
    }

    /// Parses one field of a record: its name, a colon and its value.
    fn field(&mut self) -> Result<(&'a str, Item<'a>), Fault> {
        let name = self.label()?.ok_or_else(|| self.unexpected("a field's name and `:`"))?;

        let outer = self.structure;
        self.structure = outer.filter(|outer| (self.is_structure)(outer, name)).map(|_| name);
        let item = self.item()?;
        self.structure = outer;

        Ok((name, item))
    }

    /// Parses the fields of a record. A repeated name is an error.
    fn fields(&mut self) -> Result<Vec<(&'a str, Item<'a>)>, Fault> {
        let fields = self.series(")", Self::field)?;

        let mut names = Vec::from_iter(fields.iter().map(|(name, item)| (*name, item.line)));
        names.sort_unstable();
        match names.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(&[_, (name, line)]) => Err(Fault { line, cause: format!("`{name}` is given twice") }),
            _ => Ok(fields),
        }
    }
}
