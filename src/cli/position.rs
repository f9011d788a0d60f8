//! A position on the command line: moves, a link, a file, or each side's stones.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use clap::Args;

use super::games::Selection;
use super::options::{BoardOptions, GameKind, count};
use super::output::{Usage, warn};
use crate::game::{Action, Arrangement, Game, MoveLimit, OpeningRule, Setup, Side};
use crate::record::{self, GameRecord, NodeId, Note, Reader};
use crate::renju::Color;
use crate::store::GameFile;

#[derive(Args)]
#[command(next_help_heading = "The position")]
pub(super) struct PositionOptions {
    /// Moves such as `h8 i9 g7` or `h8i9g7`, a DOSA position, a link, a record file, a match's folder, or - for stdin
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Black's stones, in place of moves
    #[arg(long, value_name = "POINTS", conflicts_with = "words")]
    black: Option<String>,
    /// In DOSA, red's cells in the order of the stones' numbers
    #[arg(long, value_name = "CELLS", conflicts_with_all = ["words", "black"], requires = "white")]
    red: Option<String>,
    /// White's stones
    #[arg(long, value_name = "POINTS", conflicts_with = "words")]
    white: Option<String>,
    /// black, red or white [default: as the moves or the numbers of stones say]
    #[arg(long, value_name = "COLOR", visible_alias = "attacker", value_parser = side)]
    pub to_move: Option<Side>,
    /// Stop after this many of the moves
    #[arg(long, value_name = "MOVES")]
    after: Option<usize>,
    /// rif, yamaguchi, soosyrv8, taraguchi10 or swap2. Words such as swap and declare:4 may stand among the moves
    #[arg(long, value_name = "RULE")]
    opening_rule: Option<OpeningRule>,
    /// The number of fifth moves that was declared
    #[arg(long, value_name = "NUMBER", requires = "opening_rule", value_parser = count::<u8>(15))]
    declared: Option<u8>,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub board: BoardOptions,
}

/// The DOSA position that a game starts from.
#[derive(Args)]
#[command(next_help_heading = "A DOSA position to start from")]
pub(super) struct DosaStart {
    /// A position in one word, moves, a saved game, a move list or a match's folder
    #[arg(value_name = "POSITION")]
    position: Vec<String>,
    /// Red's cells, in the order of the stones' numbers
    #[arg(long, value_name = "CELLS", conflicts_with = "position", requires = "white")]
    red: Option<String>,
    /// White's cells
    #[arg(long, value_name = "CELLS", requires = "red")]
    white: Option<String>,
    /// red or white [default: red]
    #[arg(long, value_name = "COLOR", value_parser = side, requires = "red")]
    to_move: Option<Side>,
    /// Only this game of the file
    #[arg(long, value_parser = count::<u64>(u64::MAX), requires = "position")]
    number: Option<u64>,
    /// Stop after this many of the moves
    #[arg(long, value_name = "MOVES", requires = "position")]
    after: Option<usize>,
}

impl DosaStart {
    pub fn given(&self, board: &BoardOptions) -> anyhow::Result<Option<Given>> {
        let options = PositionOptions {
            words: self.position.clone(),
            black: None,
            red: self.red.clone(),
            white: self.white.clone(),
            to_move: self.to_move,
            after: self.after,
            opening_rule: None,
            declared: None,
            selection: Selection::of(self.number),
            board: board.clone(),
        };
        options.is_given().then(|| options.given()).transpose()
    }
}

/// A position, and what its user should know about how it was read.
pub(super) struct Given {
    pub game: Game,
    pub rule_assumed: bool,
    pub notes: Vec<String>,
}

fn side(name: &str) -> Result<Side, &'static str> {
    let side = name.parse::<Color>().map(Side::from).or(name.parse::<crate::dosa::Color>().map(Side::from));
    side.map_err(|_| "the colour must be black, red or white")
}

/// The game at `last`, or `after` so many of its moves, and what its user should know about it.
pub(super) fn game_after(
    record: &GameRecord,
    last: NodeId,
    after: Option<usize>,
) -> anyhow::Result<(Game, Option<String>)> {
    let mut earlier = None;
    let mut made = 0;
    let replay = record.replay_with(last, |_, game, _| {
        if after == Some(made) {
            earlier = Some(game.clone());
        }
        made += 1;
    })?;
    ensure!(
        after.is_none_or(|after| after <= made),
        Usage(format!("--after is beyond the game's {made} moves"))
    );
    let caution = replay.caution().filter(|_| earlier.is_none());
    Ok((earlier.unwrap_or(replay.game), caution))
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
        let is_moves = || {
            Setup::from_notation(&text).is_some()
                || self.board.setup().is_ok_and(|setup| setup.parse_moves(&text).is_ok())
        };
        (text == "-" || path.exists() || (looks_like_path && !is_moves())).then(|| path.to_owned())
    }

    pub fn given(&self) -> anyhow::Result<Given> {
        self.given_from(self.words.join(" "), self.path())
    }

    /// The position that `text` would be in place of the words. It never names a file.
    pub fn given_as(&self, text: &str) -> anyhow::Result<Given> {
        self.given_from(text.to_owned(), None)
    }

    fn given_from(&self, text: String, path: Option<std::path::PathBuf>) -> anyhow::Result<Given> {
        let mut notes = Vec::new();
        let (mut record, last) = match path {
            Some(path) => self.read(&path, &mut notes)?,
            None => {
                let record =
                    if record::is_link(&text) { self.linked(text)? } else { self.typed(&text, &mut notes)? };
                let last = record.end();
                (record, last)
            }
        };
        record.setup.limit = self.board.max_plies.map_or(record.setup.limit, MoveLimit::of);
        // A file's own opening rule does not turn a search for lines into a table.
        record.setup.opening_rule = self.opening_rule;
        if let Some(rule) = self.opening_rule {
            rule.ensure_fits(&record.setup).map_err(|error| Usage(error.to_string()))?;
        }

        let (mut game, caution) = game_after(&record, last, self.after)?;
        notes.extend(caution);
        let is_other_game = |named: GameKind| (named == GameKind::Dosa) != game.setup().is_dosa();
        ensure!(
            !self.board.game.is_some_and(is_other_game),
            Usage(format!("the position is {}, against --game", game.setup().title()))
        );
        if let Some(side) = self.to_move.filter(|&side| side != game.to_move()) {
            let advice = "in DOSA, --to-move goes with --red and --white, and --first says who starts a game";
            ensure!(!game.setup().is_dosa(), Usage(advice.into()));
            game.set_to_move(side);
        }
        if let Some(number) = self.declared.filter(|_| game.declared().is_none()) {
            game.act(Action::Declare(number))?;
        }
        if let Some((rule, number)) = self.opening_rule.zip(game.declared()) {
            let is_allowed = rule.most_declared().is_some_and(|most| number <= most.into());
            ensure!(is_allowed, Usage(format!("{number} fifth moves cannot be declared under {rule}")));
        }
        Ok(Given { game, rule_assumed: record.rule_assumed, notes })
    }

    fn read(&self, path: &Path, notes: &mut Vec<String>) -> anyhow::Result<(GameRecord, NodeId)> {
        let file = GameFile::open(path, &self.board.read_options(self.selection.encoding))?;
        let mut games = self.selection.games(&file);
        let chosen = games.next().context("it holds no game")??;
        if games.next().is_some() {
            notes.push("this is the first of the file's games; --number chooses another".into());
        }
        notes.extend(self.selection.branches_caution(&chosen.record));
        Ok((chosen.record, chosen.last))
    }

    fn linked(&self, link: String) -> anyhow::Result<GameRecord> {
        let record = Reader::new(link.into_bytes(), &self.board.read_options(self.selection.encoding))?
            .games()
            .next()
            .context("it holds no game")??;
        record.cautions().iter().for_each(|caution| warn(caution));
        Ok(record)
    }

    fn typed(&self, text: &str, notes: &mut Vec<String>) -> anyhow::Result<GameRecord> {
        if let Some((setup, moves)) = self.dosa_start(text)? {
            let size = setup.extent().0 as usize;
            ensure!(
                self.board.size.is_none_or(|given| given == (size, size)),
                Usage(format!("{size} stones a side make a board of {size}, against --size"))
            );
            ensure!(self.board.rule.is_none(), Usage("DOSA has no --rule".into()));
            return line_record(setup, moves);
        }
        if let Some(record) = self.as_dosa(text, notes) {
            return Ok(record);
        }
        let mut record = line_record(self.board.setup()?, text)?;
        record.rule_assumed = self.board.rule.is_none() && !self.board.is_dosa();
        for (option, stones, side) in
            [("--black", &self.black, Side::First), ("--white", &self.white, Side::Second)]
        {
            let Some(stones) = stones else { continue };
            ensure!(!record.setup.is_dosa(), Usage("in DOSA, give both --red and --white".into()));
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

    /// The DOSA position that is given by its stones, and the moves from it.
    fn dosa_start<'a>(&self, text: &'a str) -> anyhow::Result<Option<(Setup, &'a str)>> {
        if let Some((setup, moves)) = Setup::from_notation(text) {
            return Ok(Some((setup?, moves)));
        }
        let Some((red, white)) = self.red.as_ref().zip(self.white.as_ref()) else { return Ok(None) };
        let first = self.to_move.map(Into::into).or(self.board.first).unwrap_or(crate::dosa::Color::Red);
        Ok(Some((Setup::dosa_from(Arrangement::from_names(red, white)?, first), "")))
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
    let actions = setup.parse_actions(text)?;
    actions.iter().find_map(|action| action.turn()).inspect(|&first| setup.let_start(first));
    let mut record = GameRecord::new(setup);
    record.add_actions(NodeId::ROOT, record.setup.first_side(), actions.into_iter());
    Ok(record)
}
