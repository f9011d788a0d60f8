//! `stoneline convert`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::{Args, ValueEnum};

use super::options::count;
use super::output::{Usage, complain, warn};
use crate::record::{Record, list, psq, sgf, svg};
use crate::renju::{Rule, Size};
use crate::review::source::{self, Content};
use crate::store;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Psq,
    Sgf,
    /// A move list
    #[value(alias = "moves", alias = "pos")]
    Txt,
    /// A diagram of the last position
    Svg,
}

/// Convert a record (.psq, SGF, .rif, .lib, a move list or a match) to another format
#[derive(Args)]
pub(super) struct Convert {
    /// Its format is told by its content; - is stdin
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Ending in .psq, .sgf, .txt or .svg; - is stdout
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The format, if OUT's name does not tell
    #[arg(long, value_enum, ignore_case = true)]
    to: Option<Format>,
    /// Only this game of the file
    #[arg(long, value_parser = count::<u64>(u64::MAX))]
    number: Option<u64>,
    /// The rule to state, in place of the file's
    #[arg(long)]
    rule: Option<Rule>,
    /// The board of a move list that names none
    #[arg(long, default_value_t = Size::STANDARD)]
    size: Size,
}

impl Convert {
    pub fn run(self) -> anyhow::Result<()> {
        let to_stdout = self.output == Path::new("-");
        let by_name =
            self.output.extension().and_then(|end| Format::from_str(&end.to_string_lossy(), true).ok());
        let format = self.to.or(by_name).or(to_stdout.then_some(Format::Txt));
        let format = format.ok_or_else(|| {
            Usage("OUT must end in .psq, .sgf, .txt or .svg, unless --to names the format".into())
        })?;
        store::ensure_distinct(&self.input, &self.output)?;

        let (mut records, mut failures) = (Vec::new(), Vec::new());
        for game in source::load(&self.input, self.size)? {
            match game.map(|game| (game.number, game.content)) {
                Ok((number, _)) if self.number.is_some_and(|wanted| wanted != number) => {}
                Ok((_, Content::Renju(record))) => {
                    records.push(Record { rule: self.rule.or(record.rule), ..*record })
                }
                Ok(_) => bail!("these formats cannot hold a DOSA game"),
                Err(error) => failures.push(error),
            }
        }
        if records.is_empty() {
            return Err(failures
                .into_iter()
                .next()
                .unwrap_or_else(|| anyhow::anyhow!("{} has no such game", self.input.display())));
        }
        let text = render(&records, format).with_context(|| self.input.display().to_string())?;
        if to_stdout {
            std::io::stdout().write_all(text.as_bytes())?
        } else {
            store::replace(&self.output, text.as_bytes())?
        }
        failures.iter().for_each(complain);
        ensure!(failures.is_empty(), "{} broken games were left out", failures.len());
        Ok(())
    }
}

/// Says on stderr what the format has no room for.
fn render(records: &[Record], format: Format) -> anyhow::Result<String> {
    let single = matches!(format, Format::Psq | Format::Svg);
    if single && records.len() > 1 {
        warn(&format!("only the first of {} games is written; --number chooses another", records.len()));
    }
    let written = &records[..if single { 1 } else { records.len() }];
    if format != Format::Sgf && written.iter().any(|record| record.main_line().count() < record.nodes.len()) {
        warn("only the main line is written; SGF keeps the variations");
    }
    if format != Format::Psq && written.iter().any(|record| record.illegal_move.is_some()) {
        warn("the last move, which is on an occupied point, is left out");
    }
    let text = |record: &Record| match format {
        Format::Psq => psq::write(record),
        Format::Sgf => Ok(sgf::write(record)),
        Format::Txt => list::write(record, records.len() > 1),
        Format::Svg => svg::write(record, record.likely_rule()),
    };
    written.iter().map(text).collect()
}
