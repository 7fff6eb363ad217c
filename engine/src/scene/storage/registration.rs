//! The options that an object type declares once, when a scene first stores an object of that type.

use std::{
    any::{Any, TypeId},
    fmt,
    marker::PhantomData,
};

use rustc_hash::FxHashMap;

use super::moved::Moved;

/// The options of an object type, which its `register` method sets: the traits and parts that its objects offer, and
/// when they are updated.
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
    options: TypeOptions,
    object: PhantomData<fn(T)>,
}

/// The phase of a tick in which a type's objects are updated.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Turn {
    #[default]
    Usual,
    Animation,
    /// After animation and the steps of that phase, and before physics.
    Posing,
    /// After posing, which may move the root of a limb, and before physics.
    Reaching,
    /// After physics, and before the late objects that read its results.
    Settling,
    Late,
}

/// A [`Registration`] with its type erased.
#[derive(Default)]
pub(in crate::scene) struct TypeOptions {
    pub(in crate::scene) hierarchy_order: bool,
    pub(in crate::scene) is_parallel: bool,
    pub(in crate::scene) turn: Turn,
    /// The `fn(&mut T, &Moved)` that [`Registration::on_move`] was given.
    on_move: Option<Box<dyn Any + Send + Sync>>,
    /// A `Box<dyn Offer<U>>` under the type id of each offered `U`.
    offers: FxHashMap<TypeId, Box<dyn Any + Send + Sync>>,
}

impl<T: Any> Registration<T> {
    /// Lets look-ups such as [`Node::get`](crate::scene::NodeIn::get) find a `U` in each object of the type. `U` may
    /// be a trait that `T` implements, or a part of `T`.
    pub fn offer<U: ?Sized + Any>(&mut self, get: fn(&T) -> &U, get_mut: fn(&mut T) -> &mut U) {
        let offer: Box<dyn Offer<U>> = Box::new(Accessors { get, get_mut });
        self.options.offers.insert(TypeId::of::<U>(), Box::new(offer));
    }

    /// Calls `relink` with each object of the type that [moves to another scene](crate::generic::GameIn::move_to_scene),
    /// so that the object can replace the handles that it holds. [`Moved`] has an example.
    ///
    /// The properties of a [registered](crate::generic::GameIn::register) type are replaced without this.
    pub fn on_move(&mut self, relink: fn(&mut T, &Moved)) {
        self.options.on_move = Some(Box::new(relink));
    }

    /// Updates the type's objects in hierarchy order, parents first. That costs a check of the order in
    /// every tick, and a sort when it has changed.
    pub fn update_in_hierarchy_order(&mut self) {
        self.options.hierarchy_order = true;
    }

    /// Shares the `update` of the type's awake objects among the worker threads. That pays when the objects' updates
    /// together take more than about 0.1 ms.
    ///
    /// The `tick` of every object of the type then runs first, on the game's thread, and the updates follow. The order
    /// is the same at any number of threads, so replays still agree, provided that `update` changes only its own object.
    ///
    /// ```
    /// use fanlight::{Registration, prelude::*};
    ///
    /// struct Rope {
    ///     points: Vec<Vec2>,
    /// }
    ///
    /// impl Component for Rope {
    ///     fn register(this: &mut Registration<Self>) {
    ///         this.update_in_parallel();
    ///     }
    ///
    ///     fn update(&mut self, dt: f32) {
    ///         for point in &mut self.points {
    ///             point.y += 98.0 * dt;
    ///         }
    ///     }
    /// }
    /// ```
    pub fn update_in_parallel(&mut self) {
        self.options.is_parallel = true;
    }

    /// Updates the type's objects after physics, so that they see where everything has gone in this tick.
    pub fn update_late(&mut self) {
        self.options.turn = Turn::Late;
    }

    /// Updates the type's objects after the usual ones, which choose what is played, and before physics.
    pub(crate) fn update_as_animation(&mut self) {
        self.options.turn = Turn::Animation;
    }

    /// Updates the type's objects after animation, whose pose they change, and before physics.
    #[cfg(feature = "3d")]
    pub(crate) fn update_after_animation(&mut self) {
        self.options.turn = Turn::Posing;
    }

    /// Updates the type's objects after all others that change a pose, and before physics.
    #[cfg(feature = "3d")]
    pub(crate) fn update_after_posing(&mut self) {
        self.options.turn = Turn::Reaching;
    }

    /// Updates the type's objects after physics, and before those that update late.
    #[cfg(feature = "physics-3d")]
    pub(crate) fn update_after_physics(&mut self) {
        self.options.turn = Turn::Settling;
    }
}

impl<T> fmt::Debug for Registration<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registration").finish_non_exhaustive()
    }
}

impl TypeOptions {
    /// Runs a type's `register`, and returns what it declared. Every type offers itself.
    pub(in crate::scene) fn of<T: Any>(register: fn(&mut Registration<T>)) -> Self {
        let mut registration = Registration { options: Self::default(), object: PhantomData };
        registration.offer::<T>(|object| object, |object| object);
        register(&mut registration);
        registration.options
    }

    pub(in crate::scene) fn on_move<T: Any>(&self) -> Option<fn(&mut T, &Moved)> {
        self.on_move.as_ref()?.downcast_ref().copied()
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
