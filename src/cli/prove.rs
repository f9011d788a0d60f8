//! `stoneline prove`

use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Args;
use serde::Serialize;

use super::options::{NetOption, bytes, count, duration};
use super::output::{Usage, json_line, progress_bar, say, warn};
use super::position::{PositionOptions, without_dosa};
use super::verify::{Checked, check};
use super::watch::ctrl_c;
use crate::engine::{MAX_THREADS, Score};
use crate::game::{Game, Move, MoveLimit, Named};
use crate::jobs::Shard;
use crate::proof::{Claim, Proof};
use crate::prover::{Journal, OpenDefence, Settings, Status, Stop, run};
use crate::renju::Color;
use crate::store::{Kind, Output};

const USUAL_MEMORY: u64 = 2 << 30;
const LEAST_MEMORY: u64 = 16 << 20;
/// So many open defences are named in the text.
const DEFENCES_SHOWN: usize = 20;

/// Build a winning strategy against every defence, as a file that `stoneline verify` checks
#[derive(Args)]
#[command(mut_args(without_dosa))]
pub(super) struct Prove {
    /// The side that is to win: black or white
    #[arg(long, value_name = "COLOR")]
    winner: Color,
    /// The proof. If the file holds the start of this proof, the command goes on from there
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Stop after this long [default: at Ctrl-C]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// Threads [default: 1]
    #[arg(long, default_value_t = 1, hide_default_value = true, value_parser = count::<usize>(MAX_THREADS as u64))]
    threads: usize,
    /// The most memory for the search [default: 2GB]
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    memory: Option<u64>,
    /// Work on only this share of the replies to the first move, such as 2/4
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// First take in the work of another file on this proof; give it once for each file
    #[arg(long, value_name = "FILE")]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    net: NetOption,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionOptions,
}

#[derive(Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
enum Verdict {
    Proved(Checked),
    Unknown(Unfinished),
}

#[derive(Serialize)]
struct Unfinished {
    stopped: Stop,
    lemmas: usize,
    first: Option<Named<Move>>,
    open: Vec<Defence>,
}

#[derive(Serialize)]
struct Defence {
    #[serde(rename = "move")]
    reply: Named<Move>,
    /// For the winner.
    score: Option<i32>,
    /// Nothing before its first search, and if the winner's moves have all failed against it.
    work: Option<u64>,
}

#[derive(Serialize)]
struct Ended {
    #[serde(flatten)]
    verdict: Verdict,
    seconds: f64,
}

impl fmt::Display for Unfinished {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self.stopped {
            Stop::Time => "The time is up",
            Stop::Memory => "The memory is used up",
            Stop::Shard => "This shard has done what it can",
            Stop::NoWin => "The search finds no move that wins",
            Stop::Interrupted | Stop::Proved => "It was interrupted",
        };
        write!(formatter, "Unknown. {why}, and the work is saved. Lemmas so far: {}.", self.lemmas)?;
        if self.open.is_empty() {
            return Ok(());
        }
        let against = self.first.map(|first| format!(" against {first}")).unwrap_or_default();
        let searched: Vec<_> =
            self.open.iter().filter_map(|open| Some((open.reply, open.score?, open.work))).collect();
        write!(formatter, "\nDefences that still hold{against}: {}.", self.open.len())?;
        if searched.len() < self.open.len() {
            write!(formatter, " Not yet searched: {}.", self.open.len() - searched.len())?;
        }
        if !searched.is_empty() {
            write!(formatter, " The hardest so far:")?;
        }
        for (reply, score, work) in searched.into_iter().take(DEFENCES_SHOWN) {
            let score = Score(score);
            let work = work.map_or("no win is found".into(), |work| format!("work left about {work}"));
            write!(formatter, "\n{reply:>5}  score {score}, {work}")?;
        }
        Ok(())
    }
}

impl Prove {
    fn claim(&self, game: &Game) -> anyhow::Result<Claim> {
        let position =
            game.renju().context("proofs are for renju and gomoku; `stoneline solve` proves wins in DOSA")?;
        let setup = game.setup();
        ensure!(
            !matches!(setup.limit, MoveLimit::At(limit) if limit < setup.usual_limit()),
            Usage("a proof knows no move limit".into())
        );
        ensure!(
            self.position.opening_rule.is_none(),
            Usage("a proof is for free play, and knows no opening rule".into())
        );
        game.ending().map_or(Ok(()), |ending| Err(crate::analysis::Error::Over(ending)))?;
        Claim::new(position.clone(), self.winner)
    }

    fn unfinished(game: &Game, stopped: Stop, status: Status) -> Unfinished {
        let named = |point: Option<crate::renju::Point>| game.named(point.map_or(Move::Pass, Move::from));
        let defence = |OpenDefence { reply, score, work }: OpenDefence| Defence {
            reply: named(reply),
            score: score.map(Score::points),
            work: (score.is_some() && work.is_finite()).then_some(work.ceil() as u64),
        };
        let open = status.open.into_iter().map(defence).collect();
        Unfinished {
            stopped,
            lemmas: status.lemmas,
            first: status.first.map(|point| named(Some(point))),
            open,
        }
    }

    pub fn run(self) -> anyhow::Result<()> {
        let start = Instant::now();
        let subject = self.position.subject()?;
        subject.notes.iter().for_each(|note| warn(note));
        let claim = self.claim(&subject.game)?;
        let memory = self.memory.unwrap_or(USUAL_MEMORY);
        ensure!(memory >= LEAST_MEMORY, Usage("--memory must be at least 16MB".into()));
        let settings = Settings {
            network: self.net.network()?,
            threads: self.threads,
            memory: usize::try_from(memory).unwrap_or(usize::MAX),
            time: self.time,
            shard: self.shard.unwrap_or(Shard::WHOLE),
        };
        let source = self.position.path();
        let inputs = self.merge.iter().map(PathBuf::as_path).chain(source.as_deref());
        let output = Output::new(&self.out, Kind::Proof, inputs)?;
        let mut journal = Journal::open(&self.out, &claim)?;
        self.merge.iter().try_for_each(|path| journal.merge(path, &claim))?;

        let is_interrupted = ctrl_c()?;
        let bar = progress_bar(0, 0);
        let (stop, status, mut journal) = run(&claim, journal, &settings, |status| {
            bar.set_position(status.lemmas as u64);
            bar.set_message(format!(
                "lemmas; {} defences hold, with about {:.0} moves to go",
                status.open.len(),
                status.work_left
            ));
            !is_interrupted()
        })?;
        drop(bar);
        let verdict = if stop == Stop::Proved {
            let proof = Proof::read(journal.read()?)?;
            let (checked, verified) = check(&proof, self.threads)
                .with_context(|| format!("{} fails its check", self.out.display()))?;
            let compact = proof.compact(verified);
            // Windows cannot replace a file that is open.
            drop(journal);
            output.write(&compact)?;
            Verdict::Proved(Checked { bytes: compact.len(), ..checked })
        } else {
            Verdict::Unknown(Self::unfinished(&subject.game, stop, status))
        };
        match verdict {
            _ if self.json => {
                say!("{}", json_line(&Ended { verdict, seconds: start.elapsed().as_secs_f64() })?)
            }
            Verdict::Proved(checked) => say!("{checked}"),
            Verdict::Unknown(unfinished) => say!("{unfinished}"),
        }
    }
}
