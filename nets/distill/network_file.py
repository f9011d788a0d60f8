"""Turns a student into a network file, and back. docs/training.md gives the format."""

from __future__ import annotations

import math
import struct
import zlib
from io import BytesIO
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from points import POLICY_CHANNELS
from rows import FAMILIES, ROW_ONE
from student import FACTS, GATE_ONE, HEADS, KINDS, Student

MAGIC = b"stoneline-net\x03"
LAYER_ONE = 1024
#: Training counts policy scores in natural logarithms, and the engine in bits.
POLICY_ONE = LAYER_ONE * math.log2(math.e)
OFFSET_ONE = 128 * math.log2(math.e)
#: A file splits the weights of the hidden layer and of the outlook by the parts of their input.
INPUTS = ("kinds", "whole", "front", "facts")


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
    for name, shift in student.centring_shifts(tensors).items():
        tensors[name] -= shift
    layout = student.layout
    widths = [KINDS * layout.region_outputs, layout.value_channels, POLICY_CHANNELS, FACTS]
    for layer in ("hidden", "outlook"):
        kinds, *others = tensors.pop(f"{layer}_weights").split(widths, 1)
        parts = [kinds.unflatten(1, (KINDS, -1)), *others]
        tensors |= {f"{layer}_{name}": part for name, part in zip(INPUTS, parts, strict=True)}
    tensors["steering_shifts"] = tensors.pop("steering")[..., :POLICY_CHANNELS]
    tensors["steering_weights"] = real["steering"][..., POLICY_CHANNELS:] * POLICY_ONE
    tensors["policy"] = real["policy"] * POLICY_ONE
    tensors["offsets"] = real["offsets"].flatten(-2) * OFFSET_ONE
    return {name: tensor.unflatten(0, (FAMILIES, 2)) for name, tensor in tensors.items()}


def framed(body: bytes) -> bytes:
    return MAGIC + body + struct.pack("<I", zlib.crc32(body))


@torch.no_grad()
def to_bytes(student: Student) -> bytes:
    body = b""
    for name, tensor in (row_tensors(student) | head_tensors(student)).items():
        numbers = tensor.round().clamp(-32768, 32767).cpu().numpy().astype("<i2")
        shape = struct.pack(f"<B{numbers.ndim}H", numbers.ndim, *numbers.shape)
        body += bytes([len(name)]) + name.encode() + shape + numbers.tobytes()
    return framed(body)


def read_tensors(path: str) -> dict[str, Tensor]:
    data = Path(path).read_bytes()
    body = data[len(MAGIC) : -4]
    if data != framed(body):
        raise SystemExit(f"error: {path} is not a whole network of version 3")
    tensors, stream = {}, BytesIO(body)
    while length := stream.read(1):
        name, rank = stream.read(length[0]).decode(), stream.read(1)[0]
        shape = struct.unpack(f"<{rank}H", stream.read(2 * rank))
        numbers = np.frombuffer(stream.read(2 * math.prod(shape)), "<i2")
        tensors[name] = torch.tensor(numbers.reshape(shape), dtype=torch.float32)
    return tensors


@torch.no_grad()
def read(student: Student, path: str) -> None:
    """Gives a new student the weights of a file."""
    tensors = read_tensors(path)
    for name, tensor in (row_tensors(student) | head_tensors(student)).items():
        if name not in tensors or tensors[name].shape != tensor.shape:
            raise SystemExit(f"error: {path} has no {name} of the present width; stoneline train --from widens it")
    for name, rows in (("layouts", student.rows.inherited), ("shapes", student.rows.shapes)):
        rows.copy_(torch.cat([tensors[f"value_{name}"], tensors[f"policy_{name}"].flatten(-2)], -1) / ROW_ONE)
    student.rows.last.zero_()
    student.gates.zero_()[1:] = tensors["gates"].flatten(-2) / GATE_ONE

    real = {name: tensor / LAYER_ONE for name, tensor in tensors.items()}
    for layer in ("hidden", "outlook"):
        real[f"{layer}_weights"] = torch.cat([real[f"{layer}_{name}"].flatten(2, -2) for name in INPUTS], 2)
    real["steering"] = torch.cat([real["steering_shifts"], tensors["steering_weights"] / POLICY_ONE], -1)
    real["policy"] = tensors["policy"] / POLICY_ONE
    # The student adds each offset to its mirror image.
    real["offsets"] = tensors["offsets"].unflatten(-1, (8, 8)) / OFFSET_ONE / 2
    for name, parts in student.heads.items():
        parts.zero_()[2:] = real[name].flatten(0, 1)
