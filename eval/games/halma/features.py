"""What halma's network sees: the pieces. It adds ladders and blocks to the count of the ground."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from eval.games.halma.knowledge import HalmaKnowledge, evaluate
from eval.nnue.features import CELL_FEATURES, Features, Sight, Symmetry, cell_symmetry, see_cells
from movegen.games.halma import Field
from movegen.jit import kernel, u64
from movegen.rules import Rules

_RECOLOURED = 0, 2, 1, 3, 4, 5, 6, 7
_MARGINS = replace(
    HalmaKnowledge.margins,
    reverse_futility_depth=6,
    reverse_futility_margin=25,
    unhashed_depth=4,
    late_move_base=3,
    futility_depth=4,
    futility_base=30,
    futility_margin=20,
    reduction_depth=2,
)


@kernel
def describe(position: Field, sight: Sight) -> bool:
    see_cells(sight, position.pieces[0], position.pieces[1], u64(0))
    sight.base = evaluate(position)
    return True


class HalmaFeatures(Features):
    describe = describe
    count, slots = CELL_FEATURES, 64

    def __init__(self, rules: Rules[Any]) -> None:
        super().__init__(rules)
        if not rules.is_solitaire:
            self.network = Path(__file__).with_name("halma.nnue")
            self.margins = _MARGINS

    def symmetries(self) -> list[Symmetry]:
        cells = np.arange(64).reshape(8, 8)
        turned = [cell_symmetry(63 - side, _RECOLOURED, True) for side in (cells, cells.T)]
        return [cell_symmetry(cells.T), *turned]
