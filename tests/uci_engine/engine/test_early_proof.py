"""Connect 4's opening table, and the solver's early tries there and in dots and boxes."""

import gzip
import random

import pytest

from bench.connect4 import build, check
from search.scores import WON
from search.solver import Solution, Solver
from tests.playouts import game
from uci_engine import Engine, Limits
from uci_engine.games.connect4 import perfect
from uci_engine.games.connect4.table import BUILT_IN_TABLE, look_up, read_table
from uci_engine.games.dots import outlook

CONNECT4 = game("connect4")
TABLE = read_table(BUILT_IN_TABLE)
TIMED, BRIEF = Limits(movetime=60), Limits(movetime=0.02)


@pytest.fixture(scope="module")
def judge():
    pytest.importorskip("bitbully")
    return check.Judge()


def answer(spec, moves, limits=TIMED, **options):
    engine = Engine(spec)
    for name, value in options.items():
        engine.set_option(name, value)
    engine.set_position(moves=moves)
    return engine.search(limits)


def test_a_sample_of_the_table_agrees_with_bitbully(judge):
    for text in random.Random(0).sample(sorted(TABLE), 40):
        assert judge.agrees(CONNECT4.position(text), TABLE[text]), text


def test_the_first_moves_have_their_published_values_on_both_wings():
    values = [look_up(TABLE, CONNECT4.position().play(move)).value for move in "1234567"]
    assert values == ["win", "win", "draw", "loss", "draw", "win", "win"]
    left, right = (answer("connect4", [move]) for move in "26")
    assert int(left.move) + int(right.move) == 8 and left.score == right.score == WON


def test_max_plays_from_the_table_without_searching():
    best = answer("connect4", [])
    assert (best.move, best.score, best.nodes) == ("4", WON, 0)


@pytest.mark.parametrize(
    ("limits", "options"),
    [
        (Limits(depth=2), {}),
        (Limits(depth=2, movetime=60), {}),
        (BRIEF, {"Level": "Rook"}),
        (BRIEF, {"Level": "Queen"}),
        (BRIEF, {"UCI_LimitStrength": True}),
        (BRIEF, {"MultiPV": 2}),
        (BRIEF, {"Search": "MCTS"}),
    ],
)
def test_nothing_else_does(limits, options):
    assert answer("connect4", [], limits, **options).score < WON


def test_a_move_of_the_table_is_played_only_if_it_is_allowed():
    assert answer("connect4", [], Limits(movetime=0.02, moves=("1", "7"))).move in "17"


def test_the_solver_takes_over_where_the_table_ends(judge):
    engine, chance = Engine(CONNECT4), random.Random(0)
    while (entry := look_up(TABLE, engine.position)) is not None:
        position = engine.position.play(entry.move)
        engine.position = position.after(chance.choice(position.codes))
    best = engine.search(TIMED)
    assert best.score >= WON and judge.scores(engine.position)[best.move] > 0


@pytest.mark.parametrize(
    "data",
    [
        b"",
        BUILT_IN_TABLE.read_bytes()[:-9],
        gzip.compress(b"# Zermelo Connect 4 table, version 2\n"),
    ],
    ids=["empty", "cut short", "newer"],
)
def test_a_damaged_table_costs_one_notice(tmp_path, monkeypatch, data):
    monkeypatch.setattr(perfect, "BUILT_IN_TABLE", tmp_path / "table.txt.gz")
    perfect.BUILT_IN_TABLE.write_bytes(data)
    notices = []
    assert Engine(CONNECT4, notices.append).search(Limits(movetime=0.01)).move
    assert len(notices) == 1 and "without the opening table" in notices[0]


@pytest.mark.slow
def test_a_table_is_built_and_resumed_from_a_checkpoint_that_was_cut_short(tmp_path, judge):
    checkpoint, out, line = tmp_path / "checkpoint", tmp_path / "table.gz", "44444433"
    words = [str(checkpoint), "--out", str(out), "--megabytes", "8", "--moves", *line, "--nodes"]
    assert build.main([*words, "50000"]) == 0
    checkpoint.write_bytes(checkpoint.read_bytes()[:-3])
    whole = read_table(out)
    assert build.main([*words, "50000"]) == 0
    assert whole and read_table(out) == whole
    assert all(judge.agrees(CONNECT4.position(text), entry) for text, entry in whole.items())
    assert build.main([*words, "3000"]) == 2


def safe_moves(count, seed):
    position, chance, moves = game("dots").position(), random.Random(seed), []
    while len(moves) < count:
        if not (child := position.play(move := chance.choice(position.moves))).state.threatened:
            position, moves = child, [*moves, move]
    return position, moves


def test_dots_is_proved_before_it_is_small():
    position, moves = safe_moves(21, 0)
    solution, best = Solver().solve(position), answer("dots", moves)
    assert abs(best.score) == WON + abs(solution.margin)
    assert Solver().solve(position, moves=[best.move]).margin == solution.margin


def test_out_of_time_the_moves_that_are_not_candidates_have_been_refuted():
    position, solver = safe_moves(20, 1)[0], Solver()
    solutions = []
    while not (solution := solver.solve(position, nodes=5000, value_only=True)).is_proved:
        solutions.append(solution)
    assert solutions and not solution.candidates
    refuted = set(position.moves) - set(solutions[-1].candidates)
    assert (
        refuted and solver.solve(position, moves=sorted(refuted), value_only=True).value == "loss"
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_searchs_proposals_are_tried_until_one_wins_or_none_is_left(monkeypatch, seed):
    monkeypatch.setattr(outlook, "_EASY_STRINGS", 100)
    monkeypatch.setattr(outlook, "_SEARCH_SHARE", 0)
    position, moves = safe_moves(25, seed)
    value, best = Solver().solve(position).value, answer("dots", moves)
    assert best.score == (WON if value == "win" else -WON)
    assert Solver().solve(position, moves=[best.move]).value == value


def test_out_of_time_the_first_proposal_that_was_not_refuted_is_played(monkeypatch):
    monkeypatch.setattr(outlook, "_EASY_STRINGS", 100)
    monkeypatch.setattr(outlook, "_SEARCH_SHARE", 0)
    tried = []

    def refute_two(query, share, moves, value_only):
        tried.extend(moves)
        return Solution(value="loss" if len(tried) < 3 else "unknown")

    monkeypatch.setattr(outlook, "solve_within", refute_two)
    assert answer("dots", safe_moves(25, 0)[1]).move == tried[2] and len(set(tried)) == 3
