//! Runs the programs, and finds the optional test data.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rand::SeedableRng;
use serde_json::Value;
use stoneline::renju::{Color, Point, Position, Rule, Size};

pub const STONELINE: &str = env!("CARGO_BIN_EXE_stoneline");
pub const BRAIN: &str = env!("CARGO_BIN_EXE_pbrain-stoneline");
/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub fn random(seed: u64) -> rand_pcg::Pcg64Mcg {
    rand_pcg::Pcg64Mcg::seed_from_u64(seed)
}

pub fn points(text: &str) -> Vec<Point> {
    Size::STANDARD.parse_points(text).unwrap()
}

pub fn game(rule: Rule, moves: &str) -> Position {
    Position::from_moves(rule, Size::STANDARD, &points(moves)).unwrap()
}

pub fn diagram(black: &str, white: &str, to_move: Color) -> Position {
    Position::from_stones(Rule::Renju, Size::STANDARD, &points(black), &points(white), to_move).unwrap()
}

/// Past the test harness's capture, so that it shows in every run.
pub fn skip(lacking: &str) {
    let line = format!("SKIPPED {}: it needs {lacking}\n", std::thread::current().name().unwrap());
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

pub fn test_data(path: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("STONELINE_TEST_DATA");
    if folder.is_none() {
        skip("STONELINE_TEST_DATA");
    }
    folder.map(|folder| Path::new(&folder).join(path))
}

pub fn table(path: &Path) -> Vec<HashMap<String, String>> {
    let text = std::fs::read_to_string(path).unwrap();
    let mut lines =
        text.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').map(String::from));
    let header = lines.next().unwrap();
    let rows: Vec<_> = lines.map(|fields| header.clone().zip(fields).collect()).collect();
    assert!(!rows.is_empty());
    rows
}

pub fn wait_for(what: &str, mut done: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !done() {
        assert!(start.elapsed() < PATIENCE, "still waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A scratch folder to run `stoneline` in.
pub struct Desk(tempfile::TempDir);

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(STONELINE);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command.env_remove("LANGUAGE").env("LC_ALL", "C");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn feed(&self, line: &str, input: &str) -> Run {
        let mut child = self.command(line).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        Run::of(child)
    }

    pub fn run(&self, line: &str) -> Run {
        self.feed(line, "")
    }

    /// A match's games, in order.
    pub fn games(&self, folder: &str) -> Vec<Value> {
        let mut games: Vec<Value> =
            self.read(&format!("{folder}/games.jsonl")).lines().map(|line| line.parse().unwrap()).collect();
        games.sort_by_key(|game| game["number"].as_u64());
        games
    }

    /// An engine in shell. `cases` of the line `$line` come before the usual answers.
    #[cfg(unix)]
    pub fn engine(&self, name: &str, cases: &str) {
        let usual = "START*) n=0; echo OK;; END) exit;;";
        self.write(
            "draft",
            format!("#!/bin/sh\nwhile read -r line; do case $line in {cases} {usual} esac; done\n"),
        );
        // By another process: a file that this one has open for writing cannot be run while a test forks.
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        assert!(
            Command::new("install").args([self.path("draft"), self.path(name)]).status().unwrap().success()
        );
    }
}

impl Run {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        Self {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn text(self) -> String {
        // A match on a slow machine says how far it is.
        let remarks: Vec<&str> = self.err.lines().filter(|line| !line.starts_with("progress:")).collect();
        assert_eq!((self.code, remarks), (Some(0), vec![]), "{}", self.out);
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        self.text().parse().unwrap()
    }

    #[track_caller]
    pub fn fails(self, code: i32, cause: &str) -> Self {
        assert!(self.code == Some(code) && self.err.contains(cause), "{:?}: {}", self.code, self.err);
        self
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

/// A running brain. As under Piskvork, its stderr is part of its output.
pub struct Brain {
    pub child: Child,
    pub input: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Brain {
    /// `STONELINE_TEST_BRAIN` names another command to test, such as the exe under Wine.
    pub fn start(arguments: &str) -> Self {
        let words = std::env::var("STONELINE_TEST_BRAIN")
            .map_or(vec![BRAIN.into()], |command| shlex::split(&command).unwrap());
        Self::spawn(Command::new(&words[0]).args(&words[1..]).args(arguments.split_whitespace()))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let ((output, writer), (sender, lines)) = (std::io::pipe().unwrap(), channel());
        let mut child =
            command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        command.stdout(Stdio::null()).stderr(Stdio::null());
        std::thread::spawn(move || {
            BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Self { input: child.stdin.take(), child, lines }
    }

    pub fn send(&mut self, lines: &str) -> &mut Self {
        self.input.as_mut().unwrap().write_all(format!("{lines}\n").as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn line(&mut self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("the brain is silent")
    }

    /// The next line that is no message.
    #[track_caller]
    pub fn answer(&mut self) -> String {
        loop {
            let line = self.line();
            if !line.starts_with("MESSAGE ") {
                return line;
            }
        }
    }

    /// Closes its input, and returns its remaining answers.
    pub fn finish(mut self) -> Vec<String> {
        self.input = None;
        wait_for("the brain to end", || self.child.try_wait().unwrap().is_some());
        assert!(self.child.wait().unwrap().success());
        std::iter::from_fn(|| self.lines.recv_timeout(Duration::from_secs(2)).ok())
            .filter(|line| !line.starts_with("MESSAGE "))
            .collect()
    }
}

impl Drop for Brain {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
