//! The steps of every opening rule. The referee, the brain and the play session all follow these.

use super::{Action, Game, Illegal, Move, OpeningRule, Side, Spot};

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

    /// What `rule` allows next; nothing once its opening is over.
    fn due(&self, rule: OpeningRule) -> Option<Due> {
        match rule {
            OpeningRule::Free => None,
            OpeningRule::Swap2 => self.due_in_swap2(),
            OpeningRule::Taraguchi10 => self.due_in_taraguchi(),
            OpeningRule::Rif | OpeningRule::Yamaguchi | OpeningRule::Soosyrv8 => self.due_after_three(rule),
        }
    }

    /// The opener lays three stones. The opponent swaps or plays on, or adds two and leaves the choice.
    fn due_in_swap2(&self) -> Option<Due> {
        let stone = self.stone();
        match (self.stones, self.deferred) {
            (0..3, _) => Some(Due { player: Side::First, ..stone }),
            (3 | 4, true) => Some(Due { player: Side::Second, ..stone }),
            (3, false) if self.may_swap() => Some(Due { swap: true, defer: true, ..stone }),
            (5, true) if self.may_swap() => Some(Due { swap: true, ..stone }),
            _ => None,
        }
    }

    /// A swap may follow each stone. After the fourth, black may instead offer ten fifth moves.
    fn due_in_taraguchi(&self) -> Option<Due> {
        let swap = self.may_swap();
        let central = self.central_stone();
        match self.stones {
            0 => Some(central),
            1..4 => Some(Due { swap, ..central }),
            4 if self.decision == Some(Action::Swap) => Some(central),
            4 if self.offered == 0 => {
                Some(Due { swap, offers: self.offers_wanted(OpeningRule::Taraguchi10), ..central })
            }
            4 => Some(self.fifth_move(OpeningRule::Taraguchi10)),
            5 if swap => Some(Due { swap, ..self.stone() }),
            _ => None,
        }
    }

    /// The opener lays three stones, the opponent may swap, and black offers fifth moves. Their number is
    /// fixed under RIF, declared by the opener under Yamaguchi, and by white under Soosyrv-8.
    fn due_after_three(&self, rule: OpeningRule) -> Option<Due> {
        let declare = rule.most_declared().filter(|_| self.declared.is_none());
        let declaration = |player: Side| Due { player, declare, ..self.nothing() };
        match self.stones {
            0..3 => Some(Due { player: Side::First, ..self.central_stone() }),
            3 if rule == OpeningRule::Yamaguchi && declare.is_some() => Some(declaration(Side::First)),
            3 => Some(Due { swap: self.may_swap(), ..self.stone() }),
            4 if rule == OpeningRule::Soosyrv8 && declare.is_some() => Some(declaration(Side::Second)),
            4 => Some(self.fifth_move(rule)),
            _ => None,
        }
    }

    /// Black makes the offers that are missing, and then white keeps one.
    fn fifth_move(&self, rule: OpeningRule) -> Due {
        match self.offers_wanted(rule).saturating_sub(self.offered) {
            0 => Due { player: Side::Second, choose: true, ..self.nothing() },
            offers => {
                Due { offers, swap: self.may_swap() && rule == OpeningRule::Soosyrv8, ..self.nothing() }
            }
        }
    }

    fn offers_wanted(&self, rule: OpeningRule) -> usize {
        rule.fixed_offers().or(self.declared.map(usize::from)).unwrap_or(0)
    }

    /// Whether the player has done nothing since the last stone, so that a swap can still be open.
    fn may_swap(&self) -> bool {
        self.decision.is_none() && self.offered == 0
    }

    fn central_stone(&self) -> Due {
        Due { reach: Some(self.stones as u32), ..self.stone() }
    }

    fn stone(&self) -> Due {
        Due { stone: true, ..self.nothing() }
    }

    fn nothing(&self) -> Due {
        Due {
            player: Side::after(self.stones),
            stone: false,
            reach: None,
            swap: false,
            defer: false,
            declare: None,
            offers: 0,
            choose: false,
        }
    }
}

impl Due {
    fn allows_kind(self, action: Action) -> bool {
        match action {
            Action::Move(mv) => self.stone && mv != Move::Pass,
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
        // Set-up stones or a changed turn put a game outside the rule.
        let is_in_turn =
            self.renju()?.stones().len() == course.stones && self.to_move() == Side::after(course.stones);
        course.due(rule).filter(|_| is_in_turn)
    }

    /// The colour that the player who acts next holds. In an opening it need not be the side to move.
    pub fn side_to_act(&self) -> Side {
        self.due().map_or(self.to_move(), |due| due.player)
    }

    /// Whether the player who began now holds white. Whoever has a deferred choice holds white for it.
    pub fn is_swapped(&self) -> bool {
        let swaps = self.actions().iter().filter(|&&action| action == Action::Swap).count();
        let handed_over = self.actions().contains(&Action::Defer) && self.moves().len() >= 5;
        (swaps % 2 == 1) != handed_over
    }

    /// The colour with which the player who acts next began.
    pub(crate) fn player_to_act(&self) -> Side {
        if self.is_swapped() { !self.side_to_act() } else { self.side_to_act() }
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

    /// As [`Self::act`], but as a referee allows: the opening rule is enforced, and nobody passes in renju.
    /// Where an offered move is to be kept, a stone stands for that choice.
    ///
    /// # Errors
    /// Says what is due instead. Nothing changes then.
    pub fn follow(&mut self, action: Action) -> Result<(), Illegal> {
        let action = match (self.due(), action) {
            (Some(Due { choose: true, .. }), Action::Move(Move::Place(spot))) => Action::Choose(spot),
            _ => action,
        };
        self.ensure_due(action)?;
        self.act(action).map(drop)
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
        self.clone().act(Action::Move(Move::Place(spot)))?;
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
