//! The one trait that storage knows, and the table through which it reaches a type's own loops.

use std::any::Any;

use super::{
    ContextIn, SceneIn,
    draw::{self, Progress, Visible},
    lifecycle, measure,
    store::Store,
};
use crate::space::Space;

pub(super) type Hook<S, T> = fn(&mut T, &mut ContextIn<S>);

/// A public object trait, as storage sees it.
///
/// It is implemented by a marker type for each public trait, and not by the objects themselves, because
/// blanket implementations for two traits would overlap. The functions are constants, so calls inline.
pub(crate) trait Kind<S: Space>: 'static {
    type Object: Any + Send + Sync;

    const ON_ADD: Hook<S, Self::Object>;
    const TICK: Hook<S, Self::Object>;
    const UPDATE: fn(&mut Self::Object, f32);
    const ON_DESTROY: Hook<S, Self::Object>;
    const DRAW: fn(&Self::Object, &mut S::List);
    const BOUNDS: fn(&Self::Object) -> S::Bounds;
    const CULL_BOUNDS: fn(&Self::Object, f32) -> S::Bounds;
    const TYPE_NAME: fn(&Self::Object) -> &'static str;
}

/// A type's monomorphized loops. The engine pays one indirect call for each run of objects of a type.
///
/// This is a table and not a trait object because most entries need the whole scene, which owns the store.
pub(super) struct Methods<S: Space> {
    pub(super) on_add: fn(&mut SceneIn<S>, u32),
    pub(super) on_destroy: fn(&mut SceneIn<S>, u32),
    pub(super) update: fn(&mut SceneIn<S>, u16),
    pub(super) measure: fn(&mut SceneIn<S>, u16, measure::Pass),
    pub(super) draw: fn(&SceneIn<S>, &[Visible], f32, &mut S::List, &mut Progress),
    pub(super) cull_bounds: fn(&Store<S>, usize, f32) -> S::Bounds,
    pub(super) type_name: fn(&Store<S>, usize) -> &'static str,
    pub(super) swap: fn(&mut Store<S>, usize, usize),
    pub(super) pop: fn(&mut Store<S>),
}

impl<S: Space> Methods<S> {
    pub(super) fn of<K: Kind<S>>() -> Self {
        Self {
            on_add: |scene, slot| lifecycle::run_hook(scene, slot, K::ON_ADD),
            on_destroy: |scene, slot| lifecycle::run_hook(scene, slot, K::ON_DESTROY),
            update: lifecycle::update_store::<S, K>,
            measure: measure::measure_store::<S, K>,
            draw: draw::draw_run::<S, K>,
            cull_bounds: |store, row, units_per_pixel| K::CULL_BOUNDS(&store.objects()[row], units_per_pixel),
            type_name: |store, row| K::TYPE_NAME(&store.objects()[row]),
            swap: |store, a, b| store.objects_mut::<K::Object>().swap(a, b),
            pop: |store| drop(store.objects_mut::<K::Object>().pop()),
        }
    }
}
