//! Examines a brain as each manager would treat it, before a tournament does.

mod habits;
mod play;
mod session;

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::plan::Entrant;
use super::watchdog::Watchdog;
use crate::game::Setup;
use session::Session;

/// A program that runs brains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Manager {
    Piskvork,
    #[serde(rename = "c-gomoku-cli")]
    GomokuCli,
    GomocupJudge,
    #[serde(rename = "qpiskvork")]
    QPiskvork,
    #[serde(rename = "stoneline match")]
    Stoneline,
}

impl Manager {
    const ALL: &[Self] =
        &[Self::Piskvork, Self::GomokuCli, Self::GomocupJudge, Self::QPiskvork, Self::Stoneline];
    /// Those that enforce a clock for each move.
    const TIMED: &[Self] = &[Self::Piskvork, Self::GomokuCli, Self::GomocupJudge, Self::Stoneline];
}

impl fmt::Display for Manager {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// What went wrong, and under which managers that loses the game.
struct Failure {
    cause: String,
    forfeits: Vec<Manager>,
}

impl Failure {
    fn new(cause: impl Into<String>, forfeits: &[Manager]) -> Self {
        Self { cause: cause.into(), forfeits: forfeits.to_vec() }
    }
}

/// One thing that is examined, in a process of its own.
struct Probe {
    name: &'static str,
    /// Those whose games this is a part of.
    managers: &'static [Manager],
    run: fn(&mut Session) -> Result<(), Failure>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Passed,
    /// Against the protocol, but no manager forfeits a game for it.
    Warning,
    Failed,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub name: &'static str,
    pub status: Status,
    pub cause: Option<String>,
    pub forfeits: Vec<Manager>,
    /// The timed lines exchanged, unless it passed.
    pub lines: Vec<String>,
}

/// The conditions of an examination.
pub(crate) struct Exam<'a> {
    pub entrant: &'a Entrant,
    pub setup: Setup,
    pub turn: Duration,
    pub memory: u64,
    /// How long an answer that no clock covers may take.
    pub patience: Duration,
    pub watchdog: &'a Watchdog,
}

impl Exam<'_> {
    /// Gives `report` each finding as it is made.
    pub fn run(&self, mut report: impl FnMut(Finding) -> anyhow::Result<()>) -> anyhow::Result<()> {
        let mut probes = play::probes(&self.setup);
        if !self.setup.is_dosa() {
            probes.extend(habits::PROBES);
        }
        for probe in probes {
            let finding = self.examine(&probe)?;
            anyhow::ensure!(!self.watchdog.is_halted(), "interrupted");
            let is_hopeless = probe.name == play::START && finding.forfeits.contains(&Manager::Stoneline);
            report(finding)?;
            if is_hopeless {
                break;
            }
        }
        Ok(())
    }

    fn examine(&self, probe: &Probe) -> anyhow::Result<Finding> {
        let mut session = Session::new(self)?;
        let Err(Failure { cause, mut forfeits }) = (probe.run)(&mut session) else {
            return Ok(Finding {
                name: probe.name,
                status: Status::Passed,
                cause: None,
                forfeits: Vec::new(),
                lines: Vec::new(),
            });
        };
        // No other manager knows DOSA.
        forfeits.retain(|manager| {
            probe.managers.contains(manager) && (!self.setup.is_dosa() || *manager == Manager::Stoneline)
        });
        let status = if forfeits.is_empty() { Status::Warning } else { Status::Failed };
        Ok(Finding { name: probe.name, status, cause: Some(cause), forfeits, lines: session.transcript() })
    }
}
