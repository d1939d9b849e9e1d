"""What checkers' network sees: the pieces. It corrects the hand-written evaluation, which still
leads the way where a win is too plain for results to tell good moves from bad."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from eval.games.checkers.knowledge import CheckersKnowledge, evaluate
from eval.nnue.features import CELL_FEATURES, Features, Sight, Symmetry, cell_symmetry, see_cells
from movegen.games.checkers import BOARD, Board
from movegen.jit import kernel, u64
from movegen.jit.intrinsics import popcount

_STAGES, _PIECES_PER_STAGE = 6, 3
_MORE_KINGS = 450
"""With no men left, more kings nearly always win, by steps that the network's errors would hide."""
_RECOLOURED = 0, 2, 1, 3, 4, 6, 5, 7


@kernel
def describe(board: Board, sight: Sight) -> bool:
    sight.base = evaluate(board)
    black, white = popcount(board.pieces[0]), popcount(board.pieces[1])
    if black != white and popcount(board.kings) == black + white:
        sight.base += _MORE_KINGS if (black > white) != board.mover else -_MORE_KINGS
        return False
    see_cells(sight, u64(board.pieces[0]), u64(board.pieces[1]), u64(board.kings))
    sight.stage = max(0, min((black + white) // _PIECES_PER_STAGE - 1, _STAGES - 1))
    return True


class CheckersFeatures(Features):
    describe = describe
    count, slots, stages = CELL_FEATURES, 64, _STAGES
    network = Path(__file__).with_name("checkers.nnue")
    margins = replace(
        CheckersKnowledge.margins, singular_depth=5, singular_margin=24, double_extension_margin=20
    )

    def symmetries(self) -> list[Symmetry]:
        turned = (BOARD.bit_length() - 1 - np.arange(64)) % 64
        return [cell_symmetry(turned, _RECOLOURED, swaps_players=True)]
