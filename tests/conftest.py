"""Fixtures that find the outside material that some tests need, and skip without it."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the public test files in ../shared are absent")
    return folder


@pytest.fixture(scope="session")
def program():
    """A function from a program's name to its path; Debian keeps engines off PATH."""

    def find(name):
        path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/games")
        return path or pytest.skip(f"{name} is not installed")

    return find
