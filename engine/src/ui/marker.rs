use fanlight_render::{
    Color, DrawList, Rect, TextStyle, ViewInfo,
    glam::{Vec2, vec2},
};

use crate::{
    data::reflect,
    scene::{Context, GameObject},
};

/// The marker's place is found to within the pane's diagonal over 2 to this power.
const HALVINGS: usize = 14;

/// Points to its node from the edge of every view that does not show it, cells of a dynamic split included.
///
/// It turns culling off for its node, so give it a child node of what it marks. Layers and visibility
/// choose which views have it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EdgeMarker {
    /// Its color.
    pub color: Color,
    /// Written beside the arrow.
    pub label: String,
    /// The arrow's length, in pixels of a pane 360 high.
    pub size: f32,
    /// A view does not mark what is further than this from its players, in world units.
    pub range: f32,
}

reflect!(EdgeMarker { color, label, size, range }, blank: Self::new(Color::WHITE));

impl EdgeMarker {
    /// An arrow with no label, at any distance.
    pub fn new(color: Color) -> Self {
        Self { color, label: String::new(), size: 14.0, range: f32::INFINITY }
    }

    /// With this [`label`](Self::label).
    #[must_use]
    pub fn with_label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }
}

impl GameObject for EdgeMarker {
    fn on_add(&mut self, context: &mut Context) {
        context.this_mut().set_culled(false);
    }

    fn draw(&self, list: &mut DrawList) {
        let (view, target) = (list.view(), list.to_screen(Vec2::ZERO));
        let (way, distance) = (target - view.subject).normalize_and_length();
        if view.shows(target) || distance == 0.0 || distance > self.range * view.camera.zoom {
            return;
        }
        // A cell is part of the whole window, and should look as a pane of four does.
        let height = view.size.min_element() as f32 * if view.mask.is_some() { 0.5 } else { 1.0 };
        let size = self.size * (height / 360.0).sqrt();
        let center = view.subject + way * furthest(view, way, distance, size);
        list.screen_space();
        list.set_z(i16::MAX);
        let arrow = |size: f32| {
            [vec2(0.6, 0.0), vec2(-0.4, 0.5), vec2(-0.15, 0.0), vec2(-0.4, -0.5)]
                .map(|it| center + way.rotate(it) * size)
        };
        list.polygon(&arrow(size * 1.35), Color::BLACK.faded(0.6));
        list.polygon(&arrow(size), self.color);
        let style =
            TextStyle::new(size * 0.8, self.color).with_anchor(0.5 + way / way.abs().max_element() * 0.5);
        list.text_with(&self.label, center - way * size * 0.7, &style);
    }

    fn bounds(&self) -> Rect {
        Rect::default()
    }
}

/// How far from its subject the view has room for something of this `size`, up to `distance`.
fn furthest(view: &ViewInfo, way: Vec2, distance: f32, size: f32) -> f32 {
    let around = Rect::from_center_size(view.subject, Vec2::splat(size * 1.6)).corners();
    let (mut inside, mut outside) = (0.0, distance.min(view.size.as_vec2().length()));
    for _ in 0..HALVINGS {
        let middle = f32::midpoint(inside, outside);
        *(if around.iter().all(|&corner| view.shows(corner + way * middle)) {
            &mut inside
        } else {
            &mut outside
        }) = middle;
    }
    inside
}
