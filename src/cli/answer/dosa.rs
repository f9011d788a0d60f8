//! What is said about a DOSA position, beside its lines.

use crate::analysis::{Defences, Status, Tactics};
use crate::cli::language::{Language, sentence, some_names};
use crate::game::{Game, Move, Named, Side, spaced};

const ENGLISH: Language = Language::English;

fn win_text(game: &Game, line: &[Named<Move>]) -> String {
    match line {
        [last] => format!("finish with {}", ENGLISH.describe_move(game, last.value)),
        _ => format!("win by force in {}: {}", ENGLISH.moves(line.len().div_ceil(2)), spaced(line)),
    }
}

/// Each side's line, a short win, and the opponent's threat with its answers.
pub(super) fn tactics_text(game: &Game, tactics: &Tactics) -> Vec<String> {
    let mut text = Vec::from(Side::BOTH.map(|side| ENGLISH.race_line(game, side)));
    if let Some(win) = &tactics.win {
        text.push(format!("{} can {}.", sentence(game.mover_name()), win_text(game, win)));
    }
    if !tactics.threat.is_empty() {
        let other = sentence(game.setup().side_name(!game.to_move()));
        text.push(format!("{other} threatens to {}.", win_text(game, &tactics.threat)));
    }
    if let Some(answers) = &tactics.answers {
        let answers: Vec<Move> = answers.iter().map(|answer| answer.value).collect();
        text.push(match answers[..] {
            [] => "No move meets the threat.".into(),
            [only] => format!("Only {} meets the threat.", ENGLISH.describe_move(game, only)),
            _ => format!("{} moves meet the threat: {}", answers.len(), some_names(game, &answers)),
        });
    }
    text
}

pub(super) fn defences_text(found: &Defences) -> String {
    let legal = found.defences.len();
    let holding = found.with_status(Status::Holding);
    if !found.with_status(Status::Unknown).is_empty() {
        "There was no time to try every move.".into()
    } else if holding.len() == legal {
        format!("None of the {legal} moves allows a short win.")
    } else {
        format!("{} of {legal} moves hold: {}", holding.len(), spaced(&holding))
    }
}
