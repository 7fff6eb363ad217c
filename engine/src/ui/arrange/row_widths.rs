//! The widths of a list's rows, which a menu carries from tick to tick so that only changed rows are measured.

use crate::ui::widget::ListItem;

/// The items of a list that has been laid out, and the width of each in multiples of the text size.
#[derive(Clone, Copy, Default)]
pub(super) struct MeasuredRows<'a> {
    pub(super) items: &'a [ListItem],
    pub(super) widths: &'a [f32],
}

impl MeasuredRows<'_> {
    /// Returns the width of each of `items`, calling `measure` only for the items that these rows do not have in the
    /// same place.
    pub(super) fn widths_of(self, items: &[ListItem], measure: impl Fn(&ListItem) -> f32) -> Vec<f32> {
        let width = |(index, item): (usize, &ListItem)| {
            // Adding or removing rows leaves the rows after them at the same distance from the end.
            let shifted = (index + self.items.len()).checked_sub(items.len());
            let mut places = [Some(index), shifted].into_iter().flatten();

            match places.find(|&place| self.items.get(place) == Some(item)) {
                Some(place) => self.widths[place],
                None => measure(item),
            }
        };
        items.iter().enumerate().map(width).collect()
    }
}
