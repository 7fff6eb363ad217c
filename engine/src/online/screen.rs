//! The screen on which a player hosts or joins a match.

use fanlight_render::{Color, glam::vec2};

use super::meeting::{MOST_MACHINES, MeetingBoard, MeetingRequest, MeetingStage};
use crate::{
    base::error::GameResult,
    game::{GameIn, State},
    input::{devices::Key, players::Button},
    spatial::space::Space,
    ui::{Change, Menu, Response, Widget},
};

const LONGEST_ADDRESS: usize = 100;
const LONGEST_CODE: usize = 40;

/// The screen on which a player hosts a match or joins one. It lists the games on the local network while it is open.
///
/// Offer the screen where [`can_go_online`](GameIn::can_go_online) is true. Once all the machines are present, the game
/// ends as if its window had been closed, and the match starts from a new run of its setup.
///
/// ```
/// use fanlight::{online::OnlineScreen, prelude::*};
///
/// fn offer_online(game: &mut Game) {
///     if game.can_go_online() && game.scene.keyboard().pressed(Key::O) {
///         game.push_state(OnlineScreen::new());
///     }
/// }
/// ```
#[derive(Clone, Debug)]
pub struct OnlineScreen {
    menu: Menu<Item>,
    is_on_host_tab: bool,
    address: String,
    code: String,
    machines: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Item {
    Tabs,
    Nearby,
    Address,
    Code,
    Join,
    Machines,
    Host,
    Back,
}

impl OnlineScreen {
    /// Creates the screen, open at its page for joining.
    pub fn new() -> Self {
        Self {
            menu: Menu::for_everyone(),
            is_on_host_tab: false,
            address: String::new(),
            code: String::new(),
            machines: 2,
        }
    }

    fn show<S: Space>(&mut self, game: &mut GameIn<S>) -> Vec<Response<Item>> {
        let blank = MeetingBoard::default();
        let board = game.lasting.get::<MeetingBoard>().unwrap_or(&blank);
        let words = game.translator();
        let theme = game.theme();

        let title = Widget::label(words.text("online-title")).with_text_scale(1.8);
        let mut rows = vec![title.with_min_size(vec2(24.0, 2.4) * theme.text_size)];
        rows.extend(if board.is_idle() { self.choices(game, board) } else { progress(game, &board.stage) });
        rows.extend(
            board
                .describe_problem(words)
                .map(|text| Widget::label(text).with_color(theme.accent).with_wrap(24.0 * theme.text_size)),
        );

        if game.players.people().next().is_none() {
            rows.push(Widget::label(game.invitation()).with_color(theme.faint_text));
        }
        rows.push(Widget::button(
            Item::Back,
            words.text(if board.is_idle() { "online-back" } else { "online-cancel" }),
        ));
        self.menu.show(game, Widget::column(rows).in_panel())
    }

    /// Returns the tabs, and the rows of the one that is open.
    fn choices<S: Space>(&self, game: &GameIn<S>, board: &MeetingBoard) -> Vec<Widget<Item>> {
        let words = game.translator();
        let titles = ["online-join-tab", "online-host-tab"].map(|id| words.text(id));
        let tabs = Widget::tabs(Item::Tabs, titles, self.is_on_host_tab.into());
        if self.is_on_host_tab {
            let chosen = usize::from(self.machines) - 2;
            let machines =
                Widget::choice(Item::Machines, words.text("online-machines"), 2..=MOST_MACHINES, chosen);
            return vec![tabs, machines, Widget::button(Item::Host, words.text("online-host"))];
        }

        let listings = board.nearby.iter().map(|(address, listing)| {
            let [present, machines] = [listing.present, listing.machines].map(|count| count.to_string());
            let variables = [
                ("name", listing.name.clone()),
                ("address", address.clone()),
                ("present", present),
                ("machines", machines),
            ];
            words.text_with("online-listing", variables)
        });
        let nearby = match board.nearby.is_empty() {
            true => Widget::label(words.text("online-none-nearby")).with_color(game.theme().faint_text),
            false => Widget::list(Item::Nearby, listings, 3),
        };
        let is_incomplete = self.address.trim().is_empty() || self.code.trim().is_empty();
        vec![
            tabs,
            nearby,
            Widget::text_field(Item::Address, words.text("online-address"), &self.address, LONGEST_ADDRESS),
            Widget::text_field(Item::Code, words.text("online-code"), &self.code, LONGEST_CODE),
            Widget::button(Item::Join, words.text("online-join")).disabled_if(is_incomplete),
        ]
    }

    /// Applies what a player has done, and returns the request that it makes, if any.
    fn respond<S: Space>(
        &mut self,
        game: &mut GameIn<S>,
        Response { seat, id, change }: Response<Item>,
    ) -> Option<MeetingRequest> {
        let text = self.menu.text(id).unwrap_or_default().to_owned();
        match (id, change) {
            (Item::Tabs, Change::Picked(tab)) => self.is_on_host_tab = tab == 1,
            (Item::Machines, Change::Picked(index)) => self.machines = index as u8 + 2,
            (Item::Nearby, Change::Picked(index)) => {
                self.address.clone_from(&board(game).nearby.get(index)?.0);
                self.menu.set_focus(seat, Item::Code);
            }
            (Item::Address, _) => self.address = text,
            (Item::Code, _) => self.code = text,
            (Item::Join, _) => {
                return Some(MeetingRequest::Join { address: self.address.clone(), code: self.code.clone() });
            }
            (Item::Host, _) => {
                let name = game.players.get(seat).name().into();
                return Some(MeetingRequest::Host {
                    address: String::new(),
                    machines: self.machines,
                    code: None,
                    name,
                });
            }
            _ => {}
        }
        None
    }
}

/// Returns the rows that say how hosting or joining is going.
fn progress<S: Space>(game: &GameIn<S>, stage: &MeetingStage) -> Vec<Widget<Item>> {
    let words = game.translator();
    let count = |present: u8, machines: u8| {
        let counts = [("present", usize::from(present)), ("machines", machines.into())];
        Widget::label(words.text_with("online-waiting", counts))
    };
    match stage {
        MeetingStage::Hosting { address, code, present, machines } => vec![
            Widget::label(words.text_with("online-own-address", [("address", address.as_str())]))
                .with_text_scale(1.3),
            Widget::label(words.text_with("online-own-code", [("code", code.as_str())])).with_text_scale(1.3),
            count(*present, *machines),
        ],
        MeetingStage::Waiting { present, machines } => vec![count(*present, *machines)],
        _ => vec![Widget::label(words.text("online-connecting"))],
    }
}

fn board<S: Space>(game: &mut GameIn<S>) -> &mut MeetingBoard {
    game.lasting.get_or_default()
}

impl Default for OnlineScreen {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Space> State<S> for OnlineScreen {
    fn enter(&mut self, game: &mut GameIn<S>) -> GameResult {
        // Someone must be able to use the screen.
        let is_deserted = game.players.people().next().is_none();
        game.open_seats(is_deserted.into());
        self.menu = Menu::for_everyone().with_backdrop(Color { a: u8::MAX, ..game.theme().backdrop });
        self.show(game);
        Ok(())
    }

    fn step(&mut self, game: &mut GameIn<S>) {
        let is_editing = game.players.people().any(|player| self.menu.is_editing(player.seat()));
        let responses = self.show(game);
        let backs_out = responses.iter().any(|response| response.id == Item::Back)
            || game.players.who_pressed(Button::BACK).is_some()
            || (game.scene.keyboard().pressed(Key::Escape) && !is_editing);
        let request =
            responses.into_iter().fold(None, |earlier, response| self.respond(game, response).or(earlier));

        let board = board(game);
        if backs_out && board.is_idle() {
            game.pop_state();
        } else if backs_out {
            board.request = Some(MeetingRequest::Browse);
        } else {
            let browse = (board.stage == MeetingStage::Closed).then_some(MeetingRequest::Browse);
            board.request = request.or(board.request.take()).or(browse);
        }
    }

    fn exit(&mut self, game: &mut GameIn<S>) {
        *board(game) = MeetingBoard::default();
        board(game).request = Some(MeetingRequest::Close);
    }
}
