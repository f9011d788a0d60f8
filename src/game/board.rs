//! What a stored game says about its board and rules.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::Game;
use crate::{dosa, renju};

#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "game", rename_all = "lowercase")]
pub(crate) enum Board {
    Renju {
        #[serde_as(as = "DisplayFromStr")]
        rule: renju::Rule,
        #[serde_as(as = "DisplayFromStr")]
        size: renju::Size,
        /// The number of stones at which the game is drawn.
        limit: usize,
    },
    Dosa {
        size: usize,
        #[serde_as(as = "DisplayFromStr")]
        layout: dosa::Layout,
        /// `None` until the lot is drawn.
        #[serde_as(as = "Option<DisplayFromStr>")]
        first: Option<dosa::Color>,
        /// The number of plies at which the game is drawn; 0 is none.
        limit: usize,
    },
}

impl Board {
    /// The game before any move.
    pub fn start(&self) -> anyhow::Result<Game> {
        Ok(match *self {
            Self::Renju { rule, size, .. } => Game::Renju(renju::Position::new(rule, size)),
            Self::Dosa { size, layout, first, limit } => {
                let mut position = dosa::Position::new(size, layout, first.unwrap_or(dosa::Color::Red))?;
                position.set_max_plies(Some(limit).filter(|&limit| limit > 0));
                Game::Dosa(position)
            }
        })
    }

    /// Whether `plies` moves, the opening included, draw the game.
    pub fn is_at_limit(&self, plies: usize) -> bool {
        let (Self::Renju { limit, .. } | Self::Dosa { limit, .. }) = *self;
        limit > 0 && plies >= limit
    }
}
