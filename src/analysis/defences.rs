//! Sorts every reply to a threat into those that hold and those that lose.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::error::ensure_unfinished;
use super::solve::ensure_dosa_method;
use super::win_finder::WinFinder;
use super::{Analyst, Error, Observer, Progress, SolveRequest, Tactics, Verdict};
use crate::engine::Limits;
use crate::game::{Game, Move, Named};
use crate::renju::Method;

/// The first round's nodes for each reply. Each round gives four times as many to those still open.
const FIRST_SLICE: u64 = 1000;
/// The threat gets this share of the limits.
const THREAT_SHARE: u32 = 8;

/// Asks which moves meet the opponent's threat.
#[serde_as]
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct DefencesRequest {
    /// A renju move holds if it leaves no win by this method, and a DOSA move if it leaves no short win.
    #[serde_as(as = "DisplayFromStr")]
    #[cfg_attr(test, ts(as = "String"))]
    pub method: Method,
}

impl Default for DefencesRequest {
    fn default() -> Self {
        Self { method: Method::Vct }
    }
}

/// What a move does against the threat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Defence {
    /// The move.
    #[serde(rename = "move")]
    pub played: Named<Move>,
    /// Whether it holds.
    pub status: Status,
    /// The opponent's win after it, if it loses. In DOSA the limits may end before this line is found.
    pub line: Vec<Named<Move>>,
}

/// What the opponent would do after a pass.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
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
        let tactics = self.tactics(game, observer);
        let mut finder = WinFinder::new(self, limits, observer);
        let Some(tactics) = tactics else {
            return Sorter { finder, game, method: request.method }.sort(limits);
        };
        ensure_dosa_method(request.method)?;
        // Every status comes first, and the lines get what is left.
        let holding = finder.holding_moves(game);
        let mut defences = Vec::new();
        for played in game.legal_moves() {
            let mut defence = Defence::new(game, played, Status::Unknown);
            match &holding {
                None => {}
                Some(holding) if holding.contains(&played) => defence.status = Status::Holding,
                Some(_) => {
                    defence.status = Status::Losing;
                    let after = game.after(&[played]).filter(|_| !finder.is_spent());
                    let win = after.and_then(|after| finder.short_win(&after));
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
    finder: WinFinder<'a>,
    game: &'a Game,
    method: Method,
}

impl Sorter<'_> {
    fn sort(mut self, limits: Limits) -> Result<Defences, Error> {
        let time = limits.time.map(|time| time / THREAT_SHARE);
        let nodes = limits.nodes.map(|nodes| nodes / u64::from(THREAT_SHARE));
        let pass = self.try_reply(Move::Pass, Limits { time, nodes, ..limits })?;

        let unknown = |played: Move| Defence::new(self.game, played, Status::Unknown);
        let mut defences: Vec<Defence> = self.game.legal_moves().into_iter().map(unknown).collect();
        let total = defences.len();
        let mut done = 0;
        let mut nodes = FIRST_SLICE;
        while done < total && !self.finder.is_spent() && nodes < u64::MAX {
            for defence in &mut defences {
                if defence.status == Status::Unknown && !self.finder.is_spent() {
                    *defence = self.try_reply(defence.played.value, Limits::default().nodes(nodes))?;
                    done += usize::from(defence.status != Status::Unknown);
                    self.finder.observer.progress(Progress::Steps { done, total });
                }
            }
            nodes = nodes.saturating_mul(4);
        }
        let threats = Threats::Renju { threat: pass.line, pass: pass.status, method: self.method };
        Ok(Defences { threats, defences })
    }

    /// A VCF is looked for first, since its line is the plainest.
    fn try_reply(&mut self, reply: Move, share: Limits) -> Result<Defence, Error> {
        let mut after = self.game.clone();
        if after.play(reply)?.is_some() {
            return Ok(Defence::new(self.game, reply, Status::Holding));
        }
        let mut solve = |method: Method| self.finder.attempt(&after, &SolveRequest::by(method), share);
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
