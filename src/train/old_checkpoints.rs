//! The models in checkpoints of versions 1 and 2.

use super::model::Model;
use super::rows::{COMMON, VIEW_ROWS};
use crate::renju::eval::container::read_numbers;
use crate::renju::eval::old_formats::{OldFormat, ROW, widen_rows};
use crate::renju::pattern::LAYOUTS;

/// Fills `models`, which start as zeros, from `bytes`. Returns whether their length is right.
pub(super) fn read_models(format: OldFormat, bytes: &[u8], models: &mut [Model]) -> bool {
    let mut old = vec![0.0_f32; format.length(LAYOUTS + VIEW_ROWS)];
    let length = size_of_val(&old[..]);
    if bytes.len() != models.len() * length {
        return false;
    }
    for (model, bytes) in models.iter_mut().zip(bytes.chunks(length)) {
        read_numbers(bytes, &mut old);
        let (layouts, rest) = old.split_at((LAYOUTS + VIEW_ROWS) * ROW);
        widen_rows(layouts, &mut model.parts.own[COMMON]);
        widen_rows(&layouts[LAYOUTS * ROW..], &mut model.parts.views[COMMON]);
        let heads = format.read_shapes(rest, &mut model.parts.shapes);
        format.read_heads(heads, false, model.numbers());
    }
    true
}
