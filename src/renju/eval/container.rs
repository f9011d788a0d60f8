//! Named tensors as bytes, for networks and for the trainer's checkpoints.
//!
//! Each tensor has the length of its name (1 byte), the name, its rank (1 byte), its dimensions
//! (2 bytes each) and its numbers in row-major order. All numbers are little-endian.

use bytemuck::Pod;

use super::tensor::{Dimension, Tensor};

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("it is damaged: it ends in the middle of a tensor")]
    Cut,
    #[error("it has a tensor `{0}`, which this program does not know")]
    Unknown(String),
    #[error("it has the tensor `{0}` twice")]
    Repeated(&'static str),
    #[error("its tensor `{name}` has {found} dimensions, not {wanted}")]
    Rank { name: &'static str, found: usize, wanted: usize },
    #[error("its tensor `{name}` has the dimensions {found:?}, and this program holds at most {most:?}")]
    TooWide { name: &'static str, found: Vec<usize>, most: Vec<usize> },
    #[error("its tensor `{name}` has a dimension of {found} that must be {wanted}")]
    Fixed { name: &'static str, found: usize, wanted: usize },
}

/// Turns little-endian `numbers` into the processor's, or back.
fn order_bytes<T>(numbers: &mut [u8]) {
    if cfg!(target_endian = "big") {
        numbers.chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
}

/// Fills `numbers` from as many little-endian `bytes`.
pub fn read_numbers<T: Pod>(bytes: &[u8], numbers: &mut [T]) {
    let numbers = bytemuck::cast_slice_mut(numbers);
    numbers.copy_from_slice(bytes);
    order_bytes::<T>(numbers);
}

fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8], Fault> {
    bytes.split_off(..count).ok_or(Fault::Cut)
}

/// Takes a count, and so many items of `size` bytes.
fn take_counted<'a>(bytes: &mut &'a [u8], size: usize) -> Result<&'a [u8], Fault> {
    let count = usize::from(take(bytes, 1)?[0]);
    take(bytes, count * size)
}

fn check_shape(tensor: &Tensor, shape: &[usize]) -> Result<(), Fault> {
    let name = tensor.name;
    if shape.len() != tensor.axes.len() {
        return Err(Fault::Rank { name, found: shape.len(), wanted: tensor.axes.len() });
    }
    for (axis, &found) in tensor.axes.iter().zip(shape) {
        match axis.dimension {
            Dimension::Fixed(wanted) if found != wanted => return Err(Fault::Fixed { name, found, wanted }),
            width if found > width.length() => {
                return Err(Fault::TooWide { name, found: shape.into(), most: tensor.shape() });
            }
            _ => {}
        }
    }
    Ok(())
}

/// Puts the tensors of `bytes` in their places among `numbers`, which start as zeros. So a missing
/// tensor is all zeros, and a narrow one is padded with them.
pub fn read<T: Pod>(mut bytes: &[u8], tensors: &[Tensor], numbers: &mut [T]) -> Result<(), Fault> {
    let mut seen = Vec::new();
    while !bytes.is_empty() {
        let name = take_counted(&mut bytes, 1)?;
        let tensor = tensors.iter().find(|tensor| tensor.name.as_bytes() == name);
        let tensor = tensor.ok_or_else(|| Fault::Unknown(name.escape_ascii().to_string()))?;
        if seen.contains(&tensor.name) {
            return Err(Fault::Repeated(tensor.name));
        }
        seen.push(tensor.name);
        let dimensions = take_counted(&mut bytes, 2)?.as_chunks().0;
        let shape: Vec<usize> = dimensions.iter().map(|&pair| u16::from_le_bytes(pair).into()).collect();
        check_shape(tensor, &shape)?;
        for run in tensor.runs(&shape) {
            read_numbers(take(&mut bytes, run.len() * size_of::<T>())?, &mut numbers[run]);
        }
    }
    Ok(())
}

/// Appends the `tensors` of `numbers` to `bytes`.
#[cfg(feature = "cli")]
pub fn write<T: Pod>(tensors: &[Tensor], numbers: &[T], bytes: &mut Vec<u8>) {
    for tensor in tensors {
        let shape = tensor.shape();
        bytes.push(tensor.name.len() as u8);
        bytes.extend(tensor.name.as_bytes());
        bytes.push(shape.len() as u8);
        bytes.extend(shape.iter().flat_map(|&length| (length as u16).to_le_bytes()));
        let first = bytes.len();
        tensor.runs(&shape).for_each(|run| bytes.extend_from_slice(bytemuck::cast_slice(&numbers[run])));
        order_bytes::<T>(&mut bytes[first..]);
    }
}
