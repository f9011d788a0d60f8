"""Turns a function into a brain that speaks the Piskvork protocol."""

from __future__ import annotations

import contextlib
import io
import os
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO, cast

from . import _native
from .game import Game

_READ_BYTES = 1 << 16


@dataclass(frozen=True)
class Limits:
    """What one move may take. None is no limit."""

    time: float | None
    """In seconds. The game's clock and a reserve are already allowed for."""
    nodes: int | None
    depth: int | None


Bot = Callable[[Game, Limits], str]
"""Returns its move, such as "h8". The game is its own copy."""


def serve(
    choose: Bot, name: str, is_dosa: bool, read: Callable[[], bytes], write: Callable[[bytes], object]
) -> None:
    """Is a brain until END or the end of what `read` gives. `choose` runs on this thread."""
    session = _native.BotSession(name, is_dosa)

    def listen() -> None:
        with contextlib.suppress(OSError):
            while received := read():
                session.feed(received)
        session.feed(b"")

    threading.Thread(target=listen, daemon=True).start()
    while (event := session.next_event()) is not None:
        if isinstance(event, bytes):
            write(event)
            continue
        game, time, nodes, depth = event
        try:
            move = choose(Game._of(game), Limits(time, nodes, depth))
            if not isinstance(move, str):
                raise TypeError(f'a bot must return a move such as "h8", not {move!r}')
            # The brain would refuse a move that cannot be made too, but in the protocol's terms.
            if not game.is_over:
                game.play(move)
        except Exception as error:
            traceback.print_exc()
            session.fail(" ".join(f"{type(error).__name__}: {error}".split()))
        else:
            session.answer(move)


class _Messages(io.TextIOBase):
    """Sends each line that a bot prints as a MESSAGE, since the manager would take any other for an answer."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self._write = write
        self._unfinished = ""

    def write(self, text: str) -> int:
        *lines, self._unfinished = (self._unfinished + text).replace("\r", "\n").split("\n")
        for line in lines:
            self._write(f"MESSAGE {line}\n".encode(errors="replace"))
        return len(text)


def run_bot(choose: Bot, *, name: str | None = None, dosa: bool = False) -> None:
    """Is a whole brain on stdin and stdout, for renju and gomoku or for `dosa`, until the manager ends it.

    `choose` gets the game and the limits, and returns a move. What it prints goes out as MESSAGE lines, and an
    exception as ERROR. The `name` is that of the script unless it is given. The decisions of an opening rule are
    made at random.
    """
    # Only answers may reach the manager. Earlier prints are still buffered, and native libraries bypass `sys.stdout`.
    output = os.fdopen(os.dup(1), "wb", buffering=0)
    stray, stray_input = os.pipe()
    os.dup2(stray_input, 1)
    os.close(stray_input)
    writing = threading.Lock()

    def write(line: bytes) -> None:
        with writing:
            output.write(line)

    def pass_on_stray() -> None:
        messages = _Messages(write)
        with contextlib.suppress(OSError):
            while printed := os.read(stray, _READ_BYTES):
                messages.write(printed.decode(errors="replace"))

    def read() -> bytes:
        # A thread that waits in `sys.stdin` would hold its lock when the interpreter ends.
        return os.read(0, _READ_BYTES)

    threading.Thread(target=pass_on_stray, daemon=True).start()
    sys.stdout.flush()
    with contextlib.redirect_stdout(cast(TextIO, _Messages(write))), contextlib.suppress(BrokenPipeError):
        serve(choose, name or Path(sys.argv[0]).stem, dosa, read, write)
