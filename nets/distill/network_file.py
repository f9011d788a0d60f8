"""Writes a student as a network file. docs/training.md gives the format."""

from __future__ import annotations

import math
import struct
import zlib
from pathlib import Path

import torch
from torch import Tensor

from points import POLICY_CHANNELS
from rows import FAMILIES, ROW_ONE
from student import FACTS, GATE_ONE, HEADS, KINDS, Student

LAYER_ONE = 1024
#: Training counts policy scores in natural logarithms, and the engine in bits.
POLICY_ONE = LAYER_ONE * math.log2(math.e)
OFFSET_ONE = 128 * math.log2(math.e)


def row_tensors(student: Student) -> dict[str, Tensor]:
    tensors = {"gates": student.gate_rows().unflatten(-1, (POLICY_CHANNELS, 2)) * GATE_ONE}
    for name, rows in zip(("layouts", "shapes"), student.rows.stored(), strict=True):
        value, policy = (rows * ROW_ONE).split([student.layout.value_channels, 2 * POLICY_CHANNELS], -1)
        tensors |= {f"value_{name}": value, f"policy_{name}": policy.unflatten(-1, (2, POLICY_CHANNELS))}
    return tensors


def head_tensors(student: Student) -> dict[str, Tensor]:
    real = student.weights(torch.arange(HEADS, device=student.settled.device))
    tensors = {name: (weights * LAYER_ONE).round() for name, weights in real.items()}
    # The biases take in the centring.
    means = student.region_centring.means
    tensors["region_biases"] -= torch.einsum("hi,hkio->hko", means, tensors["region_weights"])
    layout = student.layout
    widths = [KINDS * layout.region_outputs, layout.value_channels, POLICY_CHANNELS, FACTS]
    for layer in ("hidden", "outlook"):
        weights = tensors.pop(f"{layer}_weights")
        tensors[f"{layer}_biases"] -= torch.einsum("hi,hio->ho", student.input_centring.means, weights)
        kinds, whole, front, facts = weights.split(widths, 1)
        parts = {"kinds": kinds.unflatten(1, (KINDS, -1)), "whole": whole, "front": front, "facts": facts}
        tensors |= {f"{layer}_{name}": part for name, part in parts.items()}
    tensors["steering_shifts"] = tensors.pop("steering")[..., :POLICY_CHANNELS]
    tensors["steering_weights"] = real["steering"][..., POLICY_CHANNELS:] * POLICY_ONE
    tensors["policy"] = real["policy"] * POLICY_ONE
    tensors["offsets"] = real["offsets"].flatten(-2) * OFFSET_ONE
    return {name: tensor.unflatten(0, (FAMILIES, 2)) for name, tensor in tensors.items()}


@torch.no_grad()
def write(student: Student, path: str) -> None:
    body = b""
    for name, tensor in (row_tensors(student) | head_tensors(student)).items():
        numbers = tensor.round().clamp(-32768, 32767).cpu().numpy().astype("<i2")
        shape = struct.pack(f"<B{numbers.ndim}H", numbers.ndim, *numbers.shape)
        body += bytes([len(name)]) + name.encode() + shape + numbers.tobytes()
    Path(path).write_bytes(b"stoneline-net\x03" + body + struct.pack("<I", zlib.crc32(body)))
