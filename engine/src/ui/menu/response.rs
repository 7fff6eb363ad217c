//! The players' actions on a menu, as the menu reports them.

/// A player's action on a menu, as [`Menu::show`](super::Menu::show) reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Response<Id> {
    /// The seat of the player who acted.
    pub seat: usize,
    /// The id of the widget that was used.
    pub id: Id,
    /// The change that the player made to the widget.
    pub change: Change,
}

/// A change that a player made to a widget. The game keeps the new value, and builds the next tick's widget with it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Change {
    /// A button, or a widget that was made [focusable](crate::ui::Widget::focusable), was pressed.
    Pressed,
    /// A toggle was switched on (`true`) or off (`false`).
    Toggled(bool),
    /// A slider was moved to this value, from 0 to 1.
    Slid(f32),
    /// The list item, the option of a choice, or the tab with this index was chosen.
    Picked(usize),
    /// The text of a text field was changed. [`Menu::text`](super::Menu::text) returns the new text.
    Edited,
    /// The player finished editing a text field.
    Entered,
}
