//! What a book knows about a position, as tables.

use crate::analysis::{BookEntry, BookGame, BookMove, BookReport, GameCounts, Games};
use crate::cli::columns::columns;
use crate::game::Game;
use crate::text::{excerpt, one_line};

const COMMENT_SHOWN: usize = 50;
const NAME_SHOWN: usize = 30;

fn effort(entry: &BookEntry) -> String {
    let parts = [
        entry.basis.map(|basis| basis.to_string()),
        entry.backed_up.then(|| "backed up".into()),
        (entry.depth > 0).then(|| format!("depth {}", entry.depth)),
        (entry.nodes > 0).then(|| format!("{} nodes", entry.nodes)),
        entry.overruled.map(|other| format!("in conflict with \"{}\"", other.with_basis())),
    ];
    parts.into_iter().flatten().collect::<Vec<String>>().join(", ")
}

fn games(counts: GameCounts) -> Option<String> {
    (counts != GameCounts::default()).then(|| format!("{}-{}-{}", counts.black, counts.drawn, counts.white))
}

fn cells(known: &BookMove) -> Vec<String> {
    let entry = &known.entry;
    let mark = entry.mark.as_deref().or(known.only_label.then_some("a label"));
    vec![
        mark.map_or(known.played.to_string(), |mark| format!("{} ({mark})", known.played)),
        entry.value.map(|value| value.to_string()).unwrap_or_default(),
        effort(entry),
        games(entry.games).unwrap_or_default(),
        excerpt(&one_line(&known.label), COMMENT_SHOWN),
        excerpt(&one_line(&entry.comment), COMMENT_SHOWN),
    ]
}

fn table(side: &str, moves: &[BookMove]) -> Vec<String> {
    let heading = ["Book move", &format!("For {side}"), "Rests on", "Games", "Label", "Comment"];
    columns(&Vec::from_iter([heading.map(String::from).to_vec()].into_iter().chain(moves.iter().map(cells))))
}

fn game_cells(game: &BookGame) -> Vec<String> {
    let text = |text: &str| excerpt(&one_line(text), NAME_SHOWN);
    vec![
        game.number.to_string(),
        text(&game.date),
        text(&game.black),
        text(&game.white),
        game.result.map(|result| result.to_string()).unwrap_or_default(),
        game.moves.len().to_string(),
        game.opening.map(|opening| opening.code()).unwrap_or_default(),
        game.next.map(|next| next.to_string()).unwrap_or_default(),
        excerpt(&one_line(&game.event), COMMENT_SHOWN),
    ]
}

/// So many games were `skipped` before those that are listed.
pub(in crate::cli) fn games_text(found: &Games, skipped: usize) -> Vec<String> {
    let heading = ["Game", "Date", "Black", "White", "Result", "Moves", "Opening", "Next", "Event"];
    let rows = [heading.map(String::from).to_vec()].into_iter().chain(found.games.iter().map(game_cells));
    let mut text = if found.games.is_empty() { Vec::new() } else { columns(&Vec::from_iter(rows)) };
    let GameCounts { black, drawn, white } = found.results;
    text.push(match found.total {
        0 => "The book has no such game.".into(),
        total => {
            let noun = if total == 1 { "game" } else { "games" };
            format!("{total} {noun}: black won {black}, white won {white}, and {drawn} drawn.")
        }
    });
    let seen = skipped + found.games.len();
    if seen < found.total {
        text.push(format!(
            "{} more follow; --skip {seen} lists the next, and --limit lists more at once.",
            found.total - seen
        ));
    }
    text
}

pub(super) fn book_text(game: &Game, report: &BookReport) -> Vec<String> {
    let side = game.mover_name();
    let mut text = Vec::new();
    if let Some(here) = &report.position {
        if let Some(value) = here.value {
            let effort = effort(here);
            let effort = if effort.is_empty() { effort } else { format!(" ({effort})") };
            text.push(format!("In the book, for {side}: {value}{effort}"));
        }
        text.extend(games(here.games).map(|games| format!("Games (black won-drawn-white won): {games}")));
        text.extend(here.comment.lines().map(|line| format!("  | {line}")));
    }
    if !report.moves.is_empty() {
        text.extend(table(side, &report.moves));
    } else if report.position.is_some() {
        text.push("The book has no move here.".into());
    } else {
        text.push("The book does not have this position.".into());
    }
    text.extend(report.choice.map(|choice| format!("The move from the book: {choice}")));
    text
}
