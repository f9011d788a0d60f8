//! The options of `stoneline analyze`, and the question that they ask.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::analysis::{
    Analyst, Answer, BalanceRequest, BookRequest, DefencesRequest, Finding, LinesRequest, Observer,
    OpeningRequest, Question, Subject,
};
use crate::book::Writer;
use crate::cli::book::change;
use crate::cli::options::{BookOption, ThinkOptions, count};
use crate::cli::position::PositionOptions;
use crate::game::Game;
use crate::renju::Method;

const USUAL_TIME: Duration = Duration::from_secs(3);
const USUAL_TABLE_TIME: Duration = Duration::from_secs(15);

/// Show a position's best lines, or its opening's table under --opening-rule
#[derive(Args)]
pub(in crate::cli) struct Analyze {
    /// How many lines; mirror images count once [default: 3]
    #[arg(long, value_name = "K", conflicts_with_all = ["defences", "fourths"])]
    lines: Option<usize>,
    /// Also search this move, and compare it with the best
    #[arg(long = "move", value_name = "MOVE")]
    asked: Option<String>,
    /// Leave these moves out
    #[arg(long, value_name = "MOVES")]
    exclude: Option<String>,
    /// In place of lines, list each reply to the opponent's threat as holding, losing or unknown
    #[arg(long, alias = "defenses", conflicts_with_all = ["asked", "exclude", "depth", "threads"])]
    pub(super) defences: bool,
    /// With --defences: a reply holds if it leaves no VCF, rather than no VCT
    #[arg(long, requires = "defences")]
    vcf: bool,
    /// In place of lines, the 1 or 2 moves that bring the position nearest to --chance
    #[arg(long, value_name = "MOVES", value_parser = count::<usize>(2), conflicts_with_all = ["asked", "defences"])]
    balance: Option<usize>,
    /// With --balance: the win chance for the side to move [default: 50]
    #[arg(long, value_name = "PERCENT", requires = "balance")]
    chance: Option<u8>,
    /// In an opening's table, only the best so many fourth moves, each with more thought
    #[arg(long, value_name = "K", conflicts_with_all = ["asked", "exclude", "defences", "balance"])]
    fourths: Option<usize>,
    #[command(flatten)]
    book: BookOption,
    /// Keep the lines in the book, which is made if there is none
    #[arg(long, requires = "book", conflicts_with_all = ["defences", "balance", "opening_rule", "fourths", "jobs"])]
    remember: bool,
    /// Take a position from each line of this file, or of stdin for -
    #[arg(long, value_name = "FILE", conflicts_with_all = ["words", "black", "white", "red"])]
    pub(super) batch: Option<PathBuf>,
    /// With --batch: positions searched at once [default: 1]
    #[arg(long, requires = "batch", conflicts_with_all = ["words", "black", "white", "red"], value_parser = count::<usize>(256))]
    pub(super) jobs: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(
        flatten,
        next_help_heading = "The search [default: 3s, for a table 15s; Ctrl-C ends it early]"
    )]
    think: ThinkOptions,
    #[command(flatten)]
    pub(super) position: PositionOptions,
}

impl Analyze {
    pub(super) fn analyst(&self) -> anyhow::Result<Analyst> {
        self.think.effort(USUAL_TIME).limits()?;
        if let Some(path) = self.book.book.as_deref().filter(|_| self.remember) {
            Writer::open(path)?;
        }
        self.book.given_to(self.think.analyst()?)
    }

    fn lines(&self) -> usize {
        self.lines.unwrap_or(LinesRequest::default().lines)
    }

    fn question(&self, game: &Game) -> Question {
        let exclude = self.exclude.as_deref().unwrap_or_default().into();
        // A file's own opening rule does not turn a search for lines into a table.
        let is_files_rule =
            self.position.opening_rule.is_none() && self.batch.is_none() && self.position.path().is_some();
        let wants_lines = self.lines.is_some()
            || self.asked.is_some()
            || self.exclude.is_some()
            || self.remember
            || is_files_rule;
        if self.defences {
            Question::Defences(DefencesRequest { method: if self.vcf { Method::Vcf } else { Method::Vct } })
        } else if let Some(moves) = self.balance {
            let chance =
                self.chance.map_or(BalanceRequest::default().chance, |percent| f32::from(percent) / 100.0);
            Question::Balance(BalanceRequest { moves, chance, lines: self.lines(), exclude })
        } else if self.fourths.is_some() || (game.is_preparable() && !wants_lines) {
            Question::Opening(OpeningRequest { fourths: self.fourths })
        } else {
            Question::Lines(LinesRequest { lines: self.lines(), exclude, asked: self.asked.clone() })
        }
    }

    pub(super) fn answer(
        &self,
        analyst: &mut Analyst,
        subject: &Subject,
        observer: &mut dyn Observer,
    ) -> anyhow::Result<Answer> {
        let question = self.question(&subject.game);
        let is_table = matches!(question, Question::Opening(_));
        let effort = self.think.effort(if is_table { USUAL_TABLE_TIME } else { USUAL_TIME });
        let mut answer = analyst.ask(subject, &question, &effort, observer)?;
        if let Some(path) = self.book.book.as_deref().filter(|_| self.remember)
            && let Finding::Lines(found) = &answer.finding
        {
            change(path, |book| book.remember(&subject.game, &found.report, self.lines(), &found.excluded))?;
            answer.book =
                analyst.ask(subject, &Question::Book(BookRequest::default()), &effort, observer)?.book;
        }
        Ok(answer)
    }
}
