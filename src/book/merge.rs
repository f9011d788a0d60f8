//! Adds the positions and the games of a record or of another book.

use anyhow::Context;
use fxhash::FxHashMap;
use redb::ReadableTable;
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::key::{Place, Stones, place, spot};
use super::transaction::{Reading, Writing};
use crate::game::{Action, Move, Side};
use crate::record::{GameRecord, NodeId, Note, replay};

/// What one file brought, and what of it the book has not taken.
#[derive(Default)]
pub(crate) struct Imported {
    /// The records that were added, and those that could not be read.
    pub records: u64,
    pub broken: u64,
    pub new_positions: u64,
    /// Of the whole book afterwards.
    pub positions: u64,
    pub games: u64,
    known_games: u64,
    pub(super) lost_texts: usize,
    pub(super) impossible: usize,
    conflicts: usize,
    has_properties: bool,
    /// Why its texts may be wrong.
    pub doubt: Option<String>,
    /// How often the file has had each game. A repeat inside one file is another game.
    repeats: FxHashMap<u128, u32>,
}

impl Imported {
    pub fn cautions(&self) -> Vec<String> {
        let counts = [
            (self.known_games as usize, "games were counted before, and are not counted again"),
            (
                self.impossible,
                "moves or positions that cannot be on the board are left out, with what follows them",
            ),
            (self.lost_texts, "comments or labels are left out, since their positions have no more room"),
            (self.conflicts, "positions have another proved result than the book, whose own stays"),
        ];
        let mut cautions = Vec::new();
        for (count, what) in counts {
            if count > 0 {
                cautions.push(format!("{count} {what}"));
            }
        }
        cautions.extend(self.doubt.clone());
        if self.has_properties {
            cautions.push("marks and other properties are not kept".into());
        }
        cautions
    }
}

/// A game as the table of games holds it, so that books can merge without counting one twice.
#[derive(Serialize, Deserialize)]
struct Counted {
    /// The key of the empty board.
    start: Vec<u8>,
    moves: Vec<Option<Place>>,
    /// The place in an entry's `games`.
    outcome: u8,
}

/// The position after `node`, and its move if that is a plain one. Nothing if the move cannot be made.
fn advance(record: &GameRecord, node: NodeId, before: &Stones) -> Option<(Stones, Option<Move>)> {
    let mut stones = before.clone();
    let mut is_plain = true;
    let mut played = None;
    for change in record.changes(node) {
        match change {
            replay::Change::Stone(spot, stone) => {
                stones.set(Some(spot).filter(|&spot| stones.is_on_board(spot))?, stone);
                is_plain = false;
            }
            replay::Change::ToMoveByCount => {
                let is_black_ahead = stones.places[Side::First].len() > stones.places[Side::Second].len();
                stones.to_move = if is_black_ahead { Side::Second } else { Side::First };
            }
            replay::Change::ToMove(side) => stones.to_move = side,
            replay::Change::Act(action) => {
                let Some(mv) = action.as_move() else { continue };
                played = Some(mv).filter(|_| stones.to_move == before.to_move);
                stones = stones.after(mv)?;
            }
        }
    }
    let is_in_turn = stones.to_move != before.to_move;
    Some((stones, played.filter(|_| is_plain && is_in_turn)))
}

/// Which of an entry's `games` the record counts for. A study without a result is no game.
fn outcome(record: &GameRecord) -> Option<u8> {
    let on_board =
        || record.replay(record.end()).ok()?.game.ending().filter(|_| record.branches().nth(1).is_none());
    let winner =
        record.result.as_ref().map(|result| result.winner()).or_else(|| Some(on_board()?.winner()))?;
    Some(winner.map_or(1, |side| 2 * side as u8))
}

impl Writing<'_> {
    /// Adds every variation with its comments and labels, and counts the main line if it is a game.
    pub(super) fn add_record(&mut self, record: &GameRecord, imported: &mut Imported) -> anyhow::Result<()> {
        let (rule, size) =
            record.setup.rule_and_size().context("a book holds renju and gomoku, and no DOSA")?;
        let empty = Stones::empty(rule, size);
        let outcome = outcome(record);
        let mut pending =
            Vec::from_iter(advance(record, NodeId::ROOT, &empty).map(|root| (NodeId::ROOT, root.0)));
        while let Some((node, stones)) = pending.pop() {
            let mut moves = Vec::new();
            let first_child = pending.len();
            for child in record.children(node) {
                let Some((next, mv)) = advance(record, child, &stones) else {
                    imported.impossible += 1;
                    continue;
                };
                moves.extend(mv);
                pending.push((child, next));
            }
            pending[first_child..].reverse();
            if let Some(Action::Offer(spot)) = record.action(node)
                && let Some(offered) = stones.after(Move::Place(spot))
            {
                moves.push(Move::Place(spot));
                self.update(&offered, |_, _| ())?;
            }
            // What a game says before its first move is about that game, and not the empty board.
            let notes = if node == NodeId::ROOT && outcome.is_some() && stones.count() == 0 {
                &[]
            } else {
                record.notes(node)
            };
            self.update(&stones, |key, entry| {
                moves.into_iter().for_each(|mv| entry.add_move(key, mv));
                for note in notes {
                    let is_kept = match note {
                        Note::Comment(text) => entry.add_comment(text),
                        Note::Label(spot, text) => {
                            stones.is_on_board(*spot) && entry.add_label(key.stored(place(*spot)), text)
                        }
                        _ => true,
                    };
                    imported.lost_texts += usize::from(!is_kept);
                    imported.has_properties |= matches!(note, Note::Property(..));
                }
            })?;
        }
        outcome.map_or(Ok(()), |outcome| self.add_game(record, &empty, outcome, imported))
    }

    fn add_game(
        &mut self,
        record: &GameRecord,
        empty: &Stones,
        outcome: u8,
        imported: &mut Imported,
    ) -> anyhow::Result<()> {
        let mut stones = empty.clone();
        let mut moves = Vec::new();
        for node in record.main_line() {
            match advance(record, node, &stones) {
                Some((next, Some(mv))) => {
                    moves.push(mv.spot().map(place));
                    stones = next;
                }
                Some((next, None)) if next.key().bytes == stones.key().bytes => {}
                // Statistics are for what came about by moves.
                _ => break,
            }
        }
        if moves.is_empty() {
            return Ok(());
        }
        let game = Counted { start: empty.key().bytes, moves, outcome };
        let event = &record.event;
        let facts =
            (&game, &record.players, [&event.name, &event.round, &event.date, &event.title], &record.times);
        let digest = xxhash_rust::xxh3::xxh3_128(&postcard::to_allocvec(&facts)?);
        let repeat = imported.repeats.entry(digest).or_default();
        *repeat += 1;
        let fingerprint = digest.wrapping_add((*repeat).into());
        self.count_game(&fingerprint.to_be_bytes(), &game, imported)
    }

    fn count_game(
        &mut self,
        fingerprint: &[u8],
        game: &Counted,
        imported: &mut Imported,
    ) -> anyhow::Result<()> {
        if self.games.insert(fingerprint, &postcard::to_allocvec(game)?[..])?.is_some() {
            imported.known_games += 1;
            return Ok(());
        }
        imported.games += 1;
        let mut moves = game.moves.iter().map(|mv| mv.map_or(Move::Pass, |place| Move::Place(spot(place))));
        for stones in
            std::iter::successors(Some(Stones::from_key(&game.start)?), |stones| stones.after(moves.next()?))
        {
            // A position that its owner has deleted stays so.
            if self.find(&stones)?.1.is_some() {
                self.update(&stones, |_, entry| entry.games[usize::from(game.outcome % 3)] += 1)?;
            }
        }
        Ok(())
    }

    /// `entry` is in the orientation of the key of `stones`.
    pub(super) fn absorb(
        &mut self,
        stones: &Stones,
        entry: Entry,
        imported: &mut Imported,
    ) -> anyhow::Result<()> {
        let (lost, is_conflict) = self.update(stones, |key, own| own.absorb(key, entry))?;
        imported.lost_texts += lost;
        imported.conflicts += usize::from(is_conflict);
        Ok(())
    }

    /// The greater effort stays, texts join, and each game counts once.
    pub(super) fn merge(&mut self, other: &Reading, imported: &mut Imported) -> anyhow::Result<()> {
        // From the most stones, so that each value finds its moves in place.
        for row in other.entries(&[])?.rev() {
            let (stones, entry) = row?;
            let has_value = entry.value().is_some();
            self.absorb(&stones, entry, imported)?;
            if has_value {
                self.back_up_from(&stones)?;
            }
        }
        for row in other.games.iter()? {
            let (fingerprint, game) = row?;
            let game = postcard::from_bytes(game.value()).ok().context("a game in it is damaged")?;
            self.count_game(fingerprint.value(), &game, imported)?;
        }
        Ok(())
    }

    /// Takes what `other` has from `start` on, without its games.
    pub fn copy_branch(&mut self, other: &Reading, start: &Stones) -> anyhow::Result<()> {
        other.walk(start, |stones, entry| {
            let backed = entry.backed;
            self.absorb(stones, entry, &mut Imported::default())?;
            self.update(stones, |_, own| own.backed = own.backed.or(backed))
        })
    }
}
