"""Reviews of gomoku and its smaller kin look for double threats."""

from functools import cached_property
from typing import cast

from movegen.games.lines.geometry import board_lines
from movegen.games.lines.rules import Lines
from uci_engine.coach.rows import RowCoaching, Rows


class LinesCoaching(RowCoaching):
    @cached_property
    def rows(self) -> Rows:
        rules = cast(Lines, self.game.rules)
        return Rows(
            board_lines(rules.side, rules.dimensions, rules.goal), rules.goal, rules.is_exact
        )


class GomokuCoaching(LinesCoaching):
    odds_score = 340
    """An initiative is easily let go, so people make less of a score than in other games."""
