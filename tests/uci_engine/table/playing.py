"""What a view of a table does."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from uci_engine.client.programs import join_command
from uci_engine.library.seats import HUMAN, Seat
from uci_engine.table.commands import Play

# Seconds. With an empty cache, a wait may include compiling a game.
PATIENCE = 300
BISHOP = Seat("level", "Bishop")


def wait(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the table never got there"
        time.sleep(0.002)
    return value


def when(view, condition):
    """The first snapshot that meets it."""
    return wait(lambda: condition(snapshot := view.snapshot()) and snapshot)


def join(profile, id, **options):
    return profile.table(id).join(lambda: None, **options)


def sit(profile, spec, seats=(HUMAN, HUMAN), **options):
    return join(profile, profile.new_game(spec, seats, **options))


def play(view, *moves):
    for move in moves:
        view.send(Play(move))
    return view.snapshot()


def on_board(snapshot):
    """The moves that lead to the cursor."""
    line = [0, *snapshot.line]
    return [snapshot.moves[node].move for node in line[1 : line.index(snapshot.cursor) + 1]]


def scripted_engine(behaviour):
    script = Path(__file__).parent.parent / "tui" / "scripted_engine.py"
    return join_command([sys.executable, str(script), behaviour])


def engines_running():
    def is_engine(process):
        with suppress(psutil.Error):
            return any("--game" in word or "scripted_engine" in word for word in process.cmdline())

    return any(map(is_engine, psutil.Process().children()))
