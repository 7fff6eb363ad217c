//! The layouts that a game can choose.

use std::sync::Arc;

use fanlight_render::{
    Color, PixelRect, Rect,
    glam::{UVec2, Vec2},
};

use super::grid::{self, Panes};

/// How a window is shared among the views that take a [pane](crate::Place::Pane).
///
/// Panes are placed in reading order, by player. Panes never overlap, and they meet with no gap at any window size.
/// When a player joins or leaves, the other players keep their panes where the layout allows, and never swap places.
///
/// ```
/// use fanlight::{TwoPanes, prelude::*};
///
/// let layout = Layout::auto().with_two(TwoPanes::Stacked).with_dividers(4.0, Color::BLACK).with_glide(0.3);
/// assert_eq!(layout.panes(2, uvec2(1280, 720))[1], PixelRect::new(0, 360, 1280, 360));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Layout {
    plan: Plan,
    /// The arrangement of two panes in an automatic layout. The default is [`TwoPanes::Auto`].
    pub two: TwoPanes,
    /// The arrangement of three panes in an automatic layout. The default is [`ThreePanes::OneLarge`].
    ///
    /// The fixed panes of a dynamic split are equal, so three of those are always in a line.
    pub three: ThreePanes,
    /// The width of the divider lines between panes and around insets. The default is 0, which draws no dividers.
    ///
    /// The unit is a pixel in a window whose shorter side is 720 pixels, and the width scales with the window.
    /// Dividers are painted over the edges of the panes.
    pub divider_width: f32,
    /// The color of the divider lines between panes and around insets.
    pub divider_color: Color,
    /// The time that panes take to slide to their new places, in seconds of real time. The default is 0.
    ///
    /// Panes may overlap while they slide.
    pub glide: f32,
    /// Whether the dividers of a [dynamic split](Self::dynamic) stay upright or level. Off by default.
    ///
    /// The window then shows either one shared picture, or a fixed pane for each player in the order of their seats.
    /// Offer this as an option, since turning dividers disorient some people.
    pub has_fixed_dividers: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
enum Plan {
    #[default]
    Auto,
    Grid(UVec2),
    Custom(Arc<[Vec<Rect>]>),
    Dynamic(Vec2),
}

/// How two panes share a window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum TwoPanes {
    /// The panes are side by side in a wide window, and stacked in a tall window.
    #[default]
    Auto,
    /// One pane is on the left, and the other is on the right.
    SideBySide,
    /// One pane is above the other.
    Stacked,
}

/// How three panes share a window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum ThreePanes {
    /// One pane has a whole row, unless the window's shape suits three panes in a line.
    #[default]
    OneLarge,
    /// The window is divided as for four panes. The fourth pane goes to a view that
    /// [takes a spare pane](crate::generic::ViewIn::takes_spare_pane), such as a map.
    WithSpare,
}

impl Layout {
    /// Creates the automatic layout: the grid that gives the largest panes for the window's shape.
    ///
    /// The panes of a short row widen to cover the window. This is the default layout, with no dividers and no glide.
    pub fn auto() -> Self {
        Self::default()
    }

    /// Creates a grid of equal cells. Cells that no view takes are spare, and views beyond the last cell are not shown.
    pub fn grid(columns: u32, rows: u32) -> Self {
        Self { plan: Plan::Grid(UVec2::new(columns, rows)), ..Self::default() }
    }

    /// Creates a layout from your own arrangements, each of which is a list of panes.
    ///
    /// Coordinates run from `(0, 0)` at the window's top left to `(1, 1)` at its bottom right. The shortest
    /// arrangement that has enough panes is used. If none has enough, the automatic layout is used.
    pub fn custom(arrangements: impl IntoIterator<Item = Vec<Rect>>) -> Self {
        Self { plan: Plan::Custom(arrangements.into_iter().collect()), ..Self::default() }
    }

    /// Creates a dynamic split: one shared picture that divides into a cell for each player as the players separate.
    ///
    /// The dividers turn with the direction between the players, and players who meet share a cell. The window shows
    /// at least `span` world units, divided by the first view's zoom. All cameras stay upright and have one scale, which
    /// is a whole number if the first view snaps to pixels or has [`Scaling::Whole`](crate::Scaling::Whole).
    ///
    /// In 3D, `span` is in meters around the players, and the cameras back off until it shows. Only orbit rigs that face the
    /// same way share a picture. While any view's rig does not, each has a fixed pane with its own camera.
    ///
    /// Every player has an equal share of the window, and a player's HUD, insets and menus stay within the player's
    /// cell. Players in different scenes have cells that do not turn, and so does everyone while a menu is open in a
    /// pane. A rig lags or leads only as far as keeps its player inside the player's cell. With more than four views or
    /// more than one window, the automatic layout replaces the dynamic split.
    pub fn dynamic(span: Vec2) -> Self {
        Self { plan: Plan::Dynamic(span), ..Self::default() }.with_dividers(6.0, Color::BLACK)
    }

    /// Returns the layout with a dynamic split whose [dividers do not turn](Self::has_fixed_dividers).
    #[must_use]
    pub fn with_fixed_dividers(self) -> Self {
        Self { has_fixed_dividers: true, ..self }
    }

    /// Returns the layout with this arrangement for [two panes](Self::two).
    #[must_use]
    pub fn with_two(self, two: TwoPanes) -> Self {
        Self { two, ..self }
    }

    /// Returns the layout with this arrangement for [three panes](Self::three).
    #[must_use]
    pub fn with_three(self, three: ThreePanes) -> Self {
        Self { three, ..self }
    }

    /// Returns the layout with divider lines of this [width](Self::divider_width) and color.
    #[must_use]
    pub fn with_dividers(self, divider_width: f32, divider_color: Color) -> Self {
        Self { divider_width, divider_color, ..self }
    }

    /// Returns the layout with panes that take this many seconds to [slide to new places](Self::glide).
    #[must_use]
    pub fn with_glide(self, glide: f32) -> Self {
        Self { glide, ..self }
    }

    /// Returns the rectangles of `count` panes, in a window of `window` pixels. A pane that does not fit is empty.
    pub fn panes(&self, count: usize, window: UVec2) -> Vec<PixelRect> {
        self.arrange(&Vec::from_iter(0..count), window).taken.into_vec()
    }

    /// Arranges a pane for each slot. A slot is the number of the cell that a view asks for, and `slots` must rise.
    pub(crate) fn arrange(&self, slots: &[usize], window: UVec2) -> Panes {
        let count = slots.len();
        let custom = match &self.plan {
            Plan::Grid(shape) => return grid::equal(*shape, slots, window),
            Plan::Custom(all) => {
                all.iter().filter(|panes| panes.len() >= count).min_by_key(|panes| panes.len())
            }
            Plan::Auto | Plan::Dynamic(_) => None,
        };
        if let Some(panes) = custom {
            return grid::assign(panes.len(), slots, |cell| grid::share_of(panes[cell], window));
        }
        match (count, self.two, self.three) {
            (2, TwoPanes::SideBySide, _) => grid::equal(UVec2::new(2, 1), slots, window),
            (2, TwoPanes::Stacked, _) => grid::equal(UVec2::new(1, 2), slots, window),
            (3, _, ThreePanes::WithSpare) => grid::equal(grid::roomiest(4, window), slots, window),
            _ => grid::spread(grid::roomiest(count, window), slots, window),
        }
    }

    /// The span of the dynamic split, or `None` if `count` views do not split dynamically.
    pub(crate) fn dynamic_span(&self, count: usize) -> Option<Vec2> {
        match self.plan {
            Plan::Dynamic(span) if (1..=4).contains(&count) => Some(span),
            _ => None,
        }
    }

    /// Returns the fixed panes of a dynamic split among `count` views, which all have the same size.
    pub(crate) fn equal_panes(&self, count: usize, window: UVec2) -> Vec<PixelRect> {
        let slots = Vec::from_iter(0..count);
        let line =
            if self.stacks_two(window) { UVec2::new(1, count as u32) } else { UVec2::new(count as u32, 1) };
        grid::equal(if count == 4 { UVec2::splat(2) } else { line }, &slots, window).taken.into_vec()
    }

    /// Whether one of two panes is above the other.
    pub(crate) fn stacks_two(&self, window: UVec2) -> bool {
        self.two == TwoPanes::Stacked || (self.two == TwoPanes::Auto && grid::roomiest(2, window).y == 2)
    }

    /// The width of a divider in whole pixels, in a window of `window` pixels.
    pub(crate) fn divider_pixels(&self, window: UVec2) -> f32 {
        let pixels = self.divider_width * window.min_element() as f32 / 720.0;
        if pixels > 0.0 && pixels.is_finite() { pixels.round().max(1.0) } else { 0.0 }
    }
}
