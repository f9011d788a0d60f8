//! `stoneline prove`

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Args;
use indicatif::ProgressBar;
use serde::Serialize;

use super::options::{NetOption, bytes, count, duration};
use super::output::{Usage, json_line, progress_bar, say, warn};
use super::position::{PositionOptions, without_dosa};
use super::watch::ctrl_c;
use crate::analysis::{
    Observer, Progress, ProofBoard, ProofVerdict, Stop, UnfinishedProof, claim_of, prove_in,
};
use crate::engine::{MAX_THREADS, Score};
use crate::jobs::Shard;
use crate::prover::{Journal, ProofFile, Settings, Share};
use crate::renju::Color;
use crate::store::{self, Kind, Output};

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
struct Ended<'a> {
    #[serde(flatten)]
    verdict: &'a ProofVerdict,
    #[serde(flatten)]
    board: Option<&'a ProofBoard>,
    seconds: f64,
}

/// The file of `--out`, which this run has to itself.
struct OutFile<'a> {
    path: &'a Path,
    file: File,
}

impl ProofFile for OutFile<'_> {
    fn read(&mut self) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.file.rewind().and_then(|()| self.file.read_to_end(&mut bytes));
        read.with_context(|| format!("cannot read {}", self.path.display()))?;
        Ok(bytes)
    }

    fn truncate(&mut self, length: usize) -> anyhow::Result<()> {
        self.file.set_len(length as u64).with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn append(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.file.seek(SeekFrom::End(0)).and_then(|_| self.file.write_all(bytes)).with_context(|| {
            format!(
                "cannot write {}; what is in it is kept, and the command goes on from there",
                self.path.display()
            )
        })
    }
}

/// Shows the progress, and stops at Ctrl-C.
struct Bar<F> {
    bar: ProgressBar,
    is_interrupted: F,
}

impl<F: Fn() -> bool> Observer for Bar<F> {
    fn should_stop(&mut self) -> bool {
        (self.is_interrupted)()
    }

    fn progress(&mut self, progress: Progress<'_>) {
        let Progress::Lemmas { lemmas, open, work, checked } = progress else { return };
        self.bar.set_position(checked.unwrap_or(lemmas) as u64);
        self.bar.set_message(match checked {
            Some(_) => "lemmas are checked".into(),
            None => format!("lemmas; {open} defences hold, with about {work:.0} moves to go"),
        });
    }
}

fn in_words(unfinished: &UnfinishedProof) -> String {
    let why = match unfinished.stopped {
        Stop::Time => "The time is up",
        Stop::Memory => "The memory is used up",
        Stop::Size => "The file is full",
        Stop::Shard => "This shard has done what it can",
        Stop::NoWin => "The search finds no move that wins",
        Stop::Interrupted => "It was interrupted",
    };
    let mut text = format!("Unknown. {why}, and the work is saved. Lemmas so far: {}.", unfinished.lemmas);
    if unfinished.open.is_empty() {
        return text;
    }
    let against = unfinished.first.map(|first| format!(" against {first}")).unwrap_or_default();
    let open = &unfinished.open;
    let searched: Vec<_> =
        open.iter().filter_map(|open| Some((open.reply, open.score?, open.work))).collect();
    text += &format!("\nDefences that still hold{against}: {}.", open.len());
    if searched.len() < open.len() {
        text += &format!(" Not yet searched: {}.", open.len() - searched.len());
    }
    if !searched.is_empty() {
        text += " The hardest so far:";
    }
    for (reply, score, work) in searched.into_iter().take(DEFENCES_SHOWN) {
        let work = work.map_or("no win is found".into(), |work| format!("work left about {work}"));
        text += &format!("\n{reply:>5}  score {}, {work}", Score(score));
    }
    text
}

impl Prove {
    fn settings(&self) -> anyhow::Result<Settings> {
        let memory = self.memory.unwrap_or(USUAL_MEMORY);
        ensure!(memory >= LEAST_MEMORY, Usage("--memory must be at least 16MB".into()));
        let shard = self.shard.filter(|&shard| shard != Shard::WHOLE);
        Ok(Settings {
            network: self.net.network()?,
            threads: self.threads,
            memory: usize::try_from(memory).unwrap_or(usize::MAX),
            time: self.time,
            file_bytes: usize::MAX,
            share: shard.map(|shard| Arc::new(move |digest: u64| shard.holds(digest)) as Share),
        })
    }

    pub fn run(self) -> anyhow::Result<()> {
        let start = Instant::now();
        let subject = self.position.subject()?;
        subject.notes.iter().for_each(|note| warn(note));
        let claim = claim_of(&subject.game, self.winner.into())?;
        let settings = self.settings()?;
        let source = self.position.path();
        let inputs = self.merge.iter().map(PathBuf::as_path).chain(source.as_deref());
        let output = Output::new(&self.out, Kind::Proof, inputs)?;
        let mut file = OutFile { path: &self.out, file: store::claim(&self.out)? };
        let mut journal = Journal::open(&mut file, &claim)
            .with_context(|| format!("cannot go on with {}", self.out.display()))?;
        for path in &self.merge {
            let merged =
                std::fs::read(path).map_err(Into::into).and_then(|bytes| journal.merge(&bytes, &claim));
            merged.with_context(|| format!("cannot merge {}", path.display()))?;
        }

        let mut bar = Bar { is_interrupted: ctrl_c()?, bar: progress_bar(0, 0) };
        let (verdict, compact) = prove_in(&subject.game, &claim, journal, &mut file, &settings, &mut bar)?;
        drop(bar);
        // Windows cannot replace a file that is open.
        drop(file);
        if let Some(compact) = compact {
            output.write(&compact)?;
        }
        let (board, text) = match &verdict {
            ProofVerdict::Proved(checked) => (Some(&checked.board), checked.to_string()),
            ProofVerdict::Unknown(unfinished) => (None, in_words(unfinished)),
        };
        if self.json {
            say!(
                "{}",
                json_line(&Ended { verdict: &verdict, board, seconds: start.elapsed().as_secs_f64() })?
            )
        } else {
            say!("{text}")
        }
    }
}
