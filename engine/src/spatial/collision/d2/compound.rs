//! A shape that is made of many convex shapes, as a block of a large tile map's cells is.

use std::sync::Arc;

use fanlight_render::{
    Rect,
    glam::{Affine2, Vec2},
};

use super::collider::Collider;
use crate::spatial::space::Bounds as _;

/// The most parts in a leaf of the tree of boxes.
const LEAF_PARTS: usize = 4;
/// The margin by which a box of the tree is widened to allow for rounding, as a fraction of its coordinates.
const ROUNDING: f32 = 1e-6;

/// Convex shapes around an origin, which any number of parts can share.
#[derive(Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PartShapes {
    colliders: Box<[Collider]>,
    bounds: Rect,
}

/// One placing of some shapes in a [`Compound`].
#[derive(Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Part {
    /// A number that identifies the part, and stays the same when the compound is made again with other parts.
    pub(crate) key: u32,
    /// The position of the shapes' origin, in the compound's space.
    pub(crate) center: Vec2,
    #[cfg_attr(feature = "saves", serde(with = "fanlight_render::internal::saving"))]
    pub(crate) shapes: Arc<PartShapes>,
}

/// A set of parts, with a tree of boxes that finds those in an area.
#[derive(Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Compound {
    /// The parts, in the order of their keys. There is at least one.
    parts: Box<[Part]>,
    /// The box around each branch, by the branch's index.
    boxes: Box<[Rect]>,
}

/// A node of a compound's tree. The root has all the parts, and each branch gives half of its parts to each child.
#[derive(Clone, Copy)]
struct Branch<'a> {
    index: usize,
    parts: &'a [Part],
}

impl PartShapes {
    /// Keeps the colliders that are finite. Returns `None` if there are none.
    pub(crate) fn new(mut colliders: Vec<Collider>) -> Option<Self> {
        colliders.retain(|collider| collider.bounds().is_finite());
        let bounds = colliders.iter().map(Collider::bounds).reduce(Rect::union)?;
        Some(Self { colliders: colliders.into(), bounds })
    }
}

impl Part {
    /// Returns the part's shapes, placed as the compound collider `whole` is, and with its collision layers.
    pub(crate) fn colliders(&self, whole: &Collider) -> impl Iterator<Item = Collider> {
        let placement = whole.placement * Affine2::from_translation(self.center);
        let shapes = self.shapes.colliders.iter().cloned();
        shapes.map(move |shape| shape.transformed(placement).with_layers(whole.layers).with_mask(whole.mask))
    }

    fn bounds(&self) -> Rect {
        self.shapes.bounds.translated(self.center)
    }
}

impl Compound {
    /// Creates a compound of at least one part. Searches are quick if parts with close keys lie close together.
    pub(crate) fn new(mut parts: Vec<Part>) -> Self {
        parts.sort_unstable_by_key(|part| part.key);

        let leaves = parts.len().div_ceil(LEAF_PARTS).next_power_of_two();
        let mut boxes = vec![Rect::default(); 2 * leaves - 1];
        Branch { index: 0, parts: &parts }.measure(&mut boxes);
        Self { parts: parts.into(), boxes: boxes.into() }
    }

    /// Returns the box around all the parts, in the compound's space.
    pub(crate) fn bounds(&self) -> Rect {
        self.boxes[0]
    }

    #[cfg(feature = "physics")]
    pub(crate) fn part(&self, key: u32) -> Option<&Part> {
        let index = self.parts.binary_search_by_key(&key, |part| part.key).ok()?;
        Some(&self.parts[index])
    }

    /// Calls `visit` with each part whose box passes `test` once `placement` has moved it. A box that encloses one that
    /// passes the test must pass it too.
    pub(crate) fn visit(
        &self,
        placement: &Affine2,
        test: impl Fn(Rect) -> bool,
        mut visit: impl FnMut(&Part),
    ) {
        self.visit_branch(self.root(), &|bounds| test(placed(bounds, placement)), &mut visit);
    }

    /// Returns the least distance from `point` to a part that `placement` has moved. `distance` measures that for one
    /// part.
    pub(super) fn distance(&self, placement: &Affine2, point: Vec2, distance: impl Fn(&Part) -> f32) -> f32 {
        let to_box = |bounds: Rect| placed(bounds, placement).distance_to(point);

        let mut least = f32::INFINITY;
        self.approach(self.root(), &to_box, &distance, &mut least);
        least
    }

    fn root(&self) -> Branch<'_> {
        Branch { index: 0, parts: &self.parts }
    }

    fn visit_branch(&self, branch: Branch, test: &impl Fn(Rect) -> bool, visit: &mut impl FnMut(&Part)) {
        if !test(self.boxes[branch.index]) {
            return;
        }

        match branch.children() {
            Some(children) => children.into_iter().for_each(|child| self.visit_branch(child, test, visit)),
            None => branch.parts.iter().filter(|part| test(part.bounds())).for_each(visit),
        }
    }

    /// Lowers `least` to the distance of the nearest part of `branch`, if that is less.
    fn approach(
        &self,
        branch: Branch,
        to_box: &impl Fn(Rect) -> f32,
        to_part: &impl Fn(&Part) -> f32,
        least: &mut f32,
    ) {
        let Some(children) = branch.children() else {
            for part in branch.parts {
                if to_box(part.bounds()) < *least {
                    *least = least.min(to_part(part));
                }
            }
            return;
        };

        // The nearer child goes first, so that the other can mostly be skipped.
        let mut children = children.map(|child| (to_box(self.boxes[child.index]), child));
        children.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, child) in children {
            if distance < *least {
                self.approach(child, to_box, to_part, least);
            }
        }
    }
}

impl Branch<'_> {
    /// Returns the branch's two halves, or `None` for a leaf.
    fn children(self) -> Option<[Self; 2]> {
        let (first, second) = self.parts.split_at(self.parts.len() / 2);
        let first = Self { index: 2 * self.index + 1, parts: first };
        let second = Self { index: 2 * self.index + 2, parts: second };
        (self.parts.len() > LEAF_PARTS).then_some([first, second])
    }

    /// Fills in the boxes of this branch and of those below it, and returns its own.
    fn measure(self, boxes: &mut [Rect]) -> Rect {
        let bounds = match self.children() {
            Some([first, second]) => first.measure(boxes).union(second.measure(boxes)),
            None => self.parts.iter().map(Part::bounds).reduce(Rect::union).expect("a compound has a part"),
        };
        boxes[self.index] = bounds;
        bounds
    }
}

/// Returns a box that is sure to enclose `bounds` once `placement` has moved it.
fn placed(bounds: Rect, placement: &Affine2) -> Rect {
    let center = placement.transform_point2(bounds.center());
    let size = placement.matrix2.abs() * bounds.size();
    let magnitude = (center.abs() + placement.translation.abs() + size).max_element();
    Rect::from_center_size(center, size).inflated(magnitude * ROUNDING)
}
