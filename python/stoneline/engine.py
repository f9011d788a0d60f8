"""Stoneline's own engine, or any outside brain."""

from __future__ import annotations

from os import PathLike
from typing import Any, Literal

from . import _native, _service
from ._outside import Outside
from .errors import InvalidRequestError, NoAnswerError
from .game import Game, Side
from .records import Record
from .results import Analysis, Evaluation, Proof, Review, Solution, from_json


class Engine:
    """Answers questions about games. With a `command`, an outside Piskvork brain answers `analyze` and `move`.

    `net` is another network's file, `book` a book to play from, and `memory` the bytes for a search.

    A search ends at the first of its limits: `time` in seconds, `nodes` and `depth`. With none it takes a
    second. With one thread and no time, its result is the same on every machine.

    The GIL is released during a search, and Ctrl-C stops it. Calls to one engine take turns, so give each thread
    its own.
    """

    def __init__(
        self,
        command: str | None = None,
        *,
        threads: int | None = None,
        net: str | PathLike[str] | None = None,
        book: str | PathLike[str] | None = None,
        memory: int | None = None,
    ) -> None:
        if command is not None and (net, book, memory) != (None, None, None):
            raise InvalidRequestError(
                "net, book and memory are for the built-in engine, and not for a command"
            )
        self._threads = threads
        self._service = _native.Service(net, book, memory) if command is None else Outside(command)

    def ask(self, op: str, game: Game | None = None, **fields: Any) -> dict[str, Any]:
        """Sends any request of the analysis protocol about `game`, and returns its result as JSON has it."""
        if game is not None and not isinstance(game, Game):
            raise TypeError(f'give a game, such as Game("h8 i9"), and not a {type(game).__name__}')
        return _service.ask(self._service.ask, op, {**(game._fields() if game else {}), **fields})

    def _search(self, op: str, game: Game, time: float | None, **fields: Any) -> dict[str, Any]:
        milliseconds = None if time is None else _service.milliseconds(time)
        return self.ask(op, game, time_ms=milliseconds, threads=self._threads, **fields)

    def analyze(
        self,
        game: Game,
        *,
        nodes: int | None = None,
        time: float | None = None,
        depth: int | None = None,
        lines: int = 1,
        exclude: list[str] | None = None,
    ) -> Analysis:
        """The best `lines`, without the first moves in `exclude`."""
        found = self._search("lines", game, time, nodes=nodes, depth=depth, lines=lines, exclude=exclude)
        return from_json(Analysis, found)

    def move(
        self,
        game: Game,
        *,
        level: int | None = None,
        seed: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        depth: int | None = None,
    ) -> str:
        """The move that it plays at a `level` from 1 to 10. The `seed` decides the lower levels' choices.

        Under an opening rule it is the player's whole turn, with spaces between its steps.
        """
        return " ".join(
            self._search("move", game, time, nodes=nodes, depth=depth, level=level, seed=seed)["steps"]
        )

    def evaluate(self, game: Game) -> Evaluation:
        """The network's raw value and policy. DOSA has no network."""
        if isinstance(self._service, Outside):
            raise NoAnswerError("only the built-in engine shows its network")
        score, chance, policy = self._service.evaluate(game)
        return Evaluation(score, chance, dict(policy))

    def solve(
        self,
        game: Game,
        *,
        method: Literal["vcf", "vct"] | None = None,
        shortest: bool = False,
        within: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
    ) -> Solution:
        """Looks for a forced win of the side to move: by threats, or with "vcf" by fours alone."""
        found = self._search(
            "solve", game, time, nodes=nodes, method=method, shortest=shortest, within=within
        )
        return from_json(Solution, found)

    def prove(
        self,
        game: Game,
        *,
        winner: Side | None = None,
        time: float | None = None,
        resume: Proof | None = None,
    ) -> Proof:
        """Builds and checks a strategy with which `winner`, or else the side to move, beats every defence."""
        return from_json(Proof, self._search("prove", game, time, winner=winner, file=resume and resume.file))

    def review(
        self,
        game: Game | Record,
        *,
        nodes: int | None = None,
        time: float | None = None,
        threshold: int | None = None,
    ) -> Review:
        """Judges each move. The limits are for each, and a blunder gives up `threshold` points of win chance."""
        stated: dict[str, Any] = {}
        if isinstance(game, Record):
            stated = {"result": game.result, "cause": game.cause, "imposed": game.imposed}
            game = game.game()
        return from_json(
            Review, self._search("review", game, time, nodes=nodes, threshold=threshold, **stated)
        )

    def close(self) -> None:
        """Ends an outside brain. That also happens when the engine is dropped, or its `with` block ends."""
        if isinstance(self._service, Outside):
            self._service.close()

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
