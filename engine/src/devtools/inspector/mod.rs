//! The inspector of the F3 overlay: a scene's tree, and the properties of one node.
//!
//! It takes its input before the game does, and acts between ticks.

mod paint;
mod rows;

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

const ROWS_A_NOTCH: f32 = 3.0;

pub(crate) struct Inspector {
    is_open: bool,
    is_paused: bool,
    /// Ticks that are to run although it is paused.
    steps: u32,
    /// A change would put a recording or a replay out of step.
    is_read_only: bool,
    /// The name of the scene that it shows.
    scene: String,
    selected: Option<NodeId>,
    unfolded: FxHashSet<NodeId>,
    /// The first rows that show, of the tree and of the properties.
    scroll: [usize; 2],
    edit: Option<Edit>,
    /// What has gone wrong last.
    note: String,
    /// A window, and a pixel of it.
    pointer: Option<(usize, Vec2)>,
}

/// A value that is being typed.
struct Edit {
    path: String,
    text: String,
    /// Until a key is pressed, typing replaces all of it.
    is_fresh: bool,
    /// Whether it is taken as it is, and not parsed.
    is_plain: bool,
}

impl Inspector {
    pub(crate) fn new(is_read_only: bool, pointer: Option<(usize, Vec2)>) -> Self {
        let (is_open, is_paused, steps, selected, unfolded, scroll, edit, note) = Default::default();
        Self {
            is_open,
            is_paused,
            steps,
            is_read_only,
            scene: MAIN_SCENE.into(),
            selected,
            unfolded,
            scroll,
            edit,
            note,
            pointer,
        }
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Whether the next tick may run.
    pub(crate) fn allows_tick(&mut self) -> bool {
        !self.is_paused || self.steps.checked_sub(1).map(|left| self.steps = left).is_some()
    }

    /// Says whether it has used the event. Releases are never used, so that nothing stays held in the game.
    pub(crate) fn input<S: Inspectable>(
        &mut self,
        event: &InputEvent,
        game: &mut GameIn<S>,
        windows: &[UVec2],
    ) -> bool {
        match (event, &mut self.edit) {
            (InputEvent::Key(Key::F4, true), _) => (self.is_open, self.edit) = (!self.is_open, None),
            (InputEvent::Key(Key::F5, true), _) => self.toggle_pause(),
            (InputEvent::Key(Key::F6, true), _) => self.step(),
            (&InputEvent::MouseMoved(window, pixel), _) => {
                self.pointer = Some((window, pixel));
                return false;
            }
            (InputEvent::Key(Key::Escape, true), Some(_)) => (self.edit, self.note) = (None, String::new()),
            (InputEvent::Key(Key::Enter | Key::NumpadEnter, true), Some(_)) => self.commit(game),
            (InputEvent::Key(Key::Backspace, true), Some(edit)) => {
                (_, edit.is_fresh) = (edit.text.pop(), false)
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
        (self.is_paused, self.steps) = (!self.is_paused, 0);
    }

    fn step(&mut self) {
        (self.is_paused, self.steps) = (true, self.steps + 1);
    }

    fn scene<'a, S: Inspectable>(&self, game: &'a GameIn<S>) -> &'a SceneIn<S> {
        game.scene_named(&self.scene).unwrap_or(&game.scene)
    }

    /// The panel is in the first window.
    fn spot(&self, windows: &[UVec2]) -> Option<PanelSpot> {
        self.pointer
            .filter(|(window, _)| *window == 0)
            .and_then(|(_, pixel)| Panel::new(windows[0]).spot(pixel))
    }

    fn turn_wheel<S: Inspectable>(
        &mut self,
        notches: f32,
        game: &GameIn<S>,
        windows: &[UVec2],
    ) -> Option<()> {
        let (list, length) = match self.spot(windows)? {
            PanelSpot::Node { .. } => (0, self.tree(self.scene(game)).count()),
            PanelSpot::Field { .. } => (1, self.fields(self.scene(game)).len()),
            _ => return Some(()),
        };
        let last = length.saturating_sub(Panel::new(windows[0]).rows[list]);
        self.scroll[list] =
            self.scroll[list].saturating_add_signed((-notches * ROWS_A_NOTCH).round() as isize).min(last);
        Some(())
    }

    fn click<S: Inspectable>(&mut self, game: &mut GameIn<S>, windows: &[UVec2]) -> Option<()> {
        (self.edit, self.note) = (None, String::new());
        match self.spot(windows) {
            None => self.pick(game, windows)?,
            Some(PanelSpot::Pause) => self.toggle_pause(),
            Some(PanelSpot::Step) => self.step(),
            Some(PanelSpot::Note) => {}
            Some(PanelSpot::Node { row, column }) => {
                let (node, depth) = self
                    .tree(self.scene(game))
                    .nth(self.scroll[0] + row)
                    .map(|(node, depth)| (node.id(), depth))?;
                if column > rows::indent(depth) + 1 {
                    self.select(node);
                } else if !self.unfolded.remove(&node) {
                    self.unfolded.insert(node);
                }
            }
            Some(PanelSpot::Field { row, is_on_mark }) => {
                let Field::Property(path) =
                    self.fields(self.scene(game)).into_iter().nth(self.scroll[1] + row)?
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

    /// Selects the topmost node under the pointer, or the next one down from that which is selected.
    fn pick<S: Inspectable>(&mut self, game: &GameIn<S>, windows: &[UVec2]) -> Option<()> {
        let (window, pixel) = self.pointer?;
        let (view, objects) = S::pick(
            game,
            pixel,
            RenderTarget { size: *windows.get(window)?, window, windows: windows.len() },
        )?;
        let name = &game.views[view].scene;
        let (scene, mut seen) = (game.scene_named(name)?, FxHashSet::default());
        let nodes = Vec::from_iter(
            objects.iter().filter_map(|&object| scene.node(object)).filter(|node| seen.insert(node.id())),
        );
        let after =
            nodes.iter().position(|node| Some(node.id()) == self.selected).map_or(0, |found| found + 1);
        let node = *nodes.get(after).or(nodes.first())?;
        self.scene = name.to_string();
        self.select(node.id());
        self.unfolded.extend(std::iter::successors(node.parent(), |it| it.parent()).map(|it| it.id()));
        let row = self.tree(scene).position(|(other, _)| other.id() == node.id())?;
        self.scroll[0] = row.saturating_sub(Panel::new(windows[0]).rows[0] / 2);
        Some(())
    }

    fn select(&mut self, node: NodeId) {
        (self.selected, self.scroll[1]) = (Some(node), 0);
    }

    /// What cannot be taken stays to be corrected.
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

    /// Says whether it has worked.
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
        self.note = result.err().unwrap_or_default();
        self.note.is_empty()
    }
}

impl Edit {
    fn type_in(&mut self, text: &str) {
        for character in text.chars().filter(|it| !it.is_control()) {
            if std::mem::take(&mut self.is_fresh) {
                self.text.clear();
            }
            self.text.push(character);
        }
    }
}
