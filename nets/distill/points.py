"""Compiles points.cu, and makes its kernels steps that PyTorch can differentiate."""

from __future__ import annotations

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from learning import DEVICE, EXCLUDED
from samples import board_bytes

REGIONS = 9
POLICY_CHANNELS = 32
#: Gradients are gathered in so many copies of a table, or all threads would wait for the commonest rows.
COPIES = 8
POINTERS = """records patterns rows gates pooled front sums shifts weights offsets scores rows_gradient
    gates_gradient pooled_gradient front_gradient sums_gradient shifts_gradient weights_gradient offsets_gradient
    scores_gradient""".split()
NUMBERS = ["row_count", "gate_count"]


class Job(ctypes.Structure):
    _fields_ = [(name, ctypes.c_void_p) for name in POINTERS] + [(name, ctypes.c_int64) for name in NUMBERS]


@functools.cache
def library(side: int, value_channels: int) -> ctypes.CDLL:
    sizes = {"SIDE": side, "VALUE_CHANNELS": value_channels, "RECORD_BYTES": board_bytes(side), "COPIES": COPIES}
    on_gpu = ["nvcc", "-arch=native", "-Xcompiler=-fPIC"]
    compiler = on_gpu if DEVICE.type == "cuda" else ["g++", "-xc++", "-fPIC"]
    with tempfile.TemporaryDirectory() as folder:
        built, source = f"{folder}/points.so", str(Path(__file__).with_suffix(".cu"))
        defines = [f"-D{name}={size}" for name, size in sizes.items()]
        subprocess.run([*compiler, "-O3", "-shared", *defines, source, "-o", built], check=True)
        return ctypes.CDLL(built)


class Kernels:
    """For one batch of records."""

    def __init__(self, records: Tensor, side: int, rows: Tensor, gates: Tensor) -> None:
        self.records, self.side = records, side
        self.value_channels = rows.shape[1] - 2 * POLICY_CHANNELS
        self.numbers = {"row_count": len(rows), "gate_count": len(gates)}

    def new(self, *shape: int, fill: float | None = None) -> Tensor:
        """Numbers for each sample. Without `fill`, only those that a kernel writes may be read."""
        numbers = torch.empty(len(self.records), *shape, device=DEVICE)
        return numbers if fill is None else numbers.fill_(fill)

    def run(self, name: str, **tensors: Tensor) -> None:
        tensors = {name: tensor.contiguous() for name, tensor in tensors.items()} | {"records": self.records}
        job = Job(**{name: tensor.data_ptr() for name, tensor in tensors.items()}, **self.numbers)
        stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream if DEVICE.type == "cuda" else 0)
        kernel = getattr(library(self.side, self.value_channels), f"run_{name}")
        if error := kernel(ctypes.byref(job), len(self.records), stream):
            raise RuntimeError(f"{name} failed with CUDA error {error}")


class Points(torch.autograd.Function):
    """Each region's pool, the active points' pool, and the policy's sums at each point."""

    @staticmethod
    def forward(
        context: Any, kernels: Kernels, patterns: Tensor, rows: Tensor, gates: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        pooled = kernels.new(REGIONS, kernels.value_channels)
        front, sums = kernels.new(POLICY_CHANNELS), kernels.new(kernels.side**2, POLICY_CHANNELS)
        kernels.run("points_forward", patterns=patterns, rows=rows, gates=gates, pooled=pooled, front=front, sums=sums)
        context.kernels = kernels
        context.save_for_backward(patterns, rows, gates, sums)
        return pooled, front, sums

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, None, Tensor, Tensor]:
        inputs = dict(zip(["patterns", "rows", "gates", "sums"], context.saved_tensors, strict=True))
        inputs |= zip(["pooled_gradient", "front_gradient", "sums_gradient"], gradients, strict=True)
        rows = torch.zeros(COPIES, *inputs["rows"].shape, device=DEVICE)
        gates = torch.zeros(4 * COPIES, *inputs["gates"].shape, device=DEVICE)
        context.kernels.run("points_backward", rows_gradient=rows, gates_gradient=gates, **inputs)
        return None, None, rows.sum(0), gates.sum(0)


class Policy(torch.autograd.Function):
    """The score of each point."""

    @staticmethod
    def forward(
        context: Any, kernels: Kernels, sums: Tensor, shifts: Tensor, weights: Tensor, offsets: Tensor
    ) -> Tensor:
        scores = kernels.new(kernels.side**2, fill=EXCLUDED)
        kernels.run("policy_forward", sums=sums, shifts=shifts, weights=weights, offsets=offsets, scores=scores)
        context.kernels = kernels
        context.save_for_backward(sums, shifts, weights, offsets)
        return scores

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs = dict(zip(["sums", "shifts", "weights", "offsets"], context.saved_tensors, strict=True))
        outputs = {
            f"{name}_gradient": context.kernels.new(*tensor.shape[1:], fill=None if name == "sums" else 0)
            for name, tensor in inputs.items()
        }
        context.kernels.run("policy_backward", scores_gradient=gradient, **inputs, **outputs)
        return None, *outputs.values()
