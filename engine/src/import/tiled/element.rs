//! The elements and attributes of a Tiled file in either syntax, with errors that give the file and the line.

use std::{borrow::Cow, fmt::Display, str::FromStr};

use fanlight_render::{Color, glam::Vec2};

use super::json::{self, JsonElement};
use crate::{
    assets::{AssetError, AssetFile},
    platform::text_file::Xml,
};

/// The greatest magnitude that a length or a position may have.
const FURTHEST: f32 = 1e9;

/// An element of TMX, or the part of a JSON file that stands for one.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub(super) file: &'a AssetFile<'a>,
    node: SyntaxNode<'a>,
}

#[derive(Clone, Copy)]
enum SyntaxNode<'a> {
    Xml(&'a Xml<'a>, roxmltree::Node<'a, 'a>),
    /// A JSON element, with the text of the whole file.
    Json(&'a str, &'a JsonElement<'a>),
}

/// Parses `file`, whose outermost element must be called `name`, and passes that to `read`.
pub(super) fn with_root<T>(
    file: &AssetFile,
    name: &str,
    read: impl FnOnce(Element) -> Result<T, AssetError>,
) -> Result<T, AssetError> {
    let text = file.text().map_err(|error| {
        if file.bytes().contains(&0) { file.error(format!("it is not a Tiled {name}")) } else { error }
    })?;

    let read_root = |node: SyntaxNode| match (Element { file, node }) {
        root if root.name() == name => read(root),
        root => Err(root.error(format!("it holds a <{}>, and not a Tiled {name}", root.name()))),
    };

    if text.trim_start().starts_with('{') {
        let root = json::parse(&text, name).map_err(|error| file.text_error(error))?;
        read_root(SyntaxNode::Json(&text, &root))
    } else {
        let xml = Xml::parse(&text).map_err(|error| file.text_error(error))?;
        read_root(SyntaxNode::Xml(&xml, xml.document.root_element()))
    }
}

impl<'a> Element<'a> {
    pub(super) fn name(self) -> &'a str {
        match self.node {
            SyntaxNode::Xml(_, node) => node.tag_name().name(),
            SyntaxNode::Json(_, element) => element.name,
        }
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let nodes: Box<dyn Iterator<Item = SyntaxNode<'a>>> = match self.node {
            SyntaxNode::Xml(xml, node) => Box::new(
                node.children()
                    .filter(|child| child.is_element())
                    .map(move |child| SyntaxNode::Xml(xml, child)),
            ),
            SyntaxNode::Json(text, element) => {
                Box::new(element.children.iter().map(move |child| SyntaxNode::Json(text, child)))
            }
        };
        nodes.map(move |node| Self { node, ..self })
    }

    /// Returns the children that are called `name`.
    pub(super) fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub(super) fn child(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    /// Returns the element's own text, without any comments.
    pub(super) fn content(self) -> Cow<'a, str> {
        match self.node {
            SyntaxNode::Xml(_, node) => {
                node.children().filter(|it| it.is_text()).filter_map(|it| it.text()).collect()
            }
            SyntaxNode::Json(_, element) => Cow::Borrowed(&element.content),
        }
    }

    /// Returns an error that gives the element's file and line.
    pub(super) fn error(self, cause: impl Display) -> AssetError {
        let line = match self.node {
            SyntaxNode::Xml(xml, node) => xml.line_of(node),
            SyntaxNode::Json(text, element) => json::line_of(text, element.source),
        };
        self.file.error(cause).at_line(line)
    }

    /// Returns the text of an attribute, if the element has it.
    pub(super) fn text(self, attribute: &str) -> Option<&'a str> {
        match self.node {
            SyntaxNode::Xml(_, node) => node.attribute(attribute),
            SyntaxNode::Json(_, element) => element.attribute(attribute),
        }
    }

    /// Returns the element's class, which some versions of Tiled call its `type`.
    pub(super) fn class(self) -> &'a str {
        self.text("class").or(self.text("type")).unwrap_or_default()
    }

    /// Parses an attribute, or returns `None` if it is absent. If `parse` refuses the text, the error says that the
    /// attribute must be `wanted`.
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

    /// Parses an optional attribute that is a whole number.
    pub(super) fn whole<T: FromStr>(self, attribute: &str) -> Result<Option<T>, AssetError> {
        self.parsed(attribute, "a whole number in range", |text| text.parse().ok())
    }

    /// Parses a required attribute that is a whole number.
    pub(super) fn required<T: FromStr>(self, attribute: &str) -> Result<T, AssetError> {
        self.whole(attribute)?.ok_or_else(|| self.error(format!("a <{}> has no {attribute}", self.name())))
    }

    pub(super) fn number(self, attribute: &str) -> Result<Option<f32>, AssetError> {
        self.parsed(attribute, "a number of at most a billion", number)
    }

    /// Parses two attributes as a vector. An absent attribute takes its value from `default`.
    pub(super) fn pair(self, [x, y]: [&str; 2], default: Vec2) -> Result<Vec2, AssetError> {
        Ok(Vec2::new(self.number(x)?.unwrap_or(default.x), self.number(y)?.unwrap_or(default.y)))
    }

    pub(super) fn flag(self, attribute: &str) -> Result<Option<bool>, AssetError> {
        self.parsed(attribute, "0 or 1", flag)
    }

    pub(super) fn color(self, attribute: &str) -> Result<Option<Color>, AssetError> {
        self.parsed(attribute, "a color, as #RRGGBB or #AARRGGBB", color)
    }

    /// Returns the value that `choices` pairs with the attribute's text, or `None` if the attribute is absent.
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
