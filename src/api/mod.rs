//! The JSON requests and results of `stoneline serve` and of both builds of the board.
//! protocol/analysis.md specifies them.

mod fields;
#[cfg(all(feature = "page", target_family = "wasm"))]
mod module;
mod position;
mod questions;
mod records;
pub(crate) mod results;

use std::time::Duration;

use serde_json::{Value, json};

use crate::analysis::{Analyst, Observer, Progress};
use crate::engine::Instant;
use crate::game::Game;
use fields::Fields;

const VERSION: u64 = 1;
/// A record of 64 MiB fits, in base64.
pub(crate) const MAX_REQUEST_BYTES: usize = 96 << 20;
const MAX_ID_BYTES: usize = 200;
const PROGRESS_EVERY: Duration = Duration::from_millis(40);

/// A request that names what it wants.
pub(crate) struct Request {
    /// A string or a number, or null if it has none.
    pub id: Value,
    op: String,
    fields: Fields,
}

/// Where a request's messages go, and how it is stopped.
pub(crate) trait Client {
    fn send(&mut self, message: Value);

    fn should_stop(&mut self) -> bool;
}

/// The last message of the request `id`.
pub(crate) fn outcome(id: &Value, outcome: anyhow::Result<Value>) -> Value {
    match outcome {
        Ok(result) => json!({ "version": VERSION, "id": id, "result": result }),
        Err(error) => json!({ "version": VERSION, "id": id, "error": format!("{error:#}") }),
    }
}

/// Tells a client of the progress, though not of every quick depth.
struct Reporter<'a> {
    client: &'a mut dyn Client,
    id: &'a Value,
    /// The game whose lines are searched.
    game: Option<Game>,
    last: Instant,
    was_stopped: bool,
}

impl Observer for Reporter<'_> {
    fn should_stop(&mut self) -> bool {
        self.was_stopped |= self.client.should_stop();
        self.was_stopped
    }

    fn progress(&mut self, progress: Progress<'_>) {
        if self.last.elapsed() < PROGRESS_EVERY {
            return;
        }
        let progress = match (progress, &self.game) {
            (Progress::Lines(report), Some(game)) => results::report(game, report),
            (Progress::Steps { done, total }, _) => json!({ "done": done, "total": total }),
            (Progress::Nodes(nodes), _) => json!({ "nodes": nodes }),
            _ => return,
        };
        self.last = Instant::now();
        self.client.send(json!({ "version": VERSION, "id": self.id, "progress": progress }));
    }
}

impl Request {
    /// Fails with the message that refuses `line`.
    pub fn parse(line: &[u8]) -> Result<Self, Value> {
        let mut id = Value::Null;
        let mut parse = || {
            let mut fields = Fields::parse(line)?;
            let given = fields.take("id")?.unwrap_or(Value::Null);
            let is_plain = !given.is_array() && !given.is_object() && given.to_string().len() <= MAX_ID_BYTES;
            anyhow::ensure!(is_plain, "id must be a number, or a string of at most {MAX_ID_BYTES} bytes");
            id = given;
            let version = fields.take("version")?.unwrap_or(VERSION);
            anyhow::ensure!(
                version == VERSION,
                "the request is of version {version}, and this program speaks version {VERSION}"
            );
            Ok((fields.need("op")?, fields))
        };
        match parse() {
            Ok((op, fields)) => Ok(Self { id, op, fields }),
            Err(error) => Err(outcome(&id, Err(error))),
        }
    }

    /// It searches nothing, and need not wait for those that do.
    #[cfg(feature = "cli")]
    pub fn is_quick(&self) -> bool {
        matches!(self.op.as_str(), "about" | "position" | "book" | "read" | "write")
    }

    /// The id of the request that it cancels, if it is a cancellation.
    #[cfg(feature = "cli")]
    pub fn target(&mut self) -> Option<anyhow::Result<Value>> {
        (self.op == "cancel")
            .then(|| self.fields.need("target").and_then(|target| self.fields.finish().map(|()| target)))
    }

    /// Sends any progress, and returns the last message.
    pub fn answer(mut self, analyst: &mut Analyst, client: &mut dyn Client) -> Value {
        let mut reporter =
            Reporter { client, id: &self.id, game: None, last: Instant::now(), was_stopped: false };
        let fields = &mut self.fields;
        let result = match self.op.as_str() {
            "about" => fields.finish().map(|()| about(analyst)),
            "read" => records::read(fields),
            "write" => records::write(fields),
            op => questions::answer(op, fields, analyst, &mut reporter),
        };
        let was_stopped = reporter.was_stopped;
        let mut message = outcome(&self.id, result);
        if was_stopped {
            message["cancelled"] = true.into();
        }
        message
    }
}

fn about(analyst: &Analyst) -> Value {
    json!({
        "program": concat!("Stoneline ", env!("CARGO_PKG_VERSION")), "kernels": crate::engine::Isa::detect().name(),
        "cores": std::thread::available_parallelism().map_or(1, |cores| cores.get().min(crate::MAX_THREADS)),
        "book": analyst.has_book(),
    })
}
