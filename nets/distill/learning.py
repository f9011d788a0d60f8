"""What the teacher's and the student's training share."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, cast

import torch
import torch.nn.functional as F
from torch import Tensor

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
#: The sides of Gomocup's boards.
SIDES = (15, 20)
#: The score of a point that is no candidate.
EXCLUDED = -1e4
#: In log-odds. A proof would otherwise count as an endless correction.
LARGEST_CORRECTION = 3.0

torch.set_float32_matmul_precision("high")

Function = TypeVar("Function", bound=Callable[..., object])


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """Opened before the work, so that a bad path costs none. The file gets its name once it is whole."""
    if path.exists():
        raise SystemExit(f"error: {path} exists, and will not be overwritten")
    part = path.with_name(f"{path.name}.part")
    try:
        file = part.open("wb")
    except OSError as error:
        raise SystemExit(f"error: cannot write {path}: {error.strerror}") from None
    try:
        with file:
            yield file
        part.rename(path)
    finally:
        part.unlink(missing_ok=True)


def compiled(function: Function) -> Function:
    """On a CPU, which only rehearses, compiling would take longer than the run."""
    return cast(Function, torch.compile(function, dynamic=False, disable=DEVICE.type == "cpu"))


def schedule(seconds: float) -> Iterator[tuple[float, float]]:
    """For each step of a run of so many seconds: the share that is done, and that of the full learning rate."""
    start, steps = time.monotonic(), 0
    while (progress := (time.monotonic() - start) / seconds) < 1:
        steps += 1
        yield progress, min(steps / 100, 1.0, (1 - progress) / 0.7 + 0.005)


def described(figures: Tensor) -> str:
    _, value, policy, hits = figures.tolist()
    return f"value {value:.4f}, policy {policy:.3f} ({hits:.1%} first)"


class Log:
    """Prints the mean losses, ten times in a run."""

    def __init__(self, batch: int) -> None:
        self.batch, self.steps, self.printed_steps, self.lines = batch, 0, 0, 0
        self.sums = torch.zeros(4, device=DEVICE)

    def add(self, figures: Tensor, progress: float) -> None:
        self.sums += figures
        self.steps += 1
        if 10 * progress > self.lines + 0.95:
            means = self.sums / (self.steps - self.printed_steps)
            print(f"{self.steps * self.batch} samples: {described(means)}", flush=True)
            self.sums.zero_()
            self.printed_steps, self.lines = self.steps, self.lines + 1


def move_weight(gain: Tensor) -> Tensor:
    """How much the policy learns from a move that gains so much on the value, in log-odds."""
    return 1 + gain.clamp(-1.25, 1.5) / 1.25


def divergence(logit: Tensor, target: Tensor) -> Tensor:
    """The cross-entropy, less the least that `target` allows."""
    entropy = -torch.xlogy(target, target) - torch.xlogy(1 - target, 1 - target)
    return F.binary_cross_entropy_with_logits(logit, target, reduction="none") - entropy


def orthogonalised(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps."""
    if matrices.shape[-2] > matrices.shape[-1]:
        return orthogonalised(matrices.mT).mT
    x = (matrices / (matrices.norm(dim=(-2, -1), keepdim=True) + 1e-12)).to(
        torch.bfloat16 if matrices.is_cuda else torch.float32
    )
    for _ in range(5):
        square = x @ x.mT
        x = 3.4445 * x + (-4.775 * square + 2.0315 * square @ square) @ x
    return x.float()


def captured(step: Callable[[], Tensor]) -> Callable[[], Tensor]:
    """`step` as a CUDA graph, since starting its many small kernels would take longer than their work."""
    if DEVICE.type == "cpu":
        return step
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
        result = step()
    running: deque[torch.cuda.Event] = deque()

    # The graph reads the tensors that `step` holds, so that must live as long.
    def replay(_step: object = step) -> Tensor:
        graph.replay()
        # The clock of the schedule must not run far ahead of the GPU.
        running.append(torch.cuda.Event(blocking=True))
        running[-1].record()
        if len(running) > 4:
            running.popleft().synchronize()
        return result

    return replay


class Optimiser:
    """Muon for stacks of matrices, which PyTorch's own does not take, and AdamW for the rest."""

    MOMENTUM = 0.95

    def __init__(
        self, stacks: list[Tensor], rate: float, decay: float, groups: list[dict[str, Any]], largest_norm: float
    ) -> None:
        self.stacks = [(stack, torch.zeros_like(stack)) for stack in stacks]
        self.decay, self.largest_norm = decay, largest_norm
        self.all_weights = stacks + [weights for group in groups for weights in group["params"]]
        self.full_rates = torch.tensor([rate] + [group["lr"] for group in groups], device=DEVICE)
        #: A tensor, so that a captured step sees it change.
        self.rates = torch.zeros_like(self.full_rates)
        groups = [group | {"lr": rate} for group, rate in zip(groups, self.rates[1:], strict=True)]
        self.adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True, capturable=DEVICE.type == "cuda")

    def set_share(self, share: float) -> None:
        torch.mul(self.full_rates, share, out=self.rates)

    def learn(self, figures: Tensor) -> Tensor:
        """Takes a step against the first of `figures`."""
        figures[0].backward()
        with torch.no_grad():
            torch.nn.utils.clip_grad_norm_(self.all_weights, self.largest_norm)
            for stack, momentum in self.stacks:
                momentum.mul_(self.MOMENTUM).add_(stack.grad)
                direction = orthogonalised(stack.grad.add_(momentum, alpha=self.MOMENTUM))
                stack.sub_(direction.add_(stack, alpha=self.decay) * self.rates[0])
                stack.grad = None
        self.adam.step()
        self.adam.zero_grad()
        return figures.detach()
