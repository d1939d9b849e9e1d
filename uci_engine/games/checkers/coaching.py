"""Reviews of checkers count the pieces that are lost once the jumps have ended, and stay lost."""

from collections.abc import Sequence

from movegen.games.checkers import QUIET_PLIES_TO_DRAW
from movegen.position import Position
from uci_engine.coach.coaching import Coaching, Reason, positions_along

_FOLLOWED_PLIES = 12
_PLAIN_PLIES = 7
"""A piece that goes later than this is no longer the plain result of the first move."""


class CheckersCoaching(Coaching):
    quiet_plies_to_draw = QUIET_PLIES_TO_DRAW

    def explain(
        self, position: Position, played: Sequence[str], best: Sequence[str]
    ) -> Reason | None:
        mover = position.mover
        lost, plies = _lasting_gain(position, played, 1 - mover)
        if lost > _lasting_gain(position, best, 1 - mover)[0]:
            shown = self.spell(position.play(played[0]), played[1:plies])
            return Reason(f"loses {_pieces(lost)} after {shown}", "loses material")
        to_be_won, _ = _lasting_gain(position, best, mover)
        if to_be_won > _lasting_gain(position, played, mover)[0]:
            move, pieces = self.spell(position, best[:1]), _pieces(to_be_won)
            return Reason(f"misses {move}, which wins {pieces}", "misses a gain of material")
        return None


def _pieces(count: int) -> str:
    return "a piece" if count == 1 else f"{count} pieces"


def _lasting_gain(position: Position, line: Sequence[str], player: int) -> tuple[int, int]:
    """The pieces that a player soon gains along a line and keeps, and the ply by which it does."""
    before = _lead(position, player)
    calm = {
        ply: _lead(reached, player) - before
        for ply, reached in enumerate(positions_along(position, line[:_FOLLOWED_PLIES]))
        if not reached.state.threatened
    }
    kept = (
        (min(gain for later, gain in calm.items() if later >= ply), ply)
        for ply in calm
        if ply <= _PLAIN_PLIES
    )
    return max([(0, 0), *kept], key=lambda each: each[0])


def _lead(position: Position, player: int) -> int:
    cells = position.rules.scene(position.state).cells
    return sum(1 if cell.piece.owner == player else -1 for cell in cells if cell.piece)
