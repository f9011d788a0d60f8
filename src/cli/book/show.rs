//! `stoneline book show`

use clap::{Arg, Args};

use super::BookFile;
use crate::analysis::{Analyst, Answer, BookRequest, Effort, Finding, Question, Silent, Subject};
use crate::book::{Book, Stones};
use crate::cli::answer::{finding_text, marks, summary_text};
use crate::cli::diagram;
use crate::cli::filter::Filter;
use crate::cli::output::{json_line, printable, say};
use crate::cli::position::{PositionOptions, without_dosa};
use crate::game::opener::Table;
use crate::record::GameFilter;

/// List a position's moves with all that the book knows of them
#[derive(Args)]
#[command(mut_args(without_dosa), mut_args(among_games))]
pub(in crate::cli) struct Show {
    #[command(flatten)]
    file: BookFile,
    #[command(flatten)]
    position: PositionOptions,
}

/// For a command whose filter chooses among the book's games, and not among those of a file.
pub(super) fn among_games(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "player" => arg
            .help("Only the games of a player with these words in the name")
            .value_name("WORDS")
            .help_heading("The book's games"),
        id if Filter::IDS.contains(&id) => arg.help_heading("The book's games"),
        _ => arg,
    }
}

pub(super) fn ask(book: &Book, subject: &Subject, question: Question) -> anyhow::Result<Answer> {
    Stones::of(&subject.game)?;
    let mut analyst = Analyst::new();
    analyst.set_book(std::sync::Arc::new(book.clone()));
    Ok(analyst.ask(subject, &question, &Effort::default(), &mut Silent)?)
}

/// Prints what the book knows of the position, with its opening table if the book has one.
pub(super) fn print(book: &Book, subject: &Subject, filter: GameFilter, json: bool) -> anyhow::Result<()> {
    let game = &subject.game;
    let answer = ask(book, subject, Question::Book(BookRequest { filter }))?;
    if json {
        return say!("{}", json_line(&answer)?);
    }
    let mut text = [summary_text(game, &answer.summary), finding_text(game, &answer)].concat();
    if Table::of(game).is_some() && !matches!(answer.finding, Finding::Opening(_)) {
        text.push(
            "The book has no whole row of this opening's table; `stoneline book expand` fills it.".into(),
        );
    }
    say!("{}\n{}", diagram::draw(game, &marks(&answer)), printable(&text.join("\n")))
}

impl Show {
    pub fn run(mut self) -> anyhow::Result<()> {
        let filter = self.position.selection.take_filter().for_book();
        print(&Book::open(&self.file.book)?, &self.position.subject()?, filter, self.file.json)
    }
}
