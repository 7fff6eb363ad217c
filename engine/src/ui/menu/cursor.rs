//! One player's focus in a menu, and how a stick moves it.

use fanlight_render::glam::Vec2;

use crate::ui::{
    arrange::Arranged,
    widget::{Editor, WidgetKind},
};

/// The deflection at which a stick starts to count as pushed in a direction.
const PUSHED: f32 = 0.5;
/// The deflection in that direction below which the stick no longer counts as pushed.
const RELEASED: f32 = 0.3;
/// The seconds for which a direction is held before it first repeats.
const FIRST_REPEAT: f32 = 0.4;
/// The seconds between later repeats.
const REPEAT: f32 = 0.11;
/// The most widgets that are compared to tell whether a page is new.
const MOST_COMPARED: usize = 256;

/// A player's focus in a menu.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Cursor<Id> {
    /// The id of the focused widget.
    pub(super) id: Id,
    /// The focused widget's index among the placed widgets, which finds a neighbor if the widget is removed.
    pub(super) index: usize,
    /// The focused item, if the widget is a list.
    pub(super) item: usize,
    pub(super) seat: usize,
    /// The state of the player's edit, if the widget is a text field that is being edited.
    pub(super) editor: Option<Editor>,
    /// The arrival number of the player whose cursor this is.
    pub(super) owner: u64,
    /// The direction in which the stick is being held, or zero.
    held: Vec2,
    /// The seconds until the held direction repeats.
    until_repeat: f32,
}

impl<Id: Copy + PartialEq> Cursor<Id> {
    /// Creates a cursor on the first focusable widget. A stick that is already pushed does nothing until it changes.
    pub(super) fn new(menu: &Arranged<Id>, seat: usize, owner: u64, stick: Vec2) -> Option<Self> {
        let (index, id) = focusable(menu, seat).next()?;
        Some(Self {
            id,
            index,
            item: 0,
            seat,
            editor: None,
            owner,
            held: direction_of(stick),
            until_repeat: f32::INFINITY,
        })
    }

    /// Moves the cursor from the last tick's menu, `old`, to the same widget in `menu`.
    ///
    /// If that widget has gone, the cursor goes to the nearest in order. On a new page it goes to the first widget, so
    /// that a press which was meant for the old page chooses nothing rash.
    pub(super) fn carry_over(mut self, old: &Arranged<Id>, menu: &Arranged<Id>) -> Option<Self> {
        let choices = || focusable(menu, self.seat);
        let same = choices().find(|(_, id)| *id == self.id);
        let (place, item) = match self.is_on_new_page(old, menu, same.map(|(index, _)| index)) {
            true => (choices().next()?, 0),
            false => {
                (same.or_else(|| choices().min_by_key(|(index, _)| index.abs_diff(self.index)))?, self.item)
            }
        };

        self.move_to(menu, place, item);
        Some(self)
    }

    /// Puts the focus on an item of the widget with this index and id. An edit of any other widget ends.
    pub(super) fn move_to(&mut self, menu: &Arranged<Id>, (index, id): (usize, Id), item: usize) {
        let is_field = matches!(menu.placed[index].widget.kind, WidgetKind::TextField(_));
        self.editor = self.editor.filter(|_| is_field && id == self.id);
        (self.index, self.id, self.item) = (index, id, item.min(item_count(menu, index) - 1));
    }

    /// Returns the cursor ready for use after a suspension. A stick that is already pushed does nothing until it
    /// changes.
    pub(super) fn resumed(self, stick: Vec2) -> Self {
        Self { held: direction_of(stick), until_repeat: f32::INFINITY, ..self }
    }

    /// Whether `menu` is a different page from `old`. `own` is the index of the cursor's widget in `menu`, if it is
    /// there.
    fn is_on_new_page(&self, old: &Arranged<Id>, menu: &Arranged<Id>, own: Option<usize>) -> bool {
        match own {
            // The widget has gone, and at least half of those in the menu are new.
            None => {
                let (kept, new): (Vec<_>, Vec<_>) =
                    sample(old, menu, self.seat).partition(|&(_, is_old)| is_old);
                kept.len() <= new.len()
            }
            // A confirmation may give the id of the button that opened it to its own "yes".
            Some(own) => {
                let kinds = (&old.placed[self.index].widget.kind, &menu.placed[own].widget.kind);
                matches!(kinds, (WidgetKind::Button(before), WidgetKind::Button(now)) if before != now)
                    && sample(old, menu, self.seat).all(|(index, is_old)| !is_old || index == own)
            }
        }
    }

    /// Returns the direction in which `stick` asks to move in this tick, if any. `seconds` is the tick's length.
    pub(super) fn step(&mut self, stick: Vec2, seconds: f32) -> Option<Vec2> {
        let pushed = if stick.dot(self.held) >= RELEASED { self.held } else { direction_of(stick) };
        self.until_repeat -= seconds;

        if pushed != self.held {
            self.held = pushed;
            self.until_repeat = FIRST_REPEAT;
        } else if self.until_repeat <= 0.0 {
            self.until_repeat = REPEAT;
        } else {
            return None;
        }

        (pushed != Vec2::ZERO).then_some(pushed)
    }

    /// Moves to the next item of the focused list, or else to the nearest widget in `direction`, or else wraps around
    /// to the far side.
    pub(super) fn move_toward(&mut self, menu: &mut Arranged<Id>, direction: Vec2) {
        let next = self
            .item
            .checked_add_signed(direction.y as isize)
            .filter(|&item| item < item_count(menu, self.index));
        if let Some(item) = next.filter(|_| direction.y != 0.0) {
            self.item = item;
            return;
        }

        let is_grid = matches!(menu.placed[self.index].widget.kind, WidgetKind::Grid { .. });
        if is_grid && menu.nudge(self.index, direction.y as isize, None) {
            return;
        }

        // Widgets ahead come first, nearest first, and distance to the side counts four times. Among the widgets
        // behind, the furthest has the lowest cost, which gives the wrap-around.
        // The cells ahead in the focused grid come before all others, so a grid scrolls to its end first.
        let from = menu.placed[self.index].area;
        let grid_of = |index: usize| menu.placed[index].cell.map(|cell| cell.grid);
        let is_in_same_grid = |index| grid_of(index).is_some() && grid_of(index) == grid_of(self.index);
        let cost = |&(index, _): &(usize, Id)| {
            let to = menu.placed[index].area;
            let gap = (to.min - from.max).max(from.min - to.max);
            let ahead = (to.center() - from.center()).dot(direction);
            let aside = gap.dot(direction.perp().abs()).max(0.0);

            // A widget that is level with the focused one is neither ahead nor behind.
            let is_apart = gap.dot(direction.abs()) > -1e-3;
            (is_apart || (index == self.index && direction.y != 0.0))
                .then_some(((ahead <= 0.0, ahead > 0.0 && !is_in_same_grid(index)), ahead + 4.0 * aside))
        };

        // A hidden cell can be reached from outside its grid only if no visible cell can.
        let shown = focusable(menu, self.seat).filter(|&(index, _)| menu.is_in_view(index));
        let mut open_grids = Vec::from_iter(shown.map(|(index, _)| grid_of(index)));
        open_grids.dedup();
        let is_reachable =
            |index| is_in_same_grid(index) || menu.is_in_view(index) || !open_grids.contains(&grid_of(index));

        let choices = focusable(menu, self.seat).filter(|&(index, _)| is_reachable(index));
        let costs = choices.filter_map(|choice| Some((cost(&choice)?, choice)));
        let Some((((is_behind, leaves_grid), _), place)) =
            costs.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
        else {
            return;
        };

        // Rows that take no focus are scrolled into view before the focus leaves.
        let cell = menu.placed[self.index].cell.filter(|_| is_behind || leaves_grid);
        if !cell.is_some_and(|cell| menu.nudge(cell.grid, direction.y as isize, Some(cell.row))) {
            self.move_to(menu, place, if direction.y < 0.0 { usize::MAX } else { 0 });
        }
    }
}

/// Iterates over the index and the id of each widget that the player in `seat` can focus.
pub(super) fn focusable<Id: Copy>(menu: &Arranged<Id>, seat: usize) -> impl Iterator<Item = (usize, Id)> {
    let widgets = menu.placed.iter().map(|placed| &placed.widget).enumerate();
    widgets
        .filter(move |(_, widget)| !widget.is_disabled && widget.owner.is_none_or(|owner| owner == seat))
        .filter_map(|(index, widget)| Some((index, widget.id?)))
}

/// Iterates over the index of each focusable widget of `menu`, and whether its id is also in `old`.
///
/// Ids can be neither hashed nor sorted, so a large menu gives only an even sample of its widgets.
fn sample<Id: Copy + PartialEq>(
    old: &Arranged<Id>,
    menu: &Arranged<Id>,
    seat: usize,
) -> impl Iterator<Item = (usize, bool)> {
    let step = focusable(menu, seat).count() / MOST_COMPARED + 1;
    let is_old = move |id| focusable(old, seat).any(|(_, other)| other == id);
    focusable(menu, seat).step_by(step).map(move |(index, id)| (index, is_old(id)))
}

/// Returns how many places for the focus a widget has: a list's length, or 1.
fn item_count<Id>(menu: &Arranged<Id>, index: usize) -> usize {
    if let WidgetKind::List { items, .. } = &menu.placed[index].widget.kind { items.len() } else { 1 }
}

/// Returns the unit vector along the stick's main axis, or zero if the stick is not pushed.
fn direction_of(stick: Vec2) -> Vec2 {
    match stick.abs() {
        size if size.max_element() < PUSHED => Vec2::ZERO,
        size if size.x > size.y => Vec2::X * stick.x.signum(),
        _ => Vec2::Y * stick.y.signum(),
    }
}
