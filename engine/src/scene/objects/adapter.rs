//! The one trait through which the engine's loops call objects of every kind.

use std::any::Any;

use super::context::ContextIn;
use crate::{scene::storage::registration::Registration, spatial::space::Space};

/// A method of an object that receives a context: `on_add`, `tick` or `on_destroy`.
pub(in crate::scene) type Hook<S, T> = fn(&mut T, &mut ContextIn<S>);

/// The methods of a `GameObject`, a `GameObject3d` or a `Component`, in one common form.
///
/// A marker type for each public trait implements this, and not the objects themselves, because blanket
/// implementations for two traits would overlap. The functions are constants, so calls to them inline.
pub(in crate::scene) trait ObjectAdapter<S: Space>: 'static {
    type Object: Any + Send + Sync;

    const REGISTER: fn(&mut Registration<Self::Object>) = |_| {};
    const ON_ADD: Hook<S, Self::Object>;
    const TICK: Hook<S, Self::Object>;
    const UPDATE: fn(&mut Self::Object, f32);
    const ON_DESTROY: Hook<S, Self::Object>;
    const TYPE_NAME: fn(&Self::Object) -> &'static str;

    /// Whether the object has bounds and is drawn. When false, none of the functions below is ever called.
    const IS_SPATIAL: bool = true;
    const DRAW: fn(&Self::Object, &mut S::List);
    const BOUNDS: fn(&Self::Object) -> S::Bounds;
    const CULL_BOUNDS: fn(&Self::Object, f32) -> S::Bounds;
    /// The object's `cull_margin`, in a space whose objects have one.
    const CULL_MARGIN: Option<fn(&Self::Object) -> f32> = None;
    const SORT_Y: fn(&Self::Object) -> Option<f32> = |_| None;
    const COLLIDER: fn(&Self::Object) -> Option<S::Collider> = |_| None;
}
