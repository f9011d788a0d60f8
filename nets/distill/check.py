"""Checks the kernels of points.cu and their gradients against plain PyTorch, and the student against the engine."""

from __future__ import annotations

import argparse
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

import network_file
from learning import DEVICE, EXCLUDED, SIDES
from points import POLICY_CHANNELS, REGIONS, Kernels, Points, Policy
from rows import Rows
from samples import ACTIVE, ARMS, DIRECTIONS, EMPTY, REPLY, Batch, Export, arm_numbers, board_bytes, heads_of, unpack
from student import Layout, Student

SAMPLES = 48
CHANNELS = 64
NETWORK = str(Path(__file__).parent.parent / "stoneline.net")
#: In log-odds. The engine rounds in each layer.
MEAN_GAP = 0.02


def plain(batch: Batch, side: int, patterns: Tensor, inputs: list[Tensor]) -> list[Tensor]:
    rows, gates, shifts, weights, offsets = inputs
    points = torch.arange(side * side, device=DEVICE)
    x, y = points % side, points // side
    outer = (side + 1) // 3
    band_x, band_y = ((at >= outer).long() + (at >= side - outer) for at in (x, y))
    region = 3 * band_y + band_x
    before, after = arm_numbers(batch.cells, side)
    lines = patterns[batch.rule[:, None, None], before, after]
    sums, by_side = rows[lines & 0x1FFFF].sum(2).split([CHANNELS, 2 * POLICY_CHANNELS], -1)
    values = sums.clamp(0, 1) * (batch.cells & 3 == EMPTY)[..., None]
    pooled = F.one_hot(region, REGIONS).T.float() @ values

    signals = values[..., :32]
    signals = signals + ((32 * signals).floor().clamp(max=31) / 32 - signals).detach()
    sums = torch.where(batch.to_move[:, None, None] == 0, *by_side.chunk(2, -1))
    across, down = x[:, None] - x, y[:, None] - y
    distance = torch.maximum(across.abs(), down.abs())
    for line, (step_x, step_y) in enumerate(DIRECTIONS):
        sees = (across * step_y == down * step_x) & (distance > 0) & (distance <= 4)
        heard = (sees.float() @ signals).repeat(1, 1, 2)
        gated = heard * gates[2 * (lines[..., line] >> 17) + batch.to_move[:, None]]
        sums = sums + gated.unflatten(-1, (-1, 2)).sum(-1)
    front = (sums.clamp(0, 4) * (batch.cells & ACTIVE != 0)[..., None]).sum(1)

    scores = ((sums + shifts[:, region]).clamp(0, 4) * weights[:, None]).sum(-1)
    for age, recent in enumerate(batch.recent.T):
        place = 8 * across[recent].abs().clamp(max=7) + down[recent].abs().clamp(max=7)
        scores = scores + offsets.gather(1, 64 * age + torch.where(recent[:, None] < 0, 63, place))
    return [pooled, front, scores.masked_fill(batch.cells & REPLY == 0, EXCLUDED)]


def check_kernels(games: list[str], side: int) -> None:
    export = Export(games, side)
    records = next(export.chunks(200 * SAMPLES))[::200, : board_bytes(side)].contiguous().to(DEVICE)
    patterns = Rows(export.shapes, CHANNELS, 2 * POLICY_CHANNELS).patterns.to(DEVICE).view(-1, ARMS, ARMS)
    count = len(records)
    shapes = [(int((patterns & 0x1FFFF).max()) + 1, CHANNELS + 2 * POLICY_CHANNELS), (1536, 2 * POLICY_CHANNELS)]
    shapes += [(count, REGIONS * POLICY_CHANNELS), (count, POLICY_CHANNELS), (count, 128)]
    inputs = [(torch.randn(shape, device=DEVICE) / 5).requires_grad_() for shape in shapes]
    rows, gates, shifts, weights, offsets = inputs
    shifts = shifts.view(count, REGIONS, -1)

    kernels = Kernels(records, side, rows, gates)
    pooled, front, sums = Points.apply(kernels, patterns, rows, gates)
    fast = [pooled, front, Policy.apply(kernels, sums, shifts, weights, offsets)]
    slow = plain(unpack(records, side), side, patterns, [rows, gates, shifts, weights, offsets])
    directions = [torch.randn_like(output) for output in fast]
    # The errors of unlikely moves are tiny, and must count all the same.
    directions[-1] *= 1e-6
    fast += torch.autograd.grad(fast, inputs, directions)
    slow += torch.autograd.grad(slow, inputs, directions)
    names = "pooled front scores rows' gates' shifts' weights' offsets'".split()
    for name, one, other in zip(names, fast, slow, strict=True):
        error = float(((one - other).norm() / other[other != EXCLUDED].norm()).detach())
        print(f"{side}x{side} {name}: {error:.1e}")
        if not error < 5e-3:
            raise SystemExit("error: the kernels differ from plain PyTorch")


@torch.no_grad()
def check_values(games: list[str], side: int) -> None:
    """A student with the shipped weights gives the engine's values only if both read the formats alike."""
    export = Export(games, side, "--net", NETWORK)
    records = next(export.chunks(200 * SAMPLES))[::20, : board_bytes(side)].contiguous().to(DEVICE)
    student, batch = Student(export.shapes, Layout()).to(DEVICE), unpack(records, side)
    network_file.read(student, NETWORK)
    student.settled.fill_(1)
    gap = float((student(records, batch, side, heads_of(records).long()).value - batch.value).abs().mean())
    print(f"{side}x{side} values: {gap:.1e}")
    if not gap < MEAN_GAP:
        raise SystemExit("error: the student differs from the engine")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", help="files from stoneline selfplay")
    torch.set_float32_matmul_precision("highest")
    games = parser.parse_args().games
    for side in SIDES:
        check_kernels(games, side)
        check_values(games, side)


if __name__ == "__main__":
    main()
