//! What the page starts with.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::record::ReadOptions;

/// The answer to a post to `settings`.
#[derive(Serialize)]
pub(crate) struct Settings {
    /// It is new for each run. By it, a reload does not open the file over the work on it.
    pub run: String,
    pub file: Option<Opened>,
}

/// The only file that the page can read: the one that the command was given.
#[derive(Serialize)]
pub(crate) struct Opened {
    name: String,
    read: OpenedFields,
}

/// The fields of the `read` request for that file.
#[skip_serializing_none]
#[derive(Serialize)]
struct OpenedFields {
    bytes: String,
    rule: Option<String>,
    size: Option<String>,
    opening_rule: Option<String>,
    encoding: Option<String>,
}

impl Opened {
    pub fn new(name: String, bytes: &[u8], options: &ReadOptions) -> Self {
        let read = OpenedFields {
            bytes: BASE64_STANDARD.encode(bytes),
            rule: options.rule.map(|rule| rule.to_string()),
            size: options.size.map(|size| size.to_string()),
            opening_rule: options.opening_rule.map(|rule| rule.to_string()),
            encoding: options.encoding.map(|encoding| encoding.to_string()),
        };
        Self { name, read }
    }
}
