"""Retrograde analysis: list every reachable position, then work back from the finished ones.

Positions are settled in order of their distance from the end, so wins are the fastest and defences
the longest. Whatever is never settled is a draw, which is how cycles need no special care. In a
game that keeps a score, a position is settled once all of its children are.
"""

from typing import Annotated

import numpy as np

from eval.hints.contract import WIN
from movegen.contract import MAX_MOVES, Header, MoveList, RulesTable, legal_moves, outcome, play
from movegen.jit import U64, Ints, Record, address_of, aligned_zeros, inline, kernel, u64
from movegen.jit.intrinsics import atomic_load, copy_bytes, prefetch, scramble
from movegen.position import Position
from search.solver.solution import Census
from search.solver.watch import GaveUp, Meter, Watch

_FIRST_CAPACITY = 1 << 14
_GROWTH = 8
_MOST_EDGES = (1 << 31) - 1
_SLOTS_PER_POSITION = 1.25
_FRONTIER_SHARE = 0.25
"""The part of all positions that is expected to be waiting to be expanded at one time."""
_FIRST_EDGES_PER_POSITION = 8.0
_EDGE_ALLOWANCE = 1.1


class Slot(Record):
    """One position, in a table with linear probing."""

    key: U64
    last_edge: Annotated[int, np.int32]
    """The head of the list of moves that lead here. 0 in an empty slot; -1 ends a list."""
    unsettled: Annotated[int, np.int16]
    """How many children are still to be heard from; 0 once the value is final."""
    value: Annotated[int, np.int16]


class Edge(Record):
    parent: Annotated[int, np.int32]
    """Twice the index of its slot, plus 1 if its mover is to move again."""
    earlier: Annotated[int, np.int32]


_SLOT_BYTES = Slot.dtype.itemsize
_EDGE_BYTES = Edge.dtype.itemsize


class Graph(Record):
    """All of an analysis's state, so that it can be stopped and taken up again."""

    slots: int
    slot_count: int
    positions: int
    capacity: int
    edges: int
    edge_count: int
    edge_capacity: int
    frontier: int
    """A ring of the positions that are found but not yet expanded."""
    frontier_capacity: int
    expanded: int
    children: int
    queue: int
    """The slots of settled positions, nearest to the end first."""
    queued: int
    reported: int
    """How many of the queue have passed their values to their parents."""
    won: int
    lost: int
    moves: MoveList


@inline
def _slot(graph: Graph, index: int) -> Slot:
    return Slot(graph.slots + index * _SLOT_BYTES)


@inline
def _home(graph: Graph, key: U64) -> int:
    return (scramble(key) >> u64(32)) * u64(graph.slot_count) >> u64(32)


@kernel
def find(graph: Graph, key: U64) -> int:
    """The index of a position's slot, or of the empty one where it belongs."""
    index = _home(graph, key)
    while _slot(graph, index).last_edge and _slot(graph, index).key != key:
        index = index + 1 if index + 1 < graph.slot_count else 0
    return index


@inline
def _waiting(graph: Graph, rules: RulesTable, number: int) -> Header:
    return Header(graph.frontier + number % graph.frontier_capacity * rules.position_bytes)


@kernel
def add(graph: Graph, rules: RulesTable, position: Header) -> int:
    """The index of a position's slot; a new position joins the frontier."""
    index = find(graph, position.key)
    slot = _slot(graph, index)
    if not slot.last_edge:
        slot.key, slot.last_edge = position.key, -1
        place = _waiting(graph, rules, graph.positions)
        copy_bytes(address_of(place), address_of(position), rules.position_bytes)
        graph.positions += 1
    return index


@inline
def _settle(graph: Graph, index: int, value: int) -> None:
    slot = _slot(graph, index)
    slot.value, slot.unsettled = value, 0
    Ints(graph.queue)[graph.queued] = index
    graph.queued += 1
    graph.won += value > 0
    graph.lost += value < 0


@kernel
def list_positions(graph: Graph, rules: RulesTable, meter: Meter) -> None:
    """Expand the frontier until it is empty, memory is short or the meter says stop."""
    while graph.expanded < graph.positions and not atomic_load(address_of(meter)):
        position = _waiting(graph, rules, graph.expanded)
        count = legal_moves(rules, position, graph.moves)
        room = min(graph.capacity, graph.expanded + graph.frontier_capacity) - graph.positions
        if count > min(room, graph.edge_capacity - graph.edge_count - 1):
            return
        for move in range(count):
            child = Header(graph.children + move * rules.position_bytes)
            play(rules, position, child, graph.moves.moves[move])
            prefetch(address_of(_slot(graph, _home(graph, child.key))))
        index = find(graph, position.key)
        for move in range(count):
            child = Header(graph.children + move * rules.position_bytes)
            slot = _slot(graph, add(graph, rules, child))
            graph.edge_count += 1
            edge = Edge(graph.edges + graph.edge_count * _EDGE_BYTES)
            edge.parent = 2 * index + (child.mover == position.mover)
            edge.earlier, slot.last_edge = slot.last_edge, graph.edge_count
        _slot(graph, index).unsettled = count
        _slot(graph, index).value = -WIN if rules.scored and count else 0
        if count == 0:
            value = outcome(rules, position)
            if rules.scored:
                _settle(graph, index, value)
            elif value:
                _settle(graph, index, WIN if value > 0 else -WIN)
        graph.expanded += 1
        meter.nodes += 1


@kernel
def work_back(graph: Graph, scored: bool, meter: Meter) -> None:
    while graph.reported < graph.queued and not atomic_load(address_of(meter)):
        child = _slot(graph, Ints(graph.queue)[graph.reported])
        link = child.last_edge
        while link > 0:
            edge = Edge(graph.edges + link * _EDGE_BYTES)
            index, link = edge.parent >> 1, edge.earlier
            parent = _slot(graph, index)
            if not parent.unsettled:
                continue
            value = child.value if edge.parent & 1 else -child.value
            parent.unsettled -= 1
            if scored:
                parent.value = max(parent.value, value)
                if not parent.unsettled:
                    _settle(graph, index, parent.value)
            elif value > 0:
                _settle(graph, index, value - 1)
            elif not parent.unsettled:
                _settle(graph, index, value + 1)
        graph.reported += 1


class TooLarge(GaveUp):
    """The positions do not fit."""


class Analysis:
    """The values of all the positions that one position leads to."""

    def __init__(self, root: Position, most_bytes: int, most_positions: int | None = None) -> None:
        self.root = root
        self.census: Census | None = None
        self._most_bytes = most_bytes
        self._most_positions = most_positions or _MOST_EDGES // 4
        self._begin(_FIRST_CAPACITY, _FIRST_EDGES_PER_POSITION)

    def _begin(self, capacity: int, edges_per_position: float) -> None:
        """Start afresh with room for so many positions, or as many as the limits allow."""
        state = self.root.rules.state.dtype
        bytes_each = _SLOTS_PER_POSITION * _SLOT_BYTES + _FRONTIER_SHARE * state.itemsize + 4
        bytes_each += edges_per_position * _EDGE_BYTES
        limit = min(int(self._most_bytes / bytes_each), self._most_positions)
        self._can_grow = capacity < limit
        self._memory = []
        self._graph = graph = Graph.new()
        graph.capacity = capacity = min(capacity, limit)
        graph.slot_count = int(capacity * _SLOTS_PER_POSITION) + 2
        graph.edge_capacity = min(int(capacity * edges_per_position), _MOST_EDGES)
        graph.frontier_capacity = int(capacity * _FRONTIER_SHARE) + 1
        for name, count, dtype in (
            ("slots", graph.slot_count, Slot.dtype),
            ("edges", graph.edge_capacity, Edge.dtype),
            ("frontier", graph.frontier_capacity, state),
            ("children", MAX_MOVES, state),
            ("queue", capacity + 1, np.dtype(np.int32)),
        ):
            self._memory.append(aligned_zeros(count, dtype))
            setattr(graph, name, address_of(self._memory[-1]))
        add(graph, self.root.rules.table, self.root.state)

    def finish(self, watch: Watch) -> None:
        """Go on from where the last call was stopped."""
        rules = self.root.rules
        watch.doing = "listing positions"
        while True:
            graph = self._graph
            list_positions(graph, rules.table, watch.meter)
            if graph.expanded == graph.positions:
                break
            watch.check()
            if not self._can_grow:
                raise TooLarge(f"The memory was full after {graph.positions:,} positions.")
            branching = (graph.edge_count + MAX_MOVES) / max(graph.expanded, 1)
            self._begin(graph.capacity * _GROWTH, branching * _EDGE_ALLOWANCE)
        watch.doing = f"working back through {graph.positions:,} positions"
        work_back(graph, rules.scored, watch.meter)
        if graph.reported < graph.queued:
            watch.check()
        if rules.scored and graph.queued < graph.positions:
            raise GaveUp("Play can go on for ever, so there is no final score.")
        self.census = Census(graph.won, graph.positions - graph.won - graph.lost, graph.lost)
        del self._memory[1:]

    def holds(self, position: Position) -> bool:
        return bool(self._slot_of(position).last_edge)

    def value(self, position: Position) -> int:
        """For the mover, in a position that the finished analysis holds."""
        return self._slot_of(position).value

    def _slot_of(self, position: Position) -> Slot:
        return Slot(self._graph.slots + find(self._graph, position.state.key) * _SLOT_BYTES)
