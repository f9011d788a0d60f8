//! Adds the positions of a record, with their comments and labels.

use super::batch::Batch;
use super::entry::Entry;
use super::key::{Stones, place};
use super::steps::advance;
use crate::game::{Action, Move};
use crate::record::{GameFacts, GameRecord, NodeId, Note};

impl Batch<'_> {
    /// Adds every variation, and the main line as a game if it is one.
    pub fn add_record(&mut self, record: &GameRecord) -> anyhow::Result<()> {
        let empty = Stones::before(record)?;
        let mut facts = GameFacts::of(record);
        // A study's main line may well end in a five.
        facts.ending.take_if(|_| record.result.is_none() && record.branches().nth(1).is_some());
        let mut pending =
            Vec::from_iter(advance(record, NodeId::ROOT, &empty).map(|root| (NodeId::ROOT, root.0)));
        while let Some((node, stones)) = pending.pop() {
            let key = stones.key();
            let mut entry = Entry::default();
            let first_child = pending.len();
            for child in record.children(node) {
                let Some((next, mv)) = advance(record, child, &stones) else {
                    self.imported.impossible += 1;
                    continue;
                };
                mv.into_iter().for_each(|mv| entry.add_move(&key, mv));
                pending.push((child, next));
            }
            pending[first_child..].reverse();
            if let Some(Action::Offer(spot)) = record.action(node)
                && let Some(offered) = stones.after(Move::Place(spot))
            {
                entry.add_move(&key, Move::Place(spot));
                self.add_entry(&offered.key(), Entry::default())?;
            }
            // What a game says before its first move is about that game, and not the empty board.
            let is_about_game = node == NodeId::ROOT && facts.ending.is_some() && stones.count() == 0;
            for note in record.notes(node).iter().filter(|_| !is_about_game) {
                let is_kept = match note {
                    Note::Comment(text) => entry.add_comment(text),
                    Note::Label(spot, text) => {
                        stones.is_on_board(*spot) && entry.add_label(key.stored(place(*spot)), text)
                    }
                    _ => true,
                };
                self.imported.lost_texts += usize::from(!is_kept);
                self.imported.has_properties |= matches!(note, Note::Property(..));
            }
            self.add_entry(&key, entry)?;
        }
        self.offer_game(record, &facts)
    }
}
