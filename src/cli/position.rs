//! A position on the command line: moves, a link, a file, or each side's stones.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use clap::Args;

use super::games::Selection;
use super::options::{BoardOptions, GameKind};
use super::output::{Usage, warn};
use crate::game::{Game, Move, MoveLimit, Setup, Side};
use crate::record::{self, GameRecord, NodeId, Note, ReadOptions, Reader};
use crate::renju::{Color, Size};
use crate::store::GameFile;

#[derive(Args)]
#[command(next_help_heading = "The position")]
pub(super) struct PositionOptions {
    /// Moves such as `h8 i9 g7` or `h8i9g7`, a link, a record file, a match's folder, or - for stdin
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Black's stones, in place of moves
    #[arg(long, value_name = "POINTS", conflicts_with = "words")]
    black: Option<String>,
    /// White's stones
    #[arg(long, value_name = "POINTS", conflicts_with = "words")]
    white: Option<String>,
    /// black or white [default: as the moves or the numbers of stones say]
    #[arg(long, value_name = "COLOR", visible_alias = "attacker")]
    pub to_move: Option<Color>,
    /// Stop after this many of the moves
    #[arg(long, value_name = "MOVES")]
    after: Option<usize>,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub board: BoardOptions,
}

/// A position, and what its user should know about how it was read.
pub(super) struct Given {
    pub game: Game,
    pub rule_assumed: bool,
    pub notes: Vec<String>,
}

impl PositionOptions {
    pub fn is_given(&self) -> bool {
        !self.words.is_empty() || self.black.is_some() || self.white.is_some()
    }

    /// The file that the words name, if they do.
    pub fn path(&self) -> Option<std::path::PathBuf> {
        let text = self.words.join(" ");
        let path = Path::new(&text);
        let has_extension = path
            .extension()
            .is_some_and(|end| end.len() > 1 && end.to_string_lossy().chars().all(char::is_alphabetic));
        let looks_like_path = (text.contains(['/', '\\']) || has_extension) && !record::is_link(&text);
        let is_moves = || self.board.setup().is_ok_and(|setup| setup.parse_moves(&text).is_ok());
        (text == "-" || path.exists() || (looks_like_path && !is_moves())).then(|| path.to_owned())
    }

    pub fn given(&self) -> anyhow::Result<Given> {
        let text = self.words.join(" ");
        let mut notes = Vec::new();
        let (mut record, last) = match self.path() {
            Some(path) => self.read(&path, &mut notes)?,
            None => {
                let record =
                    if record::is_link(&text) { self.linked(text)? } else { self.typed(&text, &mut notes)? };
                let last = record.end();
                (record, last)
            }
        };
        record.setup.limit = self.board.max_plies.map_or(record.setup.limit, MoveLimit::of);

        let mut earlier = None;
        let mut made = 0;
        let replay = record.replay_with(last, |_, game, _| {
            if self.after == Some(made) {
                earlier = Some(game.clone());
            }
            made += 1;
        })?;
        ensure!(
            self.after.is_none_or(|after| after <= made),
            Usage(format!("--after is beyond the game's {made} moves"))
        );
        notes.extend(replay.caution().filter(|_| earlier.is_none()));
        let mut game = earlier.unwrap_or(replay.game);
        if let Some(color) = self.to_move {
            ensure!(!game.setup().is_dosa(), Usage("in DOSA, --first says who moves first".into()));
            game.set_to_move(color.into());
        }
        Ok(Given { game, rule_assumed: record.rule_assumed, notes })
    }

    fn read_options(&self) -> ReadOptions {
        let size = self.board.size.and_then(|(width, height)| Size::new(width, height).ok());
        ReadOptions { size, rule: self.board.rule, opening_rule: None, encoding: self.selection.encoding }
    }

    fn read(&self, path: &Path, notes: &mut Vec<String>) -> anyhow::Result<(GameRecord, NodeId)> {
        let file = GameFile::open(path, &self.read_options())?;
        let mut games = self.selection.games(&file);
        let chosen = games.next().context("it holds no game")??;
        if games.next().is_some() {
            notes.push("this is the first of the file's games; --number chooses another".into());
        }
        notes.extend(self.selection.branches_caution(&chosen.record));
        Ok((chosen.record, chosen.last))
    }

    fn linked(&self, link: String) -> anyhow::Result<GameRecord> {
        let record = Reader::new(link.into_bytes(), &self.read_options())?
            .games()
            .next()
            .context("it holds no game")??;
        record.cautions().iter().for_each(|caution| warn(caution));
        Ok(record)
    }

    fn typed(&self, text: &str, notes: &mut Vec<String>) -> anyhow::Result<GameRecord> {
        if let Some(record) = self.as_dosa(text, notes) {
            return Ok(record);
        }
        let mut record = line_record(self.board.setup()?, text)?;
        record.rule_assumed = self.board.rule.is_none() && !self.board.is_dosa();
        for (option, stones, side) in
            [("--black", &self.black, Side::First), ("--white", &self.white, Side::Second)]
        {
            let Some(stones) = stones else { continue };
            ensure!(!record.setup.is_dosa(), Usage("--black and --white are for renju".into()));
            for spot in record.setup.parse_spots(stones).context(option)? {
                if record
                    .notes(NodeId::ROOT)
                    .iter()
                    .any(|note| matches!(*note, Note::Stone(other, _) if other == spot))
                {
                    bail!("{} is occupied", record.setup.spot_name(spot));
                }
                record.add_note(NodeId::ROOT, Note::Stone(spot, Some(side)));
            }
        }
        Ok(record)
    }

    /// Moves such as `a6-a5` are DOSA's if no game is named and they can be played there.
    fn as_dosa(&self, text: &str, notes: &mut Vec<String>) -> Option<GameRecord> {
        let is_step = |word: &str| word.split('-').filter(|cell| !cell.is_empty()).count() == 2;
        let mut moves =
            text.split([' ', ',']).filter(|word| word.contains(|letter: char| letter.is_ascii_alphabetic()));
        if self.board.game.is_some()
            || self.board.rule.is_some()
            || !text.contains('-')
            || !moves.all(|word| is_step(word) || word == "pass")
        {
            return None;
        }
        let setup = BoardOptions { game: Some(GameKind::Dosa), ..self.board.clone() }.setup().ok();
        let record = setup
            .and_then(|setup| line_record(setup, text).ok())
            .filter(|record| record.replay(record.end()).is_ok());
        if record.is_none() {
            notes.push("these moves are read as single stones; if they are DOSA's, add --game dosa".into());
        }
        record
    }
}

fn line_record(mut setup: Setup, text: &str) -> anyhow::Result<GameRecord> {
    let moves: Vec<Move> = setup.parse_moves(text)?;
    moves.first().inspect(|&&first| setup.let_start(first));
    let mut record = GameRecord::new(setup);
    record.add_line(NodeId::ROOT, record.setup.first_side(), &moves);
    Ok(record)
}
