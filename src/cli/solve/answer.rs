//! The answer for one position of either game, as text and as JSON.

use std::time::Duration;

use serde_json::{Value, json};

use crate::analysis::Finding;
use crate::cli::language::Language;
use crate::cli::position::Given;
use crate::game::Move;
use crate::renju::{Method, Proof};

pub(super) struct Solved {
    pub given: Given,
    /// In DOSA any move may be used.
    pub method: Option<Method>,
    pub finding: Finding,
    pub proof: Option<Proof>,
    /// The wins that were looked for had at most this many moves.
    pub within: Option<usize>,
    /// In DOSA, no win has this many moves or fewer.
    pub ruled_out: usize,
    pub nodes: u64,
    pub elapsed: Duration,
    pub wants_shortest: bool,
    pub is_verified: bool,
}

impl Solved {
    pub fn line(&self) -> &[Move] {
        if let Finding::Win(line) = &self.finding { line } else { &[] }
    }

    fn moves(&self) -> usize {
        self.proof.as_ref().map_or(self.line().len().div_ceil(2), Proof::length)
    }

    fn is_shortest(&self) -> bool {
        self.proof.as_ref().is_none_or(Proof::is_shortest)
    }

    pub fn describe(&self) -> String {
        let game = &self.given.game;
        let time = format!("{:.1} ms", self.elapsed.as_secs_f64() * 1e3);
        let method = self.method.map_or("forced win".into(), |method| method.to_string());
        let within = |moves: usize| format!(" within {}", Language::English.moves(moves));
        match self.finding {
            Finding::None => {
                format!(
                    "none: {} has no {method}{} ({time})",
                    game.mover_name(),
                    self.within.map(within).unwrap_or_default()
                )
            }
            Finding::Unknown => {
                let known =
                    (self.ruled_out > 0).then(|| format!("; there is none{}", within(self.ruled_out)));
                format!(
                    "unknown: a limit was reached before a {method} was found or ruled out{} ({time})",
                    known.unwrap_or_default()
                )
            }
            Finding::Win(ref line) => {
                let shortest = match (self.wants_shortest, self.is_shortest()) {
                    (false, _) => "",
                    (true, true) => ", the shortest",
                    (true, false) => ", maybe not the shortest",
                };
                let verified = if self.is_verified { ", verified" } else { "" };
                format!(
                    "win: {} ({method} in {}{shortest}{verified}, {time})",
                    game.names(line).join(" "),
                    self.moves()
                )
            }
        }
    }

    pub fn to_json(&self) -> Value {
        let Given { game, rule_assumed, notes } = &self.given;
        let result = match self.finding {
            Finding::Win(_) => "win",
            Finding::None => "none",
            Finding::Unknown => "unknown",
        };
        let is_won = !self.line().is_empty();
        let (width, height) = game.setup().extent();
        let mut fields = json!({
            "result": result, "line": game.names(self.line()),
            "method": self.method.map_or("any".into(), |method| method.to_string().to_lowercase()),
            "rule": game.renju().map_or("dosa".into(), |position| position.rule().to_string()), "rule_assumed": rule_assumed,
            "size": format!("{width}x{height}"), "attacker": game.mover_name(), "notes": notes,
            "seconds": self.elapsed.as_secs_f64(), "nodes": self.nodes,
            "moves": is_won.then(|| self.moves()), "shortest": is_won.then(|| self.is_shortest()),
            "verified": is_won.then_some(self.is_verified),
        });
        if let Some(position) = game.notation() {
            fields["position"] = position.into();
            fields["none_within"] = self.ruled_out.into();
        }
        fields
    }
}
