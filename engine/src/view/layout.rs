use fanlight_render::{PixelRect, Rect, glam::UVec2};

use super::ViewIn;
use crate::space::Space;

/// How the target is shared among the views that have no region of their own.
///
/// Panes are numbered in reading order. They never overlap, and they meet with no gap at any size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// The squarest grid that holds them all, with two side by side. A short last row spreads out, so the
    /// panes always cover the target.
    #[default]
    Auto,
    /// Equal cells. Cells beyond the last view stay empty, and views beyond the last cell are not shown.
    Grid {
        /// Cells across.
        columns: u32,
        /// Cells down.
        rows: u32,
    },
}

impl Layout {
    /// The pixels of pane `index` out of `count`, on a target of size `target`. It may be empty.
    pub fn pane(self, index: usize, count: usize, target: UVec2) -> PixelRect {
        let (index, count) = (index as u64, count as u64);
        let (columns, rows) = match self {
            Self::Grid { columns, rows } => (columns.into(), rows.into()),
            Self::Auto => {
                let columns = count.saturating_sub(1).isqrt() + 1;
                (columns, count.div_ceil(columns))
            }
        };
        if index >= count.min(columns * rows) {
            return PixelRect::default();
        }
        let (column, row) = (index % columns, index / columns);
        let in_row = if self == Self::Auto { columns.min(count - row * columns) } else { columns };
        let corner = |column: u64, row: u64| {
            UVec2::new(
                (u64::from(target.x) * column / in_row) as u32,
                (u64::from(target.y) * row / rows) as u32,
            )
        };
        PixelRect::between(corner(column, row), corner(column + 1, row + 1))
    }
}

/// The pixels of each view.
pub(crate) fn panes<S: Space>(
    views: &[ViewIn<S>],
    layout: Layout,
    target: UVec2,
) -> impl Iterator<Item = PixelRect> {
    let (count, mut laid_out) = (views.iter().filter(|view| view.region.is_none()).count(), 0);
    views.iter().map(move |view| match view.region {
        Some(region) => region_pixels(region, target),
        None => {
            laid_out += 1;
            layout.pane(laid_out - 1, count, target)
        }
    })
}

/// The pixels of `region`, which is in fractions of the target. Regions that share an edge meet exactly.
fn region_pixels(region: Rect, target: UVec2) -> PixelRect {
    if !region.is_finite() {
        return PixelRect::default();
    }
    let [start, end] = [region.min, region.max].map(|corner| (corner * target.as_vec2()).round().as_uvec2());
    PixelRect::between(start.min(target), end.min(target))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn panes_cover_the_target_exactly_at_odd_sizes_and_scale_factors() {
        for (width, height) in [(1, 1), (2, 9), (101, 57), (128, 72)] {
            for scale in [1.0, 1.5, 2.0] {
                let target = (UVec2::new(width, height).as_vec2() * scale).round().as_uvec2();
                let grids =
                    [(3, 1), (2, 5)].map(|(columns, rows)| (Layout::Grid { columns, rows }, columns * rows));
                for (layout, count) in (1..=64).map(|count| (Layout::Auto, count)).chain(grids) {
                    let mut covered = vec![0; target.element_product() as usize];
                    for pane in (0..count as usize).map(|index| layout.pane(index, count as usize, target)) {
                        for (x, y) in (0..pane.height).flat_map(|y| (0..pane.width).map(move |x| (x, y))) {
                            assert!(pane.x + x < target.x);
                            covered[((pane.y + y) * target.x + pane.x + x) as usize] += 1;
                        }
                    }
                    assert!(covered.iter().all(|&times| times == 1), "{count} panes on {target}");
                }
            }
        }
    }

    #[test]
    fn three_views_are_two_over_one() {
        let panes = [0, 1, 2].map(|index| Layout::Auto.pane(index, 3, UVec2::new(100, 50)));
        assert_eq!(
            panes,
            [PixelRect::new(0, 0, 50, 25), PixelRect::new(50, 0, 50, 25), PixelRect::new(0, 25, 100, 25)]
        );
    }

    #[test]
    fn what_has_no_place_gets_an_empty_pane() {
        let target = UVec2::new(100, 50);
        assert!(Layout::Grid { columns: 0, rows: 3 }.pane(0, 1, target).is_empty());
        assert!(Layout::Grid { columns: 1, rows: 2 }.pane(2, 3, target).is_empty());
        assert!(Layout::Auto.pane(0, 0, target).is_empty());
        assert!(region_pixels(Rect::new(f32::NAN, 0.0, 1.0, 1.0), target).is_empty());
        assert_eq!(region_pixels(Rect::new(-1.0, 0.5, 9.0, 9.0), target), PixelRect::new(0, 25, 100, 25));
    }
}
