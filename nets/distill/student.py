"""The network that plays, in floating point. src/renju/eval has the same one in integers."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from points import POLICY_CHANNELS, REGIONS, Kernels, Points, Policy
from rows import FAMILIES, Rows, rounded
from samples import Batch, facts, unpack

#: Whether each region is a corner, an edge or the centre.
REGION_KINDS = (0, 1, 0, 1, 2, 1, 0, 1, 0)
KINDS = 3
FACTS = 32
CONTEXTS = 3
HEADS = 2 * FAMILIES
LAYER_CLIP = 8.0
#: No 16-bit input of a layer is larger.
INPUT_CLIP = 32.0
GATE_ONE = 32
LARGEST_GATE = 63 / GATE_ONE
FADE_STONES = 24


@dataclass
class Layout:
    """No width may exceed the engine's, in src/renju/eval/weights.rs."""

    value_channels: int = 64
    region_outputs: int = 16
    hidden: int = 64
    second: int = 32
    outlook: int = 32


@dataclass
class Outputs:
    """Log-odds, and the scores of the points."""

    value: Tensor
    draw: Tensor
    doubt: Tensor
    scores: Tensor


def for_heads(*shape: int, spread: float = 0.0, mean: float = 0.0) -> nn.Parameter:
    """A part for each side to move that all rules share, then each head's own part."""
    return nn.Parameter(torch.cat([torch.randn(2, *shape) * spread + mean, torch.zeros(HEADS, *shape)]))


class Centring(nn.Module):
    """Subtracts the mean of each input, which speeds learning and keeps units alive.

    At first it is the mean of the batch, and later a constant for each head, which a file's biases take in.
    """

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.means = nn.Buffer(torch.zeros(HEADS, inputs))

    def forward(self, inputs: Tensor, heads: Tensor, settled: Tensor) -> Tensor:
        present, kept = inputs.flatten(1, -2).mean(1), self.means.index_select(0, heads)
        self.means.index_add_(0, heads, (present.detach() - kept) * (1 - settled) / 100)
        means = present.lerp(kept, settled)
        return inputs - means.view(len(heads), *[1] * (inputs.dim() - 2), -1)


class Student(nn.Module):
    def __init__(self, shapes: Tensor, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        channels, outputs = layout.value_channels, layout.region_outputs
        inputs = KINDS * outputs + channels + POLICY_CHANNELS + FACTS
        self.rows = Rows(shapes, channels, 2 * POLICY_CHANNELS)
        self.gates = nn.Parameter(torch.zeros(1 + FAMILIES, 256, 2, 2 * POLICY_CHANNELS))
        self.gates.data[0] = torch.randn(256, 2, 2 * POLICY_CHANNELS) * 0.03
        self.kinds = nn.Buffer(F.one_hot(torch.tensor(REGION_KINDS)).float())
        self.heads = nn.ParameterDict(
            {
                "region_weights": for_heads(KINDS, channels, outputs, spread=channels**-0.5),
                "region_biases": for_heads(KINDS, outputs, mean=0.1),
                "hidden_weights": for_heads(inputs, layout.hidden, spread=0.5 * inputs**-0.5),
                "hidden_biases": for_heads(layout.hidden, mean=0.1),
                "output": for_heads(layout.hidden, spread=0.05),
                "second_weights": for_heads(layout.hidden, layout.second, spread=layout.hidden**-0.5),
                "second_biases": for_heads(layout.second, mean=0.1),
                "second_output": for_heads(layout.second, spread=0.05),
                "outlook_weights": for_heads(inputs, layout.outlook, spread=0.5 * inputs**-0.5),
                "outlook_biases": for_heads(layout.outlook, mean=0.1),
                "draw": for_heads(layout.outlook),
                "doubt": for_heads(layout.outlook),
                "steering": for_heads(layout.outlook, 2 * POLICY_CHANNELS, spread=0.02),
                "region_steering": for_heads(outputs, POLICY_CHANNELS, spread=0.02),
                "policy": for_heads(CONTEXTS, POLICY_CHANNELS, spread=0.5),
                "offsets": for_heads(CONTEXTS, 2, 8, 8),
            }
        )
        self.region_centring, self.input_centring = Centring(channels), Centring(inputs)
        #: Goes from 0 to 1 as the centring turns into constants.
        self.settled = nn.Buffer(torch.zeros(()))

    def gate_rows(self) -> Tensor:
        """By family, pair of shapes and side to move."""
        return rounded((self.gates[:1] + self.gates[1:]).clamp(-LARGEST_GATE, LARGEST_GATE), GATE_ONE)

    def weights(self, heads: Tensor) -> dict[str, Tensor]:
        """Those of `heads`, each of which is twice the family plus the side to move."""
        shared, own = heads % 2, 2 + heads
        weights = {
            name: parts.index_select(0, shared) + parts.index_select(0, own) for name, parts in self.heads.items()
        }
        # A distance counts the same across and down.
        weights["offsets"] = weights["offsets"] + weights["offsets"].mT
        return weights

    @torch.no_grad()
    def centre(self, records: Tensor, side: int) -> None:
        """Settles the centring on the means of `records`, which have a group for each head. No output changes."""

        def measure(centring: nn.Module, arguments: tuple[Tensor, ...]) -> None:
            means[centring] = arguments[0].flatten(1, -2).mean(1)

        means: dict[nn.Module, Tensor] = {}
        heads = torch.arange(HEADS, device=records.device)
        centrings = (self.region_centring, self.input_centring)
        self.settled.fill_(1)
        with ExitStack() as hooks:
            for centring in centrings:
                hooks.enter_context(centring.register_forward_pre_hook(measure))
            self(records, unpack(records, side), side, heads)
        for centring in centrings:
            centring.means.copy_(means[centring])
        for name, shift in self.centring_shifts(self.weights(heads)).items():
            self.heads[name][2:] += shift

    def centring_shifts(self, weights: dict[str, Tensor]) -> dict[str, Tensor]:
        """What the centring takes from the layers of all heads, by the name of their biases."""
        shifts = {"region_biases": torch.einsum("hi,hkio->hko", self.region_centring.means, weights["region_weights"])}
        means = self.input_centring.means
        for layer in ("hidden", "outlook"):
            shifts[f"{layer}_biases"] = torch.einsum("hi,hio->ho", means, weights[f"{layer}_weights"])
        return shifts

    def forward(self, records: Tensor, batch: Batch, side: int, heads: Tensor) -> Outputs:
        """The records come in equal groups, one for each of `heads`."""
        rows, gates, weights = self.rows(), self.gate_rows().flatten(0, 2), self.weights(heads)
        kernels = Kernels(records, side, rows, gates)
        pooled, front, sums = Points.apply(kernels, self.rows.patterns, rows, gates)

        def grouped(numbers: Tensor) -> Tensor:
            return numbers.unflatten(0, (len(heads), -1))

        def layer(inputs: Tensor, name: str) -> Tensor:
            return torch.baddbmm(weights[f"{name}_biases"][:, None], inputs, weights[f"{name}_weights"]).clamp(
                0, LAYER_CLIP
            )

        def dot(inputs: Tensor, name: str) -> Tensor:
            return (inputs * weights[name][:, None]).sum(-1).flatten()

        # The integer layers read a sum of rows as a quarter of its worth.
        pooled = grouped(pooled / 4).transpose(1, 2)
        region_weights = torch.einsum("rk,gkio->grio", self.kinds, weights["region_weights"])
        region_biases = self.kinds @ weights["region_biases"]
        regions = (
            self.region_centring(pooled, heads, self.settled) @ region_weights + region_biases[:, :, None]
        ).clamp(0, LAYER_CLIP)
        kinds = torch.einsum("rk,grno->gnko", self.kinds, regions).flatten(2)
        parts = [kinds, pooled.sum(1) / 2, grouped(front / 4), grouped(facts(batch))]
        inputs = torch.cat(parts, -1).clamp(max=INPUT_CLIP)
        inputs = self.input_centring(inputs, heads, self.settled)
        hidden = layer(inputs, "hidden")
        value = dot(hidden, "output") + dot(layer(hidden, "second"), "second_output")
        value = value * batch.room.clamp(max=FADE_STONES) / FADE_STONES

        outlook = layer(inputs, "outlook")
        shift, changes = (outlook @ weights["steering"]).chunk(2, -1)
        shifts = (regions @ weights["region_steering"][:, None] + shift[:, None]).transpose(1, 2)
        context = grouped((batch.context[:, None] == torch.arange(CONTEXTS, device=rows.device)).float())
        policy = (context @ weights["policy"] + changes).flatten(0, 1)
        offsets = (context @ weights["offsets"].flatten(2)).flatten(0, 1)
        scores = Policy.apply(kernels, sums, shifts.reshape(-1, REGIONS, POLICY_CHANNELS), policy, offsets)
        return Outputs(value, dot(outlook, "draw"), dot(outlook, "doubt"), scores)
