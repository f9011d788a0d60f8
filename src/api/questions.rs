//! The requests that ask about a position or a game.

use std::time::Duration;

use anyhow::{Context, bail};
use serde_json::{Value, json};

use super::fields::Fields;
use super::{Reporter, position, results};
use crate::analysis::{
    Analyst, BalanceRequest, ChoiceRequest, DefencesRequest, Finding, LinesRequest, OpeningRequest,
    ProofRequest, PuzzleKind, PuzzleRequest, Reason, ReviewRequest, WinRequest,
};
use crate::engine::{Level, Limits, MAX_THREADS};
use crate::game::{Action, Ending, Game, Move, ResultCode};
use crate::record::GameRecord;
use crate::renju::{Answer, Method};

const OPS: &str = "about, position, lines, move, hint, defences, solve, balance, opening, book, review, puzzle, read, write or cancel";
const DEFAULT_TIME: Duration = Duration::from_secs(1);
const LONGEST_MILLISECONDS: u64 = 24 * 24 * 3600 * 1000;
/// After so many tries, a kind of puzzle is taken not to exist on that board.
const PUZZLE_TRIES: u64 = 2000;

/// One request's parts.
struct Question<'a, 'b> {
    fields: &'a mut Fields,
    analyst: &'a mut Analyst,
    observer: &'a mut Reporter<'b>,
    record: GameRecord,
    game: Game,
    limits: Limits,
}

pub(super) fn answer(
    op: &str,
    fields: &mut Fields,
    analyst: &mut Analyst,
    observer: &mut Reporter,
) -> anyhow::Result<Value> {
    let ask: fn(&mut Question) -> anyhow::Result<Value> = match op {
        "position" => |asked| asked.fields.finish().map(|()| position::describe(&asked.game, json!({}))),
        "book" => book,
        "lines" => lines,
        "move" => choose,
        "hint" => hint,
        "defences" | "defenses" => defences,
        "solve" => solve,
        "balance" => balance,
        "opening" => opening,
        "review" => review,
        "puzzle" => puzzle,
        _ => bail!("unknown op {:?}: use {OPS}", crate::text::excerpt(op, 40)),
    };
    let record = position::line(fields)?;
    let (game, mut result) = position::game(&record)?;
    let limits = if matches!(op, "position" | "book") { Limits::default() } else { limits(fields, analyst)? };
    observer.game = Some(game.clone()).filter(|_| op != "review");
    results::join(&mut result, ask(&mut Question { fields, analyst, observer, record, game, limits })?);
    Ok(result)
}

/// Also readies `analyst` for them.
fn limits(fields: &mut Fields, analyst: &mut Analyst) -> anyhow::Result<Limits> {
    let time = fields.number("time_ms", 1..=LONGEST_MILLISECONDS)?.map(Duration::from_millis);
    let nodes = fields.number("nodes", 1..=1 << 53)?;
    let depth = fields.number("depth", 1..=120)?.map(|depth| depth as u32);
    let time = time.or((nodes.is_none() && depth.is_none()).then_some(DEFAULT_TIME));
    let limits = Limits { time, nodes, depth, ..Limits::default() };
    analyst.set_threads(fields.number("threads", 1..=MAX_THREADS as u64)?.unwrap_or(1) as usize);
    analyst.get_ready_for(limits);
    Ok(limits)
}

impl Question<'_, '_> {
    fn excluded(&mut self) -> anyhow::Result<Vec<Move>> {
        self.game.parse_moves(&self.fields.text("exclude")?.unwrap_or_default()).context("exclude")
    }

    fn count(&mut self, name: &str) -> anyhow::Result<Option<usize>> {
        Ok(self.fields.number(name, 1..=1000)?.map(|count| count as usize))
    }

    fn method(&mut self) -> anyhow::Result<Method> {
        match self.fields.text("method")?.map(|name| name.to_ascii_lowercase()).as_deref() {
            None | Some("vct") => Ok(Method::Vct),
            Some("vcf") => Ok(Method::Vcf),
            Some(_) => bail!("method must be vcf or vct"),
        }
    }

    /// A proof has no depth.
    fn proof_limits(&self) -> Limits {
        if self.limits.time.is_none() && self.limits.nodes.is_none() {
            self.limits.time(DEFAULT_TIME)
        } else {
            self.limits
        }
    }

    fn steps(&self, actions: &[Action]) -> Vec<String> {
        actions.iter().map(|&action| self.game.setup().action_name(action)).collect()
    }
}

fn book(asked: &mut Question) -> anyhow::Result<Value> {
    asked.fields.finish()?;
    let page = asked.analyst.page(&asked.game)?.context("there is no book: give one with --book")?;
    Ok(json!({ "book": results::page(&asked.game, &page) }))
}

fn lines(asked: &mut Question) -> anyhow::Result<Value> {
    let mut request = LinesRequest::new(asked.limits.lines(asked.count("lines")?.unwrap_or(3)));
    request.exclude = asked.excluded()?;
    request.asked = asked
        .fields
        .text("move")?
        .map(|text| asked.game.parse_legal_move(&text).context("move"))
        .transpose()?;
    asked.fields.finish()?;
    if asked.game.ending().is_some() {
        return Ok(json!({}));
    }
    let lines = asked.analyst.lines(&asked.game, &request, asked.observer)?;
    Ok(results::lines(&asked.game, &lines, request.asked, asked.analyst.page(&asked.game)?.as_ref()))
}

fn choose(asked: &mut Question) -> anyhow::Result<Value> {
    let level = asked
        .fields
        .number("level", 1..=10)?
        .and_then(|level| Level::new(level as u8))
        .unwrap_or(Level::FULL);
    let request = ChoiceRequest {
        seed: asked.fields.take("seed")?.unwrap_or(0),
        ..ChoiceRequest::new(asked.limits, level)
    };
    asked.fields.finish()?;
    let game = &asked.game;
    let page = asked.analyst.page(game)?.filter(|_| level == Level::FULL && game.due().is_none());
    let known = page.as_ref().and_then(|page| page.choice(game, |_| true, true));
    let actions = match known {
        Some(known) => vec![Action::Move(known.turn)],
        None if game.due().is_some() => asked.analyst.decide(game, &request, asked.observer)?,
        None => vec![Action::Move(asked.analyst.choose(game, &request, asked.observer)?)],
    };
    Ok(json!({ "steps": asked.steps(&actions), "from_book": known.is_some() }))
}

fn hint(asked: &mut Question) -> anyhow::Result<Value> {
    asked.fields.finish()?;
    let game = &asked.game;
    if game.due().is_some() {
        let actions =
            asked.analyst.decide(game, &ChoiceRequest::new(asked.limits, Level::FULL), asked.observer)?;
        return Ok(json!({ "steps": asked.steps(&actions), "reason": "opening", "line": [] }));
    }
    let hint = asked.analyst.hint(game, asked.limits, asked.observer)?;
    let (reason, line) = match hint.reason {
        Reason::Finishes => ("finishes", Vec::new()),
        Reason::WinsByForce(line) => ("wins", line),
        Reason::Delays => ("delays", Vec::new()),
        Reason::Defends(threat) => ("defends", vec![threat]),
        Reason::Blocks(_) => ("blocks", Vec::new()),
        Reason::Builds(..) => ("builds", Vec::new()),
        Reason::Waits => ("waits", Vec::new()),
    };
    Ok(json!({ "steps": [game.name(hint.turn)], "reason": reason, "line": game.names(&line) }))
}

fn defences(asked: &mut Question) -> anyhow::Result<Value> {
    let request = DefencesRequest::new(asked.method()?, asked.proof_limits());
    asked.fields.finish()?;
    let (game, analyst) = (&asked.game, &mut *asked.analyst);
    if !game.setup().is_dosa() {
        return Ok(results::defences(game, &analyst.defences(game, &request, asked.observer)?));
    }
    let holding = analyst.holding_moves(game, &WinRequest::new(request.limits), asked.observer)?;
    let threat = analyst.threat(game, asked.observer).map(|threat| threat.line).unwrap_or_default();
    Ok(
        json!({ "threat": game.names(&threat), "defences": results::dosa_defences(analyst, game, holding.as_deref()) }),
    )
}

fn solve(asked: &mut Question) -> anyhow::Result<Value> {
    let request = ProofRequest {
        shortest: asked.fields.flag("shortest")?,
        ..ProofRequest::new(asked.method()?, asked.proof_limits())
    };
    let wants_proof = asked.fields.flag("proof")?;
    asked.fields.finish()?;
    let game = &asked.game;
    if game.setup().is_dosa() {
        let search = asked.analyst.shortest_win(game, &WinRequest::new(request.limits), asked.observer)?;
        let (answer, line) = match search.finding {
            Finding::Win(line) => ("win", line),
            Finding::None => ("none", Vec::new()),
            Finding::Unknown => ("unknown", Vec::new()),
        };
        return Ok(json!({ "answer": answer, "line": game.names(&line), "nodes": search.nodes }));
    }
    let solution = asked.analyst.prove(game, &request, asked.observer)?;
    let (answer, proof) = match &solution.answer {
        Answer::Win(proof) => ("win", wants_proof.then(|| results::proof(game, proof))),
        Answer::None => ("none", None),
        Answer::Unknown => ("unknown", None),
    };
    Ok(
        json!({ "answer": answer, "line": results::winning_line(game, &solution.answer), "nodes": solution.nodes, "proof": proof }),
    )
}

fn balance(asked: &mut Question) -> anyhow::Result<Value> {
    let request = BalanceRequest {
        limits: asked.limits,
        two_moves: asked.fields.number("moves", 1..=2)? == Some(2),
        chance: asked.fields.take("chance")?.unwrap_or(0.5),
        ways: asked.count("lines")?.unwrap_or(3),
        exclude: asked.excluded()?,
    };
    asked.fields.finish()?;
    Ok(results::balance(&asked.game, &asked.analyst.balance(&asked.game, &request, asked.observer)?))
}

fn opening(asked: &mut Question) -> anyhow::Result<Value> {
    let request = OpeningRequest { limits: asked.limits, fourths: asked.count("fourths")? };
    asked.fields.finish()?;
    Ok(results::preparation(&asked.game, &asked.analyst.prepare(&asked.game, &request, asked.observer)?))
}

fn review(asked: &mut Question) -> anyhow::Result<Value> {
    let threshold = asked.fields.number("threshold", 1..=100)?.unwrap_or(20) as f64 / 100.0;
    asked.record.imposed = asked.fields.take("imposed")?.unwrap_or(0);
    asked.record.result =
        asked.fields.take::<ResultCode>("result")?.map(|outcome| Ending::unstated(outcome.winner()));
    asked.fields.finish()?;
    let request = ReviewRequest { threshold, ..ReviewRequest::new(asked.limits) };
    Ok(results::review(&asked.record, &asked.analyst.review(&asked.record, &request, asked.observer)?))
}

fn puzzle(asked: &mut Question) -> anyhow::Result<Value> {
    let setup = asked.game.setup();
    let kind = match asked.fields.text("kind")?.as_deref() {
        None | Some("win") if setup.is_dosa() => PuzzleKind::Line,
        None | Some("win" | "vcf") => PuzzleKind::Five(Method::Vcf),
        Some("vct") => PuzzleKind::Five(Method::Vct),
        Some("hold") => PuzzleKind::Hold,
        Some(_) => bail!("kind must be win, vcf, vct or hold"),
    };
    let least = asked.fields.number("least_moves", 1..=20)?.unwrap_or(2);
    let most = asked.fields.number("most_moves", least..=20)?.unwrap_or(least + 1);
    let request = PuzzleRequest {
        seed: asked.fields.take("seed")?.unwrap_or(0),
        ..PuzzleRequest::new(kind, least as usize..=most as usize)
    };
    asked.fields.finish()?;
    for number in 0..PUZZLE_TRIES {
        let Some(puzzle) = asked.analyst.puzzle(setup, &request, number, asked.observer)? else { continue };
        let game = &puzzle.game;
        return Ok(json!({ "puzzle": {
            "position": position::words(game), "to_move": game.mover_name(), "kind": kind.to_string(), "moves": puzzle.moves,
            "solution": game.names(&puzzle.solution), "threat": game.names(&puzzle.threat), "grade": puzzle.grade,
        } }));
    }
    bail!("no such puzzle was found on this board")
}
