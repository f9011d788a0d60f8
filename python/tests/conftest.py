import os
import sysconfig
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """Each test works in an empty folder, with the installed programs on the PATH."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


@pytest.fixture
def published():
    folder = os.environ.get("STONELINE_TEST_DATA") or pytest.skip("it needs STONELINE_TEST_DATA")
    return Path(folder)
