//! Saving, listing, loading and deleting games.

use std::{cmp::Reverse, path::Path, rc::Rc};

use fanlight_render::Image;
use serde::Serialize;

use super::{
    error::SavedGameError,
    file::{Fault, Header, Identity, MOST_SUMMARY_BYTES, SavedGame},
    format::SaveFormat,
    slots::{self, Slot},
    state::{Job, Saves, Writer},
    stock::SavedSpace,
};
use crate::{
    base::{capture::Copier, saving::encode, warning},
    game::GameIn,
    spatial::space::Space,
};

/// # Saved games
impl<S: SavedSpace> GameIn<S> {
    /// Sets the game up for saves, and returns the declaration of what they can hold. Call it in setup. The engine's own
    /// types are declared already.
    ///
    /// `version` is the version of the game's own types. Raise it when older programs would misread a save, or when a type
    /// needs a [migration](SaveFormat::migrate).
    pub fn saves(&mut self, version: u32) -> SaveFormat<'_, S> {
        if Saves::of(self).is_err() {
            S::install_saves(self);
        }
        let mut saves = SaveFormat { game: self };
        saves.format().version = version;
        saves
    }
}

/// # Slots
///
/// A slot's name is any text of 1 to 72 bytes, and is never taken as a path.
///
/// A recording must replay without the user's files. So while input is being recorded or replayed, no slot is listed or
/// loaded. A replay, `--check-rollback`, and a test with no config folder also write none.
impl<S: Space> GameIn<S> {
    /// Saves the game in `slot` when the tick ends, with a `summary` to show in a list of saves. The changes of state that
    /// have been requested so far are made first, and any later ones afterward.
    ///
    /// The file is compressed and written on another thread. If that fails, or the game holds anything that has not been
    /// [declared](Self::saves), the log and [`take_save_error`](Self::take_save_error) say so.
    ///
    /// # Errors
    /// If the name is not valid, the summary takes more than 1 MiB, or the states have begun to end.
    pub fn save_game(&mut self, slot: &str, summary: &impl Serialize) -> Result<(), SavedGameError> {
        let failure = |cause: &str| SavedGameError::new("save", cause).in_slot(slot);
        slots::check_name("save", slot)?;
        let summary = encode(summary).map_err(|cause| failure(&cause))?;
        if summary.len() > MOST_SUMMARY_BYTES {
            return Err(failure("its summary takes more than 1 MiB"));
        } else if Saves::of(self).map_err(failure)?.has_ended {
            return Err(failure("the states have begun to end. Save in a hook of `at_exit`"));
        }

        let name = slot.to_owned();
        self.request_save(slot, Rc::new(move |game| game.encode_for_slot(&name, &summary)));
        Ok(())
    }

    /// Whether a save has yet to reach the disk. The answer depends on real time, so use it only for what is shown.
    pub fn is_saving(&self) -> bool {
        Saves::of(self).is_ok_and(|saves| saves.writer.is_busy())
    }

    /// Takes the error of the last save that has failed, if there is one. Use it only for what is shown.
    pub fn take_save_error(&mut self) -> Option<SavedGameError> {
        self.writer()?.error.take()
    }

    /// Describes the game in each slot, newest first. The slots that cannot be loaded come last, as errors. This waits for
    /// any save that is being written, and reads the start of each file.
    pub fn saved_games(&mut self) -> Vec<Result<SavedGame, SavedGameError>> {
        self.wait_for_saves();
        let place = self.origins.save_folder.as_ref().zip(self.identity().ok());
        let slots =
            place.filter(|_| !self.origins.is_repeatable).map(|(folder, game)| slots::list(folder, &game));

        let mut games = Vec::from_iter(slots.iter().flatten().map(Slot::describe));
        games.sort_by_cached_key(|game| match game {
            Ok(game) => (Reverse(Some(game.header.time)), Some(game.slot.clone())),
            Err(error) => (Reverse(None), error.slot.clone()),
        });
        games
    }

    /// Reads the game in `slot` now, and puts it in place of this one when the tick ends, as a change of state. No hook of an
    /// object or a state runs. Each person's seat is disconnected until a press on any free device reclaims it.
    ///
    /// # Errors
    /// If the save is missing, damaged, newer or another game's, or needs a type, a function or an asset that is missing.
    /// Also during a fade out, or if `slot` is to be saved when this tick ends.
    pub fn load_game(&mut self, slot: &str) -> Result<(), SavedGameError> {
        let slot = self.slot_to_load(slot)?;
        self.load_slot(&slot)
    }

    /// Does what [`load_game`](Self::load_game) does, with the copy that the last save in `slot` replaced.
    ///
    /// # Errors
    /// As `load_game`.
    pub fn load_previous_game(&mut self, slot: &str) -> Result<(), SavedGameError> {
        let slot = self.slot_to_load(slot)?.previous();
        self.load_slot(&slot)
    }

    /// Deletes the game in `slot`, if there is one, and its previous copy.
    ///
    /// # Errors
    /// If the name is not valid, or a file cannot be removed.
    pub fn delete_game(&mut self, slot: &str) -> Result<(), SavedGameError> {
        self.cancel_saves(slot);
        self.wait_for_saves();
        match self.slot("delete", slot)? {
            Some(slot) if self.is_online() => {
                self.when_confirmed(move || slot.delete().unwrap_or_else(|error| warning!("{error}")))
            }
            Some(slot) => slot.delete()?,
            None => {}
        }
        Ok(())
    }

    /// Returns the bytes of a save of the game as it is now, for storage of the game's own. It has no picture or summary.
    ///
    /// # Errors
    /// During a tick, or if the game holds anything that has not been [declared](Self::saves). The error lists it all.
    pub fn export_game(&mut self) -> Result<Vec<u8>, SavedGameError> {
        let failure = |cause: String| SavedGameError::new("save", cause);
        self.settle().map_err(|_| failure("a tick is under way. Use `game.between_ticks`".into()))?;
        let (header, body) = self.encode_game(Vec::new(), true).map_err(failure)?;
        Ok(header.into_file(&body))
    }

    /// Does what [`load_game`](Self::load_game) does, with the bytes of a save. Between ticks, the game is replaced at once.
    ///
    /// # Errors
    /// As `load_game`.
    pub fn import_game(&mut self, mut bytes: &[u8]) -> Result<(), SavedGameError> {
        let length = bytes.len() as u64;
        let loaded = self.identity().and_then(|game| {
            let header = Header::read(&mut bytes, length, &game).map_err(Fault::into_cause)?;
            self.load_body(&header, &header.read_body(bytes).map_err(Fault::into_cause)?)
        });
        loaded.map_err(|cause| SavedGameError::new("load", cause))
    }

    fn identity(&self) -> Result<Identity, String> {
        Ok(Saves::of(self)?.identity(self))
    }

    fn writer(&mut self) -> Option<&mut Writer> {
        self.lasting.get_mut::<Saves<S>>().map(|saves| &mut saves.writer)
    }

    pub(crate) fn wait_for_saves(&mut self) {
        self.writer().into_iter().for_each(Writer::wait);
    }

    /// Returns the slot called `name`, or `None` if the game keeps no files.
    fn slot(&self, verb: &'static str, name: &str) -> Result<Option<Slot>, SavedGameError> {
        slots::check_name(verb, name)?;
        let game = self.identity().map_err(|cause| SavedGameError::new(verb, cause).in_slot(name))?;
        Ok(self.origins.save_folder.as_ref().map(|folder| Slot::new(folder, name, &game)))
    }

    fn slot_to_load(&mut self, name: &str) -> Result<Slot, SavedGameError> {
        if self.is_save_requested(name) {
            return Err(
                SavedGameError::new("load", "it is still to be saved. Load it in a later tick").in_slot(name)
            );
        }
        self.wait_for_saves();
        let slot = self.slot("load", name)?.filter(|_| !self.origins.is_repeatable);
        slot.ok_or_else(|| SavedGameError::new("load", "this run reads no saved games").in_slot(name))
    }

    fn load_slot(&mut self, slot: &Slot) -> Result<(), SavedGameError> {
        let (header, body) = slot.read()?;
        self.load_body(&header, &body).map_err(|cause| slot.refusal(cause))
    }

    fn load_body(&mut self, header: &Header, body: &[u8]) -> Result<(), String> {
        if self.is_fading_out() {
            return Err("the screen is fading out on the way to another state".into());
        }
        let version = header.game.version;
        let load = (Saves::of(self)?.decode)(self, version, body)?;
        let replace = move |game: &mut Self| {
            load(game);
            let hooks = Saves::of(game).map(|saves| saves.after_load.clone()).unwrap_or_default();
            hooks.into_iter().for_each(|hook| hook(game, version));
        };
        self.request_load(Rc::new(replace));
        self.settle().ok();
        Ok(())
    }

    fn encode_game(&self, summary: Vec<u8>, has_changes: bool) -> Result<(Header, Vec<u8>), String> {
        let body = (Saves::of(self)?.encode)(self, has_changes)?;
        Ok((Header::new(self.identity()?, self.ticks(), summary), body))
    }

    /// Encodes the game, and leaves it for the driver to start the job.
    fn encode_for_slot(&mut self, name: &str, summary: &[u8]) {
        self.share_requests();
        let Ok(Some(slot)) = self.slot("save", name) else { return };

        let encoded = self.encode_game(summary.into(), false);
        // The picture must show this state, and not one that is about to replace it.
        self.holds_changes = encoded.is_ok() && self.origins.takes_pictures;
        let Some(writer) = self.writer() else { return };
        match encoded {
            Ok((header, body)) => writer.waiting.push_back(Job { slot, header, body }),
            Err(cause) => writer.fail(slot.error("save", cause)),
        }
    }
}

/// The driver's part.
impl<S: Space> GameIn<S> {
    /// Keeps a copy of the resources that setup has made, unless that has been done.
    pub(crate) fn keep_default_resources(&mut self) {
        if let Some(saves) = self.lasting.get_mut::<Saves<S>>() {
            saves
                .defaults
                .get_or_insert_with(|| self.resources.copy(&mut Copier::new(&self.captures)).into());
        }
    }

    /// Starts writing the saves that are waiting, with this picture, and makes the changes that waited for it.
    pub(crate) fn start_saves(&mut self, picture: Option<Image>) {
        let Some(writer) = self.writer() else { return };
        writer.start(picture);
        writer.poll();
        if std::mem::take(&mut self.holds_changes) {
            self.catch_up();
        }
    }

    #[cfg(feature = "online")]
    /// Lets the saves of the first `ticks` ticks of an online match be written.
    pub(crate) fn confirm_saves(&mut self, ticks: u64) {
        if let Some(writer) = self.writer() {
            writer.final_ticks = Some(ticks);
            writer.start(None);
        }
    }

    #[cfg(feature = "online")]
    /// Drops the saves of the ticks that a rollback has undone.
    pub(crate) fn undo_saves(&mut self) {
        let ticks = self.ticks();
        self.writer().into_iter().for_each(|writer| writer.waiting.retain(|job| job.header.ticks <= ticks));
    }

    /// Runs the hooks of a game that is about to end.
    pub(crate) fn run_exit_hooks(&mut self) {
        let Some(saves) = self.lasting.get_mut::<Saves<S>>() else { return };
        let hooks = std::mem::take(&mut saves.at_exit);
        hooks.into_iter().for_each(|hook| hook(self));
        self.skip_fades_before_saves();
        self.catch_up();
    }

    /// Writes every save that has been asked for, and refuses any more.
    pub(crate) fn finish_saves(&mut self) {
        self.origins.takes_pictures = false;
        self.holds_changes = false;
        self.catch_up();
        if let Some(saves) = self.lasting.get_mut::<Saves<S>>() {
            saves.writer.wait();
            saves.has_ended = true;
        }
    }

    /// Does the work of `--save-game`.
    pub(crate) fn save_file(&mut self, path: &Path) -> Result<(), SavedGameError> {
        let bytes = self.export_game().map_err(|error| error.at(path))?;
        let written = self
            .identity()
            .and_then(|game| slots::write_file(path, &game, &bytes, None).map_err(|it| it.to_string()));
        written.map_err(|cause| SavedGameError::new("save", cause).at(path))
    }

    /// Does the work of `--load-game`.
    pub(crate) fn load_file(&mut self, path: &Path) -> Result<(), SavedGameError> {
        let loaded = self.identity().and_then(|game| {
            let (header, body) = slots::read(path, &game).map_err(Fault::into_cause)?;
            self.cancel_changes();
            self.load_body(&header, &body)
        });
        loaded.map_err(|cause| SavedGameError::new("load", cause).at(path))
    }
}
