"""The tree's memory. Values lie in [-1, 1] and are player 1's, whoever is to move.

That one viewpoint is all that extra turns need: a chooser multiplies by `sign(mover)`.
"""

from typing import Annotated

import numpy as np

from eval.knowledge import KnowledgeTable
from movegen.contract import Header, MoveList, RulesTable
from movegen.jit import U64, Array, Record, address_of, inline
from movegen.position import REMEMBERED_PLIES

MAX_HEIGHT = 160
QUIESCENCE_PLIES = 12
STACK_PLIES = MAX_HEIGHT + QUIESCENCE_PLIES + 3

HALF_WON = 250
"""The lead, in evaluation units, that has the value 0.5."""
MINIMAX_SHARE = 0.6
"""How much of a guided node's value is its `estimate`; the rest is its mean."""


class Node(Record):
    """A node's children lie side by side, and after it. The root is node 0."""

    total: float
    visits: int
    move: Annotated[int, np.uint32]
    first_child: Annotated[int, np.int32]
    estimate: Annotated[float, np.float32]
    """The minimax of the evaluations below, or the exact value once `proved`."""
    prior: Annotated[float, np.float32]
    children: Annotated[int, np.int16]
    plies: Annotated[int, np.int16]
    """From a proved node to the end of the game."""
    proved: Annotated[int, np.int8]
    result: Annotated[int, np.int8]
    """1, 0 or -1, if proved."""
    mover: Annotated[int, np.int8]
    """Who chooses among the children."""
    kept: Annotated[int, np.int8]
    """Marks the first of some children that pruning is yet to move."""


class Tree(Record):
    nodes: int
    """An address, like the next four."""
    rules: int
    knowledge: int
    workspace: int
    positions: int
    capacity: int
    used: int

    guided: int
    """Whether leaves are evaluated, and not played out."""
    centre: int
    """Player 1's score that has the value 0. Near it, values tell small leads apart."""
    horizon: int
    """Unfinished games count as drawn at this height."""
    draw_result: int
    """What a draw is proved as: 0, or a loss for a player who is looking only for a win."""
    wins_wanted: int
    """How many of the root's moves must be proved to win before there is no more to do."""
    quiescence_plies: int
    quiescence_budget: int
    random: U64

    work: int
    """Done in this call of `simulate`: about one for each move played."""
    simulations: int
    seldepth: int
    remembered: int
    keys: Annotated[Array, np.uint64, REMEMBERED_PLIES + STACK_PLIES]
    """`remembered` positions of the game, and then the current path."""
    path: Annotated[Array, np.int32, STACK_PLIES]
    lists: Annotated[Array, np.uint8, QUIESCENCE_PLIES + 1, MoveList.dtype.itemsize]


_NODE_BYTES = Node.dtype.itemsize


@inline
def node_at(tree: Tree, index: int) -> Node:
    return Node(tree.nodes + index * _NODE_BYTES)


@inline
def position_at(tree: Tree, height: int) -> Header:
    return Header(tree.positions + height * RulesTable(tree.rules).position_bytes)


@inline
def list_at(tree: Tree, index: int) -> MoveList:
    return MoveList(address_of(tree.lists[index]))


@inline
def knowledge_of(tree: Tree) -> KnowledgeTable:
    return KnowledgeTable(tree.knowledge)


@inline
def sign(mover: int) -> int:
    return 1 - 2 * mover


@inline
def value_of(tree: Tree, score: int) -> float:
    """From player 1's score."""
    lead = score - tree.centre
    return lead / (abs(lead) + HALF_WON)
