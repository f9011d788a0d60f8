//! Yixin-Board's database buttons, on a book.

use std::cell::RefCell;
use std::path::Path;

use anyhow::{Context, ensure};

use super::command::{Database, Edit, Query};
use super::display::is_version_3;
use super::entries::{self, Deletion};
use crate::analysis::book::{BookPosition, Mark};
use crate::book::{Book, Change, Imported, Importer, Records, Stones, Writer, Writing};
use crate::brain::core::Brain;
use crate::game::{Action, Game, Move};
use crate::protocol::command::{Row, stones};
use crate::protocol::words::parse_move;
use crate::record::{Encoding, GameRecord, ReadOptions, Reader};
use crate::renju::Rule;
use crate::text::excerpt;

/// The board's log is short.
const BROKEN_GAMES_NAMED: usize = 10;

pub(super) fn obey(brain: &mut Brain, command: Database) -> anyhow::Result<()> {
    // The board asks after every move, and the next move must not wait for the answer.
    if !matches!(command, Database::Query(..)) {
        brain.book.finish_writes();
    }
    brain.tell_book_notes();
    match (command, brain.book.book.clone()) {
        (Database::Open(path), _) => open(brain, Path::new(&path))?,
        (Database::Query(query, _), None) => show(brain, query, &BookPosition::default()),
        // Each key that is typed into the comment box is a command, and only the first is answered.
        (Database::Edit(Edit::Comment(text), _), None) if text.chars().count() != 1 => {}
        (_, None) => brain.connection.say("No book is open: use New or Load Database.".into()),
        (Database::Query(query, rows), Some(_)) => look_up(brain, query, &rows)?,
        (Database::Save, Some(book)) => say_size(brain, &book, "Every change is saved at once in")?,
        (Database::Split(path), Some(book)) => split(brain, &book, Path::new(&path))?,
        _ if brain.settings.is_book_read_only || brain.book.is_read_only => {
            brain.connection.say("The book is read-only now.".into())
        }
        (Database::Check, Some(book)) => {
            say_notes(brain, &book.check()?.1);
            say_size(brain, &book, "No fault is in")?;
        }
        (Database::Import(path), Some(book)) => import(brain, &book, Path::new(&path))?,
        (Database::Edit(change, rows), Some(book)) => {
            let query = if matches!(change, Edit::Value(_)) { Query::Value } else { Query::Moves };
            edit(brain, &book, change, &stones(&rows)?)?;
            look_up(brain, query, &rows)?;
        }
    }
    Ok(())
}

fn game_after(brain: &Brain, moves: &[Move]) -> anyhow::Result<Game> {
    brain.state.renju()?;
    let mut game = Game::new(brain.state.game()?.setup().clone())?;
    for &mv in moves {
        game.act(Action::Move(mv))?;
    }
    Ok(game)
}

fn open(brain: &mut Brain, path: &Path) -> anyhow::Result<()> {
    let is_new = !path.exists();
    let book = if is_new { Writer::open(path)?.book.clone() } else { Book::open(path)? };
    brain.book.open(path)?;
    say_size(brain, &book, if is_new { "Made" } else { "Opened" })
}

fn say_size(brain: &mut Brain, book: &Book, what: &str) -> anyhow::Result<()> {
    let positions = book.read(|book| book.sizes())?.positions;
    let name = excerpt(&book.path().display().to_string(), 200);
    brain.connection.say(format!("{what} the book {name}: {positions} positions."));
    Ok(())
}

fn look_up(brain: &mut Brain, query: Query, rows: &[Row]) -> anyhow::Result<()> {
    let game = game_after(brain, &stones(rows)?)?;
    let position = brain.book.look_up(&game, brain.limits().time).unwrap_or_default();
    brain.tell_book_notes();
    show(brain, query, &position);
    Ok(())
}

fn show(brain: &mut Brain, query: Query, position: &BookPosition) {
    let connection = &mut brain.connection;
    if matches!(query, Query::Moves | Query::MovesAndComment) {
        connection.say("DATABASE REFRESH".into());
        for known in &position.moves {
            if let Some(message) = entries::move_message(known, is_version_3(&brain.settings)) {
                connection.say(message);
            }
        }
        connection.say("DATABASE DONE".into());
    }
    let here = position.here.clone().unwrap_or_default();
    match query {
        Query::Value => connection.say(entries::value_message(&here)),
        Query::Comment | Query::MovesAndComment => connection.say(entries::comment_message(&here)),
        Query::Moves => {}
    }
}

fn edit(brain: &mut Brain, book: &Book, edit: Edit, moves: &[Move]) -> anyhow::Result<()> {
    let mut game = game_after(brain, moves)?;
    let changes = match edit {
        Edit::Value(text) => entries::value_changes(&text)?,
        Edit::Comment(text) => vec![Change::Comment(text)],
        Edit::MarkBest(is_best) => vec![Change::Mark(is_best.then_some(Mark::Best))],
        Edit::Label(text) => {
            let (point, label) = text.split_once(' ').unwrap_or((&text, ""));
            if let Some(Move::Place(spot)) = parse_move(point) {
                vec![Change::Label(spot, label.into())]
            } else {
                // Version 2.1 labels the last move.
                let last = moves.last().and_then(|mv| mv.spot()).context("there is no move to label")?;
                game = game_after(brain, &moves[..moves.len() - 1])?;
                vec![Change::Label(last, text)]
            }
        }
        Edit::DeleteOne => return delete(brain, book, &game, None),
        Edit::DeleteMoves(text) => return delete(brain, book, &game, Some(Deletion::parse(&text)?)),
    };
    write(brain, book.clone(), |book| changes.into_iter().try_for_each(|change| book.change(&game, change)))
}

/// Makes one change to `book`, and passes on what that brings to light.
fn write<R>(
    brain: &mut Brain,
    book: Book,
    change: impl FnOnce(&mut Writing) -> anyhow::Result<R>,
) -> anyhow::Result<R> {
    let writer = Writer::of(book)?;
    let result = writer.write(change)?;
    say_notes(brain, &writer.take_notes());
    Ok(result)
}

fn say_notes<'a>(brain: &mut Brain, notes: impl IntoIterator<Item = &'a String>) {
    for note in notes {
        brain.connection.say(excerpt(&format!("Note: {note}."), 400));
    }
}

/// Deletes some of the `moves` from `game`'s position, or else that position alone.
fn delete(brain: &mut Brain, book: &Book, game: &Game, moves: Option<Deletion>) -> anyhow::Result<()> {
    let stones = Stones::of(game)?;
    let deleted = write(brain, book.clone(), |book| match moves {
        Some(moves) => book.delete_moves(&stones, |value| moves.takes(value), moves.is_recursive),
        None => book.delete(&stones, false),
    })?;
    brain.connection.say(format!("Positions deleted: {deleted}."));
    Ok(())
}

/// A file whose games follow the board's rule, unless they name another.
struct GameFile {
    reader: Reader,
    rule: Rule,
}

impl Records for GameFile {
    fn games(&self) -> impl Iterator<Item = anyhow::Result<GameRecord>> {
        self.reader.games().zip(1..).map(|(record, number): (_, u64)| {
            let mut record = record.with_context(|| format!("game {number} is left out"))?;
            if record.rule_assumed {
                record.set_rule(self.rule);
            }
            Ok(record)
        })
    }
}

/// An import of one file, which keeps what there is to say.
struct Import {
    rule: Rule,
    broken: RefCell<Vec<String>>,
    outcome: RefCell<Option<Imported>>,
}

impl Importer for Import {
    fn encoding(&self) -> Option<Encoding> {
        None
    }

    fn open(&self, path: &Path) -> anyhow::Result<impl Records> {
        let mut reader = Reader::new(crate::store::load(path)?, &ReadOptions::default())
            .with_context(|| format!("cannot import {}", path.display()))?;
        reader.cut_libraries();
        Ok(GameFile { reader, rule: self.rule })
    }

    fn broken(&self, error: anyhow::Error) {
        let mut broken = self.broken.borrow_mut();
        if broken.len() < BROKEN_GAMES_NAMED {
            broken.push(format!("{error:#}"));
        }
    }

    fn done(&self, _: &Path, outcome: anyhow::Result<Imported>) -> anyhow::Result<()> {
        self.outcome.replace(Some(outcome?));
        Ok(())
    }
}

fn import(brain: &mut Brain, book: &Book, path: &Path) -> anyhow::Result<()> {
    let import =
        Import { rule: brain.state.renju()?.rule(), broken: RefCell::default(), outcome: RefCell::default() };
    let writer = Writer::of(book.clone())?;
    writer.import(&[path.to_owned()], &import)?;
    say_notes(brain, writer.take_notes().iter().chain(&import.broken.take()));
    let imported = import.outcome.take().unwrap_or_default();
    ensure!(imported.records > 0 || imported.broken == 0, "{} has no whole game", path.display());
    if imported.broken > BROKEN_GAMES_NAMED as u64 {
        brain.connection.say(format!("Note: {} games are left out in all.", imported.broken));
    }
    say_notes(brain, &imported.cautions());
    say_size(brain, book, "Imported into")
}

/// Copies the branch from the board's position into a new book.
fn split(brain: &mut Brain, book: &Book, path: &Path) -> anyhow::Result<()> {
    let game = brain.state.game()?;
    ensure!(!path.exists(), "{} exists already; choose another name", path.display());
    let stones = Stones::of(&game)?;
    let positions = write(brain, Book::at(path), |copy| {
        copy.link(&game)?;
        book.read(|original| copy.copy_branch(original, &stones))?;
        Ok(copy.sizes().positions)
    })?;
    brain.connection.say(format!("Copied this branch into a new book: {positions} positions."));
    Ok(())
}
