//! A review in words, and as a record.

use super::{AllowedWin, Judgement, MissedWin, Review};
use crate::game::{Move, spaced};
use crate::record::{GameRecord, NodeId, Note};

const MOVES_SHOWN: usize = 9;

impl Review {
    /// The names of what is wrong with a move.
    pub fn faults(&self, judged: &Judgement) -> Vec<&'static str> {
        let faults = [
            (self.losing_move == Some(judged.number), "loses the game"),
            (judged.blunder, "blunder"),
            (judged.allowed_win().is_some(), "allows a forced win"),
            (judged.missed_win.is_some(), "misses a forced win"),
            (judged.tilt.is_some_and(|tilt| tilt.lopsided), "lopsided before a swap"),
            (
                judged.tilt.is_some_and(|tilt| tilt.wrong_colour.is_some()),
                "the worse colour was taken after it",
            ),
        ];
        faults.into_iter().filter(|fault| fault.0).map(|fault| fault.1).collect()
    }

    /// What is wrong with a move, if anything, and what was better.
    pub(super) fn remark(&self, judged: &Judgement) -> Option<String> {
        let faults = self.faults(judged);
        if faults.is_empty() {
            return None;
        }
        if let Some(tilt) = judged.tilt {
            let chance = 100.0 * tilt.score.rounded_chance();
            return Some(format!("{} (black has {chance:.0}% under the opening rule)", faults.join(", ")));
        }
        let advice = match &judged.missed_win {
            Some(MissedWin { line, proof: Some((method, _)) }) => format!("{method}: {}", spaced(line)),
            _ => format!(
                "better{}: {}",
                if judged.best_from_book { ", from the book" } else { "" },
                spaced(&judged.best_line[..judged.best_line.len().min(MOVES_SHOWN)])
            ),
        };
        if let Some(AllowedWin { line, holding }) = judged.allowed_win() {
            let more = holding.len().checked_sub(MOVES_SHOWN).filter(|&more| more > 0);
            let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
            let holding = spaced(&holding[..holding.len().min(MOVES_SHOWN)]);
            return Some(format!(
                "{}; the win: {}; would have held: {holding}{more}",
                faults.join(", "),
                spaced(line)
            ));
        }
        if self.end().setup().is_dosa() {
            return Some(format!("{}; {advice}", faults.join(", ")));
        }
        let from = 100.0 * judged.best_chance();
        let to = 100.0 * judged.chance();
        Some(format!("{} ({from:.0}% to {to:.0}%); {advice}", faults.join(", ")))
    }

    /// The result in words.
    pub fn verdict(&self) -> String {
        match (self.end().ending(), self.result.as_ref().map(|result| result.winner())) {
            (Some(ending), _) => ending.to_string(),
            (None, Some(Some(winner))) => format!("{} won", self.end().setup().side_name(winner)),
            (None, Some(None)) => "a draw".into(),
            (None, None) => "no result is recorded".into(),
        }
    }

    /// The reviewed `record` with a comment on each move, and the better lines as variations.
    pub fn annotated(&self, record: &GameRecord) -> GameRecord {
        let mut record = record.clone();
        let bad_move = Note::Property("BM".into(), "1".into());
        for judged in &self.moves {
            let comment = format!(
                "Win chance for {}: {:.0}%. {}",
                judged.side,
                100.0 * judged.chance(),
                judged.remark.as_deref().unwrap_or("")
            );
            record.add_note(judged.node, Note::Comment(comment));
            if judged.remark.is_none() || judged.tilt.is_some() {
                continue;
            }
            if !record
                .notes(judged.node)
                .iter()
                .any(|note| matches!(note, Note::Property(name, _) if name == "BM"))
            {
                record.add_note(judged.node, bad_move.clone());
            }
            let fork = fork_before(&mut record, judged);
            match &judged.missed_win {
                Some(MissedWin { proof: Some((_, proof)), .. }) => {
                    record.add_proof(fork, judged.side.value, proof)
                }
                _ => {
                    let line: Vec<Move> = judged.best_line.iter().map(|named| named.value).collect();
                    record.add_line(fork, judged.side.value, &line);
                }
            }
        }
        record
    }
}

/// The node whose position the judged move was made in. Set-up stones may share the move's own node.
fn fork_before(record: &mut GameRecord, judged: &Judgement) -> NodeId {
    let parent = record.parent(judged.node).unwrap_or(NodeId::ROOT);
    let stones: Vec<Note> =
        record.notes(judged.node).iter().filter(|note| matches!(note, Note::Stone(..))).cloned().collect();
    if stones.is_empty() {
        return parent;
    }
    let fork = record.add(parent, judged.side.value, None);
    stones.into_iter().for_each(|stone| record.add_note(fork, stone));
    fork
}
