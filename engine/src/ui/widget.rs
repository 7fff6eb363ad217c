//! The description of a piece of UI.

use fanlight_render::{Color, Texture, glam::Vec2};

/// A piece of UI, with the widgets inside it. `Id` is the type by which a [`Menu`](super::Menu) reports which widget a
/// player used.
///
/// A widget takes the size that its contents need, in the design units of the [`Theme`](super::Theme), and is then
/// anchored in its pane and scaled to suit the pane. Text is always plain, never markup.
///
/// ```
/// use fanlight::{prelude::*, ui::{Theme, Widget}};
///
/// let hud = |scene: &Scene, list: &mut DrawList| {
///     let rows = [Widget::label(scene.player(0).name()), Widget::bar(0.8).with_color(Color::RED)];
///     Widget::column(rows).in_panel().anchored(Vec2::ZERO).draw(list, &Theme::default());
/// };
/// let view = View::default().with_hud(hud);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Widget<Id = ()> {
    pub(super) kind: WidgetKind,
    /// The widget's id, if it can take the focus.
    pub(super) id: Option<Id>,
    pub(super) children: Vec<Self>,
    pub(super) color: Option<Color>,
    pub(super) text_scale: f32,
    pub(super) min_size: Vec2,
    pub(super) gap: Option<f32>,
    pub(super) anchor: Vec2,
}

/// A widget's type, with its contents. A list shows `rows` items, starting at index `first`.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum WidgetKind {
    Label(String),
    Image(Texture),
    Bar(f32),
    Button(String),
    Toggle(String, bool),
    Slider(String, f32),
    Choice { text: String, options: Vec<String>, chosen: usize },
    List { items: Vec<ListItem>, rows: usize, first: usize },
    Group { is_row: bool, is_panel: bool },
}

/// A row of a [list](Widget::list). A string converts to a row, and so does a pair of text and detail.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListItem {
    /// The text on the left of the row.
    pub text: String,
    /// The text on the right of the row, in the accent color.
    pub detail: String,
}

impl From<&str> for ListItem {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for ListItem {
    fn from(text: String) -> Self {
        (text, "").into()
    }
}

impl<A: Into<String>, B: Into<String>> From<(A, B)> for ListItem {
    fn from((text, detail): (A, B)) -> Self {
        Self { text: text.into(), detail: detail.into() }
    }
}

/// # Widgets that only display
impl<Id> Widget<Id> {
    /// A text label, which may have several lines.
    pub fn label(text: impl Into<String>) -> Self {
        Self::new(WidgetKind::Label(text.into()), None)
    }

    /// A picture, drawn at one design unit to the texel, or as large as fits the size from
    /// [`with_min_size`](Self::with_min_size).
    pub fn image(texture: Texture) -> Self {
        Self::new(WidgetKind::Image(texture), None)
    }

    /// A progress bar that is `share` full, from 0 to 1.
    pub fn bar(share: f32) -> Self {
        Self::new(WidgetKind::Bar(clamp_to_unit(share)), None)
    }

    /// A column of widgets from top to bottom, all as wide as the widest.
    pub fn column(children: impl IntoIterator<Item = Self>) -> Self {
        Self {
            children: children.into_iter().collect(),
            ..Self::new(WidgetKind::Group { is_row: false, is_panel: false }, None)
        }
    }

    /// A row of widgets from left to right. Each widget grows by an equal part of any width that is left over.
    pub fn row(children: impl IntoIterator<Item = Self>) -> Self {
        Self { kind: WidgetKind::Group { is_row: true, is_panel: false }, ..Self::column(children) }
    }

    /// Returns the widget inside a panel: a background with the theme's padding.
    #[must_use]
    pub fn in_panel(self) -> Self {
        let anchor = self.anchor;
        Self { kind: WidgetKind::Group { is_row: false, is_panel: true }, anchor, ..Self::column([self]) }
    }

    fn new(kind: WidgetKind, id: Option<Id>) -> Self {
        let anchor = Vec2::splat(0.5);
        Self {
            kind,
            id,
            children: Vec::new(),
            color: None,
            text_scale: 1.0,
            min_size: Vec2::ZERO,
            gap: None,
            anchor,
        }
    }
}

/// # Controls
///
/// Each control needs an `id` of its own, which stays the same from tick to tick so that the focus stays on it.
impl<Id> Widget<Id> {
    /// A button, which reports [`Change::Pressed`](super::Change::Pressed).
    pub fn button(id: Id, text: impl Into<String>) -> Self {
        Self::new(WidgetKind::Button(text.into()), Some(id))
    }

    /// An on/off switch, which reports [`Change::Toggled`](super::Change::Toggled).
    pub fn toggle(id: Id, text: impl Into<String>, is_on: bool) -> Self {
        Self::new(WidgetKind::Toggle(text.into(), is_on), Some(id))
    }

    /// A slider for a value from 0 to 1, which left and right change by a tenth. Reports
    /// [`Change::Slid`](super::Change::Slid).
    pub fn slider(id: Id, text: impl Into<String>, value: f32) -> Self {
        Self::new(WidgetKind::Slider(text.into(), clamp_to_unit(value)), Some(id))
    }

    /// A choice of one among several options, which left and right cycle through. `chosen` is the index of the current
    /// option. Reports [`Change::Picked`](super::Change::Picked).
    pub fn choice(
        id: Id,
        text: impl Into<String>,
        options: impl IntoIterator<Item = impl ToString>,
        chosen: usize,
    ) -> Self {
        let options: Vec<_> = options.into_iter().map(|option| option.to_string()).collect();
        let chosen = chosen.min(options.len().saturating_sub(1));

        // With no options, the widget cannot take the focus.
        let id = (!options.is_empty()).then_some(id);
        Self::new(WidgetKind::Choice { text: text.into(), options, chosen }, id)
    }

    /// A scrolling list that shows at most `rows` of its items at a time. Reports
    /// [`Change::Picked`](super::Change::Picked).
    pub fn list(id: Id, items: impl IntoIterator<Item = impl Into<ListItem>>, rows: usize) -> Self {
        let items: Vec<_> = items.into_iter().map(Into::into).collect();
        let rows = rows.max(1).min(items.len());

        // With no items, the widget cannot take the focus.
        let id = (!items.is_empty()).then_some(id);
        Self::new(WidgetKind::List { items, rows, first: 0 }, id)
    }
}

/// # Appearance
impl<Id> Widget<Id> {
    /// Returns the widget in this color, which is used for a label's or a button's text, an image's tint, a bar's full
    /// part, another control's accent or a panel's outline.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Returns the widget with its text this many times the theme's size. Its children are not affected. The default is
    /// 1.
    #[must_use]
    pub fn with_text_scale(self, text_scale: f32) -> Self {
        Self { text_scale, ..self }
    }

    /// Returns the widget with this minimum size, in design units.
    #[must_use]
    pub fn with_min_size(self, min_size: Vec2) -> Self {
        Self { min_size, ..self }
    }

    /// Returns the widget with this gap between its children, in design units, in place of the theme's.
    #[must_use]
    pub fn with_gap(self, gap: f32) -> Self {
        Self { gap: Some(gap), ..self }
    }

    /// Returns the widget with this anchor, from `(0, 0)` at the top left to `(1, 1)` at the bottom right. The default
    /// is the middle.
    ///
    /// The anchor places the outermost widget in its pane, and a label or an image in the room that it is given.
    #[must_use]
    pub fn anchored(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }
}

/// Clamps `value` to the range from 0 to 1. NaN becomes 0.
pub(super) fn clamp_to_unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
