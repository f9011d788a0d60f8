//! `stoneline branches`

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use serde_json::json;

use super::games::{Assumptions, Chosen, Selection};
use super::output::{complain, json_line, printable, stream};
use crate::record::{NodeId, Note};
use crate::store::{GameFile, Sources};
use crate::text::{excerpt, one_line};

/// List the games of a file and the branches of each, with the numbers that --number and --branch take
#[derive(Args)]
pub(super) struct Branches {
    /// A record or a match's folder; - is stdin
    #[arg(value_name = "FILE")]
    file: PathBuf,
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

impl Branches {
    pub fn run(self) -> anyhow::Result<()> {
        let options = self.assumptions.read_options(self.selection.encoding);
        let sources = Sources::find(std::slice::from_ref(&self.file), &options)?;
        sources.note().inspect(|note| super::output::warn(note));
        let mut failures = 0;
        for path in &sources.paths {
            let file = GameFile::open(path, &options)?;
            for game in self.selection.games(&file) {
                match game {
                    Ok(game) => self.list(&game)?,
                    Err(error) => {
                        complain(&error);
                        failures += 1;
                    }
                }
            }
        }
        ensure!(failures == 0, "{failures} of the games could not be read");
        Ok(())
    }

    fn list(&self, game: &Chosen) -> anyhow::Result<()> {
        let record = &game.record;
        let start = record.setup.parse_moves(self.starting.as_deref().unwrap_or(""))?;
        if !self.json {
            let is_named = record.players.0.iter().any(|name| !name.is_empty());
            let players =
                if is_named { format!(": {}", record.players.0.join(" - ")) } else { String::new() };
            stream(&printable(&one_line(&format!("Game {}{players}", game.number))))?;
        }
        let is_chosen = |&(last, _): &(NodeId, usize)| self.selection.branch.is_none() || last == game.last;
        for (last, number) in record.branches().zip(1..).filter(is_chosen) {
            let moves = record.moves_to(last);
            if !moves.starts_with(&start) {
                continue;
            }
            let moves: Vec<String> = moves.into_iter().map(|turn| record.setup.name(turn)).collect();
            let path = record.path(last);
            let is_stone = |note: &&Note| matches!(note, Note::Stone(_, Some(_)));
            let stones = path.iter().flat_map(|&node| record.notes(node)).filter(is_stone).count();
            let comment = path.iter().rev().find_map(|&node| record.comment(node));
            if self.json {
                let fields = json!({ "game": game.number, "branch": number, "moves": moves, "set_up_stones": stones, "comment": comment });
                stream(&json_line(&fields)?)?;
            } else {
                let stones = if stones > 0 { format!("({stones} set-up stones) ") } else { String::new() };
                let comment =
                    comment.map(|text| format!("  # {}", excerpt(&one_line(text), 50))).unwrap_or_default();
                stream(&format!("{number:>6}. {stones}{}{comment}", moves.join(" ")))?;
            }
        }
        Ok(())
    }
}
