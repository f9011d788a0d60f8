//! Rows of text, set in columns.

use console::{Alignment, measure_text_width, pad_str};

/// The first row is the heading. A column that has nothing below it is left out.
pub(super) fn columns(rows: &[Vec<String>]) -> Vec<String> {
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..rows[0].len() {
        let cells = || rows.iter().map(|row| row.get(column).map_or("", String::as_str));
        if cells().skip(1).all(str::is_empty) {
            continue;
        }
        let width = cells().map(measure_text_width).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells()) {
            *line += &pad_str(cell, width + 2, Alignment::Left, None);
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}
