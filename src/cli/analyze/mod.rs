//! `stoneline analyze`

mod batch;
mod lines;
pub(super) mod opening;
mod race;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;
use serde_json::Value;

use super::book::show;
use super::diagram;
use super::options::{BookOption, ThinkOptions, count};
use super::output::{Usage, json_line, printable, say};
use super::position::{Given, PositionOptions};
use super::watch::Live;
use crate::analysis::{Analyst, BalanceRequest, DefencesRequest, LinesRequest, Observer, OpeningRequest};
use crate::api::results;
use crate::book::Writer;
use crate::game::{Game, Move, Spot};
use crate::renju::Method;

const DEFAULT_TIME: Duration = Duration::from_secs(3);
const DEFAULT_TABLE_TIME: Duration = Duration::from_secs(15);

/// Show a position's best lines, or its opening's table under --opening-rule
#[derive(Args)]
pub(super) struct Analyze {
    /// How many lines; mirror images count once
    #[arg(long, value_name = "K", default_value_t = 3, value_parser = count::<usize>(1000))]
    lines: usize,
    /// Also search this move, and compare it with the best
    #[arg(long = "move", value_name = "MOVE")]
    asked: Option<String>,
    /// Leave these moves out
    #[arg(long, value_name = "MOVES")]
    exclude: Option<String>,
    /// In place of lines, list each reply to the opponent's threat as holding, losing or unknown
    #[arg(long, alias = "defenses", conflicts_with_all = ["asked", "exclude"])]
    defences: bool,
    /// With --defences: a reply holds if it leaves no VCF, rather than no VCT
    #[arg(long, requires = "defences")]
    vcf: bool,
    /// In place of lines, the 1 or 2 moves that bring the position nearest to --chance
    #[arg(long, value_name = "MOVES", value_parser = count::<u8>(2), conflicts_with_all = ["asked", "defences"])]
    balance: Option<u8>,
    /// With --balance: the win chance for the side to move [default: 50]
    #[arg(long, value_name = "PERCENT", requires = "balance", value_parser = count::<u8>(99))]
    chance: Option<u8>,
    /// In an opening's table, only the best so many fourth moves, each with more thought
    #[arg(long, value_name = "K", requires = "opening_rule", value_parser = count::<usize>(1000))]
    fourths: Option<usize>,
    #[command(flatten)]
    book: BookOption,
    /// Keep the lines in the book, which is made if there is none
    #[arg(long, requires = "book", conflicts_with_all = ["exclude", "defences", "balance", "opening_rule", "jobs"])]
    remember: bool,
    /// Take a position from each line of this file, or of stdin for -
    #[arg(long, value_name = "FILE", conflicts_with_all = ["words", "black", "white", "red"])]
    batch: Option<PathBuf>,
    /// With --batch: positions searched at once [default: 1]
    #[arg(long, requires = "batch", value_parser = count::<usize>(256))]
    jobs: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(
        flatten,
        next_help_heading = "The search [default: 3s, for a table 15s; Ctrl-C ends it early]"
    )]
    think: ThinkOptions,
    #[command(flatten)]
    position: PositionOptions,
}

/// A result as text and as JSON, built side by side.
pub(super) struct Findings {
    pub text: Vec<String>,
    pub fields: Value,
}

impl Findings {
    pub fn about(Given { game, rule_assumed, notes }: &Given) -> Self {
        let mut text = vec![diagram::heading(game, *rule_assumed)];
        text.extend(notes.iter().map(|note| format!("Note: {note}.")));
        text.extend(results::opening_of(game).map(|opening| format!("Opening: {opening}")));
        if let Some(position) = game.renju() {
            let reason = |(point, _)| {
                Some(format!(
                    "Forbidden to black: {}, {}",
                    position.size().name(point),
                    position.foul_reason(point)?
                ))
            };
            text.extend(position.fouls().into_iter().filter_map(reason));
        }
        Self { text, fields: results::about(game, *rule_assumed, notes) }
    }
}

impl Analyze {
    pub fn run(self) -> anyhow::Result<()> {
        if let Some(path) = &self.batch {
            return self.run_batch(path);
        }
        let given = self.position.given()?;
        let game = &given.game;
        let mut analyst = self.analyst()?;
        let mut findings = Findings::about(&given);
        self.lines_request(game)?;
        // Only defences mark the board, so it can else be shown during the search.
        if !self.json && !self.defences {
            say!("{}\n{}", diagram::draw(game, &[]), std::mem::take(&mut findings.text).join("\n"))?;
        }
        let marks = self.find(
            game,
            &mut analyst,
            &mut Live::new(|report| lines::lines_text(game, report))?,
            &mut findings,
        )?;
        if self.json {
            return say!("{}", json_line(&findings.fields)?);
        }
        if self.defences {
            say!("{}", diagram::draw(game, &marks))?;
        }
        say!("{}", printable(&findings.text.join("\n")))
    }

    fn analyst(&self) -> anyhow::Result<Analyst> {
        if let Some(path) = self.book.book.as_deref().filter(|_| self.remember) {
            Writer::open(path)?;
        }
        let mut analyst = self.book.given_to(self.think.analyst()?)?;
        analyst.get_ready_for(self.think.limits(DEFAULT_TIME));
        Ok(analyst)
    }

    /// Returns the marks for the board.
    fn find(
        &self,
        game: &Game,
        analyst: &mut Analyst,
        observer: &mut dyn Observer,
        findings: &mut Findings,
    ) -> anyhow::Result<Vec<(Spot, char)>> {
        if let Some(ending) = game.ending() {
            findings.text.push(format!("The game is over: {ending}."));
            return Ok(Vec::new());
        }
        if game.setup().is_dosa() {
            ensure!(!self.vcf, Usage("--vcf is for renju".into()));
            race::explain(analyst, game, findings);
        }
        let limits = self.think.proof_limits(DEFAULT_TIME);
        if self.defences && game.setup().is_dosa() {
            race::add_defences(analyst, game, limits, observer, findings)?;
        } else if self.defences {
            let request = DefencesRequest::new(if self.vcf { Method::Vcf } else { Method::Vct }, limits);
            let defences = analyst.defences(game, &request, observer)?;
            results::join(&mut findings.fields, results::defences(game, &defences));
            return Ok(lines::add_defences(game, request.method, &defences, findings));
        } else if let Some(moves) = self.balance {
            let percent = self.chance.unwrap_or(50);
            let request = BalanceRequest {
                limits: self.think.limits(DEFAULT_TIME),
                two_moves: moves == 2,
                chance: f32::from(percent) / 100.0,
                ways: self.lines,
                exclude: self.excluded(game)?,
            };
            let ways = analyst.balance(game, &request, observer)?;
            findings.text.extend(opening::balance_text(game, percent, &ways));
            results::join(&mut findings.fields, results::balance(game, &ways));
        } else if game.is_preparable() && self.asked.is_none() && self.exclude.is_none() {
            let request =
                OpeningRequest { limits: self.think.limits(DEFAULT_TABLE_TIME), fourths: self.fourths };
            let preparation = analyst.prepare(game, &request, observer)?;
            findings.text.extend(opening::text(game, &preparation));
            results::join(&mut findings.fields, results::preparation(game, &preparation));
        } else {
            self.find_lines(game, analyst, observer, findings)?;
        }
        if let Some(page) = analyst.page(game)?.filter(|_| !game.setup().is_dosa()) {
            findings.text.extend(show::text(game, &page));
            let choice = page.choice(game, |_| true, true);
            findings
                .text
                .extend(choice.map(|known| format!("The move from the book: {}", game.name(known.turn))));
            findings.fields["book"] = results::page(game, &page);
        }
        Ok(Vec::new())
    }

    fn find_lines(
        &self,
        game: &Game,
        analyst: &mut Analyst,
        observer: &mut dyn Observer,
        findings: &mut Findings,
    ) -> anyhow::Result<()> {
        let request = self.lines_request(game)?;
        let found = analyst.lines(game, &request, observer)?;
        lines::add_lines(game, &found, request.asked, findings);
        results::join(&mut findings.fields, results::lines(game, &found, request.asked, None));
        match self.book.book.as_deref().filter(|_| self.remember) {
            Some(path) => {
                Writer::open(path)?.write(|shelf| shelf.remember(game, &found.report, self.lines, false))
            }
            None => Ok(()),
        }
    }

    fn excluded(&self, game: &Game) -> anyhow::Result<Vec<Move>> {
        game.parse_moves(self.exclude.as_deref().unwrap_or("")).context("--exclude")
    }

    fn lines_request(&self, game: &Game) -> anyhow::Result<LinesRequest> {
        let mut request = LinesRequest::new(self.think.limits(DEFAULT_TIME).lines(self.lines));
        request.exclude = self.excluded(game)?;
        let asked = self.asked.as_deref().filter(|_| game.ending().is_none());
        request.asked = asked.map(|text| game.parse_legal_move(text).context("--move")).transpose()?;
        Ok(request)
    }
}
