"""When the search for mates runs, between alpha-beta's iterations, and for how long.

It looks for a mate in so many moves, or else for any mate, chiefly in decided positions.
"""

import math
from typing import Annotated

import numpy as np

from movegen.jit import Array, Record, inline, kernel
from search.alphabeta.deepening import Deepening, Line, bring_forward, take_root_line
from search.alphabeta.mates import NO_MATE, OPEN, hunt
from search.alphabeta.state import Worker
from search.alphabeta.table import EXACT
from search.scores import MATE, MAX_PLY, SLOWEST_MATE

_FIRST_DEPTH = 6
"""Scores from shallower searches are too rough to hunt by."""
_LONGEST_UNASKED = 41
_ASKED_SHARE, _DECIDED_SHARE, _DEADLOCK_SHARE = 3.0, 2.0, 1.0
"""Nodes for each of alpha-beta's."""
_GLANCE_SHARE, _GLANCE_NODES = 0.25, 2000
"""Any position gets this much, which finds a short row of checks that pruning would miss."""
_DEADLOCK_GROWTH = 1.8
"""Alpha-beta has little more to learn if it sees a draw, and its tree grows by less than this for
each ply. Then either side may have a mate that pruning hides."""
_GROWTH, _AMPLE_NODES = 1.6, 30_000_000
"""Alpha-beta runs through its depths at once where it sees only a draw. So a mate that was asked
for gets as many nodes as such a depth usually takes, up to a limit."""

_FOR, _AGAINST = 0, 1
"""The mover."""


class Hunter(Record):
    """Zeroed before each search."""

    spent: Annotated[Array, np.int64, 2]
    refuted_plies: Annotated[Array, np.int64, 2]


@kernel
def take_turn(hunter: Hunter, state: Deepening, worker: Worker, asked: int) -> bool:
    """A mate that it finds becomes the best line. `asked` is the moves of the mate that is wanted,
    or 0. Returns whether that mate is now known not to exist."""
    if worker.root.is_whole and not worker.rules.scored and (asked or worker.margins.hunting_score):
        for side in (_FOR, _AGAINST):
            _hunt(hunter, state.lines[0], worker, side, asked if side == _FOR else 0)
    return bool(asked and hunter.refuted_plies[_FOR] >= 2 * asked - 1)


@inline
def _hunt(hunter: Hunter, best: Line, worker: Worker, side: int, asked: int) -> None:
    sign = 1 if side == _FOR else -1
    due = _nodes_due(hunter, worker, side, sign * best.score, asked)
    while hunter.spent[side] < due and not worker.stopped:
        plies, before = _plies(sign * best.score, asked), worker.nodes
        if plies <= hunter.refuted_plies[side]:
            return
        length = hunt(worker, side == _FOR, plies, due - hunter.spent[side])
        hunter.spent[side] += worker.nodes - before
        if length == OPEN:
            return
        if length == NO_MATE:
            hunter.refuted_plies[side] = plies
        else:
            take_root_line(worker, best, sign * (MATE - length), length, EXACT)
            bring_forward(worker.root, best.moves[0], 0)


@inline
def _nodes_due(hunter: Hunter, worker: Worker, side: int, score: int, asked: int) -> int:
    """`score` is for the side that would mate."""
    searched = worker.nodes - hunter.spent[_FOR] - hunter.spent[_AGAINST]
    depth = float(worker.root_depth)
    if asked:
        return int(max(_ASKED_SHARE * searched, min(math.pow(_GROWTH, depth), _AMPLE_NODES)))
    if depth >= _FIRST_DEPTH and score >= worker.margins.hunting_score:
        return int(_DECIDED_SHARE * searched)
    if depth >= _FIRST_DEPTH and score == 0 and searched < math.pow(_DEADLOCK_GROWTH, depth):
        return int(_DEADLOCK_SHARE * searched)
    return int(min(_GLANCE_SHARE * searched, _GLANCE_NODES)) if side == _FOR else 0


@inline
def _plies(score: int, asked: int) -> int:
    """The longest mate that is worth finding."""
    known = MATE - score if score >= SLOWEST_MATE else MAX_PLY - 1
    if asked:
        return min(2 * asked - 1, MAX_PLY - 2) if known >= 2 * asked else 0
    return min(known - 1, _LONGEST_UNASKED)
