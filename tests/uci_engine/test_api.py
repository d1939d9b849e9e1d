import doctest
import subprocess
import sys

import pytest

import uci_engine
from tests.conftest import ROOT
from uci_engine import Engine, InputError, Limits, load_game


def test_the_examples_run():
    assert doctest.testmod(uci_engine) == (0, 4)
    outcome = doctest.testfile(str(ROOT / "docs/python-api.md"), module_relative=False)
    assert outcome.attempted and not outcome.failed


def test_every_public_name_is_there():
    assert all(getattr(uci_engine, name).__name__ == name for name in uci_engine.__all__)


def test_the_greeting_needs_no_heavy_import():
    code = "import sys, uci_engine.cli, uci_engine.protocols.uci; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "llvmlite", "chess"} & set(loaded)


def test_options_keep_the_position_and_a_new_game_does_not():
    engine = Engine()
    engine.set_position("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1")
    for name, value in (("uci_chess960", True), ("Use NNUE", "FALSE"), ("Hash", 1)):
        engine.set_option(name, value)
    assert "e1h1" in engine.position.moves
    engine.set_option("Game", "nim")
    assert "4:3" in engine.position.moves
    with pytest.raises(InputError, match="the game is nim"):
        engine.position = load_game("chess").position()


@pytest.mark.parametrize(("level", "limits"), [("Max", Limits(movetime=600)), ("Queen", Limits())])
def test_a_small_game_is_played_from_the_solver_on_a_clock(level, limits):
    engine = Engine("tictactoe")
    engine.set_option("Level", level)
    engine.set_position(None, ["a1", "b1"])
    best = engine.search(limits)
    # Queen chooses at random among the quickest wins.
    assert (best.mate, len(best.pv)) == (3, 1)
    engine.position = engine.position.play(best.move)
    assert engine.search(limits).mate == -2


def test_a_clock_that_is_nearly_out_is_not_spent_on_the_solver(monkeypatch):
    monkeypatch.delattr("search.solver.Solver.solve")
    engine = Engine("wolves")
    assert engine.search(Limits(clock=0.02)).move in engine.position.moves
