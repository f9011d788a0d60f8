//! The languages of a DOSA game, and the words that its texts share.

use clap::ValueEnum;

use crate::analysis::{RaceLine, Rank, StoneCell};
use crate::game::{Game, Move, Side, Stone};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Language {
    #[value(name = "en", alias = "english")]
    English,
    #[value(name = "tr", alias = "turkish", alias = "türkçe")]
    Turkish,
}

/// Formats the first text in English, or the second in Turkish.
macro_rules! either {
    ($language:expr, $english:literal, $turkish:literal $(,)?) => {
        match $language {
            $crate::cli::language::Language::English => format!($english),
            $crate::cli::language::Language::Turkish => format!($turkish),
        }
    };
}
pub(super) use either;

impl Language {
    pub fn of_locale() -> Self {
        let is_turkish =
            sys_locale::get_locale().is_some_and(|locale| locale.split('-').next() == Some("tr"));
        if is_turkish { Self::Turkish } else { Self::English }
    }

    pub fn side(self, game: &Game, side: Side) -> &'static str {
        match (self, side) {
            (Self::English, _) => game.setup().side_name(side),
            (Self::Turkish, Side::First) => "kırmızı",
            (Self::Turkish, Side::Second) => "beyaz",
        }
    }

    pub fn moves(self, count: usize) -> String {
        let plural = if count == 1 { "" } else { "s" };
        either!(self, "{count} move{plural}", "{count} hamle")
    }

    pub fn lane(self, rank: Rank) -> String {
        match rank {
            Rank::Row(row) => either!(self, "{rank}", "{row}. satır"),
            Rank::Column(column) => either!(self, "{rank}", "{column} sütunu"),
        }
    }

    /// A move of the side to move, in DOSA with the number of its stone.
    pub fn turn(self, game: &Game, turn: Move) -> String {
        let name = game.name(turn);
        let Move::Step(from, _) = turn else {
            return if turn == Move::Pass { either!(self, "pass", "pas") } else { name };
        };
        match game.stones().into_iter().find(|stone| stone.spot == from) {
            Some(Stone { number: Some(number), .. }) => {
                either!(self, "{name} (stone {number})", "{name} ({number} numaralı taş)")
            }
            _ => name,
        }
    }

    /// The line that `side` is building, what it lacks, and what is in the way.
    pub fn project(self, game: &Game, side: Side) -> String {
        let name = sentence(self.side(game, side));
        let Some(project) = RaceLine::of(game, side) else {
            return either!(self, "{name} can complete no line.", "{name} hiçbir sırayı tamamlayamaz.");
        };
        let list = |stones: &[StoneCell], word: &dyn Fn(usize, String) -> String| {
            stones
                .iter()
                .map(|place| word(place.stone, place.cell.to_string()))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let lane = self.lane(project.rank);
        let moves = self.moves(project.moves);
        let steps =
            list(&project.steps, &|number, cell| either!(self, "{number} to {cell}", "{number} → {cell}"));
        let blockers =
            list(&project.blockers, &|number, cell| either!(self, "{number} on {cell}", "{number} ({cell})"));
        let other = self.side(game, !side);
        let obstacle = match blockers.is_empty() {
            true => either!(self, "Nothing blocks it.", "Engel yok."),
            false => either!(self, "It is blocked by {other}'s {blockers}.", "Engel: {other} {blockers}."),
        };
        either!(
            self,
            "{name} builds {lane}, and needs {moves}: {steps}. {obstacle}",
            "{name} için hedef {lane}, {moves} gerekiyor: {steps}. {obstacle}"
        )
    }
}

/// The names of the first few `moves`, and how many more there are.
pub(super) fn some_names(game: &Game, moves: &[Move]) -> String {
    const SHOWN: usize = 8;
    let names = game.names(&moves[..moves.len().min(SHOWN)]).join(" ");
    if moves.len() > SHOWN { format!("{names} (+{})", moves.len() - SHOWN) } else { names }
}

/// `text` as the start of a sentence.
pub(super) fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
