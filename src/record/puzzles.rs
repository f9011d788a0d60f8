//! A table of puzzles, with a header line that names its columns.

use super::Error;
use crate::renju::{Color, Method, Position};

pub(crate) struct Puzzle {
    pub id: String,
    pub method: Option<Method>,
    pub position: Position,
}

/// The rows, on the board and under the rule of `empty`. Tabs part the fields, or else semicolons or
/// commas. Only the columns `black` and `white` are needed.
pub(crate) fn read(text: &str, empty: &Position) -> Result<Vec<Result<Puzzle, Error>>, Error> {
    let is_blank = |line: &str| {
        line.trim_matches(|letter: char| letter.is_whitespace() || ",;".contains(letter)).is_empty()
    };
    let mut lines =
        (1..).zip(text.lines()).filter(|(_, line)| !is_blank(line) && !line.trim_start().starts_with('#'));
    // A title may come first.
    let is_header =
        |(_, line): &(usize, &str)| ["black", "white"].iter().all(|name| line.to_lowercase().contains(name));
    let (number, header) =
        lines.find(is_header).ok_or_else(|| Error::whole("no header names the columns black and white"))?;
    let separator =
        *b"\t;,".iter().find(|&&separator| header.as_bytes().contains(&separator)).unwrap_or(&b'\t');
    let fields = |line: &str| -> Vec<String> {
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .buffer_capacity(256)
            .from_reader(line.as_bytes());
        reader
            .into_records()
            .flatten()
            .take(1)
            .flat_map(|row| row.iter().map(|field| field.trim().to_owned()).collect::<Vec<_>>())
            .collect()
    };
    let names = fields(header);
    let column = |name: &str| names.iter().position(|found| found.eq_ignore_ascii_case(name));
    let [id, kind, attacker, black, white] = ["id", "kind", "attacker", "black", "white"].map(column);
    let (black, white) = black
        .zip(white)
        .ok_or_else(|| Error::at(number, "the header must name the columns black and white"))?;

    let puzzle = |number: usize, line: &str| -> anyhow::Result<Puzzle> {
        let row = fields(line);
        anyhow::ensure!(
            row.len() > black.max(white),
            "it has {} fields, and the header {}",
            row.len(),
            names.len()
        );
        let field = |column: Option<usize>| row.get(column?).filter(|field| !field.is_empty());
        let (black, white) =
            (empty.size().parse_points(&row[black])?, empty.size().parse_points(&row[white])?);
        let to_move = field(attacker)
            .map(|name| name.parse())
            .transpose()?
            .unwrap_or(Color::BOTH[usize::from(black.len() > white.len())]);
        let method = match field(kind).map(|kind| kind.to_lowercase()).as_deref() {
            None => None,
            Some("vcf") => Some(Method::Vcf),
            Some("vct") => Some(Method::Vct),
            Some(_) => anyhow::bail!("the kind must be vcf or vct"),
        };
        let position = Position::from_stones(empty.rule(), empty.size(), &black, &white, to_move)?;
        Ok(Puzzle { id: field(id).cloned().unwrap_or_else(|| format!("line {number}")), method, position })
    };
    Ok(lines.map(|(number, line)| puzzle(number, line).map_err(|error| Error::at(number, error))).collect())
}
