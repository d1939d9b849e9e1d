"""Positions on a grid as one line of text, such as `3/1x1/o2 x`.

Ranks run from the top down, with `/` between them. A letter is a piece and a number is a run of
empty cells; `.` and `-` are read as one empty cell each. The player to move comes last.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from movegen.errors import PositionError, quoted

EMPTY = "."
SIDES = ("x", "o")
_RANKS_KEPT = 1 << 13
"""The same ranks recur in position after position."""


def write_grid(cells: Sequence[str], width: int) -> str:
    """`cells` are letters or `EMPTY`, rank by rank from a1."""
    ranks = ["".join(cells[start : start + width]) for start in range(0, len(cells), width)]
    return re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(reversed(ranks)))


def read_grid(text: str, width: int, height: int, pieces: Sequence[str] = SIDES) -> str:
    """The cells, rank by rank from a1."""
    ranks = text.lower().replace("-", EMPTY).split("/")
    if len(ranks) != height:
        raise PositionError(f"expected {height} ranks separated by '/', not {len(ranks)}")
    letters = "".join(pieces)
    return "".join([_read_rank(rank, width, letters) for rank in reversed(ranks)])


@lru_cache(maxsize=_RANKS_KEPT)
def _read_rank(rank: str, width: int, letters: str) -> str:
    if not re.fullmatch(rf"([{letters}.]|[1-9][0-9]?(?![0-9]))*", rank):
        raise PositionError(
            f"cannot read the rank {quoted(rank)}: it takes {', '.join(letters)}, "
            f"and numbers up to {width} for empty cells"
        )
    row = re.sub("[0-9]+", lambda run: EMPTY * int(run[0]), rank)
    if len(row) != width:
        raise PositionError(f"the rank {quoted(rank)} has {len(row)} cells, not {width}")
    return row


def split_mover(text: str, example: str, sides: Sequence[str] = SIDES) -> tuple[str, int | None]:
    """The board, and the player to move if the text names one."""
    match text.lower().split():
        case [board]:
            return board, None
        case [board, mover] if mover in sides:
            return board, sides.index(mover)
    raise PositionError(
        f"a position is the board and then {' or '.join(sides)} to move, "
        f"as in {example!r}; not {quoted(text)}"
    )


def mover_by_count(first: int, second: int, named: int | None, sides: Sequence[str] = SIDES) -> int:
    """Whose turn it is, where the players have taken turns to add that many pieces."""
    mover = first - second
    if mover not in (0, 1):
        raise PositionError(
            f"{sides[0]} must have as many pieces as {sides[1]} or one more, "
            f"not {first} against {second}"
        )
    if named not in (None, mover):
        raise PositionError(f"with {first} pieces against {second}, {sides[mover]} is to move")
    return mover
