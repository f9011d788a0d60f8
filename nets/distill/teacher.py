"""Trains a residual network on self-play games. It is too slow to play, but it labels positions well."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from learning import (
    DEVICE,
    EXCLUDED,
    LARGEST_CORRECTION,
    SIDES,
    Log,
    Optimiser,
    captured,
    compiled,
    described,
    divergence,
    move_weight,
    new_file,
    schedule,
)
from samples import (
    ACTIVE,
    ARMS,
    BLACK,
    EMPTY,
    FOUL,
    RENJU,
    REPLY,
    RULES,
    WHITE,
    Batch,
    arm_numbers,
    facts,
    read_all,
    record_bytes,
    shapes_of,
    unpack,
)

#: All but the dead shape, for each colour and direction, and 24 planes of other things.
SHAPES = 13
PLANES = 2 * 4 * SHAPES + 24
HINDSIGHT = ("--hindsight", "0.9")
#: A side line is short, so its targets hold only about this share of what hindsight adds to a search's score.
SIDE_LINES_HINDSIGHT = 0.35
#: The large board has one step in so many.
LARGE_BOARD = 16


def planes(batch: Batch, shapes: Tensor, side: int) -> Tensor:
    """The inputs as the side to move sees them, by sample, point and plane."""
    cells, mover = batch.cells, batch.to_move[:, None]
    before, after = arm_numbers(cells, side)
    both = shapes.flatten()[(batch.rule[:, None, None] * ARMS + before) * ARMS + after].int()
    both = both * (cells & 3 == EMPTY)[..., None]
    shift = 4 * mover[..., None]
    own_and_other = torch.cat([both >> shift & 15, both >> (4 - shift) & 15], -1)
    lines = own_and_other[..., None] == torch.arange(1, SHAPES + 1, device=cells.device)

    points = torch.arange(side * side, device=cells.device)
    is_renju = batch.rule[:, None] == RENJU
    others = [
        cells & 3 == BLACK + mover,
        cells & 3 == WHITE - mover,
        cells & 3 == EMPTY,
        *(cells & flag != 0 for flag in (REPLY, FOUL, ACTIVE)),
        *(points == batch.recent[:, age, None] for age in range(2)),
        *(batch.rule[:, None] == rule for rule in range(RULES)),
        *(is_renju & (mover == colour) for colour in range(2)),
        *(batch.context[:, None] == context for context in (1, 2)),
        (batch.value[:, None] / 2).tanh(),
        (-batch.lags).exp2(),
        (1 - batch.lags / 10).clamp(min=0),
        *((1 - batch.room[:, None] / stones).clamp(min=0) for stones in (24, 60, 200, 400)),
    ]
    others = [plane.expand_as(cells).float() for plane in others]
    return torch.cat([lines.flatten(2).float(), torch.stack(others, -1)], -1)


def convolve(x: Tensor, weights: Tensor) -> Tensor:
    """A 3x3 convolution of `x`, whose channels come last. The optimiser wants the weights as a matrix."""
    kernel = weights.view(len(weights), 3, 3, -1).permute(0, 3, 1, 2)
    return F.conv2d(x.permute(0, 3, 1, 2), kernel, padding=1).permute(0, 2, 3, 1)


def pool(x: Tensor) -> Tensor:
    """Sums and not means, since most of a large board is empty."""
    return torch.cat([x.sum((1, 2)) / 100, x.flatten(1, 2).max(1).values / 2], -1)


class Verdict(NamedTuple):
    """The scores of a move and of its answer at each point, and four log-odds."""

    moves: Tensor
    answers: Tensor
    value: Tensor
    #: The score that a search is expected to give, and how far it will lie from that.
    searched: Tensor
    spread: Tensor
    draw: Tensor


class Teacher(nn.Module):
    def __init__(self, blocks: int, channels: int, shapes: Tensor) -> None:
        super().__init__()
        self.shapes = nn.Buffer(shapes.clone())
        self.stem = nn.Parameter(torch.randn(1, channels, 9 * PLANES) / 12)
        weights = torch.randn(blocks, 2, channels, 9 * channels) * (2 / 9 / channels) ** 0.5
        self.convolutions = nn.Parameter(weights.flatten(0, 1))
        self.biases = nn.Parameter(torch.zeros(2 * blocks, channels))
        self.overview = nn.Linear(2 * channels, channels)
        self.policy = nn.Linear(channels, 2)
        self.value = nn.Sequential(nn.Linear(2 * channels + 32, 256), nn.ReLU(), nn.Linear(256, 5))
        #: How much of the playing network's value and policy it starts from. It learns what they miss.
        self.trust = nn.Parameter(torch.tensor([0.5, 0.5]))

    def forward(self, batch: Batch, side: int) -> Verdict:
        inputs = planes(batch, self.shapes, side).view(-1, side, side, PLANES)
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda"):
            x = convolve(inputs, self.stem[0])
            weights, biases = self.convolutions.to(x.dtype).unbind(), self.biases.to(x.dtype).unbind()
            blocks = len(weights) // 2
            for block in range(blocks):
                inner = convolve(F.relu(x + biases[2 * block]), weights[2 * block]) + biases[2 * block + 1]
                if block == blocks // 2:
                    inner = inner + self.overview(pool(F.relu(inner)))[:, None, None]
                x = x + convolve(F.relu(inner), weights[2 * block + 1]) / blocks
            x = F.relu(F.layer_norm(x, x.shape[-1:]))
            policy = self.policy(x).flatten(1, 2)
            outputs = self.value(torch.cat([pool(x), facts(batch)], -1))
        moves, answers = policy.float().unbind(-1)
        searched, hindsight, punishment, spread, draw = outputs.float().unbind(-1)
        known = self.trust[0] * batch.value.clamp(-8, 8) * batch.room.clamp(max=24) / 24
        # The same stones promise the mover more where the last move may have been a bad one.
        searched = searched + known + batch.astray * punishment
        return Verdict(moves - self.trust[1] * batch.lags, answers, searched + hindsight, searched, spread, draw)


def mirrored(batch: Batch, images: Tensor) -> Batch:
    """`batch` with each point moved to its place in `images`, which has a row for each sample."""

    def moved(points: Tensor) -> Tensor:
        return torch.where(points < 0, points, images.gather(1, points.clamp(min=0)))

    batch.cells = torch.empty_like(batch.cells).scatter(1, images, batch.cells)
    batch.lags = torch.empty_like(batch.lags).scatter(1, images, batch.lags)
    batch.recent = moved(batch.recent)
    batch.best, batch.answer = moved(torch.stack([batch.best, batch.answer], 1)).unbind(1)
    return batch


def symmetries(side: int) -> Tensor:
    points = torch.arange(side * side, device=DEVICE).view(side, side)
    return torch.stack([image.rot90(turns).flatten() for image in (points, points.T) for turns in range(4)])


@compiled
def losses(teacher: Teacher, records: Tensor, images: Tensor, side: int) -> Tensor:
    """The loss to learn from; then the value's and the policy's, and how often its first choice is right."""
    batch = mirrored(unpack(records, side), images)
    moves, answers, value, searched, spread, draw = teacher(batch, side)
    has_target = batch.target >= 0
    value = value.lerp(searched, batch.astray * (1 - SIDE_LINES_HINDSIGHT))
    value_loss = has_target * divergence(value, batch.target.clamp(min=0))
    search_loss = has_target * divergence(searched, batch.score.sigmoid())
    spread_loss = has_target * (spread - (batch.score - searched.detach()).abs().clamp(max=LARGEST_CORRECTION)) ** 2

    moves = moves.masked_fill(batch.cells & REPLY == 0, EXCLUDED)
    best = batch.best[:, None]
    is_reply = (batch.cells.gather(1, best) & REPLY != 0)[:, 0]
    policy_loss = -moves.log_softmax(1).gather(1, best)[:, 0] * is_reply
    answers = answers.masked_fill(batch.cells & 3 != EMPTY, EXCLUDED).log_softmax(1)
    answer_loss = -answers.gather(1, batch.answer.clamp(min=0)[:, None])[:, 0] * (batch.answer >= 0)
    # The best of several losing moves teaches nothing, and a win by fours is soon learned.
    weight = torch.where(has_target, move_weight(batch.score - value.detach()), 0.5)

    # A draw's chance is a share of the most that the expected result leaves room for.
    chance = (draw.sigmoid() * 2 * (-batch.score.abs()).sigmoid()).clamp(1e-4, 1 - 1e-4)
    draw_loss = -batch.result_weight * torch.where(batch.drawn > 0, chance, 1 - chance).log()

    total = 2 * value_loss + search_loss + weight * policy_loss + 0.2 * answer_loss + 0.1 * (draw_loss + spread_loss)
    hits = (moves.argmax(1) == batch.best).float()
    return torch.stack([total.mean(), value_loss.sum() / has_target.sum(), policy_loss.mean(), hits.mean()])


def train(teacher: Teacher, games: Sequence[str], batch: int, seconds: float) -> None:
    stacks = [teacher.stem, teacher.convolutions]
    others = [weights for weights in teacher.parameters() if all(weights is not stack for stack in stacks)]
    optimiser = Optimiser(stacks, 0.01, 0.05, [{"params": others, "lr": 2e-3, "weight_decay": 0.02}], 10.0)
    inputs = {side: torch.zeros(batch, record_bytes(side), dtype=torch.uint8, device=DEVICE) for side in SIDES}

    def step_for(side: int) -> Callable[[], Tensor]:
        images = symmetries(side)

        def step() -> Tensor:
            chosen = images[torch.randint(len(images), (batch,), device=DEVICE)]
            return optimiser.learn(losses(teacher, inputs[side], chosen, side))

        return captured(step)

    with ThreadPoolExecutor(1) as reader:
        reading = {side: reader.submit(read_all, games, side, DEVICE, *HINDSIGHT) for side in SIDES}
        # The compiler works while the games are read, and before the clock starts.
        steps = {side: step_for(side) for side in SIDES}
    records = {side: reading[side].result() for side in SIDES}
    print(f"{sum(map(len, records.values()))} positions", flush=True)
    log = Log(batch)
    for step, (progress, share) in enumerate(schedule(seconds)):
        optimiser.set_share(share)
        side = SIDES[step % LARGE_BOARD == 1]
        inputs[side].copy_(records[side][torch.randint(len(records[side]), (batch,), device=DEVICE)])
        log.add(steps[side](), progress)


def held_out_losses(teacher: Teacher, records: Tensor, batch: int, side: int) -> Tensor:
    images = symmetries(side)[torch.zeros(batch, dtype=torch.long)]
    chunks = records[: len(records) // batch * batch].split(batch)
    return torch.stack([losses(teacher, chunk.to(DEVICE, copy=True), images, side).detach() for chunk in chunks]).mean(
        0
    )


def load(path: str) -> Teacher:
    state = torch.load(path, map_location=DEVICE)
    layers, channels, _ = state["convolutions"].shape
    teacher: Teacher = Teacher(layers // 2, channels, state["shapes"]).to(DEVICE)
    teacher.load_state_dict(state)
    return teacher


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", help="files from stoneline selfplay, with games on 15x15 and 20x20")
    parser.add_argument("--out", type=Path, required=True, help="the teacher to write")
    parser.add_argument("--seconds", type=float, default=210)
    parser.add_argument("--blocks", type=int, default=4)
    parser.add_argument("--channels", type=int, default=128)
    parser.add_argument("--batch", type=int, default=1536)
    options = parser.parse_args()

    with new_file(options.out) as file:
        teacher = Teacher(options.blocks, options.channels, shapes_of(options.games)).to(DEVICE)
        train(teacher, options.games, options.batch, options.seconds)
        torch.save(teacher.state_dict(), file)
    held_out = read_all(options.games, SIDES[0], DEVICE, *HINDSIGHT, "--held-out")
    batch = min(options.batch, len(held_out))
    print(f"held out: {described(held_out_losses(teacher, held_out, batch, SIDES[0]))}")


if __name__ == "__main__":
    main()
