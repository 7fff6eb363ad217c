//! The copy of the players and the devices that each scene has, so that an object's hooks can read input.

use std::iter;

use super::GameIn;
use crate::{
    base::services::Service,
    input::{
        devices::{Keyboard, Mouse},
        players::{Player, Players},
    },
    scene::SceneIn,
    spatial::space::Space,
};

/// A scene's copy of the game's input, and the rumbles that the scene has asked for.
#[derive(Clone)]
pub(super) struct SceneInput {
    players: Players,
    keyboard: Keyboard,
    mouse: Mouse,
    /// The seat, the strength and the seconds of each rumble.
    rumbles: Vec<(usize, f32, f32)>,
}

impl Service for SceneInput {}

impl<S: Space> GameIn<S> {
    /// Returns a copy of the current input, for a new scene.
    pub(super) fn copy_input(&self) -> SceneInput {
        SceneInput {
            players: self.players.clone(),
            keyboard: self.keyboard.clone(),
            mouse: self.mouse,
            rumbles: Vec::new(),
        }
    }

    /// Gives the current language to the scenes of covered states, whose HUDs may still be seen.
    pub(super) fn share_language_below(&mut self) {
        for scene in self.covered.iter_mut().flat_map(|entry| entry.data.scenes_mut(&mut entry.scene)) {
            let copy = scene.services.expect_mut::<SceneInput>();
            copy.players.set_translator(self.players.translator().clone());
        }
    }

    /// Brings the copies in the top state's scenes up to date, and collects their rumbles.
    ///
    /// A tick calls this only through [`dispatch_joins`](Self::dispatch_joins). The other callers bring scenes to the
    /// top whose copies are out of date.
    pub(super) fn share_input(&mut self) {
        let named = self.top.named.iter_mut().map(|(_, scene)| scene);
        let waiting = self.top.loads.iter_mut().filter_map(|(_, scene)| scene.as_mut());

        for scene in iter::once(&mut self.scene).chain(named).chain(waiting) {
            let copy = scene.services.expect_mut::<SceneInput>();
            self.rumbles.append(&mut copy.rumbles);
            copy.players.copy_from(&self.players);
            copy.keyboard.clone_from(&self.keyboard);
            copy.mouse = self.mouse;
        }
    }
}

#[cfg(any(feature = "online", feature = "saves"))]
impl<S: Space> SceneIn<S> {
    /// Replaces the players in the scene's copy of the input.
    pub(super) fn set_players(&mut self, players: &Players) {
        self.services.expect_mut::<SceneInput>().players.copy_from(players);
    }
}

/// # Input
impl<S: Space> SceneIn<S> {
    /// The players and their actions. Changes that a step makes to `game.players` show here after
    /// [`Phase::Input`](super::Phase::Input), or else when the tick ends.
    pub fn players(&self) -> &Players {
        &self.services.expect::<SceneInput>().players
    }

    /// The player in `seat`.
    pub fn player(&self, seat: usize) -> Player<'_> {
        self.players().get(seat)
    }

    /// The state of the keyboard in this tick.
    pub fn keyboard(&self) -> &Keyboard {
        &self.services.expect::<SceneInput>().keyboard
    }

    /// The state of the mouse in this tick.
    pub fn mouse(&self) -> &Mouse {
        &self.services.expect::<SceneInput>().mouse
    }

    /// Rumbles the gamepad of the player in `seat`, if they have one that can. `strength` is from 0 to 1, and `seconds`
    /// is limited to 10.
    pub fn rumble(&mut self, seat: usize, strength: f32, seconds: f32) {
        if strength > 0.0 && seconds > 0.0 {
            self.services.expect_mut::<SceneInput>().rumbles.push((
                seat,
                strength.min(1.0),
                seconds.min(10.0),
            ));
        }
    }
}
