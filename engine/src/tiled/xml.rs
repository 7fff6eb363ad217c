//! Elements and attributes, with errors that give the file and the line.

use std::{fmt::Display, str::FromStr};

use fanlight_render::{Color, glam::Vec2};
use roxmltree::{Document, Node, ParsingOptions};

use crate::{AssetError, AssetFile};

const MOST_ELEMENTS: u32 = 1 << 24;
const MOST_DEPTH: usize = 64;
/// No length or position is further from zero than this.
const FURTHEST: f32 = 1e9;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub(super) file: &'a AssetFile<'a>,
    node: Node<'a, 'a>,
}

/// Parses `file`, whose outermost element must be called `name`, and passes that to `read`.
pub(super) fn with_root<T>(
    file: &AssetFile,
    name: &str,
    read: impl FnOnce(Element) -> Result<T, AssetError>,
) -> Result<T, AssetError> {
    let format = match name {
        "map" => "TMX",
        "tileset" => "TSX",
        _ => "TX",
    };
    let mut text = file.text().map_err(|error| {
        if file.bytes().contains(&0) { file.error(format!("it is not a Tiled {name}")) } else { error }
    })?;
    // XML allows nothing before its declaration, but a blank line there is harmless if the two change places.
    let blank = text.len() - text.trim_start().len();
    if let Some(end) =
        text[blank..].starts_with("<?xml").then(|| text.find("?>")).flatten().filter(|_| blank > 0)
    {
        text = [&text[blank..end + 2], &text[..blank], &text[end + 2..]].concat();
    }
    if text.trim_start().starts_with('{') {
        return Err(file.error(format!(
            "it is JSON, and only Tiled's XML formats are read. Open it in Tiled and save it as {format}"
        )));
    }
    if is_too_deep(&text) {
        return Err(file.error("its elements are nested more than 64 deep, or it defines entities"));
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_ELEMENTS, ..Default::default() };
    let document = Document::parse_with_options(&text, options).map_err(|error| {
        let failure = file.error(format!("it is not whole, well-formed XML ({error})"));
        failure.at_line(if error.pos() == roxmltree::TextPos::new(1, 1) {
            text.lines().count().max(1)
        } else {
            error.pos().row as usize
        })
    })?;
    let root = Element { file, node: document.root_element() };
    if root.name() != name {
        return Err(root.error(format!("it holds a <{}>, and not a Tiled {name}", root.name())));
    }
    read(root)
}

/// The parser recurses, so this is found out first. Entities could hide more depth, and Tiled writes none.
fn is_too_deep(text: &str) -> bool {
    let (mut depth, mut rest) = (0usize, text);
    while let Some((_, tag)) = rest.split_once('<') {
        let mut quote = None;
        let mut is_end = |character: char| {
            quote = if quote == Some(character) {
                None
            } else {
                quote.or("'\"".contains(character).then_some(character))
            };
            quote.is_none() && character == '>'
        };
        let end = match tag.as_bytes() {
            [b'!', b'-', b'-', ..] => tag.find("-->"),
            [b'!', b'[', ..] => tag.find("]]>"),
            [b'!', ..] => match tag.find(&mut is_end) {
                Some(end) if tag[..end].contains('[') => return true,
                end => end,
            },
            [b'?', ..] => tag.find("?>"),
            [b'/', ..] => {
                depth = depth.saturating_sub(1);
                Some(0)
            }
            _ => tag.find(&mut is_end).inspect(|&end| depth += usize::from(!tag[..end].ends_with('/'))),
        };
        if depth > MOST_DEPTH {
            return true;
        }
        rest = end.map_or("", |end| &tag[end..]);
    }
    false
}

impl<'a> Element<'a> {
    pub(super) fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub(super) fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub(super) fn child(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    /// Its own text, without any comments.
    pub(super) fn content(self) -> String {
        self.node.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
    }

    pub(super) fn error(self, cause: impl Display) -> AssetError {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        self.file.error(cause).at_line(line as usize)
    }

    pub(super) fn text(self, attribute: &str) -> Option<&'a str> {
        self.node.attribute(attribute)
    }

    /// Versions of Tiled differ in what they call it.
    pub(super) fn class(self) -> &'a str {
        self.text("class").or(self.text("type")).unwrap_or_default()
    }

    /// What `parse` makes of an attribute that is there. If that is nothing, it was not what is `wanted`.
    pub(super) fn parsed<T>(
        self,
        attribute: &str,
        wanted: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, AssetError> {
        let refusal = |text| {
            self.error(format!("the {attribute} of a <{}> is {text:?}, and must be {wanted}", self.name()))
        };
        self.text(attribute).map(|text| parse(text.trim()).ok_or_else(|| refusal(text))).transpose()
    }

    pub(super) fn whole<T: FromStr>(self, attribute: &str) -> Result<Option<T>, AssetError> {
        self.parsed(attribute, "a whole number in range", |text| text.parse().ok())
    }

    pub(super) fn required<T: FromStr>(self, attribute: &str) -> Result<T, AssetError> {
        self.whole(attribute)?.ok_or_else(|| self.error(format!("a <{}> has no {attribute}", self.name())))
    }

    pub(super) fn number(self, attribute: &str) -> Result<Option<f32>, AssetError> {
        self.parsed(attribute, "a number of at most a billion", number)
    }

    pub(super) fn pair(self, [x, y]: [&str; 2], default: Vec2) -> Result<Vec2, AssetError> {
        Ok(Vec2::new(self.number(x)?.unwrap_or(default.x), self.number(y)?.unwrap_or(default.y)))
    }

    pub(super) fn flag(self, attribute: &str) -> Result<Option<bool>, AssetError> {
        self.parsed(attribute, "0 or 1", flag)
    }

    pub(super) fn color(self, attribute: &str) -> Result<Option<Color>, AssetError> {
        self.parsed(attribute, "a color, as #RRGGBB or #AARRGGBB", color)
    }

    /// The value beside the attribute's word.
    pub(super) fn choice<T: Copy>(
        self,
        attribute: &str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, AssetError> {
        if self.text(attribute).is_none() {
            return Ok(None);
        }
        let wanted = format!("one of: {}", Vec::from_iter(choices.iter().map(|choice| choice.0)).join(", "));
        self.parsed(attribute, &wanted, |text| Some(choices.iter().find(|choice| choice.0 == text)?.1))
    }
}

pub(super) fn number(text: &str) -> Option<f32> {
    text.parse().ok().filter(|number: &f32| number.abs() <= FURTHEST)
}

pub(super) fn flag(text: &str) -> Option<bool> {
    match text {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

pub(super) fn color(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let [a, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some(Color::rgb(r, g, b)),
        8 => Some(Color::rgba(r, g, b, a)),
        _ => None,
    }
}
