import pytest

from movegen.errors import MoveError, PositionError
from movegen.games.checkers import Checkers
from movegen.position import Position, Result

RULES = Checkers()


def position(text):
    return Position.parse(RULES, text)


def test_a_capture_is_compulsory_but_need_not_be_the_longest():
    assert sorted(position("B:W14,15,23:B1,10").moves) == ["10x17", "10x19x26"]


def test_being_crowned_ends_a_jump():
    parent = position("B:W26,27:B22")
    assert parent.moves == ["22x31"]
    assert str(parent.play("22x31")) == "W:W27:BK31"
    assert position("B:W26,27:BK22").moves == ["22x31x24"]


def test_a_king_can_jump_round_to_its_own_square_either_way():
    parent = position("B:W14,15,22,23,32:BK10")
    assert sorted(parent.moves) == ["10x17x26x19x10", "10x19x26x17x10"]
    assert {str(parent.play(move)) for move in parent.moves} == {"W:W32:BK10"}
    with pytest.raises(MoveError, match=r"ambiguous .* 10x17x26x19x10 or 10x19x26x17x10"):
        parent.play("10x10")


def test_the_longest_jump_fits_in_a_move():
    parent = position("B:W6,7,8,14,15,16,22,23,24:BK4")
    longest = [move for move in parent.moves if move.count("x") == 9]
    assert longest
    for move in longest:
        assert parent.play(move).result == Result(0, "all pieces captured")


@pytest.mark.parametrize("text", ["10x19x26", "10X26", "10-26", "10-19-26"])
def test_a_jump_may_be_shortened(text):
    assert str(position("B:W14,15,23:B1,10").play(text)) == "W:W14:B1,26"


def test_a_step_is_not_a_jump():
    with pytest.raises(MoveError, match="legal moves are"):
        Position.start(RULES).play("11x15")


def test_a_blocked_player_loses():
    assert position("B:W32:B28").result == Result(1, "no moves left")


def test_threefold_repetition_draws():
    shuffle = ["1-5", "32-28", "5-1", "28-32"]
    assert position("B:WK32:BK1").play(*shuffle).result is None
    assert position("B:WK32:BK1").play(*shuffle * 2).result == Result(None, "threefold repetition")


def test_forty_quiet_moves_each_draw():
    late = position("B:WK32:BK1,12:H78")
    assert late.play("1-5").result is None
    assert late.play("1-5", "32-28").result.reason.startswith("40 moves")
    assert late.play("12-16", "32-28").result is None


def test_blocking_on_the_last_quiet_move_still_wins():
    assert position("W:WK27:B28:H79").play("27-32").result == Result(1, "no moves left")


@pytest.mark.parametrize(
    "text",
    [
        "b:w21,22:b1,k2",
        "B:BK2,1:W21-22.",
        '[FEN "B:W21,22:B1,K2"]',
        "B: W21, 22 : B1, K2",
        "B:W21,22:B1,K2:H0:F12",
    ],
)
def test_pdn_spellings_read_the_same(text):
    assert str(position(text)) == "B:W21,22:B1,K2"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("W21:B1", "player to move"),
        ("B:W21:W1", "White's squares and Black's"),
        ("B:W33:B1", "1 to 32"),
        ("B:W21:B21", "21 is listed twice"),
        ("B:W21:B30", "must be a king"),
        ("B:W21:B1-13", "13 pieces"),
        ("B:W:B1", "White moved last"),
    ],
)
def test_bad_positions_name_their_fault(text, cause):
    with pytest.raises(PositionError, match=cause):
        position(text)
