//! An arrow at the edge of a view that points to something out of sight.

use fanlight_render::{
    Color, DrawList, Rect, TextStyle, ViewInfo,
    glam::{Vec2, vec2},
};

use crate::{
    data::reflect,
    scene::{Context, GameObject},
};

/// The number of bisection steps that find the marker's place. Each halves an error that starts as the pane's diagonal.
const HALVINGS: usize = 14;

/// An arrow that points to its node from the edge of every view that does not show the node, including the cells of a
/// dynamic split.
///
/// The marker turns culling off for its node, so put it on a child node of the thing that it marks. Layers and
/// visibility choose which views show the marker. It works in 2D and 3D.
///
/// ```
/// use fanlight::prelude::*;
///
/// let marker = EdgeMarker::new(Color::YELLOW).with_label("Exit");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct EdgeMarker {
    /// The color of the arrow and its label.
    pub color: Color,
    /// The text beside the arrow. Empty by default.
    pub label: String,
    /// The arrow's length, in pixels of a pane 360 high. The default is 14.
    pub size: f32,
    /// The greatest distance from a view's players, or in 3D from its camera, at which the view shows the arrow, in world units. Infinite by
    /// default.
    pub range: f32,
}

reflect!(EdgeMarker { color, label, size, range }, blank: Self::new(Color::WHITE));

impl EdgeMarker {
    /// Creates an arrow with no label, which shows at any distance.
    pub fn new(color: Color) -> Self {
        Self { color, label: String::new(), size: 14.0, range: f32::INFINITY }
    }

    /// Returns the marker with this text beside its arrow.
    #[must_use]
    pub fn with_label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// Draws the arrow at the view's edge. The marked thing is `distance` pixels from the view's subject, along `direction`.
    fn draw_arrow(&self, list: &mut DrawList, direction: Vec2, distance: f32) {
        let view = list.view();
        // A cell is part of the whole window, and should look as a pane of four does.
        let window = view.size.as_vec2() / view.share.size();
        let height =
            if view.mask.is_some() { window.min_element() * 0.5 } else { view.size.min_element() as f32 };
        let size = self.size * (height / 360.0).sqrt();
        let center = view.subject + direction * furthest(view, direction, distance, size);

        list.screen_space();
        list.set_z(i16::MAX);
        let arrow = |size: f32| {
            [vec2(0.6, 0.0), vec2(-0.4, 0.5), vec2(-0.15, 0.0), vec2(-0.4, -0.5)]
                .map(|it| center + direction.rotate(it) * size)
        };
        list.polygon(&arrow(size * 1.35), Color::BLACK.faded(0.6));
        list.polygon(&arrow(size), self.color);

        let style = TextStyle::new(size * 0.8, self.color)
            .with_anchor(0.5 + direction / direction.abs().max_element() * 0.5);
        list.text_with(&self.label, center - direction * size * 0.7, &style);
    }
}

impl GameObject for EdgeMarker {
    fn on_add(&mut self, context: &mut Context) {
        context.this_mut().set_culled(false);
    }

    fn draw(&self, list: &mut DrawList) {
        let view = list.view();
        let target = list.to_screen(Vec2::ZERO);
        let (direction, distance) = (target - view.subject).normalize_and_length();
        if !view.shows(target) && distance > 0.0 && distance <= self.range * view.camera.zoom {
            self.draw_arrow(list, direction, distance);
        }
    }

    fn bounds(&self) -> Rect {
        Rect::default()
    }
}

#[cfg(feature = "3d")]
mod d3 {
    use fanlight_render::{
        d3::{Aabb, DrawList3d},
        glam::{Vec2, Vec3, vec2},
    };

    use super::EdgeMarker;
    use crate::scene::{Context3d, GameObject3d};

    impl GameObject3d for EdgeMarker {
        fn on_add(&mut self, context: &mut Context3d) {
            context.this_mut().set_culled(false).set_z(i16::MAX);
        }

        fn draw(&self, list: &mut DrawList3d) {
            let view = list.view();
            let camera = view.camera;
            let offset = list.to_world(Vec3::ZERO) - camera.position;
            let pixel = camera.world_to_screen(camera.position + offset, view.size);
            if pixel.is_some_and(|pixel| view.shows(pixel)) || offset.length() > self.range {
                return;
            }

            // The further behind the camera a thing is, the nearer its arrow is to the bottom of the view.
            let behind = vec2(
                offset.dot(camera.right()),
                -offset.dot(camera.up()) - camera.depth_of(camera.position + offset),
            );
            let direction = pixel.map_or(behind, |pixel| pixel - view.subject).normalize_or(Vec2::Y);

            // A billboard just behind the near plane is in front of the whole scene.
            list.world_space();
            list.billboard(camera.position + camera.forward() * (camera.lens.near * 1.05 + 0.01), |sheet| {
                self.draw_arrow(sheet, direction, f32::INFINITY);
            });
        }

        fn bounds(&self) -> Aabb {
            Aabb::default()
        }
    }
}

/// Returns how far from the view's subject, along `direction`, a marker of `size` pixels still fits in the view, up to
/// `distance`.
fn furthest(view: &ViewInfo, direction: Vec2, distance: f32, size: f32) -> f32 {
    let around = Rect::from_center_size(view.subject, Vec2::splat(size * 1.6)).corners();

    // A view may have any convex shape, so its edge is found by bisection.
    let mut inside = 0.0;
    let mut outside = distance.min(view.size.as_vec2().length());
    for _ in 0..HALVINGS {
        let middle = f32::midpoint(inside, outside);
        if around.iter().all(|&corner| view.shows(corner + direction * middle)) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    inside
}
