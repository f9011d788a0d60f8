//! One brain that is asked about any position, for `stoneline serve --engine`.

use std::collections::BTreeSet;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};

use super::engine::{Answer, Engine, Fault, info, needs_board, rule_lines};
use super::names;
use super::plan::{Entrant, Plan};
use super::process::Log;
use super::referee::{misplaced, opening_actions, opening_request, rows};
use super::watchdog::{Reason, Ward, Watchdog, lock};
use crate::analysis::{Effort, Error, Observer};
use crate::api::OutsideEngine;
use crate::game::{Action, Cause, Game, Move, Setup};
use crate::protocol::command::{Block, Command};
use crate::protocol::reply::Reply;
use crate::renju::{Rule, Size};
use crate::text::one_line;

/// How often a request looks whether it is cancelled or late.
const POLL: Duration = Duration::from_millis(5);
/// The protocol's `time_left` for a game without a clock.
const ENDLESS_CLOCK: Duration = Duration::from_millis(i32::MAX as u64);
/// Brains of both games have this board.
const FIRST_BOARD: (u32, u32) = (15, 15);

pub(crate) struct OutsideBrain {
    /// Its engines are the brain for five in a row and for DOSA. They have no limits, as each request
    /// brings its own.
    plan: &'static Plan,
    watchdog: Arc<Watchdog>,
    name: String,
    running: Mutex<Option<Running>>,
    /// The latest process, for other threads to end.
    ward: Mutex<Weak<Mutex<Ward>>>,
}

struct Running {
    engine: Engine<'static>,
    entrant: &'static Entrant,
    /// The INFO keys of its last request.
    keys: BTreeSet<String>,
}

impl OutsideBrain {
    /// Fails if the brain does not start. On Linux its process ends with the calling thread.
    pub fn start(renju: Entrant, dosa: Entrant, tolerance: Duration) -> anyhow::Result<Self> {
        let mut engines = vec![renju, dosa];
        for entrant in &mut engines {
            entrant.limits.turn_time = None;
        }
        let setup = Setup::renju(Rule::Freestyle, Size::STANDARD);
        // An engine borrows its plan, and this one serves until the program ends.
        let plan = &*Box::leak(Box::new(Plan::plain(&setup, engines, tolerance.as_millis() as u64)));
        let entrant = &plan.engines[0];
        let watchdog = Watchdog::start()?;

        let cannot_start = || format!("the engine {} cannot start", entrant.file.path.display());
        let mut engine = Engine::spawn(plan, entrant, &watchdog).with_context(cannot_start)?;
        match engine.start(FIRST_BOARD, &[], &Log::default()) {
            // A brain that refuses this board may know others.
            Ok(()) | Err(Fault { cause: Cause::Error, .. }) => {}
            Err(fault) => bail!("{}: {}{}", cannot_start(), fault.detail, engine.process.last_words()),
        }
        Ok(Self {
            plan,
            watchdog,
            name: name_of(&engine, entrant),
            ward: Mutex::new(Arc::downgrade(&engine.process.ward)),
            running: Mutex::new(Some(Running { engine, entrant, keys: BTreeSet::new() })),
        })
    }

    /// Sends END, and ends a brain that ignores it.
    pub fn close(&self) {
        *lock(&self.running) = None;
    }

    /// Ends the brain and its children at once, before the program exits.
    pub fn kill(&self) {
        self.watchdog.halt();
        self.end(Reason::Halt);
    }

    fn end(&self, reason: Reason) {
        if let Some(ward) = lock(&self.ward).upgrade() {
            lock(&ward).end(reason);
        }
    }

    /// The process for a request with these INFO `lines`: the `last` one, if it still fits.
    fn process_for(&self, last: Option<Running>, game: &Game, lines: &[Command]) -> Result<Running, Error> {
        let entrant = &self.plan.engines[usize::from(game.setup().is_dosa())];
        let mut keys = BTreeSet::new();
        for line in lines {
            if let Command::Info { key, .. } = line {
                keys.insert(key.clone());
            }
        }
        // No INFO line takes a limit back in a way that all brains understand.
        let fits = |last: &Running| {
            last.engine.is_alive()
                && last.entrant.arguments == entrant.arguments
                && last.keys.is_subset(&keys)
        };
        if let Some(last) = last.filter(fits) {
            return Ok(Running { keys, ..last });
        }
        // Held meanwhile, so that `kill` cannot miss the new process.
        let mut ward = lock(&self.ward);
        if self.watchdog.is_halted() {
            return Err(Error::Stopped);
        }
        let engine = Engine::spawn(self.plan, entrant, &self.watchdog)
            .map_err(|error| Error::NoAnswer(format!("the engine cannot start: {error:#}")))?;
        *ward = Arc::downgrade(&engine.process.ward);
        Ok(Running { engine, entrant, keys })
    }

    /// Starts a new game, sends `request`, and has `judge` read the answer. A fault ends the process.
    fn ask<T>(
        &self,
        game: &Game,
        request: Command,
        effort: &Effort,
        observer: &mut dyn Observer,
        judge: impl FnOnce(Answer) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let lines = info_lines(game, effort);
        let mut place = lock(&self.running);
        let mut running = self.process_for(place.take(), game, &lines)?;
        let engine = &mut running.engine;

        let started =
            self.watch(None, observer, || engine.start(game.setup().extent(), &lines, &Log::default()));
        let answer = started.and_then(|()| {
            if effort.time.is_some() {
                // Silence is then no hang, and only the request's time ends the wait.
                engine.clock = Some(ENDLESS_CLOCK);
            }
            self.watch(effort.time, observer, || engine.ask(request))
        });
        match answer.and_then(judge) {
            Ok(found) => {
                *place = Some(running);
                Ok(found)
            }
            Err(Fault { cause, detail }) => {
                self.end(Reason::Exit);
                if observer.should_stop() || self.watchdog.is_halted() {
                    return Err(Error::Stopped);
                }
                let detail = match (cause, effort.time) {
                    (Cause::Time, Some(time)) => format!("it did not move within {} ms", time.as_millis()),
                    (Cause::Crash, _) => detail + &engine.process.last_words(),
                    _ => detail,
                };
                Err(Error::NoAnswer(format!("the engine failed ({cause}): {detail}")))
            }
        }
    }

    /// Runs `talk`, which blocks. If the observer stops it or its `time` is up, the process is ended.
    fn watch<T: Send>(
        &self,
        time: Option<Duration>,
        observer: &mut dyn Observer,
        talk: impl FnOnce() -> T + Send,
    ) -> T {
        let deadline = time.map(|time| Instant::now() + time + Duration::from_millis(self.plan.tolerance));
        std::thread::scope(|scope| {
            let (sender, outcome) = mpsc::channel();
            scope.spawn(move || drop(sender.send(talk())));
            loop {
                match outcome.recv_timeout(POLL) {
                    Ok(outcome) => return outcome,
                    Err(RecvTimeoutError::Disconnected) => {
                        panic!("the thread that talks to the engine failed")
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                }
                if observer.should_stop() {
                    self.end(Reason::Halt);
                } else if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                    self.end(Reason::Deadline);
                }
            }
        })
    }
}

impl OutsideEngine for OutsideBrain {
    fn name(&self) -> &str {
        &self.name
    }

    fn next_move(
        &self,
        game: &Game,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<(Move, Option<i32>), Error> {
        let is_at_start = match game.renju() {
            Some(position) => position.stones().is_empty(),
            None => !needs_board(game, game.moves().len()),
        };
        let request = if is_at_start { Command::Begin } else { Command::Rows(Block::Board, rows(game)) };
        self.ask(game, request, effort, observer, |answer| {
            let mv = match answer.reply {
                Reply::Moves(moves) if moves.len() == 1 => moves[0],
                other => return Err(misplaced(&other)),
            };
            let ending =
                game.clone().play(mv).map_err(|error| illegal(format!("it played {mv}: {error}")))?;
            // Black may have nothing but fouls left.
            if let Some(ending) = ending.filter(|ending| ending.cause().foul().is_some())
                && !game.legal_moves().is_empty()
            {
                let detail = format!("it played {}, which is forbidden", game.name(mv));
                return Err(Fault { cause: ending.cause(), detail });
            }
            Ok((mv, answer.score))
        })
    }

    fn opening_turn(
        &self,
        game: &Game,
        effort: &Effort,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Action>, Error> {
        if let Some(rule) = game.setup().opening_rule {
            rule.ensure_fits(game.setup())?;
        }
        self.ask(game, opening_request(game), effort, observer, |answer| {
            let actions = opening_actions(game, &answer.reply).ok_or_else(|| misplaced(&answer.reply))?;
            let mut after = game.clone();
            for &action in &actions {
                if after.player_to_act() != game.player_to_act() {
                    return Err(misplaced(&answer.reply));
                }
                after.follow(action).map_err(|cause| illegal(game.explain(&cause).to_string()))?;
            }
            Ok(actions)
        })
    }
}

fn illegal(detail: String) -> Fault {
    Fault { cause: Cause::IllegalMove, detail }
}

/// The rules of `game`, and the limits that `effort` sets.
fn info_lines(game: &Game, effort: &Effort) -> Vec<Command> {
    let mut lines = rule_lines(game, game.to_move(), game.moves().len());
    let limits = [
        ("timeout_turn", effort.time.map(|time| time.as_millis() as u64)),
        ("max_node", effort.nodes),
        ("max_depth", effort.depth.map(u64::from)),
        ("thread_num", effort.threads.map(|threads| threads as u64)),
    ];
    for (key, limit) in limits {
        if let Some(limit) = limit {
            lines.push(info(key, limit));
        }
    }
    lines
}

/// The name and the version in its answer to ABOUT, or else the name of what it runs.
fn name_of(engine: &Engine, entrant: &Entrant) -> String {
    let stated = |key: &str| {
        let (_, rest) = engine.about.as_ref()?.split_once(&format!("{key}=\""))?;
        rest.split('"').next().filter(|value| !value.trim().is_empty())
    };
    match (stated("name"), stated("version")) {
        (Some(name), Some(version)) => one_line(&format!("{name} {version}")),
        (Some(name), None) => one_line(name),
        (None, _) => names::of_command(&entrant.file.path, &entrant.arguments),
    }
}
