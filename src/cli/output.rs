//! Results on stdout, progress and errors on stderr.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};

use crate::analysis;

/// The reader of stdout, such as `head`, has all that it wants.
#[derive(Debug, thiserror::Error)]
#[error("the output is closed")]
pub(super) struct Closed;

/// Prints a line, and ends the command quietly once nobody reads. Only for commands that write no file.
pub(super) fn stream(line: &str) -> anyhow::Result<()> {
    stream_bytes(format!("{line}\n").as_bytes())
}

pub(super) fn stream_bytes(bytes: &[u8]) -> anyhow::Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(Closed.into()),
        written => written.context("cannot write the output"),
    }
}

/// Prints a line. If nobody reads any more, the command goes on, so that its files get written.
pub(super) fn say_line(line: &str) -> anyhow::Result<()> {
    stream(line).or_else(|error| if error.is::<Closed>() { Ok(()) } else { Err(error) })
}

/// As `println!`, through [`say_line`].
macro_rules! say {
    ($($argument:tt)*) => {
        $crate::cli::output::say_line(&format!($($argument)*))
    };
}
pub(super) use say;

/// A line of JSON in which no letter can steer a terminal.
pub(super) fn json_line(value: &impl serde::Serialize) -> anyhow::Result<String> {
    let mut line = String::new();
    for letter in serde_json::to_string(value)?.chars() {
        if letter.is_control() {
            line += &format!("\\u{:04x}", u32::from(letter));
        } else {
            line.push(letter);
        }
    }
    Ok(line)
}

/// Arguments that cannot work together. It ends the program with code 2, as clap's errors do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Usage(pub String);

/// Prints an error with its causes on one line. Quoted text cannot steer the terminal.
pub(super) fn complain(error: &anyhow::Error) {
    let _ = writeln!(std::io::stderr(), "error: {}", printable(&format!("{error:#}")));
}

pub(super) fn warn(text: &str) {
    log(&format!("note: {text}"));
}

pub(super) fn log(line: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(line));
}

pub(super) fn printable(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() && !"\n\t".contains(letter) { '\u{fffd}' } else { letter })
        .collect()
}

pub(super) fn exit_code(result: anyhow::Result<()>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<Closed>() => ExitCode::SUCCESS,
        Err(error) => {
            complain(&error);
            let is_usage =
                error.is::<Usage>() || matches!(error.downcast_ref(), Some(analysis::Error::Invalid(_)));
            ExitCode::from(if is_usage { 2 } else { 1 })
        }
    }
}

/// A bar on stderr that shows only on a terminal, and leaves nothing behind. A `total` of 0 is unknown.
pub(super) fn progress_bar(done: u64, total: u64) -> ProgressBar {
    let open_ended = total == 0;
    let style = ProgressStyle::with_template(if open_ended {
        "{spinner} {pos}  {wide_msg}"
    } else {
        "{bar:24} {pos}/{len} {eta:>3} left  {wide_msg}"
    });
    let bar = ProgressBar::new(total).with_position(done).with_finish(indicatif::ProgressFinish::AndClear);
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.reset_eta();
    bar
}
