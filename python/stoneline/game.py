"""A game of renju, gomoku or DOSA."""

from __future__ import annotations

import base64
import json
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from . import _native, _service
from .errors import LossWarning

Side = Literal["black", "red", "white"]
Rule = Literal["renju", "freestyle", "exact", "caro", "caro-exact", "dosa"]
AnyGame = TypeVar("AnyGame", bound="Game")


@dataclass(frozen=True)
class Result:
    """How a game has ended."""

    winner: Side | None
    """None for a draw."""
    cause: str
    """Such as "five", "double-three", "line", "full-board" or "move-limit"."""


@dataclass(frozen=True)
class Stone:
    """A stone on the board."""

    side: Side
    number: int | None
    """In DOSA its own number, and in renju that of its move if it had one."""


class Game(_native.Game):
    """A game, from its start or from any `position`, such as "h8 i9".

    The `rule` is renju unless it is given or the position is DOSA's. The `size` is 15, and in DOSA 12.
    `setup` takes the other fields of a set-up: `opening_rule`, `max_plies`, and DOSA's `layout`, `first`
    and `start`.
    """

    def __init__(
        self,
        position: str | Iterable[str] = "",
        *,
        rule: Rule | None = None,
        size: int | str | tuple[int, int] | None = None,
        **setup: Any,
    ) -> None:
        words = position if isinstance(position, str) else " ".join(position)
        fields: dict[str, Any] = {"game": "dosa"} if rule == "dosa" else {"rule": rule}
        fields["size"] = f"{size[0]}x{size[1]}" if isinstance(size, tuple) else size
        if left_out := self._parse(words, _service.encode({**fields, **setup})):
            cause = f"the game ends at move {len(self.moves)}, and what follows is left out: {left_out} more"
            warnings.warn(cause, LossWarning, stacklevel=2)

    @classmethod
    def _of(cls: type[AnyGame], game: _native.Game) -> AnyGame:
        made = cls.__new__(cls)
        made._become(game)
        return made

    @classmethod
    def _unpickle(cls, position: str, setup: dict[str, Any]) -> Game:
        return cls._of(Game(position, **setup))

    @property
    def setup(self) -> dict[str, Any]:
        """What was agreed before the first move. `Game(game.position, **game.setup)` is the same game."""
        return {name: value for name, value in json.loads(self._setup()).items() if value is not None}

    @property
    def rule(self) -> Rule:
        """The rule's name, or "dosa"."""
        rule: Rule = self.setup.get("rule", "dosa")
        return rule

    @property
    def size(self) -> tuple[int, int]:
        """The columns and the rows."""
        (_, rows, columns), _ = self._shape()
        return columns, rows

    @property
    def result(self) -> Result | None:
        """None while the game goes on."""
        ending = self._ending()
        return Result(*ending) if ending else None

    def stones(self) -> dict[str, Stone]:
        """Each stone by its point."""
        return {point: Stone(side, number) for point, side, number in self._stones()}

    def copy(self: AnyGame) -> AnyGame:
        """A game that can go on by itself."""
        made = self._of(self)
        vars(made).update(vars(self))
        return made

    def symmetries(self) -> list[Game]:
        """This game in each rotation and reflection that fits its board, first as it is."""
        setup = self.setup
        if self.rule == "dosa":
            first = Game(**setup)
            stones = first.stones()
            cells = ["".join(point for point in stones if stones[point].side == side) for side in self.sides]
            setup = {"max_plies": setup.get("max_plies"), "start": "/".join([*cells, first.to_move])}

        def turned(text: str, image: dict[str, str]) -> str:
            return re.sub(r"[a-z]\d+", lambda point: image[point[0]], text)

        games = []
        for image in map(dict, self._symmetries()):
            start = {"start": turned(setup["start"], image)} if "start" in setup else {}
            games.append(Game(turned(self.position, image), **{**setup, **start}))
        return games

    def svg(self) -> str:
        """A picture of the board, which a notebook shows by itself."""
        record = {"board": self.setup, "nodes": [{"steps": self.position}]}
        return base64.b64decode(_service.write(format="svg", record=record)["bytes"]).decode()

    def _repr_svg_(self) -> str:
        return self.svg()

    def _fields(self) -> dict[str, Any]:
        return {**self.setup, "position": self.position}

    def __copy__(self) -> Game:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._unpickle, (self.position, self.setup), vars(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._fields() == other._fields()

    def __str__(self) -> str:
        return self._diagram()

    def __repr__(self) -> str:
        setup = self.setup
        if self.rule != "dosa":
            del setup["game"]
        return f"Game({', '.join([repr(self.position), *(f'{name}={setup[name]!r}' for name in setup)])})"
