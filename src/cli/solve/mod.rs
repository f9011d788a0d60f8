//! `stoneline solve`

mod answer;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;
use serde_json::json;

use super::diagram::heading;
use super::options::{NetOption, bytes, count, duration};
use super::output::{Usage, complain, json_line, printable, progress_bar, say, stream, warn};
use super::position::{Given, PositionOptions};
use crate::analysis::{Analyst, DefencesRequest, Finding, ProofRequest, Silent, WinRequest};
use crate::engine::Limits;
use crate::game::{Game, Move};
use crate::record::puzzles::{self, Puzzle};
use crate::record::{self, Format, GameRecord, Note};
use crate::renju::{Answer, Method};
use crate::store::{self, Kind, Output};
use crate::text::one_line;
use answer::Solved;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Prove a forced win, or that there is none: by fours (VCF), by threats (VCT), or in DOSA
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
    /// Go on until no shorter win exists. A DOSA win is always the shortest
    #[arg(long)]
    shortest: bool,
    /// In DOSA, look only for wins of at most this many moves
    #[arg(long, value_name = "MOVES", value_parser = count::<usize>(200))]
    within: Option<usize>,
    /// In DOSA, search the 3x3 and 4x4 boards without their tables
    #[arg(long)]
    no_tables: bool,
    /// Check the proof against every defence with the independent checker
    #[arg(long)]
    verify: bool,
    /// Write the whole proof as SGF
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Solve a table with the columns id, kind, attacker, black or red, and white
    #[arg(long, value_name = "FILE", conflicts_with_all = ["words", "black", "red", "white", "tree"])]
    batch: Option<PathBuf>,
    /// Print each result as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionOptions,
}

#[derive(Default)]
struct Totals {
    wins: usize,
    nones: usize,
    unknowns: usize,
    holds: usize,
    broken: usize,
    time: Duration,
}

impl Solve {
    fn chosen_method(&self) -> Option<Method> {
        self.vcf.then_some(Method::Vcf).or(self.vct.then_some(Method::Vct))
    }

    pub fn run(self) -> anyhow::Result<()> {
        let mut analyst = self.net.analyst(self.memory)?;
        if let Some(path) = &self.batch {
            return self.run_batch(&mut analyst, path);
        }
        ensure!(
            self.position.is_given(),
            Usage("give a position: moves, a file, --black or --red with --white, or --batch".into())
        );
        let input = self.position.path();
        let inputs = input.as_deref().into_iter().chain(self.net.path());
        let tree = self.tree.as_deref().map(|path| Output::new(path, Kind::Derived, inputs)).transpose()?;
        let given = self.position.given()?;
        ensure!(
            tree.is_none() || !given.game.setup().is_dosa(),
            Usage("--tree writes SGF, which has no DOSA".into())
        );
        let solved = self.solve(&mut analyst, given, None)?;
        if self.json {
            say!("{}", solved.to_json())?;
        } else {
            say!("{}", heading(&solved.given.game, solved.given.rule_assumed))?;
            solved.given.notes.iter().try_for_each(|note| say!("Note: {note}."))?;
            say!("{}", solved.describe())?;
        }
        tree.map_or(Ok(()), |tree| tree.write(&record::write(&proof_tree(&solved), Format::Sgf)?.bytes))
    }

    fn limits(&self) -> Limits {
        let time = self.time.or(self.nodes.is_none().then_some(DEFAULT_TIME));
        Limits { time, nodes: self.nodes, ..Limits::default() }
    }

    fn win_request(&self) -> Result<WinRequest, Usage> {
        if self.chosen_method().is_some() {
            return Err(Usage("--vcf and --vct are for renju".into()));
        }
        Ok(WinRequest {
            limits: self.limits(),
            within: self.within,
            tables: !self.no_tables,
            verify: self.verify,
        })
    }

    fn solve(&self, analyst: &mut Analyst, given: Given, method: Option<Method>) -> anyhow::Result<Solved> {
        let with_notes = |error: crate::analysis::Error| {
            anyhow::anyhow!(
                [error.to_string()].iter().chain(&given.notes).cloned().collect::<Vec<_>>().join("; ")
            )
        };
        if given.game.setup().is_dosa() {
            let search =
                analyst.shortest_win(&given.game, &self.win_request()?, &mut Silent).map_err(with_notes)?;
            return Ok(Solved {
                given,
                method: None,
                finding: search.finding,
                proof: None,
                within: self.within,
                ruled_out: search.ruled_out,
                nodes: search.nodes,
                elapsed: search.elapsed,
                wants_shortest: true,
                is_verified: self.verify,
            });
        }
        ensure!(
            self.within.is_none() && !self.no_tables,
            Usage("--within and --no-tables are for DOSA".into())
        );
        let method = method.or(self.chosen_method()).unwrap_or(Method::Vct);
        let request =
            ProofRequest { method, limits: self.limits(), shortest: self.shortest, verify: self.verify };
        let solution = analyst.prove(&given.game, &request, &mut Silent).map_err(with_notes)?;
        let (finding, proof) = match solution.answer {
            Answer::Win(proof) => {
                (Finding::Win(proof.line().into_iter().map(Move::from).collect()), Some(proof))
            }
            Answer::None => (Finding::None, None),
            Answer::Unknown => (Finding::Unknown, None),
        };
        Ok(Solved {
            given,
            method: Some(method),
            finding,
            proof,
            within: None,
            ruled_out: 0,
            nodes: solution.nodes,
            elapsed: solution.elapsed,
            wants_shortest: self.shortest,
            is_verified: self.verify,
        })
    }

    /// The moves that stop the opponent's win, unless a limit was reached first.
    fn holding_moves(&self, analyst: &mut Analyst, game: &Game) -> anyhow::Result<Option<Vec<Move>>> {
        if game.setup().is_dosa() {
            return Ok(analyst.holding_moves(game, &self.win_request()?, &mut Silent)?);
        }
        let replies =
            analyst.defences(game, &DefencesRequest::new(Method::Vct, self.limits()), &mut Silent)?.replies;
        let is_settled = replies.iter().all(|(_, answer)| !matches!(answer, Answer::Unknown));
        let holding = replies.into_iter().filter(|(_, answer)| matches!(answer, Answer::None));
        Ok(is_settled.then(|| holding.map(|(turn, _)| turn).collect()))
    }

    /// The line to print for a puzzle that asks which moves hold.
    fn hold_row(
        &self,
        analyst: &mut Analyst,
        id: &str,
        game: &Game,
        totals: &mut Totals,
    ) -> anyhow::Result<String> {
        let start = std::time::Instant::now();
        let holding =
            self.holding_moves(analyst, game).with_context(|| id.to_owned())?.map(|moves| game.names(&moves));
        totals.time += start.elapsed();
        let (result, total) = match holding.as_deref() {
            None => ("unknown", &mut totals.unknowns),
            Some([]) => ("none", &mut totals.nones),
            Some(_) => ("hold", &mut totals.holds),
        };
        *total += 1;
        if self.json {
            let seconds = start.elapsed().as_secs_f64();
            return json_line(
                &json!({ "id": id, "result": result, "holding": holding, "position": game.notation(), "seconds": seconds }),
            );
        }
        let title =
            format!("{}, {} to move", game.notation().unwrap_or(game.setup().title()), game.mover_name());
        Ok(printable(&format!(
            "{}\t{title}\t{result}: {}",
            one_line(id),
            holding.unwrap_or_default().join(" ")
        )))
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
            let is_hold = row.as_ref().is_ok_and(|puzzle| puzzle.is_hold);
            if self
                .chosen_method()
                .is_some_and(|chosen| is_hold || own_method.is_some_and(|own| own != chosen))
            {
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
        let Totals { wins, nones, unknowns, holds, broken, time } = totals;
        if !self.json {
            let holds = if holds > 0 { format!("{holds} hold, ") } else { String::new() };
            say!("{wins} win, {holds}{nones} none, {unknowns} unknown, in {:.3} s", time.as_secs_f64())?;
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
        let Puzzle { id, method, is_hold, mut game, states_rule } = puzzle;
        if let Some(side) = self.position.to_move {
            game.set_to_move(side);
            ensure!(game.to_move() == side, "{id}: a DOSA table says for itself who is to move");
        }
        if is_hold {
            return self.hold_row(analyst, &id, &game, totals);
        }
        let given = Given {
            game,
            rule_assumed: !states_rule && self.position.board.rule.is_none(),
            notes: Vec::new(),
        };
        let solved = self.solve(analyst, given, method).with_context(|| id.clone())?;
        totals.time += solved.elapsed;
        match solved.finding {
            Finding::Win(_) => totals.wins += 1,
            Finding::None => totals.nones += 1,
            Finding::Unknown => totals.unknowns += 1,
        }
        if self.json {
            let mut fields = solved.to_json();
            fields["id"] = id.into();
            return json_line(&fields);
        }
        let assumed = if solved.given.rule_assumed { " (assumed)" } else { "" };
        let game = &solved.given.game;
        let title = format!(
            "{}, {} to move",
            game.notation().unwrap_or(game.setup().title()) + assumed,
            game.mover_name()
        );
        Ok(printable(&format!("{}\t{title}\t{}", one_line(&id), solved.describe())))
    }
}

/// Without a win, the tree is the position with the answer as its comment.
fn proof_tree(solved: &Solved) -> GameRecord {
    let game = &solved.given.game;
    let mut record = GameRecord::of(game);
    match &solved.proof {
        Some(proof) => record.add_proof(record.end(), game.to_move(), proof),
        None => record.add_note(record.end(), Note::Comment(solved.describe())),
    }
    record
}
