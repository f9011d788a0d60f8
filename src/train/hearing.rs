//! What the points of one sample hear of each other, and its gradients.

use super::numbers::{add, clipped, map, part, part_mut};
use super::samples::Listener;
use crate::renju::eval::signals::{CELLS, GAPS, MARGIN};
use crate::renju::eval::weights::{
    self, EARSHOT, LARGEST_GATE, LARGEST_SIGNAL, POLICY_CHANNELS, SHAPES, SIGNALS,
};

const SIGNAL_ONE: f32 = weights::SIGNAL_ONE as f32;
pub(super) const GATE_CEILING: f32 = LARGEST_GATE as f32 / SIGNAL_ONE;
/// The gates of one pair of shapes. Gate `at` weighs signal `at % SIGNALS`.
const GATES: usize = 2 * POLICY_CHANNELS;

type Gates = [[[f32; 2]; POLICY_CHANNELS]; SHAPES];
/// The sum of the signals on each line.
pub(super) type Heard = [[f32; SIGNALS]; 4];

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Cell([f32; SIGNALS]);

pub(super) struct Hearing {
    /// Without the engine's rounding the loss is smooth. The gradients pass straight through it.
    pub rounds_signals: bool,
    signals: Vec<Cell>,
    /// Only those of the `shown` places mean anything.
    gradients: Vec<Cell>,
    shown: Vec<u16>,
}

/// Makes `gates` the nearest ones that the engine can hold.
pub(super) fn round_gates(gates: &mut Gates) {
    for gate in gates.as_flattened_mut().as_flattened_mut() {
        *gate = (gate.clamp(-GATE_CEILING, GATE_CEILING) * SIGNAL_ONE).round() / SIGNAL_ONE;
    }
}

impl Hearing {
    pub fn new() -> Self {
        let blank = vec![Cell([0.0; SIGNALS]); CELLS];
        Self { rounds_signals: true, signals: blank.clone(), gradients: blank, shown: Vec::new() }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        for place in self.shown.drain(..) {
            self.signals[usize::from(place)].0 = [0.0; SIGNALS];
        }
    }

    /// Shows the signals of the point at `place`, whose value rows have these `sums`.
    #[inline(always)]
    pub fn show(&mut self, place: u16, sums: &[f32; SIGNALS]) {
        let mut signals = clipped(sums, 1.0);
        if self.rounds_signals {
            let steps = map(signals, |_, signal| (signal * SIGNAL_ONE).floor() / SIGNAL_ONE);
            signals = clipped(&steps, f32::from(LARGEST_SIGNAL) / SIGNAL_ONE);
        }
        self.signals[usize::from(place)].0 = signals;
        self.gradients[usize::from(place)].0 = [0.0; SIGNALS];
        self.shown.push(place);
    }

    /// The term that the signals add to the policy sum of `listener`. It also writes what is `heard`.
    #[inline(always)]
    pub fn listen(&self, listener: &Listener, gates: &Gates, heard: &mut Heard) -> [f32; POLICY_CHANNELS] {
        let (place, mut gated) = (usize::from(listener.place), [0.0; GATES]);
        let around = &self.signals[place - MARGIN..][..2 * MARGIN + 1];
        for (line, gap) in GAPS.into_iter().enumerate() {
            let mut sum = [0.0; SIGNALS];
            for steps in 1..EARSHOT + 1 {
                let mut both = around[MARGIN - steps * gap].0;
                add(&mut both, &around[MARGIN + steps * gap].0);
                add(&mut sum, &both);
            }
            heard[line] = sum;
            let gates = gates[usize::from(listener.shapes[line])].as_flattened();
            for round in 0..GATES / SIGNALS {
                let gates = part::<SIGNALS>(gates, round * SIGNALS);
                add(part_mut(&mut gated, round * SIGNALS), &map(sum, |at, sum| sum * gates[at]));
            }
        }
        map([0.0; POLICY_CHANNELS], |at, _| gated[2 * at] + gated[2 * at + 1])
    }

    /// Takes the `gradient` of a listener's term back to the signals that it heard.
    #[inline(always)]
    pub fn pass_back(&mut self, listener: &Listener, gates: &Gates, gradient: &[f32; POLICY_CHANNELS]) {
        let (place, by_gate) = (usize::from(listener.place), map([0.0; GATES], |at, _| gradient[at / 2]));
        let around = &mut self.gradients[place - MARGIN..][..2 * MARGIN + 1];
        for (gap, shapes) in GAPS.into_iter().zip(listener.shapes) {
            let (gates, mut back) = (gates[usize::from(shapes)].as_flattened(), [0.0; SIGNALS]);
            for round in 0..GATES / SIGNALS {
                let by_gate = part::<SIGNALS>(&by_gate, round * SIGNALS);
                add(&mut back, &map(*part(gates, round * SIGNALS), |at, gate| gate * by_gate[at]));
            }
            for steps in 1..EARSHOT + 1 {
                add(&mut around[MARGIN - steps * gap].0, &back);
                add(&mut around[MARGIN + steps * gap].0, &back);
            }
        }
    }

    /// The gradient of the signals that are shown at `place`.
    #[inline(always)]
    pub fn gradient(&self, place: u16) -> &[f32; SIGNALS] {
        &self.gradients[usize::from(place)].0
    }
}

/// Takes the `gradient` of a listener's term back to the gates, whose gradients are `own`.
#[inline(always)]
pub(super) fn learn_gates(
    listener: &Listener,
    heard: &Heard,
    gradient: &[f32; POLICY_CHANNELS],
    own: &mut Gates,
) {
    let by_gate = map([0.0; GATES], |at, _| gradient[at / 2]);
    for (heard, shapes) in heard.iter().zip(listener.shapes) {
        let own = own[usize::from(shapes)].as_flattened_mut();
        for round in 0..GATES / SIGNALS {
            let by_gate = part::<SIGNALS>(&by_gate, round * SIGNALS);
            add(part_mut(own, round * SIGNALS), &map(*heard, |at, sum| sum * by_gate[at]));
        }
    }
}
