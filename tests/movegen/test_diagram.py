import pytest

from movegen.diagram import mover_by_count, read_grid, split_mover, write_grid
from movegen.errors import PositionError


def test_ranks_are_written_from_the_top():
    assert write_grid("x..o........", 4) == "4/4/x2o"


@pytest.mark.parametrize("text", ["3/o1x", ".../o.x", "---/O-X", "1.1/o1X"])
def test_spellings_read_the_same(text):
    assert read_grid(text, 3, 2) == "o.x..."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3", "expected 2 ranks"),
        ("3/4", "has 4 cells, not 3"),
        ("3/", "has 0 cells"),
        ("3/xqo", "it takes x, o"),
        ("3/03", "cannot read"),
        ("3/999999999999", "cannot read"),
        ("3/٣", "cannot read"),
    ],
)
def test_a_bad_grid_is_refused(text, cause):
    with pytest.raises(PositionError, match=cause):
        read_grid(text, 3, 2)


def test_the_mover_may_be_left_to_the_count():
    assert split_mover("3/x2", "") == ("3/x2", None)
    assert split_mover(" 3/x2\tO", "") == ("3/x2", 1)
    assert mover_by_count(1, 0, None) == 1
    with pytest.raises(PositionError, match="as in '3/3 x'"):
        split_mover("3/3 w", "3/3 x")
    with pytest.raises(PositionError, match="o is to move"):
        mover_by_count(1, 0, 0)
    with pytest.raises(PositionError, match="not 0 against 1"):
        mover_by_count(0, 1, None)
