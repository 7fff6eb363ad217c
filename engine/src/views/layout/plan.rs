use std::sync::Arc;

use fanlight_render::{
    Color, PixelRect, Rect,
    glam::{UVec2, Vec2},
};

use super::grid::{self, Panes};

/// How a window is shared among the views that take a [pane](crate::Place::Pane).
///
/// Panes go in reading order, by player. They never overlap, and they meet with no gap at any size. When
/// someone joins or leaves, the others keep their panes where the layout allows, and never trade places.
///
/// ```
/// use fanlight::{TwoPanes, prelude::*};
///
/// let layout = Layout::auto().with_two(TwoPanes::Stacked).with_dividers(4.0, Color::BLACK).with_glide(0.3);
/// assert_eq!(layout.panes(2, uvec2(1280, 720))[1], PixelRect::new(0, 360, 1280, 360));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    plan: Plan,
    /// How two share an automatic layout.
    pub two: TwoPanes,
    /// How three share an automatic layout.
    pub three: ThreePanes,
    /// The width of the lines between panes and around insets, in pixels of a window 720 high. They are
    /// painted over the panes' edges.
    pub divider_width: f32,
    /// The color of those lines.
    pub divider_color: Color,
    /// The seconds of real time that panes take to slide to their new places. On the way they may overlap.
    pub glide: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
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
pub enum TwoPanes {
    /// Side by side in a wide window, and stacked in a tall one.
    #[default]
    Auto,
    /// Left and right.
    SideBySide,
    /// Top and bottom.
    Stacked,
}

/// How three panes share a window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThreePanes {
    /// One has a row to itself, unless the window's shape suits three in a line.
    #[default]
    OneLarge,
    /// As four would, leaving one for a view that [wants a spare pane](crate::generic::ViewIn::takes_spare_pane).
    WithSpare,
}

impl Layout {
    /// The grid that gives the roomiest panes in a window of that shape. A short row spreads out, so the
    /// panes cover the window. This is the default, with no dividers and no glide.
    pub fn auto() -> Self {
        Self::default()
    }

    /// Equal cells. Cells that no view takes are spare, and views beyond the last cell are not shown.
    pub fn grid(columns: u32, rows: u32) -> Self {
        Self { plan: Plan::Grid(UVec2::new(columns, rows)), ..Self::default() }
    }

    /// Your own arrangements, each a list of panes from `(0, 0)` at the window's top left to `(1, 1)`.
    ///
    /// The shortest that has enough panes is used. If none has, the layout is automatic.
    pub fn custom(arrangements: impl IntoIterator<Item = Vec<Rect>>) -> Self {
        Self { plan: Plan::Custom(arrangements.into_iter().collect()), ..Self::default() }
    }

    /// One shared picture while the players are close, which parts into a cell for each as they go their
    /// ways. The dividers turn with their bearings, and players who meet share a cell.
    ///
    /// The window shows at least `span` of the world, divided by the first view's zoom. The cameras stay
    /// upright and at one scale. A rig's limits apply as if its view had the whole window, and it lags or leads
    /// only as far as keeps its player in their cell. HUDs keep the panes of the automatic layout, which is
    /// also what is used for more than four views or more than one window.
    pub fn dynamic(span: Vec2) -> Self {
        Self { plan: Plan::Dynamic(span), ..Self::default() }.with_dividers(6.0, Color::BLACK)
    }

    /// With this choice for [`two`](Self::two).
    #[must_use]
    pub fn with_two(self, two: TwoPanes) -> Self {
        Self { two, ..self }
    }

    /// With this choice for [`three`](Self::three).
    #[must_use]
    pub fn with_three(self, three: ThreePanes) -> Self {
        Self { three, ..self }
    }

    /// With this [`divider_width`](Self::divider_width) and color.
    #[must_use]
    pub fn with_dividers(self, divider_width: f32, divider_color: Color) -> Self {
        Self { divider_width, divider_color, ..self }
    }

    /// With this [`glide`](Self::glide).
    #[must_use]
    pub fn with_glide(self, glide: f32) -> Self {
        Self { glide, ..self }
    }

    /// The pixels of `count` panes in a window of this size. Some may be empty.
    pub fn panes(&self, count: usize, window: UVec2) -> Vec<PixelRect> {
        self.arrange(&Vec::from_iter(0..count), window).taken.into_vec()
    }

    /// `slots` rise, and say which cell each pane would like.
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

    /// The span, if this many views split dynamically.
    pub(crate) fn dynamic_span(&self, count: usize) -> Option<Vec2> {
        match self.plan {
            Plan::Dynamic(span) if (1..=4).contains(&count) => Some(span),
            _ => None,
        }
    }

    /// The dividers' width in a window of this size.
    pub(crate) fn divider_pixels(&self, window: UVec2) -> f32 {
        let pixels = self.divider_width * window.min_element() as f32 / 720.0;
        if pixels > 0.0 && pixels.is_finite() { pixels.round().max(1.0) } else { 0.0 }
    }
}
