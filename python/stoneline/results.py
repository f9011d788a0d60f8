"""What engines, books and matches answer. protocol/analysis.md and docs/matches.md explain each field."""

from __future__ import annotations

import base64
import dataclasses
import types
import typing
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from typing import Any, Literal, TypeVar

from . import _files
from .game import Side

T = TypeVar("T")


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """Turns JSON into a value of this type. A dataclass takes the fields that it has."""
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        readers = {name: _reader(hint) for name, hint in typing.get_type_hints(kind).items()}
        return lambda fields: kind(
            **{name: read(fields[name]) for name, read in readers.items() if name in fields}
        )
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin is list and dataclasses.is_dataclass(parts[0]):
        return lambda items: [_reader(parts[0])(item) for item in items]
    if origin in (types.UnionType, typing.Union):
        return lambda value: None if value is None else _reader(parts[0])(value)
    return lambda value: value


def from_json(kind: type[T], fields: dict[str, Any]) -> T:
    """The result of this `kind` that the JSON `fields` hold."""
    result: T = _reader(typing.cast(Any, kind))(fields)
    return result


@dataclass(frozen=True)
class Line:
    """A move with the play that follows it. Its figures are for the side to move."""

    move: str
    line: list[str]
    chance: float | None
    """From 0 to 1, with a draw counted as half. An outside brain gives none."""
    score: int | None
    win_in: int | None
    """The plies to a forced win that the search has found."""
    loss_in: int | None
    draw: float | None = None


@dataclass(frozen=True)
class Analysis:
    """The best lines, with the best first. A game that is over has none."""

    lines: list[Line]
    depth: int | None = None
    nodes: int | None = None

    @property
    def move(self) -> str | None:
        """The best move."""
        return self.lines[0].move if self.lines else None


@dataclass(frozen=True)
class Evaluation:
    """The network's raw output, with no search. It does not see forced wins."""

    score: int
    chance: float
    policy: dict[str, float]
    """The moves that a search would try, each with its probability, the likeliest first."""


@dataclass(frozen=True)
class Solution:
    """Whether the side to move wins by force."""

    answer: Literal["win", "none", "unknown"]
    method: str
    line: list[str]
    moves: int | None
    shortest: bool | None
    nodes: int


@dataclass(frozen=True)
class OpenDefence:
    """A reply that still holds against an unfinished proof."""

    move: str
    score: int | None
    work: int | None


@dataclass(frozen=True)
class Proof:
    """A winning strategy against every defence, or the work on it so far."""

    result: Literal["proved", "unknown"]
    lemmas: int
    file: str = field(repr=False)
    """Its file, in base64."""
    stopped: str | None = None
    first: str | None = None
    open: list[OpenDefence] = field(default_factory=list, repr=False)

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Writes the file that `stoneline verify` checks."""
        _files.write(path, base64.b64decode(self.file), overwrite)


@dataclass(frozen=True)
class Judgement:
    """One move of a reviewed game. The chances are the mover's."""

    number: int
    side: Side
    move: str
    chance: float
    best_chance: float
    best_line: list[str]
    blunder: bool
    remark: str | None


@dataclass(frozen=True)
class Review:
    """Where a game was lost."""

    verdict: str
    winner: Side | None
    losing_move: int | None
    moves: list[Judgement]


@dataclass(frozen=True)
class GameCounts:
    """The games that each side has won, and the drawn ones."""

    black: int
    drawn: int
    white: int


@dataclass(frozen=True)
class BookMove:
    """What a book knows of a move. Its value is for the side that makes it."""

    move: str
    chance: float | None
    result: Literal["win", "loss", "draw"] | None
    basis: Literal["asserted", "found", "proved"] | None
    mark: str | None
    label: str
    comment: str
    games: GameCounts


@dataclass(frozen=True)
class BookGame:
    """A game of a book. What its record does not state is empty."""

    number: int
    black: str
    white: str
    date: str
    event: str
    result: str | None
    moves: list[str]
    next: str | None
    """Its move in the position that was asked about."""


@dataclass(frozen=True)
class Standing:
    """One player's results in a match. A figure is None where the games do not give it."""

    name: str
    wins: int
    draws: int
    losses: int
    score: float | None
    score_interval: list[float] | None
    elo: float | None
    elo_interval: list[float | None] | None
    forfeits: dict[str, int]


@dataclass(frozen=True)
class Meeting:
    """A rated player's games against one rung of the ladder."""

    opponent: str
    rating: float
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class Forfeits:
    """The games that a player has forfeited for one cause."""

    cause: str
    count: int


@dataclass(frozen=True)
class Rating:
    """A strength in Elo, with its 95% interval. An end is None if it lies beyond the ladder."""

    rating: float
    low: float | None
    high: float | None
    games: int
    anchor: str
    results: list[Meeting]
    forfeits: list[Forfeits]
