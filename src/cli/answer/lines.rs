//! A search's lines, and renju's defences, as text.

use crate::analysis::{Asked, Defences, Lines, ScoredLine, Search, Status};
use crate::game::{Game, Move, Named, Spot, spaced};
use crate::renju::Method;

const MOVES_SHOWN: usize = 14;
/// More replies of one kind than this are counted, and not listed.
const REPLIES_SHOWN: usize = 30;
const SIGNS: [(Status, char); 3] = [(Status::Holding, '*'), (Status::Unknown, '?'), (Status::Losing, '-')];

pub(super) fn line_text(game: &Game, scored: &ScoredLine) -> String {
    let more = if scored.line.len() > MOVES_SHOWN { " ..." } else { "" };
    let moves = spaced(&scored.line[..scored.line.len().min(MOVES_SHOWN)]);
    // DOSA's scores measure the race, and are no win chances.
    let chance = if game.setup().is_dosa() {
        String::new()
    } else {
        format!("{:>5.1}%  ", 100.0 * scored.score.win_chance())
    };
    format!("{chance}{:>6}  {moves}{more}", scored.score)
}

pub(in crate::cli) fn search_text(game: &Game, search: &Search) -> String {
    let side = game.mover_name();
    let columns = if game.setup().is_dosa() {
        format!("Score for {side}")
    } else {
        format!("Win chance for {side}, score")
    };
    let Search { depth, nodes, elapsed, .. } = search;
    let mut text =
        format!("{columns} and line at depth {depth} ({nodes} nodes, {:.1} s):", elapsed.as_secs_f64());
    for (line, rank) in search.lines.iter().zip(1..) {
        text += &format!("\n{rank:>2}. {}", line_text(game, line));
    }
    text
}

pub(super) fn lines_text(game: &Game, found: &Lines) -> Vec<String> {
    let best = &found.search.lines[0];
    let mut text = vec![search_text(game, &found.search)];
    text.extend(outcomes_text(game, best));
    if let Some(block) = found.forbidden_block {
        text.push(format!(
            "Black has lost: white's four can be blocked only at {block}, which is forbidden."
        ));
    }
    match &found.asked {
        None => {}
        Some(Asked::Forbidden { played, forbidden, .. }) => {
            text.push(format!("{played} is forbidden, and loses at once: {forbidden}"));
        }
        Some(Asked::Searched(asked)) => {
            let verdict = comparison(game, asked, best);
            text.push(format!("Why not {}? {verdict}:\n    {}", asked.first, line_text(game, asked)));
        }
    }
    text
}

/// The three results after the best move, unless one is forced.
fn outcomes_text(game: &Game, best: &ScoredLine) -> Option<String> {
    if best.score.win_in().or(best.score.loss_in()).is_some() {
        return None;
    }
    let draw = 100.0 * best.draw?;
    let win = (100.0 * f64::from(best.score.win_chance()) - draw / 2.0).max(0.0).round();
    let draw = draw.round();
    let loss = (100.0 - win - draw).max(0.0);
    Some(format!("After {}, {} wins {win}%, draws {draw}% and loses {loss}%.", best.first, game.mover_name()))
}

fn comparison(game: &Game, asked: &ScoredLine, best: &ScoredLine) -> String {
    if asked.score.loss_in().is_some() {
        return "it loses by force, as the line shows".into();
    }
    if game.setup().is_dosa() {
        return if best.score.win_in().is_some() && asked.score.win_in().is_none() {
            format!("it lets the forced win by {} go", best.first)
        } else {
            "no forced loss is in sight after it".into()
        };
    }
    let cost = 100.0 * (best.score.win_chance() - asked.score.win_chance());
    if cost < 1.0 {
        "it is as good as the best move".into()
    } else {
        format!("it gives up {cost:.0} points of win chance against {}", best.first)
    }
}

pub(super) fn threat_text(threat: &[Named<Move>], pass: Status, method: Method) -> String {
    match pass {
        Status::Losing => format!("The threat: {}", spaced(threat)),
        Status::Holding => format!("No {method} is threatened."),
        Status::Unknown => format!("No threat of a {method} was found in the time."),
    }
}

/// The most common status, if it has too many moves to list. Its points get no mark.
fn unmarked(found: &Defences) -> Option<Status> {
    let count = |status: &Status| found.with_status(*status).len();
    let statuses = SIGNS.into_iter().rev().map(|(status, _)| status);
    statuses.max_by_key(count).filter(|status| count(status) > REPLIES_SHOWN)
}

pub(super) fn defences_text(found: &Defences, method: Method) -> Vec<String> {
    let mut text = Vec::new();
    for (status, sign) in SIGNS {
        let moves = found.with_status(status);
        let meaning = match status {
            Status::Holding => format!("holding (no {method} follows)"),
            Status::Unknown => "unknown (out of time)".into(),
            Status::Losing => "losing (a forced win follows)".into(),
        };
        text.push(match moves.len() {
            0 => continue,
            count if unmarked(found) == Some(status) => {
                format!("{count} {meaning}: every point without a mark")
            }
            count if count > REPLIES_SHOWN => format!("{count} {meaning}, marked {sign}"),
            count => format!("{count} {meaning}, marked {sign}: {}", spaced(&moves)),
        });
    }
    text
}

pub(super) fn defence_marks(found: &Defences) -> Vec<(Spot, char)> {
    let mut marks = Vec::new();
    for (status, sign) in SIGNS.into_iter().filter(|&(status, _)| unmarked(found) != Some(status)) {
        let spots = found.with_status(status).into_iter().filter_map(|played| played.value.spot());
        marks.extend(spots.map(|spot| (spot, sign)));
    }
    marks
}
