"""Running out of time against a side that cannot mate."""

import chess
import pytest

from tests.chess_games import position
from tests.uci_engine.tournament.mocks import mock, play, tournament
from uci_engine.formats.record import Outcome
from uci_engine.games.chess.helpmates import can_mate
from uci_engine.tournament import Limits
from uci_engine.tournament.records import Opening

WALL = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1"


@pytest.mark.parametrize(
    ("fen", "white", "black"),
    [
        (chess.STARTING_FEN, True, True),
        (WALL, False, False),
        # Each bishop is on the colour of its own pawns.
        ("4kb2/8/8/p1p1p1p1/P1P1P1P1/8/8/4KB2 w - - 0 1", False, False),
        ("2b1k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1", True, True),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4KN2 w - - 0 1", True, True),
        ("4k3/8/8/p1p1p3/P1P1P3/8/8/4K3 w - - 0 1", True, True),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/7P/4K3 w - - 0 1", True, True),
        # The only move takes the queen.
        ("K7/1q6/8/8/8/8/8/3k4 w - - 0 1", False, False),
        ("K7/1q6/8/8/8/8/7p/3k4 w - - 0 1", False, True),
        # A knight mates a king that its own pawn hems in.
        ("k7/p7/8/8/8/8/8/KN6 w - - 0 1", True, True),
        ("k7/8/8/8/8/8/8/KN6 w - - 0 1", False, False),
    ],
)
def test_who_could_mate_with_help(fen, white, black):
    assert [can_mate(position(fen), side) for side in (0, 1)] == [white, black]


def test_running_out_of_time_behind_locked_pawns_is_a_draw():
    late = (mock(name, Limits(move_time=0.01, margin=0), Delay=0.1) for name in "AB")
    _, records = play(tournament(*late, openings=[Opening(WALL)]))
    assert [record.verdict.result for record in records] == [Outcome.DRAW] * 2
