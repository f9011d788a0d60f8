//! What can be wrong with a book's file, in words for its owner.

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("it is damaged; `stoneline book check --save NEW` saves what is whole into a new book")]
    Damaged,
    #[error("another program is busy with it; try again later")]
    Busy,
    #[error(
        "it is no Stoneline book, or its start is damaged; records and Rapfi's databases must be imported into a book"
    )]
    Foreign,
    #[error("the disk is full")]
    Full,
    #[error("it or its folder is write-protected")]
    Protected,
    #[error("the system refuses to read or write it, as on a full or failing disk")]
    Refused,
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy,
            Some(ErrorCode::NotADatabase) => Self::Foreign,
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => Self::Protected,
            Some(ErrorCode::SystemIoFailure | ErrorCode::CannotOpen | ErrorCode::OutOfMemory) => {
                Self::Refused
            }
            // Every statement is fixed, so only a changed file can make one fail otherwise.
            _ => Self::Damaged,
        }
    }
}

/// What has passed its checksum and still makes no sense.
impl From<postcard::Error> for Fault {
    fn from(_: postcard::Error) -> Self {
        Self::Damaged
    }
}
