"""An action is the point to move from, the centre last. The rows are the player's pieces and the
opponent's."""

from eval.encoding import Encoding
from movegen.games.mutorere import CENTRE, Star
from movegen.jit import Bytes, kernel

_POINTS = CENTRE + 1


@kernel
def action(position: Star, move: int) -> int:
    return move >> 4


@kernel
def observe(position: Star, out: Bytes, player: int) -> None:
    for side in range(2):
        for point in range(_POINTS):
            out[side * _POINTS + point] = position.pieces[player ^ side] >> point & 1


class MuTorereEncoding(Encoding):
    action, observe = action, observe
    actions, shape = _POINTS, (2, _POINTS)
