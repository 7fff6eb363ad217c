//! Tweens: single properties that move to a value, and how they are saved.

use std::{
    fmt, iter, mem,
    sync::{Mutex, PoisonError},
};

use rustc_hash::FxHashMap;

use super::{
    channel,
    ease::{Ease, Easing},
    mix,
};
use crate::{
    base::services::Service,
    data::{
        prefab::Amendments,
        reflect,
        reflect::{Binding, PropertyError, Target, Value},
    },
    scene::{Component, ContextIn, Moved, NodeId, NodeRef, SceneIn},
    spatial::space::Space,
};

/// An animation of one property toward a value. [`Scene::tween`](SceneIn::tween) starts a tween.
///
/// ```
/// # use fanlight::{Ease, prelude::*};
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// # let door = scene.spawn_node(Vec2::ZERO);
/// scene.tween(door, "rotation", 1.5, 0.5)?.ease(Ease::Linear).delay(2.0);
/// # Ok::<(), fanlight::PropertyError>(())
/// ```
#[derive(Clone)]
pub struct Tween {
    binding: Binding,
    /// The starting value, which is read when the delay is over.
    from: Option<Value>,
    to: Value,
    seconds: f32,
    ease: Ease,
    /// The seconds since the tween began. Negative during the delay.
    time: f64,
}

/// A service of the scene that holds its tweens, in the order they were started.
#[derive(Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Tweens {
    all: Vec<Tween>,
    /// An index that is filled only when a subtree is saved or cloned. Without it, each clone would visit all the
    /// scene's tweens.
    #[cfg_attr(feature = "saves", serde(skip))]
    index: Mutex<TweenIndex>,
}

impl Service for Tweens {}

impl Clone for Tweens {
    fn clone(&self) -> Self {
        Self { all: self.all.clone(), index: Mutex::default() }
    }
}

/// The indices of the first `len` tweens, grouped by node.
#[derive(Default)]
struct TweenIndex {
    len: usize,
    by_node: FxHashMap<NodeId, Vec<usize>>,
}

impl Tweens {
    /// Returns the indices of the tweens on `root` and its descendants, in order.
    fn numbers_within<S: Space>(&self, scene: &SceneIn<S>, root: NodeId) -> Vec<usize> {
        let mut index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        for number in mem::replace(&mut index.len, self.all.len())..self.all.len() {
            if let Some(node) = scene.node(self.all[number].binding.target) {
                index.by_node.entry(node.id()).or_default().push(number);
            }
        }

        let nodes = scene.node(root).into_iter().flat_map(|root| iter::once(root).chain(root.descendants()));
        let mut numbers =
            Vec::from_iter(nodes.filter_map(|node| index.by_node.get(&node.id())).flatten().copied());
        numbers.sort_unstable();
        numbers
    }
}

impl Tween {
    /// Sets the tween's easing curve. The default is `Ease::InOut(Easing::Sine)`.
    pub fn ease(&mut self, ease: Ease) -> &mut Self {
        self.ease = ease;
        self
    }

    /// Starts the tween this many seconds from now, from whatever value the property has then. The default is no delay.
    pub fn delay(&mut self, seconds: f32) -> &mut Self {
        self.time = -f64::from(seconds.max(0.0));
        self
    }

    /// Writes the property's value for the current time. Returns whether the tween continues.
    fn apply<S: Space>(&mut self, scene: &mut SceneIn<S>) -> bool {
        let Some(from) = self.from.as_ref().filter(|_| scene.node(self.binding.target).is_some()) else {
            return self.time <= 0.0;
        };

        let share = if self.seconds > 0.0 { self.time as f32 / self.seconds } else { 1.0 };
        let value = mix::between(from, &self.to, self.ease.at(share))
            .or_else(|| (share >= 1.0).then(|| self.to.clone()));
        if let Some(value) = value {
            channel::write(scene, &self.binding, &value);
        }

        share < 1.0
    }
}

impl fmt::Debug for Tween {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tween").field("to", &self.to).field("seconds", &self.seconds).finish_non_exhaustive()
    }
}

/// # Tweens
impl<S: Space> SceneIn<S> {
    /// Animates a [property](Self::property) to a value over `seconds` of game time. When the tween begins, it ends any
    /// other tween of that property, though tweens of `position.x` and `position.y` run side by side. A tween also ends
    /// when its node or object is gone.
    ///
    /// ```
    /// # use fanlight::{Ease, Easing, prelude::*};
    /// # let mut test = fanlight::testing::Headless::default();
    /// # let scene = &mut test.game_mut().scene;
    /// # let coin = scene.spawn_node(Vec2::ZERO);
    /// scene.tween(coin, "position.y", -80.0, 0.4)?.ease(Ease::Out(Easing::Back));
    /// # Ok::<(), fanlight::PropertyError>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such property, or the property cannot take the value.
    pub fn tween(
        &mut self,
        node: impl Into<NodeRef>,
        path: &str,
        to: impl Into<Value>,
        seconds: f32,
    ) -> Result<&mut Tween, PropertyError> {
        let node = node.into();
        let binding = Binding::new(self, node, path).map_err(PropertyError::at(path))?;
        let to = binding.prepare(self, node, &to.into()).map_err(PropertyError::at(path))?;

        let Tweens { all, .. } = self.services.get_or_default();
        Ok(all.push_mut(Tween {
            binding,
            from: None,
            to,
            seconds,
            ease: Ease::InOut(Easing::Sine),
            time: 0.0,
        }))
    }

    /// Ends the tweens of a node's position, rotation and scale, and leaves those values as they are.
    pub(crate) fn end_transform_tweens(&mut self, node: NodeId) {
        let Some(Tweens { all, index }) = self.services.get_mut() else { return };
        *index = Mutex::default();
        all.retain(|Tween { binding, .. }| {
            let is_of_transform =
                ["position", "rotation", "scale"].contains(&binding.info.leaves[binding.leaf].path.as_str());
            !(is_of_transform && binding.target == Target::Node(node))
        });
    }

    /// Takes over from `source` the tweens of the nodes and objects that have moved here.
    pub(crate) fn adopt_tweens(&mut self, source: &mut Self, moved: &Moved) {
        let Some(Tweens { all, index }) = source.services.get_mut() else { return };
        *index = Mutex::default();
        for mut tween in all.extract_if(.., |tween| tween.binding.target.after(moved) != tween.binding.target)
        {
            tween.binding.target = tween.binding.target.after(moved);
            self.services.get_or_default::<Tweens>().all.push(tween);
        }
    }

    /// Advances every tween by one tick, and removes those that have ended.
    pub(crate) fn advance_tweens(&mut self) {
        let Some(mut all) = self.services.get_mut().map(|Tweens { all, .. }| mem::take(all)) else { return };

        // Advance the clocks, and note which tweens begin on each property in this tick.
        let mut starters = FxHashMap::<_, Vec<_>>::default();
        for (number, tween) in all.iter_mut().enumerate() {
            tween.time += f64::from(self.dt());
            if tween.time > 0.0 && tween.from.is_none() {
                tween.from = tween.binding.read(self);
                starters
                    .entry((tween.binding.target, tween.binding.leaf))
                    .or_default()
                    .push((number, tween.binding.lane));
            }
        }

        // The last tween to begin on a property replaces the others, except those that are still delayed or are on
        // another lane.
        let mut numbers = 0..;
        all.retain_mut(|tween| {
            let number = numbers.next();
            let Binding { target, leaf, lane, .. } = &tween.binding;
            let rivals = starters.get(&(*target, *leaf)).into_iter().flatten();
            let successor =
                rivals.rev().find(|(_, other)| lane.zip(*other).is_none_or(|(one, other)| one == other));
            (tween.time <= 0.0 || successor.is_none_or(|it| Some(it.0) == number)) && tween.apply(self)
        });

        self.services.insert(Tweens { all, index: Mutex::default() });
    }
}

/// The carrier that saves a tween of a property of its own node.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedTween {
    path: String,
    /// Whether the delay is over, so that `from` is valid.
    has_begun: bool,
    from: Value,
    to: Value,
    seconds: f32,
    ease: Ease,
    time: f64,
}

reflect!(
    SavedTween { path, has_begun, from, to, seconds, ease, time },
    blank: Self {
        path: String::new(), has_begun: false, from: Value::None, to: Value::None, seconds: 0.0,
        ease: Ease::InOut(Easing::Sine), time: 0.0,
    },
);

impl SavedTween {
    /// Adds a carrier for each tween within the nodes that are being captured.
    pub(crate) fn amend<S: Space>(scene: &SceneIn<S>, amendments: &mut Amendments) -> Result<(), String> {
        let types = scene.types();
        let Some(tweens) = scene.services.get::<Tweens>() else { return Ok(()) };
        let numbers = match amendments.root {
            Some(root) => tweens.numbers_within(scene, root),
            None => Vec::from_iter(0..tweens.all.len()),
        };

        for number in numbers {
            let Tween { binding, from, to, seconds, ease, time } = &tweens.all[number];
            let Some(node) = scene.node(binding.target) else { continue };
            let Some(path) = binding.path(scene) else { continue };
            let saved = Self {
                path,
                has_begun: from.is_some(),
                from: from.clone().unwrap_or_default(),
                to: to.clone(),
                seconds: *seconds,
                ease: *ease,
                time: *time,
            };
            amendments.add_carrier(&types, node.id(), &saved);
        }

        Ok(())
    }

    /// Starts the saved tween again from where it was.
    fn restore<S: Space>(&self, scene: &mut SceneIn<S>, node: NodeRef) -> Result<(), String> {
        let binding = Binding::new(scene, node, &self.path)?;
        let from = self.has_begun.then(|| binding.prepare(scene, node, &self.from)).transpose()?;
        let to = binding.prepare(scene, node, &self.to)?;
        let time = if self.time.is_nan() { 0.0 } else { self.time };

        let Tweens { all, .. } = scene.services.get_or_default();
        all.push(Tween { binding, from, to, seconds: self.seconds, ease: self.ease, time });
        Ok(())
    }
}

impl<S: Space> Component<S> for SavedTween {
    fn on_add(&mut self, context: &mut ContextIn<S>) {
        let this = context.id();
        if let Err(cause) = self.restore(context, this.into()) {
            context.warn_once(&format!("a saved tween of {} cannot go on", self.path), &cause);
        }

        context.detach(this);
    }
}

/// The form of a [`Tween`] in a saved game.
#[cfg(feature = "saves")]
#[derive(serde::Serialize, serde::Deserialize)]
struct TweenFields {
    binding: Binding,
    from: Option<Value>,
    to: Value,
    seconds: f32,
    ease: Ease,
    time: f64,
}

#[cfg(feature = "saves")]
crate::base::saving::saved_as!(
    Tween: TweenFields = |tween| {
        let Tween { binding, from, to, seconds, ease, time } = tween.clone();
        Ok(TweenFields { binding, from, to, seconds, ease, time })
    },
    |TweenFields { binding, from, to, seconds, ease, time }| {
        let from = from.map(|from| binding.with_assets_loaded(from)).transpose()?;
        Ok(Tween { to: binding.with_assets_loaded(to)?, binding, from, seconds, ease, time })
    },
);
