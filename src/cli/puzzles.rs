//! `stoneline puzzles`

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::{Args, ValueEnum};

use super::games::{Chosen, Selection};
use super::language::{Language, either, sentence};
use super::options::{BoardOptions, count};
use super::output::{Usage, progress_bar, stream, warn};
use crate::analysis::{Analyst, Puzzle, PuzzleKind, PuzzleRequest, Silent};
use crate::game::{Game, Setup, Side};
use crate::renju::Method;
use crate::store::{GameFile, Kind, Output};
use crate::text::one_line;
use crate::web::worksheet::{Problem, Worksheet};

const MAX_MOVES: usize = 16;
/// After this many numbers in a row with no new puzzle, there are taken to be no more.
const PATIENCE: usize = 500;
const MEMORY: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum KindName {
    /// Win in so many moves; in renju, by VCF or by VCT
    Win,
    /// Win by fours
    Vcf,
    /// Win by threats, where fours alone do not
    Vct,
    /// Only one move stops the opponent's win
    Hold,
}

/// Make puzzles whose first move is proved to be the only one, as a table and as a page to print
#[derive(Args)]
pub(super) struct Puzzles {
    /// How many [default: 12, or all that the records give]
    #[arg(long, value_parser = count::<usize>(100_000))]
    count: Option<usize>,
    /// What they ask; several kinds take turns
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',', default_value = "win")]
    kind: Vec<KindName>,
    /// The moves of the win, such as 3 or 2-4 [default: 2-3 in DOSA and 2-6 in renju; from 1 to hold]
    #[arg(long, value_name = "MOVES", value_parser = lengths)]
    moves: Option<RangeInclusive<usize>>,
    /// The same seed gives the same puzzles
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Take the wins that were missed in these records or match folders
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Only those that this player missed
    #[arg(long, value_name = "NAME", requires = "from")]
    player: Option<String>,
    /// Write the table, which `solve --batch` reads, here [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a page to print, with the answers apart
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The language of a DOSA page [default: the locale's]
    #[arg(long, value_enum, ignore_case = true)]
    language: Option<Language>,
    #[command(flatten)]
    board: BoardOptions,
}

fn lengths(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    let range = least.trim().parse().ok().zip(most.trim().parse().ok()).map(|(least, most)| least..=most);
    let is_sound =
        |range: &RangeInclusive<usize>| *range.start() >= 1 && *range.end() <= MAX_MOVES && !range.is_empty();
    range.filter(is_sound).ok_or(format!("write a number or a range from 1 to {MAX_MOVES}, such as 3 or 2-4"))
}

/// The puzzles so far, each with where it comes from.
#[derive(Default)]
struct Collection {
    puzzles: Vec<(Puzzle, String)>,
    positions: HashSet<[String; 2]>,
}

impl Collection {
    /// Whether it is new.
    fn add(&mut self, puzzle: Puzzle, source: String) -> bool {
        let is_new = self.positions.insert(Side::BOTH.map(|side| cells(&puzzle.game, side)));
        self.puzzles.extend(is_new.then_some((puzzle, source)));
        is_new
    }
}

/// In DOSA in the order of their numbers.
fn cells(game: &Game, side: Side) -> String {
    let mut stones = game.stones();
    stones.retain(|stone| stone.side == side);
    stones.sort_by_key(|stone| (stone.number, stone.spot));
    stones.iter().map(|stone| game.spot_name(stone.spot)).collect::<Vec<_>>().join(" ")
}

impl Puzzles {
    pub fn run(self) -> anyhow::Result<()> {
        let output = |path: &Option<PathBuf>| {
            path.as_deref()
                .map(|path| Output::new(path, Kind::Derived, self.from.iter().map(PathBuf::as_path)))
                .transpose()
        };
        let out = output(&self.out)?;
        let html = output(&self.html)?;
        out.iter().zip(&html).try_for_each(|(out, html)| out.ensure_apart(html))?;
        let mut analyst = Analyst::new();
        analyst.set_memory(MEMORY);
        let mut puzzles =
            if self.from.is_empty() { self.made(&mut analyst) } else { self.missed(&mut analyst) }?.puzzles;
        puzzles.truncate(self.count.unwrap_or(usize::MAX));
        puzzles.sort_by_key(|(puzzle, _)| (puzzle.grade, puzzle.moves));
        let setup = puzzles.first().context("these games give no such puzzle")?.0.game.setup();
        ensure!(
            puzzles.iter().all(|(puzzle, _)| puzzle.game.setup().is_dosa() == setup.is_dosa()),
            "one table cannot hold both games"
        );

        if let Some(html) = html {
            let language = if setup.is_dosa() {
                self.language.unwrap_or_else(Language::of_locale)
            } else {
                Language::English
            };
            html.write(worksheet(&puzzles, setup, language).page()?.as_bytes())?;
        }
        let table = table(&puzzles, setup);
        match out {
            Some(out) => out.write((table + "\n").as_bytes()),
            None => stream(&table),
        }
    }

    fn requests(&self, setup: &Setup) -> Result<Vec<PuzzleRequest>, Usage> {
        let kinds = self.kind.iter().flat_map(|name| match name {
            KindName::Win if setup.is_dosa() => vec![PuzzleKind::Line],
            KindName::Win => vec![PuzzleKind::Five(Method::Vcf), PuzzleKind::Five(Method::Vct)],
            KindName::Vcf => vec![PuzzleKind::Five(Method::Vcf)],
            KindName::Vct => vec![PuzzleKind::Five(Method::Vct)],
            KindName::Hold => vec![PuzzleKind::Hold],
        });
        let request = |kind: PuzzleKind| {
            let usual = match kind {
                _ if !self.from.is_empty() => 1..=MAX_MOVES,
                PuzzleKind::Line => 2..=3,
                PuzzleKind::Hold if setup.is_dosa() => 1..=2,
                PuzzleKind::Hold => 1..=6,
                PuzzleKind::Five(_) => 2..=6,
            };
            let moves = self.moves.clone().unwrap_or(usual);
            if matches!(kind, PuzzleKind::Five(_)) && *moves.end() < 2 {
                return Err(Usage("a VCF or a VCT puzzle has at least 2 moves".into()));
            }
            Ok(PuzzleRequest { seed: self.seed, ..PuzzleRequest::new(kind, moves) })
        };
        kinds.map(request).collect()
    }

    fn made(&self, analyst: &mut Analyst) -> anyhow::Result<Collection> {
        let setup = self.board.setup()?;
        ensure!(
            setup.is_dosa() || self.language != Some(Language::Turkish),
            Usage("only DOSA has Turkish texts: add --game dosa".into())
        );
        let requests = self.requests(&setup)?;
        let wanted = self.count.unwrap_or(12);
        let bar = progress_bar(0, wanted as u64);
        let mut collection = Collection::default();
        let mut numbers = 0..;
        for request in requests.iter().cycle().take(wanted) {
            let mut is_found = false;
            for number in numbers.by_ref().take(PATIENCE) {
                let puzzle = analyst.puzzle(&setup, request, number, &mut Silent)?;
                is_found = puzzle.is_some_and(|puzzle| collection.add(puzzle, format!("seed {}", self.seed)));
                if is_found {
                    break;
                }
            }
            let found = collection.puzzles.len();
            ensure!(
                is_found,
                "only {found} such puzzles were found; ask for fewer, for other --moves, or for another --size"
            );
            bar.inc(1);
        }
        Ok(collection)
    }

    fn is_player(&self, name: &str) -> bool {
        self.player.as_ref().is_none_or(|player| player.to_lowercase() == name.to_lowercase())
    }

    /// One broken game spares the others.
    fn missed(&self, analyst: &mut Analyst) -> anyhow::Result<Collection> {
        let options = self.board.read_options(None);
        let mut collection = Collection::default();
        let mut has_played = false;
        let bar = progress_bar(0, self.from.len() as u64);
        for path in bar.wrap_iter(self.from.iter()) {
            let file = GameFile::open(path, &options)?;
            for game in Selection::of(None).games(&file) {
                if self.count.is_some_and(|count| collection.puzzles.len() >= count) {
                    return Ok(collection);
                }
                let added = game.and_then(|game| self.add_missed(analyst, path, &game, &mut collection));
                match added {
                    Ok(is_theirs) => has_played |= is_theirs,
                    Err(error) if error.is::<Usage>() => return Err(error),
                    Err(error) => bar.suspend(|| warn(&format!("left out: {error:#}"))),
                }
            }
        }
        if let Some(player) = self.player.as_ref().filter(|_| !has_played) {
            bail!("no game has a player called {player:?}");
        }
        Ok(collection)
    }

    /// Whether the player has a part in `game`.
    fn add_missed(
        &self,
        analyst: &mut Analyst,
        path: &Path,
        game: &Chosen,
        collection: &mut Collection,
    ) -> anyhow::Result<bool> {
        let record = &game.record;
        if !record.players.0.iter().any(|name| self.is_player(name)) {
            return Ok(false);
        }
        let name = format!(
            "{}, game {}",
            path.file_name().unwrap_or(path.as_os_str()).to_string_lossy(),
            game.number
        );
        if record.rule_assumed && game.number == 1 {
            warn(&format!("{name} names no rule, so {} is assumed", record.setup.title()));
        }
        let requests = self.requests(&record.setup)?;
        for (number, puzzle) in
            analyst.missed_puzzles(record, &requests, &mut Silent).context(name.clone())?
        {
            if self.is_player(&record.players[puzzle.game.to_move()]) {
                collection.add(puzzle, format!("{name}, move {number}"));
            }
        }
        Ok(true)
    }
}

fn table(puzzles: &[(Puzzle, String)], setup: &Setup) -> String {
    let board = if setup.is_dosa() { "position" } else { "rule\tsize" };
    let header = format!(
        "id\tkind\tmoves\tgrade\tattacker\t{}\twhite\t{board}\tsolution\tsource",
        setup.side_name(Side::First)
    );
    let row = |((Puzzle { game, kind, moves, solution, grade, .. }, source), number): (
        &(Puzzle, String),
        usize,
    )| {
        let [first, second] = Side::BOTH.map(|side| cells(game, side));
        let board = game
            .setup()
            .rule_and_size()
            .map(|(rule, size)| format!("{rule}\t{size}"))
            .or(game.notation())
            .unwrap_or_default();
        let solution = game.names(solution).join(" ");
        // With a word in front, a spreadsheet takes no file's name for a formula.
        let source = format!("from {}", one_line(source).replace('"', "'"));
        let to_move = game.mover_name();
        format!(
            "{kind}-{number:04}\t{kind}\t{moves}\t{grade}\t{to_move}\t{first}\t{second}\t{board}\t{solution}\t{source}"
        )
    };
    std::iter::once(header).chain(puzzles.iter().zip(1..).map(row)).collect::<Vec<_>>().join("\n")
}

fn problem(puzzle: &Puzzle, language: Language) -> Problem<'_> {
    let game = &puzzle.game;
    let side = sentence(language.side(game, game.to_move()));
    let moves = language.moves(puzzle.moves);
    let task = match puzzle.kind {
        PuzzleKind::Line => {
            either!(language, "{side} to move wins in {moves}.", "{side} oynar ve {moves}de kazanır.")
        }
        PuzzleKind::Five(method) => format!("{side} to move: {method} in {moves}."),
        PuzzleKind::Hold => either!(
            language,
            "{side} to move: only one move holds.",
            "{side} oynar: yalnızca bir hamle kurtarır."
        ),
    };
    let first = language.turn(game, puzzle.solution[0]);
    let rest = game.names(&puzzle.solution[1..]).join(" ");
    let threat = game.names(&puzzle.threat).join(" ");
    let answer = match (rest.is_empty(), threat.is_empty()) {
        (false, _) => {
            either!(language, "{first}, then for example {rest}", "{first}, ardından örneğin {rest}")
        }
        (true, false) => either!(language, "{first}. The threat was {threat}", "{first}. Tehdit: {threat}"),
        (true, true) => first,
    };
    Problem { game, task: format!("{task} {}", "★".repeat(puzzle.grade.into())), answer }
}

fn worksheet<'a>(puzzles: &'a [(Puzzle, String)], setup: &Setup, language: Language) -> Worksheet<'a> {
    let game = setup.title();
    let instructions = match setup.is_dosa() {
        true => either!(
            language,
            "Gather all your stones in one row or column. A stone moves exactly as far as its number, straight or with one turn. Find the first move.",
            "Bütün taşlarını bir satırda ya da bir sütunda topla. Her taş, düz ya da bir kez dönerek, tam numarası kadar gider. İlk hamleyi bul."
        ),
        false => "Find the first move. A win is counted up to the move that cannot be answered. A cross marks a point forbidden to black.".into(),
    };
    Worksheet {
        language: if language == Language::Turkish { "tr" } else { "en" },
        title: either!(language, "Puzzles: {game}", "Bulmacalar: {game}"),
        answers_title: either!(language, "Answers", "Yanıtlar"),
        problems: puzzles.iter().map(|(puzzle, _)| problem(puzzle, language)).collect(),
        instructions,
    }
}
