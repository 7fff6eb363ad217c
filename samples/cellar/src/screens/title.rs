//! The title screen, and the lobby in which players choose their heroes and enter their names.

use fanlight::{
    Player, Reply, SavedGameError, Translator,
    prelude::*,
    ui::{Change, Lobby, LobbyChoice, Menu, Response, Widget},
};
use serde::{Deserialize, Serialize};

use super::delve::{AUTOSAVE, Delve, HERO_CHOICE};
use crate::{
    SEATS,
    art::{Art, DARK, GOLD, Picture},
    quest::Quest,
    world::{self, CLASSES},
};

const LONGEST_NAME: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Item {
    Continue,
    Play,
    Language,
    Quit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Title {
    menu: Menu<Item>,
    offer: Offer,
}

/// The saved delve that the title offers to go on with.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Offer {
    Nothing,
    /// The autosave, with its quest.
    Newest(Option<Quest>),
    /// The copy before the autosave, which cannot be loaded.
    Previous,
    /// Neither copy can be loaded.
    Unusable,
}

impl Offer {
    fn find(game: &mut Game) -> Self {
        match game.saved_games().first() {
            None => Self::Nothing,
            Some(Ok(save)) => Self::Newest(save.summary()),
            Some(Err(error)) => Self::after(error),
        }
    }

    fn after(error: &SavedGameError) -> Self {
        log::warn!("{error}");
        if error.has_previous_copy { Self::Previous } else { Self::Unusable }
    }

    /// Returns the button that continues the delve, and a note about it.
    fn widgets(self, words: &Translator) -> Vec<Widget<Item>> {
        let button = |id| Widget::button(Item::Continue, words.text(id));
        let note = |id| Widget::label(words.text(id)).with_text_scale(0.7).with_color(GOLD);
        match self {
            Self::Nothing => Vec::new(),
            Self::Newest(quest) => {
                [button("continue")].into_iter().chain(quest.map(|it| note(it.stage.message()))).collect()
            }
            Self::Previous => vec![button("continue-previous"), note("save-unusable")],
            Self::Unusable => vec![note("save-unusable")],
        }
    }
}

impl Title {
    pub(crate) fn new() -> Self {
        Self { menu: Menu::for_everyone().with_backdrop(DARK.faded(0.45)), offer: Offer::Nothing }
    }

    fn show(&mut self, game: &mut Game) -> Vec<Response<Item>> {
        let words = game.translator();
        let language = game.languages().position(|(tag, _)| tag == words.language()).unwrap_or(0);
        let lower = match game.players.people().next() {
            None => Widget::label(game.invitation()).with_color(GOLD),
            Some(_) => Widget::column(self.offer.widgets(words).into_iter().chain([
                Widget::button(Item::Play, words.text("play")),
                Widget::choice(
                    Item::Language,
                    words.text("ui-language"),
                    game.languages().map(|it| it.1),
                    language,
                ),
                Widget::button(Item::Quit, words.text("quit")),
            ])),
        };

        let rows =
            [heading(game, 4.5), Widget::label(words.text("tagline")).with_text_scale(1.3), lower.in_panel()];
        self.menu.show(game, Widget::column(rows).with_gap(14.0))
    }
}

fn heading<Id>(game: &Game, scale: f32) -> Widget<Id> {
    let lantern = game.scene.resource::<Art>().icon(Picture::Lantern).scaled(0.8);
    let title = RichText::from(lantern.clone()).with(game.translator().text("title")).with(lantern);
    Widget::rich_text(title).with_color(GOLD).with_text_scale(scale)
}

/// Shows the first rooms of the cellar behind a menu.
pub(crate) fn scenery(game: &mut Game) -> GameResult {
    world::build(&mut game.scene, 0)?;
    let mut view = View::default().with_rig(Rig::default().with_scaling(Scaling::Whole(vec2(320.0, 180.0))));
    view.camera.center = vec2(200.0, 110.0);
    game.add_view(view.with_background(DARK));
    Ok(())
}

fn lobby(game: &Game) -> Lobby {
    let words = game.translator();
    let heroes =
        LobbyChoice::new(HERO_CHOICE, words.text("hero"), CLASSES.iter().map(|class| words.text(class.name)));

    Lobby::new(words.text("title"), SEATS, start)
        .with_header(heading(game, 2.2))
        .with_scenery(scenery)
        .with_choice(heroes.exclusive())
        .with_name_entry(LONGEST_NAME)
        .with_portrait(portrait)
        .closing_when_empty()
}

pub(crate) fn portrait(game: &Game, seat: usize) -> Widget {
    let class = &CLASSES[game.lobby_choice(seat, HERO_CHOICE).unwrap_or(0)];
    Widget::sprite(game.scene.resource::<Art>().frame(class.picture)).with_min_size(Vec2::splat(48.0))
}

/// Starts a new delve, in place of the lobby.
pub(crate) fn start(game: &mut Game) {
    game.fading(DARK, 0.5).replace_state(Delve::default());
}

impl State for Title {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        game.open_seats(SEATS);
        scenery(game)?;
        self.offer = Offer::find(game);
        self.show(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        match self.show(game).first().map(|response| (response.id, response.change)) {
            Some((_, Change::Picked(index))) => {
                let tag = game.languages().nth(index).map(|(tag, _)| tag.to_owned()).unwrap_or_default();
                game.set_language(&tag).unwrap_or_else(|error| game.fail(error));
            }
            Some((Item::Continue, _)) => {
                game.fading(DARK, 0.5);
                let loaded = match self.offer {
                    Offer::Previous => game.load_previous_game(AUTOSAVE),
                    _ => game.load_game(AUTOSAVE),
                };
                self.offer = loaded.map_or_else(|error| Offer::after(&error), |()| self.offer);
            }
            Some((Item::Play, _)) => {
                let lobby = lobby(game);
                game.fading(DARK, 0.3).push_state(lobby);
            }
            Some(_) => game.quit(),
            None => {}
        }
    }

    fn resume(&mut self, game: &mut Game, _: Reply) {
        for seat in Vec::from_iter(game.players.iter().filter(|player| player.is_bot()).map(Player::seat)) {
            game.players.leave(seat);
        }
        self.offer = Offer::find(game);
        self.show(game);
    }
}
