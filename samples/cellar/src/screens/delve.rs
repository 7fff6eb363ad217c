//! The state in which the party explores both floors.

use fanlight::{
    Reply,
    prelude::*,
    ui::{PauseMenu, Reconnect},
};
use serde::{Deserialize, Serialize};

use super::ending::{Choice, Ending};
use crate::{
    SEATS,
    art::DARK,
    bots,
    controls::{BAG, USE},
    items::Item,
    panes::{self, Bag, Dialogue},
    quest::{Quest, SaveFailure, Stage},
    sounds,
    world::{self, CLASSES, FLOORS, Feature, Hero, Notice},
};

/// The key of the lobby's choice of hero.
pub(super) const HERO_CHOICE: &str = "hero";
/// Seconds for which a fallen hero lies before getting up at the floor's entrance.
const SECONDS_FALLEN: f32 = 2.0;

/// The slot that a delve is saved in.
pub(super) const AUTOSAVE: &str = "autosave";

const SECONDS_BETWEEN_AUTOSAVES: f64 = 30.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Delve {
    /// The bag or dialogue that each seat has open, if any.
    windows: [Option<Window>; SEATS],
    /// The bounds of both floors, within which the cameras stay.
    limits: Rect,
    /// The scene's time at the last autosave, in seconds.
    saved_at: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Window {
    Bag(Box<Bag>),
    Dialogue(Box<Dialogue>),
}

/// The reply of the pause menu's item that changes the split.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SwitchSplit;

impl State for Delve {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        let mut crypt = game.new_scene();
        self.limits = world::build(&mut game.scene, 0)?.union(world::build(&mut crypt, 1)?);
        game.load_scene(FLOORS[1], crypt);
        game.resources.insert(Quest::NEW);
        game.scene.resources.insert(Quest::NEW);

        game.layout = panes::layout();
        game.add_view(View::overlay(panes::draw_quest));
        game.open_seats(SEATS);
        game.on_join(add_hero);
        game.add_step(Phase::Input, bots::drive);
        Reconnect::watch(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        for (seat, window) in self.windows.iter_mut().enumerate() {
            let stays_open = match window {
                Some(Window::Bag(bag)) => bag.step(game),
                Some(Window::Dialogue(dialogue)) => dialogue.step(game),
                None => {
                    *window = act(game, seat);
                    true
                }
            };
            window.take_if(|_| !stays_open);
            world::hero_mut(game, seat).into_iter().for_each(|hero| hero.is_busy = window.is_some());
            revive(game, seat);
        }
        game.scenes_mut().for_each(world::spread_scent);

        if game.take_save_error().is_some() {
            game.scene.resources.insert(SaveFailure);
        }

        let quest = *game.resource::<Quest>();
        let has_progressed = game.scene.resources.insert(quest).is_some_and(|last| last.stage != quest.stage);
        if (0..SEATS).all(|seat| game.view_of(seat).is_none()) {
            game.pop_state();
        } else if quest.stage == Stage::Won || quest.lives == 0 {
            game.push_state(Ending::new());
        } else if game.players.who_pressed(Button::PAUSE).is_some() {
            // Every way out of a delve leads through the pause menu, or closes the window.
            autosave(game);
            let menu =
                PauseMenu::new().with_item("switch-split", SwitchSplit).with_item("leave", Choice::Leave);
            game.push_state(menu.with_drop_out());
        } else if has_progressed || game.scene.time() > self.saved_at + SECONDS_BETWEEN_AUTOSAVES {
            self.saved_at = game.scene.time();
            autosave(game);
        }
    }

    fn resume(&mut self, game: &mut Game, mut reply: Reply) {
        if let Some(SwitchSplit) = reply.take() {
            game.layout.has_fixed_dividers ^= true;
        }
        match reply.take() {
            Some(Choice::Again) => game.replace_state(Self::default()),
            Some(Choice::Leave) => game.pop_state(),
            None => {}
        }
    }
}

/// Saves the delve, if one is on top and a person is in it. Its summary is the quest.
pub(crate) fn autosave(game: &mut Game) {
    let has_people = game.players.people().next().is_some();
    if let Some(&quest) = game.scene.resources.get::<Quest>().filter(|_| has_people) {
        game.scene.resources.remove::<SaveFailure>();
        game.save_game(AUTOSAVE, &quest).unwrap_or_else(|error| game.fail(error));
    }
}

pub(crate) fn add_hero(game: &mut Game, seat: usize) {
    let limits = game.state::<Delve>().map(|delve| delve.limits).unwrap_or_default();
    let class = &CLASSES[game.lobby_choice(seat, HERO_CHOICE).unwrap_or(seat % CLASSES.len())];
    let position = world::entrance(&game.scene) + Vec2::X * 14.0 * (seat as f32 - 1.5);
    let hero = Hero::spawn(&mut game.scene, seat, class, position);
    game.destroy_on_leave(seat, hero);

    if !game.players.get(seat).is_bot() || game.players.people().next().is_none() {
        game.add_view(panes::view(seat, hero, limits));
    }
}

/// Applies a player's buttons for the bag and for using things, and returns the window that opens, if any.
fn act(game: &mut Game, seat: usize) -> Option<Window> {
    let me = world::find_hero(game, seat).filter(|me| me.hero.is_standing())?;
    let player = game.players.get(seat);
    if player.pressed(BAG) {
        return Some(Window::Bag(Bag::open(game, seat).into()));
    }

    let (handle, feature) = Feature::near(me.scene, me.position).filter(|_| player.pressed(USE))?;
    let (floor, hero, position) = (me.floor, me.handle, me.position);
    let stage = game.resource::<Quest>().stage;
    let (stage, notice) = match feature {
        Feature::Keeper if stage == Stage::Return => (Stage::Won, None),
        Feature::Keeper => return Some(Window::Dialogue(Dialogue::new(seat).into())),
        Feature::Stairs => {
            take_stairs(game, seat, hero, 1 - floor).unwrap_or_else(|error| game.fail(error));
            return None;
        }
        Feature::Gate if stage == Stage::OpenGate => (Stage::FindLantern, None),
        Feature::Gate => {
            world::hero_mut(game, seat)?.notice = (Notice::Locked, 2.0);
            return None;
        }
        Feature::Chest(item) => (gain(game, seat, item).unwrap_or(stage), Some(Notice::Found(item))),
    };

    game.resource_mut::<Quest>().stage = stage;
    if let Some(notice) = notice {
        world::hero_mut(game, seat)?.notice = (notice, 2.0);
    }
    let scene = game.scene_named_mut(FLOORS[floor])?;
    sounds::play(scene, position, |sounds| &sounds.chime);
    if feature != Feature::Keeper {
        Feature::open(scene, handle);
    }
    None
}

/// Puts a supply in a hero's bag. For a treasure, returns the stage that the quest has reached.
fn gain(game: &mut Game, seat: usize, item: Item) -> Option<Stage> {
    match item {
        Item::Key => return Some(Stage::OpenGate),
        Item::Lantern => return Some(Stage::Return),
        _ => world::hero_mut(game, seat)?.bag.push(item),
    }
    None
}

/// Moves a hero to the stairs of another floor. The hero's view follows by itself.
fn take_stairs(game: &mut Game, seat: usize, hero: Handle<Hero>, floor: usize) -> GameResult {
    let hero = game.move_to_scene(hero, FLOORS[floor])?.root();
    let scene = game.scene_named_mut(FLOORS[floor]).ok_or("a floor is not loaded")?;
    let stairs = scene.named("stairs").ok_or("a floor has no object called stairs")?.world_position();
    scene
        .node_mut(hero)
        .ok_or("the hero did not arrive")?
        .teleport(stairs + vec2(5.0 * seat as f32 - 7.5, 16.0));
    fade_in(game, seat);
    Ok(())
}

/// Has a hero who has lain long enough get up at the floor's entrance, at the cost of one of the party's lives.
fn revive(game: &mut Game, seat: usize) -> Option<()> {
    let me = world::find_hero(game, seat).filter(|me| me.hero.fallen_for > SECONDS_FALLEN)?;
    let (hero, entrance) = (me.handle, world::entrance(me.scene));
    let scene = game.scene_named_mut(FLOORS[me.floor])?;
    scene.get_mut(hero)?.revive();
    scene.node_mut(hero)?.teleport(entrance);

    let lives = &mut game.resource_mut::<Quest>().lives;
    *lives = lives.saturating_sub(1);
    fade_in(game, seat);
    Some(())
}

/// Cuts one player's pane to the hero's new place, and reveals it from the dark.
fn fade_in(game: &mut Game, seat: usize) {
    if let Some(view) = game.view_of(seat).and_then(|view| game.view_mut(view)) {
        view.cut();
        view.fade_to(DARK, 0.0);
        view.fade_to(Color::TRANSPARENT, 0.6);
    }
}
