"""What reversi's network sees: each disc, whether it is stable, and who can play where."""

from itertools import product
from pathlib import Path

import numpy as np

from eval.games.reversi.margins import DISC, NETWORK_MARGINS
from eval.games.reversi.patterns import (
    EMPTIES_PER_STAGE,
    STAGES,
    TERMS,
    WEIGHTS_PER_STAGE,
    list_terms,
    stable_discs,
    twins,
)
from eval.nnue.features import CELL_FEATURES, Features, Sight, Symmetry, cell_symmetry, see_cells
from movegen.games.reversi import Board, playable
from movegen.jit import Array, kernel

_RECOLOURED = 0, 2, 1, 4, 3, 6, 5, 7
"""The kinds are: none, black, white, Black may play, White may, stable black, stable white, and
either may play."""
_OLD_STAGES, _OLD_EMPTIES_PER_STAGE = 6, 10


@kernel
def describe(board: Board, sight: Sight) -> bool:
    own, other, moves = board.own, board.other, board.playable
    replies, stable = playable(other, own), stable_discs(own, other)
    list_terms(sight, own, other, moves, replies, stable)
    if board.mover:
        own, other, moves, replies = other, own, replies, moves
    see_cells(sight, own | moves, other | moves, stable | replies)
    return True


class ReversiFeatures(Features):
    describe = describe
    count, slots, stages, terms = CELL_FEATURES, 64, STAGES, TERMS
    network = Path(__file__).with_name("reversi.nnue")
    margins = NETWORK_MARGINS

    def symmetries(self) -> list[Symmetry]:
        cells = np.arange(64).reshape(8, 8)
        return [
            cell_symmetry(np.rot90(side, turns), _RECOLOURED if swaps else range(8), swaps)
            for side, turns, swaps in product((cells, cells.T), range(4), (False, True))
        ][1:]

    def term_twins(self) -> Array:
        return twins()

    def older_terms(self, weights: Array) -> Array:
        """Those weights were in discs."""
        middles = np.arange(STAGES) * EMPTIES_PER_STAGE + EMPTIES_PER_STAGE // 2
        discs = weights.reshape(_OLD_STAGES, WEIGHTS_PER_STAGE)
        return DISC * discs[middles // _OLD_EMPTIES_PER_STAGE]
