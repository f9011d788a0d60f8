//! `stoneline convert`

use std::collections::BTreeSet;
use std::fs;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;

use super::games::{Assumptions, Chosen, Failures, Selection};
use super::output::{Usage, printable, stream_bytes, warn};
use super::position::StoneOptions;
use crate::analysis::Subject;
use crate::record::{self, Collection, Encoding, Format, GameRecord, Loss, NodeId, WriteOptions};
use crate::store::{self, Draft, Kind, Output, Sources};

/// Convert records to another format, and say what that has no room for
#[derive(Args)]
#[command(override_usage = "stoneline convert [OPTIONS] <IN>... <OUT>")]
pub(super) struct Convert {
    /// Each IN is a record, a folder of records, a match's folder, a link, a DOSA position, or - for stdin. OUT ends in
    /// .sgf, .lib, .psq, .txt or .svg, or is - for stdout, or a new folder such as out/ for a file a game
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// sgf, lib, psq, txt or svg [default: by OUT's ending]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// The encoding of a .lib's texts, for RenLib that of its Windows [default: utf-8]
    #[arg(long, value_name = "ENCODING")]
    lib_encoding: Option<Encoding>,
    #[command(flatten)]
    stones: StoneOptions,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    assumptions: Assumptions,
}

impl Convert {
    pub fn run(self) -> anyhow::Result<()> {
        let (output, inputs) = self.paths.split_last().expect("clap requires a path");
        if inputs.is_empty() != self.stones.has_stones() {
            bail!(Usage("name OUT last, and before it either what to read or each side's stones".into()));
        }
        if self.stones.to_move.is_some() && !self.stones.has_stones() {
            bail!(Usage("--to-move needs each side's stones".into()));
        }
        if self.stones.after.is_some() && self.stones.has_stones() {
            bail!(Usage("--after needs moves, and each side's stones are none".into()));
        }
        let format = self.format(output)?;
        let options = self.assumptions.read_options(self.selection.encoding);
        let sources = Sources::find(inputs, &options)?;
        let mut target = if is_folder(output) {
            Target::Folder(Folder::new(output, format, self.lib_encoding)?)
        } else {
            ensure_not_forgotten(inputs, output)?;
            Target::File(Box::new(File::new(output, format, self.lib_encoding, &sources.paths)?))
        };
        let mut failures = Failures::default();
        if self.stones.has_stones() {
            target.add(Path::new("-"), None, self.typed()?)?;
        } else {
            failures = self.selection.for_each(&sources, &options, |path, game| {
                let number = (!game.is_alone).then_some(game.number);
                target.add(path, number, self.chosen_part(game)?)
            })?;
        }
        match target {
            Target::File(file) => file.finish()?,
            Target::Folder(folder) => note_losses(format, &folder.losses),
        }
        failures.ensure_none()
    }

    fn format(&self, output: &Path) -> Result<Format, Usage> {
        match self.to.or(Format::of_path(output)) {
            Some(format) => Ok(format),
            None if output == Path::new("-") => Ok(Format::List),
            None => {
                let endings = Format::ALL.map(|format| format!(".{format}")).join(", ");
                Err(Usage(format!("OUT must end in one of {endings}, unless --to names the format")))
            }
        }
    }

    /// The position that the options give stone by stone.
    fn typed(&self) -> anyhow::Result<GameRecord> {
        ensure!(!self.selection.chooses(), Usage("a game can be chosen only from a file".into()));
        let spec = self.assumptions.spec();
        Ok(Subject::parse(&self.stones.words(&spec)?, &spec)?.record)
    }

    fn chosen_part(&self, Chosen { record, last, .. }: Chosen) -> anyhow::Result<GameRecord> {
        let Some(after) = self.stones.after else {
            return Ok(if self.selection.branch.is_some() { record.branch(last) } else { record });
        };
        let mut nodes = vec![NodeId::ROOT];
        record.replay_with(last, |node, _, _| nodes.push(node))?;
        let beyond = || Usage(format!("--after is beyond the game's {} moves", nodes.len() - 1));
        Ok(record.branch(*nodes.get(after).ok_or_else(beyond)?))
    }
}

fn is_folder(output: &Path) -> bool {
    output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator)
}

/// `convert *.sgf` would take the last of the records for OUT.
fn ensure_not_forgotten(inputs: &[PathBuf], output: &Path) -> anyhow::Result<()> {
    if let [_, .., last] = inputs
        && last.extension() == output.extension()
        && output.is_file()
    {
        bail!(
            "{} looks like one more input, and will not be overwritten; name a new file last",
            output.display()
        );
    }
    Ok(())
}

enum Target {
    File(Box<File>),
    Folder(Folder),
}

impl Target {
    fn add(&mut self, source: &Path, number: Option<u64>, record: GameRecord) -> anyhow::Result<()> {
        match self {
            Self::File(file) => file.add(record),
            Self::Folder(folder) => folder.add(source, number, &record),
        }
    }
}

/// One file, or stdout, for all the games.
struct File {
    format: Format,
    collection: Collection,
    /// `None` is stdout.
    draft: Option<Draft>,
}

impl File {
    fn new(
        path: &Path,
        format: Format,
        encoding: Option<Encoding>,
        inputs: &[PathBuf],
    ) -> anyhow::Result<Self> {
        if format.holds_one_game() && inputs.len() > 1 {
            let advice = format!("name a new folder as OUT, as in `out/ --to {format}`");
            bail!(Usage(format!("{} holds one game; {advice}", format.title())));
        }
        let mut draft = None;
        if path != Path::new("-") {
            draft = Some(Output::new(path, Kind::Derived, inputs.iter().map(PathBuf::as_path))?.begin()?);
        } else if format == Format::Library && std::io::stdout().is_terminal() {
            bail!(Usage("a .lib is not text; name a file".into()));
        }
        Ok(Self { format, collection: Collection::new(format, encoding), draft })
    }

    fn add(&mut self, record: GameRecord) -> anyhow::Result<()> {
        if self.format == Format::Diagram && self.collection.games() == 0 {
            note_drawn_position(&record)?;
        }
        write(&mut self.draft, &self.collection.add(record)?)
    }

    fn finish(mut self) -> anyhow::Result<()> {
        let games = self.collection.games();
        if games == 0 {
            return Ok(());
        }
        let rest = self.collection.finish()?;
        write(&mut self.draft, &rest.bytes)?;
        if games > 1 && self.format.holds_one_game() {
            warn(&format!(
                "only the first of {games} games is written; --number chooses another, and a folder as OUT takes all"
            ));
        } else if games > 1 && self.format == Format::Library {
            warn(&format!("the {games} games are merged into one tree"));
        }
        note_losses(self.format, &rest.losses);
        self.draft.map_or(Ok(()), Draft::commit)
    }
}

fn write(draft: &mut Option<Draft>, bytes: &[u8]) -> anyhow::Result<()> {
    match draft {
        Some(draft) => draft.add(bytes),
        None if std::io::stdout().is_terminal() => {
            stream_bytes(printable(&String::from_utf8_lossy(bytes).replace("\r\n", "\n")).as_bytes())
        }
        None => stream_bytes(bytes),
    }
}

/// A folder that was empty, with a file for each game.
struct Folder {
    path: PathBuf,
    format: Format,
    options: WriteOptions,
    losses: BTreeSet<Loss>,
}

impl Folder {
    fn new(path: &Path, format: Format, encoding: Option<Encoding>) -> anyhow::Result<Self> {
        let is_empty = fs::read_dir(path).map_or(true, |mut entries| entries.next().is_none());
        ensure!(is_empty, "the folder {} is not empty, and will not be overwritten", path.display());
        fs::create_dir_all(path).with_context(|| format!("cannot write {}", path.display()))?;
        let options = WriteOptions { among_others: false, encoding };
        Ok(Self { path: path.to_owned(), format, options, losses: BTreeSet::new() })
    }

    /// Names the file after the game's `source`, and after its `number` there if it needs one.
    fn add(&mut self, source: &Path, number: Option<u64>, record: &GameRecord) -> anyhow::Result<()> {
        let written = record::write_with(record, self.format, &self.options)?;
        if self.format == Format::Diagram {
            note_drawn_position(record)?;
        }
        let stem = source.file_stem().filter(|_| source.exists());
        let mut stem = stem.map_or("game".into(), |stem| stem.to_string_lossy().into_owned());
        if let Some(number) = number {
            stem += &format!("-{number}");
        }
        let mut path = self.path.join(format!("{stem}.{}", self.format));
        let mut copy = 1;
        while path.exists() {
            copy += 1;
            path.set_file_name(format!("{stem}_{copy}.{}", self.format));
        }
        self.losses.extend(written.losses);
        store::replace(&path, &written.bytes)
    }
}

/// A diagram shows where the game ended, which depends on its rule.
fn note_drawn_position(record: &GameRecord) -> anyhow::Result<()> {
    if let Some(caution) = record.replay(record.end())?.caution() {
        warn(&caution);
    }
    if record.rule_assumed {
        warn(&format!("the file names no rule, so {} is assumed; --rule names it", record.setup.title()));
    }
    Ok(())
}

pub(super) fn note_losses(format: Format, losses: &BTreeSet<Loss>) {
    if !losses.is_empty() {
        let losses: Vec<String> = losses.iter().map(Loss::to_string).collect();
        warn(&format!("{} has no room for: {}", format.title(), losses.join("; ")));
    }
}
