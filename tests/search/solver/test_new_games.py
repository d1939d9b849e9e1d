"""What the solver works out for itself of a game with no hints."""

import pytest

from eval.hints import Hints
from search.solver import Solver
from tests.playouts import game
from tests.search.solver.positions import worths
from uci_engine import load_game


def test_every_move_of_a_game_that_always_ends_is_valued(example_game, monkeypatch):
    monkeypatch.setattr("search.solver.solver.hints_for", Hints)
    # One move wins at once, and the others are decided much later.
    position = load_game(f"{example_game}:rows=5,columns=3").position("1oo/x2/3/3/1xx x")
    searched, listed = (
        Solver(64).solve(position, every_move=True, method=method)
        for method in ("alphabeta", "retrograde")
    )
    assert worths(searched) == worths(listed)
    assert searched.notes == listed.notes == ()


def test_moves_that_all_draw_or_lose_late_are_valued(monkeypatch):
    position = game("tictactoe").position().play("a1", "b1")
    expected = worths(Solver().solve(position, every_move=True, method="retrograde"))
    monkeypatch.setattr("search.solver.solver.hints_for", Hints)
    assert worths(Solver().solve(position, every_move=True, method="alphabeta")) == expected


@pytest.mark.parametrize(
    ("spec", "is_open_ended", "counts_moves"),
    [
        ("chess", True, True),
        ("checkers", True, True),
        ("mutorere", True, False),
        ("gomoku", True, False),
        ("domineering", False, False),
        ("reversi", False, False),
    ],
)
def test_the_rules_show_how_a_game_ends(spec, is_open_ended, counts_moves):
    hints = Hints(game(spec).rules)
    assert hints.is_open_ended(game(spec).position()) == is_open_ended
    assert bool(hints.ignored_rule) == counts_moves


def test_moves_that_were_not_followed_to_the_end_are_owned_up_to():
    position = game("chess").position("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    assert "followed for only 4 plies" in Solver().solve(position, every_move=True).notes[0]
