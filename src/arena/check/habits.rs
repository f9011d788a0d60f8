//! What each manager does in its own way.

use std::time::Duration;

use super::finding::Failure;
use super::finding::Manager::{GomocupJudge, GomokuCli, Piskvork, QPiskvork};
use super::session::{Probe, Session, TOLERANCE};
use crate::protocol::reply::Reply;

pub(super) const PROBES: [Probe; 7] = [
    Probe { name: "Piskvork: its settings, and RESTART", managers: &[Piskvork], run: restart },
    Probe {
        name: "Piskvork: TAKEBACK, then TURN with the colours changed",
        managers: &[Piskvork],
        run: take_back,
    },
    Probe { name: "Piskvork: timeout_turn 0 means at once", managers: &[Piskvork], run: at_once },
    Probe { name: "c-gomoku-cli: ABOUT before START", managers: &[GomokuCli], run: about },
    Probe { name: "c-gomoku-cli: commands right after a move", managers: &[GomokuCli], run: hurried },
    Probe {
        name: "GomocupJudge: everything at once, and an empty BOARD",
        managers: &[GomocupJudge],
        run: burst,
    },
    Probe { name: "qpiskvork: ABOUT after START, and mixed line ends", managers: &[QPiskvork], run: mixed },
];

const PISKVORK_KEYS: [&str; 7] =
    ["max_memory", "timeout_match", "timeout_turn", "game_type 2", "rule", "time_left", "folder"];

fn start_as_piskvork(session: &mut Session) -> Result<(), Failure> {
    session.line_end = "\r\n";
    session.send(&session.start_line());
    session.await_ok()?;
    session.send(&session.info(&PISKVORK_KEYS));
    Ok(())
}

/// Whether the brain knows an optional command. Piskvork starts one that does not anew.
fn obeys(session: &mut Session, command: &str) -> Result<bool, Failure> {
    session.send(command);
    let is_answer = |reply: &Reply| matches!(reply, Reply::Ok | Reply::Unknown(_) | Reply::Error(_));
    Ok(session.await_line("OK or UNKNOWN", is_answer)?.0 == Reply::Ok)
}

fn restart(session: &mut Session) -> Result<(), Failure> {
    start_as_piskvork(session)?;
    session.ask("BEGIN")?;
    session.turn()?;
    if obeys(session, "RESTART")? {
        session.set_game(&[])?;
        session.send(&session.info(&PISKVORK_KEYS));
        session.ask("BEGIN")?;
    }
    Ok(())
}

/// Piskvork reuses a brain so when a new game starts as the last one did.
fn take_back(session: &mut Session) -> Result<(), Failure> {
    start_as_piskvork(session)?;
    session.set_game(&session.quiet_moves(4))?;
    session.ask(&session.board())?;
    let moves = session.game.moves();
    for turn in moves.iter().skip(2).rev() {
        if !obeys(session, &format!("TAKEBACK {turn}"))? {
            return Ok(());
        }
    }
    session.set_game(&moves[..3])?;
    session.ask_within(&format!("TURN {}", moves[2]), session.exam.turn)
}

fn at_once(session: &mut Session) -> Result<(), Failure> {
    start_as_piskvork(session)?;
    session.set_game(&session.quiet_moves(4))?;
    session.ask_within(&format!("INFO timeout_turn 0\n{}", session.board()), Duration::ZERO)?;
    if session.time > TOLERANCE {
        return Err(Failure::new(format!("it moved after {} ms", session.time.as_millis()), &[Piskvork]));
    }
    Ok(())
}

fn about(session: &mut Session) -> Result<(), Failure> {
    session.line_end = "\n";
    session.send("ABOUT");
    let (_, line) = session.await_line("answer to ABOUT", |_| true)?;
    session.start(&[])?;
    session.ask("BEGIN")?;
    if line.contains("name") {
        Ok(())
    } else {
        Err(Failure::new("its first line, which is taken for the answer, names no brain", &[]))
    }
}

/// Some brains drop input until their search has wound up.
fn hurried(session: &mut Session) -> Result<(), Failure> {
    const GAMES: usize = 12;
    session.line_end = "\n";
    session.settle = Duration::ZERO;
    for _ in 0..GAMES {
        session.start(&session.quiet_moves(3))?;
        session.ask(&format!("INFO timeout_turn 30\n{}", session.board()))?;
    }
    Ok(())
}

fn burst(session: &mut Session) -> Result<(), Failure> {
    session.line_end = "\r\n";
    let settings = session.info(&[
        "timeout_turn",
        "timeout_match",
        "max_memory",
        "game_type 3",
        "rule",
        "folder",
        "time_left",
    ]);
    let limit = session.exam.turn;
    session.ask_within(&format!("{}\n{settings}\n{}", session.start_line(), session.board()), limit)?;
    if session.time > limit + TOLERANCE {
        let cause = format!(
            "its start and first move took {} ms, which both count against {} ms",
            session.time.as_millis(),
            limit.as_millis()
        );
        return Err(Failure::new(cause, &[GomocupJudge]));
    }
    session.turn()
}

fn mixed(session: &mut Session) -> Result<(), Failure> {
    session.line_end = "\r\n";
    let settings =
        session.info(&["timeout_match", "timeout_turn", "max_memory", "game_type 0", "rule", "time_left"]);
    session.send(&format!("{}\nABOUT\n{settings}", session.start_line()));
    session.set_game(&session.quiet_moves(2))?;
    session.line_end = "\n";
    session.ask(&format!("{}\r", session.board()))?;
    session.line_end = "\r\n";
    session.turn()?;
    session.strays.retain(|line| line.starts_with(['E', 'R', 'U', 'N', 'W']));
    if session.strays.is_empty() { Ok(()) } else { session.ensure_no_strays() }
}
