//! The values of a match's settings. A flag, an engine's word and a key in a file all read them alike.

use std::fmt::Display;
use std::str::FromStr;

use clap::ValueEnum;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use toml::{Table, Value};

use crate::cli::options;
use crate::cli::output::Usage;

/// A whole number in a range.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::cli) struct Bounded<const LEAST: u64, const MOST: u64>(pub u64);

pub(super) type Count<const MOST: u64> = Bounded<1, MOST>;

impl<const LEAST: u64, const MOST: u64> FromStr for Bounded<LEAST, MOST> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(number) if (LEAST..=MOST).contains(&number) => Ok(Self(number)),
            _ => Err(format!("write a whole number from {LEAST} to {MOST}")),
        }
    }
}

/// A time that is written with its unit.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::cli) struct Millis(pub u64);

impl FromStr for Millis {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(options::duration(text)?.as_millis() as u64))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::cli) struct Bytes(pub u64);

impl FromStr for Bytes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        options::bytes(text).map(Self)
    }
}

/// An INFO line for an engine.
#[derive(Clone, PartialEq)]
pub(in crate::cli) struct Info {
    pub key: String,
    pub value: String,
}

impl FromStr for Info {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').ok_or("write KEY=VALUE")?;
        if key.is_empty() || key.contains(char::is_whitespace) || text.contains(char::is_control) {
            return Err("the key must be one word, and the value one line");
        }
        Ok(Self { key: key.into(), value: value.into() })
    }
}

/// Settings of which any may be left out.
pub(in crate::cli) trait Settings: Default + DeserializeOwned {
    /// These settings, with those of `fallback` where they say nothing.
    fn or(self, fallback: Self) -> Self;

    /// Reads one key at a time, since serde cannot name the key of a fault in a flattened struct.
    /// A later entry outranks an earlier one.
    fn read(entries: impl IntoIterator<Item = (String, Value)>) -> Result<Self, Usage> {
        let mut settings = Self::default();
        for (key, value) in entries {
            let entry = Table::from_iter([(dashed(&key), value)]);
            let given =
                Self::deserialize(entry).map_err(|error| Usage(format!("{key}: {}", error.message())))?;
            settings = given.or(settings);
        }
        Ok(settings)
    }
}

/// `key` as its flag spells it.
pub(super) fn dashed(key: &str) -> String {
    key.to_lowercase().replace('_', "-")
}

/// Each item of a list, each entry of a table as `KEY=VALUE`, or a single value.
fn texts(value: Value) -> Result<Vec<String>, &'static str> {
    let item = |value: Value| match value {
        Value::String(text) => Ok(text),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        _ => Err("write a text or a number"),
    };
    let entry = |(key, value): (String, Value)| match value {
        // The protocol's switches are 0 and 1.
        Value::Boolean(is_on) => Ok(format!("{key}={}", u8::from(is_on))),
        value => Ok(format!("{key}={}", item(value)?)),
    };
    match value {
        Value::Array(items) => items.into_iter().map(item).collect(),
        Value::Table(table) => table.into_iter().map(entry).collect(),
        value => Ok(vec![item(value)?]),
    }
}

/// A value as its flag would have it, so `[0, 10]` is `0,10`.
pub(super) fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let parts = texts(Value::deserialize(deserializer)?).map_err(Error::custom)?;
    Ok(parts.join(","))
}

/// Reads a setting that has one value.
pub(super) fn one<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    text(deserializer)?.parse().map(Some).map_err(Error::custom)
}

/// Reads a setting that may be repeated.
pub(super) fn many<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let texts = texts(Value::deserialize(deserializer)?).map_err(Error::custom)?;
    texts.iter().map(|text| text.parse().map_err(Error::custom)).collect()
}

/// Reads a setting that is one of a few names.
pub(super) fn choice<'de, D: Deserializer<'de>, T: ValueEnum>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::from_str(&text(deserializer)?, true).map(Some).map_err(|_| {
        let known = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<String> = known.map(|value| value.get_name().to_owned()).collect();
        Error::custom(format!("write one of {}", names.join(", ")))
    })
}
