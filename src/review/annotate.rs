//! A review in words, as a record and as a page's data.

use serde_json::{Value, json};

use super::findings::{Judgement, Review};
use super::source::{Content, Source};
use crate::game::Game;
use crate::page;
use crate::record::Record;

const MOVES_SHOWN: usize = 9;

impl Review {
    /// What is wrong with a move, if anything.
    pub fn remark(&self, judged: &Judgement) -> Option<String> {
        let faults = [
            (self.losing_move == Some(judged.number), "loses the game"),
            (judged.blunder, "blunder"),
            (judged.missed_win.is_some(), "misses a forced win"),
        ];
        let faults: Vec<&str> = faults.into_iter().filter(|fault| fault.0).map(|fault| fault.1).collect();
        let advice = match &judged.missed_win {
            Some(win) if win.proof.is_some() => {
                format!("{}: {}", win.method.to_uppercase(), win.line.join(" "))
            }
            _ => format!("better: {}", judged.best_line[..judged.best_line.len().min(MOVES_SHOWN)].join(" ")),
        };
        let (from, to) = (100.0 * judged.best_chance, 100.0 * judged.chance);
        (!faults.is_empty()).then(|| format!("{} ({from:.0}% to {to:.0}%); {advice}", faults.join(", ")))
    }

    /// `source`'s record with a comment on each move, and the better lines as variations.
    pub fn annotated(&self, source: &Source) -> anyhow::Result<Record> {
        let (Content::Renju(record), Game::Renju(start)) = (&source.content, &self.course.positions[0])
        else {
            anyhow::bail!("SGF cannot hold a DOSA game");
        };
        let mut record = Record { rule: Some(start.rule()), ..Record::clone(record) };
        let line: Vec<usize> = record.main_line().collect();
        let stones = line.windows(2).filter_map(|pair| {
            record.nodes[pair[1]]
                .turn
                .filter(|turn| turn.point.is_some())
                .map(|turn| (pair[0], pair[1], turn.color))
        });
        for ((parent, node, color), judged) in stones.collect::<Vec<_>>().into_iter().zip(&self.moves) {
            let remark = self.remark(judged);
            record.comment(
                node,
                &format!(
                    "Win chance for {color}: {:.0}%. {}",
                    100.0 * judged.chance,
                    remark.as_deref().unwrap_or("")
                ),
            );
            if remark.is_some() {
                record.nodes[node].notes.retain(|note| note.0 != "BM");
                record.nodes[node].notes.push(("BM".into(), "1".into()));
                match judged.missed_win.as_ref().and_then(|win| win.proof.as_ref()) {
                    Some(proof) => record.add_proof(parent, color, proof),
                    None => record.add_line(
                        parent,
                        color,
                        &record.size.parse_points(&judged.best_line.join(" "))?,
                    ),
                };
            }
        }
        Ok(record)
    }

    pub fn page_data(&self, file: &str) -> Value {
        let remarks: Vec<Option<String>> = self.moves.iter().map(|judged| self.remark(judged)).collect();
        json!({ "file": file, "board": page::board(&self.course.positions[0]), "review": self, "remarks": remarks })
    }
}
