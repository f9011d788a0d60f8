//! A position on the command line: its words, a file, or each side's stones.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::{Arg, Args};

use super::games::Selection;
use super::options::BoardOptions;
use super::output::Usage;
use crate::analysis::{Error, Subject};
use crate::game::{Arrangement, OpeningRule, Setup, SetupSpec, Side};
use crate::store::GameFile;
use crate::{dosa, record};

/// A position given by its stones, and where in a game to stop.
#[derive(Args, Clone, Default)]
pub(super) struct StoneOptions {
    /// Black's stones, in place of moves
    #[arg(long, value_name = "POINTS")]
    black: Option<String>,
    /// In DOSA, red's cells in the order of the stones' numbers
    #[arg(long, value_name = "CELLS", conflicts_with = "black", requires = "white")]
    red: Option<String>,
    /// White's stones
    #[arg(long, value_name = "POINTS")]
    white: Option<String>,
    /// black, red or white [default: as the moves or the numbers of stones say]
    #[arg(long, value_name = "COLOR", visible_alias = "attacker")]
    pub to_move: Option<Side>,
    /// Stop after this many of the moves
    #[arg(long, value_name = "MOVES")]
    pub after: Option<usize>,
}

impl StoneOptions {
    pub fn has_stones(&self) -> bool {
        self.black.is_some() || self.white.is_some()
    }

    /// The stones in the words of a position, on the board of `spec`.
    pub fn words(&self, spec: &SetupSpec) -> anyhow::Result<String> {
        if let (Some(red), Some(white)) = (&self.red, &self.white) {
            let first = self.to_move.map(Into::into).or(spec.first).unwrap_or(dosa::Color::Red);
            return Ok(format!("{}/{first}", Arrangement::from_names(red, white)?));
        }
        let setup = spec.setup().map_err(Error::invalid)?;
        ensure!(!setup.is_dosa(), Usage("in DOSA, give both --red and --white".into()));
        let mut taken = Vec::new();
        let mut words = Vec::new();
        for (color, stones) in [("black", &self.black), ("white", &self.white)] {
            let spots = setup.parse_spots(stones.as_deref().unwrap_or_default());
            for spot in spots.with_context(|| format!("--{color}"))? {
                ensure!(!taken.contains(&spot), "{} is occupied", setup.named(spot));
                taken.push(spot);
                words.push(format!("{color}:{}", setup.named(spot)));
            }
        }
        words.extend(self.to_move.map(|side| format!("turn:{}", setup.named(side))));
        Ok(words.join(" "))
    }
}

#[derive(Args)]
#[command(next_help_heading = "The position")]
pub(super) struct PositionOptions {
    /// Moves such as `h8 i9 g7` or `h8i9g7`, a DOSA position, a link, a record file, a match's folder, or - for stdin
    #[arg(value_name = "POSITION", conflicts_with_all = ["black", "red", "white"])]
    words: Vec<String>,
    #[command(flatten)]
    pub stones: StoneOptions,
    /// rif, yamaguchi, soosyrv8, taraguchi10 or swap2. Words such as swap and declare:4 may stand among the moves
    #[arg(long, value_name = "RULE")]
    pub opening_rule: Option<OpeningRule>,
    /// The number of fifth moves that was declared
    #[arg(long, value_name = "NUMBER", requires = "opening_rule")]
    declared: Option<u8>,
    #[command(flatten)]
    pub board: BoardOptions,
    #[command(flatten, next_help_heading = "A position from a file")]
    pub selection: Selection,
}

/// Hides the options that only DOSA has, for a command that does not take that game.
pub(super) fn without_dosa(arg: Arg) -> Arg {
    let is_hidden = ["game", "red", "layout", "first"].contains(&arg.get_id().as_str());
    if is_hidden { arg.hide(true) } else { arg }
}

impl PositionOptions {
    pub fn is_given(&self) -> bool {
        !self.words.is_empty() || self.stones.has_stones()
    }

    pub fn spec(&self) -> SetupSpec {
        SetupSpec { opening_rule: self.opening_rule, ..self.board.spec() }
    }

    /// The file that the words name, if they do.
    pub fn path(&self) -> Option<PathBuf> {
        let text = self.words.join(" ");
        let path = Path::new(&text);
        let has_extension = path
            .extension()
            .is_some_and(|end| end.len() > 1 && end.to_string_lossy().chars().all(char::is_alphabetic));
        let looks_like_path = (text.contains(['/', '\\']) || has_extension) && !record::is_link(&text);
        let is_moves = || {
            Setup::from_notation(&text).is_some()
                || self.board.setup().is_ok_and(|setup| setup.parse_moves(&text).is_ok())
        };
        (text == "-" || path.exists() || (looks_like_path && !is_moves())).then(|| path.to_owned())
    }

    pub fn subject(&self) -> anyhow::Result<Subject> {
        match self.path() {
            Some(path) => self.adjusted(self.read(&path)?),
            None if self.stones.has_stones() => self.typed(&self.stones.words(&self.spec())?),
            None => self.typed(&self.words.join(" ")),
        }
    }

    /// The position that `text` would be in place of the words. It never names a file.
    pub fn typed(&self, text: &str) -> anyhow::Result<Subject> {
        ensure!(!self.selection.chooses(), Usage("a game can be chosen only from a file".into()));
        self.adjusted(Subject::parse_until(text, &self.spec(), self.stones.after)?)
    }

    fn read(&self, path: &Path) -> anyhow::Result<Subject> {
        let file = GameFile::open(path, &self.board.read_options(self.selection.encoding))?;
        let mut games = self.selection.games(&file);
        let mut chosen = games.next().context("it holds no game")??;
        let mut notes = Vec::new();
        if games.next().is_some() {
            notes.push("this is the first of the file's games; --number chooses another".into());
        }
        notes.extend(self.selection.branches_caution(&chosen.record));
        self.spec().apply(&mut chosen.record.setup).map_err(Error::invalid)?;
        let mut subject = Subject::of_branch(chosen.record, chosen.last, self.stones.after)?;
        subject.notes.splice(..0, notes);
        if self.opening_rule.is_some() {
            subject.ensure_declaration_fits()?;
        }
        Ok(subject)
    }

    fn adjusted(&self, mut subject: Subject) -> anyhow::Result<Subject> {
        if let Some(side) = self.stones.to_move {
            subject.give_move(side)?;
        }
        if let Some(number) = self.declared {
            subject.declare(number)?;
        }
        Ok(subject)
    }
}

/// The position that a game starts from.
#[derive(Args)]
#[command(next_help_heading = "A position to start from")]
pub(super) struct StartOptions {
    /// Moves, a DOSA position in one word, a record, a saved game or a match's folder
    #[arg(value_name = "POSITION", conflicts_with_all = ["black", "red", "white"])]
    position: Vec<String>,
    #[command(flatten)]
    stones: StoneOptions,
    /// Only this game of the file
    #[arg(long, value_parser = super::options::count::<u64>(u64::MAX), requires = "position")]
    number: Option<u64>,
}

impl StartOptions {
    pub fn subject(&self, board: &BoardOptions) -> anyhow::Result<Option<Subject>> {
        let options = PositionOptions {
            words: self.position.clone(),
            stones: self.stones.clone(),
            opening_rule: None,
            declared: None,
            board: board.clone(),
            selection: Selection::of(self.number),
        };
        if options.is_given() {
            return options.subject().map(Some);
        }
        let StoneOptions { to_move, after, .. } = self.stones;
        ensure!(to_move.is_none() && after.is_none(), Usage("--to-move and --after need a position".into()));
        Ok(None)
    }
}
