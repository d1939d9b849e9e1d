"""Dots and boxes for the solver: a move is a whole turn, and a position is known by its shape.

A node has nothing left to capture. Its keys tell only of its safe edges, and of each chain's length
and the joints at its ends, so positions are one if their chains merely lie differently. The score
so far cannot change best play, and is left out.
"""

from typing import Annotated

import numpy as np

from eval.games.dots.chains import (
    CHAIN_PRICE,
    LONG_CHAIN,
    LOOP_PRICE,
    beyond,
    chain_of,
    distinct_safe_edges,
    first,
    harvest,
    inner_links,
    is_grounded,
    outer_edges,
    remaining,
    sides_of,
    take_all,
    taken,
)
from eval.games.dots.control import is_simple, simple_ending
from eval.hints.contract import Hints, Method, Node, bound
from eval.hints.symmetry import left_to_right, transposed, upside_down
from movegen.games.dots import STRIDE, Board, bordered, by_open_sides
from movegen.jit import U64, Array, Record, inline, kernel, routine, u64
from movegen.jit.intrinsics import (
    lowest,
    popcount,
    scramble,
    without_lowest,
)
from movegen.position import Position

_SMALL_STRINGS = 25
_REFLECTED_BOXES = 20
"""On a larger board, no position that can be solved is likely to meet its mirror image."""

# A move is tried early if it leaves few moves. Fitted to the size of proofs from random positions.
_PER_SAFE_EDGE = -10
_PER_LONE_LINK = -12
_PER_CHAIN_END = -5
_PER_END_OF_PAIR = -3
_PER_LINK = 2
_PER_BOX_GIVEN = -10


class Web(Node):
    flat: U64
    upright: U64
    chains: U64
    """The sum of its chains' keys."""
    price: int
    """If not 0, the mover has been credited with a gift, and may yet hand this much of it back."""


_NODE_BYTES = Web.dtype.itemsize


class Grid(Record):
    rows: int
    columns: int
    boxes: U64
    is_reflected: int
    links: U64
    heads: U64
    chain_keys: Annotated[Array, np.uint64, 64]
    """These three are of the node that is being expanded. A chain's head is its lowest box."""


@inline
def _chain_key(grid: Grid, chain: U64, flat: U64, upright: U64) -> U64:
    joints = beyond(chain, flat, upright) & grid.boxes & ~chain
    kind = 2 * popcount(chain) + is_grounded(chain, grid.boxes, flat, upright)
    return scramble(joints + u64(kind) * u64(0x9E3779B97F4A7C15))


@inline
def _tidy_corners(grid: Grid, flat: U64, upright: U64) -> tuple[U64, U64]:
    """A corner's two outer edges are alike, so if only one is there let it be the horizontal."""
    if grid.rows == 1 or grid.columns == 1:
        return flat, upright
    outer_flat, outer_upright = outer_edges(grid.boxes)
    lone = bordered(outer_flat & ~flat, u64(0)) & bordered(u64(0), outer_upright & upright)
    flat_sides, upright_sides = sides_of(lone & grid.boxes)
    return flat ^ flat_sides & outer_flat, upright ^ upright_sides & outer_upright


@inline
def _least_reflection(grid: Grid, flat: U64, upright: U64) -> tuple[U64, U64]:
    least_flat, least_upright = flat, upright
    for turn in range(8 if grid.rows == grid.columns else 4):
        if turn == 4:
            flat, upright = transposed(upright), transposed(flat)
        elif turn & 1:
            flat, upright = upside_down(flat, grid.rows + 1), upside_down(upright, grid.rows)
        elif turn:
            flat = left_to_right(flat, grid.columns)
            upright = left_to_right(upright, grid.columns + 1)
        if flat < least_flat or (flat == least_flat and upright < least_upright):
            least_flat, least_upright = flat, upright
    return least_flat, least_upright


@inline
def _describe(grid: Grid, node: Web, flat: U64, upright: U64, chains: U64) -> None:
    links = by_open_sides(grid.boxes, flat, upright)[1]
    safe_flat, safe_upright = taken(links, flat, upright)
    safe_flat, safe_upright = _tidy_corners(grid, safe_flat, safe_upright)
    node.flat, node.upright, node.chains, node.price = flat, upright, chains, 0
    node.key, node.second_key = chains + scramble(safe_flat), safe_upright
    node.size = remaining(grid.boxes, flat, upright)
    bound(node, -node.size, node.size)
    joined, inner = inner_links(links, flat, upright)
    ends = joined ^ inner
    node.priority = (
        _PER_SAFE_EDGE * (popcount(safe_flat) + popcount(safe_upright))
        + _PER_LONE_LINK * popcount(links ^ joined)
        + _PER_CHAIN_END * popcount(ends)
        + _PER_END_OF_PAIR * popcount(ends & beyond(ends, flat, upright))
        + _PER_LINK * popcount(links)
    )


@routine
def _describe_afresh(grid: Grid, node: Web, flat: U64, upright: U64) -> None:
    if grid.is_reflected:
        flat, upright = _least_reflection(grid, flat, upright)
    links, chains = by_open_sides(grid.boxes, flat, upright)[1], u64(0)
    while links:
        chain = chain_of(first(links), links, flat, upright)
        chains += _chain_key(grid, chain, flat, upright)
        links ^= chain
    _describe(grid, node, flat, upright, chains)


@inline
def _describe_child(grid: Grid, parent: Web, child: Web, flat: U64, upright: U64) -> None:
    """Only the chains that have gone, or that a joint has turned into a link of, need new keys."""
    child.gain = child.same_mover = 0
    if grid.is_reflected:
        return _describe_afresh(grid, child, flat, upright)
    links, chains = by_open_sides(grid.boxes, flat, upright)[1], parent.chains
    changed, new = grid.links & ~links, links & ~grid.links
    while new:
        chain = chain_of(first(new), links, flat, upright)
        chains += _chain_key(grid, chain, flat, upright)
        changed, new = changed | chain, new & ~chain
    changed &= grid.heads
    while changed:
        chains -= grid.chain_keys[lowest(changed)]
        changed = without_lowest(changed)
    return _describe(grid, child, flat, upright, chains)


@inline
def _make_offer(node: Web, price: int) -> None:
    if price and node.upper:
        node.price, node.size, node.lower = price, 0, -price


@routine
def _give(grid: Grid, node: Web, end: int, chain: U64, price: int) -> int:
    """Write the child in which a chain has been opened and taken, and return the next address."""
    flat, upright = taken(chain, node.flat, node.upright)
    # A chain whose ends meet at one joint may take that with it, and the chain beyond.
    flat, upright = take_all(grid.boxes, flat, upright)
    child, gift = Web(end), node.size - remaining(grid.boxes, flat, upright)
    if price and price - gift < node.target:
        # The taker can choose either side of what follows, so this is all that the giver can hope.
        # It will not do, and the solver reads nothing else of such a child.
        bound(child, -price, -price)
    else:
        _describe_child(grid, node, child, flat, upright)
        _make_offer(child, price)
        child.priority += _PER_BOX_GIVEN * gift
    child.gain, child.same_mover = -gift, False
    return end + _NODE_BYTES


@inline
def _smaller(best: U64, chain: U64) -> U64:
    return best if best and popcount(best) <= popcount(chain) else chain


@inline
def _sacrifices(grid: Grid, node: Web, end: int) -> int:
    """Of the short chains that touch no joint only the shortest need be tried, and so too of the
    long ones and of the loops."""
    flat, upright, rest = node.flat, node.upright, grid.links
    short = long = loop = u64(0)
    while rest:
        chain = chain_of(first(rest), rest, flat, upright)
        rest ^= chain
        size = popcount(chain)
        if beyond(chain, flat, upright) & grid.boxes & ~chain:
            end = _give(grid, node, end, chain, CHAIN_PRICE if size >= LONG_CHAIN else 0)
        elif size < LONG_CHAIN:
            short = _smaller(short, chain)
        elif is_grounded(chain, grid.boxes, flat, upright):
            long = _smaller(long, chain)
        else:
            loop = _smaller(loop, chain)
    end = _give(grid, node, end, short, 0) if short else end
    end = _give(grid, node, end, long, CHAIN_PRICE) if long else end
    return _give(grid, node, end, loop, LOOP_PRICE) if loop else end


@inline
def _take_or_decline(grid: Grid, node: Web, children: int) -> int:
    for declines in range(2):
        child = Web(children + declines * _NODE_BYTES)
        _describe(grid, child, node.flat, node.upright, node.chains)
        child.gain, child.same_mover = -2 * node.price * declines, not declines
        child.priority = declines
    return 2


@kernel
def enter(board: Board, node: Web, grid: Grid) -> None:
    flat, upright, price = harvest(grid.boxes, board.horizontal, board.vertical)
    _describe_afresh(grid, node, flat, upright)
    node.gain = board.lead + remaining(grid.boxes, board.horizontal, board.vertical) - node.upper
    _make_offer(node, price)


@kernel
def expand(node: Web, children: int, grid: Grid) -> int:
    flat, upright, boxes = node.flat, node.upright, grid.boxes
    if node.price:
        return _take_or_decline(grid, node, children)
    grid.links = rest = by_open_sides(boxes, flat, upright)[1]
    if is_simple(boxes, rest, flat, upright):
        value = simple_ending(boxes, rest, flat, upright)
        bound(node, value, value)
        return 0
    grid.heads = 0
    while rest:
        chain = chain_of(first(rest), rest, flat, upright)
        grid.heads |= first(chain)
        grid.chain_keys[lowest(chain)] = _chain_key(grid, chain, flat, upright)
        rest ^= chain
    end = _sacrifices(grid, node, children)
    safe_flat, safe_upright = distinct_safe_edges(boxes, flat, upright)
    while safe_flat | safe_upright:
        across = first(safe_flat)
        along = u64(0) if across else first(safe_upright)
        _describe_child(grid, node, Web(end), flat ^ across, upright ^ along)
        safe_flat, safe_upright, end = safe_flat ^ across, safe_upright ^ along, end + _NODE_BYTES
    return (end - children) // _NODE_BYTES


def strings(position: Position) -> int:
    """The chains and the safe edges: the moves that differ, and so a measure of the work."""
    flat, upright, boxes = position.state.horizontal, position.state.vertical, position.state.boxes
    sides = flat, flat >> STRIDE, upright, upright >> 1
    open_sides = [sum(side >> box & 1 for side in sides) for box in range(64) if boxes >> box & 1]
    return flat.bit_count() + upright.bit_count() - open_sides.count(2)


class DotsHints(Hints):
    node = Web
    enter = enter
    expand = expand
    stored_size = 4

    solved = "up to rows=3,cols=4; 5x5 from about 40 open lines"
    ignored_rule = ""

    def method(self, position: Position) -> Method:
        return "alphabeta"

    def is_small(self, position: Position) -> bool:
        return strings(position) <= _SMALL_STRINGS

    def new_data(self) -> Record:
        grid = Grid.new()
        grid.rows, grid.columns = self.rules.settings["rows"], self.rules.settings["cols"]
        grid.boxes = self.rules.start().boxes
        grid.is_reflected = grid.rows * grid.columns <= _REFLECTED_BOXES
        return grid
