import pytest

from movegen.errors import MoveError, PositionError
from movegen.games.reversi import START, Reversi
from movegen.position import Position, Result

RULES = Reversi()


def played(moves):
    return Position.start(RULES).play(*moves.split())


def test_black_starts_on_d5_and_e4():
    scene = RULES.scene(RULES.start())
    assert {cell.name for cell in scene.cells if cell.piece and not cell.piece.owner} == {
        "d5",
        "e4",
    }
    assert (scene.cells[0].name, scene.cells[0].y) == ("a1", 0)


def test_a_pass_is_a_move_only_when_it_is_forced():
    stuck = played("d3 c3 b3 b2 f5 a3 a1 c1")
    assert stuck.moves == ["pass"] and stuck.state.threatened
    assert str(stuck.play("pass")) == str(stuck).replace(" X", " O")
    assert stuck.play("pass").state.key != stuck.state.key
    with pytest.raises(MoveError):
        played("pass")


def test_empty_squares_go_to_the_winner():
    reason = "nobody can move; the winner gets 51 empty squares"
    assert played("e6 f4 e3 f6 g5 d6 e7 f5 c5").result == Result(0, reason, 64)


def test_a_full_board_can_be_drawn():
    assert Position.parse(RULES, "XO" * 32 + " X").result == Result(None, "the board is full", 0)


@pytest.mark.parametrize(
    "text",
    [
        START.lower(),
        START + ";",
        START.replace("-", ".").replace("X", "*"),
        " ".join(START[first : first + 8] for first in range(0, 66, 8)),
    ],
)
def test_published_spellings_read_the_same(text):
    assert str(Position.parse(RULES, text)) == START


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (START[1:], "64 of X, O and -"),
        (START[:64] + " -", "X or O to move"),
        ("-" * 64 + " X", "d4, e4, d5 and e5"),
    ],
)
def test_bad_positions_name_their_fault(text, cause):
    with pytest.raises(PositionError, match=cause):
        Position.parse(RULES, text)
