//! `stoneline book show`

use clap::Args;

use super::BookFile;
use crate::analysis::Preparation;
use crate::analysis::known::{AVOID, BEST, Facts, KnownMove, Page};
use crate::api::results;
use crate::book::{Book, Stones};
use crate::cli::analyze::{Findings, opening};
use crate::cli::diagram;
use crate::cli::output::{json_line, printable, say};
use crate::cli::position::PositionOptions;
use crate::game::Game;
use crate::text::{excerpt, one_line};

const COMMENT_SHOWN: usize = 50;

/// List a position's moves with all that the book knows of them
#[derive(Args)]
pub(in crate::cli) struct Show {
    #[command(flatten)]
    file: BookFile,
    #[command(flatten)]
    position: PositionOptions,
}

fn effort(facts: &Facts) -> String {
    let parts = [
        facts.value.and_then(|value| value.proved()).map(|_| "proved".into()),
        facts.is_backed_up.then(|| "backed up".into()),
        (facts.depth > 0).then(|| format!("depth {}", facts.depth)),
        (facts.nodes > 0).then(|| format!("{} nodes", facts.nodes)),
    ];
    parts.into_iter().flatten().collect::<Vec<String>>().join(", ")
}

fn games([black, drawn, white]: [u32; 3]) -> String {
    if black + drawn + white == 0 { String::new() } else { format!("{black}-{drawn}-{white}") }
}

fn cells(game: &Game, known: &KnownMove) -> [String; 6] {
    let facts = known.facts.clone().unwrap_or_default();
    let mark = match facts.mark {
        Some(BEST) => " (best)".into(),
        Some(AVOID) => " (avoid)".into(),
        Some(other) => format!(" ({})", char::from(other)),
        None if known.facts.is_none() => " (a label)".into(),
        None => String::new(),
    };
    [
        game.name(known.turn) + &mark,
        facts.value.map(|value| value.to_string()).unwrap_or_default(),
        effort(&facts),
        games(facts.games),
        excerpt(&one_line(&known.label), COMMENT_SHOWN),
        excerpt(&one_line(&facts.comment), COMMENT_SHOWN),
    ]
}

pub(in crate::cli) fn text(game: &Game, page: &Page) -> Vec<String> {
    let side = game.mover_name();
    let mut lines = Vec::new();
    if let Some(here) = &page.here {
        let how = Some(effort(here))
            .filter(|how| !how.is_empty())
            .map(|how| format!(" ({how})"))
            .unwrap_or_default();
        lines.extend(here.value.map(|value| format!("In the book, for {side}: {value}{how}")));
        lines.extend(
            (here.games != [0; 3])
                .then(|| format!("Games (black won-drawn-white won): {}", games(here.games))),
        );
        lines.extend(here.comment.lines().map(|line| format!("  | {line}")));
    }
    let mut rows: Vec<[String; 6]> =
        page.moves.iter().filter(|known| !known.is_twin).map(|known| cells(game, known)).collect();
    if rows.is_empty() {
        lines.push(
            if page.here.is_some() {
                "The book has no move here."
            } else {
                "The book does not have this position."
            }
            .into(),
        );
        return lines;
    }
    let used: Vec<usize> = (0..6).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
    rows.insert(
        0,
        ["Book move", &format!("For {side}"), "Effort", "Games", "Label", "Comment"].map(String::from),
    );
    let width =
        |column: usize| rows.iter().map(|row| console::measure_text_width(&row[column])).max().unwrap_or(0);
    let line = |row: &[String; 6]| {
        let cell = |&column: &usize| {
            console::pad_str(&row[column], width(column) + 2, console::Alignment::Left, None).into_owned()
        };
        used.iter().map(cell).collect::<String>().trim_end().to_owned()
    };
    lines.extend(rows.iter().map(line));
    lines
}

/// Prints the position's page, and its opening table if the book has one.
pub(super) fn print(book: &Book, given: &crate::cli::position::Given, json: bool) -> anyhow::Result<()> {
    let game = &given.game;
    let stones = Stones::of(game)?;
    let (page, table) = book.read(|shelf| Ok((shelf.page(&stones)?, shelf.table(game)?)))?;
    let mut findings = Findings::about(given);
    findings.text.extend(text(game, &page));
    findings.fields["book"] = results::page(game, &page);
    if let Some((table, advice)) = table {
        let preparation = Preparation::Table(table, advice);
        findings.text.extend(opening::text(game, &preparation));
        results::join(&mut findings.fields, results::preparation(game, &preparation));
    }
    if json {
        return say!("{}", json_line(&findings.fields)?);
    }
    let marks: Vec<_> = page
        .moves
        .iter()
        .filter(|known| !known.is_twin)
        .filter_map(|known| Some((known.turn.spot()?, '*')))
        .collect();
    say!("{}\n{}", diagram::draw(game, &marks), printable(&findings.text.join("\n")))
}

impl Show {
    pub fn run(self) -> anyhow::Result<()> {
        print(&Book::open(&self.file.book)?, &self.position.given()?, self.file.json)
    }
}
