import pytest

from movegen.errors import PositionError
from movegen.games.dots import Dots
from movegen.position import Position, Result

DOMINO = Dots({"rows": "1", "cols": "2"})


def played(moves):
    return Position.start(DOMINO).play(*moves.split())


def test_a_box_gives_another_move():
    position = played("a1b1 a2b2 a1a2 b1b2")
    assert str(position) == "h1/h1 vv1 o1 o"
    assert DOMINO.scene(position.state).tallies == (0, 1)


def test_one_line_can_win_two_boxes():
    position = played("a1b1 a2b2 a1a2 b1c1 b2c2 c1c2 b1b2")
    assert position.result == Result(0, "every box is taken", 2)
    assert Position.parse(DOMINO, str(position)).result == position.result


def test_the_lead_is_part_of_the_key():
    rules = Dots({"rows": "1", "cols": "3"})
    keys = {Position.parse(rules, f"hh1/hh1 vvv1 {won}1 x").state.key for won in ("xx", "oo")}
    assert len(keys) == 2


def test_the_board_as_text():
    assert DOMINO.scene(played("a1b1 a2b2 a1a2 b1b2 b1c1").state).as_text().splitlines() == [
        "2 +---+   +",
        "  | O |",
        "1 +---+---+",
        "  a   b   c",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "as in '2/2 3 2 x'"),
        ("2/2 3 2", "x or o to move"),
        ("2/2 2 2 x", "has 2 cells, not 3"),
        ("2/v1 3 2 o", "it takes h"),
        ("2/2 3 1x x", "the box above b1c1"),
        ("h1/h1 vv1 2 x", "the box above a1b1"),
        ("2/h1 3 2 x", "o is to move"),
    ],
)
def test_impossible_positions_are_refused(text, cause):
    with pytest.raises(PositionError, match=cause):
        Position.parse(DOMINO, text)
