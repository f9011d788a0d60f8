//! `stoneline puzzles`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::{ArgGroup, Args};

use super::filter::Filter;
use super::games::{Chosen, Failures, Selection};
use super::language::{Language, sentence};
use super::options::{BoardOptions, count};
use super::output::{Usage, json_line, printable, progress_bar, stream, stream_bytes, warn};
use super::watch::Steps;
use crate::analysis::{
    Analyst, Answer, Difficulty, Finding, MadePuzzle, PuzzleKind, PuzzleRequest, PuzzleSet, PuzzleTable,
    Subject,
};
use crate::game::{BoardSize, GameKind, Setup, Side, spaced};
use crate::record::{Collection, Format};
use crate::renju::Rule;
use crate::store::{Kind, Output, Sources};
use crate::web::worksheet::{Problem, Worksheet};

const USUAL_COUNT: usize = 12;

/// Make puzzles with one proved solution, as a table, as a page to print and as SGF
#[derive(Args)]
#[command(group(ArgGroup::new("worded").args(["html", "sgf"]).multiple(true)))]
pub(super) struct Puzzles {
    /// How many [default: 12, or all that the records give]
    #[arg(long, value_parser = count::<usize>(100_000))]
    count: Option<usize>,
    /// win (in renju, vcf and vct by turns), vcf, vct, hold or fouls; several kinds take turns
    #[arg(long, value_delimiter = ',', default_value = "win")]
    kind: Vec<PuzzleKind>,
    /// The moves of the win or the forbidden points, such as 3 or 2-4 [default: 2-6 in renju, and 1-4 fouls; in DOSA 2-3, and 2 to hold]
    #[arg(long, value_name = "MOVES", value_parser = lengths)]
    moves: Option<RangeInclusive<usize>>,
    /// easy, medium or hard: lengths that suit each kind, in place of --moves
    #[arg(long, conflicts_with = "moves")]
    difficulty: Option<Difficulty>,
    /// The same seed gives the same puzzles
    #[arg(long, default_value_t = PuzzleRequest::default().seed)]
    seed: u64,
    /// Take the wins that were missed in these records, match folders or folders of records
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Write the table, which `solve --batch` reads, here [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print each puzzle as a line of JSON, in place of the table
    #[arg(long)]
    json: bool,
    /// Write a page to print, with the answers apart
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the puzzles as SGF, each with its solution as the main line
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// The language of the page, and of the tasks in the SGF [default: the locale's]
    #[arg(long, value_enum, ignore_case = true, requires = "worded")]
    language: Option<Language>,
    /// renju, which stands for gomoku too, or dosa [default: renju]
    #[arg(long)]
    game: Option<GameKind>,
    /// renju, freestyle or exact [default: renju]
    #[arg(long)]
    rule: Option<Rule>,
    /// Such as 15 or 20x15 [default: 15, in DOSA 12]
    #[arg(long)]
    size: Option<BoardSize>,
    #[command(flatten, next_help_heading = "The games of --from, and whose misses are taken")]
    filter: Filter,
}

fn lengths(text: &str) -> Result<RangeInclusive<usize>, String> {
    const MOST: usize = PuzzleRequest::MAX_MOVES;
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    match (least.trim().parse(), most.trim().parse()) {
        (Ok(least @ 1..), Ok(most @ ..=MOST)) if least <= most => Ok(least..=most),
        _ => Err(format!("write a number or a range from 1 to {MOST}, such as 3 or 2-4")),
    }
}

impl Puzzles {
    pub fn run(self) -> anyhow::Result<()> {
        ensure!(
            !self.from.is_empty() || !self.filter.is_given(),
            Usage("games are chosen only with --from".into())
        );
        let sources = Sources::find(&self.from, &self.board().read_options(None))?;
        let inputs = || sources.paths.iter().map(PathBuf::as_path);
        let output = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| Output::new(path, Kind::Derived, inputs())).transpose()
        };
        let out = output(&self.out)?;
        let html = output(&self.html)?;
        let sgf = output(&self.sgf)?;
        for pair in [(&out, &html), (&out, &sgf), (&html, &sgf)] {
            if let (Some(one), Some(other)) = pair {
                one.ensure_apart(other)?;
            }
        }
        let (puzzles, failures) =
            if self.from.is_empty() { (self.made()?, Failures::default()) } else { self.missed(&sources)? };
        let setup = puzzles.first().context("these games give no such puzzle")?.puzzle.game.setup();

        let language = self.language.unwrap_or_else(Language::of_locale);
        if let Some(sgf) = sgf {
            sgf.write(&as_sgf(&puzzles, language)?)?;
        }
        if let Some(html) = html {
            html.write(worksheet(&puzzles, setup, language).page()?.as_bytes())?;
        }
        let table = PuzzleTable::write(&puzzles);
        match out {
            Some(out) => out.write(table.as_bytes())?,
            None if self.json => {}
            None => stream_bytes(table.as_bytes())?,
        }
        if self.json {
            for made in puzzles {
                stream(&json_line(&self.answer(made)?)?)?;
            }
        }
        failures.ensure_none()
    }

    fn board(&self) -> BoardOptions {
        BoardOptions { game: self.game, rule: self.rule, size: self.size, ..BoardOptions::default() }
    }

    fn requests(&self) -> Vec<PuzzleRequest> {
        let request = |&kind: &PuzzleKind| PuzzleRequest {
            kind,
            difficulty: self.difficulty,
            least_moves: self.moves.as_ref().map(|moves| *moves.start()),
            most_moves: self.moves.as_ref().map(|moves| *moves.end()),
            seed: self.seed,
        };
        self.kind.iter().map(request).collect()
    }

    /// As `serve` gives it: with the board that was asked for, or for a missed puzzle with its own.
    fn answer(&self, made: MadePuzzle) -> anyhow::Result<Answer> {
        let subject = if self.from.is_empty() {
            Subject::parse("", &self.board().spec())?
        } else {
            Subject::of_game(made.puzzle.game.clone())
        };
        Ok(Answer::new(&subject, Finding::Puzzle { puzzle: Box::new(made) }, None))
    }

    fn made(&self) -> anyhow::Result<Vec<MadePuzzle>> {
        let setup = self.board().setup()?;
        let count = self.count.unwrap_or(USUAL_COUNT);
        let mut steps = Steps(progress_bar(0, count as u64));
        Ok(Analyst::new().puzzles(&setup, &self.requests(), count, &mut steps)?)
    }

    fn missed(&self, sources: &Sources) -> anyhow::Result<(Vec<MadePuzzle>, Failures)> {
        let analyst = Analyst::new();
        let mut set = PuzzleSet::new(self.count.unwrap_or(usize::MAX));
        let mut has_played = false;
        let failures =
            Selection::of(None).for_each(sources, &self.board().read_options(None), |path, game| {
                has_played |= game.record.players.0.iter().any(|player| self.filter.wants(player));
                if set.is_full() || !self.filter.passes(&game.record) {
                    return Ok(());
                }
                self.add_missed(&analyst, path, &game, &mut set)
            })?;
        if let Some(player) = self.filter.name().filter(|_| !has_played) {
            bail!("no game has a player called {player:?}");
        }
        Ok((set.into_sorted(), failures))
    }

    fn add_missed(
        &self,
        analyst: &Analyst,
        path: &Path,
        game: &Chosen,
        set: &mut PuzzleSet,
    ) -> anyhow::Result<()> {
        let record = &game.record;
        let mut sides = Side::BOTH.to_vec();
        sides.retain(|&side| self.filter.wants(&record.players[side]));
        let file = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let name = format!("{file}, game {}", game.number);
        if record.rule_assumed && game.number == 1 {
            warn(&format!("{name} names no rule, so {} is assumed", record.setup.title()));
        }
        let mut steps = Steps(progress_bar(0, 1).with_message(printable(&name)));
        Ok(analyst.add_missed_puzzles(set, record, &name, &sides, &self.requests(), &mut steps)?)
    }
}

/// With the grade as stars.
fn task(made: &MadePuzzle, language: Language) -> String {
    let game = &made.puzzle.game;
    let side = sentence(&language.side(game, game.to_move()));
    let moves = language.moves(made.moves);
    let wins_by = |method: &str| {
        language.fill("sheet.wins-by", &[("side", &side), ("method", &method), ("moves", &moves)])
    };
    let task = match made.puzzle.kind {
        PuzzleKind::Win => language.fill("sheet.wins", &[("side", &side), ("moves", &moves)]),
        PuzzleKind::Vcf => wins_by("VCF"),
        PuzzleKind::Vct => wins_by("VCT"),
        PuzzleKind::Hold => language.fill("sheet.holds", &[("side", &side)]),
        PuzzleKind::Fouls => language.fill("sheet.fouls", &[("count", &made.moves)]),
    };
    format!("{task} {}", "★".repeat(made.grade.into()))
}

fn as_sgf(puzzles: &[MadePuzzle], language: Language) -> anyhow::Result<Vec<u8>> {
    let mut collection = Collection::new(Format::Sgf, None);
    let mut bytes = Vec::new();
    for (made, number) in puzzles.iter().zip(1..) {
        let mut record = made.record(&task(made, language));
        record.event.title = made.id(number);
        bytes.extend(collection.add(record)?);
    }
    bytes.extend(collection.finish()?.bytes);
    Ok(bytes)
}

fn problem(made: &MadePuzzle, language: Language) -> Problem<'_> {
    let game = &made.puzzle.game;
    let asks_for_fouls = made.puzzle.kind == PuzzleKind::Fouls;
    let first = language.describe_move(game, made.solution[0].value);
    let rest = spaced(&made.solution[1..]);
    let threat = spaced(&made.threat);
    let answer = match (rest.is_empty(), threat.is_empty()) {
        _ if asks_for_fouls => spaced(&made.solution),
        (false, _) => language.fill("sheet.then", &[("move", &first), ("line", &rest)]),
        (true, false) => language.fill("sheet.threat", &[("move", &first), ("line", &threat)]),
        (true, true) => first,
    };
    Problem { game, task: task(made, language), answer, shows_fouls: !asks_for_fouls }
}

fn worksheet<'a>(puzzles: &'a [MadePuzzle], setup: &Setup, language: Language) -> Worksheet<'a> {
    let game = setup.title();
    let find = language.text("sheet.find");
    let is_fouls = |made: &MadePuzzle| made.puzzle.kind == PuzzleKind::Fouls;
    let mut instructions = Vec::new();
    if setup.is_dosa() {
        instructions.extend([language.text("about.dosa"), find]);
    } else if !puzzles.iter().all(is_fouls) {
        instructions.extend([find, language.text("sheet.renju")]);
    }
    if puzzles.iter().any(is_fouls) {
        instructions.push(language.text("sheet.foul-rule"));
    }
    Worksheet {
        language: language.code(),
        title: language.fill("sheet.title", &[("game", &game)]),
        answers_title: language.text("sheet.answers").into(),
        problems: puzzles.iter().map(|made| problem(made, language)).collect(),
        instructions: instructions.join(" "),
    }
}
