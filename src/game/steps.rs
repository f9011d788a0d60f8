//! The steps of every opening rule. The referee, the brain and the play session all follow these.

use super::{Action, Error, Game, Illegal, Move, OpeningRule, Side, Spot};

/// What an opening rule allows next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Due {
    /// The colour that the player who acts holds. It need not be the side to move.
    pub player: Side,
    /// A stone may be placed.
    pub stone: bool,
    /// That stone must be within this many points of the centre.
    pub reach: Option<u32>,
    /// The player may swap, or stay.
    pub swap: bool,
    /// The player may add two stones and leave the choice to the opponent.
    pub defer: bool,
    /// The number of fifth moves is to be declared, from 1 to this.
    pub declare: Option<u8>,
    /// This many more fifth moves may be offered.
    pub offers: usize,
    /// One of the offered moves is to be kept.
    pub choose: bool,
}

/// How far an opening has come.
#[derive(Default)]
struct Course {
    stones: usize,
    /// What was decided since the last stone.
    decision: Option<Action>,
    deferred: bool,
    declared: Option<u8>,
    offered: usize,
}

impl Course {
    fn note(&mut self, action: Action) {
        match action {
            Action::Move(_) | Action::Choose(_) => {
                self.stones += 1;
                self.decision = None;
            }
            Action::Swap | Action::Stay | Action::Defer => self.decision = Some(action),
            Action::Declare(number) => self.declared = Some(number),
            Action::Offer(_) => self.offered += 1,
        }
        self.deferred |= action == Action::Defer;
    }

    fn due(&self, rule: OpeningRule) -> Option<Due> {
        use OpeningRule::{Free, Soosyrv8, Swap2, Taraguchi10, Yamaguchi};

        let nothing = Due {
            player: Side::after(self.stones),
            stone: false,
            reach: None,
            swap: false,
            defer: false,
            declare: None,
            offers: 0,
            choose: false,
        };
        let stone = Due { stone: true, ..nothing };
        let central = Due { reach: Some(self.stones as u32), ..stone };
        let swap = self.decision.is_none() && self.offered == 0;
        let wanted = rule.fixed_offers().or(self.declared.map(usize::from)).unwrap_or(0);
        let declare = rule.most_declared().filter(|_| self.declared.is_none());
        Some(match (rule, self.stones) {
            (Swap2, 0..3) => Due { player: Side::First, ..stone },
            (Swap2, 3 | 4) if self.deferred => Due { player: Side::Second, ..stone },
            (Swap2, 3) if swap => Due { swap, defer: true, ..stone },
            (Swap2, 5) if swap && self.deferred => Due { swap, ..stone },
            (Swap2 | Free, _) => return None,

            (Taraguchi10, 0) => central,
            (Taraguchi10, 1..4) => Due { swap, ..central },
            (Taraguchi10, 4) if self.decision == Some(Action::Swap) => central,
            (Taraguchi10, 4) if self.offered == 0 => Due { swap, offers: wanted, ..central },
            (Taraguchi10, 5) if swap => Due { swap, ..stone },

            (_, 0..3) => Due { player: Side::First, ..central },
            (Yamaguchi, 3) if declare.is_some() => Due { player: Side::First, declare, ..nothing },
            (_, 3) => Due { swap, ..stone },
            (Soosyrv8, 4) if declare.is_some() => Due { player: Side::Second, declare, ..nothing },
            (_, 4) if self.offered < wanted => {
                Due { swap: swap && rule == Soosyrv8, offers: wanted - self.offered, ..nothing }
            }
            (_, 4) => Due { player: Side::Second, choose: true, ..nothing },
            _ => return None,
        })
    }
}

impl Due {
    fn allows_kind(self, action: Action) -> bool {
        match action {
            Action::Move(turn) => self.stone && turn != Move::Pass,
            Action::Swap | Action::Stay => self.swap,
            Action::Defer => self.defer,
            Action::Declare(_) => self.declare.is_some(),
            Action::Offer(_) => self.offers > 0,
            Action::Choose(_) => self.choose,
        }
    }

    /// What is due, in words.
    pub fn describe(self) -> String {
        let place = match self.reach {
            None => "place a stone".into(),
            Some(0) => "place a stone on the centre".into(),
            Some(reach) => format!("place a stone in the central {0}x{0}", 2 * reach + 1),
        };
        let options = [
            self.swap.then(|| "swap".into()),
            self.stone.then_some(place),
            self.defer.then(|| "add two stones".into()),
            self.declare.map(|most| format!("declare from 1 to {most} fifth moves")),
            (self.offers > 0).then(|| {
                format!("offer {} fifth move{}", self.offers, if self.offers > 1 { "s" } else { "" })
            }),
            self.choose.then(|| "keep one of the offered moves".into()),
        ];
        options.into_iter().flatten().collect::<Vec<String>>().join(", or ")
    }
}

impl Game {
    /// What the opening rule allows next. Nothing once the opening is over, or if the game has left
    /// out one of its steps, as most records do.
    pub fn due(&self) -> Option<Due> {
        let rule = self.setup().opening_rule.filter(|_| self.ending().is_none())?;
        let mut course = Course::default();
        for &action in self.actions() {
            course.due(rule).filter(|due| due.allows_kind(action))?;
            course.note(action);
        }
        course
            .due(rule)
            .filter(|_| self.renju().is_some_and(|position| position.stones().len() == course.stones))
    }

    /// The colour that the player who acts next holds. In an opening it need not be the side to move.
    pub fn decider(&self) -> Side {
        self.due().map_or(self.to_move(), |due| due.player)
    }

    /// Whether the player who began now holds white. Whoever has a deferred choice holds white for it.
    pub fn is_swapped(&self) -> bool {
        let swaps = self.actions().iter().filter(|&&action| action == Action::Swap).count();
        let handed_over = self.actions().contains(&Action::Defer) && self.moves().len() >= 5;
        (swaps % 2 == 1) != handed_over
    }

    /// The colour with which the player who acts next began.
    pub(crate) fn actor(&self) -> Side {
        if self.is_swapped() { !self.decider() } else { self.decider() }
    }

    /// The fifth moves that have been offered.
    pub fn offers(&self) -> Vec<Spot> {
        let offer = |action: &Action| if let Action::Offer(spot) = *action { Some(spot) } else { None };
        self.actions().iter().filter_map(offer).collect()
    }

    /// The number of fifth moves that has been declared.
    pub fn declared(&self) -> Option<usize> {
        let number =
            |action: &Action| if let Action::Declare(number) = *action { Some(number) } else { None };
        self.actions().iter().find_map(number).map(usize::from)
    }

    /// As [`Self::act`], but only as the opening rule allows. Where an offered move is to be kept, a
    /// stone stands for that choice.
    ///
    /// # Errors
    /// Says what is due instead. Nothing changes then.
    pub fn follow(&mut self, action: Action) -> Result<(), Error> {
        if let (None, Action::Move(turn)) = (self.due(), action) {
            return self.play(turn).map(drop);
        }
        self.try_follow(action).map_err(|illegal| self.explain(&illegal))
    }

    pub(crate) fn try_follow(&mut self, action: Action) -> Result<(), Illegal> {
        let action = match (self.due(), action) {
            (Some(Due { choose: true, .. }), Action::Move(Move::Place(spot))) => Action::Choose(spot),
            _ => action,
        };
        self.ensure_due(action)?;
        self.try_act(action).map(drop)
    }

    /// Refuses an action that a refereed game does not allow now. Engines do not pass in renju.
    pub(crate) fn ensure_due(&self, action: Action) -> Result<(), Illegal> {
        if action == Action::Move(Move::Pass) && !self.setup().is_dosa() {
            return Err(Illegal::OtherGame(Move::Pass, "x,y"));
        }
        let Some(due) = self.due() else {
            return match action {
                Action::Move(_) => Ok(()),
                _ => Err(Illegal::Opening("no decision of an opening rule is due".into())),
            };
        };
        let is_allowed = due.allows_kind(action)
            && match action {
                Action::Move(Move::Place(spot)) => {
                    due.reach.is_none_or(|reach| self.setup().off_centre(spot) <= reach)
                }
                Action::Declare(number) => (1..=due.declare.unwrap_or(0)).contains(&number),
                Action::Choose(spot) => self.offers().contains(&spot),
                _ => true,
            };
        if !is_allowed {
            return Err(Illegal::Opening(format!("the opening rule asks to {}", due.describe())));
        }
        let Action::Offer(spot) = action else { return Ok(()) };
        self.clone().try_act(Action::Move(Move::Place(spot)))?;
        let twins = self.twins(spot);
        self.offers()
            .into_iter()
            .find(|other| twins.contains(other))
            .map_or(Ok(()), |other| Err(Illegal::Twin(spot, other)))
    }

    /// Every stone, offer and choice that the opening rule allows now.
    pub fn due_points(&self) -> Vec<Action> {
        let spots = self.legal_moves().into_iter().filter_map(Move::spot);
        let actions = spots
            .flat_map(|spot| [Action::Move(Move::Place(spot)), Action::Offer(spot), Action::Choose(spot)]);
        actions.filter(|&action| self.ensure_due(action).is_ok()).collect()
    }
}
