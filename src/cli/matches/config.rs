//! Joins a match's flags with its TOML file.

use std::path::Path;

use anyhow::{Context, ensure};
use toml::{Table, Value};

use super::arguments::Match;
use super::engines::{self, EngineOptions};
use super::values::Settings;
use crate::cli::output::Usage;
use crate::game::Setup;
use crate::store;

/// The settings of `flags`, above those of the file that they name.
pub(super) fn resolve(mut flags: Match) -> anyhow::Result<Match> {
    for (words, number) in flags.engine_words.0.iter().zip(1..) {
        let engine = engines::entries(words).and_then(EngineOptions::read);
        flags.engines.push(engine.with_context(|| format!("engine {number}"))?);
    }
    if let Some(path) = &flags.config {
        let bytes = store::load(path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let file = read(&bytes, folder).with_context(|| format!("in {}", path.display()))?;
        flags = flags.or(file);
    }
    flags.ensure_consistent()?;
    Ok(flags)
}

/// Paths in the file count from its own `folder`.
fn read(bytes: &[u8], folder: &Path) -> anyhow::Result<Match> {
    let mut table: Table = str::from_utf8(bytes).context("TOML must be UTF-8")?.parse()?;
    let engines = table.remove("engine").unwrap_or(Value::Array(Vec::new()));
    let mut settings = Match::read(table)?;

    ensure!(engines.is_array(), Usage("engine: start each engine's table with [[engine]]".into()));
    for (engine, number) in engines.as_array().into_iter().flatten().zip(1..) {
        let entries = match engine {
            Value::Table(table) => table.clone(),
            command => Table::from_iter([("command".into(), command.clone())]),
        };
        let mut engine = EngineOptions::read(entries).with_context(|| format!("engine {number}"))?;
        engine.base = folder.into();
        settings.engines.push(engine);
    }

    settings.bots = settings.bots.map(|bots| folder.join(bots));
    settings.out = settings.out.map(|out| folder.join(out));
    let is_position = |source: &Path| source.to_str().and_then(Setup::from_notation).is_some();
    if let Some(source) = settings.openings_source().filter(|source| !is_position(source)) {
        settings.openings = Some(folder.join(source));
    }
    Ok(settings)
}
