//! `stoneline solve`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::diagram::heading;
use super::options::{NetOption, bytes, count, duration};
use super::output::{Usage, complain, json_line, printable, progress_bar, say, stream, warn};
use super::position::{Given, PositionOptions};
use crate::analysis::{Analyst, ProofRequest, Silent, Solution};
use crate::engine::Limits;
use crate::game::Game;
use crate::record::puzzles::{self, Puzzle};
use crate::record::{self, Format, GameRecord, Note};
use crate::renju::{Answer, Method};
use crate::store::{self, Kind, Output};
use crate::text::one_line;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Prove a forced win by fours (VCF) or by threats (VCT), or that there is none
#[derive(Args)]
pub(super) struct Solve {
    /// Fours only. With --batch, take only the table's VCF puzzles
    #[arg(long, conflicts_with = "vct")]
    vcf: bool,
    /// Fours, threes and other threats of a VCF [default]. With --batch, take only the VCT puzzles
    #[arg(long)]
    vct: bool,
    /// The longest search for each position [default: 10s, unless --nodes limits it]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// The most nodes for each position, which gives the same answer on every machine
    #[arg(long, value_parser = count::<u64>(1 << 53))]
    nodes: Option<u64>,
    /// The most memory for the solver's tables [default: 800MB]
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    memory: Option<u64>,
    #[command(flatten)]
    net: NetOption,
    /// Go on until no shorter win exists
    #[arg(long)]
    shortest: bool,
    /// Check the proof against every defence with the independent checker
    #[arg(long)]
    verify: bool,
    /// Write the whole proof as SGF
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Solve a table with the columns id, kind, attacker, black and white
    #[arg(long, value_name = "FILE", conflicts_with_all = ["words", "black", "white", "tree"])]
    batch: Option<PathBuf>,
    /// Print each result as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionOptions,
}

/// A position with its answer.
struct Solved {
    given: Given,
    method: Method,
    solution: Solution,
}

#[derive(Default)]
struct Totals {
    wins: usize,
    nones: usize,
    unknowns: usize,
    broken: usize,
    time: Duration,
}

impl Solve {
    fn chosen_method(&self) -> Option<Method> {
        self.vcf.then_some(Method::Vcf).or(self.vct.then_some(Method::Vct))
    }

    pub fn run(self) -> anyhow::Result<()> {
        ensure!(!self.position.board.is_dosa(), Usage("for DOSA, see `stoneline dosa solve`".into()));
        let mut analyst = self.net.analyst(self.memory)?;
        if let Some(path) = &self.batch {
            return self.run_batch(&mut analyst, path);
        }
        ensure!(
            self.position.is_given(),
            Usage("give a position: moves, a file, --black and --white, or --batch".into())
        );
        let input = self.position.path();
        let inputs = input.as_deref().into_iter().chain(self.net.path());
        let tree = self.tree.as_deref().map(|path| Output::new(path, Kind::Derived, inputs)).transpose()?;
        let solved = self.solve(&mut analyst, self.position.given()?, None)?;
        if self.json {
            say!("{}", self.to_json(&solved))?;
        } else {
            say!("{}", heading(&solved.given.game, solved.given.rule_assumed))?;
            solved.given.notes.iter().try_for_each(|note| say!("Note: {note}."))?;
            say!("{}", self.describe(&solved))?;
        }
        tree.map_or(Ok(()), |tree| tree.write(&record::write(&self.proof_tree(&solved), Format::Sgf)?.bytes))
    }

    fn solve(&self, analyst: &mut Analyst, given: Given, method: Option<Method>) -> anyhow::Result<Solved> {
        let method = method.or(self.chosen_method()).unwrap_or(Method::Vct);
        let time = self.time.or(self.nodes.is_none().then_some(DEFAULT_TIME));
        let limits = Limits { time, nodes: self.nodes, ..Limits::default() };
        let request = ProofRequest { method, limits, shortest: self.shortest, verify: self.verify };
        let solution = analyst.prove(&given.game, &request, &mut Silent);
        let solution = solution.map_err(|error| {
            anyhow::anyhow!(
                [error.to_string()].iter().chain(&given.notes).cloned().collect::<Vec<_>>().join("; ")
            )
        })?;
        Ok(Solved { given, method, solution })
    }

    /// Without a win, the tree is the position with the answer as its comment.
    fn proof_tree(&self, solved: &Solved) -> GameRecord {
        let game = &solved.given.game;
        let mut record = GameRecord::of(game);
        match &solved.solution.answer {
            Answer::Win(proof) => record.add_proof(record.end(), game.to_move(), proof),
            Answer::None | Answer::Unknown => {
                record.add_note(record.end(), Note::Comment(self.describe(solved)))
            }
        }
        record
    }

    fn describe(&self, Solved { given: Given { game, .. }, method, solution }: &Solved) -> String {
        let time = format!("{:.1} ms", solution.elapsed.as_secs_f64() * 1e3);
        let proof = match &solution.answer {
            Answer::Win(proof) => proof,
            Answer::None => return format!("none: {} has no {method} ({time})", game.mover_name()),
            Answer::Unknown => {
                return format!(
                    "unknown: a limit was reached before a {method} was found or ruled out ({time})"
                );
            }
        };
        let shortest = match (self.shortest, proof.is_shortest()) {
            (false, _) => "",
            (true, true) => ", the shortest",
            (true, false) => ", maybe not the shortest",
        };
        let verified = if self.verify { ", verified" } else { "" };
        format!(
            "win: {} ({method} in {}{shortest}{verified}, {time})",
            winning_line(game, &solution.answer).join(" "),
            proof.length()
        )
    }

    fn to_json(&self, Solved { given, method, solution }: &Solved) -> Value {
        let (result, proof) = match &solution.answer {
            Answer::Win(proof) => ("win", Some(proof)),
            Answer::None => ("none", None),
            Answer::Unknown => ("unknown", None),
        };
        let game = &given.game;
        let (width, height) = game.setup().extent();
        json!({
            "result": result, "line": winning_line(game, &solution.answer), "method": if *method == Method::Vcf { "vcf" } else { "vct" },
            "rule": game.renju().map(|position| position.rule().to_string()), "rule_assumed": given.rule_assumed,
            "size": format!("{width}x{height}"), "attacker": game.mover_name(), "notes": given.notes,
            "seconds": solution.elapsed.as_secs_f64(), "nodes": solution.nodes,
            "moves": proof.map(|proof| proof.length()), "shortest": proof.map(|proof| proof.is_shortest()),
            "verified": proof.map(|_| self.verify),
        })
    }

    fn run_batch(&self, analyst: &mut Analyst, path: &Path) -> anyhow::Result<()> {
        let name = || path.display().to_string();
        let setup = self.position.board.setup()?;
        let table = store::load_text(path, self.position.selection.encoding)?;
        table.doubt.inspect(|doubt| warn(&format!("{}: {doubt}", name())));
        let bar = progress_bar(0, table.text.lines().count().saturating_sub(1) as u64);
        let mut totals = Totals::default();
        for row in bar.wrap_iter(puzzles::read(&table.text, &setup).with_context(name)?) {
            let own_method = row.as_ref().ok().and_then(|puzzle| puzzle.method);
            if own_method.zip(self.chosen_method()).is_some_and(|(own, chosen)| own != chosen) {
                continue;
            }
            match row
                .map_err(anyhow::Error::from)
                .and_then(|puzzle| self.solve_row(analyst, puzzle, &mut totals))
            {
                Ok(text) => bar.suspend(|| stream(&text))?,
                Err(error) => {
                    bar.suspend(|| complain(&error.context(name())));
                    totals.broken += 1;
                }
            }
        }
        drop(bar);
        let Totals { wins, nones, unknowns, broken, time } = totals;
        if !self.json {
            say!("{wins} win, {nones} none, {unknowns} unknown, in {:.3} s", time.as_secs_f64())?;
        }
        ensure!(broken == 0, "{broken} of the puzzles could not be read or checked");
        Ok(())
    }

    /// The line to print for `puzzle`.
    fn solve_row(
        &self,
        analyst: &mut Analyst,
        puzzle: Puzzle,
        totals: &mut Totals,
    ) -> anyhow::Result<String> {
        let Puzzle { id, method, mut game, states_rule } = puzzle;
        self.position.to_move.inspect(|&color| game.set_to_move(color.into()));
        let given = Given {
            game,
            rule_assumed: !states_rule && self.position.board.rule.is_none(),
            notes: Vec::new(),
        };
        let solved = self.solve(analyst, given, method).with_context(|| id.clone())?;
        totals.time += solved.solution.elapsed;
        match solved.solution.answer {
            Answer::Win(_) => totals.wins += 1,
            Answer::None => totals.nones += 1,
            Answer::Unknown => totals.unknowns += 1,
        }
        if self.json {
            let mut fields = self.to_json(&solved);
            fields["id"] = id.into();
            return json_line(&fields);
        }
        let assumed = if solved.given.rule_assumed { " (assumed)" } else { "" };
        let game = &solved.given.game;
        let title = format!("{}, {} to move", game.setup().title() + assumed, game.mover_name());
        Ok(printable(&format!("{}\t{title}\t{}", one_line(&id), self.describe(&solved))))
    }
}

/// Both sides' moves, if `answer` is a win.
pub(super) fn winning_line(game: &Game, answer: &Answer) -> Vec<String> {
    let Answer::Win(proof) = answer else { return Vec::new() };
    proof.line().into_iter().map(|point| game.name(point.into())).collect()
}
