//! The brain's book and its proof. Whatever is wrong with the book, the brain says so and plays on in time.

use std::path::Path;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::Context;

use super::worker::Worker;
use crate::analysis::book::{BookPosition, Lookup, Mark, Value};
use crate::book::{Book, Writer};
use crate::engine::Report;
use crate::game::{Choices, Game, Move, Trust};
use crate::proof::Proof;

/// The clock runs, so a book that another program is changing is passed over.
const READER_PATIENCE: Duration = Duration::from_millis(5);
const WRITER_PATIENCE: Duration = Duration::from_millis(100);
/// A look-up may take one part in so many of the move's time, within these bounds.
const TIME_PARTS: u32 = 5;
const SHORTEST_WAIT: Duration = Duration::from_millis(10);
const LONGEST_WAIT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct BrainBook {
    pub book: Option<Book>,
    /// It was found beside the brain, and nobody has asked for it to be changed.
    pub is_read_only: bool,
    proof: Option<Proof>,
    /// The manager has heard that the proof is for another rule or board.
    has_told_misfit: bool,
    worker: Worker,
    /// The searches that are being stored. Each gives its notes.
    writes: Vec<Receiver<Vec<String>>>,
    notes: Vec<String>,
    /// A fault that lasts is told once.
    last_fault: Option<String>,
}

impl BrainBook {
    /// The file is not looked at until a move is due.
    pub fn open(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut book = Book::at(path);
        book.patience = WRITER_PATIENCE;
        self.book = Some(book);
        self.is_read_only = false;
        self.last_fault = None;
        Ok(())
    }

    /// It is taken on trust, so that the brain starts at once.
    pub fn open_proof(&mut self, path: &Path) -> anyhow::Result<()> {
        let proof = crate::store::read_proof(path)?;
        proof.first_lemma().with_context(|| path.display().to_string())?;
        self.proof = Some(proof);
        Ok(())
    }

    /// Takes the book at `path` for reading, if there is one.
    pub fn adopt(&mut self, path: &Path) {
        self.book = path.exists().then(|| Book::at(path));
        self.is_read_only = true;
    }

    /// What the book knows of `game`, unless it fails or takes too much of a move's `time`.
    pub fn look_up(&mut self, game: &Game, time: Option<Duration>) -> Option<BookPosition> {
        let mut book = self.book.clone().filter(|_| game.renju().is_some())?;
        book.patience = READER_PATIENCE;
        let asked = game.clone();
        let wait = time.map_or(LONGEST_WAIT, |time| (time / TIME_PARTS).clamp(SHORTEST_WAIT, LONGEST_WAIT));
        let found = self.worker.start(move || book.look_up(&asked, None)).recv_timeout(wait);
        let found = found.unwrap_or_else(|_| Err("the book has not answered in time".into()));
        let fault = found.as_ref().err().cloned();
        if fault != self.last_fault {
            self.notes.extend(fault.clone());
            self.last_fault = fault;
        }
        found.ok()
    }

    fn proved_move(&mut self, game: &Game) -> Option<Move> {
        let proof = self.proof.as_ref()?;
        let (rule, size) = (proof.claim.position.rule(), proof.claim.position.size());
        if game.setup().rule_and_size() != Some((rule, size)) && !self.has_told_misfit {
            self.has_told_misfit = true;
            self.notes.push(format!("the proof is for {rule} on {size}, so it is not used in this game"));
        }
        proof.answer(game)
    }

    /// The move to play and what is known of it, or else blocks the bad moves among `choices`.
    pub fn consult(
        &mut self,
        game: &Game,
        choices: &mut Choices,
        trust: Trust,
        time: Option<Duration>,
    ) -> Option<(Move, String)> {
        if let Some(mv) = self.proved_move(game).filter(|&mv| choices.allow(mv)) {
            return Some((mv, "from the proof".into()));
        }
        let position = self.look_up(game, time)?;
        let known = position.advise(game, choices, trust)?;
        let facts = match known.value().filter(|_| !known.is_marked(Mark::Best)) {
            Some(value @ Value::Estimate(_)) => format!("score {}", value.score()),
            Some(forced) => format!("which {}", forced.with_basis()),
            None => "marked as the best".into(),
        };
        Some((known.mv, facts))
    }

    /// Begins to store a search for the `wanted` best moves that are not `excluded`.
    pub fn remember(&mut self, game: Game, report: Report<Move>, wanted: usize, excluded: Vec<Move>) {
        let Some(book) = self.book.clone().filter(|_| game.renju().is_some() && !self.is_read_only) else {
            return;
        };
        let store = move || {
            let writer = Writer::of(book)?;
            writer.write(|book| book.remember(&game, &report, wanted, &excluded))?;
            anyhow::Ok(writer.take_notes())
        };
        self.writes
            .push(self.worker.start(move || store().unwrap_or_else(|error| vec![format!("{error:#}")])));
    }

    /// Waits until every search is stored.
    pub fn finish_writes(&mut self) {
        self.notes.extend(self.writes.drain(..).flat_map(|write| write.recv().unwrap_or_default()));
    }

    /// What the manager has not been told yet.
    pub fn take_notes(&mut self) -> Vec<String> {
        self.writes.retain(|write| write.try_recv().map(|notes| self.notes.extend(notes)).is_err());
        std::mem::take(&mut self.notes)
    }
}

impl Drop for BrainBook {
    fn drop(&mut self) {
        self.finish_writes();
    }
}
