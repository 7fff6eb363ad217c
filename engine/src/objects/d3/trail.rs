use fanlight_render::{
    d3::{Aabb, DrawList3d, RibbonPoint3d},
    internal::CurveInternal as _,
};

use crate::{
    objects::trail::TrailIn,
    scene::{Context3d, GameObject3d, Registration},
    spatial::space::{Bounds, Space3d},
};

/// A [`Trail`](crate::Trail) for 3D scenes. It is unlit, and turns to face each view.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// # let comet = scene.spawn_node(Vec3::ZERO);
/// scene.spawn(Trail3d::new(0.5, [0.4, 0.0], [Color::YELLOW, Color::TRANSPARENT]).following(comet, Vec3::ZERO));
/// ```
pub type Trail3d = TrailIn<Space3d>;

impl GameObject3d for Trail3d {
    fn register(this: &mut Registration<Self>) {
        this.update_late();
    }

    fn tick(&mut self, context: &mut Context3d) {
        self.track(context);
    }

    fn update(&mut self, dt: f32) {
        self.advance(dt);
    }

    fn draw(&self, list: &mut DrawList3d) {
        if let Some(spine) = self.spine(list.view().fraction) {
            let points = spine.map(|(position, width, color)| RibbonPoint3d::new(position, width, color));
            list.ribbon(points, &self.fill, self.blend);
        }
    }

    fn bounds(&self) -> Aabb {
        Aabb::around(self.positions()).map_or(Aabb::default(), |path| path.widened(self.width.peak() * 0.5))
    }

    /// Returns the bounds with room for each segment to be flattened to the depth of its nearest corner.
    fn cull_bounds(&self, _: f32) -> Aabb {
        let steps = self.positions().zip(self.positions().skip(1)).map(|(one, other)| one.distance(other));
        self.bounds().widened(2.0 * (steps.fold(0.0, f32::max) + self.width.peak()))
    }
}
