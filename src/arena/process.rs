//! The pipes to one engine: bounded reads, a log, and its last words.

use std::collections::VecDeque;
use std::fmt::Write as _;
use std::io::{self, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::os::is_readable;
use super::plan::Entrant;
use super::watchdog::{Reason, Ward, Watchdog, lock};
use crate::protocol::lines::Lines;
use crate::text::excerpt;

/// More output than this for one answer is a flood.
pub(super) const MAX_OUTPUT: usize = 32 << 20;
const LAST_LINES: usize = 10;
const MAX_LOG: usize = 16 << 20;
/// To sleep and be woken takes as long as an answer this quick, so the runner stays awake for it.
const INSTANT: Duration = Duration::from_micros(250);
/// How long an engine has to obey END.
const END_GRACE: Duration = Duration::from_secs(1);

/// The timed protocol lines of one game, if they are wanted.
#[derive(Clone, Default)]
pub(super) struct Log(Option<(Instant, Arc<Mutex<String>>)>);

impl Log {
    pub fn new(wanted: bool) -> Self {
        Self(wanted.then(|| (Instant::now(), Arc::default())))
    }

    pub fn note(&self, name: &str, mark: &str, text: &str) {
        let Some((start, log)) = &self.0 else { return };
        let mut log = lock(log);
        for line in text.lines() {
            if log.len() < MAX_LOG {
                let _ = writeln!(
                    log,
                    "{:10.3} {name} {mark} {}",
                    start.elapsed().as_secs_f64(),
                    excerpt(line, 2000)
                );
            }
        }
    }

    pub fn text(&self) -> Option<String> {
        self.0.as_ref().map(|(_, log)| lock(log).clone())
    }
}

/// What both of an engine's outputs feed.
#[derive(Default)]
struct Transcript {
    name: String,
    log: Log,
    last_lines: VecDeque<String>,
    /// Its first line on stderr.
    first_complaint: Option<String>,
}

impl Transcript {
    fn hear(&mut self, mark: &str, line: &str) {
        self.log.note(&self.name, mark, line);
        if self.last_lines.len() == LAST_LINES {
            self.last_lines.pop_front();
        }
        self.last_lines.push_back(excerpt(line, 200));
    }
}

struct Output {
    pipe: ChildStdout,
    ward: Arc<Mutex<Ward>>,
    /// Since the last command.
    bytes: usize,
    /// Its last output came within `INSTANT`.
    is_instant: bool,
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = Instant::now();
        while self.is_instant && start.elapsed() < INSTANT && !is_readable(&self.pipe, Duration::ZERO) {
            std::thread::yield_now();
        }
        // A process that escaped its family could hold the pipe open for ever.
        while self.bytes <= MAX_OUTPUT {
            if is_readable(&self.pipe, Duration::from_millis(200)) {
                self.is_instant = start.elapsed() < INSTANT;
                return self.pipe.read(buffer).inspect(|count| self.bytes += count);
            }
            if lock(&self.ward).ended.is_some() {
                break;
            }
        }
        Ok(0)
    }
}

pub(super) struct Process {
    pub ward: Arc<Mutex<Ward>>,
    input: Option<ChildStdin>,
    output: Lines<BufReader<Output>>,
    transcript: Arc<Mutex<Transcript>>,
    errors: JoinHandle<()>,
    line_end: &'static str,
}

impl Process {
    pub fn spawn(entrant: &Entrant, watchdog: &Watchdog) -> anyhow::Result<Self> {
        let mut command = Command::new(&entrant.file.path);
        command.args(&entrant.arguments).current_dir(&entrant.file.dir);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let ward = watchdog.spawn(&mut command, entrant.limits.memory)?;
        let (input, pipe, errors) = {
            let mut ward = lock(&ward);
            let child = ward.child();
            (
                child.stdin.take(),
                child.stdout.take().context("it has no output")?,
                child.stderr.take().context("it has no output")?,
            )
        };
        let transcript =
            Arc::new(Mutex::new(Transcript { name: entrant.name.clone(), ..Transcript::default() }));
        let listener = transcript.clone();
        let listen = move || {
            for line in Lines(BufReader::new(errors)) {
                let mut transcript = lock(&listener);
                transcript.hear("!", &line.text);
                transcript.first_complaint.get_or_insert(line.text);
            }
        };
        let output = Lines(BufReader::new(Output { pipe, ward: ward.clone(), bytes: 0, is_instant: false }));
        Ok(Self {
            ward,
            input,
            output,
            transcript,
            line_end: entrant.line_end(),
            errors: std::thread::Builder::new().spawn(listen)?,
        })
    }

    /// Starts a game's log and last lines.
    pub fn attach(&mut self, log: &Log) {
        let mut transcript = lock(&self.transcript);
        transcript.log = log.clone();
        transcript.last_lines.clear();
    }

    /// The watchdog ends the process unless this is called again within `patience`.
    pub fn allow(&self, patience: Option<Duration>) {
        lock(&self.ward).deadline = patience.and_then(|patience| Instant::now().checked_add(patience));
    }

    /// A failure shows when the answer does not come.
    pub fn send(&mut self, lines: &str) {
        if self.line_end == "\n" {
            self.send_raw(lines)
        } else {
            self.send_raw(&lines.replace('\n', self.line_end))
        }
    }

    /// With the line ends that `lines` have.
    pub fn send_raw(&mut self, lines: &str) {
        self.output.0.get_mut().bytes = 0;
        {
            let transcript = lock(&self.transcript);
            transcript.log.note(&transcript.name, "<", lines);
        }
        let _ = self.input.as_mut().map(|input| input.write_all(lines.as_bytes()));
    }

    /// The next line, unless the process has ended or floods.
    pub fn receive(&mut self) -> Option<String> {
        self.output.next().map(|line| line.text).inspect(|line| lock(&self.transcript).hear(">", line))
    }

    pub fn has_flooded(&self) -> bool {
        self.output.0.get_ref().bytes > MAX_OUTPUT
    }

    /// Waits up to `patience` for the process to end by itself, then ends it; tells how it ended.
    pub fn stop(&self, patience: Duration) -> String {
        wait_until(patience, || lock(&self.ward).has_exited());
        let status = lock(&self.ward).end(Reason::Exit);
        wait_until(Duration::from_millis(100), || self.errors.is_finished());
        status
    }

    pub fn first_complaint(&self) -> Option<String> {
        lock(&self.transcript).first_complaint.clone()
    }

    pub fn last_lines(&self) -> Vec<String> {
        lock(&self.transcript).last_lines.iter().cloned().collect()
    }

    /// The last lines, quoted for the end of an error.
    pub fn last_words(&self) -> String {
        self.last_lines().iter().map(|line| format!("\n  | {line}")).collect()
    }
}

fn wait_until(patience: Duration, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() && start.elapsed() < patience {
        std::thread::sleep((start.elapsed() / 4).max(Duration::from_micros(100)));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.allow(Some(END_GRACE));
        self.send("END\n");
        self.input = None;
        self.stop(END_GRACE);
    }
}
