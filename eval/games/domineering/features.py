"""What domineering's network sees: which players could cover each cell."""

from itertools import product

import numpy as np

from eval.games.domineering.knowledge import DECIDED, evaluate
from eval.nnue.features import CELL_FEATURES, Features, Sight, Symmetry, cell_symmetry, see_cells
from movegen.games.domineering import STRIDE, Board, placements
from movegen.jit import kernel, u64
from movegen.jit.intrinsics import popcount

_STAGES, _CELLS_PER_STAGE = 6, 10
_TURNED = 0, 2, 1, 3, 4, 5, 6, 7


@kernel
def describe(board: Board, sight: Sight) -> bool:
    sight.base = evaluate(board)
    if abs(sight.base) > DECIDED // 2:
        return False
    empty = board.theirs if board.mover else board.own
    along, across = placements(empty), empty & empty >> u64(STRIDE)
    along, across = along | along << u64(1), across | across << u64(STRIDE)
    see_cells(sight, along, across, u64(0))
    sight.stage = min(popcount(along | across) // _CELLS_PER_STAGE, _STAGES - 1)
    return True


class DomineeringFeatures(Features):
    describe = describe
    count, slots, stages = CELL_FEATURES, 64, _STAGES

    def symmetries(self) -> list[Symmetry]:
        size, images = self.rules.settings["size"], []
        for down, across, swaps in product((1, -1), (1, -1), (False, True)):
            cells = np.arange(64).reshape(8, 8)
            cells[:size, :size] = cells[:size, :size][::down, ::across]
            images.append(cell_symmetry(cells.T, _TURNED, True) if swaps else cell_symmetry(cells))
        return images[1:]
