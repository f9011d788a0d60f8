//! `stoneline branches`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::games::{Assumptions, Chosen, Selection};
use super::output::{json_line, printable, stream_bytes};
use crate::game::{Move, Named, spaced};
use crate::record::{GameRecord, NodeId, Note};
use crate::store::Sources;
use crate::text::{excerpt, one_line};

/// Lines are printed once so many bytes of them wait, and after each game.
const BATCH_BYTES: usize = 1 << 13;

/// List the games in files and the branches of each, with the numbers that --number and --branch take
#[derive(Args)]
pub(super) struct Branches {
    /// Records, folders of records and matches' folders; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Only the branches that begin with these moves
    #[arg(long, value_name = "MOVES")]
    starting: Option<String>,
    /// Print each branch as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    assumptions: Assumptions,
}

/// One line of play, from the start of a game to an end of its tree.
#[derive(Serialize)]
struct Branch<'a> {
    file: &'a str,
    game: u64,
    branch: usize,
    moves: Vec<Named<Move>>,
    set_up_stones: usize,
    /// The last one on the way.
    comment: Option<&'a str>,
}

impl Branch<'_> {
    fn to_text(&self) -> String {
        let mut text = format!("{:>6}. ", self.branch);
        if self.set_up_stones > 0 {
            text += &format!("({} set-up stones) ", self.set_up_stones);
        }
        text += &spaced(&self.moves);
        if let Some(comment) = self.comment {
            text += &format!("  # {}", excerpt(&one_line(comment), 50));
        }
        text
    }
}

impl Branches {
    pub fn run(self) -> anyhow::Result<()> {
        let options = self.assumptions.read_options(self.selection.encoding);
        let sources = Sources::find(&self.files, &options)?;
        let names_files = sources.paths.len() > 1 || sources.paths != self.files;
        let list = |path: &Path, game: Chosen| self.list(&path.to_string_lossy(), names_files, &game);
        self.selection.for_each(&sources, &options, list)?.ensure_none()
    }

    fn list(&self, file: &str, names_file: bool, game: &Chosen) -> anyhow::Result<()> {
        let record = &game.record;
        let start = record.setup.parse_moves(self.starting.as_deref().unwrap_or(""))?;
        let mut lines = String::new();
        if !self.json {
            lines = printable(&one_line(&heading(names_file.then_some(file), game))) + "\n";
        }
        let is_chosen = |&(last, _): &(NodeId, usize)| self.selection.branch.is_none() || last == game.last;
        for (last, number) in record.branches().zip(1..).filter(is_chosen) {
            let path = record.path(last);
            let mut moves = Vec::with_capacity(path.len());
            moves.extend(path.iter().filter_map(|&node| Some(record.move_at(node)?.1)));
            if !moves.starts_with(&start) {
                continue;
            }
            let branch = Branch {
                file,
                game: game.number,
                branch: number,
                moves: moves.into_iter().map(|mv| record.setup.named(mv)).collect(),
                set_up_stones: set_up_stones(record, &path),
                comment: path.iter().rev().find_map(|&node| record.comment(node)),
            };
            lines += &if self.json { json_line(&branch)? } else { branch.to_text() };
            lines.push('\n');
            if lines.len() >= BATCH_BYTES {
                stream_bytes(lines.as_bytes())?;
                lines.clear();
            }
        }
        stream_bytes(lines.as_bytes())
    }
}

fn heading(file: Option<&str>, game: &Chosen) -> String {
    let mut heading = match file {
        Some(file) => format!("{file}, game {}", game.number),
        None => format!("Game {}", game.number),
    };
    let players = &game.record.players.0;
    if players.iter().any(|name| !name.is_empty()) {
        heading += &format!(": {}", players.join(" - "));
    }
    heading
}

fn set_up_stones(record: &GameRecord, path: &[NodeId]) -> usize {
    let notes = path.iter().flat_map(|&node| record.notes(node));
    notes.filter(|note| matches!(note, Note::Stone(_, Some(_)))).count()
}
