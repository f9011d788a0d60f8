//! What `analyze` says about a DOSA position, beside its lines.

use serde_json::{Value, json};

use super::Findings;
use crate::analysis::{Analyst, Observer, Project, Silent, Threat, WinRequest};
use crate::api::results;
use crate::cli::language::{Language, sentence, some_names};
use crate::engine::Limits;
use crate::game::{Game, Move, Side, Spot};

const ENGLISH: Language = Language::English;

fn project_json(game: &Game, project: &Project) -> Value {
    let stones = |stones: &[(usize, Spot)]| -> Vec<Value> {
        stones
            .iter()
            .map(|&(number, spot)| json!({ "stone": number, "cell": game.spot_name(spot) }))
            .collect()
    };
    json!({ "line": ENGLISH.lane(game, project.lane), "moves": project.moves, "steps": stones(&project.steps), "blockers": stones(&project.blockers) })
}

fn win_text(game: &Game, line: &[Move]) -> String {
    match line {
        [last] => format!("finish with {}", ENGLISH.turn(game, *last)),
        _ => format!(
            "win by force in {}: {}",
            ENGLISH.moves(line.len().div_ceil(2)),
            game.names(line).join(" ")
        ),
    }
}

/// Each side's line, a short win, and the opponent's threat with its answers.
pub(super) fn explain(analyst: &Analyst, game: &Game, findings: &mut Findings) {
    for side in Side::BOTH {
        findings.text.push(ENGLISH.project(game, side));
        let project = Project::of(game, side).map(|project| project_json(game, &project));
        findings.fields["race"][game.setup().side_name(side)] = project.into();
    }
    let win = analyst.short_win(game, &mut Silent);
    findings.text.extend(
        win.iter().map(|line| format!("{} can {}.", sentence(game.mover_name()), win_text(game, line))),
    );
    findings.fields["win"] = win.map(|line| game.names(&line)).into();

    findings.fields["threat"] = json!([]);
    let Some(Threat { line, answers }) = analyst.threat(game, &mut Silent) else { return };
    let other = sentence(game.setup().side_name(!game.to_move()));
    findings.text.push(format!("{other} threatens to {}.", win_text(game, &line)));
    findings.text.extend(answers.as_deref().map(|answers| match answers {
        [] => "No move meets the threat.".into(),
        [only] => format!("Only {} meets the threat.", ENGLISH.turn(game, *only)),
        _ => format!("{} moves meet the threat: {}", answers.len(), some_names(game, answers)),
    }));
    findings.fields["threat"] = game.names(&line).into();
    findings.fields["answers"] = answers.map(|answers| game.names(&answers)).into();
}

/// Each legal move as holding, losing or unknown.
pub(super) fn add_defences(
    analyst: &Analyst,
    game: &Game,
    limits: Limits,
    observer: &mut dyn Observer,
    findings: &mut Findings,
) -> anyhow::Result<()> {
    let holding = analyst.holding_moves(game, &WinRequest::new(limits), observer)?;
    let legal = game.legal_moves();
    findings.fields["defences"] = results::dosa_defences(analyst, game, holding.as_deref());
    findings.text.push(match holding {
        None => "There was no time to try every move.".into(),
        Some(holding) if holding.len() == legal.len() => {
            format!("None of the {} moves allows a short win.", legal.len())
        }
        Some(holding) => {
            format!("{} of {} moves hold: {}", holding.len(), legal.len(), game.names(&holding).join(" "))
        }
    });
    Ok(())
}
