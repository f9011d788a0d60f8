//! Chooses games as a match's report does: by engine, colour, result and ending.

use clap::{ArgGroup, Args, ValueEnum};

use crate::game::{Cause, Side};
use crate::record::GameRecord;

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
    pub fn passes(&self, record: &GameRecord) -> bool {
        Side::BOTH.into_iter().any(|side| self.passes_from(side, record)) && self.passes_ending(record)
    }

    /// The player who is asked for.
    pub fn name(&self) -> Option<&str> {
        self.engine.as_deref()
    }

    /// Whether `player` is asked for, as all are if nobody is named.
    pub fn wants(&self, player: &str) -> bool {
        self.name().is_none_or(|name| comparable(name) == comparable(player))
    }

    fn passes_from(&self, side: Side, record: &GameRecord) -> bool {
        let is_color = |color: Color| matches!(color, Color::White) == (side == Side::Second);
        self.wants(&record.players[side])
            && self.color.is_none_or(is_color)
            && self.result.is_none_or(|wanted| fate(record, side) == Some(wanted))
    }

    fn passes_ending(&self, record: &GameRecord) -> bool {
        let stated = record.result.map(|ending| ending.cause()).filter(|&cause| cause != Cause::Unstated);
        let cause = || stated.or_else(|| on_board(record).map(|ending| ending.cause()));
        match self.ending {
            None => true,
            Some(Ending::Forfeit) => cause().is_some_and(Cause::is_forfeit),
            Some(Ending::By(wanted)) => cause() == Some(wanted),
        }
    }
}

/// Names that differ only in case or in their spaces are the same.
fn comparable(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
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

impl Filter {
    pub fn is_given(&self) -> bool {
        self.engine.is_some() || self.color.is_some() || self.result.is_some() || self.ending.is_some()
    }
}
