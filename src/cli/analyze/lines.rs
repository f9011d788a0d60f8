//! A search's lines, fouls and defences, as text.

use super::Findings;
use crate::analysis::{Asked, Defences, Lines};
use crate::api::results::winning_line;
use crate::engine::{Line, Report};
use crate::game::{Game, Move, Spot};
use crate::renju::{Answer, Color, Method};

const MOVES_SHOWN: usize = 14;
/// More replies of one kind than this are counted, and not listed.
const REPLIES_SHOWN: usize = 30;

fn line_text(game: &Game, line: &Line<Move>) -> String {
    let more = if line.moves.len() > MOVES_SHOWN { " ..." } else { "" };
    let moves = game.names(&line.moves[..line.moves.len().min(MOVES_SHOWN)]).join(" ");
    // DOSA's scores measure the race, and are no win chances.
    let chance = if game.setup().is_dosa() {
        String::new()
    } else {
        format!("{:>5.1}%  ", 100.0 * line.score.win_chance())
    };
    format!("{chance}{:>6}  {moves}{more}", line.score)
}

pub(super) fn lines_text(game: &Game, report: &Report<Move>) -> String {
    let lines: String = report
        .lines
        .iter()
        .zip(1..)
        .map(|(line, rank)| format!("\n{rank:>2}. {}", line_text(game, line)))
        .collect();
    let side = game.mover_name();
    let seconds = report.elapsed.as_secs_f64();
    let columns = if game.setup().is_dosa() {
        format!("Score for {side}")
    } else {
        format!("Win chance for {side}, score")
    };
    format!("{columns} and line at depth {} ({} nodes, {seconds:.1} s):{lines}", report.depth, report.nodes)
}

/// The three results after the best move, unless one is forced.
fn outcomes_text(game: &Game, report: &Report<Move>) -> Option<String> {
    let best = report.lines.first().filter(|best| best.score.win_in().or(best.score.loss_in()).is_none())?;
    let draw = 100.0 * report.draw_chance(best)?;
    let win = (100.0 * best.score.win_chance() - draw / 2.0).max(0.0).round();
    let (side, first, loss) =
        (game.mover_name(), game.name(best.moves[0]), (100.0 - win - draw.round()).max(0.0));
    Some(format!("After {first}, {side} wins {win}%, draws {}% and loses {loss}%.", draw.round()))
}

pub(super) fn add_lines(
    game: &Game,
    Lines { report, asked: verdict }: &Lines,
    asked: Option<Move>,
    findings: &mut Findings,
) {
    findings.text.push(lines_text(game, report));
    findings.text.extend(outcomes_text(game, report));
    findings.text.extend(lost_to_a_foul(game));
    let name = asked.map(|asked| game.name(asked)).unwrap_or_default();
    match verdict {
        None => {}
        Some(Asked::Forbidden(reason)) => {
            findings.text.push(format!("{name} is forbidden, and loses at once: {reason}"));
        }
        Some(Asked::Searched(line)) => {
            let best = &report.lines[0];
            let verdict = match 100.0 * (best.score.win_chance() - line.score.win_chance()) {
                _ if line.score.loss_in().is_some() => "it loses by force, as the line shows".into(),
                _ if game.setup().is_dosa()
                    && best.score.win_in().is_some()
                    && line.score.win_in().is_none() =>
                {
                    format!("it lets the forced win by {} go", game.name(best.moves[0]))
                }
                _ if game.setup().is_dosa() => "no forced loss is in sight after it".into(),
                cost if cost < 1.0 => "it is as good as the best move".into(),
                cost => {
                    format!("it gives up {cost:.0} points of win chance against {}", game.name(best.moves[0]))
                }
            };
            findings.text.push(format!("Why not {name}? {verdict}:\n    {}", line_text(game, line)));
        }
    }
}

fn lost_to_a_foul(game: &Game) -> Option<String> {
    let position = game.renju()?;
    let five = |color: Color| position.size().points().find(|&point| position.completes_five(point, color));
    let block = five(Color::White).filter(|&block| {
        position.to_move() == Color::Black && five(Color::Black).is_none() && position.foul(block).is_some()
    })?;
    Some(format!(
        "Black has lost: white's four can be blocked only at {}, which is forbidden.",
        position.size().name(block)
    ))
}

/// Returns the marks for the board.
pub(super) fn add_defences(
    game: &Game,
    method: Method,
    defences: &Defences,
    findings: &mut Findings,
) -> Vec<(Spot, char)> {
    let threat = winning_line(game, &defences.threat);
    findings.text.push(match defences.threat {
        Answer::Win(_) => format!("The threat: {}", threat.join(" ")),
        Answer::None => format!("No {method} is threatened."),
        Answer::Unknown => format!("No threat of a {method} was found in the time."),
    });

    let mut holding = Vec::new();
    let mut unknown = Vec::new();
    let mut losing = Vec::new();
    for (reply, answer) in &defences.replies {
        match answer {
            Answer::None => holding.push(*reply),
            Answer::Unknown => unknown.push(*reply),
            Answer::Win(_) => losing.push(*reply),
        }
    }

    let groups = [
        (holding, '*', format!("holding (no {method} follows)")),
        (unknown, '?', "unknown (out of time)".into()),
        (losing, '-', "losing (a forced win follows)".into()),
    ];
    let largest = groups.iter().map(|(group, ..)| group.len()).max().filter(|&count| count > REPLIES_SHOWN);
    let mut marks = Vec::new();
    let mut has_rest = false;
    for (group, sign, meaning) in groups.iter().filter(|(group, ..)| !group.is_empty()) {
        if Some(group.len()) == largest && !std::mem::replace(&mut has_rest, true) {
            findings.text.push(format!("{} {meaning}: every point without a mark", group.len()));
            continue;
        }
        let names = if group.len() > REPLIES_SHOWN {
            String::new()
        } else {
            format!(": {}", game.names(group).join(" "))
        };
        findings.text.push(format!("{} {meaning}, marked {sign}{names}", group.len()));
        marks.extend(
            group
                .iter()
                .filter_map(|turn| if let Move::Place(spot) = *turn { Some((spot, *sign)) } else { None }),
        );
    }
    marks
}
