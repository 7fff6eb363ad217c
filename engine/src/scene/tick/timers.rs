//! Timers: callbacks that run, and events that are sent, after some game time.

use std::{
    any::{Any, type_name_of_val},
    collections::BTreeSet,
    sync::Arc,
};

use rustc_hash::FxHashMap;

use crate::{
    base::capture::Copier,
    scene::{SceneIn, nodes::node_mut::NodeMutIn, storage::handle::NodeId},
    spatial::space::Space,
};

/// The fraction by which a timer is shortened. `dt` is rounded, so a whole number of ticks can fall short of the time
/// that it stands for by up to this much.
const ROUNDING: f64 = 2e-7;

/// A handle to a timer, with which to [cancel](SceneIn::cancel) it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct TimerId {
    number: u64,
    #[cfg_attr(feature = "saves", serde(deserialize_with = "crate::scene::saved::loaded_scene_id"))]
    scene: u32,
}

/// The scene is left out, as it is for a node. Its number differs from run to run, and checksums read this text.
impl std::fmt::Debug for TimerId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("TimerId").field(&self.number).finish()
    }
}

type Callback<S> = Box<dyn FnMut(&mut SceneIn<S>, TimerId) + Send + Sync>;

/// The event that a timer sends, with its type erased.
trait TimedEvent<S: Space>: Any + Send + Sync {
    /// Sends a clone of the event to a node, or else as a broadcast.
    fn send(&self, scene: &mut SceneIn<S>, node: Option<NodeId>);

    /// Checks that the event's type is captured, so that a snapshot does not begin to fail only once the timer has run.
    fn require(&self, copier: &mut Copier);

    #[cfg(feature = "saves")]
    fn type_name(&self) -> &'static str;
}

impl<S: Space, E: Any + Clone + Send + Sync> TimedEvent<S> for E {
    fn send(&self, scene: &mut SceneIn<S>, node: Option<NodeId>) {
        match node {
            Some(node) => _ = scene.send_to(node, self.clone()),
            None => scene.send(self.clone()),
        }
    }

    fn require(&self, copier: &mut Copier) {
        copier.require::<E>("event");
    }

    #[cfg(feature = "saves")]
    fn type_name(&self) -> &'static str {
        std::any::type_name::<E>()
    }
}

enum TimerAction<S: Space> {
    /// Calls a game's closure, whose type has this name. A snapshot cannot copy it.
    Call(Callback<S>, &'static str),
    /// Sends an event to the timer's node, or broadcasts it if the timer has none.
    Send(Arc<dyn TimedEvent<S>>),
    /// Destroys the timer's node.
    Destroy,
}

struct Timer<S: Space> {
    due: f64,
    period: Option<f64>,
    /// The node whose destruction ends the timer, if any.
    owner: Option<NodeId>,
    /// The action, or `None` while it runs.
    action: Option<TimerAction<S>>,
}

pub(in crate::scene) struct Timers<S: Space> {
    all: FxHashMap<u64, Timer<S>>,
    /// The due time and the number of each timer. The times are as bits, which sort as non-negative floats do.
    queue: BTreeSet<(u64, u64)>,
    /// The number of timers ever started, which numbers the next one.
    started: u64,
}

impl<S: Space> Timers<S> {
    pub(in crate::scene) fn new() -> Self {
        Self { all: FxHashMap::default(), queue: BTreeSet::new(), started: 0 }
    }
}

/// # Timers
///
/// Timers count game time, so they slow and pause with the game. Those that are due run just before the
/// objects are updated, earliest first, and then oldest first. A timer runs at most once in a tick.
///
/// A [snapshot](crate::Snapshot) cannot hold a timer with a callback. It holds one that sends an event.
impl<S: Space> SceneIn<S> {
    /// Runs `action` once, in the first tick that is at least `seconds` of game time from now.
    ///
    /// # Panics
    /// If `seconds` is NaN.
    pub fn after(&mut self, seconds: f32, action: impl FnOnce(&mut Self) + Send + Sync + 'static) -> TimerId {
        let name = type_name_of_val(&action);
        // A timer holds an `FnMut`, which can call an `FnOnce` only by taking it out of an `Option`.
        let mut action = Some(action);
        let run_once: Callback<S> = Box::new(move |scene, _| {
            if let Some(action) = action.take() {
                action(scene);
            }
        });
        self.start_timer(seconds, false, TimerAction::Call(run_once, name))
    }

    /// Runs `action` every `seconds` of game time, without drifting, until the timer is canceled. The callback
    /// receives the timer's own id.
    ///
    /// # Panics
    /// If `seconds` is NaN.
    pub fn every(
        &mut self,
        seconds: f32,
        action: impl FnMut(&mut Self, TimerId) + Send + Sync + 'static,
    ) -> TimerId {
        let name = type_name_of_val(&action);
        self.start_timer(seconds, true, TimerAction::Call(Box::new(action), name))
    }

    /// [Broadcasts](Self::send) `event` in the first tick that is at least `seconds` of game time from now, so that it is
    /// read in the tick after that.
    ///
    /// # Panics
    /// If `seconds` is NaN.
    pub fn send_after<E: Any + Clone + Send + Sync>(&mut self, seconds: f32, event: E) -> TimerId {
        self.start_timer(seconds, false, TimerAction::Send(Arc::new(event)))
    }

    /// [Broadcasts](Self::send) a clone of `event` every `seconds` of game time, until the timer is canceled.
    ///
    /// # Panics
    /// If `seconds` is NaN.
    pub fn send_every<E: Any + Clone + Send + Sync>(&mut self, seconds: f32, event: E) -> TimerId {
        self.start_timer(seconds, true, TimerAction::Send(Arc::new(event)))
    }

    /// Stops a timer. Returns `false` if it had already finished or been canceled, or belongs to another scene.
    pub fn cancel(&mut self, timer: TimerId) -> bool {
        if timer.scene != self.id {
            return false;
        }

        let Some(stopped) = self.timers.all.remove(&timer.number) else { return false };
        self.timers.queue.remove(&(stopped.due.to_bits(), timer.number));
        true
    }

    fn start_timer(&mut self, seconds: f32, repeats: bool, action: TimerAction<S>) -> TimerId {
        assert!(!seconds.is_nan(), "a timer cannot run for NaN seconds");
        let seconds = f64::from(seconds.max(0.0)) * (1.0 - ROUNDING);
        let due = self.time + seconds;

        let number = self.timers.started;
        self.timers.started += 1;
        self.timers.all.insert(
            number,
            Timer { due, period: repeats.then_some(seconds), owner: None, action: Some(action) },
        );
        self.timers.queue.insert((due.to_bits(), number));
        TimerId { number, scene: self.id }
    }

    pub(in crate::scene) fn copy_timers(&self, copier: &mut Copier) -> Timers<S> {
        let copy = |(&number, timer): (&u64, &Timer<S>)| {
            let action = match timer.action.as_ref()? {
                TimerAction::Send(event) => {
                    (**event).require(copier);
                    TimerAction::Send(Arc::clone(event))
                }
                TimerAction::Destroy => TimerAction::Destroy,
                TimerAction::Call(_, name) => {
                    copier.missing.extend(self.describe_callback(timer, name));
                    return None;
                }
            };
            Some((number, Timer { action: Some(action), ..*timer }))
        };
        Timers {
            all: self.timers.all.iter().filter_map(copy).collect(),
            queue: self.timers.queue.clone(),
            ..self.timers
        }
    }

    /// Returns the words by which an error names a timer with a callback, or `None` if the timer has ended with its node.
    fn describe_callback(&self, timer: &Timer<S>, name: &str) -> Option<String> {
        let place = match timer.owner {
            Some(owner) => format!(", on {}", self.describe(self.node(owner)?.id())),
            None => String::new(),
        };
        Some(format!("a timer with the callback {name}{place}"))
    }

    pub(in crate::scene) fn run_timers(&mut self) {
        // Listed first, so that what an action starts or repeats waits for the next tick.
        let due: Vec<_> = self.timers.queue.range(..=(self.time.to_bits(), u64::MAX)).copied().collect();
        for entry @ (_, number) in due {
            self.timers.queue.remove(&entry);

            let Some(Timer { owner, action, .. }) = self.timers.all.get_mut(&number) else { continue };
            let owner = *owner;
            let action = action.take();
            let Some(mut action) = action.filter(|_| owner.is_none_or(|owner| self.node(owner).is_some()))
            else {
                self.timers.all.remove(&number);
                continue;
            };

            match &mut action {
                TimerAction::Call(call, _) => call(self, TimerId { number, scene: self.id }),
                TimerAction::Send(event) => (**event).send(self, owner),
                TimerAction::Destroy => owner.into_iter().for_each(|owner| _ = self.destroy(owner)),
            }
            // The action may have canceled its own timer.
            if let Some(timer @ Timer { period: Some(period), .. }) = self.timers.all.remove(&number) {
                let due = (timer.due + period).max(self.time);
                self.timers.all.insert(number, Timer { due, action: Some(action), ..timer });
                self.timers.queue.insert((due.to_bits(), number));
            }
        }
    }
}

/// # Timers that end with the node
impl<S: Space> NodeMutIn<'_, S> {
    /// Runs `action` once after `seconds` of game time, unless the node has been destroyed by then.
    ///
    /// # Panics
    /// If `seconds` is NaN.
    pub fn after(
        &mut self,
        seconds: f32,
        action: impl FnOnce(&mut SceneIn<S>) + Send + Sync + 'static,
    ) -> TimerId {
        let timer = self.scene.after(seconds, action);
        self.own_timer(timer)
    }

    /// Runs `action` every `seconds` of game time, until the timer is canceled or the node is destroyed. The callback
    /// receives the timer's own id.
    ///
    /// # Panics
    /// If `seconds` is NaN.
    pub fn every(
        &mut self,
        seconds: f32,
        action: impl FnMut(&mut SceneIn<S>, TimerId) + Send + Sync + 'static,
    ) -> TimerId {
        let timer = self.scene.every(seconds, action);
        self.own_timer(timer)
    }

    /// [Sends](SceneIn::send_to) `event` to the node after `seconds` of game time.
    ///
    /// # Panics
    /// If `seconds` is NaN.
    pub fn send_after<E: Any + Clone + Send + Sync>(&mut self, seconds: f32, event: E) -> TimerId {
        let timer = self.scene.send_after(seconds, event);
        self.own_timer(timer)
    }

    /// [Sends](SceneIn::send_to) a clone of `event` to the node every `seconds` of game time, until the timer is canceled or
    /// the node is destroyed.
    ///
    /// # Panics
    /// If `seconds` is NaN.
    pub fn send_every<E: Any + Clone + Send + Sync>(&mut self, seconds: f32, event: E) -> TimerId {
        let timer = self.scene.send_every(seconds, event);
        self.own_timer(timer)
    }

    /// Destroys the node after `seconds` of game time.
    ///
    /// # Panics
    /// If `seconds` is NaN.
    pub fn destroy_after(&mut self, seconds: f32) -> TimerId {
        let timer = self.scene.start_timer(seconds, false, TimerAction::Destroy);
        self.own_timer(timer)
    }

    /// Makes the node the owner of a timer that has just been started.
    fn own_timer(&mut self, timer: TimerId) -> TimerId {
        let owner = self.as_ref().id();
        self.scene.timers.all.entry(timer.number).and_modify(|timer| timer.owner = Some(owner));
        timer
    }
}

#[cfg(feature = "saves")]
mod saved {
    use std::{any::Any, sync::Arc};

    use serde::{Deserialize, Serialize};

    use super::{NodeId, SceneIn, Space, TimedEvent, Timer, TimerAction};
    use crate::base::saving::{Erased, Format, Values, note_missing, unerase};

    #[derive(Serialize, Deserialize)]
    pub(in crate::scene) struct SavedTimers {
        all: Vec<SavedTimer>,
        started: u64,
    }

    #[derive(Serialize, Deserialize)]
    struct SavedTimer {
        number: u64,
        due: f64,
        period: Option<f64>,
        owner: Option<NodeId>,
        /// The event to send, or `None` to destroy the owner.
        event: Option<Values>,
    }

    /// The maker for the role of a timer's event.
    #[derive(Clone)]
    struct MakeTimedEvent<S: Space>(fn(Erased) -> Arc<dyn TimedEvent<S>>);

    impl Format {
        /// Lets a timer send an `E`.
        pub(crate) fn allow_timed_event<S: Space, E: Any + Clone + Send + Sync>(&mut self) {
            self.add_maker::<E, _>(MakeTimedEvent::<S>(|event| Arc::new(unerase::<E>(event))));
        }
    }

    impl<S: Space> SceneIn<S> {
        pub(in crate::scene) fn save_timers(&self) -> SavedTimers {
            let save = |(_, number): &(u64, u64)| {
                let timer = self.timers.all.get(number)?;
                let event = match timer.action.as_ref()? {
                    TimerAction::Destroy => None,
                    TimerAction::Send(event) => {
                        let describe = || format!("the event {}", (**event).type_name());
                        let event: &dyn Any = &**event;
                        Some(Values::encode::<MakeTimedEvent<S>>(event.type_id(), &[event], describe)?)
                    }
                    TimerAction::Call(_, name) => {
                        note_missing(self.describe_callback(timer, name)?);
                        return None;
                    }
                };
                Some(SavedTimer {
                    number: *number,
                    due: timer.due,
                    period: timer.period,
                    owner: timer.owner,
                    event,
                })
            };
            SavedTimers {
                all: self.timers.queue.iter().filter_map(save).collect(),
                started: self.timers.started,
            }
        }

        pub(in crate::scene) fn load_timers(&mut self, saved: SavedTimers) -> Result<(), String> {
            self.timers.started = saved.started;
            for SavedTimer { number, due, period, owner, event } in saved.all {
                let action = match event.map(|event| event.decode_one()).transpose()? {
                    None => TimerAction::Destroy,
                    Some(Some((event, MakeTimedEvent(make)))) => TimerAction::Send(make(event)),
                    // The game has discarded the event's type.
                    Some(None) => continue,
                };
                self.timers.all.insert(number, Timer { due, period, owner, action: Some(action) });
                self.timers.queue.insert((due.to_bits(), number));
            }
            Ok(())
        }
    }
}

#[cfg(feature = "saves")]
pub(in crate::scene) use self::saved::SavedTimers;
