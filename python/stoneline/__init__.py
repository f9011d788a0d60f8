"""Renju, gomoku and DOSA: rules, records, a strong engine, bots and matches.

>>> import stoneline
>>> game = stoneline.Game("f8 a1 g8 a3 h6 a5 h7 a7")
>>> game.fouls()
{'h8': 'double three'}

`stoneline.learn` has arrays for training, and `stoneline.env` a PettingZoo environment.
"""

from importlib.metadata import version

from .book import Book
from .bot import Bot, Limits, run_bot
from .engine import Engine
from .errors import (
    EngineError,
    FileError,
    GameOverError,
    InvalidRequestError,
    LossWarning,
    NoAnswerError,
    PositionError,
    StonelineError,
)
from .game import Game, Result, Stone
from .matches import Level, Match, Player, match, rate
from .records import Node, Record, read_records, write_records

__version__ = version("stoneline")

__all__ = [
    "Book",
    "Bot",
    "Engine",
    "EngineError",
    "FileError",
    "Game",
    "GameOverError",
    "InvalidRequestError",
    "Level",
    "Limits",
    "LossWarning",
    "Match",
    "NoAnswerError",
    "Node",
    "Player",
    "PositionError",
    "Record",
    "Result",
    "Stone",
    "StonelineError",
    "match",
    "rate",
    "read_records",
    "run_bot",
    "write_records",
]
