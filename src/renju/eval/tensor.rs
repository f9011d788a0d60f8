//! A named tensor, and where its numbers lie among all those of a network.

use std::ops::Range;

use super::weights::{
    HIDDEN, OUTLOOK_HIDDEN, POLICY_CHANNELS, REGION_OUTPUTS, SECOND_HIDDEN, VALUE_CHANNELS,
};

/// A group of channels or units, of which a file may have fewer than the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Width {
    Value,
    Policy,
    Region,
    Hidden,
    Second,
    Outlook,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    Fixed(usize),
    /// Weights or biases that feed the units of this width.
    Feeds(Width),
    /// Weights that read the units of this width.
    Reads(Width),
}

impl Dimension {
    pub fn length(self) -> usize {
        match self {
            Self::Fixed(length) => length,
            Self::Feeds(width) | Self::Reads(width) => match width {
                Width::Value => VALUE_CHANNELS,
                Width::Policy => POLICY_CHANNELS,
                Width::Region => REGION_OUTPUTS,
                Width::Hidden => HIDDEN,
                Width::Second => SECOND_HIDDEN,
                Width::Outlook => OUTLOOK_HIDDEN,
            },
        }
    }
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub dimension: Dimension,
    /// The numbers from one index to the next.
    stride: usize,
}

#[derive(Clone)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the trainer reads some fields"))]
pub struct Tensor {
    pub name: &'static str,
    pub axes: Vec<Axis>,
    /// The place of its first number.
    start: usize,
    /// The integer that stands for 1 in training.
    pub scale: f32,
    /// Its last two dimensions are a layer's inputs and outputs, which the kernels want in pairs.
    pub is_layer: bool,
    /// The value depends on it.
    pub is_in_value: bool,
    /// The weights that feed a new unit start as random numbers up to this size.
    pub spread: f32,
}

impl Tensor {
    /// A tensor whose numbers lie together from `start` on.
    pub fn new(name: &'static str, start: usize, dimensions: &[Dimension], scale: f32) -> Self {
        let empty =
            Self { name, axes: Vec::new(), start, scale, is_layer: false, is_in_value: false, spread: 0.0 };
        empty.repeated(dimensions, 1)
    }

    /// The tensor with further `dimensions` in front, the last of which has this `stride`.
    pub fn repeated(mut self, dimensions: &[Dimension], mut stride: usize) -> Self {
        for &dimension in dimensions.iter().rev() {
            self.axes.insert(0, Axis { dimension, stride });
            stride *= dimension.length();
        }
        self
    }

    pub fn in_value(self) -> Self {
        Self { is_in_value: true, ..self }
    }

    pub fn with_spread(self, spread: f32) -> Self {
        Self { spread, ..self }
    }

    pub fn shape(&self) -> Vec<usize> {
        self.axes.iter().map(|axis| axis.dimension.length()).collect()
    }

    /// The part that has `index` on `axis`.
    pub fn at(&self, axis: usize, index: usize) -> Self {
        let mut part = self.clone();
        part.start += part.axes.remove(axis).stride * index;
        part
    }

    /// The place of each index below `shape`, in row-major order. Axes beyond `shape` stay at 0.
    fn starts(&self, shape: &[usize]) -> Vec<usize> {
        self.axes.iter().zip(shape).fold(vec![self.start], |starts, (axis, &length)| {
            starts
                .iter()
                .flat_map(|start| (0..length).map(move |index| start + index * axis.stride))
                .collect()
        })
    }

    /// The place of every number, in row-major order.
    #[cfg(feature = "cli")]
    pub fn places(&self) -> Vec<usize> {
        self.starts(&self.shape())
    }

    /// Where the numbers of a stored tensor of this `shape` belong: a range for each run along
    /// the last dimension, in row-major order.
    pub fn runs(&self, shape: &[usize]) -> impl Iterator<Item = Range<usize>> + use<> {
        let (&length, outer) = shape.split_last().expect("a stored tensor has a dimension");
        debug_assert_eq!(self.axes[outer.len()].stride, 1);
        self.starts(outer).into_iter().map(move |start| start..start + length)
    }
}
