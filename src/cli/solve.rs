//! `stoneline solve`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::diagram::heading;
use super::options::duration;
use super::output::{Usage, complain, printable, progress_bar, say};
use super::position::PositionOptions;
use crate::game::Game;
use crate::record::{self, Record, puzzles, sgf};
use crate::renju::{Answer, Method, Position, Solver};
use crate::store;

/// Prove a forced win by fours (VCF) or by threats (VCT), or that there is none
#[derive(Args)]
pub(super) struct Solve {
    /// Fours only. With --batch, take only the table's VCF puzzles
    #[arg(long, conflicts_with = "vct")]
    vcf: bool,
    /// Fours, threes and other threats of a VCF [default]. With --batch, take only the VCT puzzles
    #[arg(long)]
    vct: bool,
    /// The longest search for each position
    #[arg(long, default_value = "10s", value_parser = duration)]
    time: Duration,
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

struct Solution {
    answer: Answer,
    time: Duration,
    method: Method,
    position: Position,
}

impl Solve {
    fn chosen_method(&self) -> Option<Method> {
        self.vcf.then_some(Method::Vcf).or(self.vct.then_some(Method::Vct))
    }

    pub fn run(self) -> anyhow::Result<()> {
        let Game::Renju(position) = self.position.game()? else {
            bail!(Usage("for DOSA, see `stoneline dosa solve`".into()))
        };
        if let Some(path) = &self.batch {
            return self.run_batch(path, &position);
        }
        ensure!(
            self.position.is_given(),
            Usage("give a position: moves, a file, --black and --white, or --batch".into())
        );
        if let Some(tree) = &self.tree {
            self.position.ensure_not_input(tree)?;
        }
        let solution = self.solve(position, self.chosen_method().unwrap_or(Method::Vct))?;
        if self.json {
            say!("{}", self.to_json(&solution))?;
        } else {
            say!("{}\n{}", heading(&Game::Renju(solution.position.clone())), self.describe(&solution))?;
        }
        if let (Some(path), Answer::Win(proof)) = (&self.tree, &solution.answer) {
            let mut record = Record::of(&solution.position);
            record.add_proof(record.nodes.len() - 1, solution.position.to_move(), proof);
            store::replace(path, sgf::write(&record).as_bytes())?;
        }
        Ok(())
    }

    fn solve(&self, position: Position, method: Method) -> anyhow::Result<Solution> {
        let start = Instant::now();
        let answer = Solver::new(method).time(self.time).shortest(self.shortest).solve(&position)?;
        let time = start.elapsed();
        if let (Answer::Win(proof), true) = (&answer, self.verify) {
            proof.verify(&position)?;
        }
        Ok(Solution { answer, time, method, position })
    }

    fn describe(&self, Solution { answer, time, method, position }: &Solution) -> String {
        let time = format!("{:.1} ms", time.as_secs_f64() * 1e3);
        let Answer::Win(proof) = answer else {
            return match answer {
                Answer::None => format!("none: {} has no {method} ({time})", position.to_move()),
                _ => format!("unknown: the time ran out before a {method} was found or ruled out ({time})"),
            };
        };
        let shortest = if proof.is_shortest() { ", the shortest" } else { ", maybe not the shortest" };
        let notes =
            [if self.shortest { shortest } else { "" }, if self.verify { ", verified" } else { "" }].concat();
        format!(
            "win: {} ({method} in {}{notes}, {time})",
            position.size().names(&proof.line()),
            proof.length()
        )
    }

    fn to_json(&self, Solution { answer, time, method, position }: &Solution) -> Value {
        let (result, proof) = match answer {
            Answer::Win(proof) => ("win", Some(proof)),
            Answer::None => ("none", None),
            Answer::Unknown => ("unknown", None),
        };
        let line: Vec<String> =
            proof.iter().flat_map(|proof| proof.line()).map(|point| position.size().name(point)).collect();
        json!({
            "result": result, "line": line, "method": method.to_string().to_lowercase(), "rule": position.rule().to_string(),
            "size": position.size().to_string(), "attacker": position.to_move().to_string(), "seconds": time.as_secs_f64(),
            "moves": proof.map(|proof| proof.length()), "shortest": proof.map(|proof| proof.is_shortest()),
            "verified": proof.map(|_| self.verify),
        })
    }

    fn run_batch(&self, path: &Path, empty: &Position) -> anyhow::Result<()> {
        let name = || path.display().to_string();
        let mut rows = puzzles::read(&record::load_text(path)?, empty).with_context(name)?;
        rows.retain(|row| {
            row.as_ref().map_or(true, |puzzle| {
                puzzle.method.zip(self.chosen_method()).is_none_or(|(own, chosen)| own == chosen)
            })
        });
        let (bar, mut counts, mut time) = (progress_bar(0, rows.len() as u64), [0; 4], Duration::ZERO);
        for row in bar.wrap_iter(rows.into_iter()) {
            let solved = row.map_err(anyhow::Error::from).and_then(|mut puzzle| {
                self.position.to_move.inspect(|&color| puzzle.position.set_to_move(color));
                let method = puzzle.method.or(self.chosen_method()).unwrap_or(Method::Vct);
                Ok((self.solve(puzzle.position, method).with_context(|| puzzle.id.clone())?, puzzle.id))
            });
            let Ok((solution, id)) =
                solved.with_context(name).inspect_err(|error| bar.suspend(|| complain(error)))
            else {
                counts[3] += 1;
                continue;
            };
            let (mut fields, title) =
                (self.to_json(&solution), heading(&Game::Renju(solution.position.clone())));
            fields["id"] = id.as_str().into();
            let text = if self.json {
                fields.to_string()
            } else {
                printable(&format!("{id}\t{title}\t{}", self.describe(&solution)))
            };
            bar.suspend(|| say!("{text}"))?;
            counts[["win", "none", "unknown"]
                .iter()
                .position(|&result| fields["result"] == result)
                .unwrap_or(2)] += 1;
            time += solution.time;
        }
        let [wins, nones, unknowns, broken] = counts;
        if !self.json {
            say!("{wins} win, {nones} none, {unknowns} unknown, in {:.3} s", time.as_secs_f64())?;
        }
        ensure!(broken == 0, "{broken} of the puzzles could not be read or checked");
        Ok(())
    }
}
