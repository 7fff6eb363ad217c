//! One player's focus in a menu, and how a stick moves it.

use fanlight_render::glam::Vec2;

use super::{arrange::Arranged, widget::WidgetKind};

/// A stick counts as pushed one way from the first of these until it falls below the second that way.
const PUSHED: f32 = 0.5;
const LET_GO: f32 = 0.3;
/// A held direction repeats after the first of these many seconds, and then after each of the second.
const FIRST_REPEAT: f32 = 0.4;
const REPEAT: f32 = 0.11;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor<Id> {
    pub(super) id: Id,
    /// Which placed widget that was, for when it has gone.
    pub(super) index: usize,
    /// Which item, in a list.
    pub(super) item: usize,
    /// Whose it is, by their arrival.
    pub(super) owner: u64,
    held: Vec2,
    until_repeat: f32,
}

impl<Id: Copy + PartialEq> Cursor<Id> {
    /// On the first widget that can be worked. A stick that is already pushed does nothing until it changes.
    pub(super) fn new(menu: &Arranged<Id>, owner: u64, stick: Vec2) -> Option<Self> {
        let (index, id) = workable(menu).next()?;
        Some(Self { id, index, item: 0, owner, held: direction(stick), until_repeat: f32::INFINITY })
    }

    /// Finds its widget in the `menu` that follows `old`. If the widget has gone, it goes to the nearest to where that was. On a new
    /// page it goes to the first, so that a press which was meant for the old page chooses nothing rash.
    pub(super) fn rejoin(mut self, old: &Arranged<Id>, menu: &Arranged<Id>) -> Option<Self> {
        let same = workable(menu).find(|(_, id)| *id == self.id);
        if self.is_on_new_page(old, menu, same.map(|(index, _)| index)) {
            (self.index, self.id) = workable(menu).next()?;
            self.item = 0;
            return Some(self);
        }
        (self.index, self.id) =
            same.or_else(|| workable(menu).min_by_key(|(index, _)| index.abs_diff(self.index)))?;
        self.item = self.item.min(items(menu, self.index) - 1);
        Some(self)
    }

    /// Forgets which way the stick was pushed, after a time in which it has not been watched.
    pub(super) fn resumed(self, stick: Vec2) -> Self {
        Self { held: direction(stick), until_repeat: f32::INFINITY, ..self }
    }

    /// `own` is where its widget is in `menu`, if it is there.
    fn is_on_new_page(&self, old: &Arranged<Id>, menu: &Arranged<Id>, own: Option<usize>) -> bool {
        let was_there = |&(_, id): &(usize, Id)| workable(old).any(|(_, other)| other == id);
        match own {
            None => 2 * workable(menu).filter(was_there).count() <= workable(menu).count(),
            // A confirmation may give the id of the button that opened it to its own "yes".
            Some(own) => {
                let kinds = (&old.placed[self.index].widget.kind, &menu.placed[own].widget.kind);
                matches!(kinds, (WidgetKind::Button(before), WidgetKind::Button(now)) if before != now)
                    && !workable(menu).filter(|(index, _)| *index != own).any(|other| was_there(&other))
            }
        }
    }

    /// The step that `stick` asks for in this tick, if any.
    pub(super) fn step(&mut self, stick: Vec2, seconds: f32) -> Option<Vec2> {
        let pushed = if stick.dot(self.held) >= LET_GO { self.held } else { direction(stick) };
        self.until_repeat -= seconds;
        if pushed != self.held {
            (self.held, self.until_repeat) = (pushed, FIRST_REPEAT);
        } else if self.until_repeat <= 0.0 {
            self.until_repeat = REPEAT;
        } else {
            return None;
        }
        (pushed != Vec2::ZERO).then_some(pushed)
    }

    /// Moves along its list, or to the nearest widget that way, or round to the far side.
    pub(super) fn go(&mut self, menu: &Arranged<Id>, way: Vec2) {
        let next =
            self.item.checked_add_signed(way.y as isize).filter(|&item| item < items(menu, self.index));
        if let Some(item) = next.filter(|_| way.y != 0.0) {
            self.item = item;
            return;
        }
        let from = menu.placed[self.index].area;
        let cost = |&(index, _): &(usize, Id)| {
            let to = menu.placed[index].area;
            let gap = (to.min - from.max).max(from.min - to.max);
            let (ahead, aside) = ((to.center() - from.center()).dot(way), gap.dot(way.perp().abs()).max(0.0));
            // What is level with it is neither ahead nor behind.
            let is_apart = gap.dot(way.abs()) > -1e-3;
            (is_apart || (index == self.index && way.y != 0.0)).then_some((ahead <= 0.0, ahead + 4.0 * aside))
        };
        let choices = workable(menu).filter_map(|choice| Some((cost(&choice)?, choice)));
        if let Some((_, (index, id))) =
            choices.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
        {
            (self.index, self.id, self.item) =
                (index, id, if way.y < 0.0 { items(menu, index) - 1 } else { 0 });
        }
    }
}

/// Each widget that can be worked, with its index.
pub(super) fn workable<Id: Copy>(menu: &Arranged<Id>) -> impl Iterator<Item = (usize, Id)> {
    menu.placed.iter().enumerate().filter_map(|(index, placed)| Some((index, placed.widget.id?)))
}

/// How many places for the focus a widget has.
pub(super) fn items<Id>(menu: &Arranged<Id>, index: usize) -> usize {
    if let WidgetKind::List { items, .. } = &menu.placed[index].widget.kind { items.len() } else { 1 }
}

/// One of four ways, or zero.
fn direction(stick: Vec2) -> Vec2 {
    match stick.abs() {
        size if size.max_element() < PUSHED => Vec2::ZERO,
        size if size.x > size.y => Vec2::X * stick.x.signum(),
        _ => Vec2::Y * stick.y.signum(),
    }
}
