//! RON, as a tree that knows its lines. All of RON's published grammar is accepted.
//!
//! The `ron` crate reads only into types that are known beforehand: its own dynamic value drops the names of
//! variants, and has no positions for errors.

mod literals;

use std::borrow::Cow;

use unicode_ident::is_xid_continue;

use super::value::Value;
use crate::platform::text_file::block_comment_length;

/// Enough for the deepest nodes of a scene file, which take two each, and for their values.
const MOST_BRACKETS: usize = 320;

pub(crate) struct Item<'a> {
    /// From 1.
    pub(crate) line: usize,
    pub(crate) syntax: Syntax<'a>,
}

pub(crate) enum Syntax<'a> {
    Atom(Value),
    List(Vec<Item<'a>>),
    Map(Vec<(Item<'a>, Item<'a>)>),
    /// Each of these two has the name before it, or else an empty one.
    Tuple(&'a str, Vec<Item<'a>>),
    Record(&'a str, Vec<(&'a str, Item<'a>)>),
}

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

/// Line endings must be `\n`.
pub(crate) fn parse(text: &str) -> Result<Item<'_>, Fault> {
    let mut parser = Parser { rest: text, line: 1, depth: 0 };
    while parser.eat("#")? {
        parser.skip_attribute()?;
    }
    let item = parser.item()?;
    parser.skip_space()?;
    if parser.rest.is_empty() { Ok(item) } else { Err(parser.unexpected("the end")) }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    rest: &'a str,
    line: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { line: self.line, cause: cause.into() }
    }

    fn unexpected(&self, wanted: &str) -> Fault {
        let found: String = self.rest.chars().take_while(|it| !it.is_whitespace()).take(20).collect();
        self.fault(match &*found {
            "" => format!("expected {wanted}, but the text ends"),
            found => format!("expected {wanted}, but found `{found}`"),
        })
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        (self.rest, self.line) = (rest, self.line + taken.bytes().filter(|&it| it == b'\n').count());
        taken
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(|it| !test(it)).unwrap_or(self.rest.len()))
    }

    /// Returns what comes before `end`.
    fn skip_past(&mut self, end: &str, what: &str) -> Result<&'a str, Fault> {
        let length = self.rest.find(end).ok_or_else(|| self.fault(format!("{what} is never closed")))?;
        Ok(&self.advance(length + end.len())[..length])
    }

    fn skip_space(&mut self) -> Result<(), Fault> {
        loop {
            // RON counts the two marks of writing direction as white space.
            self.take_while(|it| it.is_whitespace() || matches!(it, '\u{200e}' | '\u{200f}'));
            if self.rest.starts_with("//") {
                self.take_while(|it| it != '\n');
            } else if self.rest.starts_with("/*") {
                let length = block_comment_length(self.rest);
                self.advance(length.ok_or_else(|| self.fault("a comment is never closed"))?);
            } else {
                return Ok(());
            }
        }
    }

    fn eat(&mut self, token: &str) -> Result<bool, Fault> {
        self.skip_space()?;
        Ok(self.rest.starts_with(token).then(|| self.advance(token.len())).is_some())
    }

    fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token)? { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    /// The rest of `#![enable(…)]` or `#![name = "…"]`. What RON's extensions allow is accepted without them.
    fn skip_attribute(&mut self) -> Result<(), Fault> {
        self.expect("!")?;
        self.expect("[")?;
        self.item()?;
        if self.eat("=")? {
            self.item()?;
        }
        self.expect("]")
    }

    /// An identifier, without the `r#` of a raw one.
    fn word(&mut self) -> &'a str {
        if self.rest.strip_prefix("r#").is_some_and(|rest| rest.starts_with(is_in_raw_word)) {
            self.advance(2);
            return self.take_while(is_in_raw_word);
        }
        self.take_while(is_in_word)
    }

    /// A name and a colon, if they come next.
    fn label(&mut self) -> Result<Option<&'a str>, Fault> {
        self.skip_space()?;
        let mut ahead = *self;
        let name = ahead.word();
        Ok((!name.is_empty() && ahead.eat(":")?).then(|| *self = ahead).map(|()| name))
    }

    fn series<T>(
        &mut self,
        close: &str,
        mut one: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        self.depth += 1;
        if self.depth > MOST_BRACKETS {
            return Err(self.fault(format!("brackets are nested more than {MOST_BRACKETS} deep")));
        }
        let (mut items, start) = (Vec::new(), self.line);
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
            Syntax::List(self.series("]", Self::item)?)
        } else if self.eat("{")? {
            Syntax::Map(self.series("}", Self::pair)?)
        } else if let Some(value) = self.literal()? {
            Syntax::Atom(value)
        } else {
            self.named()?
        };
        Ok(Item { line, syntax })
    }

    fn pair(&mut self) -> Result<(Item<'a>, Item<'a>), Fault> {
        let key = self.item()?;
        self.expect(":")?;
        Ok((key, self.item()?))
    }

    fn named(&mut self) -> Result<Syntax<'a>, Fault> {
        let is_raw = self.rest.starts_with("r#");
        let name = self.word();
        if self.eat("(")? {
            return match { *self }.label()? {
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

    fn fields(&mut self) -> Result<Vec<(&'a str, Item<'a>)>, Fault> {
        let fields = self.series(")", |parser| {
            Ok((parser.label()?.ok_or_else(|| parser.unexpected("a field's name and `:`"))?, parser.item()?))
        })?;
        let mut names = Vec::from_iter(fields.iter().map(|(name, item)| (*name, item.line)));
        names.sort_unstable();
        match names.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(&[_, (name, line)]) => Err(Fault { line, cause: format!("`{name}` is given twice") }),
            _ => Ok(fields),
        }
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || is_xid_continue(character)
}

fn is_in_raw_word(character: char) -> bool {
    is_in_word(character) || matches!(character, '.' | '+' | '-')
}

/// The `r#` that `name` needs to be read back as a name, if it needs one.
pub(super) fn raw_prefix(name: &str) -> &'static str {
    let is_odd = name.starts_with(|it: char| it.is_ascii_digit()) || name.contains(['.', '+', '-']);
    if is_odd || matches!(name, "true" | "false" | "inf" | "NaN") { "r#" } else { "" }
}
