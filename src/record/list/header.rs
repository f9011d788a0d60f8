//! The comment that starts a game of a move list, such as `# freestyle 20x20`.

use crate::dosa;
use crate::game::{BySide, MoveLimit, OpeningRule, Setup, Variant};
use crate::record::rule_title::RuleTitle;
use crate::record::{GameRecord, plain_dashes};
use crate::renju::{Rule, Size, sides};
use crate::text::one_line;

/// Names that mean a rule wherever they stand. `standard`, `exact` and `free` are everyday words too.
const PLAIN_NAMES: [&str; 6] = ["renju", "freestyle", "gomoku", "caro", "caro-exact", "exact5"];
const FILLERS: [&str; 6] = ["rule", "rules", "size", "board", "on", "game"];
/// The first of these that a header has parts the names, so a name may hold a later one.
const BETWEEN_NAMES: [&str; 13] =
    [" - ", " – ", " — ", " − ", " ‐ ", " ‑ ", " ‒ ", " ― ", " -- ", " vs ", " vs. ", "—", "–"];

/// What a comment says about a game.
#[derive(Default)]
pub(super) struct Header {
    rule: Option<Rule>,
    /// As it was written, since an opening rule beside it can change what it means.
    rule_name: String,
    opening_rule: Option<OpeningRule>,
    pub sides: Option<(usize, usize)>,
    limit: Option<usize>,
    is_dosa: bool,
    layout: Option<dosa::Layout>,
    first: Option<dosa::Color>,
    players: Option<BySide<String>>,
}

fn bare(word: &str) -> String {
    plain_dashes(word.trim_matches(|letter: char| !letter.is_alphanumeric())).to_lowercase()
}

/// Two names, with a dash or `vs` between them.
fn players(text: &str) -> Option<BySide<String>> {
    let padded = format!(" {text} ");
    let (black, white) = BETWEEN_NAMES.iter().find_map(|between| padded.split_once(between))?;
    Some(BySide([black.trim().into(), white.trim().into()]))
}

fn board(word: &str) -> Option<(usize, usize)> {
    sides(word).filter(|_| word.contains(['x', '×']))
}

impl Header {
    /// The header that `comment` is, if it holds nothing but settings and the players' names.
    pub fn whole(comment: &str) -> Option<Self> {
        let comment = comment.replace(char::is_whitespace, " ").replace(" x ", "x").replace(" × ", "×");
        let mut header = Self::default();
        let mut rest = comment.trim();
        while let Some(word) = rest.split_inclusive([' ', ',', ';']).next() {
            let after = &rest[word.len()..];
            // After the board come the names, which may be any words.
            let is_at_names = header.sides.is_some() && players(rest).is_some();
            if is_at_names || !header.take(&bare(word), after) {
                break;
            }
            rest = after;
        }
        if !rest.is_empty() {
            header.players = Some(players(rest).filter(|_| header.sides.is_some())?);
        }
        (header.rule.is_some() || header.sides.is_some() || header.is_dosa).then_some(header)
    }

    /// The rule and the board that a title above a game mentions among other words.
    pub fn mentioned(comment: &str) -> Self {
        let words =
            || comment.split(|letter: char| letter.is_whitespace() || ",;".contains(letter)).map(bare);
        let is_board = |&(width, height): &(usize, usize)| Size::new(width, height).is_ok();
        let sides = words().filter_map(|word| board(&word)).find(is_board);
        let is_rule =
            |word: &String| PLAIN_NAMES.contains(&word.as_str()) || (sides.is_some() && word.len() > 1);
        Self { rule: words().filter(is_rule).find_map(|word| word.parse().ok()), sides, ..Self::default() }
    }

    /// Takes `word` if it is a setting that is still open.
    fn take(&mut self, word: &str, rest: &str) -> bool {
        if let Some(limit) = word.strip_prefix("max-plies=").and_then(|limit| limit.parse().ok()) {
            self.limit = Some(limit);
        } else if let Some(sides) = board(word).filter(|_| self.sides.is_none()) {
            self.sides = Some(sides);
        } else if word == "dosa" {
            self.is_dosa = true;
        } else if let (true, Ok(layout)) = (self.is_dosa, word.parse()) {
            self.layout = Some(layout);
        } else if let (true, Some(Ok(first))) = (self.is_dosa, word.strip_suffix("-first").map(str::parse)) {
            self.first = Some(first);
        } else if let (None, Ok(rule)) = (self.rule, word.parse()) {
            // A number alone is more likely a game's than a rule's.
            if word.len() == 1 && board(rest.split_whitespace().next().unwrap_or_default()).is_none() {
                return false;
            }
            self.rule = Some(rule);
            self.rule_name = word.to_owned();
        } else if let (None, Ok(opening_rule)) = (self.opening_rule, word.parse()) {
            self.opening_rule = Some(opening_rule);
        } else if let (Some(_), None, Ok(side)) = (self.rule, self.sides, word.parse()) {
            self.sides = Some((side, side));
        } else {
            return word.is_empty() || FILLERS.contains(&word);
        }
        true
    }

    pub fn names_game(&self) -> bool {
        self.rule.is_some() || self.opening_rule.is_some() || self.is_dosa
    }

    /// Whether its board could be one. `4x3` alone is a remark on a four-three.
    pub fn is_plausible(&self) -> bool {
        self.rule.is_some()
            || self.is_dosa
            || self.sides.is_none_or(|(width, height)| width.min(height) >= Size::MIN)
    }

    /// Fills what is still open from `later`. Fails if both say the same thing, as two games' headers would.
    pub fn join(&mut self, later: Self) -> Result<(), Self> {
        if (self.rule.is_some() && later.rule.is_some())
            || (self.sides.is_some() && later.sides.is_some())
            || self.is_dosa
            || later.is_dosa
        {
            return Err(later);
        }
        self.rule = self.rule.or(later.rule);
        self.sides = self.sides.or(later.sides);
        self.rule_name += &later.rule_name;
        self.opening_rule = self.opening_rule.or(later.opening_rule);
        self.limit = self.limit.or(later.limit);
        self.players = self.players.take().or(later.players);
        Ok(())
    }

    /// A record with no move yet. `size` is the board unless the header names one.
    pub fn record(&self, size: Size) -> Result<GameRecord, String> {
        let mut record = if self.is_dosa {
            let (size, height) = self.sides.unwrap_or((dosa::USUAL_SIZE, dosa::USUAL_SIZE));
            if size != height || !(dosa::MIN_SIZE..=dosa::MAX_SIZE).contains(&size) {
                return Err(format!("a DOSA board is square and from 3 to 20, not {size}x{height}"));
            }
            GameRecord::new(Setup::dosa(size, self.layout.unwrap_or_default(), self.first))
        } else {
            let size = self.sides.map_or(Ok(size), |(width, height)| Size::new(width, height));
            GameRecord::with_usual_rule(size.map_err(|error| error.to_string())?)
        };
        let mut rule = self.rule;
        if let Some(opening_rule) = self.opening_rule.filter(|_| !self.is_dosa) {
            record.setup.opening_rule = Some(opening_rule);
            rule = RuleTitle::parse(&format!("{} {opening_rule}", self.rule_name)).rule.or(rule);
        }
        if let Some(rule) = rule {
            record.set_rule(rule);
        }
        record.setup.limit = self.limit.map_or(record.setup.limit, MoveLimit::of);
        record.players = self.players.clone().unwrap_or_default();
        Ok(record)
    }
}

pub(super) fn write(record: &GameRecord) -> String {
    let setup = &record.setup;
    let mut words = vec!["#".to_owned()];
    match setup.variant {
        Variant::Dosa { stones: Some(_), .. } => words.push("dosa".into()),
        Variant::Renju { .. } if record.rule_assumed => {}
        Variant::Renju { rule, .. } => words.push(rule.to_string()),
        Variant::Dosa { layout, first, .. } => {
            words.extend(["dosa".into(), layout.to_string()]);
            words.extend(first.map(|first| format!("{first}-first")));
        }
    }
    if setup.planned_limit() != setup.usual_limit() {
        words.push(format!("max-plies={}", setup.planned_limit()));
    }
    let (width, height) = setup.extent();
    words.push(format!("{width}x{height}"));
    if record.players.0.iter().any(|name| !name.is_empty()) {
        words.push(one_line(&record.players.0.join(" - ")));
    }
    words.join(" ")
}
