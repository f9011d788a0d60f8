//! A match's TOML file. It becomes arguments, so that both ways mean and check the same.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, bail};
use clap::Parser;
use toml::Value;

use super::arguments::Match;
use crate::cli::options::explain;
use crate::record::{Decoded, Encoding};
use crate::store;

/// `given`, with its configuration file's settings beneath the command line's.
pub(super) fn apply(given: Match) -> anyhow::Result<Match> {
    let Some(path) = &given.config else { return Ok(given) };
    let Decoded { text, doubt } = store::load_text(path, Some(Encoding::UTF_8))?;
    anyhow::ensure!(doubt.is_none(), "{} is not UTF-8, as TOML must be", path.display());
    let read = || {
        let from_file =
            arguments(&text.parse()?, path.parent().unwrap_or(Path::new("")), given.engines.0.is_empty())?;
        let typed = std::env::args_os().skip_while(|word| word != "match").skip(1);
        let all =
            std::iter::once("match".into()).chain(from_file.into_iter().map(OsString::from)).chain(typed);
        Match::try_parse_from(all).map_err(explain)
    };
    read().with_context(|| format!("in {}", path.display()))
}

/// Paths in the file count from its own folder, `base`.
fn arguments(table: &toml::Table, base: &Path, with_engines: bool) -> anyhow::Result<Vec<String>> {
    let mut words = Vec::new();
    for (key, value) in table {
        match (normal(key).as_str(), value) {
            ("engine" | "engines", Value::Array(engines)) => {
                for engine in engines.iter().filter(|_| with_engines) {
                    words.extend(engine_words(engine, base)?);
                }
            }
            ("engine" | "engines", _) => bail!("start each engine's table with [[engine]]"),
            ("config" | "help", _) => bail!("{key} does not belong in the file"),
            (key @ ("out" | "openings"), Value::String(path)) if path != "none" => {
                words.push(format!("--{key}={}", base.join(path).display()))
            }
            (key, Value::Boolean(wanted)) => words.extend(wanted.then(|| format!("--{key}"))),
            (key, value) => {
                words.extend(settings(key, value)?.into_iter().map(|setting| format!("--{setting}")))
            }
        }
    }
    Ok(words)
}

fn engine_words(engine: &Value, base: &Path) -> anyhow::Result<Vec<String>> {
    let mut table = match engine {
        Value::Table(table) => table.iter().map(|(key, value)| (normal(key), value.clone())).collect(),
        other => toml::Table::from_iter([("command".into(), other.clone())]),
    };
    let command =
        table.remove("command").or_else(|| table.remove("cmd")).context("an [[engine]] has no command")?;
    let mut words = vec![
        "--engine".into(),
        format!("cmd={}", plain("command", &command)?),
        format!("base={}", base.join(".").display()),
    ];
    for (key, value) in &table {
        match (key.as_str(), value) {
            ("args", Value::Array(arguments)) => arguments
                .iter()
                .try_for_each(|word| plain(key, word).map(|word| words.push(format!("arg={word}"))))?,
            _ => words.extend(settings(key, value)?),
        }
    }
    Ok(words)
}

fn normal(key: &str) -> String {
    key.to_lowercase().replace('_', "-")
}

/// `key=value`; for a table, once for each entry.
fn settings(key: &str, value: &Value) -> anyhow::Result<Vec<String>> {
    match value {
        Value::Table(table) => {
            table.iter().map(|(name, value)| Ok(format!("{key}={name}={}", plain(name, value)?))).collect()
        }
        Value::Array(items) => Ok(vec![format!(
            "{key}={}",
            items.iter().map(|item| plain(key, item)).collect::<anyhow::Result<Vec<_>>>()?.join(",")
        )]),
        _ => Ok(vec![format!("{key}={}", plain(key, value)?)]),
    }
}

fn plain(key: &str, value: &Value) -> anyhow::Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        Value::Boolean(flag) => Ok(u8::from(*flag).to_string()),
        _ => bail!("{key} must be a text or a number"),
    }
}
