//! Point names such as `h8`, and typed lists of them.

use super::{Error, Point, Size};

/// A list may end with one of these.
const RESULTS: [&str; 6] = ["1-0", "0-1", "1/2-1/2", "½-½", "1:0", "0:1"];

impl Size {
    /// The name of `point`: its column letter from the left and its row number from the bottom.
    pub fn name(self, point: Point) -> String {
        format!("{}{}", char::from(b'a' + point.x() as u8), self.height() as isize - point.y() as isize)
    }

    /// The names of `points`, separated by spaces.
    pub fn names(self, points: &[Point]) -> String {
        points.iter().map(|&point| self.name(point)).collect::<Vec<_>>().join(" ")
    }

    /// Reads one point name, in either case.
    ///
    /// # Errors
    /// If `name` is no point name, or lies off the board.
    pub fn parse_point(self, name: &str) -> Result<Point, Error> {
        let name = name.trim();
        let (column, row) = match name.as_bytes() {
            [letter, digits @ ..]
                if letter.is_ascii_alphabetic()
                    && !digits.is_empty()
                    && digits.iter().all(u8::is_ascii_digit) =>
            {
                (usize::from(letter.to_ascii_lowercase() - b'a'), name[1..].parse().unwrap_or(usize::MAX))
            }
            _ => return Err(Error::Name(excerpt(name))),
        };
        let point = self.height().checked_sub(row).and_then(|y| self.point(column, y));
        point.ok_or_else(|| Error::OffBoard(excerpt(name), self.to_string()))
    }

    /// Reads point names, run together or separated, with or without move numbers.
    ///
    /// ```
    /// use stoneline::renju::Size;
    /// let size = Size::STANDARD;
    /// assert_eq!(size.parse_points("1. H8, 2. i9; 3) j10")?, size.parse_points("h8i9j10")?);
    /// # Ok::<(), stoneline::renju::Error>(())
    /// ```
    ///
    /// # Errors
    /// Names the first word that is not a point of this board.
    pub fn parse_points(self, text: &str) -> Result<Vec<Point>, Error> {
        let is_separator =
            |letter: char| letter.is_whitespace() || ",;.:()[]-|/\"'，、；–→>".contains(letter);
        let text = &text[text.len() - crate::text::without_bom(text.as_bytes()).len()..];
        let text = RESULTS
            .iter()
            .find_map(|result| text.trim_end().strip_suffix(result))
            .filter(|rest| !rest.ends_with(char::is_alphanumeric))
            .unwrap_or(text);
        let (mut points, mut number) = (Vec::new(), None);
        for word in text.split(is_separator).filter(|word| !word.is_empty()) {
            // Two numbers in a row are no move numbers, but coordinates such as 7,7.
            let bare = word.bytes().all(|byte| byte.is_ascii_digit()).then_some(word);
            if let (Some(first), Some(second)) = (std::mem::replace(&mut number, bare), bare) {
                return Err(Error::Name(excerpt(&format!("{first},{second}"))));
            }
            // Digits before any letter are a move number.
            let mut rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
            while let Some(first) = rest.chars().next() {
                let after =
                    rest[first.len_utf8()..].trim_start_matches(|letter: char| letter.is_ascii_digit());
                points.push(self.parse_point(&rest[..rest.len() - after.len()]).map_err(
                    |error| match error {
                        Error::Name(_) => Error::Name(excerpt(word)),
                        other => other,
                    },
                )?);
                rest = after;
            }
        }
        number.filter(|_| points.is_empty()).map_or(Ok(points), |number| Err(Error::Name(excerpt(number))))
    }
}

fn excerpt(text: &str) -> String {
    text.chars().take(24).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_count_rows_from_the_bottom() {
        let size = Size::new(9, 12).unwrap();
        assert_eq!(size.name(Point::at(0, 0)), "a12");
        assert_eq!(size.name(Point::at(8, 11)), "i1");
        for point in size.points() {
            assert_eq!(size.parse_point(&size.name(point).to_uppercase()), Ok(point));
        }
    }

    #[test]
    fn a_bad_word_is_named() {
        let error = |text| Size::STANDARD.parse_points(text).unwrap_err().to_string();
        assert_eq!(error("h8 p3"), "p3 is off the 15x15 board");
        assert_eq!(error("h8 h0"), "h0 is off the 15x15 board");
        assert_eq!(error("h8 h99999999999999999999"), "h99999999999999999999 is off the 15x15 board");
        assert_eq!(error("h8 hello"), "\"hello\" is not a point such as h8");
        assert_eq!(error("h8 7,7"), "\"7,7\" is not a point such as h8");
        assert_eq!(error("77"), "\"77\" is not a point such as h8");
        assert_eq!(Size::STANDARD.parse_points("1. h8 2. a1 1-0"), Size::STANDARD.parse_points("h8a1"));
        assert_eq!(error("é8"), "\"é8\" is not a point such as h8");
    }
}
