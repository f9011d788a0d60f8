//! What a record calls its rules, such as `Gomoku - Swap 2`. The words themselves are those that
//! [`Rule`] and [`OpeningRule`] parse.

use super::{GameRecord, NodeId, Note};
use crate::game::OpeningRule;
use crate::renju::Rule;
use crate::text::excerpt;

/// The SGF properties, in which a name that is not known is carried along.
pub(super) const RULE: &str = "RU";
pub(super) const OPENING_RULE: &str = "OPENING";

/// Words that only mean "rule" or "opening".
const FILLERS: [&str; 8] = ["rules", "rule", "opening", "规则", "規則", "开局", "開局", "ルール"];

/// A title, and the rules that it names.
pub(super) struct RuleTitle {
    text: String,
    pub rule: Option<Rule>,
    pub opening_rule: Option<OpeningRule>,
    /// No word is left over.
    pub is_known: bool,
}

impl RuleTitle {
    pub fn parse(text: &str) -> Self {
        let mut title =
            Self { text: text.to_owned(), rule: text.parse().ok(), opening_rule: None, is_known: true };
        if title.rule.is_some() {
            return title;
        }
        let mut bare = text.to_lowercase();
        for filler in FILLERS {
            bare = bare.replace(filler, " ");
        }
        let mut is_gomoku = false;
        let mut rule_name = String::new();
        let mut opening_name = String::new();
        for word in bare.split(|letter: char| !letter.is_alphanumeric()) {
            if word == "gomoku" {
                is_gomoku = true;
            } else if is_rule_name(word)
                || (!rule_name.is_empty() && is_rule_name(&format!("{rule_name}{word}")))
            {
                rule_name += word;
            } else {
                opening_name += word;
            }
        }
        title.opening_rule = opening_name.parse().ok();
        title.rule = match title.opening_rule {
            _ if !rule_name.is_empty() => rule_name.parse().ok(),
            Some(opening_rule) if opening_rule.has_offers() && !is_gomoku => Some(Rule::Renju),
            // Gomoku with an opening rule is the tournament game, which needs exactly five.
            Some(OpeningRule::Swap2) => Some(Rule::Exact),
            _ if is_gomoku && opening_name.is_empty() => "gomoku".parse().ok(),
            _ if is_gomoku => Some(Rule::Exact),
            _ => None,
        };
        title.is_known = (rule_name.is_empty() || title.rule.is_some())
            && (opening_name.is_empty() || title.opening_rule.is_some());
        title
    }

    /// Gives `record` the rules that are named. A name that is not known is quoted and kept.
    pub fn apply(&self, record: &mut GameRecord) {
        if let Some(rule) = self.rule {
            record.set_rule(rule);
        }
        record.setup.opening_rule = self.opening_rule.or(record.setup.opening_rule);
        if !self.is_known {
            keep_unknown(record, if self.rule.is_some() { OPENING_RULE } else { RULE }, &self.text);
        }
    }
}

/// A rule's number is no name, since it may belong to an opening rule's.
pub(super) fn is_rule_name(word: &str) -> bool {
    word.len() > 1 && word.parse::<Rule>().is_ok()
}

/// Notes a `name` that is not known, and carries it along as `property`.
pub(super) fn keep_unknown(record: &mut GameRecord, property: &str, name: &str) {
    let kind = if property == RULE { "rule" } else { "opening rule" };
    record.cautions.push(format!("the {kind} {:?} is not known", excerpt(name, 60)));
    record.add_note(NodeId::ROOT, Note::Property(property.into(), name.into()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_names_a_rule_an_opening_rule_or_both() {
        use OpeningRule::{Rif, Soosyrv8, Swap2, Yamaguchi};

        let titles = [
            ("4", Some(Rule::Renju), None, true),
            ("Gomoku", Some(Rule::Freestyle), None, true),
            ("Gomoku rules", Some(Rule::Freestyle), None, true),
            ("Standard Gomoku", Some(Rule::Exact), None, true),
            ("gomoku (swap\u{a0}2)", Some(Rule::Exact), Some(Swap2), true),
            ("SWAP2规则", Some(Rule::Exact), Some(Swap2), true),
            ("Swap2, freestyle", Some(Rule::Freestyle), Some(Swap2), true),
            ("caro-exact swap2", Some(Rule::CaroExact), Some(Swap2), true),
            ("Renju – Soosõrv–8", Some(Rule::Renju), Some(Soosyrv8), true),
            ("Yamaguchi opening rule", Some(Rule::Renju), Some(Yamaguchi), true),
            ("exact-five swap2", Some(Rule::Exact), Some(Swap2), true),
            ("classic", Some(Rule::Renju), Some(Rif), true),
            ("Gomoku - Long Pro", Some(Rule::Exact), None, false),
            ("Renju, Taraguchi-100", Some(Rule::Renju), None, false),
            ("Soosyrv-5", None, None, false),
            ("Drift", None, None, false),
        ];
        for (text, rule, opening_rule, is_known) in titles {
            let title = RuleTitle::parse(text);
            assert_eq!(
                (title.rule, title.opening_rule, title.is_known),
                (rule, opening_rule, is_known),
                "{text}"
            );
        }
    }
}
