//! The network's tensors. The files, the kernels' tables and the trainer all follow this list.

use std::f32::consts::LOG2_E;
use std::mem::offset_of;

use super::tensor::Dimension::{self, Feeds, Fixed, Reads};
use super::tensor::Tensor;
use super::tensor::Width::{Hidden, Outlook, Policy, Region, Second, Value};
use super::weights::*;
use crate::renju::Rule;
use crate::renju::pattern::LAYOUTS;

const LAYER: f32 = LAYER_ONE as f32;
/// Training counts policy scores in natural logarithms, and the engine in bits.
const POLICY: f32 = LAYER * LOG2_E;
const OFFSET: f32 = BIT as f32 * LOG2_E;

/// Where a field starts among the numbers of its struct.
macro_rules! place {
    ($container:ty, $field:ident) => {
        offset_of!($container, $field) / size_of::<i16>()
    };
}

/// The tensors of [`Weights`], in the order in which they are written.
pub fn network_tensors() -> Vec<Tensor> {
    let (layouts, shapes) = ([Fixed(ROW_SETS), Fixed(LAYOUTS)], [Fixed(FAMILIES), Fixed(SHAPES)]);
    let calibration = [Fixed(Rule::ALL.len()), Fixed(size_of::<Calibration>() / size_of::<i16>())];
    [
        row_tensors(["value_layouts", "policy_layouts"], place!(Weights, layouts), &layouts),
        row_tensors(["value_shapes", "policy_shapes"], place!(Weights, shapes), &shapes),
        head_tensors(),
        vec![Tensor::new("calibration", place!(Weights, calibration), &calibration, 1.0)],
    ]
    .concat()
}

/// The value's and the policy's channels of a table of rows, which begins at `start`.
pub fn row_tensors([value, policy]: [&'static str; 2], start: usize, rows: &[Dimension]) -> Vec<Tensor> {
    let channels = [
        Tensor::new(value, start, &[Feeds(Value)], ROW_ONE.into()).in_value(),
        Tensor::new(policy, start + VALUE_CHANNELS, &[Fixed(2), Feeds(Policy)], ROW_ONE.into()),
    ];
    channels.map(|tensor| tensor.repeated(rows, CHANNELS)).into()
}

/// The tensors of the heads, by family and by side to move.
pub fn head_tensors() -> Vec<Tensor> {
    const { assert!(offset_of!(Weights, heads) == 0) };
    let (heads, stride) = ([Fixed(FAMILIES), Fixed(2)], size_of::<Head>() / size_of::<i16>());
    let of_all_heads = |tensor: Tensor| {
        let mut tensor = tensor.repeated(&heads, stride);
        if tensor.name == "gates" {
            // As in the policy's rows, a file has the pair of shapes before the side to move.
            tensor.axes.swap(1, 2);
        }
        tensor
    };
    tensors_of_one_head().into_iter().map(of_all_heads).collect()
}

/// The tensors of a [`Head`].
#[rustfmt::skip]
pub fn tensors_of_one_head() -> Vec<Tensor> {
    let list = Tensor::new;
    let layer = |name, start, dimensions: &[Dimension], scale| {
        let mut tensor = Tensor::new(name, start, dimensions, scale);
        tensor.is_layer = true;
        tensor
    };
    let (hidden, outlook) = (place!(Head, hidden_weights), place!(Head, outlook_weights));
    let (kinds, facts, contexts) = (Fixed(KINDS), Fixed(FACTS), Fixed(CONTEXTS));
    vec![
        layer("region_weights", place!(Head, region_weights), &[kinds, Reads(Value), Feeds(Region)], LAYER).in_value().with_spread(0.3),
        list("region_biases", place!(Head, region_biases), &[kinds, Feeds(Region)], LAYER).in_value(),

        layer("hidden_kinds", hidden, &[kinds, Reads(Region), Feeds(Hidden)], LAYER).in_value().with_spread(0.15),
        layer("hidden_whole", hidden + WHOLE * HIDDEN, &[Reads(Value), Feeds(Hidden)], LAYER).in_value().with_spread(0.15),
        layer("hidden_front", hidden + FRONT * HIDDEN, &[Reads(Policy), Feeds(Hidden)], LAYER).in_value(),
        layer("hidden_facts", hidden + FACTS_START * HIDDEN, &[facts, Feeds(Hidden)], LAYER).in_value(),
        list("hidden_biases", place!(Head, hidden_biases), &[Feeds(Hidden)], LAYER).in_value(),
        list("output", place!(Head, output), &[Reads(Hidden)], LAYER).in_value(),
        layer("second_weights", place!(Head, second_weights), &[Reads(Hidden), Feeds(Second)], LAYER).in_value().with_spread(0.2),
        list("second_biases", place!(Head, second_biases), &[Feeds(Second)], LAYER).in_value(),
        list("second_output", place!(Head, second_output), &[Reads(Second)], LAYER).in_value(),

        layer("outlook_kinds", outlook, &[kinds, Reads(Region), Feeds(Outlook)], LAYER).with_spread(0.15),
        layer("outlook_whole", outlook + WHOLE * OUTLOOK_HIDDEN, &[Reads(Value), Feeds(Outlook)], LAYER).with_spread(0.15),
        layer("outlook_front", outlook + FRONT * OUTLOOK_HIDDEN, &[Reads(Policy), Feeds(Outlook)], LAYER),
        layer("outlook_facts", outlook + FACTS_START * OUTLOOK_HIDDEN, &[facts, Feeds(Outlook)], LAYER),
        list("outlook_biases", place!(Head, outlook_biases), &[Feeds(Outlook)], LAYER),
        list("draw", place!(Head, draw), &[Reads(Outlook)], LAYER),
        list("doubt", place!(Head, doubt), &[Reads(Outlook)], LAYER),

        layer("steering_shifts", place!(Head, steering_shifts), &[Reads(Outlook), Feeds(Policy)], LAYER),
        layer("steering_weights", place!(Head, steering_weights), &[Reads(Outlook), Reads(Policy)], POLICY),
        layer("region_steering", place!(Head, region_steering), &[Reads(Region), Feeds(Policy)], LAYER),
        list("policy", place!(Head, policy), &[contexts, Reads(Policy)], POLICY),
        list("offsets", place!(Head, offsets), &[contexts, Fixed(2), Fixed(OFFSETS)], OFFSET),
        list("gates", place!(Head, gates), &[Fixed(SHAPES), Feeds(Policy), Fixed(2)], SIGNAL_ONE.into()),
    ]
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    #[test]
    fn every_weight_is_in_exactly_one_tensor() {
        let mut counts = vec![0_u8; size_of::<Weights>() / size_of::<i16>()];
        network_tensors().iter().flat_map(Tensor::places).for_each(|place| counts[place] += 1);
        assert!(counts.iter().all(|&count| count == 1));
    }
}
