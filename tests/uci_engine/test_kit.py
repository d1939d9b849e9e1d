"""The modules that a game's author, of this release or the last, may rely on."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

from uci_engine import kit, load_game

ROOT = Path(__file__).resolve().parents[2]

RELEASED = {
    "eval.hints.contract": "Hints",
    "eval.knowledge": "Knowledge",
    "eval.margins": "Margins",
    "movegen.contract": "Header MoveList",
    "movegen.diagram": "EMPTY SIDES read_grid split_mover write_grid",
    "movegen.errors": "PositionError",
    "movegen.jit": "Array address_of inline kernel",
    "movegen.jit.intrinsics": "copy_bytes lowest popcount scramble",
    "movegen.rules": "Parameter Rules",
    "movegen.scene": "DISCS Gesture Scene cell_name coordinates grid",
}


@pytest.mark.parametrize("module", RELEASED)
def test_what_the_first_manual_imported_is_still_there(module):
    for name in RELEASED[module].split():
        assert getattr(import_module(module), name) is getattr(kit, name)


def test_type_checkers_see_the_names_that_python_does():
    tree = ast.parse((ROOT / "uci_engine/kit.py").read_text("utf-8"))
    guarded = next(node for node in tree.body if isinstance(node, ast.If)).body
    typed = {name.name: node.module for node in guarded for name in node.names}
    assert sorted(typed) == kit.__all__
    for name, module in typed.items():
        assert getattr(kit, name) is getattr(import_module(module), name)


def test_equal_positions_are_equal():
    start = load_game("tictactoe").position()
    one, other = start.play("a1", "b2", "c3"), start.play("c3", "b2", "a1")
    assert one == other == load_game("tictactoe").position(str(one)) and len({one, other}) == 1
    assert one != start and one != str(one)
    assert start != load_game("tictactoe:line=2").position()
    assert repr(one) == "<Position tictactoe '2x/1o1/x2 o'>"


def test_a_count_towards_a_draw_is_part_of_a_position():
    start = load_game("chess").position()
    assert start.play("g1f3", "g8f6", "f3g1", "f6g8") != start
