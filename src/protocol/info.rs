//! What the keys and values of `INFO` mean.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, bail};

use super::words::number;
use crate::dosa;
use crate::engine::Level;
use crate::game::MoveLimit;
use crate::renju::Rule;

const CONTINUOUS_BIT: u8 = 2;
/// Renju and exactly five, which renju wants of black anyway.
const RENJU_AND_EXACT: u8 = 5;
/// About 35 years, which no sum of times can overflow.
const MAX_MILLISECONDS: u64 = 1 << 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Info {
    TimeoutTurn(Duration),
    TimeoutMatch(Duration),
    /// In milliseconds. It is negative once the clock has run out.
    TimeLeft(i64),
    TimeIncrement(Duration),
    MaxMemory(u64),
    /// In KiB.
    HashSize(u64),
    MaxNode(u64),
    MaxDepth(u64),
    ThreadNum(u64),
    Pondering(bool),
    Level(Level),
    Seed(u64),
    /// `game_type 0`.
    HumanOpponent,
    RandomOpening(bool),
    Param(String, i32),
    ShowDetail(i64),
    Messages(MessageForm),
    Book(PathBuf),
    UseDatabase(bool),
    DatabaseReadOnly(bool),
    MaxPlies(MoveLimit),
    /// The rules, or the value that names none. Only renju minds that.
    Rule(Result<Rules, String>),
    /// Only DOSA minds a bad value of this key or the next.
    Color(Result<dosa::Color, dosa::Error>),
    Layout(Result<dosa::Layout, dosa::Error>),
}

impl Info {
    /// Nothing for a key that means nothing to the brain.
    pub fn parse(key: &str, value: &str) -> anyhow::Result<Option<Self>> {
        let amount = || u64::try_from(number(value)?).ok().context("it must not be negative");
        let time = || amount().map(|milliseconds| Duration::from_millis(milliseconds.min(MAX_MILLISECONDS)));
        let limit = || number(value).map(|limit| limit.max(0) as u64);
        let switch = || number(value).map(|number| number != 0);
        if let Some(name) = key.strip_prefix("param_") {
            let value = number(value)?.clamp(i32::MIN.into(), i32::MAX.into());
            return Ok(Some(Self::Param(name.to_owned(), value as i32)));
        }
        let info = match key {
            "timeout_turn" => Self::TimeoutTurn(time()?),
            "timeout_match" => Self::TimeoutMatch(time()?),
            "time_left" => Self::TimeLeft(number(value)?),
            "time_increment" => Self::TimeIncrement(time()?),
            "max_memory" => Self::MaxMemory(amount()?),
            "hash_size" => Self::HashSize(amount()?),
            "max_node" => Self::MaxNode(limit()?),
            "max_depth" => Self::MaxDepth(limit()?),
            "thread_num" => Self::ThreadNum(amount()?),
            "pondering" => Self::Pondering(switch()?),
            "level" => {
                let level = u8::try_from(number(value)?).ok().and_then(Level::new);
                Self::Level(level.context("it must be from 1 to 10")?)
            }
            "seed" => Self::Seed(number(value)? as u64),
            "game_type" if value == "0" => Self::HumanOpponent,
            "random_opening" => Self::RandomOpening(switch()?),
            "show_detail" => Self::ShowDetail(number(value)?),
            "messages" => Self::Messages(value.parse()?),
            "book" => Self::Book(value.into()),
            "usedatabase" => Self::UseDatabase(switch()?),
            "database_readonly" => Self::DatabaseReadOnly(switch()?),
            "max_plies" => Self::MaxPlies(MoveLimit::of(usize::try_from(amount()?).unwrap_or(usize::MAX))),
            "rule" => Self::Rule(Rules::parse(value).ok_or_else(|| value.to_owned())),
            "color" => Self::Color(value.parse()),
            "layout" => Self::Layout(value.parse()),
            _ => return Ok(None),
        };
        Ok(Some(info))
    }
}

/// The value of `INFO rule`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    pub rule: Rule,
    /// The game goes on after a five, whose stones are then dead.
    pub continuous: bool,
}

impl Rules {
    pub fn of(rule: Rule) -> Self {
        Self { rule, continuous: false }
    }

    /// From Piskvork's bits, or a rule's name.
    fn parse(value: &str) -> Option<Self> {
        let Ok(code) = number(value) else { return value.parse().ok().map(Self::of) };
        let code = u8::try_from(code).ok()?;
        let rule = match code & !CONTINUOUS_BIT {
            RENJU_AND_EXACT => Rule::Renju,
            other => Rule::from_code(other)?,
        };
        Some(Self { rule, continuous: code & CONTINUOUS_BIT != 0 })
    }
}

/// The form of a search's MESSAGE line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MessageForm {
    #[default]
    Plain,
    Pygomo,
}

impl FromStr for MessageForm {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> anyhow::Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "plain" => Ok(Self::Plain),
            "pygomo" => Ok(Self::Pygomo),
            _ => bail!("the form of messages is plain or pygomo"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_is_its_bits_or_its_name() {
        let rules = |rule, continuous| Some(Rules { rule, continuous });
        assert_eq!(Rules::parse("2"), rules(Rule::Freestyle, true));
        assert_eq!(Rules::parse("5"), rules(Rule::Renju, false));
        assert_eq!(Rules::parse("6"), rules(Rule::Renju, true));
        assert_eq!(Rules::parse("renju"), rules(Rule::Renju, false));
        for unknown in ["16", "-1", "260", "chess"] {
            assert_eq!(Rules::parse(unknown), None);
        }
    }

    #[test]
    fn a_huge_number_is_the_largest_and_other_text_is_refused() {
        assert_eq!(Info::parse("time_left", &"9".repeat(30)).unwrap(), Some(Info::TimeLeft(i64::MAX)));
        for bad in ["inf", "NaN", "1.5", "-1", ""] {
            assert!(Info::parse("timeout_turn", bad).is_err(), "{bad}");
        }
        assert_eq!(Info::parse("folder", "anything").unwrap(), None);
    }
}
