//! `stoneline check`

use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;
use serde::Serialize;

use super::matches::lone_entrant;
use super::options::{BoardOptions, bytes, duration};
use super::output::{json_line, printable, say};
use crate::arena::check::{Exam, Finding, Status};
use crate::arena::runner::Watchdog;

/// The other limits of a match's engine are the examination's to set.
const ENGINE_KEYS: [&str; 4] = ["dir", "info", "settle", "line-end"];

/// Examine a brain before a tournament: its commands, each manager's habits, fouls, clocks and memory
#[derive(Args)]
pub(super) struct Check {
    /// The brain's command, then its own dir=DIR, info=KEY=VALUE, settle=TIME or line-end=crlf
    #[arg(required = true, value_names = ["CMD", "KEY=VALUE"], num_args = 1..)]
    engine: Vec<String>,
    /// Time for a move
    #[arg(long, value_name = "TIME", default_value = "300ms", value_parser = duration)]
    turn_time: Duration,
    /// The most memory
    #[arg(long, value_name = "BYTES", default_value = "350MB", value_parser = bytes)]
    memory: u64,
    /// How long to wait for any other answer
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = duration)]
    stall: Duration,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardOptions,
}

#[derive(Serialize)]
struct Verdict {
    title: String,
    passed: usize,
    warnings: usize,
    failed: usize,
    checks: Vec<Finding>,
}

impl Check {
    pub fn run(self) -> anyhow::Result<()> {
        let setup = self.board.setup()?;
        let mut entrant = lone_entrant(&self.engine, &ENGINE_KEYS, setup.is_dosa())?;
        entrant.name = "brain".into();
        let watchdog = Watchdog::start()?;
        let handle = watchdog.clone();
        ctrlc::set_handler(move || handle.halt()).context("cannot watch for Ctrl-C")?;
        let title = setup.title();
        if !self.json {
            say!("{}, {title}", printable(&entrant.file.path.display().to_string()))?;
        }
        let exam = Exam {
            entrant: &entrant,
            setup,
            turn: self.turn_time,
            memory: self.memory,
            patience: self.stall,
            watchdog: &watchdog,
        };
        let mut findings = Vec::new();
        exam.run(|finding| {
            if !self.json {
                say!("{}", printable(&describe(&finding)))?;
            }
            findings.push(finding);
            Ok(())
        })?;

        let count = |status: Status| findings.iter().filter(|finding| finding.status == status).count();
        let [passed, warnings, failed] = [Status::Passed, Status::Warning, Status::Failed].map(count);
        if self.json {
            let verdict = Verdict { title, passed, warnings, failed, checks: findings };
            say!("{}", json_line(&verdict)?)?;
        } else {
            say!("\nPassed: {passed}. Warnings: {warnings}. Failed: {failed}.")?;
        }
        ensure!(failed == 0, "it would lose games by {failed} of the checks");
        Ok(())
    }
}

fn describe(finding: &Finding) -> String {
    let label = match finding.status {
        Status::Passed => return format!("ok      {}", finding.name),
        Status::Warning => "warning",
        Status::Failed => "FAILED ",
    };
    let managers: Vec<String> = finding.forfeits.iter().map(ToString::to_string).collect();
    let effect = if managers.is_empty() {
        "No manager forfeits a game for this".into()
    } else {
        format!("Forfeits under: {}", managers.join(", "))
    };
    let mut lines = vec![
        format!("{label} {}: {}", finding.name, finding.cause.as_deref().unwrap_or_default()),
        format!("        {effect}"),
    ];
    lines.extend(finding.lines.iter().map(|line| format!("        | {line}")));
    lines.join("\n")
}
