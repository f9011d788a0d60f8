//! Talks the protocol to one engine, keeps its clock, and names its faults.

use std::time::{Duration, Instant};

use super::plan::{Allowance, Entrant, Plan};
use super::process::{Log, MAX_OUTPUT, Process};
use super::watchdog::{Reason, Watchdog, lock};
use crate::dosa;
use crate::engine::value;
use crate::game::{Cause, Game, Side, Variant};
use crate::protocol::command::Command;
use crate::protocol::reply::Reply;
use crate::text::excerpt;

const START_TIME: Duration = Duration::from_secs(20);
/// With no clock, this much silence is a hang.
const STALL: Duration = Duration::from_secs(60);
/// The same after a line that looks like a wrong answer.
const STALL_AFTER_ODDITY: Duration = Duration::from_secs(5);
/// A late answer is awaited this long, so that the record can say how late it was.
const LATE_GRACE: Duration = Duration::from_millis(500);
/// Some engines drop input until their search has wound up. Rapfi does so even after an instant move.
const SETTLE: Duration = Duration::from_millis(10);

/// In milliseconds, for the try of an opening rule's command.
const PROBE_TURN: u32 = 50;

/// Why an engine loses.
pub(super) struct Fault {
    pub cause: Cause,
    pub detail: String,
}

pub(super) struct Answer {
    pub reply: Reply,
    pub time: Duration,
    pub score: Option<i32>,
}

pub(super) struct Engine<'a> {
    plan: &'a Plan,
    entrant: &'a Entrant,
    pub process: Process,
    /// Its answer to ABOUT.
    pub about: Option<String>,
    /// Commands to go out with the next request.
    pending: Vec<Command>,
    listens_from: Instant,
    pub clock: Option<Duration>,
    pub slowest: Duration,
}

pub(super) fn info(key: &str, value: impl ToString) -> Command {
    Command::Info { key: key.into(), value: value.to_string() }
}

/// Whether an engine cannot know the position from START and the moves that it sees made.
pub(super) fn needs_board(game: &Game, opening: usize) -> bool {
    opening > 0 || game.setup().arrangement().is_some()
}

/// The INFO lines that tell `side` the rules of `game`, whose `opening` moves it does not see made.
pub(super) fn rule_lines(game: &Game, side: Side, opening: usize) -> Vec<Command> {
    let setup = game.setup();
    let limit = setup.planned_limit();
    match setup.variant {
        Variant::Renju { rule, .. } => {
            let unusual = (limit != setup.usual_limit()).then(|| info("max_plies", limit));
            [info("rule", rule.code())].into_iter().chain(unusual).collect()
        }
        Variant::Dosa { layout, .. } => {
            // An engine counts plies from the BOARD that first shows it the game.
            let unseen =
                if needs_board(game, opening) { opening + usize::from(side != game.to_move()) } else { 0 };
            let left = if limit == 0 { 0 } else { limit.saturating_sub(unseen).max(1) };
            vec![info("color", dosa::Color::from(side)), info("layout", layout), info("max_plies", left)]
        }
    }
}

/// How long an engine is left alone after a move that took `time`. A longer search takes longer to wind up.
pub(super) fn usual_settle(time: Duration) -> Duration {
    time.saturating_sub(Duration::from_millis(1)).min(SETTLE * 20) / 40
}

impl<'a> Engine<'a> {
    pub fn spawn(plan: &'a Plan, entrant: &'a Entrant, watchdog: &Watchdog) -> anyhow::Result<Self> {
        entrant.file.ensure_unchanged(&entrant.arguments)?;
        let process = Process::spawn(entrant, watchdog)?;
        Ok(Self {
            plan,
            entrant,
            process,
            about: None,
            pending: vec![Command::About],
            listens_from: Instant::now(),
            clock: None,
            slowest: Duration::ZERO,
        })
    }

    pub fn is_alive(&self) -> bool {
        !lock(&self.process.ward).has_exited()
    }

    /// Starts a game. `rules` are INFO lines for it.
    pub fn start(&mut self, (width, height): (u32, u32), rules: &[Command], log: &Log) -> Result<(), Fault> {
        let limits = &self.entrant.limits;
        self.process.attach(log);
        log.note(
            &self.entrant.name,
            "=",
            &format!("{} {}", self.entrant.file.path.display(), self.entrant.file.about),
        );
        (self.clock, self.slowest) = (limits.game_time.map(Duration::from_millis), Duration::ZERO);
        self.pending.retain(|command| *command == Command::About);
        let is_fresh = !self.pending.is_empty();
        let patience = self.plan.stall.map_or(START_TIME, Duration::from_millis);
        self.send(Command::Start { width, height }, patience);
        let mut oddity = None;
        loop {
            match self.process.receive().map(|line| Reply::parse(&line)) {
                Some(Reply::Ok) => break,
                Some(Reply::Other(text)) if self.about.is_none() && text.contains("name") => {
                    self.about = Some(excerpt(&text, 300))
                }
                // It may be the answer to ABOUT, and OK may still follow.
                Some(reply @ Reply::Error(_)) if oddity.is_none() => {
                    self.process.allow(Some(patience.min(STALL_AFTER_ODDITY / 2)));
                    oddity = Some(reply);
                }
                Some(_) => {}
                None => {
                    return Err(self.silence(oddity, Cause::Hang, "it did not answer START with OK".into()));
                }
            }
        }
        self.pending = rules.iter().cloned().chain(settings(limits)).collect();
        // INFO has no answer, but can take long, as when a hash table is made. That is no move's time.
        if is_fresh && self.about.is_some() {
            self.send(Command::About, patience);
            if !std::iter::from_fn(|| self.process.receive()).any(|line| line.contains("name")) {
                return Err(self.silence(None, Cause::Hang, "it did not get past its INFO lines".into()));
            }
        }
        self.process.allow(None);
        Ok(())
    }

    /// Sends `command` after those pending, and returns when it went out.
    fn send(&mut self, command: Command, patience: Duration) -> Instant {
        let lines: String =
            self.pending.drain(..).chain([command]).map(|command| format!("{command}\n")).collect();
        if let Some(rest) = self.listens_from.checked_duration_since(Instant::now()) {
            std::thread::sleep(rest);
        }
        self.process.allow(Some(patience));
        let sent = Instant::now();
        self.process.send(&lines);
        sent
    }

    /// Asks for a move, or for a turn of an opening.
    pub fn ask(&mut self, request: Command) -> Result<Answer, Fault> {
        let limits = &self.entrant.limits;
        let turn = limits.turn_time.map(Duration::from_millis);
        let limit = turn.into_iter().chain(self.clock).min();
        let allowed = limit.map(|limit| limit + Duration::from_millis(self.plan.tolerance));
        let stall = |odd: bool| {
            self.plan.stall.map_or(if odd { STALL_AFTER_ODDITY } else { STALL }, Duration::from_millis)
        };
        self.pending.push(info("time_left", self.clock.map_or(i32::MAX as u128, |clock| clock.as_millis())));
        let sent = self.send(request, allowed.map_or(stall(false), |allowed| allowed + LATE_GRACE));
        let (mut score, mut oddity) = (None, None);
        let reply = loop {
            match self.process.receive().map(|line| Reply::parse(&line)) {
                Some(reply @ (Reply::Moves(_) | Reply::Swap | Reply::Opening(_))) => break Some(reply),
                // Piskvork lets a brain propose its move, and then tells it to make that one.
                Some(Reply::Suggest(turn)) => self.process.send(&format!("{}\n", Command::Play(turn))),
                Some(Reply::Message(text)) => score = reported_score(&text).or(score),
                Some(odd) => oddity = oddity.filter(|first| matches!(first, Reply::Error(_))).or(Some(odd)),
                None => break None,
            }
            if allowed.is_none() {
                self.process.allow(Some(stall(oddity.is_some())));
            }
        };
        let time = sent.elapsed();
        self.process.allow(None);
        self.slowest = self.slowest.max(time);
        let took = |what: &str| {
            let limit =
                limit.map(|limit| format!(", with a limit of {} ms", limit.as_millis())).unwrap_or_default();
            format!("{what} after {} ms{limit}", time.as_millis())
        };
        let Some(reply) = reply else {
            return Err(self.silence(
                oddity,
                if limit.is_some() { Cause::Time } else { Cause::Hang },
                took("no move"),
            ));
        };
        if allowed.is_some_and(|allowed| time > allowed) {
            return Err(Fault { cause: Cause::Time, detail: took("it moved") });
        }
        self.clock = self
            .clock
            .map(|clock| clock.saturating_sub(time) + Duration::from_millis(limits.increment.unwrap_or(0)));
        let rapfi = self.about.as_ref().is_some_and(|about| about.contains("Rapfi"));
        let usual = if rapfi { SETTLE } else { usual_settle(time) };
        self.listens_from = Instant::now() + limits.settle.map_or(usual, Duration::from_millis);
        Ok(Answer { reply, time, score })
    }

    /// Whether it knows the command of `request`, as far as a short try shows.
    pub fn knows(&mut self, request: Command) -> bool {
        let is_ours = matches!(request, Command::Opening(..));
        self.pending.push(info("timeout_turn", PROBE_TURN));
        self.send(request, STALL_AFTER_ODDITY);
        let mut replies = std::iter::from_fn(|| self.process.receive()).map(|line| Reply::parse(&line));
        match replies.find(|reply| !matches!(reply, Reply::Message(_) | Reply::Other(_) | Reply::Ok)) {
            Some(Reply::Unknown(_) | Reply::Error(_)) => false,
            // An engine may be slow to lay Swap2's stones. That is for the games to judge.
            reply => !is_ours || matches!(reply, Some(Reply::Opening(_))),
        }
    }

    /// Explains why no answer came. `cause` and `detail` are for an engine that just said nothing.
    fn silence(&self, oddity: Option<Reply>, cause: Cause, detail: String) -> Fault {
        let flooded = self.process.has_flooded();
        let status = self.process.stop(if flooded { Duration::ZERO } else { LATE_GRACE });
        let reason = lock(&self.process.ward).ended;
        let (cause, detail) = match (reason, oddity) {
            _ if flooded => {
                (Cause::Flood, format!("it printed more than {} MiB for one answer", MAX_OUTPUT >> 20))
            }
            (Some(Reason::Memory), _) => return self.memory_fault(),
            (_, Some(Reply::Error(text))) => (Cause::Error, format!("it said ERROR {}", excerpt(&text, 200))),
            (Some(Reason::Deadline), Some(odd)) => {
                (Cause::Rubbish, format!("it said \"{}\" in place of a move", excerpt(&odd.to_string(), 80)))
            }
            (Some(Reason::Deadline), None) => (cause, detail),
            _ => (Cause::Crash, format!("it ended without an answer ({status})")),
        };
        Fault { cause, detail }
    }

    fn memory_fault(&self) -> Fault {
        let (used, limit) =
            (lock(&self.process.ward).peak_memory.unwrap_or(0), self.entrant.limits.memory.unwrap_or(0));
        Fault { cause: Cause::Memory, detail: format!("it used {used} bytes, with a limit of {limit}") }
    }

    /// Its peak memory so far, and the fault if that is too much.
    pub fn measure(&self) -> (Option<u64>, Option<Fault>) {
        let (peak, reason) = {
            let mut ward = lock(&self.process.ward);
            ward.measure();
            (ward.peak_memory, ward.ended)
        };
        (peak, (reason == Some(Reason::Memory)).then(|| self.memory_fault()))
    }
}

impl Drop for Engine<'_> {
    fn drop(&mut self) {
        std::thread::sleep(self.listens_from.saturating_duration_since(Instant::now()));
    }
}

fn settings(limits: &Allowance) -> impl Iterator<Item = Command> {
    let known = [
        ("timeout_turn", limits.turn_time.or(limits.game_time)),
        ("timeout_match", limits.game_time.or(Some(0))),
        ("time_increment", limits.increment),
        ("max_depth", limits.depth),
        ("max_node", limits.nodes),
        ("max_memory", limits.memory),
        ("thread_num", limits.threads),
    ];
    let extra = limits.info.iter().map(|(key, value)| info(key, value));
    known.into_iter().filter_map(|(key, value)| Some(info(key, value?))).chain(extra)
}

/// Finds `score 35`, `Eval -M8` or `ev=35` in a message. A forced result counts from ±30,000.
pub(crate) fn reported_score(message: &str) -> Option<i32> {
    let words = message
        .split(|letter: char| letter.is_whitespace() || "|=:,".contains(letter))
        .filter(|word| !word.is_empty());
    let is_key = |word: &&str| ["score", "eval", "ev"].iter().any(|key| word.eq_ignore_ascii_case(key));
    let text = words
        .skip_while(|word| !is_key(word))
        .nth(1)
        .filter(|_| !message.starts_with("rank") || message.starts_with("rank 1 "))?;
    match text.split_once(['M', 'm']) {
        Some((sign, plies)) => {
            Some((value::WIN - i32::from(plies.parse::<u8>().ok()?)) * if sign == "-" { -1 } else { 1 })
        }
        None => text.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_found_in_the_messages_of_several_engines() {
        let messages = [
            "depth 9 score -35 nodes 5",
            "Speed 661K | Depth 18-37 | Eval -M8 | Node 1K",
            "ev=+M3",
            "Evaluator ready",
            "score high",
        ];
        assert_eq!(messages.map(reported_score), [Some(-35), Some(-29_992), Some(29_997), None, None]);
    }
}
