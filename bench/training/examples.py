"""What the trainer reads: positions as the network sees them, each with the score to learn."""

from typing import Annotated

import numpy as np

from eval.nnue.features import MOST_SLOTS
from movegen.jit import Array, Record

NO_RESULT = 2
"""For a position of which its game's result says nothing."""


class Example(Record):
    """Only as many slots are kept as the game has. The scores and result are the mover's."""

    score: Annotated[int, np.int32]
    base: Annotated[int, np.int32]
    """What is added to the layers' score."""
    result: Annotated[int, np.int8]
    mover: Annotated[int, np.int8]
    head: Annotated[int, np.int8]
    sign: Annotated[int, np.int8]
    """-1 if the head gives the score of the player who is waiting, and otherwise 1."""
    views: Annotated[Array, np.uint8, 2]
    anchors: Annotated[Array, np.uint8, 2]
    slots: Annotated[Array, np.uint16, MOST_SLOTS]


HEADER_BYTES = Example.dtype.itemsize - 2 * MOST_SLOTS


def new_examples(count: int, padded_slots: int) -> Array:
    """Rows of bytes."""
    return np.empty((count, HEADER_BYTES + 2 * padded_slots), np.uint8)


def field_of(examples: Array, name: str) -> Array:
    """A view of one field of each."""
    assert Example.dtype.fields
    kind, offset = Example.dtype.fields[name][:2]
    values = examples[:, offset : offset + kind.itemsize].view(kind.base)
    return values if kind.shape else values[:, 0]
