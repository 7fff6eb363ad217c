//! The trait for the objects of a 2D scene.

use std::any::{Any, type_name};

use fanlight_render::{DrawList, Rect};

use super::{
    adapter::ObjectAdapter,
    attach::{Attach, WithBounds},
    context::Context,
};
use crate::{
    scene::{
        Scene,
        storage::{
            handle::{Handle, NodeId},
            overrides,
            registration::Registration,
        },
    },
    spatial::{collision::Collider, space::Space2d},
};

/// An object in a 2D scene that has bounds and can be drawn.
///
/// An object changes on one thread, during a tick. Drawing only reads it, so every view can draw it at the
/// same time; that is why it must be `Sync`, and cannot hold a `Cell` or an `Rc`.
///
/// ```
/// use fanlight::prelude::*;
///
/// struct Ball {
///     center: Vec2,
///     velocity: Vec2,
/// }
///
/// impl GameObject for Ball {
///     fn update(&mut self, dt: f32) {
///         self.center += self.velocity * dt;
///     }
///
///     fn draw(&self, list: &mut DrawList) {
///         list.circle(self.center, 12.0, Color::WHITE);
///     }
///
///     fn bounds(&self) -> Rect {
///         Rect::from_center_size(self.center, Vec2::splat(24.0))
///     }
/// }
/// ```
pub trait GameObject: Any + Send + Sync {
    /// Advances the object's own state by `dt` seconds, once a tick. To reach input or anything else in the scene, use
    /// [`tick`](Self::tick).
    fn update(&mut self, dt: f32) {
        let _ = dt;
    }

    /// Records the object's draw commands, in its node's space.
    ///
    /// It runs once for each view that may see the object, on any thread, or not at all. It must record the
    /// same each time it is given the same list, and stay inside [`cull_bounds`](Self::cull_bounds).
    fn draw(&self, list: &mut DrawList);

    /// Returns the box around the object's geometry, in its node's space. Queries test this box. Like `draw`, the
    /// method may run on any thread.
    ///
    /// While the box is not finite the object is neither drawn nor found, and the log says so once.
    fn bounds(&self) -> Rect;

    /// Returns a box around all that `draw` can paint, in a view where one pixel is `units_per_pixel` of the node's
    /// units. The default is [`bounds`](Self::bounds).
    ///
    /// The box may grow with `units_per_pixel` at most linearly, as an outline or a label of a fixed size in pixels
    /// does. The engine adds a pixel for anti-aliasing and snapping, and covers the previous tick's box as well.
    #[inline]
    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        overrides::report_default_cull_bounds::<Self>(units_per_pixel);
        self.bounds()
    }

    /// Runs once, at the end of the tick that spawned the object, before its first update or draw.
    fn on_add(&mut self, context: &mut Context) {
        let _ = context;
    }

    /// Runs each tick just before [`update`](Self::update), with access to the rest of the scene.
    ///
    /// A type that leaves this out is updated in a plain loop over its array.
    fn tick(&mut self, context: &mut Context) {
        context.tick_probe.report_default::<Self>();
    }

    /// Runs once, at the end of the tick that destroyed the object, if [`on_add`](Self::on_add) ran.
    fn on_destroy(&mut self, context: &mut Context) {
        let _ = context;
    }

    /// Returns a shape for queries to test instead of the box around the bounds, with its collision layers. The
    /// default is `None`.
    #[inline]
    fn collider(&self) -> Option<Collider> {
        None
    }

    /// Returns the y coordinate, in its node's space, by which the object is sorted in a y-sorted subtree. With
    /// `None`, the default, it is sorted by the bottom of its collider or bounds in the world.
    fn sort_y(&self) -> Option<f32> {
        None
    }

    /// Declares the traits and parts that the type offers, and when it is updated. Each scene calls this once. A
    /// boxed object is of the box's type, so this is not called for it.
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

impl<T: GameObject + ?Sized> GameObject for Box<T> {
    fn update(&mut self, dt: f32) {
        T::update(self, dt);
    }

    fn draw(&self, list: &mut DrawList) {
        T::draw(self, list);
    }

    fn bounds(&self) -> Rect {
        T::bounds(self)
    }

    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        T::cull_bounds(self, units_per_pixel)
    }

    fn on_add(&mut self, context: &mut Context) {
        T::on_add(self, context);
    }

    fn tick(&mut self, context: &mut Context) {
        T::tick(self, context);
    }

    fn on_destroy(&mut self, context: &mut Context) {
        T::on_destroy(self, context);
    }

    fn collider(&self) -> Option<Collider> {
        T::collider(self)
    }

    fn sort_y(&self) -> Option<f32> {
        T::sort_y(self)
    }

    fn type_name(&self) -> &'static str {
        T::type_name(self)
    }
}

/// Adapts a [`GameObject`] to storage.
#[derive(Debug)]
struct GameObjectAdapter<T>(T);

impl<T: GameObject> Attach<Space2d, WithBounds> for T {
    fn insert(self, scene: &mut Scene, node: NodeId) -> Handle<Self> {
        scene.insert::<GameObjectAdapter<T>>(node, self)
    }

    fn add_store(scene: &mut Scene) -> u16 {
        scene.store_for::<GameObjectAdapter<T>>()
    }
}

impl<T: GameObject> ObjectAdapter<Space2d> for GameObjectAdapter<T> {
    type Object = T;

    const REGISTER: fn(&mut Registration<T>) = T::register;
    const ON_ADD: fn(&mut T, &mut Context) = T::on_add;
    const TICK: fn(&mut T, &mut Context) = T::tick;
    const UPDATE: fn(&mut T, f32) = T::update;
    const ON_DESTROY: fn(&mut T, &mut Context) = T::on_destroy;
    const DRAW: fn(&T, &mut DrawList) = T::draw;
    const BOUNDS: fn(&T) -> Rect = T::bounds;
    const CULL_BOUNDS: fn(&T, f32) -> Rect = T::cull_bounds;
    const SORT_Y: fn(&T) -> Option<f32> = T::sort_y;
    const COLLIDER: fn(&T) -> Option<Collider> = T::collider;
    const TYPE_NAME: fn(&T) -> &'static str = T::type_name;
}
