//! The names that players see for actions and controls, in the game's language.

use super::{
    action::{Action, Declared},
    seats::Players,
};
use crate::{
    input::devices::{Control, PadFamily},
    language::message_id,
};

/// The messages that add a direction to a stick's name, in the order of its parts.
const DIRECTIONS: [&str; 4] = ["ui-action-up", "ui-action-left", "ui-action-down", "ui-action-right"];

/// # Shown names
///
/// An action is known to bindings files and replays by its [`name`](Action::name), which never changes. Players see the
/// message `action-` followed by that name in lower case with hyphens, as in `action-open-bag`. With no such message,
/// they see the text of [`shown_as`](super::Declaration::shown_as), or else the name.
impl Players {
    /// Returns the name that players see for `action`.
    #[track_caller]
    pub fn shown_name<const PARTS: usize>(&self, action: Action<PARTS>) -> String {
        self.shown_name_of(&self.actions[self.index_of(action)])
    }

    /// Returns the name that players see for one of the [`parts`](Self::parts) of an action, such as "Move up".
    ///
    /// A message for the whole part, such as `action-move-up`, is preferred. Any other text is returned unchanged.
    pub fn shown_part(&self, part: &str) -> String {
        let place = |action: &Declared| action.parts.iter().position(|other| other.name == part);
        let Some((action, index)) = self.actions.iter().find_map(|action| Some((action, place(action)?)))
        else {
            return part.to_owned();
        };

        let translator = self.translator();
        let id = message_id("action", part);
        let ending = &part[action.name.len()..];
        match action.parts.len() {
            1 => self.shown_name_of(action),
            4 if translator.has(&id) => translator.text(&id),
            4 => translator.text_with(DIRECTIONS[index], [("action", self.shown_name_of(action))]),
            // The signs that an axis has by default are the same in every language.
            _ if matches!(ending, " -" | " +") => self.shown_name_of(action) + ending,
            _ => translator.optional(&id).unwrap_or_else(|| self.shown_name_of(action) + ending),
        }
    }

    pub(super) fn shown_name_of(&self, action: &Declared) -> String {
        let translated = self.translator().optional(&message_id("action", action.name));
        translated.unwrap_or_else(|| action.shown_as.clone())
    }

    /// Returns the name of a control on a pad of this `family`, or in the user's keyboard layout.
    pub(super) fn label(&self, control: Control, family: PadFamily) -> String {
        self.translate_label(self.key_names.label(control, family))
    }

    /// Translates the English name of a control. Letters, signs and abbreviations such as "F1" have no message.
    pub(super) fn translate_label(&self, english: String) -> String {
        let id = message_id("control", &english);
        if english.contains(char::is_alphanumeric) && self.translator().has(&id) {
            self.translator().text(&id)
        } else {
            english
        }
    }
}
