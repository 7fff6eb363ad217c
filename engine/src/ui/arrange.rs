//! Lays widgets out, with taffy. The layout is the same for every pane, so menus replay in any window.

use std::{mem, ops::Range, vec};

use fanlight_render::{
    Color, Font, Rect,
    glam::{Affine2, UVec2, Vec2, vec2},
    internal::FontInternal as _,
};
use taffy::{
    AvailableSpace, FlexDirection, LengthPercentage, LengthPercentageAuto, NodeId, Size, Style, TaffyTree,
};

use super::{
    row_widths::MeasuredRows,
    theme::Theme,
    widget::{Widget, WidgetKind},
};

// These sizes are in multiples of a widget's text size.
const LINE: f32 = 1.2;
const CONTROL_HEIGHT: f32 = 1.9;
pub(super) const LIST_ROW: f32 = 1.6;
pub(super) const INSET: f32 = 0.75;
pub(super) const SWITCH: Vec2 = vec2(2.0, 1.1);
const TRACK: f32 = 7.0;
pub(super) const BAR: Vec2 = vec2(7.0, 0.6);

/// A tree of widgets after layout: a flat list in paint order, with rectangles in design units.
#[derive(Debug)]
pub(super) struct Arranged<Id> {
    pub(super) placed: Vec<PlacedWidget<Id>>,
    pub(super) theme: Theme,
    /// The revision of the theme's font when the widgets were measured.
    font_revision: Option<u64>,
}

/// A widget with its rectangle, and without its children.
#[derive(Debug)]
pub(super) struct PlacedWidget<Id> {
    pub(super) widget: Widget<Id>,
    pub(super) area: Rect,
    pub(super) text_size: f32,
    /// The width of each item of a list, in multiples of the text size. Empty for any other widget.
    row_widths: Vec<f32>,
}

impl<Id> PlacedWidget<Id> {
    /// Returns the indices of a list's items that are scrolled into view. Any other widget has only item 0.
    pub(super) fn visible_items(&self) -> Range<usize> {
        match self.widget.kind {
            WidgetKind::List { rows, first, .. } => first..first + rows,
            _ => 0..1,
        }
    }

    /// Returns the two ends of the line that a slider's knob moves along.
    pub(super) fn track(&self) -> [Vec2; 2] {
        let end = vec2(self.area.max.x - (INSET + 0.4) * self.text_size, self.area.center().y);
        [end - Vec2::X * TRACK * self.text_size, end]
    }

    /// Returns the rectangle of a list's item, or `None` if the item is scrolled out of view. For any other widget,
    /// returns the widget's whole rectangle.
    pub(super) fn item_area(&self, item: usize) -> Option<Rect> {
        let WidgetKind::List { rows, first, .. } = self.widget.kind else { return Some(self.area) };
        let row = item.checked_sub(first).filter(|&row| row < rows)?;

        let height = LIST_ROW * self.text_size;
        Some(Rect::from_min_size(
            self.area.min + Vec2::Y * row as f32 * height,
            self.area.size().with_y(height),
        ))
    }
}

impl<Id> Arranged<Id> {
    /// Lays `widget` out. An `earlier` layout saves measuring the rows of lists again, and never changes the result.
    pub(super) fn new(widget: Widget<Id>, theme: Theme, earlier: Option<&Self>) -> Self {
        let font_revision = theme.font.as_ref().map(Font::revision);
        let earlier = earlier.filter(|it| it.theme.font == theme.font && it.font_revision == font_revision);

        let mut builder = WidgetTreeBuilder {
            tree: TaffyTree::new(),
            nodes: Vec::new(),
            earlier_lists: earlier.map(Self::lists).unwrap_or_default().into_iter(),
            arranged: Self { placed: Vec::new(), theme, font_revision },
        };
        builder.tree.disable_rounding();
        let root = builder.add(widget, None);

        let WidgetTreeBuilder { mut tree, nodes, mut arranged, .. } = builder;
        let unbounded = Size { width: AvailableSpace::MaxContent, height: AvailableSpace::MaxContent };
        tree.compute_layout(root, unbounded).expect("the root is in the tree");

        // taffy's positions are relative to the parent, which comes earlier in the list and so is already placed.
        for (index, (node, parent)) in nodes.into_iter().enumerate() {
            let taffy::Layout { location, size, .. } = tree.layout(node).expect("each node is in the tree");
            let corner = parent.map_or(Vec2::ZERO, |parent| arranged.placed[parent].area.min)
                + vec2(location.x, location.y);
            arranged.placed[index].area = Rect::from_min_size(corner, vec2(size.width, size.height));
        }
        arranged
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

/// Returns the text with which a choice shows its current option.
pub(super) fn in_arrows(option: &str) -> String {
    format!("‹ {option} ›")
}

/// Builds taffy's tree and the flat list of widgets side by side.
struct WidgetTreeBuilder<'a, Id> {
    tree: TaffyTree,
    /// Each placed widget's node, and the index of its parent.
    nodes: Vec<(NodeId, Option<usize>)>,
    /// The lists of an earlier layout, which are paired with the new lists in order.
    earlier_lists: vec::IntoIter<MeasuredRows<'a>>,
    arranged: Arranged<Id>,
}

impl<Id> WidgetTreeBuilder<'_, Id> {
    /// Adds a widget and all that is inside it. `parent` is an index into the flat list.
    fn add(&mut self, mut widget: Widget<Id>, parent: Option<usize>) -> NodeId {
        let row_widths = self.row_widths(&widget);
        let theme = &self.arranged.theme;
        let children = mem::take(&mut widget.children);
        let index = self.nodes.len();

        let text_size = theme.text_size * widget.text_scale;
        let min_size = self.natural_size(&widget, &row_widths, text_size).max(widget.min_size);
        let in_row = parent.is_some_and(|it| {
            matches!(self.arranged.placed[it].widget.kind, WidgetKind::Group { is_row: true, .. })
        });

        let mut style = Style {
            min_size: Size {
                width: LengthPercentageAuto::length(min_size.x),
                height: LengthPercentageAuto::length(min_size.y),
            },
            flex_grow: f32::from(in_row),
            ..Style::DEFAULT
        };
        if let WidgetKind::Group { is_row, is_panel } = widget.kind {
            let gap = LengthPercentage::length(widget.gap.unwrap_or(theme.gap));
            let side = LengthPercentage::length(if is_panel { theme.padding } else { 0.0 });
            style.flex_direction = if is_row { FlexDirection::Row } else { FlexDirection::Column };
            style.gap = Size { width: gap, height: gap };
            style.padding = taffy::Rect { left: side, right: side, top: side, bottom: side };
            style.justify_content = taffy::JustifyContent::CENTER;
        }

        let node = self.tree.new_leaf(style).expect("a leaf can always be made");
        self.nodes.push((node, parent));
        self.arranged.placed.push(PlacedWidget { widget, area: Rect::default(), text_size, row_widths });

        for child in children {
            let child = self.add(child, Some(index));
            self.tree.add_child(node, child).expect("both are in the tree");
        }
        node
    }

    /// Returns the width of each item of a list, in multiples of the text size. Any other widget has no items.
    fn row_widths(&mut self, widget: &Widget<Id>) -> Vec<f32> {
        let WidgetKind::List { items, .. } = &widget.kind else { return Vec::new() };
        let style = self.arranged.theme.text_style(1.0, Color::WHITE);
        let width = |text: &str| style.measure(text).size().x;

        let earlier = self.earlier_lists.next().unwrap_or_default();
        earlier.widths_of(items, |item| width(&item.text) + width(&item.detail))
    }

    /// Returns the size that a widget's own contents need, in design units.
    fn natural_size(&self, widget: &Widget<Id>, row_widths: &[f32], text_size: f32) -> Vec2 {
        // Everything is measured in multiples of the text size, and scaled at the end.
        let style = self.arranged.theme.text_style(1.0, Color::WHITE);
        let width = |text: &str| style.measure(text).size().x;

        let size = match &widget.kind {
            WidgetKind::Group { .. } => Vec2::ZERO,
            WidgetKind::Image(_) | WidgetKind::Bar(_) if widget.min_size != Vec2::ZERO => Vec2::ZERO,
            WidgetKind::Image(texture) => return texture.size().as_vec2(),
            WidgetKind::Bar(_) => BAR,
            WidgetKind::Label(text) => vec2(width(text), text.lines().count().max(1) as f32 * LINE),
            WidgetKind::Button(text) => vec2(width(text) + 2.0 * INSET, CONTROL_HEIGHT),
            WidgetKind::Toggle(text, _) => vec2(width(text) + 3.0 * INSET + SWITCH.x, CONTROL_HEIGHT),
            WidgetKind::Slider(text, _) => vec2(width(text) + 4.0 * INSET + TRACK, CONTROL_HEIGHT),
            WidgetKind::Choice { text, options, .. } => {
                let widest = options.iter().map(|option| width(&in_arrows(option))).fold(0.0, f32::max);
                vec2(width(text) + 4.0 * INSET + widest, CONTROL_HEIGHT)
            }
            WidgetKind::List { rows, .. } => {
                // Hidden rows count too, so that the list keeps its width as it scrolls.
                let widest = row_widths.iter().copied().fold(0.0, f32::max);
                vec2(widest + 4.0 * INSET, *rows as f32 * LIST_ROW)
            }
        };
        size * text_size
    }
}
