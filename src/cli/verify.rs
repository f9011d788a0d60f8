//! `stoneline verify`

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use serde::Serialize;

use super::convert::note_losses;
use super::options::count;
use super::output::{Usage, json_line, progress_bar, say, warn};
use crate::analysis::{CheckedProof, ProofBoard};
use crate::engine::MAX_THREADS;
use crate::proof::{Proof, Verified};
use crate::record::{self, Format};
use crate::store::{Kind, Output, read_proof};

/// Check a proof against every defence; exit with 0 only if it is whole
#[derive(Args)]
pub(super) struct Verify {
    /// A file of `stoneline prove`
    file: PathBuf,
    /// Threads [default: 1]
    #[arg(long, default_value_t = 1, hide_default_value = true, value_parser = count::<usize>(MAX_THREADS as u64))]
    threads: usize,
    /// Also write it as a tree of variations, in a file that ends in .sgf or .lib
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "tree")]
    force: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(tag = "result", rename = "proved")]
struct Passed<'a> {
    #[serde(flatten)]
    board: &'a ProofBoard,
    #[serde(flatten)]
    checked: &'a CheckedProof,
}

pub(super) fn check(proof: &Proof, threads: usize) -> anyhow::Result<(CheckedProof, Verified<'_>)> {
    let bar = progress_bar(0, 0).with_message("lemmas are checked");
    let verified = proof.verify(threads, |done| bar.set_position(done as u64))?;
    Ok((CheckedProof::of(proof, &verified), verified))
}

impl Verify {
    fn tree_file(&self) -> anyhow::Result<Option<(Output, Format)>> {
        let Some(path) = &self.tree else { return Ok(None) };
        let format = Format::of_path(path).filter(|format| matches!(format, Format::Sgf | Format::Library));
        let format = format.ok_or_else(|| Usage("--tree must end in .sgf or .lib".into()))?;
        Ok(Some((
            Output::new(path, Kind::Derived, [self.file.as_path()])?.new_unless_forced(self.force)?,
            format,
        )))
    }

    pub fn run(self) -> anyhow::Result<()> {
        let tree = self.tree_file()?;
        let proof = read_proof(&self.file)?;
        let (checked, verified) =
            check(&proof, self.threads).with_context(|| self.file.display().to_string())?;
        if let Some((output, format)) = tree {
            let (record, is_whole) = proof.tree(&verified);
            if !is_whole {
                warn("the proof is too large for one tree, which has only the first move of each lemma");
            }
            let mut written = record::write(&record, format)?;
            written.losses.remove(&record::Loss::Rule);
            note_losses(format, &written.losses);
            output.write(&written.bytes)?;
        }
        if self.json {
            say!("{}", json_line(&Passed { board: &checked.board, checked: &checked })?)
        } else {
            say!("{checked}")
        }
    }
}
