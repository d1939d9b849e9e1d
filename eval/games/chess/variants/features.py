"""What a variant's network sees. `describe` gives the variant's own terms as the base of the score,
so a network has only to learn what they miss."""

from pathlib import Path
from typing import Any

import numpy as np

from eval.games.chess.features import (
    INPUTS,
    ChessFeatures,
    see_squares,
    view_of,
)
from eval.margins import Margins
from eval.nnue.features import Features, Sight, Symmetry
from movegen.games.chess.board import Board, king_square
from movegen.jit import Array, address_of, inline
from movegen.rules import Rules

FIRST_EXTRA = 1 + INPUTS
NETWORKS = Path(__file__).parent
"""A variant plays with the network here that has its name, such as `atomic.nnue`."""


@inline
def see_pieces(board: Board, sight: Sight) -> None:
    see_squares(address_of(sight.slots), address_of(board.squares))


@inline
def see_from_kings(board: Board, sight: Sight) -> None:
    see_pieces(board, sight)
    for colour in range(2):
        sight.views[colour], sight.anchors[colour] = view_of(king_square(board, colour), colour)


class VariantFeatures(Features):
    def __init__(self, rules: Rules[Any]) -> None:
        super().__init__(rules)
        if (own := NETWORKS / f"{rules.name}.nnue").exists():
            self.network = own

    @property
    def name(self) -> str:
        """Shuffled starts play with the same networks."""
        return self.rules.name


class KingsFeatures(VariantFeatures, ChessFeatures):
    """As in chess, each side sees the board from its king. Any features from `FIRST_EXTRA` on come
    in pairs, White's and then Black's."""

    network: Path | None = None  # type: ignore[assignment]
    margins: Margins | None = None  # type: ignore[assignment]
    sums, stages = 128, 1

    def views(self) -> Array:
        swaps = np.array([0, 0, 1, 1])[:, None]
        return np.hstack([super().views(), INPUTS + (np.arange(self.count - FIRST_EXTRA) ^ swaps)])


class BoardFeatures(VariantFeatures):
    """One view of the pieces, where the sides' aims differ or a king means little."""

    count, slots, sums = FIRST_EXTRA, 64, 128

    def symmetries(self) -> list[Symmetry]:
        return [Symmetry(np.pad(1 + (np.arange(INPUTS) ^ 7), (1, 0)))]
