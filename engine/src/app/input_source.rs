//! Gives each tick its input, from real devices or from a replay, and records that input.

use std::{mem, path::PathBuf};

use fanlight_render::glam::{I16Vec2, UVec2, Vec2};

use super::options::Options;
use crate::{
    base::{error::Error, recent_effects::RecentEffects},
    game::GameIn,
    input::{
        devices::{Control, Devices, InputEvent, KeyNames, PadId, Rumble},
        players::{BindingsFile, Seating},
        replay::{ReplayHeader, ReplayReader, ReplayWriter, TickInput},
    },
    platform::{IS_BROWSER, target::RenderTarget},
    spatial::space::Space,
};

/// The source of a game's input: real devices, or a replay.
#[derive(Default)]
pub(crate) struct InputSource {
    pub(super) devices: Devices,
    seating: Seating,
    pub(super) replay: Option<ReplayReader>,
    /// The path and the header of the recording that is to start with the game.
    pub(super) planned_recording: Option<(PathBuf, ReplayHeader)>,
    recording: Option<ReplayWriter>,
    pub(super) bindings: Option<BindingsFile>,
    /// The input that has arrived in the current tick.
    changes: TickInput,
    /// Rumbles that wait to be sent to the gamepads, or to be taken by a test.
    pub(crate) rumbles: Vec<Rumble>,
    /// The seat, the strength and the seconds of the rumbles that have lately been asked for.
    recent_rumbles: RecentEffects<(usize, f32, f32)>,
    /// Whether ticks keep real time, and so cannot wait for assets.
    pub(crate) is_paced: bool,
}

impl InputSource {
    /// Creates an input source, and the empty game that it is for. A replay's own seed replaces `seed`.
    pub(crate) fn open<S: Space>(
        title: &str,
        options: &Options,
        seed: u64,
    ) -> Result<(Self, GameIn<S>), Error> {
        let mut input_source = Self::default();

        if let Some(path) = &options.replay {
            if options.record.is_some() {
                return Err(Error::Replay {
                    path: path.clone(),
                    cause: "a replay cannot be recorded again".into(),
                });
            }

            let (reader, header) = ReplayReader::open(path, title)?;
            let mut game = GameIn::new(header.seed);
            game.origins.has_first_menus = reader.version == 1;
            input_source.replay = Some(reader);
            game.origins.values = header.values;
            game.players.overrides = header.bindings.into();
            if let Some(online) = header.online {
                game.players.go_online(online.machines.max(1), online.local);
            }
            return Ok((input_source, game));
        }

        let mut game = GameIn::new(seed);
        // A tick that is run again must not save a score again.
        game.origins.config_folder =
            options.config_folder.clone().filter(|_| options.check_rollback.is_none());
        let data_folder = options.data_folder.as_ref().or(options.config_folder.as_ref());
        game.origins.save_folder =
            data_folder.filter(|_| options.check_rollback.is_none()).map(|it| it.join("saves"));
        game.origins.is_repeatable = options.record.is_some();
        game.origins.takes_pictures = !game.origins.is_repeatable && !IS_BROWSER;

        let file = game.settings_file("bindings", BindingsFile::VERSION);
        input_source.bindings = Some(BindingsFile::open(file, &mut game.players));

        let bindings = (*game.players.overrides).clone();
        let header = ReplayHeader { game: title.into(), seed, bindings, ..ReplayHeader::default() };
        input_source.planned_recording = options.record.clone().map(|path| (path, header));
        Ok((input_source, game))
    }

    /// Queues an event from a real device. Events are ignored while a replay plays.
    pub(crate) fn push(&mut self, event: InputEvent) {
        if self.replay.is_none() {
            self.devices.push(event);
        }
    }

    /// Whether the run is being recorded or replayed.
    pub(crate) fn is_repeatable(&self) -> bool {
        self.replay.is_some() || self.planned_recording.is_some() || self.recording.is_some()
    }

    /// Whether an asset that was loading in the background has arrived in this tick.
    pub(super) fn has_delivered(&self) -> bool {
        self.changes.loaded > 0
    }

    /// Whether a replay has reached its end.
    pub(crate) fn has_ended(&self) -> bool {
        self.replay.as_ref().is_some_and(ReplayReader::has_ended)
    }

    /// Gives the game this tick's input. `windows` has the size of each window, in pixels.
    pub(crate) fn begin_tick<S: Space>(
        &mut self,
        game: &mut GameIn<S>,
        windows: &[UVec2],
    ) -> Result<(), Error> {
        self.start_recording(game)?;
        game.players.begin_tick();
        game.keyboard.begin_tick();
        game.mouse.begin_tick();
        game.players.editing = game.menu_users(None).editing;

        self.changes = match &mut self.replay {
            None => self.read_devices(game, windows),
            Some(replay) => {
                let mut changes = replay.take()?;
                if game.is_online() {
                    replay.renumber_actions(&mut changes.machines, &game.players);
                    game.players.read_machines(&changes.machines, game.seats_open());
                    changes.loaded = usize::MAX;
                }
                changes.seats.iter().for_each(|&event| game.players.apply(event));
                replay.set_actions(&changes.actions, &mut game.players)?;
                changes
            }
        };

        // Background loads arrive as input does, so that a replay sees each in the same tick.
        self.changes.loaded = game.assets.deliver(self.changes.loaded);

        game.mouse.motion = I16Vec2::from(self.changes.motion).as_vec2();
        let is_looking = !game.is_mouse_in_menu();
        game.players.mouse_velocity =
            if is_looking { game.mouse.motion * game.tick_rate() as f32 } else { Vec2::ZERO };

        // The last tick's menus have been allowed for. Those still open announce themselves again in this tick.
        game.open_menus.clear();

        for &(control, down) in &self.changes.buttons {
            match control {
                Control::Key(key) => game.keyboard.set(key, down),
                Control::Mouse(button) => game.mouse.set(button, down),
                Control::Pad(_) | Control::MouseMotion => {}
            }
        }
        game.keyboard.text.push_str(&self.changes.text);
        if let Some(labels) = &self.changes.key_labels {
            game.players.key_names = KeyNames::new(labels);
        }

        game.mouse.wheel = self.changes.wheel;
        game.mouse.pointer = self.changes.pointer(game.mouse.pointer);
        game.players.aim = game.mouse.pointer.and_then(|pointer| pointer.aim);
        Ok(())
    }

    /// Records the bots' actions along with the rest of the tick's input. In a replay, replaces them with the recorded
    /// actions.
    pub(crate) fn after_input<S: Space>(&mut self, game: &mut GameIn<S>) -> Result<(), Error> {
        // The bots of an online match decide again, as they have on every machine.
        if let Some(replay) = self.replay.as_ref().filter(|_| !game.is_online()) {
            return replay.set_actions(&self.changes.bots, &mut game.players);
        }

        game.players.read_pilots();
        self.changes.bots = game.players.changes(true);

        self.recording
            .as_mut()
            .map_or(Ok(()), |recording| recording.write(mem::take(&mut self.changes), &game.players))
    }

    /// Collects the tick's rumbles, and saves the bindings if they have changed.
    pub(crate) fn end_tick<S: Space>(&mut self, game: &mut GameIn<S>) {
        let new = self.take_new_rumbles(game);
        self.rumbles.extend(rumbles_for(new, |seat| self.seating.pad(&game.players, seat)));
        self.save_bindings(game);
    }

    /// Takes the seat, the strength and the seconds of the tick's rumbles. A tick that is run again does not rumble twice.
    pub(super) fn take_new_rumbles<S: Space>(&mut self, game: &mut GameIn<S>) -> Vec<(usize, f32, f32)> {
        self.recent_rumbles.begin(game.ticks(), game.tick_rate());
        let new = game
            .rumbles
            .drain(..)
            .filter(|&it| self.recent_rumbles.add(it, PartialEq::eq).is_none())
            .collect();
        while self.recent_rumbles.take_undone().is_some() {}
        new
    }

    pub(crate) fn save_bindings<S: Space>(&mut self, game: &GameIn<S>) {
        if let Some(file) = &mut self.bindings {
            file.save_changes(&game.players);
        }
    }

    /// Ends setup, and starts the planned recording if there is one. Its header holds the values that setup had from
    /// outside.
    pub(crate) fn start_recording<S: Space>(&mut self, game: &mut GameIn<S>) -> Result<(), Error> {
        #[cfg(feature = "saves")]
        game.keep_default_resources();
        game.origins.are_fixed = true;

        if let Some((path, header)) = self.planned_recording.take() {
            self.recording = Some(ReplayWriter::create(
                &path,
                &ReplayHeader { values: game.origins.values.clone(), ..header },
            )?);
        }
        Ok(())
    }

    /// Reads the real devices, brings the players up to date, and returns the changes.
    fn read_devices<S: Space>(&mut self, game: &mut GameIn<S>, windows: &[UVec2]) -> TickInput {
        let Self { devices, seating, is_paced, .. } = self;
        let open_seats = game.seats_open();
        let mut changes = TickInput::default();

        // A run that need not keep real time waits for one background load in each tick, and so is repeatable.
        changes.loaded = if *is_paced { game.assets.ready() } else { 1 };

        if mem::take(&mut game.has_changed_state) {
            seating.mute_menu_buttons(&game.players, devices);
        }

        if mem::take(&mut game.was_restored) {
            changes.seats = seating.reconcile(&mut game.players);
        }

        let activity = devices.begin_tick();
        changes.text = activity.text;
        changes.wheel = activity.wheel;
        changes.motion = activity.motion;
        changes.key_labels = activity.key_labels;

        changes
            .seats
            .extend(activity.unplugged.into_iter().filter_map(|pad| seating.unplug(&mut game.players, pad)));
        game.keyboard.composition.clone_from(&devices.composition);

        let is_typing = game.is_typing_here();
        for (source @ (pad, control), down) in activity.edges {
            // The keys that type a name are also the controls of everyone at the keyboard.
            let is_typed = is_typing && matches!(control, Control::Key(_));
            if is_typed {
                devices.mute(source);
            }

            let event = (down && !is_typed)
                .then(|| seating.press(&mut game.players, devices, source, open_seats))
                .flatten();
            // A click that has joined a player or been bound to an action must not operate a menu too.
            let is_used = event.is_some() && matches!(control, Control::Mouse(_));
            changes.seats.extend(event);
            changes.buttons.extend((pad.is_none() && !is_used).then_some((control, down)));
        }

        let pointer = activity.pointer.and_then(|(window, pixel)| {
            let target = RenderTarget { size: *windows.get(window)?, window, windows: windows.len() };
            Some(game.pointer_at(pixel, target))
        });
        if pointer != game.mouse.pointer {
            changes.move_pointer(pointer);
        }

        seating.withhold(&game.players, devices, game.menu_users(pointer));
        seating.sample(&mut game.players, devices);
        changes.actions = game.players.changes(false);
        changes
    }
}

/// Returns the rumbles of those seats that `pad_of` finds a gamepad for.
pub(super) fn rumbles_for(
    requests: Vec<(usize, f32, f32)>,
    pad_of: impl Fn(usize) -> Option<PadId>,
) -> impl Iterator<Item = Rumble> {
    requests
        .into_iter()
        .filter_map(move |(seat, strength, seconds)| Some(Rumble { pad: pad_of(seat)?, strength, seconds }))
}
