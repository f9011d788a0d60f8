"""Maturin's build backend, which here also puts the two programs into the wheel."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin

SCRIPTS = Path("python/data/scripts")

get_requires_for_build_wheel = maturin.get_requires_for_build_wheel
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist


def empty_scripts() -> None:
    shutil.rmtree(SCRIPTS, ignore_errors=True)
    SCRIPTS.mkdir(parents=True)


def build_programs() -> None:
    # With the whole workspace, the library has the features that the module needs, and is compiled only once.
    command = [
        "cargo",
        "build",
        "--locked",
        "--release",
        "--workspace",
        "--bins",
        "--message-format=json-render-diagnostics",
    ]
    messages = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    empty_scripts()
    for message in map(json.loads, messages.splitlines()):
        if message.get("executable"):
            shutil.copy(message["executable"], SCRIPTS)


def build_wheel(directory: str, settings: Any = None, metadata: str | None = None) -> str:
    build_programs()
    return str(maturin.build_wheel(directory, settings, metadata))


def build_sdist(directory: str, settings: Any = None) -> str:
    empty_scripts()
    return str(maturin.build_sdist(directory, settings))
