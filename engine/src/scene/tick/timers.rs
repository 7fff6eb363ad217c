//! Closures that run after some game time.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{
    scene::{SceneIn, nodes::node_mut::NodeMutIn, storage::handle::NodeId},
    spatial::space::Space,
};

/// `dt` is rounded, so a whole number of ticks can fall short of the time it stands for by up to this share.
const ROUNDING: f64 = 2e-7;

/// Names a timer, to cancel it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TimerId {
    number: u64,
    scene: u32,
}

type TimerAction<S> = Box<dyn FnMut(&mut SceneIn<S>, TimerId) + Send + Sync>;

struct Timer<S: Space> {
    due: f64,
    period: Option<f64>,
    /// The node without which it does not run.
    owner: Option<NodeId>,
    /// `None` while it runs.
    action: Option<TimerAction<S>>,
}

pub(in crate::scene) struct Timers<S: Space> {
    all: FxHashMap<u64, Timer<S>>,
    /// When each is due, as bits that sort as the times do, and its number.
    queue: BTreeSet<(u64, u64)>,
    started: u64,
}

impl<S: Space> Timers<S> {
    pub(in crate::scene) fn new() -> Self {
        Self { all: FxHashMap::default(), queue: BTreeSet::new(), started: 0 }
    }
}

/// # Timers
///
/// They count game time, so they slow and pause with the game. Those that are due run just before the
/// objects are updated, earliest first, and then oldest first. A timer runs at most once in a tick.
impl<S: Space> SceneIn<S> {
    /// Runs `action` once, in the first tick that is `seconds` from now.
    ///
    /// # Panics
    /// If `seconds` is NaN.
    pub fn after(&mut self, seconds: f32, action: impl FnOnce(&mut Self) + Send + Sync + 'static) -> TimerId {
        let mut action = Some(action);
        self.start_timer(
            seconds,
            false,
            Box::new(move |scene, _| action.take().into_iter().for_each(|run| run(scene))),
        )
    }

    /// Runs `action` every `seconds`, without drifting, until it is canceled. It is given its own id.
    ///
    /// # Panics
    /// If `seconds` is NaN.
    pub fn every(
        &mut self,
        seconds: f32,
        action: impl FnMut(&mut Self, TimerId) + Send + Sync + 'static,
    ) -> TimerId {
        self.start_timer(seconds, true, Box::new(action))
    }

    /// Stops a timer, and says whether it was still going.
    pub fn cancel(&mut self, timer: TimerId) -> bool {
        let stopped = (timer.scene == self.id).then(|| self.timers.all.remove(&timer.number)).flatten();
        stopped.map(|stopped| self.timers.queue.remove(&(stopped.due.to_bits(), timer.number))).is_some()
    }

    fn start_timer(&mut self, seconds: f32, repeats: bool, action: TimerAction<S>) -> TimerId {
        assert!(!seconds.is_nan(), "a timer cannot run for NaN seconds");
        let seconds = f64::from(seconds.max(0.0)) * (1.0 - ROUNDING);
        let (number, due) = (self.timers.started, self.time + seconds);
        self.timers.started += 1;
        self.timers.all.insert(
            number,
            Timer { due, period: repeats.then_some(seconds), owner: None, action: Some(action) },
        );
        self.timers.queue.insert((due.to_bits(), number));
        TimerId { number, scene: self.id }
    }

    pub(in crate::scene) fn run_timers(&mut self) {
        // Listed first, so that what an action starts or repeats waits for the next tick.
        let due: Vec<_> = self.timers.queue.range(..=(self.time.to_bits(), u64::MAX)).copied().collect();
        for entry @ (_, number) in due {
            self.timers.queue.remove(&entry);
            let Some(Timer { owner, action, .. }) = self.timers.all.get_mut(&number) else { continue };
            let (owner, action) = (*owner, action.take());
            let Some(mut action) = action.filter(|_| owner.is_none_or(|owner| self.node(owner).is_some()))
            else {
                self.timers.all.remove(&number);
                continue;
            };
            action(self, TimerId { number, scene: self.id });
            if let Some(timer @ Timer { period: Some(period), .. }) = self.timers.all.remove(&number) {
                let due = (timer.due + period).max(self.time);
                self.timers.all.insert(number, Timer { due, action: Some(action), ..timer });
                self.timers.queue.insert((due.to_bits(), number));
            }
        }
    }
}

/// # Timers that end with it
impl<S: Space> NodeMutIn<'_, S> {
    /// As [`Scene::after`](SceneIn::after), unless this node has been destroyed by then.
    pub fn after(
        &mut self,
        seconds: f32,
        action: impl FnOnce(&mut SceneIn<S>) + Send + Sync + 'static,
    ) -> TimerId {
        let timer = self.scene.after(seconds, action);
        self.adopt(timer)
    }

    /// As [`Scene::every`](SceneIn::every), until this node is destroyed.
    pub fn every(
        &mut self,
        seconds: f32,
        action: impl FnMut(&mut SceneIn<S>, TimerId) + Send + Sync + 'static,
    ) -> TimerId {
        let timer = self.scene.every(seconds, action);
        self.adopt(timer)
    }

    fn adopt(&mut self, timer: TimerId) -> TimerId {
        let owner = self.as_ref().id();
        self.scene.timers.all.entry(timer.number).and_modify(|timer| timer.owner = Some(owner));
        timer
    }
}
