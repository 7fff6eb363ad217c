use fanlight_render::{
    Color, DrawList, Rect, SpriteStyle,
    glam::{BVec2, Vec2},
};

/// Changes to how a stock object is drawn in one view, which leave the object itself as it is.
///
/// Pass a variation to a `draw_with` method, such as [`Sprite::draw_with`](crate::Sprite::draw_with).
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Variation {
    /// A color that replaces the object's tint. The default, `None`, keeps the object's tint.
    pub tint: Option<Color>,
    /// Whether to mirror the object left to right, in addition to its own flip. The default is `false`.
    pub flip_x: bool,
    /// Whether to mirror the object top to bottom, in addition to its own flip. The default is `false`.
    pub flip_y: bool,
    /// How far to move the object, in the node's units. The default is zero. The caller's `cull_bounds` must allow for
    /// the offset.
    pub offset: Vec2,
    #[doc(hidden)]
    #[cfg_attr(feature = "saves", serde(skip))]
    pub __more: (),
}

impl Variation {
    /// The variation that changes nothing.
    pub const NONE: Self = Self { tint: None, flip_x: false, flip_y: false, offset: Vec2::ZERO, __more: () };

    /// Returns `style` with the variation's tint and flips.
    pub(crate) fn applied_to(&self, style: SpriteStyle) -> SpriteStyle {
        let style = style.with_tint(self.tint.unwrap_or(style.tint));
        style.with_flip_x(style.flip_x != self.flip_x).with_flip_y(style.flip_y != self.flip_y)
    }

    /// Runs `draw` with its output moved by the variation's offset, and mirrored within `bounds` by its flips.
    pub(crate) fn placed(&self, list: &mut DrawList, bounds: Rect, draw: impl FnOnce(&mut DrawList)) {
        let flips = Vec2::select(BVec2::new(self.flip_x, self.flip_y), Vec2::NEG_ONE, Vec2::ONE);
        list.scoped(|list| {
            list.translate(self.offset + bounds.center() * (1.0 - flips));
            list.scale(flips);
            draw(list);
        });
    }
}
