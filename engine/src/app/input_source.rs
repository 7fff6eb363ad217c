//! Where each tick's input comes from, and where it is kept.

use std::{mem, path::PathBuf};

use fanlight_render::glam::UVec2;

use super::options::Options;
use crate::{
    base::error::Error,
    game::GameIn,
    input::{
        devices::{Control, Devices, InputEvent, KeyNames, Pointer, Rumble},
        players::{BindingsFile, Device, Seating},
        replay::{ReplayHeader, ReplayReader, ReplayWriter, TickInput},
    },
    platform::target::RenderTarget,
    spatial::space::Space,
};

/// Real devices or a replay.
#[derive(Default)]
pub(crate) struct InputSource {
    devices: Devices,
    seating: Seating,
    replay: Option<ReplayReader>,
    /// The recording that is to start with the game.
    planned: Option<(PathBuf, ReplayHeader)>,
    recording: Option<ReplayWriter>,
    bindings: Option<BindingsFile>,
    /// What the present tick has brought.
    changes: TickInput,
    pub(crate) rumbles: Vec<Rumble>,
    /// Whether ticks keep real time, and so cannot wait for assets.
    pub(crate) is_paced: bool,
}

impl InputSource {
    /// A feed, and the empty game that it is for. A replay has its own seed.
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
            (input_source.replay, game.origins.values, game.players.overrides) =
                (Some(reader), header.values, header.bindings.into());
            return Ok((input_source, game));
        }
        let mut game = GameIn::new(seed);
        game.origins.config_folder.clone_from(&options.config_folder);
        let file = game.settings_file("bindings", BindingsFile::VERSION);
        input_source.bindings = Some(BindingsFile::open(file, &mut game.players));

        let bindings = (*game.players.overrides).clone();
        let header = ReplayHeader { game: title.into(), seed, bindings, ..ReplayHeader::default() };
        input_source.planned = options.record.clone().map(|path| (path, header));
        Ok((input_source, game))
    }

    /// While a replay plays, devices are not listened to.
    pub(crate) fn push(&mut self, event: InputEvent) {
        if self.replay.is_none() {
            self.devices.push(event);
        }
    }

    /// Whether it is recording or replaying.
    pub(crate) fn is_repeatable(&self) -> bool {
        self.replay.is_some() || self.planned.is_some() || self.recording.is_some()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.replay.as_ref().is_some_and(ReplayReader::has_ended)
    }

    /// Gives the game this tick's input. `windows` has the size of each.
    pub(crate) fn begin_tick<S: Space>(
        &mut self,
        game: &mut GameIn<S>,
        windows: &[UVec2],
    ) -> Result<(), Error> {
        self.start_recording(game)?;
        game.players.begin_tick();
        game.keyboard.begin_tick();
        game.mouse.begin_tick();
        self.changes = match &mut self.replay {
            None => self.listen(game, windows),
            Some(replay) => {
                let changes = replay.take()?;
                changes.seats.iter().for_each(|&event| game.players.apply(event));
                replay.set_actions(&changes.actions, &mut game.players)?;
                changes
            }
        };
        self.changes.loaded = game.assets.deliver(self.changes.loaded);
        game.open_menus.clear();
        for &(control, down) in &self.changes.buttons {
            match control {
                Control::Key(key) => game.keyboard.set(key, down),
                Control::Mouse(button) => game.mouse.set(button, down),
                Control::Pad(_) => {}
            }
        }
        game.keyboard.text.push_str(&self.changes.text);
        if let Some(labels) = &self.changes.key_labels {
            game.players.key_names = KeyNames::new(labels);
        }
        (game.mouse.wheel, game.mouse.pointer) =
            (self.changes.wheel, self.changes.pointer(game.mouse.pointer));
        game.players.aim = game.mouse.pointer.and_then(|pointer| pointer.aim);
        Ok(())
    }

    /// Records what the bots have done along with the rest, or puts what they once did in its place.
    pub(crate) fn after_input<S: Space>(&mut self, game: &mut GameIn<S>) -> Result<(), Error> {
        if let Some(replay) = &self.replay {
            return replay.set_actions(&self.changes.bots, &mut game.players);
        }
        game.players.read_pilots();
        self.changes.bots = game.players.changes(true);
        self.recording
            .as_mut()
            .map_or(Ok(()), |recording| recording.write(mem::take(&mut self.changes), &game.players))
    }

    pub(crate) fn end_tick<S: Space>(&mut self, game: &mut GameIn<S>) {
        let rumble = |(seat, strength, seconds)| {
            Some(Rumble { pad: self.seating.pad(&game.players, seat)?, strength, seconds })
        };
        self.rumbles.extend(mem::take(&mut game.rumbles).into_iter().filter_map(rumble));
        self.save_bindings(game);
    }

    pub(crate) fn save_bindings<S: Space>(&mut self, game: &GameIn<S>) {
        if let Some(file) = &mut self.bindings {
            file.save_changes(&game.players);
        }
    }

    /// Writes the header, which holds what setup has had from outside.
    pub(crate) fn start_recording<S: Space>(&mut self, game: &mut GameIn<S>) -> Result<(), Error> {
        game.origins.are_fixed = true;
        if let Some((path, header)) = self.planned.take() {
            self.recording = Some(ReplayWriter::create(
                &path,
                &ReplayHeader { values: game.origins.values.clone(), ..header },
            )?);
        }
        Ok(())
    }

    /// Also brings the players up to date.
    fn listen<S: Space>(&mut self, game: &mut GameIn<S>, windows: &[UVec2]) -> TickInput {
        let (Self { devices, seating, is_paced, .. }, open, mut changes) =
            (self, game.seats_open(), TickInput::default());
        changes.loaded = if *is_paced { game.assets.ready() } else { 1 };
        if mem::take(&mut game.has_changed_state) {
            seating.mute_menu_buttons(&game.players, devices);
        }
        let news = devices.begin_tick();
        (changes.text, changes.wheel) = (news.text, news.wheel);
        changes.key_labels = news.key_labels;
        changes
            .seats
            .extend(news.unplugged.into_iter().filter_map(|pad| seating.unplug(&mut game.players, pad)));
        for (source @ (pad, control), down) in news.edges {
            let event = down.then(|| seating.press(&mut game.players, devices, source, open)).flatten();
            // A click that has joined or been bound must not work a menu too.
            let is_used = event.is_some() && matches!(control, Control::Mouse(_));
            changes.seats.extend(event);
            changes.buttons.extend((pad.is_none() && !is_used).then_some((control, down)));
        }

        let pointer = news.pointer.and_then(|(window, pixel)| {
            let target = RenderTarget { size: *windows.get(window)?, window, windows: windows.len() };
            let owner = game.players.iter().find(|player| player.device() == Some(Device::KeyboardAndMouse));
            let (under, aim) = game.resolve(pixel, target, owner.map(|player| player.seat()));
            Some(Pointer { pixel, target, under, aim })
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
