"""An action is a step or a whole jump: there is one for every route that the board has room for.

The planes are the player's men and kings, the opponent's, whether the player is White, and the
plies that count towards a draw.
"""

from collections.abc import Iterator

import numpy as np

from eval.encoding import Encoding, see_number
from movegen.contract import NOISY
from movegen.games.checkers import BOARD, QUIET_PLIES_TO_DRAW, STEPS, Board, place
from movegen.jit import Bytes, constant, kernel
from movegen.jit.intrinsics import lowest

_BITS = [bit for bit in range(BOARD.bit_length()) if BOARD >> bit & 1]


def _move(origin: int, target: int, route: int) -> int:
    return _BITS.index(target) | _BITS.index(origin) << 5 | route << 10


def _jumps(origin: int, at: int, route: int, taken: frozenset[int]) -> Iterator[int]:
    for direction, step in enumerate(STEPS):
        over, landing, longer = at + step, at + 2 * step, route << 2 | direction
        if over in _BITS and landing in _BITS and over not in taken:
            yield _move(origin, landing, longer)
            yield from _jumps(origin, landing, longer, taken | {over})


_STEPS = [_move(bit, bit + step, 0) for bit in _BITS for step in STEPS if bit + step in _BITS]
_JUMPS = [jump for bit in _BITS for jump in _jumps(bit, bit, 1, frozenset())]
_MOVES = constant(sorted(_STEPS + _JUMPS), np.int32)
_ACTIONS = len(_MOVES)
_CELLS = constant([8 * rank + file for file, rank in map(place, range(1, 33))], np.int8)


@kernel
def action(board: Board, move: int) -> int:
    first, count = 0, _ACTIONS
    while count > 1:
        half = count >> 1
        first += half * (_MOVES[first + half] <= move & ~NOISY)
        count -= half
    return first


@kernel
def observe(board: Board, out: Bytes, player: int) -> None:
    for side in range(2):
        pieces = board.pieces[player ^ side]
        while pieces:
            bit = lowest(pieces)
            out[64 * (2 * side + (board.kings >> bit & 1)) + _CELLS[bit - bit // 9]] = 1
            pieces &= pieces - 1
    see_number(out, 4, player)
    see_number(out, 5, min(board.reversible_plies, QUIET_PLIES_TO_DRAW))


class CheckersEncoding(Encoding):
    action, observe = action, observe
    actions, shape, largest = _ACTIONS, (6, 8, 8), QUIET_PLIES_TO_DRAW
