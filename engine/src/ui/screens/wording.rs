//! The text of the ready-made screens.

use crate::{game::GameIn, spatial::space::Space};

/// The text of the ready-made screens. Put a `Wording` in `game.resources` to reword or translate them.
///
/// ```
/// use fanlight::ui::Wording;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// let mut wording = Wording::default();
/// wording.paused = "En pause".into();
/// game.resources.insert(wording);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wording {
    /// The invitation at the bottom of the lobby. `{}` stands for the buttons that join.
    pub press_to_join: String,
    /// The word, with its spaces, before the last button in the lobby's invitation.
    pub or: String,
    /// The lobby's label for an empty seat.
    pub free_seat: String,
    /// The lobby's hint on how to become ready. `{}` stands for the confirm button.
    pub press_when_ready: String,
    /// The lobby's hint on how to leave. `{}` stands for the back button.
    pub press_to_leave: String,
    /// The lobby's label for a player who is ready.
    pub ready: String,
    /// The pause menu's title.
    pub paused: String,
    /// The pause menu's button that returns to the game.
    pub resume: String,
    /// The pause menu's button that opens the rebinding screen.
    pub controls: String,
    /// The pause menu's slider for the volume of sound effects.
    pub effects: String,
    /// The pause menu's slider for the volume of music.
    pub music: String,
    /// The pause menu's button that gives up a seat.
    pub drop_out: String,
    /// The pause menu's button that ends the program.
    pub quit: String,
    /// The question that the pause menu asks before it ends the program.
    pub quit_question: String,
    /// The answer to the quit question that goes back to the pause menu.
    pub do_not_quit: String,
    /// The answer to the quit question that ends the program.
    pub do_quit: String,
    /// The rebinding screen's title. `{}` stands for the player's name.
    pub controls_of: String,
    /// The rebinding screen's prompt beside the action that is being rebound.
    pub press_a_control: String,
    /// The rebinding screen's hint on how to cancel. `{}` stands for the pause button.
    pub press_to_cancel: String,
    /// The rebinding screen's button that restores the default controls.
    pub reset: String,
    /// The rebinding screen's button that closes the screen.
    pub done: String,
    /// The reconnection prompt's title. `{}` stands for the player's name.
    pub disconnected: String,
    /// The reconnection prompt's hint on how to take the seat. `{}` stands for the player's name.
    pub press_to_reclaim: String,
    /// The reconnection prompt's hint on how to go on without the player. `{}` stands for another player's back button,
    /// or Escape.
    pub press_to_drop: String,
}

impl Default for Wording {
    fn default() -> Self {
        Self {
            press_to_join: "Press {} to join".into(),
            or: " or ".into(),
            free_seat: "Free".into(),
            press_when_ready: "{}: ready".into(),
            press_to_leave: "{}: leave".into(),
            ready: "Ready!".into(),
            paused: "Paused".into(),
            resume: "Resume".into(),
            controls: "Controls".into(),
            effects: "Effects".into(),
            music: "Music".into(),
            drop_out: "Drop out".into(),
            quit: "Quit".into(),
            quit_question: "Quit the game?".into(),
            do_not_quit: "No, go back".into(),
            do_quit: "Yes, quit".into(),
            controls_of: "{}: controls".into(),
            press_a_control: "Press one...".into(),
            press_to_cancel: "{} cancels".into(),
            reset: "Reset".into(),
            done: "Done".into(),
            disconnected: "{}'s controller is disconnected".into(),
            press_to_reclaim: "Press a button on a controller to play as {}".into(),
            press_to_drop: "{}: go on without them".into(),
        }
    }
}

impl Wording {
    /// Returns a copy of the wording in the game's resources, or the default wording.
    pub(super) fn of<S: Space>(game: &GameIn<S>) -> Self {
        game.resources.get().cloned().unwrap_or_default()
    }
}

/// # Wording
impl<S: Space> GameIn<S> {
    /// Returns a sentence that says which buttons join the game, such as "Press Space or Enter to join". The sentence
    /// is empty if no button does.
    pub fn invitation(&self) -> String {
        let words = Wording::of(self);
        let mut prompts = self.players.join_prompts();

        prompts.pop().map_or(String::new(), |last| {
            let others = if prompts.is_empty() { String::new() } else { prompts.join(", ") + &words.or };
            fill(&words.press_to_join, &(others + &last))
        })
    }
}

/// Returns `sentence` with its first `{}` replaced by `value`. Braces in `value` are left alone.
pub(super) fn fill(sentence: &str, value: &str) -> String {
    sentence.replacen("{}", value, 1)
}
