"""Reviews of reversi look for corners. A count of discs means little until the end."""

from collections.abc import Sequence

from movegen.position import Position
from uci_engine.coach.coaching import Coaching, Reason, positions_along

_CORNERS = {"a1", "a8", "h1", "h8"}
_PLIES = 4


class ReversiCoaching(Coaching):
    odds_score = 170
    point = ("disc", "discs")
    large_margin = 12

    def explain(
        self, position: Position, played: Sequence[str], best: Sequence[str]
    ) -> Reason | None:
        if best[0] in _CORNERS and best[0] not in _corners(position, played, position.mover):
            return Reason(f"passes up the corner {best[0]}", "passes up a corner")
        given, bound_to_go = (_corners(position, it, 1 - position.mover) for it in (played, best))
        if given and not bound_to_go:
            return Reason(f"gives away the corner {given[0]}", "gives away a corner")
        return None


def _corners(position: Position, line: Sequence[str], player: int) -> list[str]:
    """Those that a player soon takes."""
    steps = zip(positions_along(position, line), line[:_PLIES], strict=False)
    return [move for before, move in steps if move in _CORNERS and before.mover == player]
