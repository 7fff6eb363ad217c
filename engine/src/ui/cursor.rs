//! One player's focus in a menu, and how a stick moves it.

use fanlight_render::glam::Vec2;

use super::{arrange::Arranged, widget::WidgetKind};

/// The deflection at which a stick starts to count as pushed in a direction.
const PUSHED: f32 = 0.5;
/// The deflection in that direction below which the stick no longer counts as pushed.
const RELEASED: f32 = 0.3;
/// The seconds for which a direction is held before it first repeats.
const FIRST_REPEAT: f32 = 0.4;
/// The seconds between later repeats.
const REPEAT: f32 = 0.11;

/// A player's focus in a menu.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor<Id> {
    /// The id of the focused widget.
    pub(super) id: Id,
    /// The focused widget's index among the placed widgets, which finds a neighbor if the widget is removed.
    pub(super) index: usize,
    /// The focused item, if the widget is a list.
    pub(super) item: usize,
    /// The arrival number of the player whose cursor this is.
    pub(super) owner: u64,
    /// The direction in which the stick is being held, or zero.
    held: Vec2,
    /// The seconds until the held direction repeats.
    until_repeat: f32,
}

impl<Id: Copy + PartialEq> Cursor<Id> {
    /// Creates a cursor on the first focusable widget. A stick that is already pushed does nothing until it changes.
    pub(super) fn new(menu: &Arranged<Id>, owner: u64, stick: Vec2) -> Option<Self> {
        let (index, id) = focusable(menu).next()?;
        Some(Self { id, index, item: 0, owner, held: direction_of(stick), until_repeat: f32::INFINITY })
    }

    /// Moves the cursor from the last tick's menu, `old`, to the same widget in `menu`.
    ///
    /// If that widget has gone, the cursor goes to the nearest in order. On a new page it goes to the first widget, so
    /// that a press which was meant for the old page chooses nothing rash.
    pub(super) fn carry_over(mut self, old: &Arranged<Id>, menu: &Arranged<Id>) -> Option<Self> {
        let same = focusable(menu).find(|(_, id)| *id == self.id);
        if self.is_on_new_page(old, menu, same.map(|(index, _)| index)) {
            (self.index, self.id) = focusable(menu).next()?;
            self.item = 0;
            return Some(self);
        }

        (self.index, self.id) =
            same.or_else(|| focusable(menu).min_by_key(|(index, _)| index.abs_diff(self.index)))?;
        self.item = self.item.min(item_count(menu, self.index) - 1);
        Some(self)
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
            None => 2 * carried_over(old, menu).count() <= focusable(menu).count(),
            // A confirmation may give the id of the button that opened it to its own "yes".
            Some(own) => {
                let kinds = (&old.placed[self.index].widget.kind, &menu.placed[own].widget.kind);
                matches!(kinds, (WidgetKind::Button(before), WidgetKind::Button(now)) if before != now)
                    && carried_over(old, menu).all(|index| index == own)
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
    pub(super) fn move_toward(&mut self, menu: &Arranged<Id>, direction: Vec2) {
        let next = self
            .item
            .checked_add_signed(direction.y as isize)
            .filter(|&item| item < item_count(menu, self.index));
        if let Some(item) = next.filter(|_| direction.y != 0.0) {
            self.item = item;
            return;
        }

        // Widgets ahead come first, nearest first, and distance to the side counts four times. Among the widgets
        // behind, the furthest has the lowest cost, which gives the wrap-around.
        let from = menu.placed[self.index].area;
        let cost = |&(index, _): &(usize, Id)| {
            let to = menu.placed[index].area;
            let gap = (to.min - from.max).max(from.min - to.max);
            let ahead = (to.center() - from.center()).dot(direction);
            let aside = gap.dot(direction.perp().abs()).max(0.0);

            // A widget that is level with the focused one is neither ahead nor behind.
            let is_apart = gap.dot(direction.abs()) > -1e-3;
            (is_apart || (index == self.index && direction.y != 0.0))
                .then_some((ahead <= 0.0, ahead + 4.0 * aside))
        };

        let choices = focusable(menu).filter_map(|choice| Some((cost(&choice)?, choice)));
        if let Some((_, (index, id))) =
            choices.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
        {
            self.index = index;
            self.id = id;
            self.item = if direction.y < 0.0 { item_count(menu, index) - 1 } else { 0 };
        }
    }
}

/// Iterates over the index and the id of each widget that can take the focus.
pub(super) fn focusable<Id: Copy>(menu: &Arranged<Id>) -> impl Iterator<Item = (usize, Id)> {
    menu.placed.iter().enumerate().filter_map(|(index, placed)| Some((index, placed.widget.id?)))
}

/// Iterates over the index of each focusable widget of `menu` whose id is also in `old`.
fn carried_over<Id: Copy + PartialEq>(
    old: &Arranged<Id>,
    menu: &Arranged<Id>,
) -> impl Iterator<Item = usize> {
    let old_ids = Vec::from_iter(focusable(old).map(|(_, id)| id));

    // Ids can be neither hashed nor sorted. Widgets mostly keep their order, so each search starts at the last match.
    let mut start = 0;
    focusable(menu).filter_map(move |(index, id)| {
        start = (start..old_ids.len()).chain(0..start).find(|&place| old_ids[place] == id)?;
        Some(index)
    })
}

/// Returns how many places for the focus a widget has: a list's length, or 1.
pub(super) fn item_count<Id>(menu: &Arranged<Id>, index: usize) -> usize {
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
