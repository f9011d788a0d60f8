//! Which games of a file a command takes, and how it reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use clap::Args;

use super::filter::Filter;
use super::options::count;
use super::output::{Closed, Usage, complain, warn};
use crate::game::{BoardSize, OpeningRule, Setup, SetupSpec};
use crate::record::{self, Encoding, GameRecord, NodeId, ReadOptions};
use crate::renju::{Rule, Size};
use crate::store::{GameFile, Listed, Sources, Unwritten};
use crate::text::excerpt;

/// So many players are named when the one who is asked for is not among them.
const PLAYERS_NAMED: usize = 6;

#[derive(Args)]
pub(super) struct Selection {
    /// Only this game of each file
    #[arg(long, value_parser = count::<u64>(u64::MAX))]
    pub number: Option<u64>,
    /// This branch of the tree, as `stoneline branches` numbers them [default: the main line]
    #[arg(long, value_name = "NUMBER", value_parser = count::<usize>(u32::MAX.into()))]
    pub branch: Option<usize>,
    /// The file's text encoding, such as gbk, big5 or windows-1251 [default: as declared, else guessed]
    #[arg(long)]
    pub encoding: Option<Encoding>,
    #[command(flatten)]
    pub filter: Filter,
}

/// What a file may leave unsaid.
#[derive(Args)]
pub(super) struct Assumptions {
    /// The rule [default: the file's, else renju on 15x15 and freestyle on other boards]
    #[arg(long)]
    rule: Option<Rule>,
    /// The board of a file that names none [default: 15]
    #[arg(long)]
    size: Option<Size>,
    /// none, rif, yamaguchi, soosyrv8, taraguchi10 or swap2 [default: the file's]
    #[arg(long, value_name = "RULE")]
    opening_rule: Option<OpeningRule>,
}

impl Assumptions {
    pub fn spec(&self) -> SetupSpec {
        let size = self.size.map(|size| BoardSize { width: size.width(), height: size.height() });
        SetupSpec { rule: self.rule, size, opening_rule: self.opening_rule, ..SetupSpec::default() }
    }

    pub fn read_options(&self, encoding: Option<Encoding>) -> ReadOptions {
        ReadOptions { size: self.size, rule: self.rule, opening_rule: self.opening_rule, encoding }
    }
}

/// The games of a command's `argument`: a link or a DOSA position, unless a file has that name.
pub(super) fn open_argument(argument: &Path, options: &ReadOptions) -> anyhow::Result<GameFile> {
    let is_typed = |text: &&str| record::is_link(text) || Setup::from_notation(text).is_some();
    match argument.to_str().filter(is_typed) {
        Some(text) if !argument.exists() => GameFile::of_text(text, options),
        _ => GameFile::open(argument, options),
    }
}

/// One chosen game.
pub(super) struct Chosen {
    pub number: u64,
    pub record: GameRecord,
    /// The last node of the chosen branch.
    pub last: NodeId,
    /// Its file's name is enough to tell which game it is.
    pub is_alone: bool,
}

/// The files and games that were left out.
#[derive(Default)]
pub(super) struct Failures {
    tried: usize,
    failed: usize,
    /// Not printed yet, since it is the command's own error if nothing follows.
    first: Option<anyhow::Error>,
}

impl Failures {
    fn count(&mut self, outcome: anyhow::Result<()>) {
        if let Some(first) = self.first.take() {
            complain(&first);
        }
        self.tried += 1;
        self.failed += usize::from(outcome.is_err());
        match outcome {
            Err(error) if self.tried == 1 => self.first = Some(error),
            Err(error) => complain(&error),
            Ok(()) => {}
        }
    }

    pub fn ensure_none(&self) -> anyhow::Result<()> {
        ensure!(self.failed == 0, "left out: {} of {} games", self.failed, self.tried);
        Ok(())
    }
}

impl Selection {
    pub fn of(number: Option<u64>) -> Self {
        Self { number, branch: None, encoding: None, filter: Filter::default() }
    }

    /// The chosen games, of which there is at least one, or why they are broken. What the reader
    /// had to guess goes to stderr.
    pub fn games<'a>(&'a self, file: &'a GameFile) -> impl Iterator<Item = anyhow::Result<Chosen>> + 'a {
        let mut search = Search::new(self);
        let mut games = search.start(file);
        let mut is_over = false;
        std::iter::from_fn(move || {
            if is_over {
                return None;
            }
            let game = search.next(file, &mut games);
            is_over = game.is_none();
            game.or_else(|| search.finish(&file.path.display().to_string()).err().map(Err))
        })
    }

    /// Gives `take` each chosen game of `sources`. A file or a game that fails is named on stderr,
    /// and spares the others.
    ///
    /// # Errors
    /// If no game is chosen, if the only one fails, or if `take` cannot write.
    pub fn for_each(
        &self,
        sources: &Sources,
        options: &ReadOptions,
        mut take: impl FnMut(&Path, Chosen) -> anyhow::Result<()>,
    ) -> anyhow::Result<Failures> {
        if let Some(note) = sources.note() {
            warn(&note);
        }
        let mut search = Search::new(self);
        let mut failures = Failures::default();
        for path in &sources.paths {
            let file = match open_argument(path, options) {
                Ok(file) => file,
                Err(error) => {
                    failures.count(Err(error));
                    continue;
                }
            };
            let mut games = search.start(&file);
            while let Some(game) = search.next(&file, &mut games) {
                let taken = game.and_then(|game| {
                    let (number, is_alone) = (game.number, game.is_alone);
                    take(path, game).with_context(|| game_name(&file, number, is_alone))
                });
                match taken {
                    Err(error)
                        if error.is::<Closed>()
                            || matches!(error.downcast_ref(), Some(crate::analysis::Error::Invalid(_)))
                            || error.is::<std::io::Error>()
                            || error.is::<Unwritten>() =>
                    {
                        return Err(error);
                    }
                    taken => failures.count(taken),
                }
            }
        }
        if let Some(only) = failures.first.take() {
            return Err(only);
        }
        match &sources.paths[..] {
            [path] => search.finish(&path.display().to_string())?,
            _ => search.finish("the input")?,
        }
        Ok(failures)
    }

    /// For a command whose filter is about other games than those of a file.
    pub fn take_filter(&mut self) -> Filter {
        std::mem::take(&mut self.filter)
    }

    /// Whether it asks for some games or branches rather than others.
    pub fn chooses(&self) -> bool {
        self.number.is_some() || self.branch.is_some() || self.filter.is_given()
    }

    /// Says that there are other branches than the one taken, unless that was chosen.
    pub fn branches_caution(&self, record: &GameRecord) -> Option<String> {
        let count = record.branches().count();
        (count > 1 && self.branch.is_none()).then(|| {
            format!("this is the main line of {count} branches; `stoneline branches` lists them, and --branch chooses one")
        })
    }
}

type Games<'a> = Peekable<Box<dyn Iterator<Item = Listed> + 'a>>;

fn game_name(file: &GameFile, number: u64, is_alone: bool) -> String {
    let name = file.path.display();
    if is_alone { name.to_string() } else { format!("{name}, game {number}") }
}

/// A pass through files. It remembers enough to say why it chose nothing.
struct Search<'a> {
    selection: &'a Selection,
    has_chosen: bool,
    /// A number names one game, so the rest of a large file is spared.
    is_file_done: bool,
    has_met_player: bool,
    other_players: BTreeSet<String>,
    last_fault: Option<record::Error>,
    /// How many more games have each caution that was printed.
    repeats: BTreeMap<String, usize>,
}

impl<'a> Search<'a> {
    fn new(selection: &'a Selection) -> Self {
        Self {
            selection,
            has_chosen: false,
            is_file_done: false,
            has_met_player: false,
            other_players: BTreeSet::new(),
            last_fault: None,
            repeats: BTreeMap::new(),
        }
    }

    fn start<'f>(&mut self, file: &'f GameFile) -> Games<'f> {
        for caution in file.cautions() {
            warn(&format!("{}: {caution}", file.path.display()));
        }
        self.is_file_done = false;
        file.games().peekable()
    }

    fn next(&mut self, file: &GameFile, games: &mut Games) -> Option<anyhow::Result<Chosen>> {
        let Selection { number, filter, .. } = self.selection;
        while !self.is_file_done {
            let game = games.next()?;
            // A broken game passes, so that it is named: it might have been one of those wanted.
            let passes = || game.record.as_ref().map_or(true, |record| filter.passes(record));
            if number.is_none_or(|number| number == game.number) && passes() {
                self.has_chosen = true;
                self.is_file_done = number.is_some();
                let is_alone = game.number == 1 && (number.is_some() || games.peek().is_none());
                return Some(self.choose(file, game, is_alone));
            }
            self.pass_over(game);
        }
        None
    }

    fn pass_over(&mut self, game: Listed) {
        self.last_fault = game.record.as_ref().err().cloned();
        let Ok(record) = game.record else { return };
        for player in record.players.0 {
            self.has_met_player |= self.selection.filter.wants(&player);
            if self.other_players.len() < PLAYERS_NAMED && !player.is_empty() {
                self.other_players.insert(excerpt(&player, 40));
            }
        }
    }

    fn choose(&mut self, file: &GameFile, game: Listed, is_alone: bool) -> anyhow::Result<Chosen> {
        let name = || game_name(file, game.number, is_alone);
        let record = game.record.with_context(name)?;
        for caution in record.cautions() {
            if let Some(repeats) = self.repeats.get_mut(caution) {
                *repeats += 1;
            } else {
                warn(&format!("{}: {caution}", name()));
                self.repeats.insert(caution.clone(), 0);
            }
        }
        let Some(last) = record.branches().nth(self.selection.branch.unwrap_or(1) - 1) else {
            bail!(Usage(format!("--branch is beyond the {} of {}", record.branches().count(), name())));
        };
        Ok(Chosen { number: game.number, record, last, is_alone })
    }

    /// Fails if nothing was chosen from `source`.
    fn finish(&self, source: &str) -> anyhow::Result<()> {
        for (caution, &repeats) in self.repeats.iter().filter(|(_, repeats)| **repeats > 0) {
            let games = if repeats == 1 { "game" } else { "games" };
            warn(&format!("in {repeats} more {games}: {caution}"));
        }
        if self.has_chosen {
            return Ok(());
        }
        if let Some(name) = self.selection.filter.name().filter(|_| !self.has_met_player) {
            let players = Vec::from_iter(self.other_players.iter().map(String::as_str)).join(", ");
            ensure!(!players.is_empty(), "nobody in {source} has the name {name:?}; it names no players");
            bail!("nobody in {source} has the name {name:?}; its players include {players}");
        }
        match &self.last_fault {
            Some(fault) => bail!("{source} has no such game (it ends with a fault: {fault})"),
            None => bail!("{source} has no such game"),
        }
    }
}
