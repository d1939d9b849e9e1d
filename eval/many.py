"""Static evaluations, one or many, with memory that is kept from each to the next."""

import numpy as np

from eval.knowledge import Knowledge, KnowledgeTable, evaluate
from eval.nnue.learned import LearnedKnowledge, Workspace, describe
from eval.scales import SearchScore
from movegen.contract import Header
from movegen.jit import Array, Ints, Longs, address_of, kernel
from movegen.jit.intrinsics import prefetch
from movegen.jit.memory import CACHE_LINE
from movegen.position import Position

_COMPARED_SLOTS = 32


@kernel
def _score(table: KnowledgeTable, workspace: int, position: Header) -> int:
    return evaluate(table, position, workspace, 0)


@kernel
def score_all(
    table: KnowledgeTable,
    workspace: int,
    states: int,
    size: int,
    order: Longs,
    count: int,
    out: Ints,
) -> None:
    for place in range(count):
        index = order[place]
        if place + 1 < count:
            for line in range(0, size, CACHE_LINE):
                prefetch(states + order[place + 1] * size + line)
        out[index] = _score(table, workspace, Header(states + index * size))


@kernel
def _sort_keys(workspace: Workspace, states: int, count: int, keys: Longs) -> None:
    """Positions whose keys are close have the same buckets and views, and many slots in common."""
    stack, sight = workspace.stack, workspace.describer.sight
    for index in range(count):
        describe(workspace.describer, Header(states + index * workspace.position_bytes))
        key = 0
        for player in range(2):
            key = key << 8 | stack.buckets[sight.anchors[player]] << 2 | sight.views[player] & 3
        key <<= _COMPARED_SLOTS
        for slot in range(_COMPARED_SLOTS):
            key |= int(sight.slots[slot] != 0) << slot
        keys[index] = key


class Evaluator:
    """For one thread. It gives what `Knowledge.score` does, which makes new memory every time."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge, self._memory = knowledge, knowledge.workspace()
        self._table = knowledge.table.address
        self._workspace = self._memory.address if self._memory else 0

    def score(self, position: Position) -> SearchScore:
        return SearchScore(_score(self._table, self._workspace, position.state.address))

    def scores(self, states: Array) -> Array:
        count, address, knowledge = len(states), address_of(states), self.knowledge
        out, order = np.empty(count, np.int32), np.arange(count, dtype=np.int64)
        if isinstance(knowledge, LearnedKnowledge) and knowledge.features.players == 2:
            # Such a network is too large for the processor's cache, but one bucket is not.
            _sort_keys(self._workspace, address, count, order)
            order = order.argsort()
        score_all(self._table, self._workspace, address, states.itemsize, order, count, out)
        return out
