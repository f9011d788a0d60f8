//! Both directions of the line to the manager.

use std::io::Write;

use super::inbox::Inbox;
use crate::protocol::reply::Reply;
use crate::text::excerpt;

pub(super) struct Connection {
    pub inbox: Inbox,
    output: Box<dyn Write>,
    /// Nobody is reading any more.
    pub broken: bool,
}

impl Connection {
    pub fn new(inbox: Inbox, output: Box<dyn Write>) -> Self {
        Self { inbox, output, broken: false }
    }

    /// In one write, since some managers parse each read alone.
    pub fn send(&mut self, reply: &Reply) {
        let line = format!("{reply}\n");
        if self.output.write_all(line.as_bytes()).is_err() || self.output.flush().is_err() {
            self.broken = true;
        }
    }

    pub fn say(&mut self, text: String) {
        self.send(&Reply::Message(text));
    }

    /// Tells of a fault that the brain can work around.
    pub fn note(&mut self, error: &anyhow::Error) {
        self.say(excerpt(&format!("Note: {error:#}"), 400));
    }
}
