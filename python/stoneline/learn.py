"""Positions as NumPy arrays: of one game, of many that step together, and of self-play files.

In renju and gomoku the planes are the mover's stones, the opponent's, the points forbidden to the mover, and all
ones if the mover is black. An action is `row * columns + column`, from the top left.

In DOSA there is a plane for each of the mover's stones by its number, and then one for each of the opponent's. An
action is `(stone - 1) * cells + cell`, and the last one is the pass.
"""

from __future__ import annotations

import sys
from os import PathLike
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .errors import InvalidRequestError
from .game import Game, Rule

Bits = NDArray[np.int8]


class Observation(NamedTuple):
    """What the side to move sees. For many games, each array has one more axis in front."""

    planes: Bits
    """By plane, row and column."""
    mask: Bits
    """1 for each legal action."""


class Step(NamedTuple):
    """What a step has brought for each game of a batch."""

    planes: Bits
    mask: Bits
    rewards: NDArray[np.int8]
    """For the side that moved: 1 for a win, -1 for a loss by a foul, and else 0."""
    ended: NDArray[np.bool_]
    """Such a game has started again, and its planes are of the new game."""


class SelfPlay(NamedTuple):
    """Searched positions, with the targets for a network."""

    planes: Bits
    mask: Bits
    actions: NDArray[np.int64]
    """The move that the search found."""
    values: NDArray[np.float32]
    """The mover's win chance, from 0 to 1: the search's, blended with what happened next."""


def observe(game: Game) -> Observation:
    """The planes and the mask of `game`'s position."""
    shape, _ = game._shape()
    planes, mask = (np.frombuffer(part, np.int8) for part in game._observe())
    return Observation(planes.reshape(shape), mask)


class Batch:
    """`count` games that all start as `start` does, and take their steps together."""

    def __init__(self, count: int, start: Game | None = None) -> None:
        start = start or Game()
        self.count = count
        self._shape, self.action_count = start._shape()
        self._games = _native.Batch(start, max(0, min(count, sys.maxsize)))

    def _observe(self) -> Observation:
        both = np.frombuffer(self._games.observe(), np.int8)
        split = both.size - self.count * self.action_count
        return Observation(
            both[:split].reshape(self.count, *self._shape), both[split:].reshape(self.count, -1)
        )

    def reset(self) -> Observation:
        """Starts all games again."""
        self._games.reset()
        return self._observe()

    def step(self, actions: ArrayLike) -> Step:
        """Makes one move in each game. If one of them cannot be made, none is."""
        numbers = np.asarray(actions).astype(np.int64, casting="safe", copy=False)
        rewards, ended = self._games.step(numbers.tobytes())
        return Step(*self._observe(), np.frombuffer(rewards, np.int8), np.frombuffer(ended, np.bool_))


def load_selfplay(
    *paths: str | PathLike[str], size: int | str = 15, rule: Rule | None = None, limit: int | None = None
) -> SelfPlay:
    """The positions of the files of `stoneline selfplay`, up to `limit`. Each takes about 1 KB on 15x15.

    It takes the games on the board of `size`, under `rule` or else under any.
    """
    if limit is not None and limit < 0:
        raise InvalidRequestError("the limit must be 0 or more")
    shape, actions = Game(size=size)._shape()
    planes, mask, best, values = _native.read_selfplay(
        paths, str(size), rule, sys.maxsize if limit is None else limit
    )
    return SelfPlay(
        np.frombuffer(planes, np.int8).reshape(-1, *shape),
        np.frombuffer(mask, np.int8).reshape(-1, actions),
        np.frombuffer(best, np.int64),
        np.frombuffer(values, np.float32),
    )
