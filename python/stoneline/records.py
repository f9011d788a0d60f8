"""Records of every format, as trees."""

from __future__ import annotations

import base64
import contextlib
import json
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import Any

from . import _files, _native, _service
from .errors import InvalidRequestError, LossWarning, NoAnswerError, PositionError
from .game import Game


@dataclass(eq=False)
class Node:
    """A move, a decision or set-up stones, with its notes. Its first child is the main line."""

    steps: str = ""
    comment: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    properties: list[tuple[str, str]] = field(default_factory=list, repr=False)
    parent: Node | None = field(default=None, repr=False)
    children: list[Node] = field(default_factory=list, repr=False)

    def add(self, steps: str, comment: str = "") -> Node:
        """The child that has these `steps`, which becomes a new variation if there is none."""
        child = next((child for child in self.children if child.steps == steps), None) or self._append(steps)
        child.comment = comment or child.comment
        return child

    def _append(self, steps: str) -> Node:
        self.children.append(Node(steps, parent=self))
        return self.children[-1]

    def path(self) -> list[Node]:
        """The nodes from the root to this one."""
        path = [self]
        while path[-1].parent is not None:
            path.append(path[-1].parent)
        return path[::-1]

    def walk(self) -> Iterator[Node]:
        """This node and all after it, each before its children."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))


@dataclass(eq=False)
class Record:
    """A game or a study, with its variations. protocol/records.md explains the fields."""

    board: dict[str, Any]
    """The set-up, as `Game.setup` has it."""
    root: Node = field(default_factory=Node, repr=False)
    players: list[str] | None = None
    result: str | None = None
    """One of 1-0, 0-1 and 1/2-1/2."""
    cause: str | None = None
    how: str | None = field(default=None, repr=False)
    imposed: int | None = field(default=None, repr=False)
    times: list[int] | None = field(default=None, repr=False)
    event: str | None = field(default=None, repr=False)
    round: str | None = field(default=None, repr=False)
    date: str | None = field(default=None, repr=False)
    title: str | None = field(default=None, repr=False)
    remark: str | None = field(default=None, repr=False)

    @classmethod
    def of(cls, game: Game, **facts: Any) -> Record:
        """The record of `game`, with `facts` such as `players`."""
        record = cls(game.setup, **facts)
        if game.result and record.result is None:
            winner, record.cause = game.result.winner, game.result.cause
            record.result = "1/2-1/2" if winner is None else "0-1" if winner == "white" else "1-0"
        earlier, steps = game.copy(), []
        with contextlib.suppress(NoAnswerError):
            while True:
                steps.append(earlier.undo())
        record.root.steps = earlier.position
        node = record.root
        for step in reversed(steps):
            node = node.add(step)
        return record

    def main_line(self) -> list[Node]:
        """The root, and each first child after it."""
        line = [self.root]
        while line[-1].children:
            line.append(line[-1].children[0])
        return line

    def game(self, node: Node | None = None) -> Game:
        """The game up to `node`, or else to the end of the main line."""
        path = node.path() if node else self.main_line()
        return Game(" ".join(node.steps for node in path), **self.board)

    def _repr_svg_(self) -> str:
        return self.game().svg()

    @classmethod
    def _from_json(cls, tree: dict[str, Any]) -> Record:
        nodes: list[Node] = []
        for stored in tree["nodes"]:
            node = nodes[stored["parent"]]._append("") if nodes else Node()
            node.steps, node.comment = stored["steps"], stored.get("comment", "")
            node.labels = dict(stored.get("labels", []))
            node.properties = [(name, value) for name, value in stored.get("properties", [])]
            nodes.append(node)
        board = {name: value for name, value in tree["board"].items() if value is not None}
        return cls(board, nodes[0], **{name: tree[name] for name in tree if name not in ("board", "nodes")})

    def _to_json(self) -> dict[str, Any]:
        places: dict[Node | None, int] = {}
        nodes = []
        for node in self.root.walk():
            notes = {
                "comment": node.comment,
                "labels": list(node.labels.items()),
                "properties": node.properties,
            }
            nodes.append({"parent": places.get(node), "steps": node.steps, **notes})
            places.update((child, len(nodes) - 1) for child in node.children)
        return {
            **{part.name: getattr(self, part.name) for part in fields(self) if part.name != "root"},
            "nodes": nodes,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        # A long game is deeper than pickle's recursion allows.
        return self._from_json, (self._to_json(),)


def read_records(
    path: str | PathLike[str],
    *,
    rule: str | None = None,
    size: int | str | None = None,
    encoding: str | None = None,
    skip_broken: bool = False,
) -> list[Record]:
    """Every game of a file of any format, or of a match's folder.

    `rule`, `size` and `encoding` say what the file leaves unsaid. A broken game raises an error, unless it is skipped.
    """
    file = Path(path, "games.jsonl") if Path(path).is_dir() else Path(path)
    games = _parse(file.read_bytes(), path, {"rule": rule, "size": size, "encoding": encoding}, skip_broken)
    return [Record._from_json(json.loads(game)) for game in games]


def _parse(
    content: bytes, path: str | PathLike[str], options: dict[str, Any], skip_broken: bool = False
) -> list[str]:
    """The JSON of each whole game."""
    try:
        games = _native.read_records(
            _service.encode({"bytes": base64.b64encode(content).decode(), **options})
        )
    except PositionError as error:
        raise PositionError(f"{path}: {error}") from None
    for number, (is_whole, text) in enumerate(games, 1):
        if not is_whole and not skip_broken:
            raise PositionError(f"{path}: game {number}: {text}")
    return [text for is_whole, text in games if is_whole]


def write_records(
    path: str | PathLike[str],
    records: Record | Game | Iterable[Record | Game],
    *,
    encoding: str | None = None,
    overwrite: bool = False,
) -> None:
    """Writes a file whose name ends in .sgf, .lib, .psq, .txt or .svg. Only .sgf and .txt hold several games.

    What the format has no room for is named in a `LossWarning`, before the file is written.
    """
    games = [records] if isinstance(records, Record | Game) else list(records)
    form = Path(path).suffix.removeprefix(".").lower()
    if not games:
        raise InvalidRequestError("there is no game to write")
    if len(games) != 1 and form not in ("sgf", "txt"):
        raise InvalidRequestError(f"a .{form} file holds one game, and there are {len(games)}")
    trees = [(Record.of(game) if isinstance(game, Game) else game)._to_json() for game in games]
    written = [_service.write(format=form, record=tree, encoding=encoding) for tree in trees]
    content = b"".join(base64.b64decode(part["bytes"]) for part in written)
    if form != "svg":
        # A tree may hold moves that cannot be made, and its file could not be opened again.
        _parse(
            content,
            path,
            {"encoding": encoding, "size": trees[0]["board"].get("size") if form == "lib" else None},
        )
    losses = dict.fromkeys(loss for file in written for loss in file["losses"])
    if losses:
        warnings.warn(f"{path} has no room for {', '.join(losses)}", LossWarning, stacklevel=2)
    _files.write(path, content, overwrite)
