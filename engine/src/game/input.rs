//! Players and devices, as a game and its scenes see them.

use std::{iter, mem, path::PathBuf};

use serde::{Serialize, de::DeserializeOwned};

use super::GameIn;
use crate::{
    GameResult, Keyboard, Mouse, NodeRef, Player, Players, SettingsFile, recorded::RecordedValues,
    scene::SceneIn, space::Space,
};

/// The resource through which a scene reads input and asks for rumble.
#[derive(Clone)]
pub(super) struct Input {
    players: Players,
    keyboard: Keyboard,
    mouse: Mouse,
    /// A seat, a strength and a time.
    rumbles: Vec<(usize, f32, f32)>,
}

impl Input {
    pub(super) fn of(players: Players) -> Self {
        Self { players, keyboard: Keyboard::default(), mouse: Mouse::default(), rumbles: Vec::new() }
    }
}

type Handler<S> = Box<dyn FnMut(&mut GameIn<S>, usize)>;

/// How one state deals with people coming and going.
pub(super) struct Doors<S: Space> {
    open: usize,
    /// Who it has seen in each seat, by their arrival.
    seen: [u64; Players::SEATS],
    on_join: Vec<Handler<S>>,
    on_leave: Vec<Handler<S>>,
    /// Nodes, each with the seat whose player takes it away.
    belongings: Vec<(usize, NodeRef)>,
}

impl<S: Space> Default for Doors<S> {
    fn default() -> Self {
        Self {
            open: 0,
            seen: [0; Players::SEATS],
            on_join: Vec::new(),
            on_leave: Vec::new(),
            belongings: Vec::new(),
        }
    }
}

/// What a game starts from besides its seed.
#[derive(Default)]
pub(crate) struct Origins {
    /// Where settings are kept, if they are.
    pub(crate) config_folder: Option<PathBuf>,
    /// What has been passed through [`GameIn::recorded`], or what a replay holds.
    pub(crate) values: RecordedValues,
    /// Whether it is too late for more.
    pub(crate) are_fixed: bool,
}

/// # Joining and leaving
///
/// These are the present state's own.
impl<S: Space> GameIn<S> {
    /// Lets people join by pressing a button. A newcomer takes the first of this many seats that is free, or
    /// else the first that a bot has. A state starts with none open.
    ///
    /// A seat whose gamepad is unplugged can always be reclaimed.
    pub fn open_seats(&mut self, seats: usize) {
        self.top.doors.open = seats;
    }

    /// Calls `handler` with the seat of each player who joins, people and bots alike, before they can act.
    /// Add it in setup or in [`State::enter`](super::State::enter), and it hears of those already seated too.
    pub fn on_join(&mut self, handler: impl FnMut(&mut Self, usize) + 'static) {
        self.top.doors.on_join.push(Box::new(handler));
    }

    /// Calls `handler` with the seat of each player who has left, after removing their views. A state that
    /// was covered at the time hears of it when it resumes.
    pub fn on_leave(&mut self, handler: impl FnMut(&mut Self, usize) + 'static) {
        self.top.doors.on_leave.push(Box::new(handler));
    }

    /// Destroys `node` when the player in `seat` leaves, after the handlers of [`on_leave`](Self::on_leave). Its scene must be
    /// loaded by the end of this tick.
    pub fn destroy_on_leave(&mut self, seat: usize, node: impl Into<NodeRef>) {
        self.top.doors.belongings.push((seat, node.into()));
    }

    /// Call it once every scene that was asked for is loaded.
    pub(super) fn forget_lost_belongings(&mut self) {
        let mut belongings = mem::take(&mut self.top.doors.belongings);
        belongings.retain(|&(_, node)| self.scenes().any(|scene| scene.node(node).is_some()));
        self.top.doors.belongings = belongings;
    }

    pub(crate) fn seats_open(&self) -> usize {
        if self.is_fading_out() { 0 } else { self.top.doors.open }
    }

    /// Tells the top state who has come and gone, and says whether anyone has.
    pub(super) fn greet(&mut self) -> bool {
        let mut any = false;
        for seat in 0..Players::SEATS {
            let (seen, present) = (self.top.doors.seen[seat], self.players.arrival(seat));
            if seen == present {
                continue;
            }
            (any, self.top.doors.seen[seat]) = (true, present);
            self.share_input();
            if seen != 0 {
                self.views.retain(|view| view.player != Some(seat));
                self.call_each(|game| &mut game.top.doors.on_leave, |handler, game| handler(game, seat));
                for (_, node) in
                    Vec::from_iter(self.top.doors.belongings.extract_if(.., |(owner, _)| *owner == seat))
                {
                    self.scenes_mut().for_each(|scene| _ = scene.destroy(node));
                }
            }
            if present != 0 {
                self.call_each(|game| &mut game.top.doors.on_join, |handler, game| handler(game, seat));
            }
        }
        any
    }

    pub(super) fn input(&self) -> Input {
        Input { keyboard: self.keyboard.clone(), mouse: self.mouse, ..Input::of(self.players.clone()) }
    }

    /// Brings the copies in the top state's scenes up to date, and collects their rumbles.
    pub(super) fn share_input(&mut self) {
        let named = self.top.named.iter_mut().map(|(_, scene)| scene);
        for own in iter::once(&mut self.scene).chain(named).filter_map(|it| it.resources.get_mut::<Input>()) {
            self.rumbles.append(&mut own.rumbles);
            own.players.copy_from(&self.players);
            own.keyboard.clone_from(&self.keyboard);
            own.mouse = self.mouse;
        }
    }
}

/// # What comes from outside the game
impl<S: Space> GameIn<S> {
    /// Passes on something that setup has from elsewhere, such as a flag, a saved setting or the date. A
    /// recording keeps it under `name`, and a replay gives that back in place of `value`.
    ///
    /// # Errors
    /// If `value` cannot be serialized and read back, or the replay holds something else than a `T`.
    ///
    /// # Panics
    /// Once the first tick has begun.
    pub fn recorded<T: Serialize + DeserializeOwned>(&mut self, name: &str, value: T) -> GameResult<T> {
        assert!(!self.origins.are_fixed, "{name:?} comes too late to be recorded: ask for it during setup");
        let kept = self.origins.values.get_or_insert(name, &value);
        kept.map_err(|cause| format!("cannot record or replay {name:?}: {cause}").into())
    }

    /// The file `NAME.ron` in the user's config folder for this game, whose format is at `version`.
    ///
    /// In a replay, or a test with no such folder, it holds nothing and saving it does nothing.
    pub fn settings_file(&self, name: &str, version: u32) -> SettingsFile {
        SettingsFile::at(
            self.origins.config_folder.as_ref().map(|folder| folder.join(format!("{name}.ron"))),
            version,
        )
    }
}

/// # Input
impl<S: Space> SceneIn<S> {
    /// The players. What a step does to `game.players` shows here after [`Phase::Input`](super::Phase::Input),
    /// or else when the tick ends.
    pub fn players(&self) -> &Players {
        &self.resource::<Input>().players
    }

    /// The player in `seat`.
    pub fn player(&self, seat: usize) -> Player<'_> {
        self.players().get(seat)
    }

    /// The keyboard as this tick sees it.
    pub fn keyboard(&self) -> &Keyboard {
        &self.resource::<Input>().keyboard
    }

    /// The mouse as this tick sees it.
    pub fn mouse(&self) -> &Mouse {
        &self.resource::<Input>().mouse
    }

    /// Shakes the gamepad of the player in `seat`, if they have one that can, with a `strength` from 0 to 1
    /// for up to 10 `seconds`.
    pub fn rumble(&mut self, seat: usize, strength: f32, seconds: f32) {
        if strength > 0.0 && seconds > 0.0 {
            self.resource_mut::<Input>().rumbles.push((seat, strength.min(1.0), seconds.min(10.0)));
        }
    }
}
