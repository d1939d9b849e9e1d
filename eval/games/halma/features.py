"""What halma's network sees: the pieces. It adds ladders and blocks to the count of the ground."""

import numpy as np

from eval.games.halma.knowledge import evaluate
from eval.nnue.features import CELL_FEATURES, Features, Sight, Symmetry, cell_symmetry, see_cells
from movegen.games.halma import Field
from movegen.jit import kernel, u64

_RECOLOURED = 0, 2, 1, 3, 4, 5, 6, 7


@kernel
def describe(position: Field, sight: Sight) -> bool:
    see_cells(sight, position.pieces[0], position.pieces[1], u64(0))
    sight.base = evaluate(position)
    return True


class HalmaFeatures(Features):
    describe = describe
    count, slots = CELL_FEATURES, 64

    def symmetries(self) -> list[Symmetry]:
        cells = np.arange(64).reshape(8, 8)
        turned = [cell_symmetry(63 - side, _RECOLOURED, True) for side in (cells, cells.T)]
        return [cell_symmetry(cells.T), *turned]
