"""What the networks of gomoku and the cube see: what a stone would make on each empty cell.

A feature is a pair of *promises*, one for each player. It does not say where its cell is, so what
is learned in one place holds in all, and on a board of any size.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from eval.games.lines.knowledge import LinesKnowledge, verdict
from eval.nnue.features import Features, Sight, Symmetry
from movegen.games.lines.board import Board, cells_with
from movegen.games.lines.geometry import MAKES_FOUR, MAKES_THREE, PLAYER_BITS, Geometry
from movegen.jit import Array, inline, kernel
from movegen.jit.intrinsics import lowest, without_lowest
from movegen.rules import Rules

_FAINT_PROMISES = 16
"""At most one closed three: 8 for that, plus half the number of twos."""
_PROMISES = _FAINT_PROMISES + 2 * 27
"""The rest: whether it makes a four, and up to two each of open threes, other threes and
open twos."""
_MORE_THAN_FAINT = (1 << PLAYER_BITS) - 2 * MAKES_THREE

_OPEN_TWO, _THREE, _OPEN_THREE, _FOUR = 1, 1 << 4, 1 << 8, 1 << 12
_REACH = 4
"""How far along a line a stone can matter."""


_MARGINS = replace(
    LinesKnowledge.margins,
    aspiration_window=60,
    quiescence_plies=16,
    forcing_plies=7,
    evasions_tried=1,
    reverse_futility_margin=65,
    razoring_depth=3,
    razoring_margin=150,
    unhashed_depth=4,
    late_move_base=3,
    forcing_exchange_margin=1,
    forced_extension=1,
    singular_depth=5,
    singular_margin=64,
    double_extension_margin=80,
    triple_extension_margin=300,
    reduction_base=1400,
    reduction_scale=520,
    cut_node_reduction=1800,
    history_reduction_divisor=14,
)


def _line_patterns() -> Array:
    """What a stone makes in one line: by the blocked cells among the four on each side of it, and
    by those with its player's stones."""
    blocked, own = ((side & 15) | side >> 4 << 5 for side in np.ogrid[:256, :256])
    windows = [
        np.where(blocked >> start & 31, 0, np.bitwise_count(own >> start & 31))
        for start in range(_REACH + 1)
    ]
    most = np.max(windows, axis=0)
    # Two windows side by side with the same stones leave room at both ends.
    is_open = np.any(
        [
            (windows[n] == most) & (windows[n + 1] == most) & (own >> n & 1 == 0)
            for n in range(_REACH)
        ],
        axis=0,
    )
    cases = [most >= 3, (most == 2) & is_open, most == 2, (most == 1) & is_open]
    return np.select(cases, [_FOUR, _OPEN_THREE, _THREE, _OPEN_TWO]).astype(np.uint16)


_LINE_PATTERNS = _line_patterns()


@inline
def _faint_promise(prospects: int) -> int:
    return (prospects & MAKES_THREE) // 4 + min(prospects % MAKES_THREE >> 1, 7)


@inline
def _around(stones: int, place: int) -> int:
    """From a line that has been shifted up by `_REACH`."""
    return stones >> place & 15 | stones >> place + 1 & 240


@inline
def _promise(board: Board, player: int, cell: int) -> int:
    shape, made = Geometry(board.geometry), 0
    for index in range(shape.crossing_counts[cell]):
        line, place = shape.crossings[cell, index, 0], int(shape.crossings[cell, index, 1])
        blocked = int(board.lines[line, 1 - player]) | -1 << shape.line_lengths[line]
        own = int(board.lines[line, player]) << _REACH
        made += _LINE_PATTERNS[_around(blocked << _REACH | 15, place), _around(own, place)]
    threes = 3 * min(made // _OPEN_THREE & 15, 2) + min(made // _THREE & 15, 2)
    return _FAINT_PROMISES + 27 * (made >= _FOUR) + 3 * threes + min(made & 15, 2)


@kernel
def describe_gomoku(board: Board, sight: Sight) -> bool:
    sight.base = verdict(board)
    if sight.base:
        return False
    words, slots = Geometry(board.geometry).words, sight.slots
    for cell in range(64 * words):
        prospects = board.prospects[cell]
        first, second = _faint_promise(prospects), _faint_promise(prospects >> PLAYER_BITS)
        slots[cell] = np.uint16(_PROMISES * first + second)
    # Few cells promise more, and only for those is it worth looking at each line apart.
    for player in range(2):
        for word in range(words):
            cells = cells_with(board, player, word, _MORE_THAN_FAINT)
            while cells:
                cell, cells = 64 * word + lowest(cells), without_lowest(cells)
                faint = _faint_promise(board.prospects[cell] >> PLAYER_BITS * player)
                slots[cell] += (_promise(board, player, cell) - faint) * (
                    1 if player else _PROMISES
                )
    return True


_CUBE_PROMISES = 2 * 4 * 8


@inline
def _cube_promise(prospects: int) -> int:
    """A cube's lines hold one window each, so the counts of windows say all that there is."""
    fours, threes = prospects // MAKES_FOUR & 63, prospects // MAKES_THREE & 31
    return 32 * min(fours, 1) + 8 * min(threes, 3) + (prospects & 7)


@kernel
def describe_cube(board: Board, sight: Sight) -> bool:
    sight.base = verdict(board)
    for cell in range(64):
        prospects = board.prospects[cell]
        first, second = _cube_promise(prospects), _cube_promise(prospects >> PLAYER_BITS)
        sight.slots[cell] = np.uint16(_CUBE_PROMISES * first + second)
    return not sight.base


def _players_swapped(promises: int) -> list[Symmetry]:
    return [Symmetry(np.arange(promises**2).reshape(promises, -1).T.ravel(), swaps_players=True)]


class GomokuFeatures(Features):
    describe = describe_gomoku
    count, sums = _PROMISES**2, 128
    network = Path(__file__).with_name("gomoku.nnue")
    margins = replace(
        _MARGINS,
        razoring_margin=64,
        singular_margin=40,
        double_extension_margin=59,
        cut_node_reduction=2000,
        not_improving_reduction=950,
        penalty_share=1700,
    )

    def __init__(self, rules: Rules[Any]) -> None:
        super().__init__(rules)
        self.slots = rules.settings["size"] ** 2

    @property
    def name(self) -> str:
        return self.rules.name

    def symmetries(self) -> list[Symmetry]:
        return _players_swapped(_PROMISES)


class CubeFeatures(Features):
    describe = describe_cube
    count, slots, sums = _CUBE_PROMISES**2, 64, 128
    network = Path(__file__).with_name("oxo3d.nnue")
    margins = replace(
        _MARGINS,
        aspiration_window=59,
        quiescence_plies=17,
        evasions_tried=2,
        reverse_futility_margin=69,
        razoring_margin=144,
        singular_margin=63,
        reduction_base=1267,
        reduction_scale=547,
        principal_reduction=-973,
        threat_reduction=-1043,
        history_bonus=79,
        penalty_share=943,
    )

    def symmetries(self) -> list[Symmetry]:
        return _players_swapped(_CUBE_PROMISES)
