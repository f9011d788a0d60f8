"""Writes a file whole, or not at all."""

import os
import secrets
from pathlib import Path


def write(path: str | os.PathLike[str], content: bytes, overwrite: bool) -> None:
    if not overwrite:
        with open(path, "xb") as file:
            file.write(content)
        return
    target = Path(path).resolve()
    partial = target.with_name(f"{target.name}.{secrets.token_hex(4)}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
