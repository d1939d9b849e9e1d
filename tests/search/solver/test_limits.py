"""Limits, interruption, strengths, draw rules and bad input."""

import math
import subprocess
import sys
import threading

import pytest

from eval.hints import hints_for
from movegen.errors import InputError, MoveError
from search.solver import Solver, is_small
from search.solver.retrograde import list_positions
from search.solver.solver import kernels
from search.solver.watch import Meter
from tests.playouts import NAMES, SPECS, game, random_games, sample
from tests.search.solver.positions import start, worths


def assert_unknown(solution, reason):
    assert (solution.value, solution.move, solution.strength) == ("unknown", None, None)
    assert (solution.plies, solution.margin) == (None, None)
    assert reason in solution.notes[-1]


@pytest.mark.parametrize("spec", ["chess", "reversi", "connect4", "dots", "gomoku", "halma"])
def test_running_out_of_time_proves_nothing(spec):
    assert_unknown(Solver(16).solve(start(spec), seconds=0.02, every_move=True), "time ran out")


@pytest.mark.parametrize("method", ["alphabeta", "retrograde"])
def test_another_thread_can_stop_it_once_it_reports_progress(method, monkeypatch):
    # On a fast machine the memory would be full before the usual first report.
    monkeypatch.setattr("search.solver.watch._REPORT_SECONDS", 0)
    stop, reports = threading.Event(), []

    def on_progress(progress):
        if progress.nodes:
            reports.append(progress)
            stop.set()

    solution = Solver().solve(start("dots"), stop=stop, method=method, on_progress=on_progress)
    assert_unknown(solution, "stopped")
    assert 0 < reports[0].nodes <= solution.nodes


def test_an_error_in_a_callback_ends_the_work():
    def on_progress(progress):
        raise KeyboardInterrupt

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        Solver(16).solve(start("reversi"), on_progress=on_progress)
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    ("spec", "summary"), [("wolves", "loss in 44 plies"), ("dots:rows=3,cols=3", "loss by 3")]
)
def test_interrupted_work_is_kept_and_is_sound(spec, summary):
    solver = Solver()
    attempts = (solver.solve(start(spec), seconds=0.01) for _ in range(5000))
    assert next(each for each in attempts if each.plies or each.margin).summary == summary


def test_too_little_memory():
    assert_unknown(Solver(1).solve(start("wolves"), method="retrograde"), "memory was full")
    solution = Solver(8).solve(start("wolves"))
    assert (solution.summary, solution.strength) == ("loss in 44 plies", "weak")
    assert "memory was full" in solution.notes[0]


def test_an_earlier_position_that_does_not_fit_costs_a_later_one_nothing():
    solver, root, stopped = Solver(1), start("nim:piles=9-9-9-9-40"), threading.Event()
    stopped.set()
    solver.solve(root, method="retrograde", stop=stopped)
    analysis, later = solver._analysis, root.play("5:40", "4:9")
    list_positions(analysis._graph, root.rules.table, Meter.new())
    assert analysis.holds(later)
    solution = solver.solve(later, method="retrograde")
    assert (solution.value, solution.strength, solution.notes) == ("win", "strong", ())


def test_the_three_strengths():
    position = start("mancala:pits=3,stones=3")
    value = Solver().solve(position, value_only=True)
    assert (value.strength, value.value, value.margin) == ("ultra-weak", "win", None)
    assert Solver().solve(position, moves=[value.move]).value == "win"
    weak, strong = Solver().solve(position), Solver().solve(position, method="retrograde")
    assert (weak.strength, weak.margin, weak.census) == ("weak", 2, None)
    assert (strong.strength, strong.margin) == ("strong", 2)


def test_what_is_proved_lasts_until_it_is_cleared_or_the_game_changes():
    solver, position = Solver(), start("mancala:pits=4,stones=3")
    nodes = solver.solve(position).nodes
    assert solver.solve(position).nodes < nodes / 10
    solver.clear()
    assert solver.solve(position).nodes == nodes
    assert solver.solve(start("mancala:pits=4,stones=3,capture=nonempty")).margin == 6


def test_only_the_named_moves_count():
    position = start("tictactoe").play("b2")
    solution = Solver().solve(position, moves=["B1", "a2", "b1"], every_move=True)
    assert worths(solution) == {"b1": ("loss", 6, None), "a2": ("loss", 6, None)}


@pytest.mark.parametrize("name", NAMES)
def test_a_finished_game_has_its_result_and_no_move(name):
    for *_, end in random_games(name):
        solution, winner = Solver().solve(end), end.result.winner
        expected = "draw" if winner is None else "win" if winner == end.mover else "loss"
        assert (solution.value, solution.move) == (expected, None)
        assert end.result.reason in solution.notes[0]


def test_a_move_that_draws_by_count_or_repetition_is_a_draw():
    late = game("chess").position("7k/8/5K2/8/8/8/8/Q7 w - - 99 80")
    assert Solver().solve(late, method="alphabeta").value == "draw"
    position = game("checkers").position("B:WK32:BK1,K2")
    position = position.play(*["1-5", "32-28", "5-1", "28-32", "1-5", "32-28", "5-1"])
    solution = Solver().solve(position)
    assert (solution.value, solution.move) == ("draw", "28-32")
    assert "repetitions" in solution.caveats[-1]


def test_standing_in_a_position_for_the_second_time_is_a_caveat():
    first = game("checkers").position("B:WK32:BK1,K2")
    second = first.play("1-5", "32-28", "5-1", "28-32")
    assert "repetitions" not in Solver().solve(first).caveats[-1]
    assert "repetitions" in Solver().solve(second, every_move=True).caveats[-1]


def test_a_move_that_is_proved_has_its_caveats_though_the_position_is_not():
    position = game("chess").position("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1")
    solution = Solver().solve(position, moves=["g1g6", "g1g2"], every_move=True, seconds=0)
    assert solution.value == "unknown"
    assert ("draw", None, None) in worths(solution).values()
    assert "fifty-move" in solution.caveats[0]


@pytest.mark.parametrize("spec", SPECS)
def test_every_size_can_be_asked_and_any_answer_is_legal(spec):
    solver = Solver(4)
    for position in sample(spec, 2)[:3]:
        assert type(is_small(position)) is bool
        solution = solver.solve(position, seconds=0.01)
        has_answer = solution.value != "unknown" and not position.result
        assert solution.move in (position.moves if has_answer else [None])
    assert hints_for(game(spec).rules).solved


def test_chess_is_never_small():
    assert not is_small(game("chess").position("7k/8/5K2/8/8/8/8/Q7 w - - 0 1"))


def test_asking_what_is_small_loads_none_of_the_solver():
    script = (
        "from search.solver.solver import is_small, kernels\n"
        "from uci_engine.catalogue.registry import game_names, load_game\n"
        "for game in map(load_game, game_names()):\n"
        "    is_small(game.position())\n"
        "    assert not any(kernel._address for kernel in kernels(game.rules)), game\n"
    )
    subprocess.run([sys.executable, "-P", "-c", script], check=True)


@pytest.mark.parametrize("name", NAMES)
def test_warming_up_covers_a_games_hints(name):
    hints, modules = hints_for(game(name).rules), {k.module for k in kernels(game(name).rules)}
    assert {k.module for k in (hints.enter, hints.expand, hints.estimate) if k} <= modules


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"seconds": -1}, InputError, "0 seconds or more"),
        ({"seconds": math.nan}, InputError, "0 seconds or more"),
        ({"method": "guess"}, InputError, "alphabeta or retrograde"),
        ({"moves": ["z9"]}, MoveError, "legal moves are"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        Solver().solve(start("tictactoe"), **arguments)


def test_no_memory_is_refused():
    with pytest.raises(InputError, match="at least 1 megabyte"):
        Solver(0)
