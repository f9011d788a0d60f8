//! `stoneline book set` and `stoneline book delete`

use std::fmt;

use anyhow::{Context, bail, ensure};
use clap::{ArgGroup, Args, ValueEnum};
use serde::Serialize;

use super::{BookFile, change, show};
use crate::analysis::book::{self, Forced};
use crate::book::{Book, Change, Stones};
use crate::cli::output::Usage;
use crate::cli::position::{PositionOptions, without_dosa};
use crate::engine::value::MAX_EVAL;
use crate::record::GameFilter;

#[derive(Clone, Copy, ValueEnum)]
enum Result {
    Win,
    Loss,
    Draw,
    /// Remove its value
    None,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mark {
    /// The brain always plays it
    Best,
    /// The brain never does
    Avoid,
    None,
}

/// Add or correct a position's entry
#[derive(Args)]
#[command(group(ArgGroup::new("change").required(true).multiple(true)))]
#[command(mut_args(without_dosa))]
pub(in crate::cli) struct Set {
    #[command(flatten)]
    file: BookFile,
    /// Assert this result for the side to move. The book shows it as asserted
    #[arg(long, value_enum, ignore_case = true, group = "change")]
    proved: Option<Result>,
    /// An estimate for the side to move, in points
    #[arg(long, group = "change", conflicts_with = "proved", allow_negative_numbers = true, value_parser = clap::value_parser!(i16).range(-i64::from(MAX_EVAL)..=MAX_EVAL.into()))]
    score: Option<i16>,
    /// A mark on the last move
    #[arg(long, value_enum, ignore_case = true, group = "change")]
    mark: Option<Mark>,
    /// The position's comment; an empty text removes it
    #[arg(long, value_name = "TEXT", group = "change", allow_hyphen_values = true)]
    comment: Option<String>,
    /// A label on a point, as in h9=A; an empty text removes it
    #[arg(long, value_name = "POINT=TEXT", group = "change")]
    label: Vec<String>,
    #[command(flatten)]
    position: PositionOptions,
}

impl Set {
    pub fn run(self) -> anyhow::Result<()> {
        let subject = self.position.subject()?;
        Stones::of(&subject.game)?;
        let mut changes = Vec::new();
        changes.extend(self.proved.map(|result| match result {
            Result::Win => Change::Assert(Forced::Win(None)),
            Result::Loss => Change::Assert(Forced::Loss(None)),
            Result::Draw => Change::Assert(Forced::Draw),
            Result::None => Change::RemoveValue,
        }));
        changes.extend(self.score.map(Change::Estimate));
        changes.extend(self.mark.map(|mark| match mark {
            Mark::Best => Change::Mark(Some(book::Mark::Best)),
            Mark::Avoid => Change::Mark(Some(book::Mark::Avoid)),
            Mark::None => Change::Mark(None),
        }));
        changes.extend(self.comment.map(Change::Comment));
        for label in &self.label {
            let (point, text) = label.split_once('=').ok_or_else(|| Usage("write --label as h9=A".into()))?;
            let [spot] = subject.game.setup().parse_spots(point).context("--label")?[..] else {
                bail!("--label needs one point")
            };
            changes.push(Change::Label(spot, text.into()));
        }
        change(&self.file.book, |book| {
            changes.into_iter().try_for_each(|change| book.change(&subject.game, change))
        })?;
        show::print(&Book::at(&self.file.book), &subject, GameFilter::default(), self.file.json)
    }
}

/// Delete a position's entry, and the moves that lead to it
#[derive(Args)]
#[command(mut_args(without_dosa))]
pub(in crate::cli) struct Delete {
    #[command(flatten)]
    file: BookFile,
    /// Also delete what follows it, unless another line leads there too
    #[arg(long, alias = "recursive")]
    all: bool,
    #[command(flatten)]
    position: PositionOptions,
}

impl Delete {
    pub fn run(self) -> anyhow::Result<()> {
        ensure!(self.position.is_given(), Usage("name the position to delete".into()));
        let stones = Stones::of(&self.position.subject()?.game)?;
        // A deletion makes no new book.
        Book::open(&self.file.book)?;
        let deleted = change(&self.file.book, |book| {
            let deleted = book.delete(&stones, self.all)?;
            ensure!(deleted > 0, "it does not have this position");
            Ok(deleted)
        })?;
        self.file.print(&Deleted { deleted })
    }
}

#[derive(Serialize)]
struct Deleted {
    deleted: u64,
}

impl fmt::Display for Deleted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = if self.deleted == 1 { "position" } else { "positions" };
        write!(formatter, "Deleted {} {noun}.", self.deleted)
    }
}
