//! A proof's file as docs/proofs.md describes it, and a checker that tries every defence and knows no zone.

use std::collections::{BTreeMap, HashMap};

use stoneline::renju::{Color, Outcome, Point, Position, Rule, Size};

const START: &[u8] = b"stoneline-proof 1\n";

/// The side to move, and black's and white's points.
pub type Stones = (u8, Vec<u16>, Vec<u16>);
/// Its point plus one, its threats and its replies. Other attacks are so many places back.
pub type Attack = (u16, Vec<u32>, Vec<(u16, u32)>);

#[derive(Clone)]
pub struct ProofFile {
    pub rule: u8,
    pub size: [u8; 2],
    pub winner: u8,
    pub start: Stones,
    pub lemmas: BTreeMap<Stones, Vec<Attack>>,
}

fn record(kind: u8, body: &[u8]) -> Vec<u8> {
    let bytes = postcard::to_allocvec(&(kind, body)).unwrap();
    [&bytes[..], &crc32fast::hash(&bytes).to_le_bytes()].concat()
}

impl ProofFile {
    pub fn read(file: &[u8]) -> Self {
        let mut rest = file.strip_prefix(START).unwrap();
        let mut bodies = Vec::new();
        while !rest.is_empty() {
            let ((_, body), after): ((u8, &[u8]), _) = postcard::take_from_bytes(rest).unwrap();
            bodies.push(body);
            rest = &after[4..];
        }
        let (rule, size, winner, start) = postcard::from_bytes(bodies[0]).unwrap();
        let lemma = |body: &&[u8]| {
            let (key, attacks): (&[u8], _) = postcard::from_bytes(body).unwrap();
            (postcard::from_bytes(key).unwrap(), attacks)
        };
        Self { rule, size, winner, start, lemmas: bodies[1..].iter().map(lemma).collect() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let claim = postcard::to_allocvec(&(self.rule, self.size, self.winner, &self.start)).unwrap();
        let mut file = [START, &record(0, &claim)].concat();
        for (stones, attacks) in &self.lemmas {
            let key = postcard::to_allocvec(stones).unwrap();
            file.extend(record(1, &postcard::to_allocvec(&(key, attacks)).unwrap()));
        }
        file
    }

    fn board(&self) -> Size {
        Size::new(self.size[0].into(), self.size[1].into()).unwrap()
    }

    fn point(&self, number: u16) -> Option<Point> {
        let width = usize::from(self.size[0]);
        self.board().point(usize::from(number) % width, usize::from(number) / width)
    }

    fn position(&self, (to_move, black, white): &Stones) -> Option<Position> {
        let rule: Rule = self.rule.to_string().parse().ok()?;
        let [black, white] = [black, white]
            .map(|numbers| numbers.iter().map(|&at| self.point(at)).collect::<Option<Vec<_>>>());
        let to_move = [Color::Black, Color::White][usize::from(*to_move)];
        Position::from_stones(rule, self.board(), &black?, &white?, to_move).ok()
    }

    /// The least of the mirror images. The board is square.
    pub fn key(&self, (to_move, black, white): &Stones) -> Stones {
        let side = u16::from(self.size[0]);
        let image = |symmetry: u8| {
            let turn = |&number: &u16| {
                let [x, y] = [(number % side, 1), (number / side, 2)]
                    .map(|(at, bit)| if symmetry & bit == 0 { at } else { side - 1 - at });
                if symmetry & 4 == 0 { y * side + x } else { x * side + y }
            };
            let [black, white] = [black, white].map(|numbers| {
                let mut turned: Vec<u16> = numbers.iter().map(turn).collect();
                turned.sort_unstable();
                turned
            });
            (*to_move, black, white)
        };
        (0..8).map(image).min().unwrap()
    }

    /// Whether the winner wins against every defence by the moves that the file offers.
    pub fn holds(&self) -> bool {
        Plain { file: self, known: HashMap::new(), lemmas: HashMap::new() }.lemma(&self.start)
    }
}

struct Plain<'a> {
    file: &'a ProofFile,
    /// For the present lemma.
    known: HashMap<(usize, Stones), bool>,
    lemmas: HashMap<Stones, bool>,
}

/// After a stone, or with `None` a pass.
fn after((to_move, black, white): &Stones, number: Option<u16>) -> Stones {
    let mut colours = [black.clone(), white.clone()];
    colours[usize::from(*to_move)].extend(number);
    colours[usize::from(*to_move)].sort_unstable();
    let [black, white] = colours;
    (1 - to_move, black, white)
}

impl Plain<'_> {
    fn lemma(&mut self, stones: &Stones) -> bool {
        let key = self.file.key(stones);
        if let Some(&holds) = self.lemmas.get(&key) {
            return holds;
        }
        let outer = std::mem::take(&mut self.known);
        let holds = self.file.lemmas.get(&key).is_some_and(|attacks| {
            let last = attacks.len() - 1;
            if key.0 == self.file.winner {
                self.attack(attacks, last, &key, true)
            } else {
                self.defend(attacks, last, &key, true)
            }
        });
        self.known = outer;
        self.lemmas.insert(key, holds);
        holds
    }

    fn attack(&mut self, attacks: &[Attack], at: usize, stones: &Stones, is_first: bool) -> bool {
        if let Some(&holds) = self.known.get(&(at, stones.clone())) {
            return holds;
        }
        let number = attacks[at].0.checked_sub(1);
        let played = self.file.position(stones).zip(number.and_then(|number| self.file.point(number)));
        let holds = match played.map(|(mut position, point)| position.play(point)) {
            Some(Ok(Some(Outcome::Five(_)))) => true,
            Some(Ok(None)) => self.defend(attacks, at, &after(stones, number), is_first),
            _ => false,
        };
        self.known.insert((at, stones.clone()), holds);
        holds
    }

    /// The points on which the side to move makes five.
    fn fives(&self, stones: &Stones) -> Vec<u16> {
        let mut position = self.file.position(stones).unwrap();
        let area = u16::from(self.file.size[0]) * u16::from(self.file.size[1]);
        let is_five = |&number: &u16| {
            let Ok(outcome) = position.play(self.file.point(number).unwrap()) else { return false };
            position.undo();
            matches!(outcome, Some(Outcome::Five(_)))
        };
        (0..area).filter(is_five).collect()
    }

    fn defend(&mut self, attacks: &[Attack], at: usize, stones: &Stones, is_first: bool) -> bool {
        let Some(position) = self.file.position(stones).filter(|_| self.fives(stones).is_empty()) else {
            return false;
        };
        let fives = self.fives(&after(stones, None));
        let width = usize::from(self.file.size[0]);
        let legal =
            position.legal_moves().into_iter().map(|point| Some((point.y() * width + point.x()) as u16));
        let (_, threats, replies) = &attacks[at];
        legal.chain([None]).all(|reply| {
            if fives.iter().any(|&five| Some(five) != reply) {
                return true;
            }
            let next = after(stones, reply);
            let listed = replies.iter().filter(|listed| Some(listed.0) == reply).map(|listed| listed.1);
            let mut answers =
                listed.chain(threats.iter().copied()).filter_map(|back| at.checked_sub(back as usize));
            (is_first && self.lemma(&next))
                || answers.any(|answer| answer < at && self.attack(attacks, answer, &next, false))
        })
    }
}
