//! The types of widget, with the contents of each.

use std::{fmt, sync::Arc};

use fanlight_render::{DrawList, Rect, RichText};

use super::{list_item::ListItem, text_field::TextField};
use crate::base::callback::Callback;
use crate::objects::sprites::SpriteFrame;

/// A widget's type, with its contents. A list or a grid shows `rows` rows, starting at row `first`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::ui) enum WidgetKind {
    Label(String),
    RichText(RichText),
    Sprite(SpriteFrame),
    Bar(f32),
    Custom(Painter),
    Button(String),
    Toggle(String, bool),
    Slider(String, f32),
    Choice { text: String, options: Vec<String>, chosen: usize },
    Tabs { titles: Vec<String>, chosen: usize },
    TextField(Box<TextField>),
    List { items: Vec<ListItem>, rows: usize, first: usize },
    Grid { columns: usize, rows: usize, all_rows: usize, first: usize },
    Group { is_row: bool, backing: Backing },
}

/// The background that is painted behind a widget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::ui) enum Backing {
    Nothing,
    Panel,
    Control,
}

type Paint = Callback<Arc<dyn Fn(&mut DrawList, Rect) + Send + Sync>>;

pub(crate) fn painter(draw: impl Fn(&mut DrawList, Rect) + Send + Sync + 'static) -> Paint {
    Callback::new(draw, |draw| Arc::new(draw) as _)
}

/// The game's own code for painting a widget. It is equal only to its clones.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::ui) struct Painter(pub(in crate::ui) Paint);

impl WidgetKind {
    pub(in crate::ui) fn backing(&self) -> Backing {
        match self {
            Self::Group { backing, .. } => *backing,
            Self::Button(_) | Self::Toggle(..) | Self::Slider(..) | Self::Choice { .. } => Backing::Control,
            Self::Tabs { .. } | Self::TextField(_) => Backing::Control,
            Self::List { items, .. } if !items.is_empty() => Backing::Control,
            _ => Backing::Nothing,
        }
    }
}

impl PartialEq for Painter {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Painter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Painter")
    }
}
