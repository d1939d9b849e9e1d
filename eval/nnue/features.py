"""What a game shows its network.

A position is a row of *slots*, each of which holds the number of a feature, or 0 for none. The same
feature may be in many slots. Only the slots that a move changes cost time, so features should speak
of player 1 and player 2, and not of the mover and the opponent.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from eval.margins import Margins
from eval.nnue.rows import MOST_CHANGES
from movegen.jit import U64, Array, Kernel, Record, inline, u64
from movegen.rules import Rules

MOST_SLOTS = MOST_CHANGES
MOST_TERMS = 64
CELL_FEATURES = 8 * 64
"""How many `see_cells` has."""


class Sight(Record):
    """One position, as the network sees it. What a game does not write stays 0."""

    slots: Annotated[Array, np.uint16, MOST_SLOTS]
    terms: Annotated[Array, np.uint32, MOST_TERMS]
    """Each picks one weight that is simply added to the mover's score. A weight costs far less
    than a feature, so there can be one for every content of a line of cells."""
    stage: int
    """Which of the network's heads, and which weights for the terms, judge it."""
    base: int
    """What the game itself adds to the mover's score, such as points already won."""


class Symmetry(NamedTuple):
    """A change that leaves the mover's score, stage and terms as they were."""

    features: Array
    """What each feature becomes."""
    swaps_players: bool = False


class Features:
    """A subclass names its kernel and its sizes."""

    describe: ClassVar[Kernel]
    """`(position, Sight, data) -> bool`: whether the network is needed. If not, `base` is the whole
    score. `data` may be left out."""
    count: int
    """Features are numbered below this."""
    slots: int
    stages = 1
    terms = 0
    """How many a position has."""
    sums = 256
    """The width of the first layer that suits the game: a multiple of 128."""
    network: Path | None = None
    """The one to play with, if there is one for these parameters."""
    margins: Margins | None = None
    """For searching with a network, if the game's usual ones do not suit."""

    def __init__(self, rules: Rules[Any]) -> None:
        self.rules = rules

    @property
    def name(self) -> str:
        """A network serves only features of the name that it learned."""
        return self.rules.spec

    def data(self) -> Record | None:
        return None

    def symmetries(self) -> list[Symmetry]:
        """Each makes every position of the training data into a second one."""
        return []

    def term_twins(self) -> Array:
        """For each term, the lowest of those that must have the same weight."""
        return np.zeros(0, np.int32)


@inline
def see_cells(sight: Sight, ones: U64, twos: U64, fours: U64) -> None:
    """Fill 64 slots from three bitboards, whose bits give each cell a kind from 0 to 7."""
    for cell in range(64):
        place = u64(cell)
        kind = ones >> place & u64(1) | (twos >> place & u64(1)) << u64(1)
        kind |= (fours >> place & u64(1)) << u64(2)
        sight.slots[cell] = 8 * cell + int(kind) if kind else 0


def cell_symmetry(
    cells: Array, kinds: Sequence[int] = range(8), swaps_players: bool = False
) -> Symmetry:
    """For `see_cells`: where each of the 64 cells goes, and what each kind becomes."""
    features = 8 * np.ravel(cells)[:, None] + np.array(kinds)
    features[:, 0] = 0
    return Symmetry(features.ravel(), swaps_players)
