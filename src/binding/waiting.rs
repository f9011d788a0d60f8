//! Waits for another thread, while the caller watches for Ctrl-C.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(20);

/// Tells whether the caller has been interrupted. It is asked a few times a second.
pub type Interrupted<'a> = &'a mut dyn FnMut() -> bool;

/// Nothing if the caller is interrupted, or nothing more can come.
pub(super) fn receive<T>(receiver: &Receiver<T>, is_interrupted: Interrupted) -> Option<T> {
    loop {
        match receiver.recv_timeout(POLL) {
            Ok(value) => return Some(value),
            Err(RecvTimeoutError::Timeout) if !is_interrupted() => {}
            Err(_) => return None,
        }
    }
}
