//! The results of `analysis` as JSON. The commands' `--json` prints the same.

use serde_json::{Value, json};

use crate::analysis::known::{self, AVOID, BEST, Facts, Page, Proved};
use crate::analysis::{
    Advice, AllowedWin, Analyst, Asked, Balanced, Defences, Fourth, Freedom, Judgement, Lines, Preparation,
    Project, Review, Silent, Tilt,
};
use crate::engine::{Line, Report, Score};
use crate::game::{Game, Move, NamedOpening, ResultCode, Side};
use crate::record::GameRecord;
use crate::renju::{Answer, Method, Position, Proof, Rule, Size};

/// Adds the fields of `more` to `result`.
pub(crate) fn join(result: &mut Value, more: Value) {
    if let (Value::Object(result), Value::Object(more)) = (result, more) {
        result.extend(more);
    }
}

/// The opening's name, in renju on its own board.
pub(crate) fn opening_of(game: &Game) -> Option<NamedOpening> {
    let is_renju = game.setup().rule_and_size() == Some((Rule::Renju, Size::STANDARD));
    game.named_opening()
        .filter(|_| is_renju || game.setup().opening_rule.is_some_and(|rule| rule.has_offers()))
}

fn name(opening: NamedOpening) -> Value {
    json!({ "code": opening.code(), "name": opening.name() })
}

fn fouls(position: &Position) -> Vec<Value> {
    let size = position.size();
    let foul = |(point, foul): (_, crate::renju::Foul)| {
        let names = |line: &Vec<_>| line.iter().map(|&stone| size.name(stone)).collect::<Vec<_>>();
        let lines: Vec<Vec<String>> = position.foul_lines(point).iter().map(names).collect();
        json!({ "point": size.name(point), "foul": foul.to_string(), "lines": lines })
    };
    position.fouls().into_iter().map(foul).collect()
}

/// What every result says of its position.
pub(crate) fn about(game: &Game, rule_assumed: bool, notes: &[String]) -> Value {
    let (width, height) = game.setup().extent();
    let mut fields = json!({
        "rule": game.renju().map_or("dosa".into(), |position| position.rule().to_string()),
        "rule_assumed": rule_assumed, "size": format!("{width}x{height}"), "to_move": game.mover_name(),
        "notes": notes, "forbidden": game.renju().map(fouls).unwrap_or_default(), "lines": [],
    });
    let optional = [
        ("position", game.notation().map(Value::from)),
        ("ending", game.ending().map(|ending| ending.to_string().into())),
        ("opening", opening_of(game).map(name)),
    ];
    for (key, value) in optional {
        value.into_iter().for_each(|value| fields[key] = value);
    }
    fields
}

fn scored(mut fields: Value, score: Score) -> Value {
    join(
        &mut fields,
        json!({ "chance": score.rounded_chance(), "score": score.points(), "win_in": score.win_in(), "loss_in": score.loss_in() }),
    );
    fields
}

fn line(game: &Game, line: &Line<Move>) -> Value {
    scored(json!({ "move": game.name(line.moves[0]), "line": game.names(&line.moves) }), line.score)
}

/// A line from the position that `report` is about.
fn searched_line(game: &Game, report: &Report<Move>, found: &Line<Move>) -> Value {
    let mut fields = line(game, found);
    if let Some(draw) = report.draw_chance(found) {
        fields["draw"] = ((f64::from(draw) * 1000.0).round() / 1000.0).into();
    }
    fields
}

pub(super) fn report(game: &Game, report: &Report<Move>) -> Value {
    let lines: Vec<Value> = report.lines.iter().map(|found| searched_line(game, report, found)).collect();
    json!({ "lines": lines, "depth": report.depth, "nodes": report.nodes })
}

pub(crate) fn lines(game: &Game, lines: &Lines, asked: Option<Move>, book: Option<&Page>) -> Value {
    let mut fields = report(game, &lines.report);
    match &lines.asked {
        None => {}
        Some(Asked::Searched(found)) => fields["move"] = searched_line(game, &lines.report, found),
        Some(Asked::Forbidden(reason)) => {
            fields["move"] =
                json!({ "move": asked.map(|turn| game.name(turn)), "chance": 0.0, "forbidden": reason });
        }
    }
    if let Some(book) = book {
        fields["book"] = page(game, book);
    }
    fields
}

pub(crate) fn winning_line(game: &Game, answer: &Answer) -> Vec<String> {
    let Answer::Win(proof) = answer else { return Vec::new() };
    proof.line().into_iter().map(|point| game.name(point.into())).collect()
}

pub(crate) fn defences(game: &Game, defences: &Defences) -> Value {
    let reply = |(turn, answer): &(Move, Answer)| {
        let status = match answer {
            Answer::None => "holding",
            Answer::Unknown => "unknown",
            Answer::Win(_) => "losing",
        };
        json!({ "move": game.name(*turn), "status": status, "line": winning_line(game, answer) })
    };
    json!({ "threat": winning_line(game, &defences.threat), "defences": defences.replies.iter().map(reply).collect::<Vec<_>>() })
}

/// Each legal move, of which those that are `holding` are known unless there was no time.
pub(crate) fn dosa_defences(analyst: &Analyst, game: &Game, holding: Option<&[Move]>) -> Value {
    let reply = |turn: Move| {
        let (status, line) = match holding {
            None => ("unknown", None),
            Some(holding) if holding.contains(&turn) => ("holding", None),
            Some(_) => {
                ("losing", game.after(&[turn]).and_then(|after| analyst.short_win(&after, &mut Silent)))
            }
        };
        json!({ "move": game.name(turn), "status": status, "line": game.names(&line.unwrap_or_default()) })
    };
    game.legal_moves().into_iter().map(reply).collect()
}

/// The attacker's moves, of which the last is the first to play.
pub(super) fn proof(game: &Game, proof: &Proof) -> Value {
    let attack = |at: usize| {
        let attack = &proof.attacks[at];
        let replies: Vec<Value> = proof
            .replies(at)
            .into_iter()
            .map(|(reply, next)| json!([game.name(reply.into()), next]))
            .collect();
        json!({ "move": game.name(attack.point.into()), "replies": replies, "otherwise": attack.otherwise })
    };
    (0..proof.attacks.len()).map(attack).collect()
}

pub(crate) fn balance(game: &Game, ways: &[Balanced]) -> Value {
    json!({ "balance": ways.iter().map(|way| line(game, &Line { score: way.score, moves: way.moves.clone() })).collect::<Vec<_>>() })
}

fn advice(game: &Game, advice: &Advice) -> Value {
    scored(
        json!({ "fourth": game.name(advice.fourth), "number": advice.number, "swap": advice.swap }),
        advice.score,
    )
}

pub(crate) fn preparation(game: &Game, preparation: &Preparation) -> Value {
    let row = |row: &Fourth| json!({ "move": game.name(row.turn), "fifths": row.fifths.iter().map(|fifth| line(game, fifth)).collect::<Vec<_>>() });
    let opening = |(opening, moves, best): &(NamedOpening, [Move; 3], Advice)| {
        let mut fields = name(*opening);
        join(&mut fields, json!({ "moves": game.names(moves), "advice": advice(game, best) }));
        fields
    };
    let mut fields = match preparation {
        Preparation::Openings(openings) => {
            json!({ "openings": openings.iter().map(opening).collect::<Vec<_>>() })
        }
        Preparation::Table(table, best) => {
            json!({ "table": table.iter().map(row).collect::<Vec<_>>(), "advice": advice(game, best) })
        }
        Preparation::Colours(score) => {
            json!({ "advice": scored(json!({ "swap": score.points() > 0 }), *score) })
        }
    };
    fields["opening_rule"] = game.setup().opening_rule.map(|rule| rule.to_string()).into();
    fields
}

fn facts(facts: &Facts) -> Value {
    let (proved, plies) = match facts.value.and_then(known::Value::proved) {
        Some(Proved::Win(plies)) => (Some("win"), plies),
        Some(Proved::Loss(plies)) => (Some("loss"), plies),
        Some(Proved::Draw) => (Some("draw"), None),
        None => (None, None),
    };
    let mark = facts.mark.map(|mark| match mark {
        BEST => "best".into(),
        AVOID => "avoid".into(),
        other => char::from(other).to_string(),
    });
    let [black, drawn, white] = facts.games;
    json!({
        "chance": facts.value.map(|value| value.score().rounded_chance()),
        "score": facts.value.filter(|_| proved.is_none()).map(|value| value.score().points()),
        "proved": proved, "plies": plies, "backed_up": facts.is_backed_up, "depth": facts.depth, "nodes": facts.nodes,
        "mark": mark, "comment": facts.comment, "games": { "black": black, "drawn": drawn, "white": white },
    })
}

pub(crate) fn page(game: &Game, page: &Page) -> Value {
    let known = |known: &known::KnownMove| {
        let mut fields = facts(&known.facts.clone().unwrap_or_default());
        join(
            &mut fields,
            json!({ "move": game.name(known.turn), "label": known.label, "only_label": known.facts.is_none() }),
        );
        fields
    };
    let moves: Vec<Value> = page.moves.iter().filter(|known| !known.is_twin).map(known).collect();
    let choice = page.choice(game, |_| true, true).map(|known| game.name(known.turn));
    json!({ "position": page.here.as_ref().map(facts), "moves": moves, "choice": choice })
}

fn judgement(review: &Review, judged: &Judgement) -> Value {
    let game = review.end();
    let setup = game.setup();
    let missed_win = judged.missed_win.as_ref().map(|win| {
        let method = match win.proof {
            Some((Method::Vcf, _)) => "vcf",
            Some((Method::Vct, _)) => "vct",
            None => "search",
        };
        json!({ "method": method, "line": game.names(&win.line) })
    });
    let choice = match judged.freedom {
        Freedom::Free => "free",
        Freedom::Imposed => "imposed",
        Freedom::BeforeSwap => "before-swap",
        Freedom::Offered(_) => "offered",
    };
    let tilt = |tilt: Tilt| {
        let wrong_colour = tilt.wrong_colour.map(|side| setup.side_name(side));
        json!({ "chance": tilt.score.rounded_chance(), "lopsided": tilt.lopsided, "wrong_colour": wrong_colour })
    };
    let mut fields = json!({
        "number": judged.number, "side": setup.side_name(judged.side), "move": game.name(judged.turn), "choice": choice,
        "chance": judged.chance(), "best_chance": judged.best_chance(), "best_line": game.names(&judged.best.moves),
        "blunder": judged.blunder, "missed_win": missed_win, "tilt": judged.tilt.map(tilt),
        "in_book": judged.in_book, "best_from_book": judged.best_from_book,
        "forbidden": judged.forbidden.iter().map(|&spot| game.spot_name(spot)).collect::<Vec<_>>(),
    });
    if setup.is_dosa() {
        let after = &review.games[judged.number];
        let allowed =
            |win: &AllowedWin| json!({ "line": game.names(&win.line), "holding": game.names(&win.holding) });
        fields["allowed_win"] = judged.allowed_win.as_ref().map(allowed).into();
        fields["race"] = json!(Side::BOTH.map(|side| Project::of(after, side).map(|project| project.moves)));
        fields["position"] = after.notation().into();
    }
    fields
}

pub(crate) fn review(record: &GameRecord, review: &Review) -> Value {
    let result = review.result.as_ref().map(|result| ResultCode::won_by(result.winner()));
    json!({
        "title": record.setup.title(), "rule_assumed": record.rule_assumed, "players": record.players,
        "result": result, "verdict": review.verdict(), "notes": review.cautions,
        "winner": result.and_then(|result| result.winner()).map(|side| record.setup.side_name(side)),
        "ending": review.end().ending().map(|ending| ending.to_string()), "losing_move": review.losing_move,
        "moves": review.moves.iter().map(|judged| judgement(review, judged)).collect::<Vec<_>>(),
    })
}
