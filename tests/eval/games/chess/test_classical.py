from itertools import islice

import chess
import pytest

from eval.games.chess.knowledge import ChessKnowledge, ClassicalKnowledge
from movegen.games.chess.rules import Chess
from tests.chess_games import position, random_game


def score(fen):
    return ClassicalKnowledge(Chess()).score(position(fen))


@pytest.mark.parametrize("kind", [ClassicalKnowledge, ChessKnowledge])
@pytest.mark.parametrize("seed", range(4))
def test_neither_colour_is_favoured(kind, seed):
    knowledge = kind(Chess())
    for ours, board in islice(random_game(seed), 0, None, 4):
        assert knowledge.score(ours) == knowledge.score(position(board.mirror().fen(), True))


@pytest.mark.parametrize(
    ("term", "better", "worse"),
    [
        ("material", "4k3/pp6/8/8/8/8/PPP5/4K3", "4k3/pp6/8/8/8/8/PP6/4K3"),
        ("placement", "4k3/pp6/8/8/3N4/8/PP6/4K3", "4k3/pp6/8/8/8/8/PP6/4K2N"),
        ("structure", "4k3/ppp5/8/8/8/8/PPP5/4K3", "4k3/ppp5/8/8/8/P7/P1P5/4K3"),
        ("passed pawn", "4k3/p7/8/7P/8/8/P7/4K3", "4k3/p7/8/1P6/8/8/P7/4K3"),
        ("rooks", "4k3/pppppppp/8/8/8/8/PPPPPPPP/2R2RK1", "4k3/pppppppp/8/8/8/8/PPPPPPPP/2R3KR"),
        ("outpost", "4k3/p4p2/3p4/3N4/4P3/8/P7/4K3", "4k3/p1p5/3p4/3N4/4P3/8/P7/4K3"),
        ("shelter", "r2q1rk1/5ppp/8/8/8/8/5PPP/R2Q1RK1", "r2q1rk1/5ppp/8/8/5PPP/8/8/R2Q1RK1"),
        ("storm", "r2q1rk1/5ppp/7P/8/8/8/PPP5/1K1RQ2R", "r2q1rk1/5ppp/8/8/8/7P/PPP5/1K1RQ2R"),
    ],
)
def test_it_prefers(term, better, worse):
    assert score(f"{better} w") > score(f"{worse} w"), term


def test_a_lead_that_cannot_win_is_nearly_nothing():
    assert score("4k3/8/8/8/8/8/8/1NN1K3 w") == 0
    assert abs(score("3rk3/8/8/8/8/8/8/1NR1K3 w")) < 80
    assert score("4k3/8/8/8/8/8/8/1NB1K3 w") > 1000
    assert abs(score(chess.STARTING_FEN)) < 50
