"""Fixtures that find the outside material that some tests need, and skip without it."""

import gc
import os
import shutil
import signal
from pathlib import Path

import pytest

from uci_engine.profile.profile import Profile
from uci_engine.system.workers import Workers

ROOT = Path(__file__).resolve().parent.parent

# At Python's default, collecting takes a fifth of the time of the terminal interface's tests.
gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the public test files in ../shared are absent")
    return folder


def start_with_no_outside_games(monkeypatch):
    monkeypatch.setenv("ZERMELO_GAMES", "")
    monkeypatch.setattr("uci_engine.catalogue.registry._registered", {})
    monkeypatch.setattr("uci_engine.catalogue.registry._files", {})


@pytest.fixture(scope="module", autouse=True)
def own_registry():
    """A game that one module loads from a file would otherwise be listed in the next."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        start_with_no_outside_games(monkeypatch)
        yield


@pytest.fixture
def example_game(monkeypatch):
    """The path of the manual's game. Whatever the test registers is forgotten after it."""
    start_with_no_outside_games(monkeypatch)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    return ROOT / "docs" / "examples" / "breakthrough.py"


@pytest.fixture
def ctrl_c():
    """A test run in the background inherits an ignored SIGINT, and would pass that on."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.fixture(scope="session")
def program():
    """A function from a program's name to its path; Debian keeps engines off PATH."""

    def find(name):
        path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/games")
        return path or pytest.skip(f"{name} is not installed")

    return find


@pytest.fixture
def workers():
    workers = Workers(threads=2)
    yield workers
    workers.close()


@pytest.fixture
def open_profile(tmp_path, workers):
    """Each call stands for another process on the same folder."""
    profiles = []

    def opened(**options):
        profiles.append(Profile(tmp_path / "data", workers, **options))
        return profiles[-1]

    yield opened
    for profile in profiles:
        profile.close()


@pytest.fixture
def profile(open_profile):
    """With nothing thinking in the background."""
    profile = open_profile()
    profile.change_settings(grades=False, evaluation=False, pace=0, move_time=0.05)
    return profile


@pytest.fixture(scope="module")
def browser(program):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium"))
