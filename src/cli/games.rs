//! Which games of a file a command takes, and how it reads them.

use anyhow::{Context, anyhow};
use clap::Args;

use super::filter::Filter;
use super::options::count;
use super::output::{Usage, warn};
use crate::game::OpeningRule;
use crate::record::{Encoding, GameRecord, NodeId, ReadOptions};
use crate::renju::{Rule, Size};
use crate::store::{GameFile, Listed};

#[derive(Args)]
pub(super) struct Selection {
    /// Only this game of the file
    #[arg(long, value_parser = count::<u64>(u64::MAX))]
    pub number: Option<u64>,
    /// This branch of the tree, as `stoneline branches` numbers them [default: the main line]
    #[arg(long, value_name = "NUMBER", value_parser = count::<usize>(u32::MAX.into()))]
    pub branch: Option<usize>,
    /// The file's text encoding, such as gbk, big5 or windows-1251 [default: as declared, else guessed]
    #[arg(long)]
    pub encoding: Option<Encoding>,
    #[command(flatten)]
    filter: Filter,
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
    pub fn read_options(&self, encoding: Option<Encoding>) -> ReadOptions {
        ReadOptions { size: self.size, rule: self.rule, opening_rule: self.opening_rule, encoding }
    }
}

/// One chosen game.
pub(super) struct Chosen {
    pub number: u64,
    pub record: GameRecord,
    /// The last node of the chosen branch.
    pub last: NodeId,
}

impl Selection {
    pub fn of(number: Option<u64>) -> Self {
        Self { number, branch: None, encoding: None, filter: Filter::default() }
    }

    /// The chosen games, of which there is at least one, or why they are broken. What the reader
    /// had to guess goes to stderr.
    pub fn games<'a>(&'a self, file: &'a GameFile) -> impl Iterator<Item = anyhow::Result<Chosen>> + 'a {
        let name = file.path.display();
        file.cautions().iter().for_each(|caution| warn(&format!("{name}: {caution}")));
        let mut games = file.games().peekable();
        let mut is_found = false;
        let mut last_fault = None;
        std::iter::from_fn(move || {
            // A number names one game, so the rest of a large file is spared.
            if is_found && self.number.is_some() {
                return None;
            }
            while let Some(game) = games.next() {
                if self.number.is_none_or(|number| number == game.number) && self.filter.passes(&game) {
                    let is_alone = game.number == 1 && (self.number.is_some() || games.peek().is_none());
                    is_found = true;
                    return Some(self.choose(file, game, is_alone));
                }
                last_fault = game.record.err();
            }
            let cause = last_fault
                .take()
                .map(|fault| format!(" (it ends with a fault: {fault})"))
                .unwrap_or_default();
            (!std::mem::replace(&mut is_found, true))
                .then(|| Err(anyhow!("{} has no such game{cause}", file.path.display())))
        })
    }

    fn choose(&self, file: &GameFile, game: Listed, is_alone: bool) -> anyhow::Result<Chosen> {
        let name = || match is_alone {
            true => file.path.display().to_string(),
            false => format!("{}, game {}", file.path.display(), game.number),
        };
        let record = game.record.with_context(name)?;
        record.cautions().iter().for_each(|caution| warn(&format!("{}: {caution}", name())));
        let last = record.branches().nth(self.branch.unwrap_or(1) - 1);
        let last = last.ok_or_else(|| {
            Usage(format!("--branch is beyond the {} of {}", record.branches().count(), name()))
        })?;
        Ok(Chosen { number: game.number, record, last })
    }

    /// Says that there are other branches than the one taken, unless that was chosen.
    pub fn branches_caution(&self, record: &GameRecord) -> Option<String> {
        let count = record.branches().count();
        (count > 1 && self.branch.is_none()).then(|| {
            format!("this is the main line of {count} branches; `stoneline branches` lists them, and --branch chooses one")
        })
    }
}
