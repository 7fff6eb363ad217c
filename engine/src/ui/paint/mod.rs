//! Draws widgets and the players' focus outlines.

mod brush;
mod text_field;
mod widgets;

use fanlight_render::{Color, DrawList, Paint, Rect};

use self::brush::Brush;
use super::{arrange::Arranged, theme::Theme, widget::Widget};

/// A player's focus: the index of a placed widget, the item within it, and the player's color.
pub(super) type Focus = (usize, usize, Color);

impl Widget {
    /// Draws the widget in the list's pane, whatever coordinate space the list is in. The widget takes no input and
    /// shows no focus; use a [`Menu`](super::Menu) for that.
    pub fn draw(self, list: &mut DrawList, theme: &Theme) {
        Arranged::new(self, theme.clone(), None).paint(list, &[]);
    }
}

impl<Id> Arranged<Id> {
    pub(super) fn paint(&self, list: &mut DrawList, focuses: &[Focus]) {
        list.scoped(|list| {
            list.screen_space();
            list.transform(self.to_pixels(list.view().size));
            for (_, placed) in self.placed.iter().enumerate().filter(|&(index, _)| self.is_in_view(index)) {
                Brush { list, theme: &self.theme, placed }.paint();
            }
            (0..focuses.len()).for_each(|number| self.paint_focus(list, focuses, number));
        });
    }

    /// Paints one of the `focuses`. Players who focus the same widget each get a slice of its outline.
    fn paint_focus(&self, list: &mut DrawList, focuses: &[Focus], number: usize) {
        let (index, item, color) = focuses[number];
        let Some(area) = self.placed[index].focus_area(item).filter(|_| self.is_in_view(index)) else {
            return;
        };

        let shares = |focuses: &[Focus]| {
            focuses.iter().filter(|other| (other.0, other.1) == (index, item)).count() as f32
        };
        let width = area.size().x / shares(focuses);
        let share =
            Rect::new(area.min.x + width * shares(&focuses[..number]), area.min.y, width, area.size().y);

        let Theme { focus_width, radius, focus_skin, .. } = &self.theme;
        list.scoped(|list| {
            if shares(focuses) > 1.0 {
                list.clip(share);
            }
            match focus_skin {
                Some(skin) => skin.paint(list, area, color),
                None => {
                    list.rounded_rect(area, *radius, color.faded(0.16));
                    list.rounded_rect(area, *radius, Paint::outline(*focus_width, color));
                }
            }
        });
    }
}
