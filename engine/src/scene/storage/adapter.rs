//! The one trait that storage knows, and the table through which it reaches a type's own loops.

use std::any::{Any, type_name};

use super::{
    handle::{Handle, NodeId},
    registration::Registration,
    store::Store,
};
use crate::{
    scene::{
        SceneIn,
        objects::context::ContextIn,
        tick::{measure, update},
        visibility::{
            draw::{self, Progress},
            order::Visible,
        },
    },
    spatial::space::{Drawing, Space},
};

pub(in crate::scene) type Hook<S, T> = fn(&mut T, &mut ContextIn<S>);

/// What can be put on a node: every [`GameObject`](crate::scene::GameObject) and every
/// [`Component`](crate::scene::Component). Implement one of those, and this follows.
///
/// `How` tells the two apart, and is always inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `GameObject`, or a `Component` where one will do",
    note = "a query finds only a `GameObject`, since a `Component` has no bounds"
)]
pub trait Attach<S: Space, How>: Any + Send + Sync + Sized {
    #[doc(hidden)]
    fn insert(self, scene: &mut SceneIn<S>, node: NodeId) -> Handle<Self>;
}

/// The `How` of an object that has bounds.
#[derive(Debug)]
pub enum WithBounds {}

/// A public object trait, as storage sees it.
///
/// It is implemented by a marker type for each public trait, and not by the objects themselves, because
/// blanket implementations for two traits would overlap. The functions are constants, so calls inline.
pub(crate) trait ObjectAdapter<S: Space>: 'static {
    type Object: Any + Send + Sync;

    const REGISTER: fn(&mut Registration<Self::Object>) = |_| {};
    const ON_ADD: Hook<S, Self::Object>;
    const TICK: Hook<S, Self::Object>;
    const UPDATE: fn(&mut Self::Object, f32);
    const ON_DESTROY: Hook<S, Self::Object>;
    const TYPE_NAME: fn(&Self::Object) -> &'static str;

    /// When false, nothing below is ever called.
    const IS_SPATIAL: bool = true;
    const DRAW: fn(&Self::Object, &mut S::List);
    const BOUNDS: fn(&Self::Object) -> S::Bounds;
    const CULL_BOUNDS: fn(&Self::Object, f32) -> S::Bounds;
    const SORT_Y: fn(&Self::Object) -> Option<f32> = |_| None;
    const COLLIDER: fn(&Self::Object) -> Option<S::Collider> = |_| None;
}

type DrawRun<S> = fn(&SceneIn<S>, &[Visible], f32, &mut <S as Drawing>::List, &mut Progress) -> usize;

/// A type's monomorphized loops. The engine pays one indirect call for each run of objects of a type.
///
/// This is a table and not a trait object because most entries need the whole scene, which owns the store.
pub(in crate::scene) struct StoreVtable<S: Space> {
    pub(in crate::scene) on_add: fn(&mut SceneIn<S>, u32),
    pub(in crate::scene) on_destroy: fn(&mut SceneIn<S>, u32),
    pub(in crate::scene) update: fn(&mut SceneIn<S>, u16),
    pub(in crate::scene) measure: fn(&mut SceneIn<S>, u16, measure::MeasurePass<'_>),
    pub(in crate::scene) draw: DrawRun<S>,
    pub(in crate::scene) cull_bounds: fn(&Store<S>, usize, f32) -> S::Bounds,
    pub(in crate::scene) sort_y: fn(&Store<S>, usize) -> Option<f32>,
    pub(in crate::scene) type_name: fn(&Store<S>, usize) -> &'static str,
    pub(in crate::scene) swap: fn(&mut Store<S>, usize, usize),
    pub(in crate::scene) pop: fn(&mut Store<S>),
}

impl<S: Space> StoreVtable<S> {
    pub(in crate::scene) fn of<K: ObjectAdapter<S>>() -> Self {
        Self {
            on_add: |scene, slot| update::run_hook(scene, slot, K::ON_ADD),
            on_destroy: |scene, slot| update::run_hook(scene, slot, K::ON_DESTROY),
            update: update::update_store::<S, K>,
            measure: if K::IS_SPATIAL { measure::measure_store::<S, K> } else { |_, _, _| {} },
            draw: draw::draw_run::<S, K>,
            cull_bounds: |store, row, units_per_pixel| K::CULL_BOUNDS(&store.objects()[row], units_per_pixel),
            sort_y: |store, row| store.get(row).and_then(K::SORT_Y),
            type_name: |store, row| store.get(row).map_or(type_name::<K::Object>(), K::TYPE_NAME),
            swap: |store, a, b| store.objects_mut::<K::Object>().swap(a, b),
            pop: |store| drop(store.objects_mut::<K::Object>().pop()),
        }
    }
}
