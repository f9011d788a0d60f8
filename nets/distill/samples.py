"""Reads the records of `stoneline samples`, and finds their line patterns."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from io import BufferedReader
from typing import cast

import torch
import torch.nn.functional as F
from torch import Tensor

MAGIC = b"stoneline-samples 1\n"
RULES = 5
RENJU = 2
#: Renju, gomoku or caro, for each rule.
FAMILY_OF_RULE = (1, 1, 0, 2, 2)
#: The arms of up to five cells.
ARMS = 364
REACH = 5
#: Row, column, falling and rising diagonal, as steps across and down.
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
WALL, BLACK, WHITE, EMPTY = range(4)
REPLY, FOUL, ACTIVE = 4, 8, 16
FIELDS = 15
TARGET_ONE = 10_000
#: Points of score for each unit of log-odds.
SCALE = 200


def board_bytes(side: int) -> int:
    """The length of a record without the policy of the network that played."""
    return 2 * FIELDS + side * side + side % 2


def record_bytes(side: int) -> int:
    return board_bytes(side) + side * side + side % 2


@dataclass
class Batch:
    """Records taken apart. A point is a number, row by row, and -1 stands for none."""

    rule: Tensor
    to_move: Tensor
    context: Tensor
    threats: Tensor
    room: Tensor
    recent: Tensor
    best: Tensor
    answer: Tensor
    score: Tensor
    target: Tensor
    result_weight: Tensor
    drawn: Tensor
    #: 1 on a side line or a walk, where many moves are second-rate.
    astray: Tensor
    #: The value that the network which played gave, and by how many bits each move is behind its first choice.
    value: Tensor
    lags: Tensor
    cells: Tensor


def unpack(records: Tensor, side: int) -> Batch:
    low = records[:, 0 : 2 * FIELDS : 2].long()
    high = records[:, 1 : 2 * FIELDS : 2].long()
    fields = low + 256 * (high - 256 * (high > 127))
    return Batch(
        rule=fields[:, 0],
        to_move=fields[:, 1],
        context=fields[:, 2],
        threats=fields[:, 3] & 0xFFFF,
        room=fields[:, 4],
        recent=fields[:, 5:7],
        best=fields[:, 7],
        answer=fields[:, 8],
        score=fields[:, 9] / SCALE,
        target=fields[:, 10] / TARGET_ONE,
        result_weight=fields[:, 11].float(),
        drawn=fields[:, 12].float(),
        astray=fields[:, 14].float(),
        value=fields[:, 13] / SCALE,
        lags=records[:, board_bytes(side) :][:, : side * side] / 8,
        cells=records[:, 2 * FIELDS : 2 * FIELDS + side * side].int(),
    )


def heads_of(records: Tensor) -> Tensor:
    """For each record, twice its family plus the side to move."""
    families = torch.tensor(FAMILY_OF_RULE, dtype=torch.uint8, device=records.device)
    return 2 * families[records[:, 0].int()] + records[:, 2]


def arm_numbers(cells: Tensor, side: int) -> tuple[Tensor, Tensor]:
    """The arms before and after each point, by sample, point and direction."""
    board = F.pad((cells & 3).view(-1, side, side), (REACH,) * 4)

    def arm(across: int, down: int) -> Tensor:
        number = torch.zeros_like(board[:, :side, :side])
        for step in range(1, REACH + 1):
            x, y = REACH + step * across, REACH + step * down
            code = board[:, y : y + side, x : x + side]
            number = torch.where(code == WALL, number, 3 * number + code)
        return number.flatten(1)

    before = torch.stack([arm(-across, -down) for across, down in DIRECTIONS], -1)
    after = torch.stack([arm(across, down) for across, down in DIRECTIONS], -1)
    return before, after


def facts(batch: Batch) -> Tensor:
    """The kinds of threat that each colour has, then steps that rise as the stones run out."""
    places = torch.arange(16, device=batch.room.device)
    present = (batch.threats[:, None] >> places) & 1
    climbed = (16 * (places + 1) - batch.room[:, None]).clamp(0, 16)
    return torch.cat([present.float(), climbed / 32], 1)


class Export:
    """One run of `stoneline samples`."""

    def __init__(self, games: Sequence[str], side: int, *options: str) -> None:
        command = ["stoneline", "samples", *games, "--size", str(side), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE)
        self.width = record_bytes(side)
        header = self.read(len(MAGIC) + RULES * ARMS * ARMS)
        if bytes(header[: len(MAGIC)].tolist()) != MAGIC:
            raise SystemExit("error: this stoneline writes another version of the records")
        #: Black's shape in the low four bits and white's in the high ones, by rule and pair of arms.
        self.shapes = header[len(MAGIC) :].view(RULES, ARMS, ARMS)

    def read(self, count: int) -> Tensor:
        """So many bytes, or those that are left."""
        data = torch.empty(count, dtype=torch.uint8)
        length = cast(BufferedReader, self.process.stdout).readinto(data.numpy())
        if length < count and self.process.wait() != 0:
            raise SystemExit("error: stoneline samples failed")
        return data[:length]

    def chunks(self, records: int) -> Iterator[Tensor]:
        """So many records at a time, and the rest at the end."""
        try:
            while len(data := self.read(records * self.width)):
                yield data.view(-1, self.width)
        finally:
            self.process.kill()


def read_all(games: Sequence[str], side: int, device: torch.device, *options: str) -> Tensor:
    """The records of all the files, which are read side by side."""

    def read(path: str) -> list[Tensor]:
        return [chunk.to(device) for chunk in Export([path], side, *options).chunks(1 << 14)]

    with ThreadPoolExecutor() as threads:
        chunks = [chunk for chunks in threads.map(read, games) for chunk in chunks]
    if not chunks:
        raise SystemExit(f"error: there are too few games on {side}x{side}")
    return torch.cat(chunks)


def shapes_of(games: Sequence[str]) -> Tensor:
    export = Export(games[:1], 15, "--held-out")
    export.process.kill()
    return export.shapes
