//! A plan for games that are no stored match.

use super::plan::{Entrant, History, Plan, VERSION};
use crate::game::{OpeningRule, Setup};
use crate::jobs::Shard;

impl Plan {
    /// With no openings, no schedule and no adjudication. `tolerance` is in milliseconds.
    pub fn plain(setup: &Setup, engines: Vec<Entrant>, tolerance: u64) -> Self {
        Self {
            version: VERSION,
            board: setup.into(),
            engines,
            gauntlet: false,
            games: None,
            sprt: None,
            seed: 0,
            openings: "none".into(),
            openings_file: None,
            opening_moves: Vec::new(),
            opening_plies: 0,
            opening_rule: OpeningRule::Free,
            tolerance,
            stall: None,
            restart: false,
            resign: None,
            draw: None,
            shard: Shard::WHOLE,
            anchor: None,
            history: History::default(),
        }
    }
}
