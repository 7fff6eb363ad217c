//! Lets the renderer's lights, environments and lenses be attached to nodes, with no wrapper type.

use fanlight_render::{
    d3::{Aabb, DrawList3d, Environment, Lens, Light3d, LightKind},
    glam::Vec3,
};

use crate::{
    scene::{Component, Context3d, GameObject3d},
    spatial::space::Space3d,
};

/// A light on a node shines along the node's negative z axis. A directional light turns culling off for its node.
impl GameObject3d for Light3d {
    fn on_add(&mut self, context: &mut Context3d) {
        self.tick(context);
    }

    fn tick(&mut self, context: &mut Context3d) {
        if self.kind == LightKind::Directional && context.this().is_culled() {
            context.this_mut().set_culled(false);
        }
    }

    fn draw(&self, list: &mut DrawList3d) {
        list.light(self);
    }

    fn bounds(&self) -> Aabb {
        Aabb::default()
    }

    fn cull_bounds(&self, _: f32) -> Aabb {
        Aabb::around_sphere(Vec3::ZERO, if self.kind == LightKind::Directional { 0.0 } else { self.range })
    }
}

/// An environment turns culling off for its node. The node's layers and visibility choose which views use the
/// environment.
impl GameObject3d for Environment {
    fn on_add(&mut self, context: &mut Context3d) {
        context.this_mut().set_culled(false);
    }

    fn draw(&self, list: &mut DrawList3d) {
        list.environment(self);
    }

    fn bounds(&self) -> Aabb {
        Aabb::default()
    }
}

/// A lens makes its node a camera: a view that follows only that node uses the lens.
impl Component<Space3d> for Lens {}
