"""The package's exceptions. Each message names the cause."""


class StonelineError(Exception):
    """The base of all of them."""


class InvalidRequestError(StonelineError, ValueError):
    """An argument is out of range, or the arguments contradict each other."""


class PositionError(StonelineError, ValueError):
    """A move cannot be made, or a position or a record cannot be read."""


class GameOverError(PositionError):
    """The game has ended."""


class NoAnswerError(StonelineError):
    """The question has no answer here, as with a proof in caro, or an outside brain gave none."""


class FileError(StonelineError):
    """A book, a network or a file of self-play games is damaged or of another kind."""


class EngineError(StonelineError):
    """An engine cannot start, or a match or another command has failed."""


class LossWarning(UserWarning):
    """Something is left out: what a file's format has no room for, or moves after a game's end."""


_KINDS: dict[str, type[StonelineError]] = {
    "invalid": InvalidRequestError,
    "position": PositionError,
    "over": GameOverError,
    "no-answer": NoAnswerError,
    "book": FileError,
    "file": FileError,
}


def of_kind(kind: str, message: str) -> StonelineError:
    """The exception for an error of the analysis protocol."""
    return _KINDS.get(kind, EngineError)(message)
