//! What a proof that has passed the checker shows, and a proof's file as a request carries it.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::proof::{Proof, Verified};
use crate::renju::Color;

/// A request of 96 MiB can carry so much in base64.
pub(super) const MAX_FILE_BYTES: usize = 64 << 20;

/// A file of `stoneline prove`, finished or not. In JSON it is base64 for at most 64 MiB.
#[derive(Clone, Default, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct ProofBytes(pub Vec<u8>);

impl fmt::Debug for ProofBytes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ProofBytes({} bytes)", self.0.len())
    }
}

impl Serialize for ProofBytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'a> Deserialize<'a> for ProofBytes {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::Error;
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        let bytes = bytes.map_err(|error| D::Error::custom(format!("it is not base64: {error}")))?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(D::Error::custom(format!("a proof may have at most {} MiB", MAX_FILE_BYTES >> 20)));
        }
        Ok(Self(bytes))
    }
}

/// What a proof shows, and how large it is.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CheckedProof {
    /// The side whose win it proves.
    pub winner: String,
    /// An answer's summary has the same fields, so JSON leaves them to that.
    #[serde(skip)]
    pub board: ProofBoard,
    /// Black's stones at the start.
    pub black: Vec<String>,
    /// White's.
    pub white: Vec<String>,
    /// The lemmas that it needs.
    pub lemmas: usize,
    /// The winner's moves in them.
    pub moves: u64,
    /// The most stones on the board when the winner has five.
    pub most_stones: usize,
    /// The length of its file.
    pub bytes: usize,
}

/// Where a proof starts, apart from the stones.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ProofBoard {
    /// The rule's name.
    pub rule: String,
    /// Such as `15x15`.
    pub size: String,
    /// The side whose move is first.
    pub to_move: String,
}

impl CheckedProof {
    pub(crate) fn of(proof: &Proof, verified: &Verified) -> Self {
        let position = &proof.claim.position;
        let stones = |color: Color| {
            let own = position.stones().iter().filter(|&&point| position.stone(point) == Some(color));
            own.map(|&point| position.size().name(point)).collect()
        };
        Self {
            winner: proof.claim.winner.to_string(),
            board: ProofBoard {
                rule: position.rule().to_string(),
                size: position.size().to_string(),
                to_move: position.to_move().to_string(),
            },
            black: stones(Color::Black),
            white: stones(Color::White),
            lemmas: verified.lemmas.len(),
            moves: verified.attacks,
            most_stones: verified.most_stones,
            bytes: proof.file.len(),
        }
    }
}

impl fmt::Display for CheckedProof {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { winner, board, black, white, lemmas, moves, most_stones, bytes } = self;
        let ProofBoard { rule, size, to_move } = board;
        let stones = |color: &str, points: &[String]| {
            (!points.is_empty()).then(|| format!("{color} on {}", points.join(" ")))
        };
        let stones: Vec<String> = stones("black", black).into_iter().chain(stones("white", white)).collect();
        let position = if stones.is_empty() { "the empty board".into() } else { stones.join(" and ") };
        writeln!(
            formatter,
            "Proved: {winner} wins {rule} on {size}, from {position} with {to_move} to move."
        )?;
        write!(
            formatter,
            "The game ends by stone {most_stones}. Lemmas: {lemmas}. Moves: {moves}. Bytes: {bytes}."
        )
    }
}
