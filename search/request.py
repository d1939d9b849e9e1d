"""What is asked of one search, with the rules of time and reporting that all searchers follow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from movegen.jit import kept_property
from movegen.position import Position
from search.clock import Budget
from search.limits import Control, Limits
from search.report import Info, Listener, Settings

_SILENT_SECONDS = 0.25
"""On a clock, the first depths pass unreported: writing them costs more than searching them."""


@dataclass(frozen=True)
class Request:
    position: Position
    limits: Limits
    settings: Settings
    control: Control
    listener: Listener

    @kept_property
    def budget(self) -> Budget:
        return Budget.of(self.limits, self.settings.overhead)

    @property
    def moves(self) -> list[int]:
        """The moves that the search is confined to; none if it may choose any."""
        return list(dict.fromkeys(map(self.position.parse_move, self.limits.moves)))

    @property
    def seconds_left(self) -> float:
        """Until the hard limit."""
        return math.inf if self.control.pondering else self.budget.hard - self.control.clock_used

    @property
    def is_cut_off(self) -> bool:
        return self.control.stopped.is_set() or self.seconds_left <= 0

    @property
    def wants_each_depth(self) -> bool:
        return not self.limits.is_timed or self.control.elapsed > _SILENT_SECONDS

    def report(self, lines: Sequence[Info]) -> Info:
        """Tell the listener of each line, and return the first."""
        for line in lines:
            self.listener(line)
        return lines[0]
