//! Checks one lemma against every defence, by the rules and the zone argument of docs/proofs.md.

use fxhash::FxHashMap;

use super::lemma::{Attack, Reply};
use super::rows::{Rows, runs};
use crate::renju::{Color, Point, Position};

/// The most attacks that are played out for one lemma. Real ones need a thousandth of this.
const MAX_STEPS: u32 = 20_000_000;
/// It bounds the memory of one check.
const MAX_KNOWN: usize = 200_000;
/// A foul depends on the points up to so far along its lines.
const LINE_REACH: isize = 5;

pub(super) const UNANSWERED: &str = "this defence has no answer";

/// Where a lemma fails.
#[derive(Clone, Debug)]
pub(crate) struct Flaw {
    /// Both sides' moves from the lemma's position.
    pub moves: Vec<Reply>,
    pub reason: &'static str,
}

/// How much of the defender's doing a win can bear. It still holds with more stones of the defender, if at
/// most `k` of them lie in `rings[k]`, and there are at most three.
#[derive(Clone, Copy, Default)]
struct Zone {
    rings: [Rows; 3],
    /// The most moves of both sides, up to the five.
    plies: u32,
}

impl Zone {
    fn need(&mut self, points: Rows) {
        self.rings[0] |= points;
    }

    /// Takes in the win that follows a reply.
    fn join(&mut self, after: &Self) {
        for (ring, &other) in self.rings.iter_mut().zip(&after.rings) {
            *ring |= other;
        }
        self.plies = self.plies.max(after.plies + 1);
    }

    /// The same for a win that is to bear one more stone anywhere outside its first ring.
    fn tightened(&self, board: Rows) -> Self {
        let [first, second, third] = self.rings;
        Self { rings: [first | second, third, board], plies: self.plies }
    }
}

/// A lemma that holds, if there are lemmas for its open replies.
pub(crate) struct Checked {
    /// To its first move.
    pub open: Vec<Reply>,
    /// The most plies of the wins that it has itself.
    pub plies: u32,
}

struct Checker<'a> {
    attacks: &'a [Attack],
    position: Position,
    winner: Color,
    board: Rows,
    /// Black's and white's.
    stones: [Rows; 2],
    /// Other orders of moves lead to the same attack on the same stones.
    known: FxHashMap<(u32, [Rows; 2]), Zone>,
    steps: u32,
}

fn flaw(reason: &'static str) -> Flaw {
    Flaw { moves: Vec::new(), reason }
}

fn after(mv: Reply) -> impl FnOnce(Flaw) -> Flaw {
    move |mut flaw| {
        flaw.moves.insert(0, mv);
        flaw
    }
}

/// Checks the lemma of `position`, whose last attack is made first.
pub(crate) fn open_replies(position: &Position, winner: Color, attacks: &[Attack]) -> Result<Checked, Flaw> {
    let mut checker = Checker::new(position, winner, attacks);
    let mut open = Vec::new();
    let last = attacks.len() as u32 - 1;
    let zone = match attacks[last as usize].point {
        _ if position.to_move() == winner => checker.attack(last, Some(&mut open))?,
        None => checker.defend(last, Some(&mut open))?,
        Some(_) => return Err(flaw("the winner moves out of turn")),
    };
    Ok(Checked { open, plies: zone.plies })
}

/// The points on which one more stone of the defender could spoil the win of the side to move by `attacks`.
/// Nothing unless they answer every defence.
pub(crate) fn zone_of(position: &Position, attacks: &[Attack]) -> Option<Rows> {
    let zone = Checker::new(position, position.to_move(), attacks).attack(attacks.len() as u32 - 1, None);
    zone.ok().map(|zone| zone.rings[0])
}

/// The attack that is to be made or answered after both sides' `moves` from the lemma's `position`, unless
/// they have left the lemma.
pub(super) fn follow_lemma(
    position: &Position,
    winner: Color,
    attacks: &[Attack],
    moves: &[Reply],
) -> Option<Attack> {
    let mut checker = Checker::new(position, winner, attacks);
    let last = attacks.len() as u32 - 1;
    let followed = if position.to_move() == winner {
        checker.follow_attack(last, moves)
    } else {
        checker.follow_reply(last, moves)
    };
    followed.ok()
}

impl Checker<'_> {
    fn follow_attack(&mut self, at: u32, moves: &[Reply]) -> Result<Attack, Flaw> {
        let point = self.attacks[at as usize].point.ok_or_else(|| flaw("the winner has no move"))?;
        match moves {
            [] => Ok(self.attacks[at as usize].clone()),
            [own, later @ ..] if *own == Some(point) => {
                self.with_stone(point, self.winner, |checker| checker.follow_reply(at, later))
            }
            _ => Err(flaw("the winner has made another move")),
        }
    }

    fn follow_reply(&mut self, at: u32, moves: &[Reply]) -> Result<Attack, Flaw> {
        let attack = &self.attacks[at as usize];
        let Some((&reply, later)) = moves.split_first() else { return Ok(attack.clone()) };
        let [.., fives] = self.runs::<4>(self.winner);
        if let Some(five) = fives.points().find(|&five| Some(five) != reply) {
            let five = Attack { point: Some(five), threats: Vec::new(), replies: Vec::new() };
            return if later.is_empty() { Ok(five) } else { Err(flaw("the winner has passed a five by")) };
        }
        for &threat in &attack.threats {
            // A stone outside the zone changes nothing, so the threat goes on as if it were not there.
            let zone = self.attack(threat, None)?;
            if reply.is_none_or(|reply| !zone.rings[0].contains(reply)) {
                return self.follow_attack(threat, later);
            }
        }
        let (reply, next) =
            reply.and_then(|reply| Some((reply, attack.answer(reply)?))).ok_or_else(|| flaw(UNANSWERED))?;
        self.with_stone(reply, !self.winner, |checker| {
            // The first threat may fail here, and leave the reply to another lemma.
            checker.attack(next, None)?;
            checker.follow_attack(next, later)
        })
    }
}

impl<'a> Checker<'a> {
    fn new(position: &Position, winner: Color, attacks: &'a [Attack]) -> Self {
        let mut stones = [Rows::default(); 2];
        for &point in position.stones() {
            if let Some(color) = position.stone(point) {
                stones[color as usize].insert(point);
            }
        }
        let board = Rows::whole(position.size());
        Self {
            attacks,
            position: position.clone(),
            winner,
            board,
            stones,
            known: FxHashMap::default(),
            steps: 0,
        }
    }

    fn empty(&self) -> Rows {
        self.board.without(self.stones[0] | self.stones[1])
    }

    fn runs<const LEAST: usize>(&self, color: Color) -> [Rows; 4] {
        runs::<LEAST>(self.stones[color as usize], self.empty(), !self.position.rule().overline_wins(color))
    }

    /// Does `work` with a stone on the empty `point`.
    fn with_stone<T>(
        &mut self,
        point: Point,
        color: Color,
        work: impl FnOnce(&mut Self) -> Result<T, Flaw>,
    ) -> Result<T, Flaw> {
        self.position.place(point, Some(color)).map_err(|_| flaw("its next point is taken"))?;
        self.stones[color as usize].toggle(point);
        let result = work(self);
        self.stones[color as usize].toggle(point);
        self.position.lift(point);
        result.map_err(after(Some(point)))
    }

    /// Every point on which a stone could change whether black's move at `point` is a foul.
    fn foul_reach(&self, point: Point) -> Rows {
        let size = self.position.size();
        let mut reach = Rows::default();
        for judged in self.position.grid().judged_with(point) {
            for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
                let line = (-LINE_REACH..=LINE_REACH)
                    .filter_map(|steps| size.offset(judged, steps * dx, steps * dy));
                line.for_each(|point| reach.insert(point));
            }
        }
        reach
    }

    /// Replies that have no answer go to `open`, if that is given.
    fn attack(&mut self, at: u32, open: Option<&mut Vec<Reply>>) -> Result<Zone, Flaw> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(flaw("its lemma takes too long to check"));
        }
        let attack = &self.attacks[at as usize];
        let is_worth_keeping = !attack.threats.is_empty() && open.is_none();
        if is_worth_keeping && let Some(&zone) = self.known.get(&(at, self.stones)) {
            return Ok(zone);
        }
        let point = attack.point.ok_or_else(|| flaw("the winner has no move"))?;
        let has_fouls = self.position.rule().has_fouls(self.winner);
        let mut zone = if self.position.completes_five(point, self.winner) {
            Zone::default()
        } else if has_fouls && self.position.foul(point).is_some() {
            return Err(after(Some(point))(flaw("that move is a foul")));
        } else {
            let mut zone = self.with_stone(point, self.winner, |checker| checker.defend(at, open))?;
            // A white stone only takes lines away, but that can make a false double three real.
            if has_fouls && self.position.grid().has_two_threes(point) {
                zone.need(self.foul_reach(point));
            }
            zone
        };
        zone.rings[0].insert(point);
        zone.plies += 1;
        if is_worth_keeping && self.known.len() < MAX_KNOWN {
            self.known.insert((at, self.stones), zone);
        }
        Ok(zone)
    }

    /// The defender is to move, after the stone of attack number `at`.
    fn defend(&mut self, at: u32, mut open: Option<&mut Vec<Reply>>) -> Result<Zone, Flaw> {
        let attack = &self.attacks[at as usize];
        let defender = !self.winner;
        let [ones, twos, threes, defenders_fives] = self.runs::<1>(defender);
        if let Some(five) = defenders_fives.points().next() {
            return Err(after(Some(five))(flaw("the defender makes a five")));
        }
        let mut zone = Zone { rings: [threes, twos, ones], plies: 0 };

        // The replies that the winner's threats do not already beat.
        let mut replies = self.empty();
        let [.., fives] = self.runs::<4>(self.winner);
        let mut is_pass_answered = false;
        for five in fives.points().take(2) {
            let mut only = Rows::default();
            only.insert(five);
            zone.need(only);
            zone.plies = 2;
            replies = replies & only;
            is_pass_answered = true;
        }
        for &threat in &attack.threats {
            let threatened = self.attack(threat, None).map_err(after(None))?;
            zone.join(&threatened.tightened(self.board));
            replies = replies & threatened.rings[0];
            is_pass_answered = true;
        }
        if !is_pass_answered {
            open.as_mut().ok_or_else(|| after(None)(flaw(UNANSWERED)))?.push(None);
        }

        for reply in replies.points() {
            if self.position.rule().has_fouls(defender) && self.position.foul(reply).is_some() {
                zone.need(self.foul_reach(reply));
                continue;
            }
            let next = attack.answer(reply);
            let answered = self.with_stone(reply, defender, |checker| {
                checker.attack(next.ok_or_else(|| flaw(UNANSWERED))?, None)
            });
            match (answered, &mut open) {
                (Ok(answer), _) => zone.join(&answer),
                (Err(_), Some(open)) if attack.listed(reply).is_none() => open.push(Some(reply)),
                (Err(flaw), _) => return Err(flaw),
            }
        }
        Ok(zone)
    }
}
