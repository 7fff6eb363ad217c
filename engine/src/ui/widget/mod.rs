//! The description of a piece of UI.

mod controls;
mod kind;
mod list_item;
mod screen_keyboard;
mod text_field;

use fanlight_render::{Color, DrawList, PixelRect, Rect, RichText, Texture, glam::Vec2};

pub(crate) use self::kind::painter;
pub use self::list_item::ListItem;
pub(super) use self::{
    kind::{Backing, Painter, WidgetKind},
    screen_keyboard::{ScreenKey, ScreenKeyboard},
    text_field::{Editor, TextField},
};
use crate::objects::sprites::SpriteFrame;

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
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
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
    pub(super) wrap: Option<f32>,
    pub(super) is_disabled: bool,
    /// The seat of the only player who can focus the widget and those inside it.
    pub(super) owner: Option<usize>,
}

/// # Widgets that only display
impl<Id> Widget<Id> {
    /// A text label, which may have several lines.
    pub fn label(text: impl Into<String>) -> Self {
        Self::new(WidgetKind::Label(text.into()), None)
    }

    /// A text whose spans have their own colors, fonts and pictures, such as a player's [glyphs](crate::Player::glyph).
    pub fn rich_text(text: impl Into<RichText>) -> Self {
        Self::new(WidgetKind::RichText(text.into()), None)
    }

    /// A picture, drawn at one design unit to the texel, or as large as fits the size from
    /// [`with_min_size`](Self::with_min_size).
    pub fn image(texture: Texture) -> Self {
        let whole = PixelRect::from_size(texture.size());
        Self::sprite(&SpriteFrame::new(texture, whole))
    }

    /// A frame of a sprite sheet, sized as an [`image`](Self::image) is.
    pub fn sprite(frame: &SpriteFrame) -> Self {
        Self::new(WidgetKind::Sprite(frame.clone()), None)
    }

    /// A widget of at least `size` design units, which `draw` paints within the rectangle that it is given.
    ///
    /// The engine does not fade what `draw` paints when the widget is disabled.
    pub fn custom(size: Vec2, draw: impl Fn(&mut DrawList, Rect) + Send + Sync + 'static) -> Self {
        Self::new(WidgetKind::Custom(Painter(painter(draw))), None).with_min_size(size)
    }

    /// A progress bar that is `share` full, from 0 to 1.
    pub fn bar(share: f32) -> Self {
        Self::new(WidgetKind::Bar(clamp_to_unit(share)), None)
    }

    /// A column of widgets from top to bottom, all as wide as the widest.
    pub fn column(children: impl IntoIterator<Item = Self>) -> Self {
        Self::group(false, Backing::Nothing, children)
    }

    /// A row of widgets from left to right. Each widget grows by an equal part of any width that is left over.
    pub fn row(children: impl IntoIterator<Item = Self>) -> Self {
        Self::group(true, Backing::Nothing, children)
    }

    /// A grid of cells that are all as large as the largest, filled row by row.
    ///
    /// At most `rows` rows are shown at a time. In a menu, the grid scrolls with the focus and with the mouse's wheel.
    pub fn grid(columns: usize, rows: usize, cells: impl IntoIterator<Item = Self>) -> Self {
        let children = Vec::from_iter(cells);
        let columns = columns.max(1);
        let all_rows = children.len().div_ceil(columns);

        let kind = WidgetKind::Grid { columns, rows: rows.max(1).min(all_rows), all_rows, first: 0 };
        Self { children, ..Self::new(kind, None) }
    }

    /// Returns the widget inside a panel: a background with the theme's padding.
    #[must_use]
    pub fn in_panel(self) -> Self {
        let anchor = self.anchor;
        Self::group(false, Backing::Panel, [self]).anchored(anchor)
    }

    /// Returns the widget as one that only displays, so that it can be put among widgets with another type of id.
    pub(super) fn without_ids<Other>(self) -> Widget<Other> {
        let Self {
            kind,
            id: _,
            children,
            color,
            text_scale,
            min_size,
            gap,
            anchor,
            wrap,
            is_disabled,
            owner,
        } = self;
        let children = children.into_iter().map(Self::without_ids).collect();
        Widget {
            kind,
            id: None,
            children,
            color,
            text_scale,
            min_size,
            gap,
            anchor,
            wrap,
            is_disabled,
            owner,
        }
    }

    fn group(is_row: bool, backing: Backing, children: impl IntoIterator<Item = Self>) -> Self {
        Self {
            children: children.into_iter().collect(),
            ..Self::new(WidgetKind::Group { is_row, backing }, None)
        }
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
            wrap: None,
            is_disabled: false,
            owner: None,
        }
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

    /// Returns a label or a rich text that is `width` design units wide, and wraps its lines to fit.
    #[must_use]
    pub fn with_wrap(self, width: f32) -> Self {
        Self { wrap: Some(width), ..self }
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
