//! Builds taffy's tree and the flat list of widgets side by side.

use std::{mem, vec};

use fanlight_render::{
    Color, Rect,
    glam::{Vec2, vec2},
};
use taffy::{
    AvailableSpace, Dimension, FlexDirection, LengthPercentage, LengthPercentageAuto, NodeId, Size, Style,
    TaffyTree,
};

use super::{
    placed::{Cell, PlacedWidget},
    row_widths::MeasuredRows,
    sizes::SCROLL_BAR,
};
use crate::ui::{
    theme::Theme,
    widget::{Backing, Widget, WidgetKind},
};

const IN_TREE: &str = "each node is in the tree";

/// Returns `root` and all that is inside it, in paint order. `earlier_lists` are paired with the lists in order.
pub(super) fn place<Id>(
    root: Widget<Id>,
    theme: &Theme,
    earlier_lists: Vec<MeasuredRows>,
) -> Vec<PlacedWidget<Id>> {
    let mut tree = TaffyTree::new();
    tree.disable_rounding();
    let mut builder = Builder {
        tree,
        nodes: Vec::new(),
        placed: Vec::new(),
        earlier_lists: earlier_lists.into_iter(),
        theme,
    };
    let root = builder.add(root, None, None);
    builder.lay_out(root);

    // taffy's positions are relative to the parent, which comes earlier in the list and so is already placed.
    let Builder { tree, nodes, mut placed, .. } = builder;
    for (index, (node, parent)) in nodes.into_iter().enumerate() {
        let taffy::Layout { location, size, .. } = tree.layout(node).expect(IN_TREE);
        let corner =
            parent.map_or(Vec2::ZERO, |parent| placed[parent].area.min) + vec2(location.x, location.y);
        placed[index].area = Rect::from_min_size(corner, vec2(size.width, size.height));
    }
    placed
}

struct Builder<'a, Id> {
    tree: TaffyTree,
    /// Each placed widget's node, and the index of its parent.
    nodes: Vec<(NodeId, Option<usize>)>,
    placed: Vec<PlacedWidget<Id>>,
    earlier_lists: vec::IntoIter<MeasuredRows<'a>>,
    theme: &'a Theme,
}

impl<Id> Builder<'_, Id> {
    /// Adds a widget and all that is inside it. `parent` is an index into the flat list.
    fn add(&mut self, mut widget: Widget<Id>, parent: Option<usize>, cell: Option<Cell>) -> NodeId {
        let index = self.placed.len();
        let children = mem::take(&mut widget.children);
        let columns = if let WidgetKind::Grid { columns, .. } = widget.kind { Some(columns) } else { None };
        if let Some(parent) = parent.map(|parent| &self.placed[parent].widget) {
            widget.is_disabled |= parent.is_disabled;
            widget.owner = widget.owner.or(parent.owner);
        }

        let row_widths = self.row_widths(&widget);
        let text_size = self.theme.text_size * widget.text_scale;
        self.placed.push(PlacedWidget {
            widget,
            area: Rect::default(),
            text_size,
            cell,
            end: index,
            row_widths,
        });
        let node = self.tree.new_leaf(self.style(index, parent)).expect("a leaf can always be made");
        self.nodes.push((node, parent));

        let add_child = |(number, child): (usize, _)| {
            let own_cell = columns.map(|columns| Cell { grid: index, row: number / columns });
            self.add(child, Some(index), own_cell.or(cell))
        };
        let children = Vec::from_iter(children.into_iter().enumerate().map(add_child));
        if let Some(columns) = columns {
            self.place_cells(index, columns, &children);
        }

        self.tree.set_children(node, &children).expect(IN_TREE);
        self.placed[index].end = self.placed.len();
        node
    }

    fn style(&self, index: usize, parent: Option<usize>) -> Style {
        let (placed, theme) = (&self.placed[index], self.theme);
        let is_in_row = parent
            .is_some_and(|it| matches!(self.placed[it].widget.kind, WidgetKind::Group { is_row: true, .. }));
        let min_size = placed.natural_size(theme).max(placed.widget.min_size);

        let mut style =
            Style { min_size: lengths(min_size), flex_grow: f32::from(is_in_row), ..Style::DEFAULT };
        if let WidgetKind::Group { is_row, backing } = placed.widget.kind {
            let gap = LengthPercentage::length(placed.widget.gap.unwrap_or(theme.gap));
            let side = LengthPercentage::length(match backing {
                Backing::Nothing => 0.0,
                Backing::Panel => theme.padding,
                Backing::Control => theme.gap,
            });
            style.flex_direction = if is_row { FlexDirection::Row } else { FlexDirection::Column };
            style.gap = Size { width: gap, height: gap };
            style.padding = taffy::Rect { left: side, right: side, top: side, bottom: side };
            style.justify_content = taffy::JustifyContent::CENTER;
        }
        style
    }

    /// Gives every cell of a grid the size of the largest and a fixed place, and fits the grid to its visible rows.
    fn place_cells(&mut self, grid: usize, columns: usize, cells: &[NodeId]) {
        let size = cells.iter().map(|&cell| self.lay_out(cell)).fold(Vec2::ZERO, Vec2::max);
        let placed = &self.placed[grid];
        let gap = placed.widget.gap.unwrap_or(self.theme.gap);

        let rows = placed.visible_rows().len();
        let bar = if rows < placed.all_rows() { SCROLL_BAR * placed.text_size } else { 0.0 };
        let whole = ((size + gap) * vec2(columns as f32, rows as f32) - gap + Vec2::X * bar).max(Vec2::ZERO);
        let min_size = lengths(whole.max(placed.widget.min_size));
        self.restyle(self.nodes[grid].0, |style| {
            style.min_size = min_size;
            style.flex_grow = 0.0;
            style.align_self = taffy::AlignSelf::CENTER.into();
        });

        for (number, &cell) in cells.iter().enumerate() {
            let corner = lengths((size + gap) * vec2((number % columns) as f32, (number / columns) as f32));
            self.restyle(cell, |style| {
                style.position = taffy::Position::Absolute;
                (style.inset.left, style.inset.top) = (corner.width, corner.height);
                style.size = Size { width: Dimension::length(size.x), height: Dimension::length(size.y) };
            });
        }
    }

    /// Lays out the tree under `root` with no limit on its room, and returns its size.
    fn lay_out(&mut self, root: NodeId) -> Vec2 {
        let unbounded = Size { width: AvailableSpace::MaxContent, height: AvailableSpace::MaxContent };
        self.tree.compute_layout(root, unbounded).expect(IN_TREE);

        let size = self.tree.layout(root).expect(IN_TREE).size;
        vec2(size.width, size.height)
    }

    fn restyle(&mut self, node: NodeId, change: impl FnOnce(&mut Style)) {
        let mut style = self.tree.style(node).expect(IN_TREE).clone();
        change(&mut style);
        self.tree.set_style(node, style).expect(IN_TREE);
    }

    /// Returns the width of each item of a list, in multiples of the text size. Any other widget has no items.
    fn row_widths(&mut self, widget: &Widget<Id>) -> Vec<f32> {
        let WidgetKind::List { items, .. } = &widget.kind else { return Vec::new() };
        let style = self.theme.text_style(1.0, Color::WHITE);
        let width = |text: &str| style.measure(text).size().x;

        let earlier = self.earlier_lists.next().unwrap_or_default();
        earlier.widths_of(items, |item| width(&item.text) + width(&item.detail))
    }
}

fn lengths(size: Vec2) -> Size<LengthPercentageAuto> {
    Size { width: LengthPercentageAuto::length(size.x), height: LengthPercentageAuto::length(size.y) }
}
