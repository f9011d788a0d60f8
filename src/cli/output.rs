//! Results on stdout, progress and errors on stderr.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};

/// As `println!`, but a closed pipe or a full disk is an error to return, not a panic.
macro_rules! say {
    ($($argument:tt)*) => {{
        use std::io::Write;
        writeln!(std::io::stdout(), $($argument)*)
    }};
}
pub(super) use say;

/// Arguments that cannot work together. It ends the program with code 2, as clap's errors do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Usage(pub String);

/// Prints an error with its causes on one line. Quoted text cannot steer the terminal.
pub(super) fn complain(error: &anyhow::Error) {
    let _ = writeln!(std::io::stderr(), "error: {}", printable(&format!("{error:#}")));
}

pub(super) fn warn(text: &str) {
    let _ = writeln!(std::io::stderr(), "note: {text}");
}

pub(super) fn printable(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() && !"\n\t".contains(letter) { '\u{fffd}' } else { letter })
        .collect()
}

pub(super) fn exit_code(result: anyhow::Result<()>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|io| io.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            complain(&error);
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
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
