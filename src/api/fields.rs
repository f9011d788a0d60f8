//! A request's fields, taken one by one, so that every error names its field and none is ignored.

use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::text::excerpt;

pub(super) struct Fields(Map<String, Value>);

impl Fields {
    pub fn parse(line: &[u8]) -> anyhow::Result<Self> {
        ensure!(
            line.len() <= super::MAX_REQUEST_BYTES,
            "a request may have at most {} MiB",
            super::MAX_REQUEST_BYTES >> 20
        );
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let fields =
            serde_json::from_slice(line).map_err(|error| anyhow!("{}", excerpt(&error.to_string(), 200)));
        fields.map(Self).context("the request is no JSON object")
    }

    /// A null is as good as no field.
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> anyhow::Result<Option<T>> {
        let value = self.0.remove(name).filter(|value| !value.is_null());
        value
            .map(serde_json::from_value)
            .transpose()
            .map_err(|error| anyhow!("{name}: {}", excerpt(&error.to_string(), 200)))
    }

    pub fn need<T: DeserializeOwned>(&mut self, name: &str) -> anyhow::Result<T> {
        self.take(name)?.with_context(|| format!("{name} is missing"))
    }

    pub fn flag(&mut self, name: &str) -> anyhow::Result<bool> {
        Ok(self.take(name)?.unwrap_or(false))
    }

    pub fn number(&mut self, name: &str, range: RangeInclusive<u64>) -> anyhow::Result<Option<u64>> {
        let number = self.take::<u64>(name)?;
        ensure!(
            number.is_none_or(|number| range.contains(&number)),
            "{name} must be from {} to {}",
            range.start(),
            range.end()
        );
        Ok(number)
    }

    /// A string, a number, or a list of strings as one text.
    pub fn text(&mut self, name: &str) -> anyhow::Result<Option<String>> {
        let text = |value: Value| match value {
            Value::String(text) => Some(text),
            Value::Number(number) => Some(number.to_string()),
            Value::Array(words) => {
                Some(words.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join(" "))
            }
            _ => None,
        };
        self.take(name)?
            .map(|value| text(value).with_context(|| format!("{name} must be a string")))
            .transpose()
    }

    pub fn named<T: FromStr<Err: std::fmt::Display>>(&mut self, name: &str) -> anyhow::Result<Option<T>> {
        self.text(name)?
            .map(|text| {
                text.parse().map_err(|error| anyhow!("{name}: {}", excerpt(&format!("{error}"), 200)))
            })
            .transpose()
    }

    /// The fields of an object inside the request.
    pub fn object(&mut self, name: &str) -> anyhow::Result<Self> {
        self.need(name).map(Self)
    }

    /// Fails if a field is left that nothing has asked for.
    pub fn finish(&self) -> anyhow::Result<()> {
        let left = self.0.iter().find(|field| !field.1.is_null());
        left.map_or(Ok(()), |(name, _)| Err(anyhow!("this request has no field {:?}", excerpt(name, 40))))
    }
}
