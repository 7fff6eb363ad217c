//! RON, as a tree that knows its lines.
//!
//! The `ron` crate reads only into types that are known beforehand: its own dynamic value drops the names of
//! variants, and has no positions for errors.

use std::borrow::Cow;

use super::Value;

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
    while parser.eat("#![")? {
        parser.skip_past("]", "an attribute")?;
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
            self.take_while(char::is_whitespace);
            if self.rest.starts_with("//") {
                self.take_while(|it| it != '\n');
            } else if self.rest.starts_with("/*") {
                self.advance(2);
                let mut open = 1;
                while open > 0 {
                    open = open - 1 + self.skip_past("*/", "a comment")?.matches("/*").count();
                }
            } else {
                return Ok(());
            }
        }
    }

    fn eat(&mut self, token: &str) -> Result<bool, Fault> {
        self.skip_space()?;
        Ok(self.rest.starts_with(token).then(|| self.advance(token.len())).is_some())
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|it| it.is_alphanumeric() || it == '_')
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
        } else if self.eat("\"")? {
            Syntax::Atom(Value::Text(self.string()?))
        } else if self.rest.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it)) {
            Syntax::Atom(self.number()?)
        } else {
            self.named()?
        };
        Ok(Item { line, syntax })
    }

    fn pair(&mut self) -> Result<(Item<'a>, Item<'a>), Fault> {
        let key = self.item()?;
        if self.eat(":")? { Ok((key, self.item()?)) } else { Err(self.unexpected("`:`")) }
    }

    fn named(&mut self) -> Result<Syntax<'a>, Fault> {
        let name = self.word();
        if name == "r" && self.rest.starts_with(['"', '#']) {
            let end = format!("\"{}", self.take_while(|it| it == '#'));
            let text = if self.eat("\"")? {
                self.skip_past(&end, "a string")?
            } else {
                return Err(self.unexpected("`\"`"));
            };
            return Ok(Syntax::Atom(text.into()));
        }
        if self.eat("(")? {
            return match { *self }.label()? {
                Some(_) => self.fields().map(|fields| Syntax::Record(name, fields)),
                None => self.series(")", Self::item).map(|items| Syntax::Tuple(name, items)),
            };
        }
        Ok(Syntax::Atom(match name {
            "" => return Err(self.unexpected("a value")),
            "None" => Value::None,
            "true" | "false" => Value::Bool(name == "true"),
            "inf" => Value::Double(f64::INFINITY),
            "NaN" => Value::Double(f64::NAN),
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

    fn number(&mut self) -> Result<Value, Fault> {
        let written = self.take_while(|it| it.is_ascii_alphanumeric() || "+-._".contains(it));
        let digits =
            if written.contains('_') { written.replace('_', "").into() } else { Cow::Borrowed(written) };
        let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)]
            .into_iter()
            .find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
        let (whole, radix) = prefixed.unwrap_or((&digits, 10));
        let number =
            i128::from_str_radix(whole, radix).map(Value::Int).or_else(|_| digits.parse().map(Value::Double));
        number.map_err(|_| self.fault(format!("`{written}` is not a number")))
    }

    fn string(&mut self) -> Result<String, Fault> {
        let (mut text, start) = (String::new(), *self);
        loop {
            text += self.take_while(|it| it != '"' && it != '\\');
            match self.next() {
                Some('"') => return Ok(text),
                Some(_) => text.push(self.escape()?),
                None => return Err(start.fault("a string is never closed")),
            }
        }
    }

    fn escape(&mut self) -> Result<char, Fault> {
        let code = |digits: &str| u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
        let character = match self.next() {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('0') => Some('\0'),
            Some('u') if self.rest.starts_with('{') => code(&self.skip_past("}", "an escape")?[1..]),
            other => other.filter(|it| "\"'\\".contains(*it)),
        };
        character.ok_or_else(|| self.fault("a string has an unknown escape. Write a backslash as `\\\\`"))
    }

    fn next(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|it| _ = self.advance(it.len_utf8()))
    }
}
