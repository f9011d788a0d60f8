//! The table of puzzles, with a header that names its columns. docs/puzzles.md describes it.

use super::{MadePuzzle, Puzzle, PuzzleKind};
use crate::game::{self, Arrangement, Game, Position, Setup, Side, spaced};
use crate::renju::{self, Rule, Size};
use crate::text::{excerpt, one_line};

const SEPARATORS: [u8; 3] = *b"\t;,";
/// Titles and comments may stand above the header.
const LAST_HEADER_LINE: usize = 1000;
const MAX_ROW_BYTES: usize = 1 << 20;
/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_MARKS: &str = "=+-@＝＋－＠";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Column {
    Id,
    Kind,
    ToMove,
    Black,
    Red,
    White,
    Rule,
    Size,
    /// DOSA's position in one word, which repeats other columns.
    Position,
    /// What the puzzle's maker says of it.
    Remark,
    Unknown,
}

impl Column {
    fn named(name: &str) -> Self {
        let bare: String = name.chars().filter(|letter| letter.is_alphanumeric()).collect();
        match bare.to_lowercase().as_str() {
            "id" => Self::Id,
            "kind" => Self::Kind,
            "attacker" | "turn" | "tomove" | "toplay" | "side" | "sidetomove" | "sidetoplay" | "stm"
            | "mover" | "color" | "colour" | "colortomove" | "colourtomove" | "playertomove"
            | "nexttomove" | "nextplayer" | "whomoves" | "whoseturn" | "whosemove" => Self::ToMove,
            "black" | "blackstones" => Self::Black,
            "red" | "redstones" => Self::Red,
            "white" | "whitestones" => Self::White,
            "rule" | "rules" => Self::Rule,
            "size" | "boardsize" => Self::Size,
            "position" => Self::Position,
            "" | "moves" | "grade" | "solution" | "source" => Self::Remark,
            _ => Self::Unknown,
        }
    }
}

/// A row of a table, other than a blank one or a comment.
#[derive(Clone, Debug)]
pub enum PuzzleRow {
    /// A puzzle.
    Puzzle {
        /// Its `id`, or else its line.
        id: String,
        /// Without a `kind`, it asks for a win.
        puzzle: Box<Puzzle>,
        /// Whether the row itself says under which rule.
        states_rule: bool,
    },
    /// The note about a row that holds no position, such as a total.
    Skipped(String),
    /// What is wrong with a row, and on which line.
    Broken(String),
}

/// The text that is still to be read.
struct Cursor<'a> {
    rest: &'a str,
    line: usize,
}

/// The cells of the first row of `text`, and its length in bytes.
fn first_row(text: &[u8], separator: u8) -> (Vec<String>, usize) {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.delimiter(separator).has_headers(false).buffer_capacity(256).from_reader(text);
    let row = reader.byte_records().flatten().next().unwrap_or_default();
    let cells = row.iter().map(|cell| String::from_utf8_lossy(cell).trim().to_owned()).collect();
    (cells, reader.position().byte() as usize)
}

impl Cursor<'_> {
    fn line_length(&self) -> usize {
        self.rest.find(['\r', '\n']).unwrap_or(self.rest.len())
    }

    /// The cells of the next row and its length in bytes, unless it is too long.
    fn row(&self, separator: u8) -> Option<(Vec<String>, usize)> {
        let text = &self.rest.as_bytes()[..self.rest.len().min(MAX_ROW_BYTES)];
        let (cells, length) = first_row(text, separator);
        let quotes = text[..length].iter().filter(|&&byte| byte == b'"').count();
        if quotes % 2 == 0 && length < MAX_ROW_BYTES {
            return Some((cells, length));
        }
        // A quote that is never closed must not swallow the rows below it.
        text.get(..self.line_length()).map(|line| first_row(line, separator))
    }

    /// Passes so many `bytes`, and the line breaks after them.
    fn advance(&mut self, bytes: usize) {
        let rest = self.rest[bytes..].trim_start_matches(['\r', '\n']);
        let passed = &self.rest[..self.rest.len() - rest.len()];
        self.line += passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count();
        self.rest = rest;
    }
}

/// Reads a table row by row, and writes one.
pub struct PuzzleTable<'a> {
    /// What the reader should be told about the header.
    pub notes: Vec<String>,
    setup: &'a Setup,
    cursor: Cursor<'a>,
    separator: u8,
    columns: Vec<Column>,
}

impl<'a> PuzzleTable<'a> {
    /// Finds the header. The rows are under `setup`, unless they name their own rule or size.
    ///
    /// # Errors
    /// If no line names both sides' columns.
    pub fn read(text: &'a str, setup: &'a Setup) -> Result<Self, &'static str> {
        let mut cursor = Cursor { rest: text, line: 1 };
        cursor.advance(0);
        while cursor.line <= LAST_HEADER_LINE && !cursor.rest.is_empty() {
            for separator in SEPARATORS {
                let (names, length) = cursor.row(separator).unwrap_or_default();
                let columns: Vec<Column> = names.iter().map(|name| Column::named(name)).collect();
                let has = |column| columns.contains(&column);
                if has(Column::White) && (has(Column::Black) || has(Column::Red)) {
                    cursor.advance(length);
                    let mut table = Self { notes: Vec::new(), setup, cursor, separator, columns };
                    table.note_ignored(&names);
                    return Ok(table);
                }
            }
            cursor.advance(cursor.line_length());
        }
        Err("no header names the columns black and white, or red and white")
    }

    fn note_ignored(&mut self, names: &[String]) {
        const MOST_NAMED: usize = 20;
        let is_ignored = |&(place, &column): &(usize, &Column)| match column {
            Column::Unknown => true,
            Column::ToMove | Column::Remark => false,
            Column::Red if !self.is_dosa() => true,
            Column::Position => !self.is_dosa() || self.place(Column::ToMove).is_none(),
            _ => self.place(column) != Some(place),
        };
        let ignored = self.columns.iter().enumerate().filter(is_ignored).take(MOST_NAMED);
        let note = |(place, _): (usize, _)| {
            format!("the column {:?} is not understood, and is ignored", excerpt(&names[place], 40))
        };
        self.notes = ignored.map(note).collect();
    }

    fn place(&self, column: Column) -> Option<usize> {
        self.columns.iter().position(|&found| found == column)
    }

    fn is_dosa(&self) -> bool {
        self.place(Column::Black).is_none()
    }

    fn stone_columns(&self) -> [Column; 2] {
        [if self.is_dosa() { Column::Red } else { Column::Black }, Column::White]
    }

    fn cell<'b>(&self, cells: &'b [String], column: Column) -> &'b str {
        self.place(column).and_then(|place| cells.get(place)).map_or("", String::as_str)
    }

    /// Nothing for a blank row or a comment. A row that holds a position may start with `#` too, as its id may.
    fn read_row(&self, line: usize, cells: &[String]) -> Option<PuzzleRow> {
        let first = cells.iter().find(|cell| !cell.is_empty())?;
        let has_point = |cell: &str| {
            cell.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit())
        };
        let stones = self.stone_columns().map(|column| self.cell(cells, column));
        let has_position = stones.into_iter().any(has_point);
        // A comment's prose can name a point too, and its commas can put that into a column of stones.
        let is_prose = |cell: &str| {
            cell.starts_with('#')
                || cell.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic))
        };
        let has_only_points = stones.into_iter().any(|cell| has_point(cell) && !is_prose(cell));
        let is_whole = has_position && cells.len() >= self.columns.len();
        if cells[0].starts_with('#') && !is_whole && !has_only_points {
            return None;
        }
        // Points in a row that is too short are a puzzle with the wrong separator.
        let is_short = self.stone_columns().into_iter().any(|column| self.place(column) >= Some(cells.len()));
        let is_puzzle = has_position || (is_short && cells.iter().any(|cell| has_point(cell)));
        if !is_puzzle {
            let start = excerpt(first, 40);
            return Some(PuzzleRow::Skipped(format!("line {line}: the row {start:?} holds no position")));
        }
        let counts = format!("{}, and the header {}", cells.len(), self.columns.len());
        let puzzle = if is_short {
            Err(format!("it has too few fields: {counts}"))
        } else if cells.iter().skip(self.columns.len()).any(|cell| !cell.is_empty()) {
            Err(format!("it has too many fields: {counts}; part a side's stones with spaces"))
        } else {
            self.puzzle(cells).map_err(|error| error.to_string())
        };
        let id = match self.cell(cells, Column::Id) {
            "" => format!("line {line}"),
            id => id.to_owned(),
        };
        let states_rule = self.is_dosa() || !self.cell(cells, Column::Rule).is_empty();
        Some(match puzzle {
            Ok(puzzle) => PuzzleRow::Puzzle { id, puzzle: Box::new(puzzle), states_rule },
            Err(cause) => PuzzleRow::Broken(format!("line {line}: {cause}")),
        })
    }

    fn puzzle(&self, cells: &[String]) -> Result<Puzzle, game::Error> {
        let kind = match self.cell(cells, Column::Kind) {
            "" => PuzzleKind::Win,
            name => name.parse().map_err(|cause: &str| game::Error::new(cause))?,
        };
        let to_move = self.to_move(cells)?;
        let [first, white] = self.stone_columns().map(|column| self.cell(cells, column));
        if self.is_dosa() {
            let start = Setup::dosa_from(
                Arrangement::from_names(first, white)?,
                to_move.unwrap_or(Side::First).into(),
            );
            return Ok(Puzzle { game: Game::new(Setup { limit: self.setup.limit, ..start })?, kind });
        }
        let (rule, size) = self.board(cells)?;
        let black = size.parse_points(first)?;
        let white = size.parse_points(white)?;
        let mut position = renju::Position::from_stones(rule, size, &black, &white, renju::Color::Black)?;
        position.set_to_move(to_move.map_or(position.due_by_count(), Side::into));
        Ok(Puzzle { game: Game::from_position(Position::Renju(position), self.setup.limit), kind })
    }

    fn board(&self, cells: &[String]) -> Result<(Rule, Size), game::Error> {
        let Some((rule, size)) = self.setup.rule_and_size() else {
            return Err(game::Error::new("a DOSA table has the columns red and white"));
        };
        let own_rule = self.cell(cells, Column::Rule);
        // Data tools write whole numbers so in a column that has gaps.
        let own_size = self.cell(cells, Column::Size).trim_end_matches(".0");
        let rule = if own_rule.is_empty() { rule } else { own_rule.parse()? };
        let size = if own_size.is_empty() { size } else { own_size.parse()? };
        Ok((rule, size))
    }

    /// The side that the row names, as in `white`, `W` or `White to move`.
    fn to_move(&self, cells: &[String]) -> Result<Option<Side>, game::Error> {
        let first = if self.is_dosa() { "red" } else { "black" };
        let mut named = None;
        for (&column, cell) in self.columns.iter().zip(cells) {
            if column != Column::ToMove || cell.is_empty() {
                continue;
            }
            let cell = cell.to_lowercase();
            let side = match cell.trim_end_matches(" to move").trim_end_matches(" to play") {
                "white" | "w" => Side::Second,
                name if name == first || name == &first[..1] => Side::First,
                name => {
                    let name = excerpt(name, 40);
                    return Err(game::Error::new(format!(
                        "the side to move must be {first} or white, not {name:?}"
                    )));
                }
            };
            if named.replace(side) == Some(!side) {
                return Err(game::Error::new("two columns name different sides to move"));
            }
        }
        Ok(named)
    }

    /// The table of `puzzles`, which are of one game, with tabs between its columns.
    pub fn write(puzzles: &[MadePuzzle]) -> String {
        let is_dosa = puzzles.first().is_some_and(|made| made.puzzle.game.setup().is_dosa());
        let board: &[&str] =
            if is_dosa { &["red", "white", "position"] } else { &["black", "white", "rule", "size"] };
        let header = [&["id", "kind", "moves", "grade", "attacker"], board, &["solution", "source"]].concat();
        let mut table = Self::line(&header);
        for (made, number) in puzzles.iter().zip(1..) {
            let Puzzle { game, kind } = &made.puzzle;
            let mut cells = vec![
                made.id(number),
                kind.to_string(),
                made.moves.to_string(),
                made.grade.to_string(),
                game.mover_name().to_owned(),
            ];
            cells.extend(Side::BOTH.map(|side| made.puzzle.stones(side)));
            match game.setup().rule_and_size() {
                Some((rule, size)) => cells.extend([rule.to_string(), size.to_string()]),
                None => cells.extend(game.notation()),
            }
            cells.extend([spaced(&made.solution), format!("from {}", made.source)]);
            table += &Self::line(&cells);
        }
        table
    }

    /// One line of `cells` with tabs between them. A spreadsheet takes each for text.
    pub fn line(cells: &[impl AsRef<str>]) -> String {
        let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
        writer.write_record(cells.iter().map(|cell| as_text(cell.as_ref()))).expect("memory takes any row");
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any row")).into_owned()
    }
}

/// `cell` with an apostrophe before any formula, also if a spreadsheet splits it at commas or semicolons.
fn as_text(cell: &str) -> String {
    let mut text = String::new();
    for part in one_line(cell).split_inclusive([',', ';']) {
        if part.trim_start_matches([' ', '"']).starts_with(|first| FORMULA_MARKS.contains(first)) {
            text.push('\'');
        }
        text += part;
    }
    text
}

impl Iterator for PuzzleTable<'_> {
    type Item = PuzzleRow;

    fn next(&mut self) -> Option<PuzzleRow> {
        while !self.cursor.rest.is_empty() {
            let line = self.cursor.line;
            let Some((cells, length)) = self.cursor.row(self.separator) else {
                self.cursor.advance(self.cursor.line_length());
                return Some(PuzzleRow::Broken(format!(
                    "line {line}: it is longer than {} MiB",
                    MAX_ROW_BYTES >> 20
                )));
            };
            self.cursor.advance(length);
            if let Some(row) = self.read_row(line, &cells) {
                return Some(row);
            }
        }
        None
    }
}
