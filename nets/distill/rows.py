"""The student's rows. A small network computes them from each pattern's cells, so that rare patterns
learn from common ones."""

from __future__ import annotations

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from samples import ARMS, EMPTY, FAMILY_OF_RULE, WALL

SIGHT = 4
#: The arms of up to `SIGHT` cells, and their pairs.
SHORT_ARMS = 121
LAYOUTS = SHORT_ARMS * (SHORT_ARMS + 1) // 2
FAMILIES = 3
#: Renju has its own layout rows, and the other rules share theirs.
ROW_SETS = 2
ROW_ONE = 256
WIDTH = 256


def arm_cells(number: int) -> list[int]:
    cells = []
    while number > 0:
        number, digit = divmod(number - 1, 3)
        cells.append(digit + 1)
    return cells[::-1] + [WALL] * (SIGHT - len(cells))


def rounded(rows: Tensor, one: int = ROW_ONE) -> Tensor:
    """Common rows are added hundreds of times, so training must see their rounding."""
    return rows + ((rows * one).round() / one - rows).detach()


class Rows(nn.Module):
    def __init__(self, shapes: Tensor, value_channels: int, policy_channels: int) -> None:
        super().__init__()
        channels = value_channels + policy_channels
        arms = torch.arange(ARMS)
        short = torch.where(arms < SHORT_ARMS, arms, (arms - 1) // 3)
        high, low = torch.maximum(short[:, None], short), torch.minimum(short[:, None], short)
        shape_rows = torch.tensor(FAMILY_OF_RULE)[:, None, None] * 256 + shapes.cpu()
        patterns, numbers = (shape_rows * LAYOUTS + high * (high + 1) // 2 + low).unique(return_inverse=True)
        #: By rule and pair of arms: the pattern's number, and above its 17 bits the row of its shapes.
        self.patterns = nn.Buffer((numbers | shape_rows << 17).int())
        self.shape_of = nn.Buffer(patterns // LAYOUTS)
        self.layout_of = nn.Buffer(patterns % LAYOUTS + LAYOUTS * (self.shape_of >= 256))

        pairs = torch.tril_indices(SHORT_ARMS, SHORT_ARMS).T
        cells = torch.tensor([arm_cells(number) for number in range(SHORT_ARMS)])[pairs]
        is_stoneless = ((cells == EMPTY) | (cells == WALL)).flatten(1).all(1)
        #: A point that sees no stone counts for nothing, so the size of the board does not shift the value.
        self.is_capped = nn.Buffer(is_stoneless[patterns % LAYOUTS, None] & (torch.arange(channels) < value_channels))
        self.cells = nn.Buffer(F.one_hot(torch.stack([cells, cells.flip(1)]), 4).flatten(2).float())

        self.first = nn.Linear(2 * SIGHT * 4, WIDTH)
        nn.init.normal_(self.first.weight, std=0.35)
        self.hidden = nn.Parameter(torch.randn(3, WIDTH, WIDTH) / WIDTH**0.5)
        self.last = nn.Parameter(torch.randn(1 + ROW_SETS, WIDTH, channels) * 0.3 / WIDTH**0.5)
        self.last.data[1:] = 0
        self.own = nn.Parameter(torch.zeros(ROW_SETS, LAYOUTS, channels))
        #: The layouts' rows of an earlier network. The other parts then learn what to add to them.
        self.inherited = nn.Buffer(torch.zeros(ROW_SETS, LAYOUTS, channels))
        self.shapes = nn.Parameter(torch.randn(1, 256, channels).repeat(FAMILIES, 1, 1) * 0.06 - 0.03)

    def stored(self) -> tuple[Tensor, Tensor]:
        """The rows of the layouts and of the pairs of shapes."""
        x = self.first(self.cells)
        for weights in self.hidden:
            x = x + F.silu(x) @ weights / 2
        # A line reads the same from either end.
        x = F.silu(x).mean(0) / 4
        return rounded(x @ (self.last[:1] + self.last[1:]) + self.own + self.inherited), rounded(self.shapes)

    def forward(self) -> Tensor:
        """Each pattern's row."""
        layouts, shapes = self.stored()
        rows = layouts.flatten(0, 1).index_select(0, self.layout_of)
        rows = rows + shapes.flatten(0, 1).index_select(0, self.shape_of)
        return rows.masked_fill(self.is_capped & (rows > 0), 0)
