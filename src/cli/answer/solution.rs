//! Whether there is a forced win, as text.

use crate::analysis::{Solution, SolveRequest, Verdict};
use crate::cli::language::Language;
use crate::game::{Game, spaced};

pub(in crate::cli) fn solution_text(game: &Game, request: &SolveRequest, solution: &Solution) -> String {
    let time = format!("{:.1} ms", solution.elapsed.as_secs_f64() * 1e3);
    let method = solution.method.map_or("forced win".into(), |method| method.to_string());
    let within = |moves: usize| format!(" within {}", Language::English.moves(moves));
    match solution.answer {
        Verdict::None => {
            let within = request.within.map(within).unwrap_or_default();
            format!("none: {} has no {method}{within} ({time})", game.mover_name())
        }
        Verdict::Unknown => {
            let ruled_out = solution.none_within.filter(|&moves| moves > 0);
            let known =
                ruled_out.map(|moves| format!("; there is none{}", within(moves))).unwrap_or_default();
            format!("unknown: a limit was reached before a {method} was found or ruled out{known} ({time})")
        }
        Verdict::Win => {
            let shortest = match solution.shortest {
                Some(true) if request.shortest || solution.method.is_none() => ", the shortest",
                Some(false) if request.shortest => ", maybe not the shortest",
                _ => "",
            };
            let verified = if solution.verified == Some(true) { ", verified" } else { "" };
            let moves = solution.moves.unwrap_or_default();
            format!("win: {} ({method} in {moves}{shortest}{verified}, {time})", spaced(&solution.line))
        }
    }
}
