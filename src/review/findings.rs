//! Searches every position of a game, and judges each move.

use std::time::Duration;

use serde::Serialize;

use super::source::{Course, Source};
use crate::engine::{Limits, Line, Score, Unwatched, value};
use crate::game::{Game, Move, Player};
use crate::renju::{Answer, Method, Proof, Rule, Solver};

/// A side whose best move leaves it this chance is still in the game.
const ALIVE: f64 = 0.25;
/// A move that keeps this chance has not thrown a win away, though the search cannot prove it.
const STILL_WINNING: f64 = 0.97;
/// The time to prove each missed win.
const PROOF_TIME: Duration = Duration::from_millis(500);

#[derive(Serialize)]
pub(crate) struct MissedWin {
    /// `vcf` or `vct` with a proof; `search` if only the engine has seen it.
    pub method: &'static str,
    pub line: Vec<String>,
    #[serde(skip)]
    pub proof: Option<Proof>,
}

/// Chances are the mover's, with a draw counting half.
#[derive(Serialize)]
pub(crate) struct Judgement {
    pub number: usize,
    pub side: &'static str,
    #[serde(rename = "move")]
    pub name: String,
    /// After the move.
    pub chance: f64,
    /// After the best move.
    pub best_chance: f64,
    pub best_line: Vec<String>,
    pub blunder: bool,
    pub missed_win: Option<MissedWin>,
    /// The points forbidden to black after the move.
    pub forbidden: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Review {
    pub number: u64,
    pub title: String,
    pub players: [String; 2],
    pub winner: Option<&'static str>,
    /// How the last move ended the game, if it did.
    pub ending: Option<String>,
    /// The loser's last move in a position that was not yet lost.
    pub losing_move: Option<usize>,
    pub moves: Vec<Judgement>,
    #[serde(skip)]
    pub course: Course,
}

pub(crate) struct Reviewer {
    pub player: Player,
    pub limits: Limits,
    /// The loss of chance that makes a blunder.
    pub threshold: f64,
    pub rule: Option<Rule>,
}

impl Reviewer {
    /// Tells `progress` how many positions are done, and how many there are.
    pub fn review(
        &mut self,
        source: &Source,
        mut progress: impl FnMut(usize, usize),
    ) -> anyhow::Result<Review> {
        let course = source.course(self.rule)?;
        let (count, start) = (course.moves.len(), &course.positions[0]);
        self.player.clear();
        let (mut moves, mut ending) = (Vec::new(), None);
        // From the end, so that each search finds what came of the move played in its table.
        let mut later: Option<(Game, Score)> = None;
        for at in (0..count).rev() {
            progress(count - 1 - at, count);
            let (before, turn) = (&course.positions[at], course.moves[at]);
            let mut after = before.clone();
            let ended = after.play(turn)?;
            let played = match (ended, later) {
                (Some(ended), _) => Score(ended.winner().map_or(0, |side| {
                    if side == before.side() { value::win_at(1) } else { value::loss_at(1) }
                })),
                (None, Some((next, score))) if next.side() == after.side() => {
                    Score(value::deepen(-score.0, 1))
                }
                _ => Score(value::deepen(-self.best_line(&after).map_or(0, |line| line.score.0), 1)),
            };
            ending = ended.or(ending);
            let best = self.best_line(before).unwrap_or(Line { score: played, moves: vec![turn] });
            // The move played has in effect been searched deeper.
            let best = match best {
                _ if best.moves[0] == turn
                    && value::is_decided(best.score.0)
                    && !value::is_decided(played.0) =>
                {
                    best
                }
                _ if best.moves[0] == turn => Line { score: played, ..best },
                _ if best.score <= played => Line { score: played, moves: vec![turn] },
                _ => best,
            };
            moves.push(self.judge(
                at + 1,
                before,
                turn,
                if best.moves[0] == turn { best.score } else { played },
                &best,
                &after,
            ));
            later = Some((before.clone(), best.score));
        }
        moves.reverse();
        let last = moves.last().zip(course.positions.iter().nth_back(1));
        let evident = last.and_then(|(last, before)| {
            [(1.0, before.side()), (0.0, 1 - before.side())].into_iter().find(|end| end.0 == last.chance)
        });
        let winner = ending.map_or(source.winner.or(evident.map(|end| end.1)), |ending| ending.winner());
        let losing_move = winner.and_then(|winner| losing_move(&moves, start.side_name(1 - winner)));
        let (title, winner, ending) = (
            start.title(),
            winner.map(|side| start.side_name(side)),
            ending.map(|ending| ending.to_string()),
        );
        Ok(Review {
            number: source.number,
            title,
            players: source.players.clone(),
            winner,
            ending,
            losing_move,
            moves,
            course,
        })
    }

    fn best_line(&mut self, game: &Game) -> Option<Line<Move>> {
        self.player.search(game, self.limits, &mut Unwatched).lines.into_iter().next()
    }

    fn judge(
        &self,
        number: usize,
        before: &Game,
        turn: Move,
        played: Score,
        best: &Line<Move>,
        after: &Game,
    ) -> Judgement {
        let (chance, best_chance) = (played.rounded_chance(), best.score.rounded_chance());
        let missed = best.score.win_in().is_some() && chance < STILL_WINNING;
        Judgement {
            number,
            side: before.side_name(before.side()),
            name: before.name(turn),
            best_line: before.names(&best.moves),
            blunder: best_chance - chance >= self.threshold,
            missed_win: missed.then(|| {
                prove(before).unwrap_or(MissedWin {
                    method: "search",
                    line: before.names(&best.moves),
                    proof: None,
                })
            }),
            forbidden: after.forbidden().into_iter().map(|spot| after.spot_name(spot)).collect(),
            chance,
            best_chance,
        }
    }
}

fn prove(game: &Game) -> Option<MissedWin> {
    let Game::Renju(position) = game else { return None };
    [("vcf", Method::Vcf, PROOF_TIME / 5), ("vct", Method::Vct, PROOF_TIME)].into_iter().find_map(
        |(name, method, time)| {
            let Ok(Answer::Win(proof)) =
                Solver::new(method).time(time).shortest(method == Method::Vcf).solve(position)
            else {
                return None;
            };
            let line = proof.line().into_iter().map(|point| position.size().name(point)).collect();
            Some(MissedWin { method: name, line, proof: Some(proof) })
        },
    )
}

/// Nothing, if the loser was never lost on the board, as after a forfeit.
fn losing_move(moves: &[Judgement], loser: &str) -> Option<usize> {
    let own = || moves.iter().filter(|judged| judged.side == loser);
    let loss = |judged: &&Judgement| judged.best_chance - judged.chance;
    own().next_back().filter(|last| last.chance < ALIVE)?;
    let last_alive =
        own().rev().find(|judged| judged.best_chance >= ALIVE).filter(|judged| loss(judged) > 0.0);
    let costliest = || {
        own()
            .rev()
            .take_while(|judged| judged.chance < ALIVE)
            .max_by(|one, other| loss(one).total_cmp(&loss(other)))
    };
    last_alive.or_else(|| costliest().filter(|judged| loss(judged) > 0.0)).map(|judged| judged.number)
}
