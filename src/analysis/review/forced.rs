//! In DOSA only forced wins decide, so the solver has the last word on each move.

use super::{AllowedWin, MissedWin, Review};
use crate::analysis::tactics::glance;
use crate::analysis::win_finder::WinFinder;
use crate::analysis::{Analyst, Observer};
use crate::engine::{Score, value};
use crate::game::Move;

impl Analyst {
    /// Marks the moves that allowed a forced win, or let one go.
    pub(super) fn settle_forced_wins(&mut self, review: &mut Review, observer: &mut dyn Observer) {
        let wins: Vec<Option<Vec<Move>>> =
            review.games.iter().map(|game| self.short_win(game, observer)).collect();
        for (at, judged) in review.moves.iter_mut().enumerate().filter(|(_, judged)| judged.is_chosen()) {
            let before = &review.games[at];
            if let (Some(missed), Some(line)) = (&mut judged.missed_win, &wins[at]) {
                *missed = MissedWin { line: before.all_named(line), proof: None };
            }
            // Without a proof, a DOSA move is no blunder: a lead in the race seldom wins.
            judged.blunder &= value::is_decided(judged.score.0) || value::is_decided(judged.best_score.0);
            let Some(line) = wins[at + 1].clone() else { continue };
            judged.score = Score(value::loss_at(line.len() + 1));
            let Some(holding) = WinFinder::new(self, glance(), observer).holding_moves(before) else {
                continue;
            };
            // The search may have seen that they too lose, only later.
            let is_lost =
                judged.best_score.loss_in().is_some() && holding.contains(&judged.best_line[0].value);
            if holding.is_empty() {
                judged.best_score = judged.score;
            }
            if holding.is_empty() || is_lost {
                judged.blunder = false;
                continue;
            }
            if !holding.contains(&judged.best_line[0].value) {
                judged.set_best(Score(0), vec![before.named(holding[0])]);
            }
            judged.blunder = true;
            if let Some(step) = &mut judged.dosa {
                step.allowed_win =
                    Some(AllowedWin { line: before.all_named(&line), holding: before.all_named(&holding) });
            }
        }
    }
}
