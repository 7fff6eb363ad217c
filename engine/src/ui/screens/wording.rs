use crate::{game::GameIn, spatial::space::Space};

/// What the ready-made screens say. Put one in `game.resources` to reword or translate them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wording {
    /// Under the lobby. `{}` is what can be pressed.
    pub press_to_join: String,
    /// Before the last of those.
    pub or: String,
    /// A seat that no one has.
    pub free_seat: String,
    /// `{}` is the confirm button.
    pub press_when_ready: String,
    /// `{}` is the back button.
    pub press_to_leave: String,
    /// A player who is.
    pub ready: String,
    /// The pause menu's title.
    pub paused: String,
    /// Its way back to the game.
    pub resume: String,
    /// Its way to the rebinding screen.
    pub controls: String,
    /// Its slider for sound effects.
    pub effects: String,
    /// Its slider for music.
    pub music: String,
    /// Its way to give up a seat.
    pub drop_out: String,
    /// Its way to end the program.
    pub quit: String,
    /// What the pause menu asks before it ends the program.
    pub quit_question: String,
    /// The answer that goes back to the pause menu.
    pub do_not_quit: String,
    /// The answer that ends the program.
    pub do_quit: String,
    /// The rebinding screen's title. `{}` is the player.
    pub controls_of: String,
    /// Beside what is being rebound.
    pub press_a_control: String,
    /// `{}` is the pause button.
    pub press_to_cancel: String,
    /// Its way back to the default controls.
    pub reset: String,
    /// Its way out.
    pub done: String,
    /// `{}` is the player.
    pub disconnected: String,
    /// `{}` is the player.
    pub press_to_reclaim: String,
    /// `{}` is someone else's back button, or Escape.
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
    pub(super) fn of<S: Space>(game: &GameIn<S>) -> Self {
        game.resources.get().cloned().unwrap_or_default()
    }
}

/// # Wording
impl<S: Space> GameIn<S> {
    /// A sentence that says what can be pressed to join, such as "Press Space or Enter to join". It is empty if
    /// nothing can.
    pub fn invitation(&self) -> String {
        let (words, mut prompts) = (Wording::of(self), self.players.join_prompts());
        prompts.pop().map_or(String::new(), |last| {
            let others = if prompts.is_empty() { String::new() } else { prompts.join(", ") + &words.or };
            fill(&words.press_to_join, &(others + &last))
        })
    }
}

/// `sentence` with `value` in its gap. Nothing in `value` is looked at.
pub(super) fn fill(sentence: &str, value: &str) -> String {
    sentence.replacen("{}", value, 1)
}
