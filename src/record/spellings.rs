//! How a file spells its texts, so that those which nobody has changed are saved as they were.

use std::collections::VecDeque;
use std::hash::Hash;

use fxhash::FxHashMap;

/// For each text `T` as it was read, its forms `F` in the order of the file.
#[derive(Default)]
pub(super) struct Spellings<T, F>(FxHashMap<T, VecDeque<F>>);

impl<T: Eq + Hash, F: Clone> Spellings<T, F> {
    pub fn add(&mut self, text: T, form: F) {
        self.0.entry(text).or_default().push_back(form);
    }

    /// The next form of `text`. The last one serves for any further copies.
    pub fn take(&mut self, text: &T) -> Option<F> {
        let forms = self.0.get_mut(text)?;
        if forms.len() > 1 { forms.pop_front() } else { forms.front().cloned() }
    }
}
