"""An action is 64 times the origin, plus the target. The planes are the player's pieces, the
opponent's, whether the player is White, and the turns that have been played."""

from eval.encoding import Encoding, see_bitboard, see_number
from movegen.games.halma import Field
from movegen.jit import Bytes, kernel

_MOST_TURNS = 255


@kernel
def observe(position: Field, out: Bytes, player: int) -> None:
    see_bitboard(out, 0, position.pieces[player])
    see_bitboard(out, 1, position.pieces[1 - player])
    see_number(out, 2, player)
    see_number(out, 3, min(position.plies >> 1 - position.solitaire, _MOST_TURNS))


class HalmaEncoding(Encoding):
    observe = observe
    actions, shape, largest = 64 * 64, (4, 8, 8), _MOST_TURNS
