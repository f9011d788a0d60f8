//! `stoneline convert`

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;

use super::games::{Assumptions, Chosen, Selection};
use super::output::{Usage, complain, printable, stream_bytes, warn};
use crate::dosa;
use crate::game::Arrangement;
use crate::record::{self, Encoding, Format, GameRecord, Loss, NodeId, WriteOptions};
use crate::store::{Draft, GameFile, Kind, Output};

/// Convert a record or a match to another format, and say what that has no room for
#[derive(Args)]
pub(super) struct Convert {
    /// A record, whose format is told by its content; a match's folder; a DOSA position; or - for stdin
    #[arg(value_name = "IN")]
    first: PathBuf,
    /// Ending in .lib, .psq, .sgf, .txt or .svg; - is stdout
    #[arg(value_name = "OUT", required_unless_present = "red", conflicts_with = "red")]
    second: Option<PathBuf>,
    /// In place of IN, a DOSA position: red's cells in the order of the stones' numbers
    #[arg(long, value_name = "CELLS", requires = "white")]
    red: Option<String>,
    /// White's cells
    #[arg(long, value_name = "CELLS", requires = "red")]
    white: Option<String>,
    /// red or white [default: red]
    #[arg(long, value_name = "COLOR", requires = "red")]
    to_move: Option<dosa::Color>,
    /// Stop each game after this many moves
    #[arg(long, value_name = "MOVES")]
    after: Option<usize>,
    /// The format, if OUT's name does not tell
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// The encoding of a .lib's texts, for RenLib that of its Windows [default: utf-8]
    #[arg(long, value_name = "ENCODING")]
    lib_encoding: Option<Encoding>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    assumptions: Assumptions,
}

/// Writes games as they come, so that a large file is never held as records.
struct Converter {
    format: Format,
    options: WriteOptions,
    /// `None` is stdout.
    draft: Option<Draft>,
    /// For a format that is one tree.
    merged: Option<GameRecord>,
    losses: BTreeSet<Loss>,
    games: usize,
}

impl Convert {
    fn input(&self) -> Option<&Path> {
        self.second.is_some().then_some(&self.first)
    }

    /// With --red there is no IN, and so OUT comes first.
    fn output(&self) -> &Path {
        self.second.as_ref().unwrap_or(&self.first)
    }

    fn format(&self) -> Result<Format, Usage> {
        Ok(match self.to.or(Format::of_path(self.output())) {
            Some(format) => format,
            None if self.output() == Path::new("-") => Format::List,
            None => {
                return Err(Usage(
                    "OUT must end in .lib, .psq, .sgf, .txt or .svg, unless --to names the format".into(),
                ));
            }
        })
    }

    pub fn run(self) -> anyhow::Result<()> {
        let format = self.format()?;
        let to_file = self.output() != Path::new("-");
        ensure!(
            to_file || format != Format::Library || !std::io::stdout().is_terminal(),
            Usage("a .lib is not text; name a file".into())
        );
        let output = to_file.then(|| Output::new(self.output(), Kind::Derived, self.input())).transpose()?;
        let file = self.open()?;
        let mut converter = Converter {
            format,
            options: WriteOptions { among_others: false, encoding: self.lib_encoding },
            draft: output.map(|output| output.begin()).transpose()?,
            merged: None,
            losses: BTreeSet::new(),
            games: 0,
        };
        let mut failures = 0;
        let mut games = self.selection.games(&file).peekable();
        while let Some(game) = games.next() {
            converter.options.among_others |= games.peek().is_some();
            match game {
                Ok(game) => self
                    .chosen_part(game)
                    .and_then(|part| converter.add(part))
                    .with_context(|| file.path.display().to_string())?,
                Err(error) if !converter.options.among_others => return Err(error),
                Err(error) => {
                    complain(&error);
                    failures += 1;
                }
            }
        }
        if converter.games > 0 {
            converter.finish()?;
        }
        ensure!(failures == 0, "left out as broken: {failures} of the games");
        Ok(())
    }

    fn open(&self) -> anyhow::Result<GameFile> {
        let options = self.assumptions.read_options(self.selection.encoding);
        let Some(path) = self.input() else {
            let [red, white] = [&self.red, &self.white].map(|cells| cells.as_deref().unwrap_or_default());
            let stones = Arrangement::from_names(red, white)?;
            let position = format!("{stones}/{}", self.to_move.unwrap_or(dosa::Color::Red));
            return GameFile::open(Path::new(&position), &options);
        };
        GameFile::open(path, &options)
    }

    fn chosen_part(&self, Chosen { record, last, .. }: Chosen) -> anyhow::Result<GameRecord> {
        let Some(after) = self.after else {
            return Ok(if self.selection.branch.is_some() { record.branch(last) } else { record });
        };
        let mut nodes = vec![NodeId::ROOT];
        record.replay_with(last, |node, _, _| nodes.push(node))?;
        let beyond = || Usage(format!("--after is beyond the game's {} moves", nodes.len() - 1));
        Ok(record.branch(*nodes.get(after).ok_or_else(beyond)?))
    }
}

impl Converter {
    fn add(&mut self, record: GameRecord) -> anyhow::Result<()> {
        self.games += 1;
        if self.format == Format::Library {
            self.losses.extend(self.format.losses(&record, &self.options));
            match &mut self.merged {
                Some(tree) => tree.merge(&record)?,
                None => self.merged = Some(record),
            }
        } else if self.games == 1 || !self.format.holds_one_game() {
            self.write(&record)?;
        }
        Ok(())
    }

    fn write(&mut self, record: &GameRecord) -> anyhow::Result<()> {
        let written = record::write_with(record, self.format, &self.options)?;
        self.losses.extend(written.losses);
        if self.format == Format::Diagram {
            record.replay(record.end())?.caution().inspect(|caution| warn(caution));
            if record.rule_assumed {
                warn(&format!(
                    "the file names no rule, so {} is assumed; --rule names it",
                    record.setup.title()
                ));
            }
        }
        match &mut self.draft {
            Some(draft) => draft.add(&written.bytes),
            None if std::io::stdout().is_terminal() => stream_bytes(
                printable(&String::from_utf8_lossy(&written.bytes).replace("\r\n", "\n")).as_bytes(),
            ),
            None => stream_bytes(&written.bytes),
        }
    }

    fn finish(mut self) -> anyhow::Result<()> {
        if let Some(tree) = self.merged.take() {
            self.write(&tree)?;
        }
        let games = self.games;
        if games > 1 && self.format.holds_one_game() {
            warn(&format!("only the first of {games} games is written; --number chooses another"));
        } else if games > 1 && self.format == Format::Library {
            warn(&format!("the {games} games are merged into one tree"));
        }
        note_losses(self.format, &self.losses);
        self.draft.map_or(Ok(()), Draft::commit)
    }
}

pub(super) fn note_losses(format: Format, losses: &BTreeSet<Loss>) {
    if !losses.is_empty() {
        warn(&format!(
            "{} has no room for: {}",
            format.title(),
            losses.iter().map(Loss::to_string).collect::<Vec<_>>().join("; ")
        ));
    }
}
