//! Editing text fields, with the real keyboard or the on-screen one.

use fanlight_render::glam::Vec2;

use super::{
    Menu,
    cursor::Cursor,
    response::{Change, Response},
};
use crate::{
    game::GameIn,
    input::{
        devices::{Key, Keyboard},
        players::{Button, Device, Player, Players},
    },
    spatial::space::Space,
    ui::{
        arrange::Arranged,
        widget::{Editor, ScreenKey, ScreenKeyboard, TextField, Widget, WidgetKind},
    },
};

impl<Id: Copy + PartialEq> Menu<Id> {
    /// Starts a player's edit of the focused `field`, unless another player is editing it.
    pub(super) fn start_editing<S: Space>(
        &mut self,
        game: &GameIn<S>,
        field: &TextField,
        seat: usize,
        is_clicked: bool,
    ) {
        let Some(own) = self.cursors[seat] else { return };
        if self.cursors.iter().flatten().any(|cursor| cursor.editor.is_some() && cursor.id == own.id) {
            return;
        }

        // Typing takes the whole keyboard, which would leave another player at it without controls.
        let is_beside = |other: usize| game.players.machine_of(other) == game.players.machine_of(seat);
        let typists = game.players.iter().filter(|player| player.device().and_then(Device::share).is_some());
        let is_only_typist = typists.map(Player::seat).filter(|&other| is_beside(other)).eq([seat]);

        let elsewhere = game.menu_users(None).typing;
        let is_typing = |other: usize| {
            elsewhere & 1 << other != 0
                || self.cursors[other].and_then(|it| it.editor).is_some_and(|it| it.is_typed)
        };
        let is_keyboard_free = !(0..Players::SEATS).any(|other| is_typing(other) && is_beside(other));

        let is_typed = (is_clicked || is_only_typist) && is_keyboard_free;
        let editor = Editor { is_typed, is_shifted: field.text.is_empty(), ..Editor::default() };
        self.cursors[seat].iter_mut().for_each(|cursor| cursor.editor = Some(editor));
    }

    /// Adds an on-screen keyboard to each field in `widget` that a player is editing with one.
    pub(super) fn add_screen_keyboards<S: Space>(&self, game: &GameIn<S>, widget: &mut Widget<Id>) {
        if let WidgetKind::TextField(field) = &mut widget.kind {
            let mut editors = self
                .cursors
                .iter()
                .flatten()
                .filter(|it| Some(it.id) == widget.id)
                .filter_map(|it| it.editor);
            if editors.any(|editor| !editor.is_typed) {
                field.keyboard = Some(ScreenKeyboard::new(&game.translator().text("ui-keyboard")));
            }
        }
        widget.children.iter_mut().for_each(|child| self.add_screen_keyboards(game, child));
    }

    /// Makes each field that is being edited show its caret, and any text that is being composed.
    pub(super) fn show_editors<S: Space>(&self, game: &GameIn<S>, menu: &mut Arranged<Id>) {
        for cursor in self.cursors.iter().flatten() {
            if let (Some(editor), WidgetKind::TextField(field)) =
                (cursor.editor, &mut menu.placed[cursor.index].widget.kind)
            {
                field.editor = Some(editor);
                if editor.is_typed {
                    field.composition.clone_from(&game.scene.keyboard().composition);
                }
            }
        }
    }
}

impl<Id: Copy> Cursor<Id> {
    /// Applies this tick's input to the field that is being edited. `direction` is the step of the player's stick.
    pub(super) fn edit<S: Space>(
        &mut self,
        game: &GameIn<S>,
        menu: &mut Arranged<Id>,
        direction: Option<Vec2>,
        responses: &mut Vec<Response<Id>>,
    ) {
        let (Some(editor), WidgetKind::TextField(field)) =
            (&mut self.editor, &mut menu.placed[self.index].widget.kind)
        else {
            return;
        };
        let player = game.players.get(self.seat);
        let before = field.text.clone();

        let is_done = match editor.is_typed {
            true => {
                let buttons = [Button::CONFIRM, Button::BACK];
                let sent = game.players.typed_at(self.seat);
                type_into(field, editor, sent.as_ref().unwrap_or(game.scene.keyboard()))
                    || buttons.into_iter().any(|it| player.pressed_in_menu(it))
            }
            false => pick_keys(field, editor, player, direction),
        };

        if field.text != before {
            responses.push(self.response(Change::Edited));
        }
        if is_done {
            self.editor = None;
            responses.push(self.response(Change::Entered));
        }
    }
}

/// Edits `field` with the real keyboard, and returns whether the edit is finished.
fn type_into(field: &mut TextField, editor: &mut Editor, keyboard: &Keyboard) -> bool {
    for character in keyboard.text().chars() {
        match character {
            '\u{8}' => field.erase(editor.after_caret),
            _ => field.insert(editor.after_caret, character.encode_utf8(&mut [0; 4])),
        }
    }

    let after = editor.after_caret.min(field.graphemes());
    editor.after_caret = match [Key::Left, Key::Right, Key::Home, Key::End, Key::Delete]
        .into_iter()
        .find(|&key| keyboard.pressed(key))
    {
        Some(Key::Left) => (after + 1).min(field.graphemes()),
        Some(Key::Right) => after.saturating_sub(1),
        Some(Key::Home) => field.graphemes(),
        Some(Key::End) => 0,
        Some(Key::Delete) if after > 0 => {
            field.erase(after - 1);
            after - 1
        }
        _ => after,
    };
    [Key::Enter, Key::NumpadEnter, Key::Escape].into_iter().any(|key| keyboard.pressed(key))
}

/// Edits `field` with the on-screen keyboard, and returns whether the edit is finished.
///
/// The back button erases, and finishes the edit once there is nothing to erase.
fn pick_keys(field: &mut TextField, editor: &mut Editor, player: Player, direction: Option<Vec2>) -> bool {
    let Some(keyboard) = &field.keyboard else { return false };
    if let Some(direction) = direction {
        editor.key = keyboard.neighbor(editor.key, direction);
    }

    let key = match [Button::CONFIRM, Button::BACK].map(|button| player.pressed_in_menu(button)) {
        [true, _] => keyboard.key(editor.key).clone(),
        [_, true] if field.text.is_empty() => ScreenKey::Done,
        [_, true] => ScreenKey::Erase,
        _ => return false,
    };
    match key {
        ScreenKey::Letter(_) => field.insert(0, &key.face(editor.is_shifted)),
        ScreenKey::Space => field.insert(0, " "),
        ScreenKey::Erase => field.erase(0),
        ScreenKey::Shift | ScreenKey::Done => {}
    }

    editor.is_shifted = if key == ScreenKey::Shift { !editor.is_shifted } else { field.text.is_empty() };
    key == ScreenKey::Done
}
