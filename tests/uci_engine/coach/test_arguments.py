"""The coach takes what the engine takes."""

import chess
import pytest

from uci_engine.coach import Coach, Reviewer

MOVES = ["e2e4", "e7e5", "d1h5", "e8e7"]


def test_a_game_may_be_given_as_python_chess_has_it():
    reviewer = Reviewer("chess", 500)
    plain = reviewer.review_game(reviewer.game.position(), MOVES)
    assert reviewer.review_game(chess.Board(), map(chess.Move.from_uci, MOVES)) == plain
    assert reviewer.review_game(chess.STARTING_FEN, ["e4", "e5", "Qh5", "Ke7"]) == plain


def test_a_board_gets_a_hint_and_a_grade():
    coach, board = Coach("chess"), chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    assert coach.hint(board, seconds=0.1).move == "a1a8"
    for move in ("Ra8#", chess.Move.from_uci("a1a8")):
        assert coach.grade(board, move, seconds=0.1).review.move == "a1a8"
    with pytest.raises(TypeError, match=r"a FEN, a Position or a chess.Board, not int"):
        coach.hint(3)
