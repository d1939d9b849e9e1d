"""Reviews of Connect 4 look for double threats."""

from functools import cached_property

from movegen.games.connect4 import HEIGHT, WIDTH
from movegen.games.lines.geometry import board_lines
from uci_engine.coach.rows import RowCoaching, Rows

_GOAL = 4


class Connect4Coaching(RowCoaching):
    @cached_property
    def rows(self) -> Rows:
        """The board is a square one without its top row."""
        lines = board_lines(WIDTH, 2, _GOAL)
        return Rows([[cell for cell in line if cell < WIDTH * HEIGHT] for line in lines], _GOAL)
