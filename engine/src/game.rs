//! A game's whole state, and the order of a tick.

use std::{
    fmt, mem,
    time::{Duration, Instant},
};

use fanlight_render::{PixelRect, TextShaper, glam::UVec2};

use crate::{
    Rng,
    input::Keyboard,
    scene::SceneIn,
    space::{Space, Space2d},
    view::{Layout, ViewIn, region_pixels},
};

/// A 2D game: a scene, the views of it, and the steps that run in each tick.
pub type Game = GameIn<Space2d>;

/// When a step runs. The phases are listed in the order of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// Turns what the devices did into what the players want.
    Input,
    /// The game's own rules, just before the objects are updated.
    Step,
    /// After the objects. Left out while the game is paused, as they are.
    Animation,
    /// After animation. Left out while the game is paused.
    Physics,
    /// Cameras and HUD state, once everything has moved.
    Late,
    /// Not part of a tick: runs once, when the game ends without an error.
    Exit,
}

type Step<S> = Box<dyn FnMut(&mut GameIn<S>)>;

/// A scene, the views of it, and the steps that run in each tick.
pub struct GameIn<S: Space> {
    /// The world.
    pub scene: SceneIn<S>,
    /// The panes, in the order they are painted. With none, nothing is drawn.
    pub views: Vec<ViewIn<S>>,
    /// How the views share the target.
    pub layout: Layout,
    steps: [Vec<Step<S>>; Phase::Exit as usize + 1],
    seed: u64,
    tick_rate: u32,
    time_scale: f32,
    ticks: u64,
    quitting: bool,
}

/// How long the two halves of a tick took.
pub(crate) struct TickTimes {
    pub(crate) update: Duration,
    pub(crate) settle: Duration,
}

impl<S: Space> GameIn<S> {
    pub(crate) fn new(seed: u64) -> Self {
        let mut scene = SceneIn::new();
        scene.insert_resource(Keyboard::default());
        scene.insert_resource(Rng::new(seed));
        scene.insert_resource(TextShaper::new());
        let mut game = Self {
            scene,
            views: Vec::new(),
            layout: Layout::default(),
            steps: Default::default(),
            seed,
            tick_rate: 60,
            time_scale: 1.0,
            ticks: 0,
            quitting: false,
        };
        game.add_step(Phase::Input, |game| game.scene.resource_mut::<Keyboard>().begin_tick());
        game
    }

    /// Runs `step` in every tick, after the steps that `phase` already has.
    pub fn add_step(&mut self, phase: Phase, step: impl FnMut(&mut Self) + 'static) {
        self.steps[phase as usize].push(Box::new(step));
    }

    /// The seed that [`Scene::rng`](SceneIn::rng) started from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many ticks have ended.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Ticks in a second of real time: 60 unless changed.
    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    /// Sets the [`tick_rate`](Self::tick_rate).
    ///
    /// # Panics
    /// Unless it is from 1 to 1,000.
    pub fn set_tick_rate(&mut self, ticks_per_second: u32) {
        assert!(
            (1..=1000).contains(&ticks_per_second),
            "{ticks_per_second} ticks a second is not from 1 to 1,000"
        );
        self.tick_rate = ticks_per_second;
    }

    /// Seconds of game time in a second of real time.
    pub fn time_scale(&self) -> f32 {
        self.time_scale
    }

    /// Multiplies `dt` from the next tick on, for slow motion, or pauses the game with 0.
    ///
    /// Ticks keep their real pace, so input stays as quick. While the game is paused its objects are left
    /// alone, and its [`Phase::Step`] still runs, to resume it.
    ///
    /// # Panics
    /// If `scale` is negative or not finite.
    pub fn set_time_scale(&mut self, scale: f32) {
        assert!(scale.is_finite() && scale >= 0.0, "a time scale of {scale} is negative or not finite");
        self.time_scale = scale;
    }

    /// Ends the game after this tick.
    pub fn quit(&mut self) {
        self.quitting = true;
    }

    /// Whether [`quit`](Self::quit) has been called.
    pub fn is_quitting(&self) -> bool {
        self.quitting
    }

    /// The pixels of each view, on a target of this size.
    pub fn panes(&self, target: UVec2) -> impl Iterator<Item = PixelRect> {
        let (count, mut laid_out) = (self.views.iter().filter(|view| view.region.is_none()).count(), 0);
        self.views.iter().map(move |view| match view.region {
            Some(region) => region_pixels(region, target),
            None => {
                laid_out += 1;
                self.layout.pane(laid_out - 1, count, target)
            }
        })
    }

    pub(crate) fn tick(&mut self) -> TickTimes {
        let start = Instant::now();
        self.catch_up();
        let dt = self.time_scale / self.tick_rate as f32;
        self.scene.begin_tick(dt);
        self.views.iter_mut().for_each(ViewIn::begin_tick);
        self.run(Phase::Input);
        self.run(Phase::Step);
        if dt > 0.0 {
            self.scene.update_objects();
            self.run(Phase::Animation);
            self.run(Phase::Physics);
        }
        self.views.iter_mut().for_each(|view| view.aim(&self.scene));
        self.run(Phase::Late);
        let updated = Instant::now();
        self.scene.end_tick();
        self.ticks += 1;
        TickTimes { update: updated - start, settle: updated.elapsed() }
    }

    /// Takes in changes made between ticks, such as the game's setup.
    pub(crate) fn catch_up(&mut self) {
        self.scene.catch_up();
        self.views.iter_mut().for_each(|view| view.catch_up(&self.scene));
    }

    pub(crate) fn run(&mut self, phase: Phase) {
        let mut steps = mem::take(&mut self.steps[phase as usize]);
        steps.iter_mut().for_each(|step| step(self));
        let added = mem::replace(&mut self.steps[phase as usize], steps);
        self.steps[phase as usize].extend(added);
    }
}

impl<S: Space> fmt::Debug for GameIn<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("scene", &self.scene).field("views", &self.views).finish_non_exhaustive()
    }
}

/// # Resources that every game has
///
/// A [`TextShaper`] is one too, for measuring labels during a tick.
impl<S: Space> SceneIn<S> {
    /// The keyboard as this tick sees it.
    pub fn keyboard(&self) -> &Keyboard {
        self.resource()
    }

    /// The game's random generator, which starts from its seed.
    pub fn rng(&mut self) -> &mut Rng {
        self.resource_mut()
    }
}
