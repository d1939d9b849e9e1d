"""An engine in a forked child."""

import multiprocessing
import os
import subprocess
import sys
import threading

import pytest

from tests.conftest import ROOT
from uci_engine import Engine, Limits
from uci_engine.games.checkers.endings import _Errand

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning"),
]

PATIENCE = 20
"""Seconds after which a child has hung."""


def in_child(work):
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)
    child = context.Process(target=lambda: writer.send(work()))
    child.start()
    try:
        assert reader.poll(PATIENCE), "the child has hung"
        return reader.recv()
    finally:
        child.kill()
        child.join()


@pytest.mark.parametrize("options", [{}, {"Threads": 2}, {"Search": "MCTS"}], ids=str)
def test_an_engine_that_has_worked_works_on(options):
    engine = Engine()
    for name, value in {"Hash": 1, **options}.items():
        engine.set_option(name, value)
    engine.set_position("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")

    def work():
        return engine.search(Limits(nodes=2000)).move, engine.solve().move, len([*engine.perft(2)])

    assert work() == in_child(work) == work() == ("a1a8", "a1a8", 15)


COMPILING = """
import os, threading
from movegen.jit import compiler, kernel

@kernel
def answer() -> int:
    return 42

begun, optimise = threading.Event(), compiler._optimise
compiler._optimise = lambda *arguments: begun.set() or optimise(*arguments)
threading.Thread(target=answer).start()
begun.wait()
if not os.fork():
    import signal
    signal.alarm(20)
    os._exit(answer())
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""


def test_a_fork_while_another_thread_compiles_hangs_neither_process(tmp_path, monkeypatch):
    monkeypatch.setenv("ZERMELO_CACHE_DIR", str(tmp_path))
    command = [sys.executable, "-W", "ignore", "-c", COMPILING]
    assert subprocess.check_output(command, cwd=ROOT, text=True, timeout=10 * PATIENCE) == "42\n"


def test_a_thread_that_is_listing_moves_holds_up_no_child(monkeypatch):
    position, parent = Engine().position, os.getpid()
    begun, over, moves = threading.Event(), threading.Event(), position.rules.moves

    def slowly(state):
        if os.getpid() == parent:
            begun.set()
            over.wait()
        return moves(state)

    monkeypatch.setattr(position.rules, "moves", slowly)
    threading.Thread(target=lambda: position.codes).start()
    begun.wait()
    try:
        assert in_child(lambda: len(position.codes)) == 20
    finally:
        over.set()


def test_endgame_tables_that_were_on_their_way_reach_the_child():
    parent, over = os.getpid(), threading.Event()
    errand = _Errand(lambda: over.wait() if os.getpid() == parent else "tables")
    try:
        assert in_child(lambda: errand.is_done.wait() and errand.result) == "tables"
    finally:
        over.set()
