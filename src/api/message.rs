//! What is sent back for a request: its progress, and then its result or an error.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::about::About;
use super::outside::OutsideAnswer;
use crate::analysis::{Answer, Error, ErrorKind, Observer, Progress, ReadFile, SessionReport, WrittenFile};
use crate::engine::Instant;
use crate::game::ErrorDetails;

pub(super) const VERSION: u64 = 1;
const MAX_ID_BYTES: usize = 200;
const PROGRESS_EVERY: Duration = Duration::from_millis(40);

/// A client's name for a request.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "write a number, or a string of at most 200 bytes")]
pub(crate) enum Id {
    Number(serde_json::Number),
    Text(#[serde(deserialize_with = "short")] String),
}

fn short<'a, D: serde::Deserializer<'a>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text.len() <= MAX_ID_BYTES { Ok(text) } else { Err(serde::de::Error::custom("it is too long")) }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Failure"))]
pub(crate) struct Message<'a> {
    pub version: u64,
    #[cfg_attr(test, ts(type = "number | string | null"))]
    pub id: Option<Id>,
    #[serde(flatten)]
    pub content: Content<'a>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional = nullable))]
    pub cancelled: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "FailureContent"))]
#[serde(untagged)]
pub(crate) enum Content<'a> {
    #[cfg_attr(test, ts(skip))]
    Progress { progress: Progress<'a> },
    #[cfg_attr(test, ts(skip))]
    Result { result: Reply },
    Error {
        error: String,
        kind: ErrorKind,
        #[serde(flatten)]
        details: Box<ErrorDetails>,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Reply {
    About(Box<About>),
    Read(Box<ReadFile>),
    Write(WrittenFile),
    Cancel { found: bool },
    Answer(Box<Answer>),
    Outside(OutsideAnswer),
    Session(Box<SessionReport>),
}

impl Message<'_> {
    /// The last message of the request `id`.
    pub fn last(id: Option<Id>, outcome: Result<Reply, Error>) -> Self {
        let content = match outcome {
            Ok(result) => Content::Result { result },
            Err(error) => Content::Error {
                error: error.to_string(),
                kind: error.kind(),
                details: Box::new(error.details()),
            },
        };
        Self { version: VERSION, id, content, cancelled: false }
    }

    #[cfg(feature = "cli")]
    pub fn is_last(&self) -> bool {
        !matches!(self.content, Content::Progress { .. })
    }
}

/// Where a request's messages go, and how it is stopped.
pub(crate) trait Client {
    fn send(&mut self, message: &Message);

    fn should_stop(&mut self) -> bool;
}

/// Tells a client of the progress, though not of every quick depth.
pub(super) struct Reporter<'a> {
    client: &'a mut dyn Client,
    id: &'a Option<Id>,
    last_sent: Instant,
    pub was_stopped: bool,
}

impl<'a> Reporter<'a> {
    pub fn new(client: &'a mut dyn Client, id: &'a Option<Id>) -> Self {
        Self { client, id, last_sent: Instant::now(), was_stopped: false }
    }
}

impl Observer for Reporter<'_> {
    fn should_stop(&mut self) -> bool {
        self.was_stopped |= self.client.should_stop();
        self.was_stopped
    }

    fn progress(&mut self, progress: Progress<'_>) {
        if self.last_sent.elapsed() >= PROGRESS_EVERY {
            self.last_sent = Instant::now();
            let content = Content::Progress { progress };
            self.client.send(&Message { version: VERSION, id: self.id.clone(), content, cancelled: false });
        }
    }
}
