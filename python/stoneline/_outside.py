"""An outside brain, behind `stoneline serve --engine`."""

import contextlib
import json
import subprocess
import tempfile
import threading
import weakref
from typing import IO, cast

from ._command import failure, program


def _end(process: "subprocess.Popen[str]", said: IO[str]) -> None:
    """The service ends its brain at the end of its input, once any search is cancelled."""
    with contextlib.suppress(OSError, ValueError):
        process.communicate('{"op": "cancel", "target": 0}\n')
    said.close()


class Outside:
    """The brain starts at once, and again after an interruption."""

    def __init__(self, command: str) -> None:
        self._command = command
        self._lock = threading.Lock()
        self._start()
        self.ask('{"op": "about"}')

    def _start(self) -> None:
        self._said = tempfile.TemporaryFile("w+", encoding="utf-8")
        self._process = subprocess.Popen(
            [program(), "serve", f"--engine={self._command}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._said,
            encoding="utf-8",
        )
        self.close = weakref.finalize(self, _end, self._process, self._said)

    def ask(self, request: str) -> str:
        with self._lock:
            if not self.close.alive:
                self._start()
            try:
                return self._exchange(json.dumps({**json.loads(request), "id": 0}))
            except BaseException:
                self.close()
                raise

    def _exchange(self, request: str) -> str:
        with contextlib.suppress(BrokenPipeError):
            print(request, file=self._process.stdin, flush=True)
        for line in cast(IO[str], self._process.stdout):
            if "progress" not in json.loads(line):
                return line
        code = self._process.wait()
        self._said.seek(0)
        raise failure(code, self._said.read())
