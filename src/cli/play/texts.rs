//! What a game in the terminal says, from the catalogue.

use std::time::Duration;

use super::input::spelling;
use crate::analysis::{Hint, Reason, Refusal, Session, Warning};
use crate::cli::diagram;
use crate::cli::language::{Language, sentence, some_names};
use crate::game::{Action, Cause, Due, Ending, Game, Move, Named, Side, Spot, Stone, spaced};

/// The texts about `session` as it stands.
pub(super) struct Texts<'a> {
    pub language: Language,
    pub session: &'a Session,
}

impl Texts<'_> {
    fn game(&self) -> &Game {
        self.session.game()
    }

    fn side(&self, side: Side) -> String {
        self.language.side(self.game(), side)
    }

    /// What the opening rule asks for, unless the game is over.
    fn due(&self) -> Option<Due> {
        self.session.to_act().and(self.game().due())
    }

    pub fn prompt(&self) -> String {
        match self.session.to_act() {
            Some(_) => format!("{}> ", self.side(self.game().side_to_act())),
            None => format!("{}> ", self.language.text("terminal.after-game")),
        }
    }

    pub fn help(&self) -> String {
        let keys: &[&str] = if self.game().setup().is_dosa() {
            &["about.dosa", "terminal.help-dosa", "terminal.commands"]
        } else {
            &["terminal.help-renju", "terminal.commands"]
        };
        keys.iter().map(|key| self.language.text(key)).collect::<Vec<_>>().join("\n")
    }

    pub fn rules(&self) -> String {
        let language = self.language;
        let setup = self.game().setup();
        let mut rules = match setup.rule_and_size() {
            Some((rule, _)) => {
                format!("{}\n{}", language.text("rules.renju"), language.text(&format!("about.{rule}")))
            }
            None => format!("{}\n{}", language.text("about.dosa"), language.text("rules.dosa")),
        };
        if setup.planned_limit() > 0 {
            rules =
                format!("{rules}\n{}", language.fill("rules.limit", &[("limit", &setup.planned_limit())]));
        }
        rules
    }

    pub fn board(&self) -> String {
        self.marked(&self.offers())
    }

    fn marked(&self, spots: &[Spot]) -> String {
        diagram::draw(self.game(), &spots.iter().map(|&spot| (spot, '*')).collect::<Vec<_>>())
    }

    fn offers(&self) -> Vec<Spot> {
        if self.due().is_some() { self.game().offers() } else { Vec::new() }
    }

    /// The lines under the board.
    pub fn status(&self, warning: Option<Warning>) -> Vec<String> {
        let (language, game) = (self.language, self.game());
        let mut lines = Vec::new();
        if let Some(position) = game.notation() {
            lines.push(language.fill("terminal.position", &[("position", &position)]));
        }
        if let Some(left) = self.session.clocks() {
            let clocks = Side::BOTH.map(|side| format!("{} {}", self.side(side), clock_face(left[side])));
            lines.push(language.fill("terminal.clocks", &[("clocks", &clocks.join(", "))]));
        }
        for (key, spots) in [("terminal.forbidden", game.forbidden()), ("terminal.offered", self.offers())] {
            if !spots.is_empty() {
                lines.push(language.fill(key, &[("points", &spaced(&game.all_named(&spots)))]));
            }
        }
        lines.extend(warning.map(|warning| self.warning(&warning)));
        lines.extend(self.due().map(|due| self.opening_prompt(due)));
        match self.session.ending() {
            Some(ending) => lines.push(self.ending(ending)),
            None if game.legal_moves() == [Move::Pass] => {
                lines.push(language.text("terminal.must-pass").into())
            }
            None => {}
        }
        lines
    }

    fn warning(&self, warning: &Warning) -> String {
        let language = self.language;
        let key = if warning.moves == 1 { "warning.finishes" } else { "warning.wins" };
        let side = self.side(!self.game().to_move());
        let first = language.describe_move(self.game(), warning.first.value);
        let danger = language
            .fill(key, &[("side", &side), ("move", &first), ("moves", &language.moves(warning.moves))]);
        if warning.unstoppable {
            format!("{danger} {}", language.text("warning.unstoppable"))
        } else {
            danger
        }
    }

    fn ending(&self, ending: Ending) -> String {
        let cause = self.cause(ending.cause());
        let result = match ending.winner() {
            Some(side) => {
                self.language.fill("end.won", &[("side", &sentence(&self.side(side))), ("cause", &cause)])
            }
            None => self.language.fill("end.drawn", &[("cause", &cause)]),
        };
        self.language.fill("terminal.over", &[("ending", &result)])
    }

    fn cause(&self, cause: Cause) -> String {
        self.language.text(&format!("cause.{cause}")).to_owned()
    }

    /// What the opening rule asks for.
    fn demand(&self, due: Due) -> String {
        let language = self.language;
        let next = match due.reach {
            _ if due.declare.is_some() => language.text("due.declare").into(),
            _ if due.choose => language.text("due.choose").into(),
            _ if !due.stone => language.fill("due.offer", &[("count", &due.offers)]),
            None => language.text("due.stone").into(),
            Some(0) => language.text("due.centre").into(),
            Some(reach) => language.fill("due.central", &[("side", &(2 * reach + 1))]),
        };
        if due.swap { format!("{} {next}", language.text("due.swap")) } else { next }
    }

    /// What the opening rule asks for, and how to type it.
    fn opening_prompt(&self, due: Due) -> String {
        let language = self.language;
        let mut ways = Vec::new();
        if due.swap {
            ways.push(spelling(language, "swap"));
        }
        if due.defer {
            ways.push(language.fill("way.defer", &[("command", &spelling(language, "defer"))]));
        } else if due.swap {
            ways.push(spelling(language, "stay"));
        }
        if due.stone || due.choose {
            ways.push(language.text("way.point").into());
        }
        if let Some(most) = due.declare {
            ways.push(language.fill("way.number", &[("most", &most)]));
        }
        if due.offers > 0 && due.stone {
            let offer = language.fill("way.offer", &[("command", &spelling(language, "offer"))]);
            ways.push(format!("{offer} ({})", due.offers));
        } else if due.offers > 0 {
            ways.push(language.text("way.points").into());
        }
        let prompt = format!(
            "{} {}",
            self.demand(due),
            language.fill("terminal.ways", &[("ways", &ways.join(" / "))])
        );
        match self.game().declared() {
            Some(count) if due.swap => {
                format!("{} {prompt}", language.fill("due.declared", &[("count", &count)]))
            }
            _ => prompt,
        }
    }

    /// Steps that are taken in `game`, such as `no swap, g7, N = 4`.
    fn steps(&self, game: &Game, steps: &[Named<Action>]) -> String {
        let language = self.language;
        let name = |step: &Named<Action>| match step.value {
            Action::Move(mv) => language.describe_move(game, mv),
            Action::Choose(spot) => game.spot_name(spot),
            Action::Swap => language.text("step.swap").into(),
            Action::Stay => language.text("step.stay").into(),
            Action::Defer => language.text("step.defer").into(),
            Action::Declare(number) => language.fill("step.declare", &[("value", &number)]),
            Action::Offer(spot) => language.fill("step.offer", &[("value", &game.named(spot))]),
        };
        steps.iter().map(name).collect::<Vec<_>>().join(", ")
    }

    /// What the engine has just done in the position `before`.
    pub fn engine_turn(&self, before: &Game, steps: &[Named<Action>]) -> String {
        let steps = self.steps(before, steps);
        if before.due().is_none() {
            let (level, side) = (self.session.level(), self.side(before.to_move()));
            return self
                .language
                .fill("terminal.engine-plays", &[("level", &level), ("side", &side), ("move", &steps)]);
        }
        match self.new_colours(before) {
            Some(colours) => format!("Stoneline: {steps}.\n{colours}"),
            None => format!("Stoneline: {steps}."),
        }
    }

    /// What a person has just done in the position `before`, where the board does not make it plain.
    pub fn own_turn(&self, before: &Game, steps: &[Named<Action>]) -> String {
        if !before.setup().is_dosa() {
            return self.new_colours(before).unwrap_or_default();
        }
        let side = sentence(&self.side(before.to_move()));
        self.language.fill("terminal.plays", &[("side", &side), ("move", &self.steps(before, steps))])
    }

    fn new_colours(&self, before: &Game) -> Option<String> {
        if self.game().is_swapped() == before.is_swapped() {
            return None;
        }
        Some(match self.session.engine_side() {
            Some(side) => self.language.fill("terminal.you-have", &[("side", &self.side(!side))]),
            None => self.language.text("terminal.swapped").into(),
        })
    }

    pub fn hint(&self, hint: &Hint, holding: &[Named<Move>]) -> String {
        let (language, game) = (self.language, self.game());
        let key = match hint.reason {
            Reason::Opening => "hint.opening",
            Reason::Finishes => "hint.finishes",
            Reason::Wins => "hint.wins",
            Reason::Delays => "hint.delays",
            Reason::Defends => "hint.defends",
            Reason::Blocks { .. } => "hint.blocks",
            Reason::Builds { .. } => "hint.builds",
            Reason::Waits => "hint.waits",
        };
        let mut lines = vec![
            language.fill("terminal.hint", &[("steps", &self.steps(game, &hint.steps))]),
            sentence(&language.fill(key, &[("line", &spaced(&hint.line))])),
        ];
        match hint.reason {
            Reason::Defends if holding.len() > 1 => {
                let moves: Vec<Move> = holding.iter().map(|named| named.value).collect();
                lines.push(language.fill("terminal.holding", &[("moves", &some_names(game, &moves))]));
            }
            Reason::Builds { rank, needs } => {
                let (line, moves) = (language.rank(rank), language.moves(needs));
                lines.push(language.fill("line.then-needs", &[("line", &line), ("moves", &moves)]));
            }
            Reason::Blocks { .. } => lines.push(language.race_line(game, !game.to_move())),
            Reason::Waits if game.setup().is_dosa() => lines.push(language.race_line(game, game.to_move())),
            _ => {}
        }
        lines.join("\n")
    }

    /// The board, with the cells that the DOSA `stone` can reach.
    pub fn targets(&self, stone: Stone) -> String {
        let (language, game) = (self.language, self.game());
        let number = stone.number.unwrap_or_default();
        let target = |mv: Move| match mv {
            Move::Step(from, to) if from == stone.spot => Some(to),
            _ => None,
        };
        let targets: Vec<Spot> = game.legal_moves().into_iter().filter_map(target).collect();
        if targets.is_empty() {
            return language.fill("board.stuck", &[("number", &number)]);
        }
        let (cell, cells) = (game.named(stone.spot), spaced(&game.all_named(&targets)));
        let text =
            language.fill("terminal.targets", &[("number", &number), ("cell", &cell), ("cells", &cells)]);
        format!("{}\n{text}", self.marked(&targets))
    }

    pub fn refusal(&self, refusal: &Refusal) -> String {
        let language = self.language;
        let plain = |key: &str| language.text(key).to_owned();
        match refusal {
            Refusal::Over => plain("refusal.over"),
            Refusal::NotYourTurn => plain("refusal.not-your-turn"),
            Refusal::NoMove { .. } if self.game().setup().is_dosa() => plain("refusal.no-step"),
            Refusal::NoMove { text } => {
                let (width, height) = self.game().setup().extent();
                language.fill("refusal.no-move", &[("text", text), ("size", &format!("{width}x{height}"))])
            }
            Refusal::TooMany => plain("refusal.too-many"),
            Refusal::Occupied { point } => language.fill("refusal.occupied", &[("point", point)]),
            Refusal::Foul(forbidden) => {
                let foul = self.cause(forbidden.foul.into());
                let lines = forbidden.lines.iter().map(|line| spaced(line)).collect::<Vec<_>>().join("; ");
                language.fill(
                    "board.forbidden",
                    &[("point", &forbidden.point), ("foul", &foul), ("lines", &lines)],
                )
            }
            Refusal::NotDue { due: None } => plain("refusal.not-due"),
            Refusal::NotDue { due: Some(due) } => {
                let key = if self.due() == Some(*due) { "refusal.not-due" } else { "refusal.later-step" };
                format!("{} {}", plain(key), self.opening_prompt(*due))
            }
            Refusal::Twin { point } => format!("{} ({point})", plain("due.twin")),
            Refusal::NoStone { point } => language.fill("refusal.no-stone", &[("point", point)]),
            Refusal::NoNumber { last } => language.fill("refusal.no-number", &[("last", last)]),
            Refusal::Distance { number } => language.fill("board.too-far", &[("number", number)]),
            Refusal::Pass => plain("refusal.pass"),
            Refusal::NothingToUndo => plain("refusal.nothing-to-undo"),
            Refusal::InOpening => plain("refusal.in-opening"),
        }
    }
}

/// Such as `4:07`. It shows `0:00` only when no time is left.
fn clock_face(left: Duration) -> String {
    let seconds = left.as_millis().div_ceil(1000);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
