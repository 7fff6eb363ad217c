//! Objects that only think.

use std::any::{Any, type_name};

use super::context::ContextIn;
use crate::{
    scene::{
        SceneIn,
        storage::{
            adapter::{Attach, ObjectAdapter},
            handle::{Handle, NodeId},
            registration::Registration,
        },
    },
    spatial::space::{Bounds, Space, Space2d},
};

/// Logic or data on a node, with nothing to draw and no bounds. It is never measured, culled or found by a
/// spatial query, so it costs only its own `update`.
///
/// It is spawned and attached as a [`GameObject`](crate::scene::GameObject) is, and its hooks run at the same times.
///
/// ```
/// use fanlight::prelude::*;
///
/// struct Spin {
///     radians_per_second: f32,
/// }
///
/// impl Component for Spin {
///     fn tick(&mut self, context: &mut Context) {
///         let angle = self.radians_per_second * context.dt();
///         context.this_mut().rotate(angle);
///     }
/// }
/// ```
pub trait Component<S: Space = Space2d>: Any + Send + Sync + Sized {
    /// Advances by `dt` seconds, once a tick.
    fn update(&mut self, dt: f32) {
        let _ = dt;
    }

    /// Runs once, at the end of the tick that spawned it, before its first update.
    fn on_add(&mut self, context: &mut ContextIn<S>) {
        let _ = context;
    }

    /// Runs each tick just before [`update`](Self::update), with the rest of the scene in reach.
    fn tick(&mut self, context: &mut ContextIn<S>) {
        context.note_no_tick::<Self>();
    }

    /// Runs once, at the end of the tick that destroyed it, if [`on_add`](Self::on_add) ran.
    fn on_destroy(&mut self, context: &mut ContextIn<S>) {
        let _ = context;
    }

    /// Says what the type offers, and how it is to be updated.
    fn register(this: &mut Registration<Self>) {
        let _ = this;
    }
}

/// Adapts a [`Component`] to storage.
#[derive(Debug)]
pub struct Logic<T>(T);

impl<S: Space, T: Component<S>> Attach<S, Logic<T>> for T {
    fn insert(self, scene: &mut SceneIn<S>, node: NodeId) -> Handle<Self> {
        scene.insert::<Logic<T>>(node, self)
    }
}

impl<S: Space, T: Component<S>> ObjectAdapter<S> for Logic<T> {
    type Object = T;

    const REGISTER: fn(&mut Registration<T>) = T::register;
    const ON_ADD: fn(&mut T, &mut ContextIn<S>) = T::on_add;
    const TICK: fn(&mut T, &mut ContextIn<S>) = T::tick;
    const UPDATE: fn(&mut T, f32) = T::update;
    const ON_DESTROY: fn(&mut T, &mut ContextIn<S>) = T::on_destroy;
    const TYPE_NAME: fn(&T) -> &'static str = |_| type_name::<T>();

    const IS_SPATIAL: bool = false;
    const DRAW: fn(&T, &mut S::List) = |_, _| {};
    const BOUNDS: fn(&T) -> S::Bounds = |_| Bounds::EVERYTHING;
    const CULL_BOUNDS: fn(&T, f32) -> S::Bounds = |_, _| Bounds::EVERYTHING;
}
