//! The catalogue of texts: the page's JSON files, one for each language.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::OnceLock;

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(in crate::cli) enum Language {
    #[value(name = "en", alias = "english")]
    English,
    #[value(name = "tr", alias = "turkish", alias = "türkçe")]
    Turkish,
    #[value(name = "cs", alias = "czech", alias = "čeština")]
    Czech,
    #[value(name = "zh", alias = "chinese", alias = "中文")]
    Chinese,
}

/// The code and the file of each [`Language`], in its order.
const FILES: [(&str, &str); 4] = [
    ("en", include_str!("../../web/board/texts/en.json")),
    ("tr", include_str!("../../web/board/texts/tr.json")),
    ("cs", include_str!("../../web/board/texts/cs.json")),
    ("zh", include_str!("../../web/board/texts/zh.json")),
];

/// A file is parsed when its first text is needed.
static TEXTS: [OnceLock<HashMap<String, String>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];

impl Language {
    /// English, unless the locale has one of the others.
    pub fn of_locale() -> Self {
        let locale = sys_locale::get_locale().unwrap_or_default();
        let code = locale.split('-').next().unwrap_or_default();
        Self::from_str(code, true).unwrap_or(Self::English)
    }

    /// Such as `tr`.
    pub fn code(self) -> &'static str {
        FILES[self as usize].0
    }

    /// The text of `key`. As on the page, a key that has none stands for itself.
    pub fn text(self, key: &str) -> &str {
        let parse = || serde_json::from_str(FILES[self as usize].1).expect("a test reads each catalogue");
        TEXTS[self as usize].get_or_init(parse).get(key).map_or(key, String::as_str)
    }

    /// The text of `key`, with the `values` in place of their names in braces.
    pub fn fill(self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let mut parts = self.text(key).split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (blank, rest) = part.split_once('}').unwrap_or((part, ""));
            let value = values.iter().find(|(name, _)| *name == blank);
            debug_assert!(value.is_some(), "{key} needs a value for {blank}");
            text.extend(value.map(|(_, value)| value.to_string()));
            text += rest;
        }
        text
    }
}
