//! The error of every reader and writer.

/// Why a record could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Error {
    line: Option<usize>,
    cause: String,
}

impl Error {
    /// Line 0 stands for none.
    pub(super) fn at(line: usize, cause: impl ToString) -> Self {
        Self { line: (line > 0).then_some(line), cause: cause.to_string() }
    }

    pub(super) fn whole(cause: impl ToString) -> Self {
        Self::at(0, cause)
    }

    pub(crate) fn not_text() -> Self {
        Self::whole("it is no known kind of record")
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self::at(line, self.cause)
    }

    /// The line at fault, counted from 1, if the format has lines.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}
