"""What mancala's network sees: the stones in each pit. It foretells how those will be shared."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from eval.games.mancala.knowledge import STONE, MancalaKnowledge, evaluate
from eval.nnue.features import Features, Sight, Symmetry
from movegen.games.mancala import MAX_PITS, Board, row_total, stones_in
from movegen.jit import kernel
from movegen.rules import Rules

_COUNTS = 32
"""Of stones in a pit. A fuller one counts as the last."""
_STAGES, _STONES_PER_STAGE = 6, 7


@kernel
def describe(board: Board, sight: Sight) -> bool:
    lead = board.stores[board.mover] - board.stores[1 - board.mover]
    in_play = row_total(board.rows[0] + board.rows[1])
    if abs(lead) > in_play:
        sight.base = evaluate(board)
        return False
    for pit in range(2 * MAX_PITS):
        stones = min(stones_in(board.rows[pit // MAX_PITS], pit % MAX_PITS), _COUNTS - 1)
        sight.slots[pit] = _COUNTS * pit + stones if stones else 0
    sight.stage = min(in_play // _STONES_PER_STAGE, _STAGES - 1)
    sight.base = STONE * lead
    return True


class MancalaFeatures(Features):
    describe = describe
    count, slots, stages = 2 * MAX_PITS * _COUNTS, 2 * MAX_PITS, _STAGES
    sums = 128
    margins = replace(
        MancalaKnowledge.margins,
        aspiration_window=34,
        reverse_futility_depth=7,
        reverse_futility_margin=60,
        unhashed_depth=5,
        singular_depth=5,
        singular_margin=32,
        reduction_scale=384,
        history_bonus_limit=1950,
    )

    def __init__(self, rules: Rules[Any]) -> None:
        super().__init__(rules)
        if rules.spec == rules.name:
            self.network = Path(__file__).with_name("mancala.nnue")

    def symmetries(self) -> list[Symmetry]:
        features = np.roll(np.arange(self.count), self.count // 2)
        features[::_COUNTS] = 0
        return [Symmetry(features, swaps_players=True)]
