//! Whether the side to move has a forced win, in either game.

use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};
use serde_with::{DisplayFromStr, serde_as};

use super::error::{ensure_unfinished, ensure_within};
use super::observer::for_solver;
use super::{Analyst, Error, Observer};
use crate::dosa;
use crate::dosa::solve::{self, Prover};
use crate::engine::{Budget, Exhausted, Instant, Limits};
use crate::game::{Game, Move, Named, Position};
use crate::renju::{self, Method, Proof, Solver};

const MAX_WITHIN: usize = 200;
/// In DOSA the opponent's own wins, which would prove that there is none, are tried up to this many moves.
const LONGEST_LOSS: usize = 4;

/// Asks whether the side to move has a forced win.
#[serde_as]
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct SolveRequest {
    /// The moves that the attacker may use in renju. In DOSA it may use any.
    #[serde_as(as = "DisplayFromStr")]
    #[cfg_attr(test, ts(as = "String"))]
    pub method: Method,
    /// Go on until no shorter win exists. A DOSA win is always the shortest.
    pub shortest: bool,
    /// Look only for wins of at most this many moves.
    pub within: Option<usize>,
    /// Use DOSA's tables of the 3x3 and 4x4 boards.
    pub tables: bool,
    /// Check a win with the independent checker.
    pub verify: bool,
    /// List the whole proof, outside DOSA.
    pub proof: bool,
}

impl Default for SolveRequest {
    fn default() -> Self {
        Self { method: Method::Vct, shortest: false, within: None, tables: true, verify: false, proof: false }
    }
}

impl SolveRequest {
    /// Takes the first win by `method` that is found.
    pub fn by(method: Method) -> Self {
        Self { method, ..Self::default() }
    }
}

/// What a search for a forced win found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// There is one.
    Win,
    /// It is proved that there is none.
    None,
    /// A limit was reached first.
    Unknown,
}

/// One of the attacker's moves in a proof. A request has only the names of its moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(concrete(M = String)))]
#[serde(deny_unknown_fields)]
pub struct Attack<M = Named<Move>> {
    /// The move.
    #[serde(rename = "move")]
    pub played: M,
    /// Each defence, with the place of the next attack in the proof's list.
    pub replies: Vec<(M, usize)>,
    /// The place of the attack that follows any other defence.
    pub otherwise: Option<usize>,
}

/// The answer to a [`SolveRequest`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Solution {
    /// A win, none, or unknown.
    pub answer: Verdict,
    /// The moves that the attacker could use; `None` in DOSA, where it can use any.
    #[serde(serialize_with = "method_name")]
    #[cfg_attr(test, ts(type = "string"))]
    pub method: Option<Method>,
    /// Both sides' moves of a win, against the longest defence.
    pub line: Vec<Named<Move>>,
    /// The attacker's moves in a win.
    pub moves: Option<usize>,
    /// Whether it is proved that no win is shorter.
    pub shortest: Option<bool>,
    /// Whether the independent checker has passed the win.
    pub verified: Option<bool>,
    /// In DOSA, no win has this many moves or fewer.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub none_within: Option<usize>,
    /// The positions visited.
    pub nodes: u64,
    /// If it was asked for: the attacker's moves, of which the last is played first.
    pub proof: Option<Vec<Attack>>,
    /// The proof of a win outside DOSA, in the solver's own form.
    #[serde(skip)]
    pub tree: Option<Proof>,
    /// Without the check.
    #[serde(skip)]
    pub elapsed: Duration,
}

fn method_name<S: Serializer>(method: &Option<Method>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&method.map_or("any".into(), |method| method.to_string().to_lowercase()))
}

impl Solution {
    fn without_win(answer: Verdict, nodes: u64, elapsed: Duration) -> Self {
        Self {
            answer,
            method: None,
            line: Vec::new(),
            moves: None,
            shortest: None,
            verified: None,
            none_within: None,
            nodes,
            proof: None,
            tree: None,
            elapsed,
        }
    }

    /// The moves of the win, if there is one.
    pub fn win(&self) -> Option<Vec<Move>> {
        (self.answer == Verdict::Win).then(|| self.line.iter().map(|named| named.value).collect())
    }
}

impl Analyst {
    /// Looks for a win that the game's move limit, and in DOSA its repetitions, allow. Of `limits`,
    /// the time and the nodes count.
    ///
    /// # Errors
    /// If the game is over or is caro, or a proof fails its check.
    pub fn solve(
        &self,
        game: &Game,
        request: &SolveRequest,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Solution, Error> {
        ensure_within("within", request.within.unwrap_or(1), 1..=MAX_WITHIN)?;
        ensure_unfinished(game)?;
        match game.position() {
            Position::Renju(_) if !request.tables => {
                Err(Error::invalid("only DOSA has tables to do without"))
            }
            Position::Renju(position) => self.solve_renju(game, position, request, limits, observer),
            Position::Dosa(position) => {
                ensure_dosa_method(request.method)?;
                self.with_prover(position, request.tables, limits, observer, |prover| {
                    solve_dosa(game, position, request, prover)
                })
            }
        }
    }

    fn solve_renju(
        &self,
        game: &Game,
        position: &renju::Position,
        request: &SolveRequest,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Solution, Error> {
        let mut within = request.within.unwrap_or(usize::MAX);
        if let Some(stones) = game.stones_left() {
            // After a proof's last move come a reply and the five, unless that move is the five.
            let has_five = position.five_points(position.to_move()).next().is_some();
            within = within.min(((stones - 1) / 2).max(has_five.into()));
        }
        let mut solver =
            Solver::new(request.method).shortest(request.shortest).within(within).memory(self.proof_memory());
        if let Some(time) = limits.time {
            solver = solver.time(time);
        }
        if let Some(nodes) = limits.nodes {
            solver = solver.nodes(nodes);
        }

        let start = Instant::now();
        let (answer, nodes) = solver.solve_with(position, &self.network, &mut for_solver(observer))?;
        let mut solution = Solution::without_win(Verdict::Unknown, nodes, start.elapsed());
        solution.method = Some(request.method);
        match answer {
            renju::Answer::Unknown => {}
            renju::Answer::None => solution.answer = Verdict::None,
            renju::Answer::Win(proof) => {
                if request.verify {
                    proof.verify(position).map_err(|flaw| Error::Internal(flaw.to_string()))?;
                }
                solution.answer = Verdict::Win;
                solution.line = proof.line().into_iter().map(|point| game.named(point.into())).collect();
                solution.moves = Some(proof.length());
                solution.shortest = Some(proof.is_shortest());
                solution.verified = Some(request.verify);
                solution.proof = request.proof.then(|| attacks(game, &proof));
                solution.tree = Some(proof);
            }
        }
        Ok(solution)
    }

    /// Runs `work` with DOSA's solver.
    pub(super) fn with_prover<T>(
        &self,
        position: &dosa::Position,
        uses_tables: bool,
        limits: Limits,
        observer: &mut dyn Observer,
        work: impl FnOnce(&mut Prover) -> T,
    ) -> T {
        let mut should_stop = for_solver(observer);
        let budget = Budget::new(limits.time, limits.nodes, &mut should_stop);
        work(&mut Prover::new(position, budget, self.proof_memory(), uses_tables))
    }
}

/// DOSA has no fours, so only the usual method can be asked for.
pub(super) fn ensure_dosa_method(method: Method) -> Result<(), Error> {
    if method == Method::Vcf { Err(Error::invalid("a VCF is for renju and gomoku")) } else { Ok(()) }
}

fn attacks(game: &Game, proof: &Proof) -> Vec<Attack> {
    let attack = |at: usize| Attack {
        played: game.named(proof.attacks[at].point.into()),
        replies: proof
            .replies(at)
            .into_iter()
            .map(|(reply, next)| (game.named(reply.into()), next))
            .collect(),
        otherwise: proof.attacks[at].otherwise,
    };
    (0..proof.attacks.len()).map(attack).collect()
}

fn solve_dosa(
    game: &Game,
    position: &dosa::Position,
    request: &SolveRequest,
    prover: &mut Prover,
) -> Result<Solution, Error> {
    let start = Instant::now();
    let mut ruled_out = 0;
    let found = deepen(prover, request.within.unwrap_or(usize::MAX), &mut ruled_out);
    prover.budget.lift_limits();
    let line = found.and_then(|moves| moves.map(|moves| prover.line(moves)).transpose());
    let mut solution = Solution::without_win(Verdict::Unknown, prover.budget.nodes(), start.elapsed());
    solution.none_within = Some(ruled_out);
    match line {
        Err(Exhausted) => {}
        Ok(None) => solution.answer = Verdict::None,
        Ok(Some(line)) => {
            let moves = ruled_out + 1;
            if request.verify {
                let too_large =
                    |_| Error::no_answer("there is a win, but its proof does not fit in the memory");
                let strategy = prover.strategy(moves).map_err(too_large)?;
                solve::check(position, &strategy, moves)
                    .map_err(|flaw| Error::Internal(format!("the proof fails its check: {flaw}")))?;
            }
            solution.answer = Verdict::Win;
            solution.moves = Some(line.len().div_ceil(2));
            solution.line = line.into_iter().map(|step| game.named(step.into())).collect();
            solution.shortest = Some(true);
            solution.verified = Some(request.verify);
        }
    }
    Ok(solution)
}

/// The moves of DOSA's shortest win, if there is one of at most `most`.
fn deepen(prover: &mut Prover, most: usize, ruled_out: &mut usize) -> Result<Option<usize>, Exhausted> {
    if prover.is_known_to_fail() {
        return Ok(None);
    }
    for moves in 1..=most.min(prover.moves_left()) {
        if moves > Prover::LONGEST {
            return Err(Exhausted);
        }
        if prover.wins_in(moves)? {
            return Ok(Some(moves));
        }
        *ruled_out = moves;
        if moves <= LONGEST_LOSS && moves < most && prover.loses_in(moves)? {
            break;
        }
    }
    Ok(None)
}
