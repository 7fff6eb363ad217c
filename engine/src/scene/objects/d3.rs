//! The trait for the objects of a 3D scene.

use std::any::{Any, type_name};

use fanlight_render::d3::{Aabb, DrawList3d};

use super::{
    adapter::ObjectAdapter,
    attach::{Attach, WithBounds},
    context::ContextIn,
};
use crate::{
    scene::{
        SceneIn,
        storage::{
            handle::{Handle, NodeId},
            overrides,
            registration::Registration,
        },
    },
    spatial::{
        collision::Collider3d,
        space::{Bounds, Space3d},
    },
};

/// A 3D world: a tree of nodes, the [`GameObject3d`]s on them, and resources.
pub type Scene3d = SceneIn<Space3d>;
/// The argument of a 3D object's hooks. It dereferences to the whole [`Scene3d`], and also knows the running object
/// and its node.
pub type Context3d<'a> = ContextIn<'a, Space3d>;

/// An object in a 3D scene that has bounds and can be drawn. It follows the same rules as a
/// [`GameObject`](crate::scene::GameObject), and its hooks run at the same times.
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// struct Planet {
///     angle: f32,
///     mesh: Mesh3d,
///     material: Material3d,
/// }
///
/// impl GameObject3d for Planet {
///     fn update(&mut self, dt: f32) {
///         self.angle += dt;
///     }
///
///     fn draw(&self, list: &mut DrawList3d) {
///         list.rotate(Quat::from_rotation_y(self.angle));
///         list.mesh(&self.mesh, &self.material);
///     }
///
///     fn bounds(&self) -> Aabb {
///         self.mesh.bounds()
///     }
/// }
/// ```
pub trait GameObject3d: Any + Send + Sync {
    /// Advances the object's own state by `dt` seconds, once a tick.
    fn update(&mut self, dt: f32) {
        let _ = dt;
    }

    /// Records the object's draw commands, for each view and each shadow map that may see it. The method only reads,
    /// and may run on any thread.
    fn draw(&self, list: &mut DrawList3d);

    /// Returns the box around the object's geometry, in its node's space.
    ///
    /// While the box is not finite the object is neither drawn nor found, and the log says so once.
    fn bounds(&self) -> Aabb;

    /// Returns a box around all that `draw` can paint or light, in a view where one pixel is `units_per_pixel` of the
    /// node's units at the object's distance.  The default is [`bounds`](Self::bounds), widened by
    /// [`cull_margin`](Self::cull_margin).
    ///
    /// The box may grow with `units_per_pixel` at most linearly. A billboard can face any way, so it needs a cube.
    #[inline]
    fn cull_bounds(&self, units_per_pixel: f32) -> Aabb {
        overrides::report_default_cull_bounds::<Self>(units_per_pixel);
        self.bounds().widened(self.cull_margin())
    }

    /// Returns how far `draw` can paint beyond the bounds, in the node's units. The default is 0.
    ///
    /// Where the distance is the same in every view, this method is cheaper than a
    /// [`cull_bounds`](Self::cull_bounds) of your own, which is called three times in each tick.
    #[inline]
    fn cull_margin(&self) -> f32 {
        0.0
    }

    /// Runs once, at the end of the tick that spawned the object, before its first update or draw.
    fn on_add(&mut self, context: &mut Context3d) {
        let _ = context;
    }

    /// Runs each tick just before [`update`](Self::update), with access to the rest of the scene.
    fn tick(&mut self, context: &mut Context3d) {
        context.tick_probe.report_default::<Self>();
    }

    /// Runs once, at the end of the tick that destroyed the object, if [`on_add`](Self::on_add) ran.
    fn on_destroy(&mut self, context: &mut Context3d) {
        let _ = context;
    }

    /// Returns a shape for queries to test instead of the box around the bounds, with its collision layers. The
    /// default is `None`.
    #[inline]
    fn collider(&self) -> Option<Collider3d> {
        None
    }

    /// Declares the traits and parts that the type offers, and when it is updated. Each scene calls this once. It is
    /// not called for a boxed object.
    fn register(this: &mut Registration<Self>)
    where
        Self: Sized,
    {
        let _ = this;
    }

    /// Returns the name that errors and warnings use for the object. The default is the name of its Rust type.
    fn type_name(&self) -> &'static str {
        type_name::<Self>()
    }
}

impl<T: GameObject3d + ?Sized> GameObject3d for Box<T> {
    fn update(&mut self, dt: f32) {
        T::update(self, dt);
    }

    fn draw(&self, list: &mut DrawList3d) {
        T::draw(self, list);
    }

    fn bounds(&self) -> Aabb {
        T::bounds(self)
    }

    fn cull_bounds(&self, units_per_pixel: f32) -> Aabb {
        T::cull_bounds(self, units_per_pixel)
    }

    fn cull_margin(&self) -> f32 {
        T::cull_margin(self)
    }

    fn on_add(&mut self, context: &mut Context3d) {
        T::on_add(self, context);
    }

    fn tick(&mut self, context: &mut Context3d) {
        T::tick(self, context);
    }

    fn on_destroy(&mut self, context: &mut Context3d) {
        T::on_destroy(self, context);
    }

    fn collider(&self) -> Option<Collider3d> {
        T::collider(self)
    }

    fn type_name(&self) -> &'static str {
        T::type_name(self)
    }
}

/// Adapts a [`GameObject3d`] to storage.
#[derive(Debug)]
struct GameObject3dAdapter<T>(T);

impl<T: GameObject3d> Attach<Space3d, WithBounds> for T {
    fn insert(self, scene: &mut Scene3d, node: NodeId) -> Handle<Self> {
        scene.insert::<GameObject3dAdapter<T>>(node, self)
    }

    fn add_store(scene: &mut Scene3d) -> u16 {
        scene.store_for::<GameObject3dAdapter<T>>()
    }
}

impl<T: GameObject3d> ObjectAdapter<Space3d> for GameObject3dAdapter<T> {
    type Object = T;

    const REGISTER: fn(&mut Registration<T>) = T::register;
    const ON_ADD: fn(&mut T, &mut Context3d) = T::on_add;
    const TICK: fn(&mut T, &mut Context3d) = T::tick;
    const UPDATE: fn(&mut T, f32) = T::update;
    const ON_DESTROY: fn(&mut T, &mut Context3d) = T::on_destroy;
    const DRAW: fn(&T, &mut DrawList3d) = T::draw;
    const BOUNDS: fn(&T) -> Aabb = T::bounds;
    const CULL_BOUNDS: fn(&T, f32) -> Aabb = T::cull_bounds;
    const CULL_MARGIN: Option<fn(&T) -> f32> = Some(T::cull_margin);
    const COLLIDER: fn(&T) -> Option<Collider3d> = T::collider;
    const TYPE_NAME: fn(&T) -> &'static str = T::type_name;
}
