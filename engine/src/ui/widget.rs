use fanlight_render::{Color, Texture, glam::Vec2};

/// A piece of UI, and those inside it. `Id` is how a [`Menu`](super::Menu) tells you which one was worked.
///
/// It takes the size that its contents need, in design units, and is then anchored in its pane and scaled
/// to suit it. Text is always plain: nothing in it is markup.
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
    pub(super) id: Option<Id>,
    pub(super) children: Vec<Self>,
    pub(super) color: Option<Color>,
    pub(super) text_scale: f32,
    pub(super) least_size: Vec2,
    pub(super) gap: Option<f32>,
    pub(super) anchor: Vec2,
}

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

/// One row of a list. A string converts to one, and so does a pair.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListItem {
    /// On the left.
    pub text: String,
    /// On the right.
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

/// # What only shows
impl<Id> Widget<Id> {
    /// Text, which may have several lines.
    pub fn label(text: impl Into<String>) -> Self {
        Self::new(WidgetKind::Label(text.into()), None)
    }

    /// A picture, one design unit to the texel, or as large as fits a [size](Self::with_min_size) that it is given.
    pub fn image(texture: Texture) -> Self {
        Self::new(WidgetKind::Image(texture), None)
    }

    /// A bar that is `share` full, from 0 to 1.
    pub fn bar(share: f32) -> Self {
        Self::new(WidgetKind::Bar(unit(share)), None)
    }

    /// Widgets from top to bottom, all as wide as the widest.
    pub fn column(children: impl IntoIterator<Item = Self>) -> Self {
        Self {
            children: children.into_iter().collect(),
            ..Self::new(WidgetKind::Group { is_row: false, is_panel: false }, None)
        }
    }

    /// Widgets from left to right, which share any width that is left over.
    pub fn row(children: impl IntoIterator<Item = Self>) -> Self {
        Self { kind: WidgetKind::Group { is_row: true, is_panel: false }, ..Self::column(children) }
    }

    /// On a ground, with room around it.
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
            least_size: Vec2::ZERO,
            gap: None,
            anchor,
        }
    }
}

/// # What can be worked
///
/// Each needs an `id` of its own, which stays the same from tick to tick so that the focus stays on it.
impl<Id> Widget<Id> {
    /// Reports [`Change::Pressed`](super::Change::Pressed).
    pub fn button(id: Id, text: impl Into<String>) -> Self {
        Self::new(WidgetKind::Button(text.into()), Some(id))
    }

    /// Reports [`Change::Toggled`](super::Change::Toggled).
    pub fn toggle(id: Id, text: impl Into<String>, is_on: bool) -> Self {
        Self::new(WidgetKind::Toggle(text.into(), is_on), Some(id))
    }

    /// A value from 0 to 1, which left and right change by a tenth. Reports [`Change::Slid`](super::Change::Slid).
    pub fn slider(id: Id, text: impl Into<String>, value: f32) -> Self {
        Self::new(WidgetKind::Slider(text.into(), unit(value)), Some(id))
    }

    /// One of several options, which left and right go round. Reports [`Change::Picked`](super::Change::Picked).
    pub fn choice(
        id: Id,
        text: impl Into<String>,
        options: impl IntoIterator<Item = impl ToString>,
        chosen: usize,
    ) -> Self {
        let options: Vec<_> = options.into_iter().map(|option| option.to_string()).collect();
        let (id, chosen) = ((!options.is_empty()).then_some(id), chosen.min(options.len().saturating_sub(1)));
        Self::new(WidgetKind::Choice { text: text.into(), options, chosen }, id)
    }

    /// Shows at most `rows` of its items, and scrolls. Reports [`Change::Picked`](super::Change::Picked).
    pub fn list(id: Id, items: impl IntoIterator<Item = impl Into<ListItem>>, rows: usize) -> Self {
        let items: Vec<_> = items.into_iter().map(Into::into).collect();
        let (id, rows) = ((!items.is_empty()).then_some(id), rows.max(1).min(items.len()));
        Self::new(WidgetKind::List { items, rows, first: 0 }, id)
    }
}

/// # How it looks
impl<Id> Widget<Id> {
    /// In this color: a label's text, an image's tint, a bar's full part, a control's accent or a panel's rim.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// With its own text this many times the theme's size.
    #[must_use]
    pub fn with_text_scale(self, text_scale: f32) -> Self {
        Self { text_scale, ..self }
    }

    /// At least this large.
    #[must_use]
    pub fn with_min_size(self, least_size: Vec2) -> Self {
        Self { least_size, ..self }
    }

    /// With this much room between its children, in place of the theme's.
    #[must_use]
    pub fn with_gap(self, gap: f32) -> Self {
        Self { gap: Some(gap), ..self }
    }

    /// Placed from `(0, 0)` at the top left to `(1, 1)` at the bottom right: in its pane if it is outermost,
    /// and for a label or an image, in the room that it is given. The default is the middle.
    #[must_use]
    pub fn anchored(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }
}

/// Between 0 and 1, where NaN is 0.
pub(super) fn unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
