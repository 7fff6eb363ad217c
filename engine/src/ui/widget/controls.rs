//! The widgets that players operate.

use super::{Backing, ListItem, TextField, Widget, WidgetKind, clamp_to_unit};

/// # Controls
///
/// Each control needs an `id` of its own, which stays the same from tick to tick so that the focus stays on it.
impl<Id> Widget<Id> {
    /// A button, which reports [`Change::Pressed`](crate::ui::Change::Pressed).
    pub fn button(id: Id, text: impl Into<String>) -> Self {
        Self::new(WidgetKind::Button(text.into()), Some(id))
    }

    /// A button with any `content`, such as an icon beside a label. Reports
    /// [`Change::Pressed`](crate::ui::Change::Pressed).
    pub fn button_with(id: Id, content: Self) -> Self {
        Self::group(false, Backing::Control, [content]).focusable(id)
    }

    /// Returns the widget as one that takes the focus, with no change to its look. Reports
    /// [`Change::Pressed`](crate::ui::Change::Pressed).
    #[must_use]
    pub fn focusable(self, id: Id) -> Self {
        Self { id: Some(id), ..self }
    }

    /// An on/off switch, which reports [`Change::Toggled`](crate::ui::Change::Toggled).
    pub fn toggle(id: Id, text: impl Into<String>, is_on: bool) -> Self {
        Self::new(WidgetKind::Toggle(text.into(), is_on), Some(id))
    }

    /// A slider for a value from 0 to 1, which left and right change by a tenth. Reports
    /// [`Change::Slid`](crate::ui::Change::Slid).
    pub fn slider(id: Id, text: impl Into<String>, value: f32) -> Self {
        Self::new(WidgetKind::Slider(text.into(), clamp_to_unit(value)), Some(id))
    }

    /// A choice of one among several options, which left and right cycle through. `chosen` is the index of the current
    /// option. Reports [`Change::Picked`](crate::ui::Change::Picked).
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

    /// A row of tabs, which left and right cycle through. `chosen` is the index of the open tab, whose page the game
    /// puts beneath the row. Reports [`Change::Picked`](crate::ui::Change::Picked).
    pub fn tabs(id: Id, titles: impl IntoIterator<Item = impl ToString>, chosen: usize) -> Self {
        let titles: Vec<_> = titles.into_iter().map(|title| title.to_string()).collect();
        let chosen = chosen.min(titles.len().saturating_sub(1));

        // With no tabs, the widget cannot take the focus.
        let id = (!titles.is_empty()).then_some(id);
        Self::new(WidgetKind::Tabs { titles, chosen }, id)
    }

    /// A line of `text` of at most `longest` characters, with a `label` beside it. Choosing the field starts editing.
    ///
    /// A player who has the keyboard to themselves types, and so does one who clicks the field. Any other player gets
    /// an on-screen keyboard beneath the field. Reports [`Change::Edited`](crate::ui::Change::Edited) and
    /// [`Change::Entered`](crate::ui::Change::Entered). [`Menu::text`](crate::ui::Menu::text) returns the new text.
    pub fn text_field(id: Id, label: impl Into<String>, text: impl Into<String>, longest: usize) -> Self {
        let field = TextField { label: label.into(), text: text.into(), longest, ..TextField::default() };
        Self::new(WidgetKind::TextField(Box::new(field)), Some(id))
    }

    /// A scrolling list that shows at most `rows` of its items at a time. Reports
    /// [`Change::Picked`](crate::ui::Change::Picked).
    pub fn list(id: Id, items: impl IntoIterator<Item = impl Into<ListItem>>, rows: usize) -> Self {
        let items: Vec<_> = items.into_iter().map(Into::into).collect();
        let rows = rows.max(1).min(items.len());

        // With no items, the widget cannot take the focus.
        let id = (!items.is_empty()).then_some(id);
        Self::new(WidgetKind::List { items, rows, first: 0 }, id)
    }

    /// Returns the widget disabled if `is_disabled` is true. A disabled widget and all that is inside it are faded, and
    /// cannot take the focus.
    #[must_use]
    pub fn disabled_if(self, is_disabled: bool) -> Self {
        Self { is_disabled, ..self }
    }

    /// Returns a widget within which only the player in `seat` can have the focus, in a menu that others use too.
    #[must_use]
    pub fn for_player(self, seat: usize) -> Self {
        Self { owner: Some(seat), ..self }
    }
}
