//! What one file brought to a book, and what of it the book has not taken.

use fxhash::FxHashMap;

#[derive(Default)]
pub(crate) struct Imported {
    /// The records that were added, and those that could not be read.
    pub records: u64,
    pub broken: u64,
    pub new_positions: u64,
    /// Of the whole book afterwards.
    pub positions: u64,
    pub games: u64,
    pub conflicts: Vec<String>,
    /// Why its texts may be wrong.
    pub doubt: Option<String>,
    pub(super) known_games: usize,
    pub(super) empty_games: usize,
    pub(super) lost_texts: usize,
    pub(super) impossible: usize,
    pub(super) has_properties: bool,
    /// How often the file has had each game. A repeat inside one file is another game.
    pub(super) repeats: FxHashMap<u128, u32>,
}

impl Imported {
    pub fn cautions(&self) -> Vec<String> {
        let counts = [
            (self.empty_games, "games have no move, and are not kept as games"),
            (self.known_games, "games were in the book before, and are not counted again"),
            (
                self.impossible,
                "moves or positions that cannot be on the board are left out, with what follows them",
            ),
            (self.lost_texts, "comments or labels are left out, since their positions have no more room"),
        ];
        let mut cautions = Vec::new();
        for (count, what) in counts {
            if count > 0 {
                cautions.push(format!("{count} {what}"));
            }
        }
        cautions.extend(self.doubt.clone());
        if self.has_properties {
            cautions.push("marks and other properties of positions are not kept".into());
        }
        cautions.extend_from_slice(&self.conflicts);
        cautions
    }
}
