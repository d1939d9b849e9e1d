"""What a game shows its network.

A position is a row of *slots*, each of which holds the number of a feature, or 0 for none. The same
feature may be in many slots. Only the slots that a move changes cost time, so features should speak
of player 1 and player 2, and not of the mover and the opponent.

A game may give each player a *view*, which renumbers the features as that player sees them, and an
*anchor*, such as the king's square. A network has a *bucket* of rows for each group of anchors.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from eval.margins import Margins
from eval.nnue.rows import MOST_CHANGES
from movegen.jit import U64, Array, Kernel, Record, inline, kept_property, u64
from movegen.rules import Rules

MOST_SLOTS = MOST_CHANGES
MOST_TERMS = MOST_ANCHORS = 64
FINE_BITS = 3
"""Rows of 16 bits are this much finer than sums need be, as one may be added dozens of times."""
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
    views: Annotated[Array, np.uint8, 2]
    anchors: Annotated[Array, np.uint8, 2]
    """Both are by player, for features that have views."""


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
    players = 1
    """2 if each player has a view and sums of their own."""
    anchors = 1
    bucket_counts: tuple[int, ...] = (1,)
    """What `buckets` can be asked for."""
    extends: str | None = None
    """The name of other features whose inputs are the first of these. Their networks serve here
    too, so training can start from one."""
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

    def views(self) -> Array:
        """By view and feature: the input, which is its row in a bucket."""
        return np.arange(self.count)[None]

    def buckets(self, count: int) -> Array:
        """For each anchor, its bucket in a new network that has so many."""
        return np.zeros(self.anchors, np.uint8)

    def older_terms(self, weights: Array) -> Array:
        """By stage, the terms in a checkpoint from before the game had a network."""
        raise ValueError(f"it is not one of {self.name}'s")

    @kept_property
    def view_table(self) -> Array:
        return np.ascontiguousarray(self.views(), np.int16)

    @kept_property
    def inputs(self) -> int:
        return int(self.view_table.max()) + 1

    @property
    def padded_slots(self) -> int:
        """Slots are compared 64 at a time."""
        return self.slots + -self.slots % 64

    @property
    def row_type(self) -> str:
        return "i1" if self.players == 2 else "<i2"

    def head_shape(self, sums: int) -> tuple[int, int]:
        """How many heads a network has, and how many products each takes."""
        return 2 * self.stages // self.players, self.players * sums // 2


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
