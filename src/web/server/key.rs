//! The secret that lets a browser in, and how the browser gets it.

use std::fmt;
use std::io::{self, Write};

use subtle::ConstantTimeEq;
use tempfile::TempPath;

/// 128 bits from the operating system, in hexadecimal.
pub(super) fn random_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

pub(super) struct Key(String);

impl Key {
    pub fn new() -> io::Result<Self> {
        random_token().map(Self)
    }

    /// Whether the value of an `Authorization` header holds this key.
    pub fn admits(&self, authorization: &str) -> bool {
        let Some((scheme, given)) = authorization.split_once(' ') else { return false };
        scheme.eq_ignore_ascii_case("bearer") && bool::from(given.as_bytes().ct_eq(self.0.as_bytes()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

/// A page that leads to `address`. Only this user can read it, and it is removed when it is dropped.
pub(crate) fn redirect_file(address: &str) -> io::Result<TempPath> {
    let mut file = tempfile::Builder::new().prefix("stoneline-board-").suffix(".html").tempfile()?;
    write!(
        file,
        r#"<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<title>Stoneline</title>
<a href="{address}">Stoneline</a>
"#
    )?;
    Ok(file.into_temp_path())
}
