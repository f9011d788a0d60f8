//! Reads the names of colours and layouts.

use std::str::FromStr;

use super::{Color, Error, Layout};

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::BOTH
            .into_iter()
            .find(|color| text.trim().eq_ignore_ascii_case(&color.to_string()))
            .ok_or(Error::Color)
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = |layout: &Self| text.trim().eq_ignore_ascii_case(&layout.to_string());
        [Self::Mirrored, Self::Rotated].into_iter().find(named).ok_or(Error::Layout)
    }
}
