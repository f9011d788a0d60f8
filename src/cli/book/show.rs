//! `stoneline book show`

use clap::Args;

use super::BookFile;
use crate::analysis::{Analyst, Effort, Question, Silent, Subject};
use crate::book::{Book, Stones};
use crate::cli::answer::{finding_text, marks, summary_text};
use crate::cli::diagram;
use crate::cli::output::{json_line, printable, say};
use crate::cli::position::{PositionOptions, without_dosa};

/// List a position's moves with all that the book knows of them
#[derive(Args)]
#[command(mut_args(without_dosa))]
pub(in crate::cli) struct Show {
    #[command(flatten)]
    file: BookFile,
    #[command(flatten)]
    position: PositionOptions,
}

/// Prints what the book knows of the position, with its opening table if the book has one.
pub(super) fn print(book: &Book, subject: &Subject, json: bool) -> anyhow::Result<()> {
    let game = &subject.game;
    Stones::of(game)?;
    let mut analyst = Analyst::new();
    analyst.set_book(std::sync::Arc::new(book.clone()));
    let answer = analyst.ask(subject, &Question::Book, &Effort::default(), &mut Silent)?;
    if json {
        return say!("{}", json_line(&answer)?);
    }
    let text = [summary_text(game, &answer.summary), finding_text(game, &answer)].concat();
    say!("{}\n{}", diagram::draw(game, &marks(&answer)), printable(&text.join("\n")))
}

impl Show {
    pub fn run(self) -> anyhow::Result<()> {
        print(&Book::open(&self.file.book)?, &self.position.subject()?, self.file.json)
    }
}
