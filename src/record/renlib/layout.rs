//! The header and the flags of a library.

pub(super) const MAGIC: &[u8] = b"\xffRenLib\xff";
pub(super) const HEADER_BYTES: usize = 20;

pub(super) const HAS_SIBLING: u8 = 0x80;
pub(super) const IS_LEAF: u8 = 0x40;
/// It ends at a byte whose top bit is set, where the later kind ends at a zero.
pub(super) const HAS_OLD_COMMENT: u8 = 0x20;
pub(super) const HAS_COMMENT: u8 = 0x08;
pub(super) const HAS_NO_MOVE: u8 = 0x02;
pub(super) const IS_EXTENDED: u8 = 0x01;
/// In the second of the two extra bytes.
pub(super) const HAS_LABEL: u8 = 0x01;
/// The flags that are carried as SGF properties: a marked move, and where RenLib opens the tree.
pub(super) const MARKS: [(u8, &str); 2] = [(0x10, "HO"), (0x04, "START")];

/// The two kinds of text that a node has.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::record) enum TextKind {
    #[default]
    Comment,
    Label,
}

/// The bytes that a library has for each of its texts.
pub(in crate::record) type Texts = crate::record::spellings::Spellings<(TextKind, String), Vec<u8>>;

/// Parts a comment's first line from the rest.
pub(super) const TITLE_END: char = '\x08';
