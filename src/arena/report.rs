//! report.html, made from a folder's journal at any time.

use std::path::Path;

use serde::Serialize;

use super::journal::Snapshot;
use super::plan::Plan;
use super::statistics::elo;
use super::summary::{Summary, rate};
use super::tally::Tally;
use crate::game::{Cause, Game, ResultCode};
use crate::record::journal::Entry;
use crate::store::Draft;
use crate::store::match_files::REPORT;
use crate::web;

/// The graph of ratings over time has from half this many points to this many.
const GRAPH_POINTS: usize = 128;
/// More lines than this could not be told apart.
const MAX_GRAPHED: usize = 6;
/// The page parses only the chunk of the game that it shows.
const GAMES_PER_CHUNK: usize = 500;

/// What the page filters a game by: its number, engines, result and cause.
#[derive(Serialize)]
struct Row(u64, [u8; 2], ResultCode, Cause);

/// The same figures as the summary's, as they were after each number of games.
struct Graph {
    points: Vec<(u64, Vec<[Option<i32>; 3]>)>,
    stride: u64,
}

impl Graph {
    fn add(&mut self, plan: &Plan, tally: &Tally) {
        let rounded =
            |figures: [Option<f64>; 3]| figures.map(|figure| figure.map(|figure| figure.round() as i32));
        let figures = match plan.engines.len() {
            2 => {
                let showing = &tally.showings[0][1];
                let [low, high] = showing.pairs.interval().map_or([None; 2], |interval| interval.map(elo));
                vec![rounded([showing.total.score().and_then(elo), low, high])]
            }
            ..=MAX_GRAPHED => {
                let with_bounds = |rating: &super::ratings::Rating| {
                    let interval = rating.interval();
                    rounded([Some(rating.elo), interval.map(|[low, _]| low), interval.map(|[_, high]| high)])
                };
                rate(plan, tally).iter().map(with_bounds).collect()
            }
            _ => return,
        };
        self.points.push((tally.games, figures));
    }

    fn follow(&mut self, plan: &Plan, tally: &Tally) {
        if tally.games.is_multiple_of(self.stride) {
            self.add(plan, tally);
        }
        if self.points.len() == GRAPH_POINTS {
            self.stride *= 2;
            self.points.retain(|(games, _)| games.is_multiple_of(self.stride));
        }
    }
}

/// Writes the report of the games that `folder` has now, and returns their summary.
pub(crate) fn write(folder: &Path, plan: &Plan, is_running: bool) -> anyhow::Result<Summary> {
    plan.anchor_place()?;
    let mut tally = Tally::new(plan);
    let mut graph = Graph { points: Vec::new(), stride: 2 };
    let mut rows = Vec::new();
    let games = Snapshot::read(folder, &plan.schedule(), |entry, _| {
        tally.add(entry);
        graph.follow(plan, &tally);
        rows.push(Row(entry.number, entry.engines.0.map(|engine| engine as u8), entry.result, entry.cause));
    })?;
    if !tally.games.is_multiple_of(graph.stride) {
        graph.add(plan, &tally);
    }
    rows.sort_unstable_by_key(|row| row.0);
    let summary = Summary::new(plan, &tally, &games, is_running);

    let mut page = Draft::new(&folder.join(REPORT))?;
    page.add(web::MATCH_PAGE.opening().as_bytes())?;
    page.add(web::data_block("data", &head(plan, &summary, &graph)?)?.as_bytes())?;
    page.add(web::data_block("rows", &rows)?.as_bytes())?;
    for (at, chunk) in rows.chunks(GAMES_PER_CHUNK).enumerate() {
        let details =
            chunk.iter().map(|row| games.get(row.0).map(details)).collect::<anyhow::Result<Vec<_>>>()?;
        page.add(web::data_block(&format!("chunk-{at}"), &details)?.as_bytes())?;
        // The page is of use from here on, while the browser still reads the other games.
        if at == 0 {
            page.add(web::MATCH_PAGE.script().as_bytes())?;
        }
    }
    if rows.is_empty() {
        page.add(web::MATCH_PAGE.script().as_bytes())?;
    }
    page.commit()?;
    Ok(summary)
}

fn head<'a>(plan: &'a Plan, summary: &'a Summary, graph: &'a Graph) -> anyhow::Result<impl Serialize + 'a> {
    #[derive(Serialize)]
    struct Head<'a> {
        summary: &'a Summary,
        /// Without its openings, which can be many.
        settings: Plan,
        opening_count: usize,
        /// JavaScript's numbers cannot hold every seed.
        seed: String,
        board: web::Board,
        graph: &'a [(u64, Vec<[Option<i32>; 3]>)],
        games_per_chunk: usize,
    }
    Ok(Head {
        summary,
        settings: Plan { opening_moves: Vec::new(), ..plan.clone() },
        opening_count: plan.opening_moves.len(),
        seed: plan.seed.to_string(),
        board: web::board(&Game::new(plan.setup())?),
        graph: &graph.points,
        games_per_chunk: GAMES_PER_CHUNK,
    })
}

/// A list, not an object, and texts for the numbers: names and nulls would be most of a large report.
fn details(entry: Entry) -> impl Serialize {
    let setup = entry.board.setup(None);
    let first = setup.first_side() as usize;
    let start =
        setup.arrangement().and_then(|_| Game::new(setup.clone()).ok()).map(|game| web::stones(&game));
    let times: Vec<String> = entry.times.iter().map(u32::to_string).collect();
    let scores: Vec<String> =
        entry.scores.iter().map(|score| score.map(|score| score.to_string()).unwrap_or_default()).collect();
    (
        entry.opening,
        first,
        entry.moves.join(" "),
        times.join(" "),
        scores.join(" "),
        entry.detail,
        entry.last_lines,
        start,
    )
}
