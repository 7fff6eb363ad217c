//! How blocks look, and where the cells of a well are. A well's top left is at the origin.

use fanlight::prelude::*;
use linesweeper_rules::{Block, Cell, HEIGHT, Kind, Piece, WIDTH};

/// The side of a cell, in world units.
pub(crate) const SIDE: f32 = 32.0;
/// The area of a well's visible cells.
pub(crate) const WELL: Rect = Rect::new(0.0, 0.0, WIDTH as f32 * SIDE, HEIGHT as f32 * SIDE);

/// Converts a rectangle that is measured in cells to world units.
pub(crate) const fn cells(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect::new(x * SIDE, y * SIDE, width * SIDE, height * SIDE)
}

/// Returns the area of a cell. The rules count rows up from the floor, while y points down.
pub(crate) fn area((x, y): Cell) -> Rect {
    cells(x as f32, (HEIGHT as i32 - 1 - y) as f32, 1.0, 1.0)
}

pub(crate) fn color(block: Block) -> Color {
    Color::hex(match block {
        Block::Of(Kind::I) => 0x35d6e8,
        Block::Of(Kind::J) => 0x4f7dff,
        Block::Of(Kind::L) => 0xff9440,
        Block::Of(Kind::O) => 0xffd542,
        Block::Of(Kind::S) => 0x58d86b,
        Block::Of(Kind::T) => 0xbd6bff,
        Block::Of(Kind::Z) => 0xff5470,
        Block::Garbage => 0x6b7090,
    })
}

/// Draws one block: a dark lower edge, a face and a highlight.
pub(crate) fn draw(list: &mut DrawList, area: Rect, color: Color) {
    let unit = area.size().x / SIDE;
    let part =
        |x, y, width, height| Rect::from_min_size(area.min + vec2(x, y) * unit, vec2(width, height) * unit);

    list.rounded_rect(part(1.0, 1.0, 30.0, 30.0), 6.0 * unit, color.tinted(Color::hex(0x9a94b4)));
    list.rounded_rect(part(1.0, 1.0, 30.0, 25.5), 6.0 * unit, color);
    list.rounded_rect(
        part(5.0, 4.0, 22.0, 8.0),
        3.5 * unit,
        Color::WHITE.faded(0.26 * f32::from(color.a) / 255.0),
    );
}

/// Draws a whole piece, unturned and centered on `center`.
pub(crate) fn draw_piece(list: &mut DrawList, kind: Kind, center: Vec2, scale: f32, color: Color) {
    let areas = Piece::spawned(kind).cells().map(area);
    let middle = areas.into_iter().fold(areas[0], Rect::union).center();
    for area in areas {
        draw(
            list,
            Rect::from_center_size(center + (area.center() - middle) * scale, area.size() * scale),
            color,
        );
    }
}
