//! What a book knows about a position, as a table.

use console::{Alignment, measure_text_width, pad_str};

use crate::analysis::{BookEntry, BookMove, BookReport, GameCounts};
use crate::game::Game;
use crate::text::{excerpt, one_line};

const COMMENT_SHOWN: usize = 50;
const COLUMNS: usize = 6;

fn effort(entry: &BookEntry) -> String {
    let parts = [
        entry.proved.map(|_| "proved".into()),
        entry.backed_up.then(|| "backed up".into()),
        (entry.depth > 0).then(|| format!("depth {}", entry.depth)),
        (entry.nodes > 0).then(|| format!("{} nodes", entry.nodes)),
    ];
    parts.into_iter().flatten().collect::<Vec<String>>().join(", ")
}

fn games(counts: GameCounts) -> Option<String> {
    (counts != GameCounts::default()).then(|| format!("{}-{}-{}", counts.black, counts.drawn, counts.white))
}

fn cells(known: &BookMove) -> [String; COLUMNS] {
    let entry = &known.entry;
    let mark = entry.mark.as_deref().or(known.only_label.then_some("a label"));
    [
        mark.map_or(known.played.to_string(), |mark| format!("{} ({mark})", known.played)),
        entry.value.map(|value| value.to_string()).unwrap_or_default(),
        effort(entry),
        games(entry.games).unwrap_or_default(),
        excerpt(&one_line(&known.label), COMMENT_SHOWN),
        excerpt(&one_line(&entry.comment), COMMENT_SHOWN),
    ]
}

/// A column in which no move has anything is left out.
fn table(side: &str, moves: &[BookMove]) -> Vec<String> {
    let heading =
        ["Book move", &format!("For {side}"), "Effort", "Games", "Label", "Comment"].map(String::from);
    let rows: Vec<[String; COLUMNS]> = std::iter::once(heading).chain(moves.iter().map(cells)).collect();
    let mut lines = vec![String::new(); rows.len()];
    for column in (0..COLUMNS).filter(|&column| rows[1..].iter().any(|row| !row[column].is_empty())) {
        let width = rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
        for (line, row) in lines.iter_mut().zip(&rows) {
            *line += &pad_str(&row[column], width + 2, Alignment::Left, None);
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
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
