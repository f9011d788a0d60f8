//! A table of puzzles, with a header line that names its columns.

use super::{Error, ensure_short};
use crate::dosa;
use crate::game::{self, Arrangement, Game, MoveLimit, Position, Setup};
use crate::renju::{self, Method};

/// Tabs part the fields, or else semicolons or commas.
const SEPARATORS: &[u8] = b"\t;,";

pub(crate) struct Puzzle {
    pub id: String,
    pub method: Option<Method>,
    /// It asks which moves stop the opponent's win.
    pub is_hold: bool,
    pub game: Game,
    pub states_rule: bool,
}

struct Columns {
    separator: u8,
    names: Vec<String>,
}

fn fields(line: &str, separator: u8) -> Vec<String> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).buffer_capacity(256);
    let row = builder.from_reader(line.as_bytes()).into_records().flatten().next().unwrap_or_default();
    row.iter().map(|field| field.trim().to_owned()).collect()
}

impl Columns {
    /// The columns, if `line` is the header. A title above it may have the same words.
    fn of(line: &str) -> Option<Self> {
        ensure_short(line, "a line").ok()?;
        let line = line.trim_start_matches('#').to_lowercase();
        let columns = |&separator: &u8| Self { separator, names: fields(&line, separator) };
        let has_both = |columns: &Self| columns.first_side().is_some() && columns.place("white").is_some();
        SEPARATORS.iter().filter(|_| line.contains("white")).map(columns).find(has_both)
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|found| found == name)
    }

    fn first_side(&self) -> Option<usize> {
        self.place("black").or(self.place("red"))
    }

    /// A row may start with `#` too, as its id may.
    fn is_comment(&self, line: &str) -> bool {
        line.starts_with('#')
            && line.bytes().filter(|&byte| byte == self.separator).count() + 1 < self.names.len().max(2)
    }

    fn puzzle(&self, number: usize, line: &str, setup: &Setup) -> Result<Puzzle, String> {
        ensure_short(line, "a line")?;
        let row = fields(line, self.separator);
        let counts = format!("{}, and the header {}", row.len(), self.names.len());
        if row.iter().skip(self.names.len()).any(|field| !field.is_empty()) {
            return Err(format!("it has too many fields: {counts}; part a side's stones with spaces"));
        }
        if self.first_side().max(self.place("white")) >= Some(row.len()) {
            return Err(format!("it has too few fields: {counts}"));
        }
        let field = |name: &str| self.place(name).and_then(|place| row.get(place)).map_or("", String::as_str);
        let is_dosa = self.place("black").is_none();
        let kind = field("kind").to_lowercase();
        let method = match (kind.as_str(), is_dosa) {
            ("" | "hold", _) | ("win", true) => None,
            ("vcf", false) => Some(Method::Vcf),
            ("vct", false) => Some(Method::Vct),
            (_, false) => return Err("the kind must be vcf or vct, or hold".into()),
            (_, true) => return Err("in DOSA the kind must be win or hold".into()),
        };
        let game = match is_dosa {
            true => dosa_game(field, setup.limit).map_err(|error| error.to_string())?,
            false if setup.is_dosa() => return Err("a DOSA table has the columns red and white".into()),
            false => Game::from_position(
                Position::Renju(position(field, setup).map_err(|error| error.to_string())?),
                setup.limit,
            ),
        };
        let id = if field("id").is_empty() { format!("line {number}") } else { field("id").to_owned() };
        Ok(Puzzle {
            id,
            method,
            is_hold: kind == "hold",
            states_rule: is_dosa || !field("rule").is_empty(),
            game,
        })
    }
}

fn dosa_game<'a>(field: impl Fn(&str) -> &'a str, limit: MoveLimit) -> Result<Game, game::Error> {
    let named =
        ["attacker", "to_move", "to-move", "to move"].map(&field).into_iter().find(|name| !name.is_empty());
    let to_move = named.map_or(Ok(dosa::Color::Red), str::parse)?;
    Game::new(Setup {
        limit,
        ..Setup::dosa_from(Arrangement::from_names(field("red"), field("white"))?, to_move)
    })
}

fn position<'a>(field: impl Fn(&str) -> &'a str, setup: &Setup) -> Result<renju::Position, renju::Error> {
    let (rule, size) = setup.rule_and_size().unwrap_or((renju::Rule::Renju, renju::Size::STANDARD));
    let rule = if field("rule").is_empty() { rule } else { field("rule").parse()? };
    let size: renju::Size = if field("size").is_empty() { size } else { field("size").parse()? };
    let black = size.parse_points(field("black"))?;
    let white = size.parse_points(field("white"))?;
    let mut position = renju::Position::from_stones(rule, size, &black, &white, renju::Color::Black)?;
    position.set_to_move(if field("attacker").is_empty() {
        position.due_by_count()
    } else {
        field("attacker").parse()?
    });
    Ok(position)
}

/// The rows, under `setup` unless they name their own `rule` or `size`. Only the columns `black`
/// or `red`, and `white`, are needed.
pub(crate) fn read<'a>(
    text: &'a str,
    setup: &'a Setup,
) -> Result<impl Iterator<Item = Result<Puzzle, Error>> + 'a, Error> {
    let is_blank = |line: &str| line.chars().all(|letter| letter.is_whitespace() || ",;\"".contains(letter));
    let mut lines = (1..).zip(text.lines()).filter(move |(_, line)| !is_blank(line));
    let columns = lines.find_map(|(_, line)| Columns::of(line));
    let columns = columns
        .ok_or_else(|| Error::whole("no header names the columns black and white, or red and white"))?;
    Ok(lines.filter_map(move |(number, line)| {
        let puzzle = (!columns.is_comment(line)).then(|| columns.puzzle(number, line, setup))?;
        Some(puzzle.map_err(|cause| Error::at(number, cause)))
    }))
}
