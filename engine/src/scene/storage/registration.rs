//! What a type says about itself, once, when a scene first meets it.

use std::{
    any::{Any, TypeId},
    fmt,
    marker::PhantomData,
};

use rustc_hash::FxHashMap;

/// Passed to a type's `register`, for what holds for all its objects.
///
/// ```
/// use fanlight::{Registration, prelude::*};
///
/// trait Damageable {
///     fn hurt(&mut self, amount: u32);
/// }
///
/// struct Health(u32);
///
/// struct Barrel {
///     health: Health,
/// }
///
/// impl Damageable for Barrel {
///     fn hurt(&mut self, amount: u32) {
///         self.health.0 -= amount;
///     }
/// }
///
/// impl Component for Barrel {
///     fn register(this: &mut Registration<Self>) {
///         this.offer::<dyn Damageable>(|barrel| barrel, |barrel| barrel);
///         this.offer::<Health>(|barrel| &barrel.health, |barrel| &mut barrel.health);
///     }
/// }
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let barrel = scene.spawn(Barrel { health: Health(10) });
/// scene.node_mut(barrel).unwrap().get_mut::<dyn Damageable>().unwrap().hurt(3);
/// assert_eq!(scene.node(barrel).unwrap().get::<Health>().unwrap().0, 7);
/// ```
pub struct Registration<T> {
    traits: TypeTraits,
    object: PhantomData<fn(T)>,
}

/// When in a tick a type is updated.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Turn {
    #[default]
    Usual,
    Animation,
    Late,
}

/// A [`Registration`] with its type erased.
#[derive(Default)]
pub(in crate::scene) struct TypeTraits {
    pub(in crate::scene) hierarchy_order: bool,
    pub(in crate::scene) turn: Turn,
    /// Holds a `Box<dyn Offer<U>>` under the id of each `U`.
    offers: FxHashMap<TypeId, Box<dyn Any + Send + Sync>>,
}

impl<T: Any> Registration<T> {
    /// Lets a node be asked for a `U`, which may be a trait that `T` implements or a part of it.
    pub fn offer<U: ?Sized + Any>(&mut self, get: fn(&T) -> &U, get_mut: fn(&mut T) -> &mut U) {
        let offer: Box<dyn Offer<U>> = Box::new(Accessors { get, get_mut });
        self.traits.offers.insert(TypeId::of::<U>(), Box::new(offer));
    }

    /// Updates the type's objects in hierarchy order, parents first. That costs a check of the order in
    /// every tick, and a sort when it has changed.
    pub fn update_in_hierarchy_order(&mut self) {
        self.traits.hierarchy_order = true;
    }

    /// Updates the type's objects after physics, so that they see where everything has gone in this tick.
    pub fn update_late(&mut self) {
        self.traits.turn = Turn::Late;
    }

    /// After the usual objects, which choose what is played, and before physics.
    pub(crate) fn update_as_animation(&mut self) {
        self.traits.turn = Turn::Animation;
    }
}

impl<T> fmt::Debug for Registration<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registration").finish_non_exhaustive()
    }
}

impl TypeTraits {
    pub(in crate::scene) fn of<T: Any>(register: fn(&mut Registration<T>)) -> Self {
        let mut registration = Registration { traits: Self::default(), object: PhantomData };
        registration.offer::<T>(|object| object, |object| object);
        register(&mut registration);
        registration.traits
    }

    pub(in crate::scene) fn offer<U: ?Sized + Any>(&self) -> Option<&dyn Offer<U>> {
        Some(self.offers.get(&TypeId::of::<U>())?.downcast_ref::<Box<dyn Offer<U>>>()?.as_ref())
    }
}

/// Finds the `U` of one object, given the `Vec` of its type and its position there.
pub(in crate::scene) trait Offer<U: ?Sized>: Send + Sync {
    fn get<'a>(&self, objects: &'a dyn Any, position: usize) -> Option<&'a U>;
    fn get_mut<'a>(&self, objects: &'a mut dyn Any, position: usize) -> Option<&'a mut U>;
}

struct Accessors<T, U: ?Sized> {
    get: fn(&T) -> &U,
    get_mut: fn(&mut T) -> &mut U,
}

impl<T: Any, U: ?Sized> Offer<U> for Accessors<T, U> {
    fn get<'a>(&self, objects: &'a dyn Any, position: usize) -> Option<&'a U> {
        objects.downcast_ref::<Vec<T>>()?.get(position).map(self.get)
    }

    fn get_mut<'a>(&self, objects: &'a mut dyn Any, position: usize) -> Option<&'a mut U> {
        objects.downcast_mut::<Vec<T>>()?.get_mut(position).map(self.get_mut)
    }
}
