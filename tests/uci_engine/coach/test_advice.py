"""Hints and grades."""

import threading
from functools import reduce
from itertools import product
from operator import xor

import pytest

from movegen.errors import InputError, MoveError
from search.solver import Solver
from tests.playouts import NAMES, game, sample
from tests.search.solver.positions import start
from uci_engine.coach import Coach
from uci_engine.coach.advice import plays_perfectly

AMPLE = 60.0
"""Seconds that a small proof never needs."""
REVERSI_ENDING = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X"


def grade(spec, moves, move, seconds=AMPLE):
    return Coach(game(spec)).grade(start(spec).play(*moves.split()), move, seconds=seconds)


@pytest.mark.parametrize("name", NAMES)
def test_every_game_gets_a_legal_hint_and_grade_that_say_how_sure_they_are(name):
    coach, stopped = Coach(game(name)), threading.Event()
    stopped.set()
    for position in sample(name, 1)[:2]:
        for limits in ({"seconds": 0.02}, {"stop": stopped}):
            hint = coach.hint(position, **limits)
            assert hint.move in position.moves
            assert ("exact" if hint.exact else "estimated") in hint.text
            assert hint.exact == (hint.proved is not None)
            judged = coach.grade(position, position.moves[-1], **limits)
            assert judged.best in position.moves
            assert judged.exact != ("estimated" in judged.text)


@pytest.mark.parametrize(
    ("spec", "moves", "move", "verdict", "loss"),
    [
        ("tictactoe", "b2", "A1", "perfect", 0),
        ("tictactoe", "b2", "b1", "throws away the draw", None),
        ("tictactoe", "b2 b1 a1 a2", "c3", "perfect", 0),
        ("tictactoe", "b2 b1 a1 a2", "a3", "slower", 2),
        ("tictactoe", "b2 b1", "b3", "throws away the win", None),
        ("tictactoe", "b2 b1 a1", "a2", "keeps the result", 2),
        ("mancala:pits=2,stones=1", "", "1", "throws away the win", 4),
    ],
)
def test_exact_grades(spec, moves, move, verdict, loss):
    judged = grade(spec, moves, move)
    assert (judged.verdict, judged.exact, judged.loss) == (verdict, True, loss)
    assert (judged.best == move.lower()) == (verdict == "perfect")


def test_a_smaller_margin_keeps_the_result():
    position = game("reversi").position(REVERSI_ENDING)
    judged = Coach(game("reversi")).grade(position, "h1", seconds=AMPLE)
    assert (judged.verdict, judged.best, judged.loss) == ("keeps the result", "g8", 6)


def test_no_move_is_called_better_when_only_the_value_was_proved(monkeypatch):
    def out_of_time_for_the_margin(solver, position, moves=(), **limits):
        return solve(solver, position, moves=moves, value_only=not moves, **limits)

    solve, position = Solver.solve, game("reversi").position(REVERSI_ENDING)
    monkeypatch.setattr(Solver, "solve", out_of_time_for_the_margin)
    coach = Coach(game("reversi"))
    grades = [coach.grade(position, move, seconds=AMPLE) for move in ("g8", "h1")]
    assert {judged.verdict for judged in grades} == {"keeps the result"}
    assert all(judged.best == judged.move and "Best" not in judged.text for judged in grades)


def test_a_grade_names_the_rule_that_its_proof_ignores():
    position = game("checkers").position("B:WK32:BK1,K2:H70")
    judged = Coach(game("checkers")).grade(position, "1-5", seconds=AMPLE)
    assert "40 moves" in judged.caveats[0]


def test_losing_a_queen_is_an_estimated_blunder():
    judged = grade("chess", "e2e4 e7e5 d1h5 b8c6", "h5e5", seconds=0.3)
    assert (judged.verdict, judged.exact) == ("blunder", False)


def test_a_mate_that_the_search_sees_is_proved():
    position = game("chess").position("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    hint = Coach(game("chess")).hint(position, seconds=0.6)
    assert (hint.move, hint.exact, hint.proved.plies) == ("a1a8", True, 1)


@pytest.mark.parametrize("misere", ["false", "true"])
def test_the_xor_rule_agrees_with_retrograde_analysis(misere):
    nim = game(f"nim:piles=3-4-5,misere={misere}")
    coach, solver = Coach(nim), Solver()
    for piles in filter(any, product(range(4), range(5), range(6))):
        position = nim.position(f"{'-'.join(map(str, piles))} 1")
        total, is_ending = reduce(xor, piles), misere == "true" and max(piles) <= 1
        listed = solver.solve(position, method="retrograde")
        assert listed.value == ("win" if bool(total) != is_ending else "loss")
        assert solver.solve(position, method="alphabeta").summary == listed.summary
        hint = coach.hint(position, seconds=AMPLE)
        assert hint.proved.summary == listed.summary
        assert int(hint.explanation[-2].split()[-1], 2) == total


def test_the_largest_nim_is_explained_in_binary():
    spec = "nim:piles=63-63-63-63-63-63-63-21"
    hint = Coach(game(spec)).hint(start(spec), seconds=AMPLE)
    assert (hint.exact, hint.move.split(":")[1]) == (True, "42")
    assert hint.explanation[-3:-1] == ("row 8  21  010101", "XOR    42  101010")


def test_solitaire_hints_finish_the_race_and_give_routes():
    solitaire = game("halma:players=1")
    coach = Coach(solitaire)
    plan = coach.hint(solitaire.position()).line
    assert solitaire.position().play(*plan).result.winner == 0
    position, hints = solitaire.position().play(*plan[:-6]), []
    assert not coach.grade(position, plan[-6]).exact
    while not position.result:
        hints.append(coach.hint(position, seconds=0.3))
        position = position.play(hints[-1].move)
    assert len(hints) <= 6
    assert (hints[0].exact, hints[-1].exact) == (False, True)
    assert any(line.startswith("Route: ") for hint in hints for line in hint.explanation)


def test_which_games_are_played_perfectly():
    perfect = {name for name in NAMES if plays_perfectly(game(name))}
    assert perfect == {"tictactoe", "wolves", "nim", "mutorere"}
    assert plays_perfectly(game("domineering:size=6"))
    assert not plays_perfectly(game("tictactoe:size=9"))


def test_bad_requests():
    coach, position = Coach(game("tictactoe")), start("tictactoe")
    with pytest.raises(MoveError, match="legal moves"):
        coach.grade(position, "d4")
    with pytest.raises(InputError, match="the game is over"):
        coach.hint(position.play("a1", "b1", "a2", "b2", "a3"))
    with pytest.raises(InputError, match="the game is tictactoe, not nim"):
        coach.hint(start("nim"))
    with pytest.raises(InputError, match="number of seconds"):
        coach.hint(position, seconds=-1)
