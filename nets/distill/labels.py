"""Positions with the teacher's verdicts, kept in the GPU's memory."""

from __future__ import annotations

import itertools
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from queue import Queue
from threading import Event, Thread

import torch
from torch import Tensor

from learning import DEVICE, EXCLUDED, compiled
from samples import FOUL, REPLY, Export, board_bytes, unpack
from teacher import Teacher

#: The moves whose chances are kept. The others share what is left.
MOVES = 16
#: The log-odds that follow their chances: a verdict's `value`, `searched`, `spread` and `draw`.
PROSPECTS = 4
#: The log-odds of a position that fours win.
WON = 10.0
WALKS_PER_GAME = 4
#: One run of `stoneline samples` would leave the cores idle whenever it writes.
EXPORTS = 4


@dataclass
class Labelled:
    records: Tensor
    moves: Tensor
    #: The chances of those moves, then the prospects.
    numbers: Tensor


@compiled
def verdicts(teacher: Teacher, records: Tensor, side: int) -> tuple[Tensor, Tensor]:
    batch = unpack(records, side)
    verdict = teacher(batch, side)
    is_foul = (batch.cells & FOUL != 0) & (batch.to_move == 0)[:, None]
    scores = verdict.moves.masked_fill(is_foul, EXCLUDED / 2).masked_fill(batch.cells & REPLY == 0, EXCLUDED)
    chances, moves = scores.softmax(1).topk(MOVES)
    value = torch.where(batch.target < 0, WON, verdict.value)
    prospects = torch.stack([value, verdict.searched, verdict.spread, verdict.draw], 1)
    return moves.short(), torch.cat([chances, prospects], 1).half()


def walks(games: Sequence[str], side: int, batch: int) -> Generator[Tensor, None, None]:
    """Batches of new positions, without end."""
    ready: Queue[Tensor | BaseException] = Queue(64)
    seeds, is_closed = itertools.count(1), Event()

    def export() -> None:
        try:
            while not is_closed.is_set():
                batches = 0
                options = ("--walks", str(WALKS_PER_GAME), "--seed", str(next(seeds)))
                for records in Export(games, side, *options).chunks(batch):
                    if is_closed.is_set():
                        return
                    if len(records) == batch:
                        ready.put(records.pin_memory() if DEVICE.type == "cuda" else records)
                        batches += 1
                if batches == 0:
                    raise SystemExit(f"error: there are too few games on {side}x{side}")
        except BaseException as error:
            ready.put(error)

    for _ in range(EXPORTS):
        Thread(target=export, daemon=True).start()
    try:
        while isinstance(records := ready.get(), Tensor):
            yield records
        raise records
    finally:
        is_closed.set()


@torch.no_grad()
def label(teacher: Teacher, batches: Iterator[Tensor], count: int, side: int, batch: int) -> Labelled:
    """About `count` positions, from `batches` of `batch` each."""
    count -= count % batch
    labelled = Labelled(
        torch.empty(count, board_bytes(side), dtype=torch.uint8, device=DEVICE),
        torch.empty(count, MOVES, dtype=torch.int16, device=DEVICE),
        torch.empty(count, MOVES + PROSPECTS, dtype=torch.float16, device=DEVICE),
    )
    for first, records in zip(range(0, count, batch), batches, strict=False):
        records = records.to(DEVICE, non_blocking=True)
        place = slice(first, first + batch)
        labelled.records[place] = records[:, : board_bytes(side)]
        labelled.moves[place], labelled.numbers[place] = verdicts(teacher, records, side)
    return labelled
