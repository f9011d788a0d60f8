"""A book of positions and games."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from . import _command
from .engine import Engine
from .errors import EngineError, FileError
from .game import Game
from .results import BookGame, BookMove, from_json


class Book:
    """The file of `stoneline book`. It need not exist until it is read.

    The `filters` are those of `stoneline book games`, such as `player`, `result` and `since`.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.path.abspath(path)
        self._engine: Engine | None = None

    def _ask(self, op: str, game: Game | None, filters: dict[str, Any], **fields: Any) -> dict[str, Any]:
        self._engine = self._engine or Engine(book=self.path)
        return self._engine.ask(
            op, game, filter={name: str(value) for name, value in filters.items()}, **fields
        )

    def add(self, *paths: str | os.PathLike[str]) -> None:
        """Imports records, libraries, proofs, other books and the folders of matches."""
        files = [Path(path).resolve(strict=True) for path in paths]
        try:
            _command.run(["book", "import", "--book", self.path, *map(str, files)])
        except EngineError as error:
            raise FileError(str(error)) from None

    def moves(self, game: Game, **filters: Any) -> list[BookMove]:
        """The moves that it has in `game`'s position, the best first."""
        moves = self._ask("book", game, filters)["book"]["moves"]
        return [from_json(BookMove, move) for move in moves if not move["only_label"]]

    def games(self, game: Game | None = None, *, limit: int = 1_000_000, **filters: Any) -> list[BookGame]:
        """The games that reached `game`'s position in any order and mirror image, or else all. The latest come first."""
        return [
            from_json(BookGame, found) for found in self._ask("games", game, filters, limit=limit)["games"]
        ]
