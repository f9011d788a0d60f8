//! DOSA's set-up in a game's root. SGF's standard does not know the game.

use super::names::{DOSA, FIRST, LAYOUT, POSITION};
use super::scanner::Properties;
use crate::game::{GameKind, Setup, SetupSpec};
use crate::record::Error;
use crate::record::rule_title::RULE;

/// Removes the properties of DOSA's set-up from a `root` and gives what they say, if the game is DOSA.
pub(super) fn take_setup(root: &mut Properties) -> Result<Option<SetupSpec>, Error> {
    if !root.iter().any(|(name, value)| name == RULE && value.trim().eq_ignore_ascii_case(DOSA)) {
        return Ok(None);
    }
    let mut spec = SetupSpec { game: Some(GameKind::Dosa), ..SetupSpec::default() };
    for (name, value) in std::mem::take(root) {
        let text = value.trim();
        match &*name {
            RULE => {}
            "SZ" => spec.size = Some(text.parse().map_err(|error| format!("SZ: {error}"))?),
            LAYOUT => spec.layout = Some(text.parse().map_err(Error::whole)?),
            FIRST => spec.first = Some(text.parse().map_err(Error::whole)?),
            POSITION => spec.start = Some(text.to_owned()),
            _ => root.push((name, value)),
        }
    }
    Ok(Some(spec))
}

/// The properties that say how a DOSA game starts.
pub(super) fn start(setup: &Setup) -> Vec<(&'static str, String)> {
    let spec = SetupSpec::of(setup);
    match (spec.start, spec.layout.zip(spec.first)) {
        (Some(position), _) => vec![(POSITION, position)],
        (None, Some((layout, first))) => vec![(LAYOUT, layout.to_string()), (FIRST, first.to_string())],
        (None, None) => Vec::new(),
    }
}
