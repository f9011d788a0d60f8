//! The comment that starts a game of a move list, such as `# freestyle 20x20`.

use crate::dosa;
use crate::game::{BySide, MoveLimit, OpeningRule, Setup, Variant};
use crate::record::rule_title::{RuleTitle, is_rule_name};
use crate::record::{GameRecord, plain_dashes};
use crate::renju::{Size, sides};
use crate::text::one_line;

/// Names that mean a rule wherever they stand. `standard`, `exact` and `free` are everyday words too.
const PLAIN_NAMES: [&str; 6] = ["renju", "freestyle", "gomoku", "caro", "caro-exact", "exact5"];
const FILLERS: [&str; 6] = ["rule", "rules", "size", "board", "on", "game"];
/// More words than this, which name no known rule, are a remark.
const UNKNOWN_WORDS: usize = 3;
const MAX_TITLE_BYTES: usize = 100;
/// The first of these that a header has parts the names, so a name may hold a later one.
const BETWEEN_NAMES: [&str; 13] =
    [" - ", " – ", " — ", " − ", " ‐ ", " ‑ ", " ‒ ", " ― ", " -- ", " vs ", " vs. ", "—", "–"];

/// What a comment says about a game.
#[derive(Default)]
pub(super) struct Header {
    /// The words that name the rules, for [`RuleTitle`].
    title: String,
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

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether `title` has an opening rule's name with any number, as `Soosyrv-5` has.
fn has_numbered_opening(title: &str) -> bool {
    let is_stem =
        |stem: &str| [2, 8, 10].iter().any(|number| format!("{stem}{number}").parse::<OpeningRule>().is_ok());
    title.contains(|letter: char| letter.is_ascii_digit())
        && title.split(|letter: char| !letter.is_alphabetic()).any(is_stem)
}

impl Header {
    /// The header that `comment` is, if it holds nothing but rules, settings and the players' names.
    pub fn whole(comment: &str) -> Option<Self> {
        let comment = comment.replace(char::is_whitespace, " ").replace(" x ", "x").replace(" × ", "×");
        let mut header = Self::default();
        let mut is_board_last = true;
        let mut rest = comment.trim();
        while let Some(word) = rest.split_inclusive([' ', ',', ';']).next() {
            rest = &rest[word.len()..];
            let had_board = header.sides.is_some();
            let name = bare(word);
            if !header.take_setting(&name) {
                header.title += word;
                is_board_last &= header.sides.is_none() || name.is_empty();
            }
            if header.title.len() > MAX_TITLE_BYTES {
                return None;
            }
            if !had_board && header.sides.is_some() {
                header.players = header.players_in(rest);
                if header.players.is_some() {
                    break;
                }
            }
        }
        header.title = header.title.trim_matches(|letter: char| !letter.is_alphanumeric()).to_owned();
        (!header.is_remark(is_board_last)).then_some(header)
    }

    /// After the board come the names, unless the rules are still to come, as in `15x15 Gomoku - Swap 2`.
    fn players_in(&self, rest: &str) -> Option<BySide<String>> {
        let names = players(rest)?;
        let is_title = words(&self.title).next().is_none()
            && words(rest).any(is_rule_name)
            && RuleTitle::parse(rest).opening_rule.is_some();
        (!is_title).then_some(names)
    }

    /// Whether the words only happen to look like a header. `is_board_last` if no word of the title follows it.
    fn is_remark(&self, is_board_last: bool) -> bool {
        if self.title.is_empty() {
            return self.sides.is_none() && !self.is_dosa;
        }
        let is_before_board = self.sides.is_some() && is_board_last;
        let title = RuleTitle::parse(&self.title);
        // A number alone is more likely a game's than a rule's.
        if !self.title.contains(char::is_alphabetic) {
            return !(title.is_known && is_before_board);
        }
        if title.is_known {
            let text = self.title.to_lowercase();
            let is_everyday =
                text.starts_with("classic") || (text.contains("opening") && title.opening_rule.is_none());
            return self.sides.is_none() && !self.is_dosa && (title.rule.is_none() || is_everyday);
        }
        let count = self.title.split(' ').filter(|word| !bare(word).is_empty()).count();
        if self.is_dosa || count > UNKNOWN_WORDS || !self.has_room() {
            return true;
        }
        if has_numbered_opening(&self.title) {
            return self.sides.is_none() && count > 1;
        }
        let starts_with_rule = words(&self.title).next().is_some_and(is_rule_name);
        !(is_before_board && (count == 1 || starts_with_rule || self.players.is_some()))
    }

    /// The rules and the board that a title above a game mentions among other words.
    pub fn mentioned(comment: &str) -> Self {
        let words: Vec<String> =
            comment.split(|letter: char| letter.is_whitespace() || ",;".contains(letter)).map(bare).collect();
        let is_board = |&(width, height): &(usize, usize)| Size::new(width, height).is_ok();
        let sides = words.iter().filter_map(|word| board(word)).find(is_board);
        let is_rule =
            |word: &&String| PLAIN_NAMES.contains(&word.as_str()) || (sides.is_some() && is_rule_name(word));
        // Without a number, as in Yamaguchi, it may be a player.
        let is_opening_rule = |name: &String| {
            name.ends_with(|letter: char| letter.is_ascii_digit()) && name.parse::<OpeningRule>().is_ok()
        };
        let pairs = words.windows(2).map(<[String]>::concat);
        let opening_rule = words.iter().cloned().chain(pairs).find(is_opening_rule);
        let names: Vec<String> =
            words.iter().find(is_rule).cloned().into_iter().chain(opening_rule).collect();
        Self { title: names.join(" "), sides, ..Self::default() }
    }

    /// Takes `word` if it is a setting that is still open.
    fn take_setting(&mut self, word: &str) -> bool {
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
        } else if let (None, Ok(side)) = (self.sides, word.parse())
            && self.names_rule()
            && RuleTitle::parse(&self.title).is_known
        {
            self.sides = Some((side, side));
        } else {
            return FILLERS.contains(&word);
        }
        true
    }

    /// Whether the title has a rule of its own, and not only the one that an opening rule implies.
    fn names_rule(&self) -> bool {
        self.title.len() == 1 || words(&self.title).any(is_rule_name)
    }

    fn names_opening_rule(&self) -> bool {
        !self.title.is_empty() && RuleTitle::parse(&self.title).opening_rule.is_some()
    }

    pub fn names_game(&self) -> bool {
        !self.title.is_empty() || self.is_dosa
    }

    pub fn names_players(&self) -> bool {
        self.players.is_some()
    }

    fn has_room(&self) -> bool {
        self.sides.is_none_or(|(width, height)| width.min(height) >= Size::MIN)
    }

    /// Whether its board could be one. `4x3` alone is a remark on a four-three.
    pub fn is_plausible(&self) -> bool {
        self.names_rule() || self.is_dosa || self.has_room()
    }

    /// Fills what is still open from `later`. Fails if both say the same thing, as two games' headers would.
    pub fn join(&mut self, later: Self) -> Result<(), Self> {
        if (self.names_rule() && later.names_rule())
            || (self.names_opening_rule() && later.names_opening_rule())
            || (self.sides.is_some() && later.sides.is_some())
            || self.is_dosa
            || later.is_dosa
        {
            return Err(later);
        }
        self.title = [self.title.as_str(), &later.title].join(" ").trim().to_owned();
        self.sides = self.sides.or(later.sides);
        self.limit = self.limit.or(later.limit);
        self.players = self.players.take().or(later.players);
        Ok(())
    }

    /// A record with no move yet. `size` is the board unless the header names one.
    pub fn record(&self, size: Option<Size>) -> Result<GameRecord, String> {
        let sides = self.sides.or(size.map(|size| (size.width(), size.height())));
        let mut record = if self.is_dosa {
            let (size, height) = sides.unwrap_or((dosa::USUAL_SIZE, dosa::USUAL_SIZE));
            if size != height || !(dosa::MIN_SIZE..=dosa::MAX_SIZE).contains(&size) {
                return Err(format!("a DOSA board is square and from 3 to 20, not {size}x{height}"));
            }
            GameRecord::new(Setup::dosa(size, self.layout.unwrap_or_default(), self.first))
        } else {
            let size = sides.map_or(Ok(Size::STANDARD), |(width, height)| Size::new(width, height));
            GameRecord::with_usual_rule(size.map_err(|error| error.to_string())?)
        };
        if !self.is_dosa && !self.title.is_empty() {
            RuleTitle::parse(&self.title).apply(&mut record);
        }
        record.size_assumed = sides.is_none();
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
