//! The screen that shows a match's ranking, or the high scores.

use fanlight::{
    prelude::*,
    ui::{Menu, Reconnect, Widget},
};
use linesweeper_rules::Score;
use serde::{Deserialize, Serialize};

use crate::{high_scores::HighScores, style};

/// Ticks after which the screen closes by itself, if there are no people to choose.
const TIMEOUT: u32 = 300;
/// The width of the column of names, in characters. A longer name, from a file that someone has edited, is cut.
const NAME_WIDTH: usize = 10;

/// Whether to play again: the choice that [`Results`] or the pause menu returns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Again(pub(crate) bool);

/// A player's row in the results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub(crate) name: String,
    pub(crate) color: Color,
    pub(crate) score: Score,
    pub(crate) wins: u32,
}

/// The state that shows the ranking after a versus match, and otherwise the high scores.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Results {
    menu: Menu<Again>,
    /// The players of the match, best first.
    standings: Vec<Standing>,
    has_winner: bool,
    /// The choice that is made if there are no people.
    unattended: Again,
    ticks: u32,
}

impl Results {
    pub(crate) fn new(standings: Vec<Standing>, has_winner: bool, unattended: Again) -> Self {
        Self {
            menu: Menu::for_everyone().with_backdrop(style::theme().backdrop),
            standings,
            has_winner,
            unattended,
            ticks: 0,
        }
    }

    /// Creates the screen of high scores that the title opens, with no match before it.
    pub(crate) fn high_scores() -> Self {
        Self::new(Vec::new(), false, Again(false))
    }

    fn ranking(&self) -> Vec<Widget<Again>> {
        let Standing { name, color, .. } = &self.standings[0];
        let (verdict, color) =
            if self.has_winner { (format!("{name} wins!"), *color) } else { ("A draw".into(), style::TEXT) };
        let mut rows = vec![
            Widget::label(verdict).with_text_scale(2.0).with_color(color),
            line(["", "", "points", "lines", "wins"].map(String::from), style::FAINT),
        ];

        for (Standing { name, color, score, wins }, place) in self.standings.iter().zip(1..) {
            let columns = [
                format!("{place}."),
                name.clone(),
                score.points.to_string(),
                score.lines.to_string(),
                wins.to_string(),
            ];
            rows.push(line(columns, *color));
        }
        rows
    }

    fn table(&self, scores: &HighScores) -> Vec<Widget<Again>> {
        let mut rows = vec![Widget::label("High scores").with_text_scale(1.8).with_color(style::GOLD)];
        if let Some(standing) = self.standings.first() {
            rows.push(Widget::label(format!("This game: {} points", standing.score.points)));
        }

        rows.push(line(["", "", "points", "lines", "level"].map(String::from), style::FAINT));
        for (place, entry) in scores.entries.iter().enumerate() {
            let name = entry.name.chars().filter(|it| !it.is_control()).take(NAME_WIDTH).collect();
            let [points, lines, level] =
                [entry.points, entry.lines.into(), (entry.lines / 10 + 1).into()].map(|it| it.to_string());
            let color = if scores.newest == Some(place) { style::GOLD } else { style::TEXT };
            rows.push(line([format!("{}.", place + 1), name, points, lines, level], color));
        }

        if scores.entries.is_empty() {
            rows.push(Widget::label("None yet"));
        }
        if scores.has_failed {
            rows.push(Widget::label("scores.ron cannot be used: see the log").with_color(style::DANGER));
        }
        rows
    }
}

/// Returns one row of a table.
fn line(cells: [String; 5], color: Color) -> Widget<Again> {
    // Each column's width, and 0 to align it left or 1 to align it right.
    let columns = [(24.0, 1.0), (130.0, 0.0), (70.0, 1.0), (48.0, 1.0), (48.0, 1.0)];
    let cell = |(text, (width, side))| {
        Widget::label(text).with_color(color).with_min_size(vec2(width, 0.0)).anchored(vec2(side, 0.5))
    };
    Widget::row(cells.into_iter().zip(columns).map(cell))
}

impl State for Results {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        Reconnect::watch(game);
        self.step(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        let rows = if self.standings.len() > 1 { self.ranking() } else { self.table(game.resource()) };
        let again = (!self.standings.is_empty()).then(|| Widget::button(Again(true), "Play again"));
        let buttons =
            Widget::row(again.into_iter().chain([Widget::button(Again(false), "Back to the title")]));
        let widget = Widget::column([Widget::column(rows).with_gap(3.0), buttons]).with_gap(12.0).in_panel();

        self.ticks += 1;
        let has_timed_out = self.ticks > TIMEOUT && game.players.people().next().is_none();
        let chosen = self.menu.show(game, widget).first().map(|response| response.id);
        let backs_out =
            [Button::BACK, Button::PAUSE].iter().any(|&it| game.players.who_pressed(it).is_some());
        let chosen = chosen.or((backs_out && self.standings.is_empty()).then_some(Again(false)));
        if let Some(again) = chosen.or(has_timed_out.then_some(self.unattended)) {
            game.pop_state_with(again);
        }
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
