from typing import Annotated

import numpy as np
import pytest

from movegen.errors import GameError
from movegen.jit import Array, Record, address_of, kernel
from movegen.jit.stack import scratch


class Tally(Record):
    counts: Annotated[Array, np.int64, 64]


@kernel
def nested(depth: int, outer: int) -> int:
    """The sum of the depths, unless memory is dirty or shared."""
    total = 0
    for _ in range(2):
        tally = scratch(Tally)
        if tally.counts[depth] or address_of(tally) == outer:
            return -1000
        tally.counts[depth] = depth
        below = nested(depth - 1, address_of(tally)) if depth else 0
        total = below + tally.counts[depth]
    return total


def test_every_call_has_zeroed_memory_of_its_own():
    assert nested(4, 0) == nested(4, 0) == 10


def test_more_than_a_stack_can_spare_is_refused():
    class Huge(Record):
        cells: Annotated[Array, np.int8, 1 << 20]

    module = {"__name__": "huge", "scratch": scratch, "Huge": Huge}
    exec("def first() -> int: return scratch(Huge).cells[0]", module)
    with pytest.raises(GameError, match="scratch has at most 65536 bytes"):
        kernel(module["first"])()
