//! Searches every position of a game, and judges each move.

use std::time::Duration;

use super::freedom::{Freedom, Opening};
use super::{Judgement, MissedWin, Review, ReviewRequest, ReviewedStep};
use crate::analysis::book::KnownMove;
use crate::analysis::lines::Completion;
use crate::analysis::{Analyst, Error, Observer, Progress, RaceLine, SolveRequest};
use crate::dosa::LIKELY_LOSS_POINTS;
use crate::engine::{Limits, Line, Score, value};
use crate::game::{BySide, Choices, Game, Move, Side};
use crate::record::{GameRecord, NodeId};
use crate::renju::Method;

/// Every position of a game is kept while it is reviewed.
const MAX_MOVES: usize = 2000;
/// A side whose best move leaves it this chance is still in the game.
pub(super) const ALIVE: f64 = 0.25;
/// A smaller cost is the search's noise, and loses no game.
const LEAST_COST: f64 = 0.05;
/// A move that keeps this chance has not thrown a win away, though the search cannot prove it.
const STILL_WINNING: f64 = 0.97;
/// The second look has this many times the time and the nodes, and this much more depth.
const SECOND_LOOK: u32 = 4;
const SECOND_LOOK_DEPTH: u32 = 2;
/// For the proof of each missed win. A review without a clock stays without one.
const PROOF_TIME: Duration = Duration::from_millis(500);
const PROOF_NODES: u64 = 200_000;

struct Judge<'a> {
    analyst: &'a mut Analyst,
    observer: &'a mut dyn Observer,
    request: &'a ReviewRequest,
}

impl Analyst {
    /// Judges each move of one branch of `record`.
    ///
    /// # Errors
    /// If the branch cannot be played or has more than 2,000 moves, or the observer stops the review.
    pub fn review(
        &mut self,
        record: &GameRecord,
        request: &ReviewRequest,
        observer: &mut dyn Observer,
    ) -> Result<Review, Error> {
        let last = request.branch.unwrap_or_else(|| record.end());
        if record.moves_to(last).len() > MAX_MOVES {
            return Err(Error::NoAnswer(format!("a review takes at most {MAX_MOVES} moves")));
        }
        let mut games = Vec::new();
        let mut played = Vec::new();
        let replay = record.replay_with(last, |node, game, mv| {
            games.push(game.clone());
            played.push((node, mv));
        })?;
        let opening = Opening::of(record, last);
        let mut cautions = Vec::from_iter(replay.caution());
        if opening.is_assumed {
            cautions.push(
                "it starts as renju's opening rules prescribe, so moves 1 to 4 are not blamed and move 5 counts as \
                 one of ten offered; name the opening rule, or none, to change that"
                    .into(),
            );
        }
        let recorded = record.result.filter(|_| last == record.end());
        let on_board = replay.game.ending();
        if let Some(recorded) = &recorded
            && on_board.as_ref().is_some_and(|on_board| on_board.winner() != recorded.winner())
        {
            cautions.push("the record states another result than the board shows under this rule".into());
        }
        games.push(replay.game);

        self.clear();
        let mut review =
            Review { games, moves: Vec::new(), result: on_board.or(recorded), losing_move: None, cautions };
        let mut judge = Judge { analyst: self, observer, request };
        review.moves = judge.first_looks(&review.games, &played, &opening)?;
        judge.blame(&mut review)?;
        self.judge_opening(&mut review, request, observer);
        if record.setup.is_dosa() {
            self.settle_forced_wins(&mut review, observer);
            review.losing_move = losing_move(&review);
        }
        for at in 0..review.moves.len() {
            review.moves[at].remark = review.remark(&review.moves[at]);
        }
        Ok(review)
    }
}

impl Judge<'_> {
    /// From the end, so that each search finds what came of the move played in its table.
    fn first_looks(
        &mut self,
        games: &[Game],
        played: &[(NodeId, Move)],
        opening: &Opening,
    ) -> Result<Vec<Judgement>, Error> {
        let mut moves: Vec<Judgement> = Vec::new();
        for (at, &(node, mv)) in played.iter().enumerate().rev() {
            self.observer.progress(Progress::Steps { done: moves.len(), total: played.len() });
            let before = &games[at];
            let mut after = before.clone();
            after.play(mv)?;
            // Set-up stones may have changed the position since.
            let next = moves.last().filter(|_| is_same_position(&after, &games[at + 1]));
            let score = self.score_of_move(
                before.to_move(),
                &after,
                next.map(|next| next.best_score),
                self.request.limits,
            )?;
            let mut judged = Judgement {
                node,
                number: at + 1,
                side: before.named(before.to_move()),
                played: before.named(mv),
                freedom: opening.freedom(at + 1),
                score,
                best_score: score,
                best_line: vec![before.named(mv)],
                blunder: false,
                missed_win: None,
                tilt: None,
                in_book: false,
                best_from_book: false,
                forbidden: after.all_named(&after.forbidden()),
                remark: None,
                dosa: reviewed_step(&games[at + 1]),
            };
            self.compare(before, &mut judged, self.request.limits)?;
            moves.push(judged);
        }
        moves.reverse();
        Ok(moves)
    }

    /// The score for the `mover` who has made the position `after`. `reply` is the opponent's, if known.
    fn score_of_move(
        &mut self,
        mover: Side,
        after: &Game,
        reply: Option<Score>,
        limits: Limits,
    ) -> Result<Score, Error> {
        if let Some(ending) = after.ending() {
            return Ok(Score(match ending.winner() {
                Some(winner) if winner == mover => value::win_at(1),
                Some(_) => value::loss_at(1),
                None => 0,
            }));
        }
        let reply = match reply {
            Some(score) => score,
            None => {
                self.analyst.search(after, &Choices::ALL, limits, self.observer).score().unwrap_or_default()
            }
        };
        self.ensure_running()?;
        Ok(Score(value::deepen(-reply.0, 1)))
    }

    fn ensure_running(&mut self) -> Result<(), Error> {
        if self.observer.should_stop() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Sets the line that `judged` is measured against.
    fn compare(&mut self, before: &Game, judged: &mut Judgement, limits: Limits) -> Result<(), Error> {
        let offers = if let Freedom::Offered(offers) = judged.freedom { offers } else { 1 };
        let mut report = self.analyst.search(before, &Choices::ALL, limits.lines(offers), self.observer);
        self.ensure_running()?;
        let completion = Completion::of(&report);
        let is_played = |line: &Line<Move>| before.are_alike(line.moves[0], judged.played.value);
        let as_played = Line { score: judged.score, moves: vec![judged.played.value] };
        let mut best = match report.lines.iter().position(is_played) {
            Some(rank) => {
                let found = report.lines.swap_remove(rank);
                // The move played has in effect been searched deeper, but a proof stands.
                if value::is_decided(found.score.0) && !value::is_decided(judged.score.0) {
                    judged.score = found.score;
                }
                Line {
                    score: judged.score,
                    moves: if found.moves[0] == judged.played.value { found.moves } else { as_played.moves },
                }
            }
            None => report.lines.pop().filter(|line| line.score > judged.score).unwrap_or(as_played),
        };
        self.consult_book(before, judged, &mut best, report.nodes)?;
        self.analyst.complete(before, &mut best, completion, self.observer);
        judged.set_best(best.score, before.all_named(&best.moves));
        Ok(())
    }

    /// A book's values outrank a search of fewer `nodes`.
    fn consult_book(
        &mut self,
        before: &Game,
        judged: &mut Judgement,
        best: &mut Line<Move>,
        nodes: u64,
    ) -> Result<(), Error> {
        let Some(found) = self.analyst.look_up(before)? else { return Ok(()) };
        let trusted = |known: &KnownMove| {
            let facts = known.facts.as_ref()?;
            let is_deeper = facts.is_backed_up || facts.nodes == 0 || facts.nodes >= nodes;
            Some(known.value().filter(|value| is_deeper || value.forced().is_some())?.score())
        };
        let played =
            found.moves.iter().find(|known| known.mv == judged.played.value && known.facts.is_some());
        judged.in_book = played.is_some();
        if judged.freedom != Freedom::Free {
            return Ok(());
        }
        if let Some(score) = played.and_then(trusted).filter(|_| !value::is_decided(judged.score.0)) {
            judged.score = score;
            if best.moves[0] == judged.played.value || best.score < score {
                *best = Line { score, moves: vec![judged.played.value] };
            }
        }
        let choice = found.best_move(before).and_then(|known| Some((known.mv, trusted(known)?)));
        let choice = choice.filter(|&(_, score)| score >= judged.score && best.score.win_in().is_none());
        judged.best_from_book = choice.is_some();
        if let Some((mv, score)) = choice {
            *best = Line { score, moves: vec![mv] };
        }
        Ok(())
    }

    /// Names the faults. Each move is searched again, for longer, before it is blamed.
    fn blame(&mut self, review: &mut Review) -> Result<(), Error> {
        let mut looked_again = vec![false; review.moves.len()];
        loop {
            review.losing_move = losing_move(review);
            let is_suspect = |judged: &Judgement| {
                self.is_blunder(judged) || misses_win(judged) || review.losing_move == Some(judged.number)
            };
            let Some(at) =
                (0..review.moves.len()).rfind(|&at| !looked_again[at] && is_suspect(&review.moves[at]))
            else {
                break;
            };
            looked_again[at] = true;
            self.look_again(review, at)?;
        }
        for (judged, before) in review.moves.iter_mut().zip(&review.games) {
            judged.blunder = self.is_blunder(judged);
            if misses_win(judged) {
                let seen = || MissedWin { line: judged.best_line.clone(), proof: None };
                judged.missed_win = Some(self.proved_win(before).unwrap_or_else(seen));
            }
        }
        self.ensure_running()
    }

    fn look_again(&mut self, review: &mut Review, at: usize) -> Result<(), Error> {
        let first = self.request.limits;
        let limits = Limits {
            time: first.time.map(|time| time.saturating_mul(SECOND_LOOK)),
            nodes: first.nodes.map(|nodes| nodes.saturating_mul(SECOND_LOOK.into())),
            depth: first.depth.map(|depth| depth.saturating_add(SECOND_LOOK_DEPTH)),
            ..first
        };
        let before = &review.games[at];
        let is_before_offers =
            review.moves.get(at + 1).is_some_and(|next| matches!(next.freedom, Freedom::Offered(_)));
        let judged = &mut review.moves[at];
        // A proved score needs no second look, and one that rests on the offers is not a plain search's.
        if !value::is_decided(judged.score.0) && !is_before_offers {
            let mut after = before.clone();
            after.play(judged.played.value)?;
            judged.score = self.score_of_move(judged.side.value, &after, None, limits)?;
        }
        self.compare(before, judged, limits)
    }

    fn is_blunder(&self, judged: &Judgement) -> bool {
        judged.is_chosen() && judged.cost() >= self.request.threshold
    }

    fn proved_win(&mut self, game: &Game) -> Option<MissedWin> {
        [(Method::Vcf, 5), (Method::Vct, 1)].into_iter().find_map(|(method, share)| {
            let limits = match self.request.limits.time {
                Some(_) => Limits::default().time(PROOF_TIME / share),
                None => Limits::default().nodes(PROOF_NODES / u64::from(share)),
            };
            let request = SolveRequest { shortest: method == Method::Vcf, ..SolveRequest::by(method) };
            let solution = self.analyst.solve(game, &request, limits, self.observer).ok()?;
            Some(MissedWin { proof: Some((method, solution.tree?)), line: solution.line })
        })
    }
}

fn reviewed_step(after: &Game) -> Option<ReviewedStep> {
    let position = after.notation()?;
    let race = BySide::from_fn(|side| RaceLine::of(after, side).map(|line| line.moves));
    Some(ReviewedStep { allowed_win: None, race, position })
}

fn is_same_position(one: &Game, other: &Game) -> bool {
    let stones = |game: &Game| {
        let position = game.renju()?;
        Some(position.stones().iter().map(|&point| (point, position.stone(point))).collect::<Vec<_>>())
    };
    one.to_move() == other.to_move() && stones(one) == stones(other)
}

fn misses_win(judged: &Judgement) -> bool {
    // DOSA's engine states a lower chance than that for an attack to which it finds no defence.
    let is_unanswered = judged.dosa.is_some() && judged.score.points() >= -LIKELY_LOSS_POINTS;
    let keeps_win = is_unanswered || judged.chance() >= STILL_WINNING;
    judged.is_chosen() && judged.best_score.win_in().is_some() && !keeps_win
}

/// The loser's last free move in a position that was not yet lost, or else its costliest since.
/// Nothing, if the loser was never lost on the board, as after a forfeit.
fn losing_move(review: &Review) -> Option<usize> {
    let loser = match &review.result {
        Some(result) => !result.winner()?,
        // A game that just stops has a loser only by a proof.
        None => match review.moves.last()? {
            last if last.score.loss_in().is_some() => last.side.value,
            last if last.score.win_in().is_some() => !last.side.value,
            _ => return None,
        },
    };
    let own = || review.moves.iter().rev().filter(|judged| judged.side.value == loser);
    let is_to_blame = |judged: &&Judgement| judged.is_chosen() && judged.cost() >= LEAST_COST;
    own().next().filter(|last| last.chance() < ALIVE)?;
    let last_alive = own().find(|judged| judged.best_chance() >= ALIVE).filter(is_to_blame);
    let since_lost = own().take_while(|judged| judged.chance() < ALIVE).filter(is_to_blame);
    last_alive
        .or_else(|| since_lost.max_by(|one, other| one.cost().total_cmp(&other.cost())))
        .map(|judged| judged.number)
}
