//! The options that choose games.

use clap::{ArgGroup, Args};

use crate::game::{BySide, NamedOpening, Side};
use crate::record::{EndingKind, Fate, GameFacts, GameFilter, GameRecord, Period};

#[derive(Args, Default)]
#[command(group = ArgGroup::new("viewpoint").multiple(true))]
pub(super) struct Filter {
    /// Only the games of the player with this name
    #[arg(long, value_name = "NAME", group = "viewpoint", conflicts_with = "engine")]
    player: Option<String>,
    /// Only the games of the engine or player with this whole name
    #[arg(long, value_name = "NAME", group = "viewpoint")]
    engine: Option<String>,
    /// Only those against an opponent with these words in the name
    #[arg(long, value_name = "WORDS", group = "viewpoint")]
    opponent: Option<String>,
    /// Only those in which the player had this colour: black, red or white. Without a player, whose --result is meant
    #[arg(long, alias = "colour", group = "viewpoint")]
    color: Option<Side>,
    /// Only those with this result for the player: win, draw or loss
    #[arg(long, ignore_case = true, requires_ifs = [("win", "viewpoint"), ("loss", "viewpoint")])]
    result: Option<Fate>,
    /// Only those that ended so, such as five, time or move-limit; `forfeit` is any fault
    #[arg(long, value_name = "CAUSE")]
    ending: Option<EndingKind>,
    /// Only those from this year, month or day on, such as 2019-08
    #[arg(long, value_name = "DATE")]
    since: Option<Period>,
    /// Only those up to the end of this year, month or day
    #[arg(long, value_name = "DATE")]
    until: Option<Period>,
    /// Only those of an event with these words in its name
    #[arg(long, value_name = "WORDS")]
    event: Option<String>,
    /// Only those with this opening, such as D4 or Kagetsu
    #[arg(long, value_name = "NAME")]
    opening: Option<NamedOpening>,
}

impl Filter {
    /// The ids of its options.
    pub const IDS: [&str; 10] =
        ["player", "engine", "opponent", "color", "result", "ending", "since", "until", "event", "opening"];

    /// A book has many players, so there a part of a name will do.
    pub fn for_book(&self) -> GameFilter {
        let Self { color, result, ending, since, until, opening, .. } = *self;
        let [player, engine, opponent, event] =
            [&self.player, &self.engine, &self.opponent, &self.event].map(Clone::clone);
        GameFilter { player, engine, opponent, color, result, ending, since, until, event, opening }
    }

    fn for_files(&self) -> GameFilter {
        GameFilter { player: None, engine: self.name().map(String::from), ..self.for_book() }
    }

    pub fn is_given(&self) -> bool {
        !self.for_book().is_empty()
    }

    pub fn passes(&self, record: &GameRecord) -> bool {
        let filter = self.for_files();
        filter.is_empty() || filter.passes(&GameFacts::of(record).map(|name| filter.roles(name)))
    }

    /// The sides of `record` whose players are asked for.
    pub fn sides(&self, record: &GameRecord) -> BySide<bool> {
        let filter = self.for_files();
        let facts = GameFacts::of(record).map(|name| filter.roles(name));
        BySide::from_fn(|side| filter.passes_from(side, &facts))
    }

    /// The player who is asked for.
    pub fn name(&self) -> Option<&str> {
        self.engine.as_deref().or(self.player.as_deref())
    }

    /// Whether `player` is asked for, as all are if nobody is named.
    pub fn wants(&self, player: &str) -> bool {
        self.for_files().roles(player).is_player
    }
}
