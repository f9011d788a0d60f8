//! The doors of the WebAssembly module. `src/web/board/worker.js` is their other side.
#![allow(unsafe_code)]

use std::cell::RefCell;

use super::{Client, Message, Request};
use crate::analysis::Analyst;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Writes the request, whose length the host has given, at `start`.
    fn take(start: *mut u8);
    safe fn send(start: *const u8, length: usize);
    safe fn is_stopped() -> bool;
}

thread_local! {
    static ANALYST: RefCell<Analyst> = RefCell::new(Analyst::new());
}

struct Host;

impl Client for Host {
    fn send(&mut self, message: &Message) {
        let text = serde_json::to_string(message).expect("its keys are strings");
        send(text.as_ptr(), text.len());
    }

    fn should_stop(&mut self) -> bool {
        is_stopped()
    }
}

/// Answers a request of `length` bytes.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn answer(length: usize) {
    let mut line = vec![0; length];
    // SAFETY: the host writes `length` bytes, and `line` has them.
    unsafe { take(line.as_mut_ptr()) };
    let last = match Request::parse(&line) {
        Ok(request) => ANALYST.with_borrow_mut(|analyst| request.answer(analyst, None, &mut Host)),
        Err(refusal) => refusal,
    };
    Host.send(&last);
}
