"""Matches and ratings, between functions, commands and built-in levels."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _command
from ._hosting import hosted
from .bot import Bot
from .errors import InvalidRequestError
from .game import Rule
from .records import Record, read_records
from .results import Rating, Standing, from_json


@dataclass(frozen=True)
class Level:
    """The built-in engine, at a level from 1 to 10."""

    number: int


Player = Bot | Level | str
"""A function as for `run_bot`, a built-in level, or the command of a brain."""


@dataclass(frozen=True)
class Match:
    """A finished match."""

    standings: list[Standing]
    """In the order in which the players were given."""
    games: list[Record] = field(repr=False)
    summary: dict[str, Any] = field(repr=False)
    """All that `stoneline match --json` prints."""


def _command_of(
    player: Player, name: str | None, rule: Rule | None, stack: contextlib.ExitStack
) -> list[str]:
    """The words after `--engine`."""
    if isinstance(player, Level):
        words = [f"stoneline --level {player.number}"]
    elif isinstance(player, str):
        words = [player]
    elif callable(player):
        own_name = getattr(player, "__name__", type(player).__name__).strip("<>")
        words = [stack.enter_context(hosted(player, name or own_name, rule == "dosa"))]
    else:
        raise TypeError(f"a player is a function, a Level or a command, not {player!r}")
    return words if name is None else [*words, f"name={name}"]


def _game_words(rule: Rule | None) -> list[str]:
    return _command.option_words({"game": "dosa"} if rule == "dosa" else {"rule": rule})


def match(
    *players: Player | Mapping[str, Player],
    games: int | None = None,
    rule: Rule | None = None,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Match:
    """Plays `games` games for each pair of `players`. A mapping gives players their names.

    `options` are those of `stoneline match`, such as `size=15`, `nodes=1000`, `concurrency=2` and
    `turn_time=0.1` in seconds. With `out`, the games and the report stay in that folder.
    """
    if options.get("game") == "dosa":
        rule = options.pop("game")
    entrants = [
        entry
        for given in players
        for entry in (given.items() if isinstance(given, Mapping) else [(None, given)])
    ]
    if out and Path(out, "match.json").exists() and any(callable(player) for _, player in entrants):
        raise InvalidRequestError(
            f"{out} holds a match, and a function cannot go on with one: choose another folder"
        )
    with contextlib.ExitStack() as stack:
        folder = Path(out or stack.enter_context(tempfile.TemporaryDirectory()))
        words = [
            "match",
            "--json",
            *_game_words(rule),
            *_command.option_words({"games": games, "out": folder, **options}),
        ]
        for name, player in entrants:
            words += ["--engine", *_command_of(player, name, rule, stack)]
        summary = json.loads(_command.run(words))
        standings = [from_json(Standing, engine) for engine in summary["engines"]]
        return Match(standings, read_records(folder), summary)


def rate(player: Player, *, rule: Rule | None = None, games: int | None = None, **options: Any) -> Rating:
    """Estimates the strength of `player` against a ladder of fixed levels. The rule is freestyle unless it is given.

    `options` are those of `stoneline rate`.
    """
    with contextlib.ExitStack() as stack:
        engine = _command_of(player, None, rule, stack)
        words = [
            "rate",
            *engine,
            "--json",
            *_game_words(rule),
            *_command.option_words({"games": games, **options}),
        ]
        return from_json(Rating, json.loads(_command.run(words)))
