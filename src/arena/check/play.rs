//! What every manager needs of a brain: the required commands, legal moves, the clocks and the memory.

use std::time::{Duration, Instant};

use super::finding::Failure;
use super::finding::Manager::{self, GomocupJudge, GomokuCli, Piskvork, QPiskvork, Stoneline};
use super::session::{Exam, Probe, Session, TOLERANCE};
use crate::arena::watchdog::lock;
use crate::game::Setup;
use crate::protocol::reply::Reply;
use crate::renju::{Rule, Size};
use crate::text::excerpt;

pub(super) const START: &str = "START is answered with OK";
/// Pipes and a busy machine can cost this much.
const SLACK: Duration = Duration::from_millis(50);
const END_GRACE: Duration = Duration::from_secs(1);
const SHORT_CLOCK: Duration = Duration::from_millis(1500);

/// Black is to move, and h8 would be the strongest move if it were not a foul.
const TRAPS: [&str; 3] =
    ["f8 a1 g8 a4 h6 o1 h7 o4", "e8 d8 f8 h4 g8 a1 h5 a4 h6 o1 h7 o4", "e8 a1 f8 a4 g8 o1 i8 o4 j8 a15"];

pub(super) fn probes(setup: &Setup) -> Vec<Probe> {
    let probe = |name, managers, run| Probe { name, managers, run };
    let mut probes = vec![
        probe(START, Manager::ALL, start as fn(&mut Session) -> _),
        probe("BEGIN and TURN get legal moves", Manager::ALL, begin),
        probe("TURN can be the first request", Manager::ALL, first_turn),
        probe("BOARD replaces the position", Manager::ALL, board),
        probe("START begins a second game", &[GomokuCli, Stoneline], second_game),
        probe("Lines may end in LF", &[GomokuCli, QPiskvork, Stoneline], |session| {
            with_line_end(session, "\n")
        }),
        probe("Lines may end in CRLF", &[Piskvork, GomocupJudge, QPiskvork], |session| {
            with_line_end(session, "\r\n")
        }),
        probe("An unknown INFO gets no answer, and nothing else is printed", Manager::ALL, strays),
        probe("An unknown command gets UNKNOWN", &[], unknown),
        probe("It keeps timeout_turn", Manager::TIMED, turn_clock),
        probe("It keeps time_left", Manager::ALL, game_clock),
        probe("It keeps max_memory", &[Piskvork, GomocupJudge, Stoneline], memory),
        probe("END ends it", &[GomokuCli], end),
    ];
    if setup.rule_and_size() == Some((Rule::Renju, Size::STANDARD)) {
        probes.push(probe("It avoids a double three, a double four and an overline", Manager::ALL, fouls));
    }
    probes
}

fn start(session: &mut Session) -> Result<(), Failure> {
    session.send(&session.start_line());
    let line = session.await_ok()?;
    let cause = format!("it said \"{}\", and not just OK", excerpt(&line, 80));
    match line.as_str() {
        "OK" => Ok(()),
        _ if line.eq_ignore_ascii_case("ok") => Err(Failure::new(cause, &[GomokuCli, QPiskvork])),
        _ => Err(Failure::new(cause, &[Piskvork, GomokuCli])),
    }
}

fn begin(session: &mut Session) -> Result<(), Failure> {
    session.start(&[])?;
    session.ask("BEGIN")?;
    session.turn()?;
    session.turn()
}

fn first_turn(session: &mut Session) -> Result<(), Failure> {
    let first = session.quiet_moves(1);
    session.start(&first)?;
    first.iter().try_for_each(|turn| session.ask(&format!("TURN {turn}")))?;
    session.turn()
}

/// The brain's own last move is among the new stones, so one that keeps the old position shows.
fn board(session: &mut Session) -> Result<(), Failure> {
    let mut moves = session.quiet_moves(4);
    session.start(&moves)?;
    session.ask(&session.board())?;
    session.turn()?;
    moves = session.game.moves();
    moves.truncate(6);
    session.set_game(&moves)?;
    if session.game.ending().is_none() { session.ask(&session.board()) } else { Ok(()) }
}

fn second_game(session: &mut Session) -> Result<(), Failure> {
    first_turn(session)?;
    session.start(&[])?;
    session.ask("BEGIN")?;
    session.turn()
}

fn with_line_end(session: &mut Session, line_end: &'static str) -> Result<(), Failure> {
    session.line_end = line_end;
    session.start(&session.quiet_moves(2))?;
    session.ask(&session.board())?;
    session.turn()
}

fn strays(session: &mut Session) -> Result<(), Failure> {
    session.start(&[])?;
    session.send(&session.info(&["game_type 1", "folder", "no_such_key 1"]));
    session.ask("BEGIN")?;
    session.turn()?;
    session.ensure_no_strays()
}

fn unknown(session: &mut Session) -> Result<(), Failure> {
    session.start(&[])?;
    session.ask("NO_SUCH_COMMAND\nBEGIN")?;
    if session.strays.iter().any(|line| matches!(Reply::parse(line), Reply::Unknown(_))) {
        return Ok(());
    }
    let said = session.strays.last().map_or("nothing".into(), |line| format!("\"{}\"", excerpt(line, 80)));
    Err(Failure::new(format!("it said {said}"), &[]))
}

/// `strict` are the managers that allow no lateness on this clock.
fn ensure_in_time(exam: &Exam, time: Duration, limit: Duration, strict: &[Manager]) -> Result<(), Failure> {
    let cause = format!("it moved after {} ms, with a limit of {} ms", time.as_millis(), limit.as_millis());
    match time.saturating_sub(limit) {
        late if late > TOLERANCE => Err(Failure::new(cause, Manager::ALL)),
        late if late > exam.own_tolerance => Err(Failure::new(cause, &[strict, &[Stoneline]].concat())),
        late if late > SLACK => Err(Failure::new(cause, strict)),
        _ => Ok(()),
    }
}

/// The first move also bears what the brain puts off until it has its settings.
fn turn_clock(session: &mut Session) -> Result<(), Failure> {
    let limit = session.exam.turn;
    session.start(&session.quiet_moves(4))?;
    session.ask_within(&session.board(), limit)?;
    let mut slowest = session.time;
    for _ in 0..2 {
        session.turn()?;
        slowest = slowest.max(session.time);
    }
    ensure_in_time(session.exam, slowest, limit, &[])
}

fn game_clock(session: &mut Session) -> Result<(), Failure> {
    session.start(&session.quiet_moves(4))?;
    let clocks = format!(
        "INFO timeout_turn 30000\nINFO timeout_match 180000\nINFO time_left {}",
        SHORT_CLOCK.as_millis()
    );
    session.ask_within(&format!("{clocks}\n{}", session.board()), SHORT_CLOCK)?;
    ensure_in_time(session.exam, session.time, SHORT_CLOCK, &[GomokuCli, QPiskvork])
}

fn memory(session: &mut Session) -> Result<(), Failure> {
    with_line_end(session, session.line_end)?;
    let mut ward = lock(&session.process.ward);
    ward.measure();
    let limit = session.exam.memory;
    match ward.peak_memory {
        Some(peak) if peak > limit => Err(Failure::new(
            format!("it used {} MB, with a limit of {} MB", peak >> 20, limit >> 20),
            Manager::ALL,
        )),
        Some(_) => Ok(()),
        None => Err(Failure::new("this system does not tell a process's memory", &[])),
    }
}

fn end(session: &mut Session) -> Result<(), Failure> {
    session.start(&[])?;
    session.ask("BEGIN")?;
    session.send("END");
    let sent = Instant::now();
    while !lock(&session.process.ward).has_exited() {
        if sent.elapsed() > END_GRACE {
            return Err(Failure::new(
                "it still runs a second later; c-gomoku-cli waits for ever, and the others kill it",
                Manager::ALL,
            ));
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

fn fouls(session: &mut Session) -> Result<(), Failure> {
    session.start(&[])?;
    for trap in TRAPS {
        session.set_game(&session.exam.setup.parse_moves(trap).unwrap_or_default())?;
        session.ask(&session.board())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::renju::{Foul, Position};

    #[test]
    fn each_trap_is_its_own_foul() {
        let size = Size::STANDARD;
        let foul = |trap: &str| {
            Position::from_moves(Rule::Renju, size, &size.parse_points(trap).unwrap())
                .unwrap()
                .foul(size.center())
        };
        assert_eq!(TRAPS.map(foul), [Foul::DoubleThree, Foul::DoubleFour, Foul::Overline].map(Some));
    }
}
