import pytest

from movegen.errors import MoveError, PositionError
from movegen.games.connect4 import Connect4
from movegen.position import Position, Result

RULES = Connect4()


def played(columns):
    return Position.start(RULES).play(*columns)


def test_the_text_shows_the_bottom_row_last():
    assert str(played("4451")) == "7/7/7/7/3o3/o2xx2 x"


def test_a_full_column_takes_no_more():
    with pytest.raises(MoveError, match="the legal moves are 2 3 4 5 6 7"):
        played("1111111")


def test_a_line_does_not_run_from_the_top_of_a_column_into_the_next():
    assert Position.parse(RULES, "x6/x6/o6/x6/ox5/ox3oo x").result is None


def test_the_scene_marks_the_four_and_leads_a_column_to_its_landing():
    won = played("4455667")
    assert won.result == Result(0, "four in a row")
    assert set(RULES.scene(won.state).winning) == {"d1", "e1", "f1", "g1"}
    scene = RULES.scene(played("44").state)
    assert scene.gestures["4"].target == "d3"
    assert {cell.stands_for or cell.name for cell in scene.cells if cell.x == 3} == {"d3"}


def test_a_full_board_is_a_draw():
    full = played("121212212121" + "343434434343" + "565656656565" + "777777")
    assert full.result == Result(None, "the board is full")
    assert Position.parse(RULES, str(full)).result == full.result


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("7/7/7/7/3x3/7 o", "column 4 has nothing under it"),
        ("7/7/7/7/7/xx5", "not 2 against 0"),
        ("7/7/7/7/ooo4/xxxx2o x", "x has four in a row"),
        ("7/7/7/7/x6/o6 x", "no game"),
        ("7/7/7/x6/oooo3/xxxx3 o", "o has four in a row"),
        ("7/7/7/7/oxoo3/xxxx2o o", "no game"),
    ],
)
def test_impossible_positions_are_refused(text, cause):
    with pytest.raises(PositionError, match=cause):
        Position.parse(RULES, text)
