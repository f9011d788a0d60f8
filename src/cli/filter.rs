//! Chooses games as a match's report does: by engine, colour, result and ending.

use clap::{ArgGroup, Args, ValueEnum};

use crate::game::{Cause, Side};
use crate::record::GameRecord;
use crate::store::Listed;

#[derive(Args, Default)]
#[command(group = ArgGroup::new("viewpoint").multiple(true))]
pub(super) struct Filter {
    /// Only the games of the engine or player with this name
    #[arg(long, alias = "player", value_name = "NAME", group = "viewpoint")]
    engine: Option<String>,
    /// Only those in which it had this colour. Without --engine, whose --result is meant
    #[arg(long, alias = "colour", value_enum, ignore_case = true, group = "viewpoint")]
    color: Option<Color>,
    /// Only those with this result for it
    #[arg(long, value_enum, ignore_case = true, requires_ifs = [("win", "viewpoint"), ("loss", "viewpoint")])]
    result: Option<Fate>,
    /// Only those that ended so, such as five, time or move-limit; `forfeit` is any fault
    #[arg(long, value_name = "CAUSE", value_parser = ending)]
    ending: Option<Ending>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Color {
    Black,
    Red,
    White,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Fate {
    Win,
    Draw,
    Loss,
}

#[derive(Clone, Copy)]
enum Ending {
    Forfeit,
    By(Cause),
}

fn ending(text: &str) -> Result<Ending, String> {
    match text.to_lowercase().as_str() {
        "forfeit" => Ok(Ending::Forfeit),
        name => name.parse::<Cause>().map(Ending::By).map_err(|error| error.to_string()),
    }
}

impl Filter {
    /// A broken game passes, so that it is named: it might have been one of those wanted.
    pub fn passes(&self, game: &Listed) -> bool {
        let Ok(record) = &game.record else { return true };
        Side::BOTH.into_iter().any(|side| self.passes_from(side, record))
            && self.passes_ending(game.cause, record)
    }

    fn passes_from(&self, side: Side, record: &GameRecord) -> bool {
        let is_color = |color: Color| matches!(color, Color::White) == (side == Side::Second);
        self.engine.as_ref().is_none_or(|name| record.players[side].to_lowercase() == name.to_lowercase())
            && self.color.is_none_or(is_color)
            && self.result.is_none_or(|wanted| fate(record, side) == Some(wanted))
    }

    fn passes_ending(&self, refereed: Option<Cause>, record: &GameRecord) -> bool {
        let cause = || refereed.or_else(|| on_board(record).map(|ending| ending.cause()));
        match self.ending {
            None => true,
            Some(Ending::Forfeit) => cause().is_some_and(Cause::is_forfeit),
            Some(Ending::By(wanted)) => cause() == Some(wanted),
        }
    }
}

fn on_board(record: &GameRecord) -> Option<crate::game::Ending> {
    record.replay(record.end()).ok()?.game.ending()
}

fn fate(record: &GameRecord, side: Side) -> Option<Fate> {
    let winner = record
        .result
        .as_ref()
        .map(|result| result.winner())
        .or_else(|| on_board(record).map(|ending| ending.winner()))?;
    Some(match winner {
        None => Fate::Draw,
        Some(winner) if winner == side => Fate::Win,
        Some(_) => Fate::Loss,
    })
}
