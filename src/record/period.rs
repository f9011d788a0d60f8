//! A year, a month or a day.

use std::str::FromStr;

use serde_with::DeserializeFromStr;

/// A year, a month or a day. Later ones are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, DeserializeFromStr)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Period {
    /// Its first and its last day, each as the number `YYYYMMDD`.
    pub(crate) first: u32,
    pub(crate) last: u32,
}

impl Period {
    fn new(year: u32, month: Option<u32>, day: Option<u32>) -> Option<Self> {
        let is_valid = (1000..=9999).contains(&year)
            && month.is_none_or(|month| (1..=12).contains(&month))
            && day.is_none_or(|day| (1..=31).contains(&day));
        let number = |month: u32, day: u32| (year * 100 + month) * 100 + day;
        is_valid.then(|| Self {
            first: number(month.unwrap_or(1), day.unwrap_or(1)),
            last: number(month.unwrap_or(12), day.unwrap_or(31)),
        })
    }

    /// As much as is plain from a record's date: what follows its year is the month and the day.
    pub(super) fn in_text(text: &str) -> Option<Self> {
        let mut numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter(|part| !part.is_empty());
        let year = numbers.find(|part| part.len() == 4)?.parse().ok()?;
        // A time of day may follow a date whose year comes last.
        let is_first = text.trim_start().bytes().take(4).all(|byte| byte.is_ascii_digit());
        let mut next = || numbers.next().filter(|_| is_first)?.parse().ok();
        let (month, day) = (next(), next());
        Self::new(year, month, day).or(Self::new(year, month, None)).or(Self::new(year, None, None))
    }

    /// Whether all of it lies before `other`.
    pub(super) fn is_before(self, other: Self) -> bool {
        self.last < other.first
    }
}

impl FromStr for Period {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<u32>> =
            text.trim().split(['-', '.', '/']).map(|part| part.parse().ok()).collect();
        let period = match numbers.as_deref() {
            Some(&[year]) => Self::new(year, None, None),
            Some(&[year, month]) => Self::new(year, Some(month), None),
            Some(&[year, month, day]) => Self::new(year, Some(month), Some(day)),
            _ => None,
        };
        period.ok_or("write a date as 2019, 2019-08 or 2019-08-05")
    }
}
