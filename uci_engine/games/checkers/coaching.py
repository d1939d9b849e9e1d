"""Reviews of checkers count the pieces that stay lost once the jumps have ended, and name shots."""

from collections import Counter
from collections.abc import Sequence

from movegen.games.checkers import QUIET_PLIES_TO_DRAW
from movegen.position import Position
from uci_engine.coach.coaching import Reason, worded
from uci_engine.coach.material import Gain, MaterialCoaching, Men, pieces
from uci_engine.coach.variation import Idea, Variation

_CROWNING_PLIES = 8


class CheckersCoaching(MaterialCoaching):
    quiet_plies_to_draw = QUIET_PLIES_TO_DRAW
    values = {"piece": 1}  # noqa: RUF012
    followed_plies = 12
    plain_plies = (8, 8, 8)

    def men(self, position: Position) -> Men:
        black, white = (Counter(piece=it.bit_count()) for it in position.state.pieces.tolist())
        return black, white

    def tactic(self, line: Variation, player: int, gain: Gain) -> Idea | None:
        """A shot offers a piece, and every move from there to the gain is a jump that is forced."""
        start = gain.ends
        while start and line.positions[start - 1].state.threatened:
            start -= 1
        if not start or line.positions[start - 1].mover != player or start == gain.ends:
            return None
        before, after = (self.men(line.positions[ply]) for ply in (start, gain.ends))
        given, taken = ((before[side] - after[side]).total() for side in (player, 1 - player))
        if not 0 < given < taken:
            return None
        name = f"a shot that gives {pieces('piece', given)} to take {pieces('piece', taken)}"
        return Idea("shot", gain.ends, name)

    def observe(
        self, position: Position, played: Sequence[str], best: Sequence[str], loss: float
    ) -> Reason | None:
        ours, better = self.follow(position, played), self.follow(position, best)
        ply = _crowning(ours, 1 - position.mover)
        if ply and ply <= _CROWNING_PLIES and not _crowning(better, 1 - position.mover):
            words = "lets a man through to be crowned after ", ours.quote(2, ply)
            drawn = ours.drawn(None, False)
            return worded(
                "lets a man be crowned", *words, themes=("breakthrough",), highlights=drawn
            )
        return None


def _crowning(line: Variation, player: int) -> int | None:
    """The ply at which the player first has more kings."""
    kings = [
        (int(it.state.pieces[player]) & int(it.state.kings)).bit_count() for it in line.positions
    ]
    return next((ply for ply, count in enumerate(kings) if count > kings[0]), None)
