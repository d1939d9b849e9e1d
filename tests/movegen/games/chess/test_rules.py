import pytest

from movegen.errors import MoveError, PositionError
from tests.chess_games import KIWIPETE, position


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("", "needs a board"),
        ("8/8/8/8/8/8/8/8 w - - 0 1", "no king"),
        ("kk6/8/8/8/8/8/8/K7 w - - 0 1", "more than one king"),
        ("4k3/8/8/8/8/8/8/4RK2 w - - 0 1", "not to move is in check"),
        ("P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "first or last rank"),
        ("7k/6pp/8/8/8/QQQQQQ2/QQQQQQ2/KQQQQQ2 w - - 0 1", "more than 16"),
        ("rnbqkbnr/pppppppp/9/8 w", "bad FEN"),
        ("4k3/8/8/8/8/8/8/4K3 x - - 0 1", "bad FEN"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "bad FEN"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 99999999999 1", "move count"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(fen, cause):
    with pytest.raises(PositionError, match=cause):
        position(fen)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("4k3/8/8/8/8/8/4P3/4K3 w KQkq - 0 1", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"),
        ("4k3/8/8/4P3/8/8/8/4K3 w - d6 0 1", "4k3/8/8/4P3/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/K2pP2r/8/8/8/8 w - d6 0 2", "4k3/8/8/K2pP2r/8/8/8/8 w - - 0 2"),
        ("4k3/8/8/8/8/8/8/R2K3R w KQ - 0 1", "4k3/8/8/8/8/8/8/R2K3R w - - 0 1"),
        ("4k3/8/8/8/8/8/8/R2K3R w HA - 0 1", "4k3/8/8/8/8/8/8/R2K3R w HA - 0 1"),
        ("4k3/8/8/8/8/8/4P3/4K3  b", "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1"),
    ],
)
def test_what_the_board_does_not_support_is_dropped(given, kept):
    assert str(position(given)) == kept


@pytest.mark.parametrize("text", ["e1g1", "E1H1", "O-O", "0-0"])
@pytest.mark.parametrize("chess960", [False, True])
def test_castling_is_read_in_every_spelling(text, chess960):
    start = position(KIWIPETE, chess960)
    assert start.move_text(start.parse_move(text)) == ("e1h1" if chess960 else "e1g1")


def test_an_illegal_move_is_answered_with_the_legal_ones():
    with pytest.raises(MoveError, match="'e2e5'; the legal moves are a2a3"):
        position().play("e2e5")


@pytest.mark.parametrize(
    ("fen", "moves", "winner", "reason"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 90", "a1a8", 0, "checkmate"),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 90", "a1a7", None, "fifty-move rule"),
        ("7k/8/8/5Q2/8/8/8/K7 w - - 0 1", "f5f7", None, "stalemate"),
        ("7k/8/8/8/8/8/1r6/KN6 w - - 0 1", "a1b2", None, "insufficient material"),
        ("7k/8/8/8/8/8/8/KR6 w - - 0 1", "b1c1 h8g8 c1b1 g8h8 " * 2, None, "threefold repetition"),
    ],
)
def test_endings(fen, moves, winner, reason):
    *earlier, last = moves.split()
    before = position(fen).play(*earlier)
    assert before.result is None
    assert (before.play(last).result.winner, before.play(last).result.reason) == (winner, reason)
