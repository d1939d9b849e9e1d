import random

import chess
import chess.syzygy
import pytest

from bench.endings import random_ending
from eval.games.chess.bishop_knight import BishopKnightMate
from tests.chess_games import position
from uci_engine import Engine, Limits

AMPLE = 600
CORNERED = "8/8/8/4k3/8/8/8/KBN5 w - - {} 1"


@pytest.fixture(scope="module")
def ending():
    return BishopKnightMate()


def boards(count):
    chance = random.Random(1)
    for number in range(count):
        board = random_ending("KBN", chance)
        yield board.mirror() if number % 2 else board


@pytest.mark.slow
def test_distances_are_syzygys(ending, shared):
    with chess.syzygy.open_tablebase(shared / "data/syzygy") as tables:
        for board in boards(200):
            move, plies = ending.best_move(position(board.fen()), AMPLE) or (None, 0)
            # Syzygy may round a distance down by one ply.
            assert plies - tables.probe_dtz(board) in (0, 1), board.fen()
            if plies > 1:
                board.push_uci(move)
                assert plies + tables.probe_dtz(board) in (1, 2), board.fen()


def test_every_defence_is_mated_within_the_distance(ending):
    chance = random.Random(2)
    for board in boards(6):
        _, plies = ending.best_move(position(board.fen()), AMPLE)
        while not board.is_game_over():
            if board.ply() % 2 == board.root().ply() % 2:
                board.push_uci(ending.best_move(position(board.fen()), AMPLE)[0])
            else:
                board.push(chance.choice(list(board.legal_moves)))
        assert board.is_checkmate()
        assert len(board.move_stack) <= plies


def test_a_mate_on_the_last_of_fifty_moves_counts_and_a_later_one_does_not(ending):
    _, plies = ending.best_move(position(CORNERED.format(0)), AMPLE)
    assert ending.best_move(position(CORNERED.format(100 - plies)), AMPLE)[1] == plies
    assert ending.best_move(position(CORNERED.format(101 - plies)), AMPLE) is None


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/8/4k3/8/8/8/KBN5 b - - 0 1",
        "8/8/8/4k3/8/8/P7/KBN5 w - - 0 1",
        "8/7p/8/4k3/8/8/8/KBN5 w - - 0 1",
        "8/8/8/4k3/8/8/8/KBB5 w - - 0 1",
    ],
)
def test_other_endings_are_left_to_the_search(ending, fen):
    assert ending.best_move(position(fen), AMPLE) is None


def test_without_time_it_has_no_answer():
    assert BishopKnightMate().best_move(position(CORNERED.format(0)), 0) is None


def test_a_timed_search_plays_the_known_mate(ending):
    engine = Engine()
    engine.set_position(CORNERED.format(0))
    move, plies = ending.best_move(engine.position, AMPLE)
    found = engine.search(Limits(movetime=20))
    assert (found.move, found.mate) == (move, (plies + 1) // 2)
