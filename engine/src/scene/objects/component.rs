//! Components: objects that have logic or data, and nothing to draw.

use std::any::{Any, type_name};

use super::{adapter::ObjectAdapter, attach::Attach, context::ContextIn};
use crate::{
    scene::{
        SceneIn,
        storage::{
            handle::{Handle, NodeId},
            registration::Registration,
        },
    },
    spatial::space::{Bounds, Space, Space2d},
};

/// Logic or data on a node, with nothing to draw and no bounds. A component is never measured, culled or found by a
/// spatial query, so it costs only its own `update`.
///
/// A component is spawned and attached as a [`GameObject`](crate::scene::GameObject) is, and its hooks run at the same
/// times. `impl Component` is for 2D scenes, and `impl Component<Space3d>` is for 3D scenes. A type may have both.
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
    /// Advances the component's own state by `dt` seconds, once a tick.
    fn update(&mut self, dt: f32) {
        let _ = dt;
    }

    /// Runs once, at the end of the tick that spawned the component, before its first update.
    fn on_add(&mut self, context: &mut ContextIn<S>) {
        let _ = context;
    }

    /// Runs each tick just before [`update`](Self::update), with access to the rest of the scene.
    fn tick(&mut self, context: &mut ContextIn<S>) {
        context.tick_probe.report_default::<Self>();
    }

    /// Runs once, at the end of the tick that destroyed the component, if [`on_add`](Self::on_add) ran.
    fn on_destroy(&mut self, context: &mut ContextIn<S>) {
        let _ = context;
    }

    /// Declares the traits and parts that the type offers, and when it is updated. Each scene calls this once.
    fn register(this: &mut Registration<Self>) {
        let _ = this;
    }
}

/// Adapts a [`Component`] to storage.
#[derive(Debug)]
pub struct ComponentAdapter<T>(T);

impl<S: Space, T: Component<S>> Attach<S, ComponentAdapter<T>> for T {
    fn insert(self, scene: &mut SceneIn<S>, node: NodeId) -> Handle<Self> {
        scene.insert::<ComponentAdapter<T>>(node, self)
    }

    fn add_store(scene: &mut SceneIn<S>) -> u16 {
        scene.store_for::<ComponentAdapter<T>>()
    }
}

impl<S: Space, T: Component<S>> ObjectAdapter<S> for ComponentAdapter<T> {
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
