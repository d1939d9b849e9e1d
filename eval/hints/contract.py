"""What a game may tell the solver. All of it is optional, and none of it may be a guess.

The solver sees a game as a tree of `Node`s. A value belongs to the player to move at its node:

    games that keep a score    the lead that the mover will gain from here on
    other games                `WIN - n` for a win in n plies, `n - WIN` for a loss, 0 for a draw
"""

from typing import Annotated, Any, ClassVar, Literal, TypeAlias

import numpy as np

from eval.hints.inference import lasts_beyond, may_set
from movegen.contract import Header, MoveList, RulesTable, legal_moves, outcome, play
from movegen.jit import U64, Kernel, Record, address_of, inline, kept_property, kernel
from movegen.jit.intrinsics import call, copy_bytes
from movegen.jit.memory import CACHE_LINE
from movegen.position import Position
from movegen.rules import Rules

WIN = 30000
ESTIMATE_UNIT = 64

_FOLLOWED_PLIES = 40
"""By its rules alone, a longer game is not searched to the end in any useful time."""

Method: TypeAlias = Literal["alphabeta", "retrograde"]


class Node(Record):
    """A position as the solver sees it. A game's hints add what they need to play on from it."""

    key: U64
    second_key: U64
    """Nodes whose two keys are equal have equal values. Mirror images should share them."""
    priority: Annotated[int, np.int32]
    """Among siblings, the highest is tried first."""
    lower: Annotated[int, np.int16]
    upper: Annotated[int, np.int16]
    """Bounds on the value, which meet if the game is over."""
    size: Annotated[int, np.int16]
    """How much play is left, in any unit."""
    gain: Annotated[int, np.int16]
    """The lead that the parent's mover banked on the way here."""
    target: Annotated[int, np.int16]
    """Set by the solver before `expand`: it is asking whether the value is at least this."""
    same_mover: Annotated[int, np.int16]
    """Whether the parent's mover is to move again."""


@inline
def bound(node: Node, lower: int, upper: int) -> None:
    node.lower = lower
    node.upper = upper


@inline
def settles(node: Node) -> bool:
    """Whether the node's bounds answer the solver's question."""
    return node.lower >= node.target or node.upper < node.target


class PlainData(Record):
    """For a game with no nodes of its own: each node is followed by a whole position."""

    rules: int
    node_bytes: int
    moves: MoveList
    replies: MoveList


@kernel
def enter_plain(position: Header, node: Node, data: PlainData) -> None:
    copy_bytes(address_of(position_of(node)), address_of(position), data.node_bytes - CACHE_LINE)
    describe_plain(node, data)


@kernel
def expand_plain(node: Node, children: int, data: PlainData) -> int:
    rules, position = RulesTable(data.rules), position_of(node)
    count = legal_moves(rules, position, data.moves)
    for index in range(count):
        child = Node(children + index * data.node_bytes)
        play(rules, position, position_of(child), data.moves.moves[index])
        describe_plain(child, data)
        child.same_mover = position_of(child).mover == position.mover
    return count


@inline
def position_of(node: Node) -> Header:
    return Header(address_of(node) + CACHE_LINE)


@inline
def describe_plain(node: Node, data: PlainData) -> None:
    rules, position = RulesTable(data.rules), position_of(node)
    if rules.count_moves:
        replies = call(rules.count_moves, address_of(position), 0, 0)
    else:
        replies = legal_moves(rules, position, data.replies)
    node.key = position.key
    node.second_key = node.gain = node.size = 0
    # Leaving the opponent few moves keeps the proof small.
    node.priority = -replies
    if replies:
        bound(node, 1 - WIN, WIN - 1)
    else:
        value = outcome(rules, position)
        value = value if rules.scored else WIN * ((value > 0) - (value < 0))
        bound(node, value, value)


class Hints:
    """The defaults solve any game by its rules alone. A subclass overrides what it knows better."""

    node: ClassVar[type[Node] | None] = None
    """The game's own kind of node, if it has its own kernels."""
    enter: ClassVar[Kernel] = enter_plain
    """`(position, node, data) -> None`: describe a position that has moves. Its `gain` is the lead
    that its own mover has banked so far. Each kernel may leave out `data`."""
    expand: ClassVar[Kernel] = expand_plain
    """`(node, address, data) -> count`: write the children end to end at the address.

    A move may be left out if one that stays is sure to be as good, and a child may be several moves
    away in a game that keeps a score. The node's bounds may be tightened first, and if that
    `settles` it, no children are needed."""
    estimate: ClassVar[Kernel | None] = None
    """`(node, data) -> value` in `ESTIMATE_UNIT`ths of a point, for games that keep a score. It
    only orders moves, by a shallow search."""

    stored_size: ClassVar[int] = 0
    """Smaller nodes are quicker to solve again than to look up."""
    estimated_size: ClassVar[int] = 0
    """The least size at which moves are ordered by `estimate`."""
    size_per_ply: ClassVar[int] = 1
    """That search goes one ply deeper for each such step in size."""

    solved: ClassVar[str] = ""
    """Which sizes or positions the solver can finish, in a few words."""

    def __init__(self, rules: Rules[Any]) -> None:
        self.rules = rules

    @property
    def ignored_rule(self) -> str:
        """A rule that depends on the game's past, which the solver does not see."""
        return "any draw by a count of moves" if may_set(self.rules.play, "drawn") else ""

    def method(self, position: Position) -> Method | None:
        """None if it is not known whether the reachable positions are few enough to list."""
        return None

    def is_small(self, position: Position) -> bool:
        """Whether solving is likely to take no more than a second or so. Compiles nothing."""
        return False

    @property
    def has_small_positions(self) -> bool:
        """Whether the solver may ever be used unasked."""
        return type(self).is_small is not Hints.is_small

    def is_open_ended(self, position: Position) -> bool:
        """Whether play can cycle or go on too long to follow, so that only a win can be proved,
        and the shortest must be looked for first."""
        if self.rules.scored:
            return False
        may_cycle = any(may_set(self.rules.play, name) for name in ("reversible_plies", "drawn"))
        return may_cycle or lasts_beyond(position, _FOLLOWED_PLIES)

    def explain(self, position: Position) -> tuple[str, ...]:
        """In a game that a formula solves: lines that teach it, for a fixed-width font."""
        return ()

    def new_data(self) -> Record:
        """The memory that the kernels get as `data`."""
        data = PlainData.new()
        data.rules, data.node_bytes = self.rules.table.address, self.node_bytes
        return data

    @kept_property
    def node_bytes(self) -> int:
        return (
            self.node.dtype.itemsize if self.node else CACHE_LINE + self.rules.state.dtype.itemsize
        )
