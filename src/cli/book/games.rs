//! `stoneline book games`

use std::path::PathBuf;

use clap::Args;

use super::BookFile;
use super::show::{among_games, ask};
use crate::analysis::{Finding, GamesRequest, Question};
use crate::book::Book;
use crate::cli::answer::games_text;
use crate::cli::output::{Usage, json_line, printable, say, warn};
use crate::cli::position::{PositionOptions, without_dosa};
use crate::store::{Kind, Output};

/// A file is written so many games at a time.
const GAMES_AT_ONCE: usize = 20_000;

/// List the games that reached a position, or with no position all games
#[derive(Args)]
#[command(mut_args(without_dosa), mut_args(among_games))]
pub(in crate::cli) struct Games {
    #[command(flatten)]
    file: BookFile,
    /// At most so many games, the latest first [default: 100, and with --out all]
    #[arg(long, value_name = "COUNT")]
    limit: Option<usize>,
    /// Pass over so many games first
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    skip: usize,
    /// Also write the games to this SGF file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    position: PositionOptions,
}

impl Games {
    pub fn run(mut self) -> anyhow::Result<()> {
        let filter = self.position.selection.take_filter().for_book();
        let subject = self.position.subject()?;
        let book = Book::open(&self.file.book)?;
        let output = self.output(&book)?;
        let usual = GamesRequest { filter, skip: self.skip, ..GamesRequest::default() };
        let listed = GamesRequest { limit: self.limit.unwrap_or(usual.limit), ..usual };
        let answer = ask(&book, &subject, Question::Games(listed.clone()))?;
        let Finding::Games(found) = &answer.finding else { unreachable!("it answers the question") };

        let mut written = 0;
        let wanted = found.total.saturating_sub(self.skip).min(self.limit.unwrap_or(usize::MAX));
        if let Some(output) = output.as_ref().filter(|_| wanted > 0) {
            let mut draft = output.begin()?;
            for done in (0..wanted).step_by(GAMES_AT_ONCE) {
                let limit = GAMES_AT_ONCE.min(wanted - done);
                let request = GamesRequest { limit, skip: self.skip + done, sgf: true, ..listed.clone() };
                let Finding::Games(part) = ask(&book, &subject, Question::Games(request))?.finding else {
                    break;
                };
                written += part.games.len();
                part.games.iter().flat_map(|game| &game.sgf).try_for_each(|sgf| draft.add(sgf.as_bytes()))?;
            }
            draft.commit()?;
        }
        if self.file.json {
            say!("{}", json_line(&answer)?)?;
        } else {
            answer.summary.notes.iter().for_each(|note| warn(note));
            say!("{}", printable(&games_text(found, self.skip).join("\n")))?;
        }
        let Some(output) = output else { return Ok(()) };
        anyhow::ensure!(written > 0, "no game is selected, so {} is not written", output.path().display());
        warn(&format!(
            "wrote {written} {} to {}",
            if written == 1 { "game" } else { "games" },
            output.path().display()
        ));
        Ok(())
    }

    fn output(&self, book: &Book) -> anyhow::Result<Option<Output>> {
        let Some(out) = &self.out else { return Ok(None) };
        let is_sgf = out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("sgf"));
        anyhow::ensure!(
            is_sgf,
            Usage("--out must end in .sgf; `stoneline convert` makes other formats from that".into())
        );
        let source = self.position.path();
        let inputs = [book.path()].into_iter().chain(source.as_deref());
        Output::new(out, Kind::Derived, inputs)?.new_unless_forced(self.force).map(Some)
    }
}
