"""The tables of up to four pieces, which are built by the same code as the five and in a second."""

import gzip
import random
import threading
from functools import cache, partial

import pytest

from eval.games.checkers.endings import store
from eval.games.checkers.endings.retrograde import solve_slice, solved_slice, value_in
from eval.games.checkers.endings.tables import probe, result_of
from eval.knowledge import NOT_IN_TABLES, TABLE_DRAW, TABLE_LOSS, TABLE_WIN
from search.scores import WON
from search.solver import Solver
from tests.playouts import game
from uci_engine import Engine, Limits
from uci_engine.games.checkers import endings

CHECKERS = game("checkers")
RESULTS = {"win": TABLE_WIN, "draw": TABLE_DRAW, "loss": TABLE_LOSS}
TWO_KINGS_TO_ONE = "B:WK32:BK1,K4"
BEFORE_THE_TABLES = "B:WK14,K23,30:BK10,K11,3"


@pytest.fixture(scope="module")
def tables():
    _ = solve_slice.address
    return store.load_or_build(4)


@pytest.fixture
def engine(tables, monkeypatch):
    errand = endings._Errand(lambda: tables)
    errand.is_done.wait()
    monkeypatch.setattr(endings, "_fetching", lambda: errand)
    return Engine(CHECKERS)


def scattered(black, white, chance):
    def listed(numbers, last_row):
        return ",".join(
            f"K{n}" if n in last_row or chance.random() < 0.6 else str(n) for n in numbers
        )

    numbers = chance.sample(range(1, 33), black + white)
    sides = listed(numbers[:white], range(1, 5)), listed(numbers[white:], range(29, 33))
    return CHECKERS.position(f"{chance.choice('BW')}:W{sides[0]}:B{sides[1]}")


@pytest.mark.parametrize("start", ["B:W29:B1,2", "W:W31,32:B4", "B:W21,K30:B9,K12"])
def test_results_are_the_solvers(tables, start):
    solver, chance, seen = Solver(256), random.Random(start), set()
    solver.solve(CHECKERS.position(start), method="retrograde")
    for _ in range(25):
        position = CHECKERS.position(start)
        while not position.result and position.state.reversible_plies < 10:
            if chance.random() < 0.2:
                value = solver.solve(position, method="retrograde").value
                assert result_of(position.state, tables) == RESULTS[value], position
                seen.add(value)
            position = position.after(chance.choice(position.codes))
    assert {"win", "loss"} <= seen


@pytest.mark.parametrize("sizes", [(1, 1), (1, 2), (2, 2), (3, 1), (1, 3)])
def test_each_result_and_distance_follows_from_those_of_the_moves(tables, sizes):
    chance = random.Random(str(sizes))
    for position in (scattered(*sizes, chance) for _ in range(60)):
        part, outcomes = solved_slice(tables, position.state), []
        for child in map(position.after, position.codes):
            plies = abs(value_in(part, child.state)) if child.state.reversible_plies else 1
            result = -result_of(child.state, tables)
            outcomes.append((result, -plies * result // TABLE_WIN))
        result, plies = max(outcomes, default=(TABLE_LOSS, 0))
        assert result_of(position.state, tables) == result, position
        assert value_in(part, position.state) == result // TABLE_WIN - plies, position


def test_the_search_is_told_of_a_win_only_from_a_fresh_count(tables):
    def told(text):
        return probe(CHECKERS.position(text).state, tables)

    assert (told(TWO_KINGS_TO_ONE), told(f"{TWO_KINGS_TO_ONE}:H1")) == (TABLE_WIN, NOT_IN_TABLES)
    assert told("B:WK32:BK1:H9") == TABLE_DRAW
    assert told("B:WK32:BK1,K2,K3,K4") == told(BEFORE_THE_TABLES) == NOT_IN_TABLES


@pytest.mark.parametrize("spare", [0, -1])
def test_a_win_is_made_with_no_ply_to_spare_and_not_claimed_with_one_too_few(tables, spare):
    start = CHECKERS.position(TWO_KINGS_TO_ONE)
    plies = value_in(solved_slice(tables, start.state), start.state) - 1
    position, scores = CHECKERS.position(f"{TWO_KINGS_TO_ONE}:H{80 - plies - spare}"), []
    while not position.result:
        part = solved_slice(tables, position.state)
        ranking = endings.rank_moves(position, position.codes, tables, part)
        position = position.play(move := ranking.leading(1)[-1])
        scores.append(ranking.ranks[move].score)
    assert (position.result.winner, scores[0]) == ((0, WON) if spare == 0 else (None, 0))


def test_the_engine_wins_a_long_ending_against_the_best_defence_with_no_depth(engine, tables):
    chance = random.Random(0)

    def length(position):
        return value_in(solved_slice(tables, position.state), position.state)

    engine.position = start = max((scattered(2, 2, chance) for _ in range(150)), key=length)
    assert length(start) > 20
    while not engine.position.result:
        move = engine.search(Limits(depth=1, movetime=0.1)).move
        engine.position = engine.position.play(move)
    assert engine.position.result.winner == start.mover


@pytest.mark.parametrize(("limits", "count"), [(Limits(movetime=0.1), 1), (Limits(clock=0.05), 0)])
def test_one_slice_is_solved_at_a_time_and_none_on_a_low_clock(engine, monkeypatch, limits, count):
    begun, over = [], threading.Event()
    monkeypatch.setattr(endings, "solved_slice", lambda *_: begun.append(1) or over.wait())
    for position in (TWO_KINGS_TO_ONE, "B:WK32:BK1,5", "B:WK32:BK1,6"):
        engine.set_position(position)
        assert engine.search(limits).move in engine.position.moves
    over.set()
    assert len(begun) == count


@pytest.mark.parametrize(
    ("limits", "option", "is_used"),
    [
        (Limits(depth=12, movetime=60), ("Level", "Max"), True),
        (Limits(depth=12), ("Level", "Max"), False),
        (Limits(nodes=30_000), ("Level", "Max"), False),
        (Limits(movetime=60), ("Level", "Rook"), False),
        (Limits(depth=12, movetime=60), ("Checkers Tables", False), False),
    ],
)
def test_only_a_serious_search_by_time_probes(engine, limits, option, is_used):
    engine.set_option(*option)
    engine.set_position(BEFORE_THE_TABLES)
    assert bool(engine.search(limits).tbhits) == is_used


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:900] + bytes([data[900] ^ 4]) + data[901:],
        lambda data: b"",
        lambda data: gzip.compress(gzip.decompress(data).replace(b"version 1", b"version 2")),
        lambda data: gzip.compress(gzip.decompress(data)[:-1]),
    ],
)
def test_a_damaged_file_is_built_again(tables, tmp_path, monkeypatch, damage):
    monkeypatch.setattr(store, "path_of", lambda pieces: tmp_path / "tables.gz")
    store.load_or_build(3)
    data = store.path_of(3).read_bytes()
    store.path_of(3).write_bytes(damage(data))
    assert store.load(3) is None
    store.load_or_build(3)
    assert gzip.decompress(store.path_of(3).read_bytes()) == gzip.decompress(data)


def test_play_goes_on_with_one_notice_if_they_cannot_be_had(monkeypatch):
    monkeypatch.setattr(endings, "_fetching", cache(partial(endings._Errand, lambda: None)))
    notices = []
    engine = Engine(CHECKERS, notices.append)
    engine.set_position(BEFORE_THE_TABLES)
    assert all(engine.search(Limits(depth=2, movetime=60)).move for _ in range(2))
    assert len(notices) == 1 and "without endgame tables" in notices[0]
