"""Sends the analysis protocol's requests, and reads its answers."""

import json
import math
import numbers
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from . import _native
from .errors import InvalidRequestError, of_kind

Json = dict[str, Any]


def _plain(value: Any) -> Any:
    """A set as a list, and a NumPy number as Python's."""
    if isinstance(value, Iterable):
        return list(value)
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    raise TypeError(f"{value!r} is no number, string or list")


def milliseconds(seconds: float) -> int:
    if not isinstance(seconds, numbers.Real) or not 0 <= seconds < math.inf:
        raise InvalidRequestError(f"a time must be a number of seconds from 0, not {seconds!r}")
    return round(1000 * seconds)


def encode(fields: Json) -> str:
    try:
        return json.dumps(fields, allow_nan=False, default=_plain)
    except ValueError as error:
        raise InvalidRequestError(str(error)) from None


def ask(send: Callable[[str], str], op: str, fields: Json) -> Json:
    """The result of a request that `send` answers. A field that is None counts as absent."""
    message = json.loads(send(encode({"op": op, **fields})))
    if "error" in message:
        raise of_kind(message["kind"], message["error"])
    result: Json = message["result"]
    return result


@cache
def _clerk() -> _native.Service:
    return _native.Service(None, None, None)


def write(**fields: Any) -> Json:
    return ask(_clerk().ask, "write", fields)
