//! A line of JSON as a typed request, and its answer.

use serde::Deserialize;

use super::about::About;
use super::fields::Fields;
use super::message::{Client, Id, Message, Reply, Reporter, VERSION};
use super::outside::{self, OutsideEngine};
use crate::analysis::{
    Analyst, Effort, Error, Question, ReadRequest, SessionRequest, Subject, Words, WriteRequest, guarded,
};
use crate::game::{ErrorReason, SetupSpec};
use crate::text::without_bom;

/// A record of 64 MiB fits, in base64.
pub(crate) const MAX_REQUEST_BYTES: usize = 96 << 20;
/// Each takes far more room in memory than in JSON. The largest tree has about half as many.
const MAX_VALUES: usize = 4_000_000;
/// About the most memory that one value takes.
const VALUE_BYTES: usize = 128;

pub(crate) struct Request {
    pub id: Option<Id>,
    pub task: Task,
    /// About the most memory that it holds.
    pub bytes: usize,
}

/// What a request asks for. A question about a position has the `op` of its [`Question`].
pub(crate) enum Task {
    About,
    Read(ReadRequest),
    Write(Box<WriteRequest>),
    Cancel(Cancel),
    Ask(Box<Inquiry>),
    Session(Box<SessionRequest>, Effort),
}

pub(crate) struct Inquiry {
    position: Words,
    setup: SetupSpec,
    question: Question,
    effort: Effort,
}

#[derive(Deserialize)]
pub(crate) struct Cancel {
    pub target: Id,
}

#[derive(Deserialize)]
struct IdField {
    id: Option<Id>,
}

#[derive(Deserialize)]
struct Header {
    version: Option<u64>,
    op: String,
}

#[derive(Deserialize)]
struct PositionField {
    #[serde(default)]
    position: Words,
}

/// At least as many as the values in the JSON `text`, found without parsing it.
fn count_values(text: &[u8]) -> usize {
    let mut count = 1;
    let mut is_in_string = false;
    let mut bytes = text.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b',' | b'[' | b'{' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

impl Request {
    /// Fails with the message that refuses `line`.
    pub fn parse(line: &[u8]) -> Result<Self, Message<'static>> {
        let refusal = |error: Error| Message::last(None, Err(error));
        if line.len() > MAX_REQUEST_BYTES {
            return Err(refusal(
                Error::Invalid(format!("a request may have at most {} MiB", MAX_REQUEST_BYTES >> 20))
                    .because(ErrorReason::TooLarge),
            ));
        }
        let values = count_values(line);
        if values > MAX_VALUES {
            return Err(refusal(
                Error::Invalid(format!("a request may have at most {MAX_VALUES} values"))
                    .because(ErrorReason::TooLarge),
            ));
        }
        let mut fields = Fields::parse(without_bom(line)).map_err(refusal)?;
        let IdField { id } = fields.take().map_err(refusal)?;
        match Task::parse(fields) {
            Ok(task) => {
                // Only a tree keeps its values apart. A list of words is joined into one text.
                let tree_bytes = if matches!(task, Task::Write(_)) { values * VALUE_BYTES } else { 0 };
                Ok(Self { id, task, bytes: 2 * line.len() + tree_bytes })
            }
            Err(error) => Err(Message::last(id, Err(error))),
        }
    }

    /// Whether it takes thought. The others need not wait for those that do.
    #[cfg(feature = "cli")]
    pub fn searches(&self) -> bool {
        match &self.task {
            Task::Ask(inquiry) => inquiry.question.searches(),
            Task::Session(request, _) => request.command.searches(),
            _ => false,
        }
    }

    /// Sends any progress, and returns the last message. With an `outside` engine, `analyst` never searches.
    pub fn answer(
        self,
        analyst: &mut Analyst,
        outside: Option<&dyn OutsideEngine>,
        client: &mut dyn Client,
    ) -> Message<'static> {
        let mut reporter = Reporter::new(client, &self.id);
        let reply = guarded(|| match self.task {
            Task::About => {
                let mut about = About::of(analyst);
                if let Some(engine) = outside {
                    about.program = engine.name().into();
                }
                Ok(Reply::About(Box::new(about)))
            }
            Task::Read(request) => Ok(Reply::Read(Box::new(request.read()?))),
            Task::Write(request) => Ok(Reply::Write(request.write()?)),
            // Whoever runs several requests at once has answered this already.
            Task::Cancel(_) => Ok(Reply::Cancel { found: false }),
            Task::Session(request, _) if outside.is_some() && request.command.searches() => {
                Err(outside::needs_built_in("this command"))
            }
            Task::Session(request, effort) => {
                Ok(Reply::Session(Box::new(request.answer(analyst, &effort, &mut reporter)?)))
            }
            Task::Ask(inquiry) => {
                let subject = Subject::parse(&inquiry.position.0, &inquiry.setup)?;
                if let Some(engine) = outside.filter(|_| inquiry.question.searches()) {
                    let answer =
                        outside::ask(engine, &subject, &inquiry.question, &inquiry.effort, &mut reporter)?;
                    return Ok(Reply::Outside(answer));
                }
                let answer = analyst.ask(&subject, &inquiry.question, &inquiry.effort, &mut reporter)?;
                Ok(Reply::Answer(Box::new(answer)))
            }
        });
        let cancelled = reporter.was_stopped;
        Message { cancelled, ..Message::last(self.id, reply) }
    }
}

impl Task {
    fn parse(mut fields: Fields) -> Result<Self, Error> {
        let Header { version, op } = fields.take()?;
        if let Some(version) = version.filter(|&version| version != VERSION) {
            let cause =
                format!("the request is of version {version}, and this program speaks version {VERSION}");
            return Err(Error::Invalid(cause));
        }
        let task = match op.as_str() {
            "about" => Self::About,
            "read" => Self::Read(fields.take()?),
            "write" => Self::Write(fields.take()?),
            "cancel" => Self::Cancel(fields.take()?),
            "session" => {
                let request: Box<SessionRequest> = fields.take()?;
                let effort = if request.command.searches() { fields.take()? } else { Effort::default() };
                Self::Session(request, effort)
            }
            _ => {
                let question: Question = fields.take_variant(&op).map_err(with_own_ops)?;
                let effort = if question.searches() { fields.take()? } else { Effort::default() };
                let PositionField { position } = fields.take()?;
                Self::Ask(Box::new(Inquiry { position, setup: fields.take()?, question, effort }))
            }
        };
        fields.finish()?;
        Ok(task)
    }
}

/// An unknown op's error lists only the questions.
fn with_own_ops(error: Error) -> Error {
    match error.to_string().strip_prefix("unknown variant") {
        Some(rest) => {
            Error::Invalid(format!("unknown op{rest}, `about`, `read`, `write`, `session`, `cancel`"))
        }
        None => error,
    }
}
