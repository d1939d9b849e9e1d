"""An action is one of the 32 dark squares and one of four directions. The planes are the player's
pieces, the opponent's, and whether the player has the wolves."""

from eval.encoding import Encoding, see_bitboard, see_number
from movegen.games.wolves import Pasture
from movegen.jit import Bytes, kernel


@kernel
def action(position: Pasture, move: int) -> int:
    origin, target = move >> 6 & 63, move & 63
    return 4 * (origin >> 1) + 2 * (target > origin) + (target & 7 > origin & 7)


@kernel
def observe(position: Pasture, out: Bytes, player: int) -> None:
    see_bitboard(out, player, position.sheep)
    see_bitboard(out, 1 - player, position.wolves)
    see_number(out, 2, player)


class WolvesEncoding(Encoding):
    action, observe = action, observe
    actions, shape = 32 * 4, (3, 8, 8)
