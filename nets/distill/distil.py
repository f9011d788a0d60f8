"""Trains the network that plays on a teacher's labels, and writes it as a file for Stoneline."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

import network_file
import teacher as teachers
from labels import MOVES, Labelled, label, walks
from learning import (
    DEVICE,
    LARGEST_CORRECTION,
    SIDES,
    Log,
    Optimiser,
    captured,
    divergence,
    move_weight,
    new_file,
    schedule,
)
from samples import REPLY, heads_of, unpack
from student import HEADS, Layout, Student

#: The head of each group of a batch, by board. Only gomoku is played on the large one.
GROUPS = {15: (0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 5), 20: (2, 3) * 7}
#: The large board has one step in so many, and that share of the positions.
LARGE_BOARD = 10
POLICY_WEIGHT = 0.15
PROSPECTS_WEIGHT = 0.02


def losses(student: Student, sample: Labelled, side: int, heads: Tensor) -> Tensor:
    """The summed loss; then the value's and the policy's, and how often its first choice is the teacher's."""
    batch = unpack(sample.records, side)
    outputs = student(sample.records, batch, side, heads)
    chances, prospects = sample.numbers.float().split(MOVES, 1)
    value, searched, spread, draw = prospects.unbind(1)
    has_target = batch.target >= 0
    value_loss = has_target * divergence(outputs.value, value.sigmoid())

    logs, is_reply = outputs.scores.log_softmax(1), batch.cells & REPLY != 0
    # The teacher's other moves share what its best ones leave.
    others = (1 - chances.sum(1)).clamp(min=0) * (logs * is_reply).sum(1) / is_reply.sum(1).clamp(min=1)
    policy_loss = (torch.xlogy(chances, chances) - chances * logs.gather(1, sample.moves.long())).sum(1) - others
    gain = value - outputs.value.detach()
    weight = torch.where(has_target, move_weight(gain), 0.5)

    # A search moves the value by what the teacher foresees, and by what it does not.
    correction = torch.hypot(searched - outputs.value.detach(), spread)
    doubt_loss = (outputs.doubt - correction.clamp(max=LARGEST_CORRECTION)) ** 2
    prospects_loss = has_target * (doubt_loss + F.smooth_l1_loss(outputs.draw, draw, reduction="none"))
    total = value_loss + POLICY_WEIGHT * weight * policy_loss + PROSPECTS_WEIGHT * prospects_loss
    hits = (outputs.scores.argmax(1) == sample.moves[:, 0]).float()
    return torch.stack([total.sum(), value_loss.sum() / has_target.sum(), policy_loss.mean(), hits.mean()])


def sampler(labelled: Labelled, groups: tuple[int, ...], size: int) -> Callable[[], Labelled]:
    """Draws batches with `size` positions for each head of `groups`."""
    heads = heads_of(labelled.records)
    order = heads.argsort()
    counts = torch.bincount(heads, minlength=max(groups) + 1)
    if counts[list(groups)].min() == 0:
        raise SystemExit("error: the games lack one of Gomocup's leagues")
    firsts, counts = (counts.cumsum(0) - counts)[list(groups), None], counts[list(groups), None]

    def draw() -> Labelled:
        chosen = order[(firsts + torch.randint(1 << 62, (len(groups), size), device=DEVICE) % counts).flatten()]
        return Labelled(labelled.records[chosen], labelled.moves[chosen], labelled.numbers[chosen])

    return draw


def train(student: Student, labelled: dict[int, Labelled], size: int, seconds: float, rate: float) -> None:
    names = [name for name in student.heads if name.endswith("_weights")]
    stacks = [student.rows.hidden, *(student.heads[name] for name in names)]
    special = {id(weights) for weights in [*stacks, student.rows.own]}
    others = [weights for weights in student.parameters() if id(weights) not in special]
    # A layout's own part keeps only what the data repeats.
    own = {"params": [student.rows.own], "lr": rate / 6, "weight_decay": 0.3}
    groups = [{"params": others, "lr": rate, "weight_decay": 0.01}, own]
    optimiser = Optimiser(stacks, 3 * rate, 0.02, groups, largest_norm=5.0 * size * len(GROUPS[15]))

    def step_for(side: int) -> Callable[[], Tensor]:
        draw, heads = sampler(labelled[side], GROUPS[side], size), torch.tensor(GROUPS[side], device=DEVICE)
        return captured(lambda: optimiser.learn(losses(student, draw(), side, heads)))

    steps = {side: step_for(side) for side in labelled}
    log = Log(size * len(GROUPS[15]))
    for step, (progress, share) in enumerate(schedule(seconds)):
        optimiser.set_share(share)
        student.settled.clamp_(min=min(5 * progress - 2, 1))
        log.add(steps[SIDES[step % LARGE_BOARD == 1]](), progress)


def distil(options: argparse.Namespace) -> Student:
    teacher, batch = teachers.load(options.teacher), 4 * options.group
    student: Student = Student(teacher.shapes, Layout()).to(DEVICE)
    if options.first:
        network_file.read(student, options.first)
    counts = {SIDES[1]: options.positions // LARGE_BOARD}
    counts[SIDES[0]] = options.positions - counts[SIDES[1]]
    labelled = {}
    for side in SIDES:
        with closing(walks(options.games, side, batch)) as batches:
            labelled[side] = label(teacher, batches, counts[side], side, batch)
    if options.first:
        sample = sampler(labelled[SIDES[0]], tuple(range(HEADS)), options.group)()
        student.centre(sample.records, SIDES[0])
    train(student, labelled, options.group, options.seconds, options.rate)
    return student


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", help="files from stoneline selfplay, from which the walks start")
    parser.add_argument("--teacher", required=True)
    parser.add_argument("--out", type=Path, required=True, help="the network to write")
    parser.add_argument("--from", dest="first", metavar="NETWORK", help="starts from this network's weights")
    parser.add_argument("--positions", type=int, default=65_000_000, help="how many the teacher labels")
    parser.add_argument("--seconds", type=float, default=200, help="for the training that follows")
    parser.add_argument("--group", type=int, default=1024, help="the positions of each of a batch's 14 groups")
    parser.add_argument("--rate", type=float, default=3e-3)
    options = parser.parse_args()

    with new_file(options.out) as file:
        file.write(network_file.to_bytes(distil(options)))


if __name__ == "__main__":
    main()
