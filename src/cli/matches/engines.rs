//! One engine's settings: the words after `--engine`, or an `[[engine]]` table.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde::Deserialize;
use toml::Value;

use super::limits::LimitOptions;
use super::values::{Settings, dashed, many, one};
use crate::arena::names;
use crate::arena::plan::Entrant;
use crate::arena::program::{self, OWN_BRAIN};
use crate::cli::output::Usage;
use crate::text::one_line;

#[serde_with::apply(Option => #[serde(deserialize_with = "one")], Vec => #[serde(deserialize_with = "many")])]
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::cli) struct EngineOptions {
    #[serde(alias = "cmd")]
    command: Option<String>,
    /// More arguments, taken as they are.
    args: Vec<String>,
    name: Option<String>,
    dir: Option<PathBuf>,
    /// Files among the arguments that the engine writes, and that are no part of its version.
    output: Vec<String>,
    #[serde(flatten)]
    limits: LimitOptions,
    /// What relative paths count from, if that is not the working folder.
    #[serde(skip)]
    pub base: PathBuf,
}

impl Settings for EngineOptions {
    fn or(self, fallback: Self) -> Self {
        Self {
            command: self.command.or(fallback.command),
            args: [fallback.args, self.args].concat(),
            name: self.name.or(fallback.name),
            dir: self.dir.or(fallback.dir),
            output: [fallback.output, self.output].concat(),
            limits: self.limits.or(fallback.limits),
            base: self.base,
        }
    }
}

/// The keys and values in an engine's words. The first word is its command, unless one says `cmd=`.
pub(in crate::cli) fn entries(words: &[String]) -> Result<Vec<(String, Value)>, Usage> {
    let is_keyed = words.iter().any(|word| word.starts_with("cmd="));
    let entry = |(at, word): (usize, &String)| match word.split_once('=') {
        _ if at == 0 && !is_keyed => Ok(("cmd".into(), word.as_str().into())),
        Some((key, value)) => Ok((key.into(), value.into())),
        None => Err(Usage(format!("{word:?} is not KEY=VALUE; put a command with arguments in quotes"))),
    };
    words.iter().enumerate().map(entry).collect()
}

impl EngineOptions {
    pub fn own_brain() -> Self {
        Self { command: Some(OWN_BRAIN.into()), ..Self::default() }
    }

    /// What to call an engine whose program cannot be found.
    pub fn name_unseen(&self) -> String {
        if let Some(name) = &self.name {
            return one_line(name);
        }
        let mut words = program::split(self.command.as_deref().unwrap_or_default()).unwrap_or_default();
        words.extend(self.args.iter().cloned());
        match words.split_first() {
            Some((program, arguments)) => names::of_command(Path::new(program), arguments),
            None => "an engine".into(),
        }
    }

    /// One without a name gets it at its audition.
    pub fn entrant(self, shared: &LimitOptions, is_dosa: bool) -> anyhow::Result<Entrant> {
        let command = self.command.ok_or_else(|| Usage("it has no command".into()))?;
        let base = self.base.join(".");
        let (mut file, arguments) =
            program::locate(&command, self.args, self.dir.as_deref(), &base, is_dosa)?;
        for output in &self.output {
            let place = arguments
                .iter()
                .position(|argument| program::path_texts(argument).any(|text| text == output));
            file.outputs
                .push(place.ok_or_else(|| Usage(format!("output={output} is none of its arguments")))?);
        }
        Ok(Entrant {
            name: one_line(&self.name.unwrap_or_default()),
            arguments,
            limits: self.limits.or(shared.clone()).allowance()?,
            file,
        })
    }
}

/// The engine of a command that obeys only some `keys`.
pub(in crate::cli) fn lone_entrant(
    words: &[String],
    keys: &[&str],
    is_dosa: bool,
) -> anyhow::Result<Entrant> {
    let entries = entries(words)?;
    for (key, _) in &entries {
        let is_obeyed = key == "cmd" || keys.contains(&dashed(key).as_str());
        ensure!(is_obeyed, Usage(format!("{key}: here an engine takes only {}", keys.join(", "))));
    }
    EngineOptions::read(entries)?.entrant(&LimitOptions::default(), is_dosa)
}
