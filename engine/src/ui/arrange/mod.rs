//! Lays widgets out, with taffy. The layout is the same for every pane, so menus replay in any window.

mod builder;
mod placed;
mod row_widths;
#[cfg(feature = "saves")]
pub(super) mod saved;
mod scroll;
mod sizes;

use fanlight_render::{
    Font,
    glam::{Affine2, UVec2, Vec2},
    internal::FontInternal as _,
};

use self::row_widths::MeasuredRows;
pub(super) use self::{
    placed::PlacedWidget,
    sizes::{BAR, INSET, SWITCH, in_arrows},
};
use super::{
    theme::Theme,
    widget::{Widget, WidgetKind},
};

/// A tree of widgets after layout: a flat list in paint order, with rectangles in design units.
#[derive(Debug)]
pub(super) struct Arranged<Id> {
    pub(super) placed: Vec<PlacedWidget<Id>>,
    pub(super) theme: Theme,
    /// The revision of the theme's font when the widgets were measured.
    font_revision: Option<u64>,
}

impl<Id> Arranged<Id> {
    /// Lays `widget` out. An `earlier` layout saves measuring the rows of lists again, and never changes the result.
    pub(super) fn new(widget: Widget<Id>, theme: Theme, earlier: Option<&Self>) -> Self {
        let font_revision = theme.font.as_ref().map(Font::revision);
        let earlier = earlier.filter(|it| it.theme.font == theme.font && it.font_revision == font_revision);

        let placed = builder::place(widget, &theme, earlier.map(Self::lists).unwrap_or_default());
        Self { placed, theme, font_revision }
    }

    /// Returns the rows of each list, in paint order.
    fn lists(&self) -> Vec<MeasuredRows<'_>> {
        let lists = self.placed.iter().filter_map(|placed| match &placed.widget.kind {
            WidgetKind::List { items, .. } => Some(MeasuredRows { items, widths: &placed.row_widths }),
            _ => None,
        });
        lists.collect()
    }

    /// Returns the transform from design units to the pixels of a pane of this size.
    pub(super) fn to_pixels(&self, pane: UVec2) -> Affine2 {
        let PlacedWidget { widget, area, .. } = &self.placed[0];
        let pane = pane.as_vec2();

        let outer = area.inflated(self.theme.padding);
        let scale = (pane / self.theme.design_size.max(outer.size())).min_element();
        let corner = (pane - outer.size() * scale) * widget.anchor - outer.min * scale;
        Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, corner.round())
    }
}
