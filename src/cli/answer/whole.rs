//! The parts of an answer's text, in their order.

use super::{book, dosa, lines, opening};
use crate::analysis::{Answer, Finding, Summary, Threats};
use crate::cli::diagram;
use crate::game::{Game, Spot};

/// What is said before the search.
pub(in crate::cli) fn summary_text(game: &Game, summary: &Summary) -> Vec<String> {
    let mut text = vec![diagram::heading(game, summary.rule_assumed)];
    text.extend(summary.notes.iter().map(|note| format!("Note: {note}.")));
    text.extend(summary.opening.map(|opening| format!("Opening: {opening}")));
    for forbidden in &summary.forbidden {
        text.push(format!("Forbidden to black: {}, {}", forbidden.point, forbidden.reason));
    }
    text
}

/// What `analyze` and `book show` say of a finding, and of the book.
pub(in crate::cli) fn finding_text(game: &Game, answer: &Answer) -> Vec<String> {
    let mut text = Vec::new();
    text.extend(answer.summary.ending.map(|ending| format!("The game is over: {ending}.")));
    match &answer.finding {
        Finding::Lines(found) => {
            if let Some(tactics) = &found.tactics {
                text.extend(dosa::tactics_text(game, tactics));
            }
            text.extend(lines::lines_text(game, found));
        }
        Finding::Defences(found) => match &found.threats {
            Threats::Renju { threat, pass, method } => {
                text.push(lines::threat_text(threat, *pass, *method));
                text.extend(lines::defences_text(found, *method));
            }
            Threats::Dosa(tactics) => {
                text.extend(dosa::tactics_text(game, tactics));
                text.push(dosa::defences_text(found));
            }
        },
        Finding::Balance(found) => text.extend(opening::balance_text(game, found)),
        Finding::Opening(found) => text.extend(opening::preparation_text(game, found)),
        _ => {}
    }
    if let Some(report) = &answer.book {
        text.extend(book::book_text(game, report));
    }
    text
}

/// The signs that a finding puts on the board.
pub(in crate::cli) fn marks(answer: &Answer) -> Vec<(Spot, char)> {
    match &answer.finding {
        Finding::Defences(found) => lines::defence_marks(found),
        _ => {
            let moves = answer.book.iter().flat_map(|book| &book.moves);
            moves.filter_map(|known| Some((known.played.value.spot()?, '*'))).collect()
        }
    }
}
