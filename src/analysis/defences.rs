//! Sorts every reply to a threat into those that hold and those that lose.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::error::ensure_unfinished;
use super::solve::ensure_dosa_method;
use super::{Analyst, Error, Observer, Progress, SolveRequest, Tactics, Verdict};
use crate::engine::{Instant, Limits};
use crate::game::{Game, Move, Named};
use crate::renju::Method;

/// The first round's nodes for each reply. Each round gives four times as many to those still open.
const FIRST_SLICE: u64 = 1000;
/// The threat gets this share of the limits.
const THREAT_SHARE: u32 = 8;

/// Asks which moves meet the opponent's threat.
#[serde_as]
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct DefencesRequest {
    /// A renju move holds if it leaves no win by this method, and a DOSA move if it leaves no short win.
    #[serde_as(as = "DisplayFromStr")]
    pub method: Method,
}

impl Default for DefencesRequest {
    fn default() -> Self {
        Self { method: Method::Vct }
    }
}

/// What a move does against the threat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It is proved to leave the opponent no such win.
    Holding,
    /// The opponent has a proved win after it.
    Losing,
    /// A limit was reached first.
    Unknown,
}

/// One legal move, tried against the threat.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Defence {
    /// The move.
    #[serde(rename = "move")]
    pub played: Named<Move>,
    /// Whether it holds.
    pub status: Status,
    /// The opponent's win after it, if it loses.
    pub line: Vec<Named<Move>>,
}

/// What the opponent would do after a pass.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Threats {
    /// In renju and gomoku.
    Renju {
        /// The opponent's win, if one was found.
        threat: Vec<Named<Move>>,
        /// Whether a pass would hold.
        #[serde(skip)]
        pass: Status,
        /// The kind of win that was looked for.
        #[serde(skip)]
        method: Method,
    },
    /// In DOSA.
    Dosa(Tactics),
}

/// The answer to a [`DefencesRequest`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Defences {
    /// What there is to defend against.
    #[serde(flatten)]
    pub threats: Threats,
    /// Every legal move.
    pub defences: Vec<Defence>,
}

impl Defences {
    /// The moves that have `status`.
    pub fn with_status(&self, status: Status) -> Vec<Named<Move>> {
        self.defences
            .iter()
            .filter(|defence| defence.status == status)
            .map(|defence| defence.played)
            .collect()
    }
}

impl Analyst {
    /// Tries every legal move within `limits`, which count for all of them together. Those that the
    /// limits or the observer leave open are unknown.
    ///
    /// # Errors
    /// If the game is over or is caro.
    pub fn defences(
        &self,
        game: &Game,
        request: &DefencesRequest,
        limits: Limits,
        observer: &mut dyn Observer,
    ) -> Result<Defences, Error> {
        ensure_unfinished(game)?;
        let Some(tactics) = self.tactics(game, observer) else {
            let nodes_left = limits.nodes.unwrap_or(u64::MAX);
            let (method, time, start) = (request.method, limits.time, Instant::now());
            return Sorter { analyst: self, observer, game, method, time, start, nodes_left }.sort();
        };
        ensure_dosa_method(request.method)?;
        let holding = self.holding_moves(game, limits, observer);
        let mut defences = Vec::new();
        for played in game.legal_moves() {
            let mut defence = Defence::new(game, played, Status::Unknown);
            match &holding {
                None => {}
                Some(holding) if holding.contains(&played) => defence.status = Status::Holding,
                Some(_) => {
                    defence.status = Status::Losing;
                    let win = game.after(&[played]).and_then(|after| self.short_win(&after, observer));
                    defence.line = game.all_named(&win.unwrap_or_default());
                }
            }
            defences.push(defence);
        }
        Ok(Defences { threats: Threats::Dosa(tactics), defences })
    }
}

impl Defence {
    fn new(game: &Game, played: Move, status: Status) -> Self {
        Self { played: game.named(played), status, line: Vec::new() }
    }
}

/// Shares the limits among renju's replies.
struct Sorter<'a> {
    analyst: &'a Analyst,
    observer: &'a mut dyn Observer,
    game: &'a Game,
    method: Method,
    time: Option<Duration>,
    start: Instant,
    nodes_left: u64,
}

impl Sorter<'_> {
    fn sort(mut self) -> Result<Defences, Error> {
        let time = self.time.map(|time| time / THREAT_SHARE);
        let pass = self.try_reply(Move::Pass, self.nodes_left / u64::from(THREAT_SHARE), time)?;

        let unknown = |played: Move| Defence::new(self.game, played, Status::Unknown);
        let mut defences: Vec<Defence> = self.game.legal_moves().into_iter().map(unknown).collect();
        let total = defences.len();
        let mut done = 0;
        let mut nodes = FIRST_SLICE;
        while done < total && !self.is_spent() && nodes < u64::MAX {
            for defence in &mut defences {
                if defence.status == Status::Unknown && !self.is_spent() {
                    *defence = self.try_reply(defence.played.value, nodes, self.time_left())?;
                    done += usize::from(defence.status != Status::Unknown);
                    self.observer.progress(Progress::Steps { done, total });
                }
            }
            nodes = nodes.saturating_mul(4);
        }
        let threats = Threats::Renju { threat: pass.line, pass: pass.status, method: self.method };
        Ok(Defences { threats, defences })
    }

    fn time_left(&self) -> Option<Duration> {
        self.time.map(|time| time.saturating_sub(self.start.elapsed()))
    }

    fn is_spent(&mut self) -> bool {
        self.nodes_left == 0 || self.time_left() == Some(Duration::ZERO) || self.observer.should_stop()
    }

    /// A VCF is looked for first, since its line is the plainest.
    fn try_reply(&mut self, reply: Move, nodes: u64, time: Option<Duration>) -> Result<Defence, Error> {
        let mut after = self.game.clone();
        if after.play(reply)?.is_some() {
            return Ok(Defence::new(self.game, reply, Status::Holding));
        }
        let mut solve = |method: Method| {
            let limits = Limits { time, nodes: Some(nodes.min(self.nodes_left)), ..Limits::default() };
            let solution = self.analyst.solve(&after, &SolveRequest::by(method), limits, self.observer)?;
            self.nodes_left = self.nodes_left.saturating_sub(solution.nodes);
            Ok::<_, Error>(solution)
        };
        let mut solution = solve(Method::Vcf)?;
        if solution.answer != Verdict::Win && self.method == Method::Vct {
            solution = solve(Method::Vct)?;
        }
        let status = match solution.answer {
            Verdict::Win => Status::Losing,
            Verdict::None => Status::Holding,
            Verdict::Unknown => Status::Unknown,
        };
        Ok(Defence { played: self.game.named(reply), status, line: solution.line })
    }
}
