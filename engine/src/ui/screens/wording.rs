//! The text of the ready-made screens.

use std::sync::LazyLock;

use fanlight_render::{RichText, Span};

use crate::{game::GameIn, language::Translator, spatial::space::Space};

/// Declares [`Wording`], with the id of the message that each field replaces.
macro_rules! wording {
    ($($(#[$doc:meta])* $field:ident: $id:literal,)*) => {
        /// Other words for the ready-made screens, set in code. Put a `Wording` in `game.resources` to use it.
        ///
        /// A field that differs from its default is shown in every language. To translate the screens, use
        /// [`load_language`](crate::generic::GameIn::load_language).
        ///
        /// ```
        /// use fanlight::ui::Wording;
        ///
        /// # let mut test = fanlight::testing::Headless::default();
        /// # let game = test.game_mut();
        /// let mut wording = Wording::default();
        /// wording.paused = "Time out".into();
        /// game.resources.insert(wording);
        /// ```
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(default))]
        #[non_exhaustive]
        pub struct Wording {
            $($(#[$doc])* pub $field: String,)*
        }

        impl Default for Wording {
            fn default() -> Self {
                Self { $($field: english($id),)* }
            }
        }

        impl Wording {
            fn field(&self, id: &str) -> Option<&str> {
                match id {
                    $($id => Some(&self.$field),)*
                    _ => None,
                }
            }
        }
    };
}

wording! {
    /// The invitation at the bottom of the lobby. `{}` stands for the buttons that join.
    press_to_join: "ui-press-to-join",
    /// The word before the last button in the lobby's invitation.
    or: "ui-either",
    /// The lobby's label for an empty seat.
    free_seat: "ui-free-seat",
    /// The lobby's hint on how to become ready. `{}` stands for the confirm button.
    press_when_ready: "ui-press-when-ready",
    /// The lobby's hint on how to leave. `{}` stands for the back button.
    press_to_leave: "ui-press-to-leave",
    /// The lobby's label for a player who is ready.
    ready: "ui-ready",
    /// The pause menu's title.
    paused: "ui-paused",
    /// The pause menu's button that returns to the game.
    resume: "ui-resume",
    /// The pause menu's button that opens the rebinding screen.
    controls: "ui-controls",
    /// The pause menu's slider for the volume of sound effects.
    effects: "ui-effects",
    /// The pause menu's slider for the volume of music.
    music: "ui-music",
    /// The pause menu's button that gives up a seat.
    drop_out: "ui-drop-out",
    /// The pause menu's button that ends the program.
    quit: "ui-quit",
    /// The question that the pause menu asks before it ends the program.
    quit_question: "ui-quit-question",
    /// The answer to the quit question that goes back to the pause menu.
    do_not_quit: "ui-do-not-quit",
    /// The answer to the quit question that ends the program.
    do_quit: "ui-do-quit",
    /// The rebinding screen's title. `{}` stands for the player's name.
    controls_of: "ui-controls-of",
    /// The rebinding screen's prompt beside the action that is being rebound.
    press_a_control: "ui-press-a-control",
    /// The rebinding screen's hint on how to cancel. `{}` stands for the pause button.
    press_to_cancel: "ui-press-to-cancel",
    /// The rebinding screen's button that restores the default controls.
    reset: "ui-reset",
    /// The rebinding screen's button that closes the screen.
    done: "ui-done",
    /// The reconnection prompt's title. `{}` stands for the player's name.
    disconnected: "ui-disconnected",
    /// The reconnection prompt's hint on how to take the seat. `{}` stands for the player's name.
    press_to_reclaim: "ui-press-to-reclaim",
    /// The reconnection prompt's hint on how to go on without the player. `{}` stands for another player's back button,
    /// or Escape.
    press_to_drop: "ui-press-to-drop",
}

static DEFAULT: LazyLock<Wording> = LazyLock::new(Wording::default);

/// Returns the engine's own message with this `id`, as a field of [`Wording`] has it.
fn english(id: &str) -> String {
    let variables = [("control", "{}"), ("controls", "{}"), ("name", "{}"), ("others", ""), ("last", "")];
    Translator::default().text_with(id, variables).trim().to_owned()
}

/// # Wording
impl<S: Space> GameIn<S> {
    /// Returns a sentence that says which buttons join the game, such as "Press Space or Enter to join". The sentence
    /// is empty if no button does.
    pub fn invitation(&self) -> String {
        let mut prompts = self.players.join_prompts();
        let Some(last) = prompts.pop() else { return String::new() };

        let join = |id, others: String, last: String| match self.reworded(id) {
            Some(word) => format!("{others} {} {last}", word.trim()),
            None => self.translator().text_with(id, [("others", others), ("last", last)]),
        };
        let controls = match prompts.into_iter().reduce(|others, next| join("ui-list", others, next)) {
            Some(others) => join("ui-either", others, last),
            None => last,
        };
        self.sentence("ui-press-to-join", "controls", controls).plain()
    }

    /// Returns the engine's message with this `id`.
    pub(super) fn words(&self, id: &str) -> String {
        self.reworded(id).map_or_else(|| self.translator().text(id), String::from)
    }

    /// Returns the engine's message with this `id`, with `value` for its one `variable`.
    pub(super) fn sentence(&self, id: &str, variable: &str, value: impl Into<Span>) -> RichText {
        match self.reworded(id).map(|text| text.split_once("{}").ok_or(text)) {
            Some(Ok((before, after))) => RichText::from(before).with(value).with(after),
            Some(Err(text)) => text.into(),
            None => self.translator().rich_text(id, [(variable, value.into())]),
        }
    }

    fn reworded(&self, id: &str) -> Option<&str> {
        self.resources.get::<Wording>()?.field(id).filter(|&text| Some(text) != DEFAULT.field(id))
    }
}
