"""Runs the `stoneline` command that was installed with this package."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import files
from typing import Any

from ._service import milliseconds
from .errors import EngineError, InvalidRequestError

_WRONG_USAGE = 2
if sys.platform == "win32":
    _INTERRUPT, _OWN_GROUP = signal.CTRL_BREAK_EVENT, subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _INTERRUPT, _OWN_GROUP = signal.SIGINT, 0


@cache
def program() -> str:
    """Its path, since the environment's scripts need not be on the PATH."""
    for file in files("stoneline") or []:
        if file.name in ("stoneline", "stoneline.exe"):
            return os.path.abspath(str(file.locate()))
    raise EngineError("the command `stoneline` is missing; install the package again")


def _value_word(name: str, value: Any) -> str:
    is_time = name.endswith("time") or name in ("increment", "tolerance", "stall", "settle")
    if is_time and not isinstance(value, str):
        return f"{milliseconds(value)}ms"
    if isinstance(value, tuple):
        return ("x" if name == "size" else ",").join(map(str, value))
    return str(value)


def option_words(options: dict[str, Any]) -> list[str]:
    """`turn_time=0.2` is `--turn-time=200ms`, True is a flag, and a list repeats its option."""
    words = []
    for name, given in options.items():
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                words.append(flag)
            elif value is not None and value is not False:
                words.append(f"{flag}={_value_word(name, value)}")
    return words


def failure(code: int, said: str) -> Exception:
    lines = [line for line in said.splitlines() if not line.startswith("progress:")]
    cause = "\n".join(lines).split("\n\nUsage:")[0].strip().removeprefix("error: ")
    return InvalidRequestError(cause) if code == _WRONG_USAGE else EngineError(cause or f"exit code {code}")


def run(arguments: Iterable[str]) -> str:
    """What the command prints. At Ctrl-C it ends its engines and saves its work first."""
    command = [program(), *arguments]
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        creationflags=_OWN_GROUP,
    ) as process:
        try:
            printed, said = process.communicate()
        except BaseException:
            # A notebook interrupts only its own process.
            process.send_signal(_INTERRUPT)
            process.communicate()
            raise
    if process.returncode != 0:
        raise failure(process.returncode, said)
    return printed
