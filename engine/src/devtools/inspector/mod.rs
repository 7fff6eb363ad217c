//! The inspector of the F3 overlay: a scene's tree, and the properties of one node.
//!
//! The inspector takes its input before the game does, and acts between ticks. `rows` says what its two lists hold, and
//! `paint` where they are. Like the rest of `devtools`, it may use every layer except `app` and `testing`.

mod paint;
mod rows;

use std::mem;

use fanlight_render::glam::{UVec2, Vec2};
use rustc_hash::FxHashSet;

use self::{
    paint::{Panel, PanelSpot},
    rows::Field,
};
use crate::{
    data::reflect::Value,
    devtools::inspectable::Inspectable,
    game::GameIn,
    input::devices::{InputEvent, Key, MouseButton},
    platform::target::RenderTarget,
    scene::{NodeId, SceneIn},
    views::view::MAIN_SCENE,
};

/// How many rows a notch of the mouse wheel scrolls.
const ROWS_PER_NOTCH: f32 = 3.0;
/// The index of the tree of nodes, in arrays that have an entry for each of the two lists.
const TREE: usize = 0;
/// The index of the list of properties, in the same arrays.
const FIELDS: usize = 1;

/// A panel that shows and edits a running game's nodes, and can pause the game or step it.
pub(crate) struct Inspector {
    is_open: bool,
    is_paused: bool,
    /// How many ticks are to run although the game is paused.
    pending_steps: u32,
    /// Whether edits are refused, because they would put a recording or a replay out of step.
    is_read_only: bool,
    /// The name of the scene that is shown.
    scene: String,
    selected: Option<NodeId>,
    unfolded: FxHashSet<NodeId>,
    /// The first visible row of each list.
    scroll: [usize; 2],
    edit: Option<Edit>,
    /// Why the last edit failed, or an empty string.
    error_message: String,
    /// The window that the mouse is in, and the pixel there.
    pointer: Option<(usize, Vec2)>,
}

/// A value that is being typed.
struct Edit {
    path: String,
    text: String,
    /// Whether typing replaces the whole text, as it does until the first key is pressed.
    is_fresh: bool,
    /// Whether the text is taken literally, and not parsed.
    is_plain: bool,
}

impl Inspector {
    pub(crate) fn new(is_read_only: bool, pointer: Option<(usize, Vec2)>) -> Self {
        Self {
            is_open: false,
            is_paused: false,
            pending_steps: 0,
            is_read_only,
            scene: MAIN_SCENE.into(),
            selected: None,
            unfolded: FxHashSet::default(),
            scroll: [0; 2],
            edit: None,
            error_message: String::new(),
            pointer,
        }
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Whether the next tick may run. While the game is paused, this uses up one pending step.
    pub(crate) fn allows_tick(&mut self) -> bool {
        if !self.is_paused {
            return true;
        }

        let has_step = self.pending_steps > 0;
        self.pending_steps = self.pending_steps.saturating_sub(1);
        has_step
    }

    /// Handles an input event, and returns whether the event was used up. Releases are never used up, so that nothing
    /// stays held in the game.
    pub(crate) fn input<S: Inspectable>(
        &mut self,
        event: &InputEvent,
        game: &mut GameIn<S>,
        windows: &[UVec2],
    ) -> bool {
        match (event, &mut self.edit) {
            (InputEvent::Key(Key::F4, true), _) => {
                self.is_open = !self.is_open;
                self.edit = None;
            }
            (InputEvent::Key(Key::F5, true), _) => self.toggle_pause(),
            (InputEvent::Key(Key::F6, true), _) => self.step(),
            (&InputEvent::MouseMoved(window, pixel), _) => {
                self.pointer = Some((window, pixel));
                return false;
            }
            (InputEvent::Key(Key::Escape, true), Some(_)) => self.cancel_edit(),
            (InputEvent::Key(Key::Enter | Key::NumpadEnter, true), Some(_)) => self.commit(game),
            (InputEvent::Key(Key::Backspace, true), Some(edit)) => {
                edit.text.pop();
                edit.is_fresh = false;
            }
            (InputEvent::Key(key, true), Some(edit)) => {
                edit.is_fresh &= !matches!(key, Key::Right | Key::End)
            }
            (InputEvent::Text(text), Some(edit)) => edit.type_in(text),
            (InputEvent::MouseButton(button, true), _) if self.is_open => {
                if *button == MouseButton::Left {
                    self.click(game, windows);
                }
            }
            (InputEvent::Wheel(notches), _) if self.is_open => {
                return self.turn_wheel(*notches, game, windows).is_some();
            }
            _ => return false,
        }
        true
    }

    fn toggle_pause(&mut self) {
        self.is_paused = !self.is_paused;
        self.pending_steps = 0;
    }

    fn step(&mut self) {
        self.is_paused = true;
        self.pending_steps += 1;
    }

    fn cancel_edit(&mut self) {
        self.edit = None;
        self.error_message.clear();
    }

    fn scene<'a, S: Inspectable>(&self, game: &'a GameIn<S>) -> &'a SceneIn<S> {
        game.scene_named(&self.scene).unwrap_or(&game.scene)
    }

    /// Returns the part of the panel that is under the mouse. The panel is in the first window.
    fn spot(&self, windows: &[UVec2]) -> Option<PanelSpot> {
        self.pointer
            .filter(|(window, _)| *window == 0)
            .and_then(|(_, pixel)| Panel::new(windows[0]).spot(pixel))
    }

    /// Scrolls the list under the mouse. Returns `None` if the mouse is not over the panel.
    fn turn_wheel<S: Inspectable>(
        &mut self,
        notches: f32,
        game: &GameIn<S>,
        windows: &[UVec2],
    ) -> Option<()> {
        let (list, length) = match self.spot(windows)? {
            PanelSpot::Node { .. } => (TREE, self.tree(self.scene(game)).count()),
            PanelSpot::Field { .. } => (FIELDS, self.fields(self.scene(game)).len()),
            _ => return Some(()),
        };

        let last = length.saturating_sub(Panel::new(windows[0]).rows[list]);
        self.scroll[list] =
            self.scroll[list].saturating_add_signed((-notches * ROWS_PER_NOTCH).round() as isize).min(last);
        Some(())
    }

    /// Handles a left click. Returns `None` if there turns out to be nothing to act on.
    fn click<S: Inspectable>(&mut self, game: &mut GameIn<S>, windows: &[UVec2]) -> Option<()> {
        self.cancel_edit();

        match self.spot(windows) {
            None => self.pick(game, windows)?,
            Some(PanelSpot::Pause) => self.toggle_pause(),
            Some(PanelSpot::Step) => self.step(),
            Some(PanelSpot::Note) => {}
            Some(PanelSpot::Node { row, column }) => {
                let (node, depth) = self
                    .tree(self.scene(game))
                    .nth(self.scroll[TREE] + row)
                    .map(|(node, depth)| (node.id(), depth))?;

                // A click on the arrow, or to its left, folds or unfolds the node.
                if column > rows::indent(depth) + 1 {
                    self.select(node);
                } else if !self.unfolded.remove(&node) {
                    self.unfolded.insert(node);
                }
            }
            Some(PanelSpot::Field { row, is_on_mark }) => {
                let Field::Property(path) =
                    self.fields(self.scene(game)).into_iter().nth(self.scroll[FIELDS] + row)?
                else {
                    return None;
                };
                let value = self.scene(game).property(self.selected?, &path).ok()?;

                match value {
                    _ if is_on_mark => {
                        _ = self.change(game, |scene, node| {
                            scene.revert(node, &path).map_err(|error| error.cause)
                        })
                    }
                    Value::Bool(is_on) => {
                        _ = self.change(game, |scene, node| {
                            scene.set_property(node, &path, !is_on).map_err(|error| error.cause)
                        })
                    }
                    Value::Text(text) => {
                        self.edit = Some(Edit { path, text, is_fresh: true, is_plain: true })
                    }
                    other => {
                        let text = rows::written(self.scene(game), self.selected?, other);
                        self.edit = Some(Edit { path, text, is_fresh: true, is_plain: false });
                    }
                }
            }
        }
        Some(())
    }

    /// Selects the topmost node under the mouse, or the next one down if a node there is already selected.
    fn pick<S: Inspectable>(&mut self, game: &GameIn<S>, windows: &[UVec2]) -> Option<()> {
        let (window, pixel) = self.pointer?;
        let (view, objects) = S::pick(
            game,
            pixel,
            RenderTarget { size: *windows.get(window)?, window, windows: windows.len() },
        )?;
        let name = &game.views[view].scene;
        let scene = game.scene_named(name)?;

        // A node may have several objects there.
        let mut seen = FxHashSet::default();
        let nodes = Vec::from_iter(
            objects.iter().filter_map(|&object| scene.node(object)).filter(|node| seen.insert(node.id())),
        );
        let after =
            nodes.iter().position(|node| Some(node.id()) == self.selected).map_or(0, |found| found + 1);
        let node = *nodes.get(after).or(nodes.first())?;

        self.scene = name.to_string();
        self.select(node.id());

        // Unfold the node's ancestors, and scroll its row to the middle of the tree.
        self.unfolded.extend(node.lineage().skip(1).map(|it| it.id()));
        let row = self.tree(scene).position(|(other, _)| other.id() == node.id())?;
        self.scroll[TREE] = row.saturating_sub(Panel::new(windows[0]).rows[TREE] / 2);
        Some(())
    }

    fn select(&mut self, node: NodeId) {
        self.selected = Some(node);
        self.scroll[FIELDS] = 0;
    }

    /// Sets the property that is being edited. Text that is refused stays in the field, to be corrected.
    fn commit<S: Inspectable>(&mut self, game: &mut GameIn<S>) {
        let Some(edit) = self.edit.take() else { return };

        // A color or a file need not be put in quotes.
        let value =
            edit.text.parse().ok().filter(|_| !edit.is_plain).unwrap_or_else(|| Value::from(&*edit.text));
        let has_worked = self.change(game, |scene, node| {
            let set = scene.set_property(node, &edit.path, value);
            set.or_else(|error| scene.set_property(node, &edit.path, &*edit.text).map_err(|_| error.cause))
        });

        self.edit = (!has_worked).then_some(Edit { is_fresh: true, ..edit });
    }

    /// Applies `change` to the selected node, unless the inspector is read-only. Returns whether the change was made.
    fn change<S: Inspectable>(
        &mut self,
        game: &mut GameIn<S>,
        change: impl FnOnce(&mut SceneIn<S>, NodeId) -> Result<(), String>,
    ) -> bool {
        let target =
            game.scene_named_mut(&self.scene).zip(self.selected).ok_or_else(|| "the node is gone".into());
        let result = match self.is_read_only {
            true => Err("nothing can be changed while recording or replaying".into()),
            false => target.and_then(|(scene, node)| change(scene, node)),
        };

        self.error_message = result.err().unwrap_or_default();
        self.error_message.is_empty()
    }
}

impl Edit {
    fn type_in(&mut self, text: &str) {
        for character in text.chars().filter(|it| !it.is_control()) {
            if mem::take(&mut self.is_fresh) {
                self.text.clear();
            }
            self.text.push(character);
        }
    }
}
