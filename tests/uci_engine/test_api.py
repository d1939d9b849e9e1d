import doctest
import re
import subprocess
import sys
from importlib import import_module

import pytest

import uci_engine
from tests.conftest import ROOT
from uci_engine import Engine, InputError, Limits, load_game

OUR_PACKAGES = ("movegen", "eval", "search", "uci_engine", "bench")
PUBLIC_MODULES = [
    "uci_engine",
    "uci_engine.coach",
    "uci_engine.env",
    "uci_engine.kit",
    "uci_engine.library",
    "uci_engine.tournament",
    "search.solver",
    "bench.training.selfplay",
]


def test_the_examples_run():
    assert doctest.testmod(uci_engine) == (0, 4)
    outcome = doctest.testfile(str(ROOT / "docs/python-api.md"), module_relative=False)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("name", PUBLIC_MODULES)
def test_a_public_module_exports_just_what_the_manual_lists(name):
    manual = (ROOT / "docs/python-api.md").read_text("utf-8").partition("## What is public")[2]
    rows = [re.findall(r"`([\w.]+)`", row) for row in manual.splitlines() if row.startswith("|")]
    listed = {row[0]: row[1:] for row in rows if row}
    assert set(listed) == set(PUBLIC_MODULES)
    module = import_module(name)
    assert sorted(module.__all__) == sorted(listed[name])
    assert all(hasattr(module, each) for each in listed[name])
    unlisted = {key: value for key, value in vars(module).items() if key not in listed[name]}
    homes = [getattr(value, "__module__", "") for key, value in unlisted.items() if key[0] != "_"]
    assert not [home for home in homes if home.startswith(OUR_PACKAGES)]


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
