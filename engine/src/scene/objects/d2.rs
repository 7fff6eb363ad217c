//! The contract that a game's objects fulfill.

use std::any::{Any, type_name};

use fanlight_render::{DrawList, Rect};

use super::context::Context;
use crate::{
    scene::{
        Scene,
        storage::{
            adapter::{Attach, ObjectAdapter, WithBounds},
            extent,
            handle::{Handle, NodeId},
            registration::Registration,
        },
    },
    spatial::{collision::Collider, space::Space2d},
};

/// Something in a 2D scene.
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
    /// Advances its own state by `dt` seconds, once a tick. For input or anything else in the scene, use [`tick`](Self::tick).
    fn update(&mut self, dt: f32) {
        let _ = dt;
    }

    /// Records how the object looks, in its node's space.
    ///
    /// It runs once for each view that may see the object, on any thread, or not at all. It must record the
    /// same each time it is given the same list, and stay inside [`cull_bounds`](Self::cull_bounds).
    fn draw(&self, list: &mut DrawList);

    /// The object's geometry, in its node's space. Queries test this. Like `draw`, it may run on any thread.
    ///
    /// While it is not finite the object is neither drawn nor found, and the log says so once.
    fn bounds(&self) -> Rect;

    /// All that `draw` can paint in a view where one pixel is `units_per_pixel` of the node's units.
    ///
    /// It may grow with `units_per_pixel` at most linearly, as an outline or a label of so many pixels
    /// does. The engine adds a pixel for anti-aliasing and snapping, and covers the tick before as well.
    #[inline]
    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        extent::note_default::<Self>(units_per_pixel);
        self.bounds()
    }

    /// Runs once, at the end of the tick that spawned the object, before its first update or draw.
    fn on_add(&mut self, context: &mut Context) {
        let _ = context;
    }

    /// Runs each tick just before [`update`](Self::update), with the rest of the scene in reach.
    ///
    /// A type that leaves this out is updated in a plain loop over its array.
    fn tick(&mut self, context: &mut Context) {
        context.note_no_tick::<Self>();
    }

    /// Runs once, at the end of the tick that destroyed the object, if [`on_add`](Self::on_add) ran.
    fn on_destroy(&mut self, context: &mut Context) {
        let _ = context;
    }

    /// A finer shape for queries to test than the box around its bounds, and the layers it meets others on.
    #[inline]
    fn collider(&self) -> Option<Collider> {
        None
    }

    /// Where it stands in a y-sorted subtree: a point this far down its node's y axis. With `None`, it
    /// stands at the bottom of its collider or bounds in the world.
    fn sort_y(&self) -> Option<f32> {
        None
    }

    /// Says what the type offers, and how it is to be updated. A boxed object is of the box's type, so this
    /// is not called for it.
    fn register(this: &mut Registration<Self>)
    where
        Self: Sized,
    {
        let _ = this;
    }

    /// What errors and warnings call the object.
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
struct Drawn<T>(T);

impl<T: GameObject> Attach<Space2d, WithBounds> for T {
    fn insert(self, scene: &mut Scene, node: NodeId) -> Handle<Self> {
        scene.insert::<Drawn<T>>(node, self)
    }
}

impl<T: GameObject> ObjectAdapter<Space2d> for Drawn<T> {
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
