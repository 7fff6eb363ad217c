use fanlight_render::{
    Color, DrawList, Rect, SpriteStyle,
    glam::{BVec2, Vec2},
};

/// What one view changes about a stock object, without changing the object.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variation {
    /// Replaces the object's tint.
    pub tint: Option<Color>,
    /// Mirrors it left to right, on top of its own flip.
    pub flip_x: bool,
    /// Mirrors it top to bottom, on top of its own flip.
    pub flip_y: bool,
    /// Moves it. The caller's `cull_bounds` must allow for this.
    pub offset: Vec2,
    #[doc(hidden)]
    pub __more: (),
}

impl Variation {
    /// Changes nothing.
    pub const NONE: Self = Self { tint: None, flip_x: false, flip_y: false, offset: Vec2::ZERO, __more: () };

    /// `style` with the tint and the flips.
    pub(crate) fn applied_to(&self, style: SpriteStyle) -> SpriteStyle {
        let style = style.with_tint(self.tint.unwrap_or(style.tint));
        style.with_flip_x(style.flip_x != self.flip_x).with_flip_y(style.flip_y != self.flip_y)
    }

    /// Runs `draw` with the offset, and mirrored within `bounds`.
    pub(crate) fn placed(&self, list: &mut DrawList, bounds: Rect, draw: impl FnOnce(&mut DrawList)) {
        let flips = Vec2::select(BVec2::new(self.flip_x, self.flip_y), Vec2::NEG_ONE, Vec2::ONE);
        list.scoped(|list| {
            list.translate(self.offset + bounds.center() * (1.0 - flips));
            list.scale(flips);
            draw(list);
        });
    }
}
