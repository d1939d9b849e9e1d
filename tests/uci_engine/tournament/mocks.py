"""Setting up matches between mock engines."""

import sys
import time
from pathlib import Path

import psutil

from uci_engine.tournament import (
    Adjudication,
    Director,
    EngineSpec,
    GameEnded,
    Limits,
    ResignRule,
    Tournament,
)
from uci_engine.tournament.records import Opening

ROOT = Path(__file__).resolve().parents[3]
MOCK_ARGUMENTS = ("-S", "-E", str(Path(__file__).with_name("mock_engine.py")))
START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
DEPTH_ONE = Limits(depth=1)

# Under this rule a mock with Score=-700 loses at once, and two with Score=0 draw.
RESIGNATION = Adjudication(resign=ResignRule(movecount=1, twosided=False))


def mock(name, limits=DEPTH_ONE, identity="Mock", ponder=False, **options):
    options = {key: str(value) for key, value in options.items()}
    arguments = (*MOCK_ARGUMENTS, identity)
    return EngineSpec(name, sys.executable, limits, options, arguments, ponder=ponder)


def mock_words(name, *settings, identity="Mock"):
    """The same, for a command line."""
    arguments = [f"arg={argument}" for argument in (*MOCK_ARGUMENTS, identity)]
    return ["--engine", f"cmd={sys.executable}", *arguments, f"name={name}", *settings]


def tournament(*engines, pairs=1, openings=None, **settings):
    return Tournament(engines, openings or [Opening()], pairs, **settings)


def play(event, outputs=None, **how):
    """The standings, and the games in the order of their numbers."""
    events = []
    standings = Director(event, outputs, listener=events.append, **how).run()
    records = [event.record for event in events if isinstance(event, GameEnded)]
    return standings, sorted(records, key=lambda record: record.number)


def processes_of(identity):
    """The running mocks that were given `identity`, and their children."""
    running = psutil.process_iter(["cmdline"])
    return [each for each in running if (each.info["cmdline"] or [""])[-1] == identity]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
