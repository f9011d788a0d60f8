//! Examines a brain as each manager would treat it, before a tournament does.

mod finding;
mod habits;
mod play;
mod rehearsal;
mod session;

use finding::{Failure, Manager};
pub(crate) use finding::{Finding, Status};
pub(crate) use rehearsal::{OPPONENT_LEVEL, Rehearsal};
pub(crate) use session::Exam;
use session::{Probe, Session};

impl Finding {
    /// Whether the brain cannot even begin a game.
    pub fn is_hopeless(&self) -> bool {
        self.name == play::START && self.forfeits.contains(&Manager::Stoneline)
    }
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
            let is_hopeless = finding.is_hopeless();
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
