"""The exact value of an ending in which only long chains and loops are left, none of them joined.

Of two chains it is never worse to open the shorter, and the same goes for loops, so there are two
moves at most. A set of lengths is one binary number, the shortest lowest: 3 and 4 are 1000 100.
Its digits count the boxes, and its ones the chains.
"""

from eval.games.dots.chains import (
    CHAIN_PRICE,
    LONG_CHAIN,
    LOOP_PRICE,
    beyond,
    chain_of,
    first,
    inner_links,
    is_grounded,
    offer_value,
)
from movegen.games.dots import bordered
from movegen.jit import U64, inline, kernel
from movegen.jit.intrinsics import highest, lowest, popcount


@inline
def _with_length(lengths: int, length: int) -> int:
    below = 0
    while lengths >> below and lowest(lengths >> below) + 1 < length:
        below += lowest(lengths >> below) + 1
    return (lengths >> below << 1 | 1) << below + length - 1 | lengths & (1 << below) - 1


@inline
def _boxes_in(lengths: int) -> int:
    return highest(2 * lengths + 1)


@inline
def _controlled_value(chains: int, loops: int) -> int:
    """The lead of a player who keeps control until near the end, and then takes all."""
    prices = CHAIN_PRICE * popcount(chains) + LOOP_PRICE * popcount(loops)
    if not chains:
        unpaid = LOOP_PRICE
    elif loops and _boxes_in(chains) == LONG_CHAIN * popcount(chains):
        unpaid = LONG_CHAIN  # The opener can save a loop or a chain of three for last.
    else:
        unpaid = CHAIN_PRICE
    return _boxes_in(chains) + _boxes_in(loops) - 2 * (prices - unpaid)


@kernel
def opener_value(chains: int, loops: int) -> int:
    if not chains | loops:
        return 0
    controlled = _controlled_value(chains, loops)
    if controlled >= CHAIN_PRICE:
        return -controlled  # Control is then worth keeping to the end.
    best = -_boxes_in(chains) - _boxes_in(loops)
    if chains:
        gift = lowest(chains) + 1
        best = -gift - offer_value(CHAIN_PRICE, opener_value(chains >> gift, loops))
    if loops:
        gift = lowest(loops) + 1
        best = max(best, -gift - offer_value(LOOP_PRICE, opener_value(chains, loops >> gift)))
    return best


@inline
def is_simple(boxes: U64, links: U64, flat: U64, upright: U64) -> bool:
    """Whether every box that is left is a link, and in a long chain or a loop."""
    if links != boxes & bordered(flat, upright):
        return False
    inner = inner_links(links, flat, upright)[1]
    return not links & ~inner & ~beyond(inner, flat, upright)


@inline
def simple_ending(boxes: U64, links: U64, flat: U64, upright: U64) -> int:
    """The net boxes for the player who must open one."""
    chains = loops = 0
    while links:
        chain = chain_of(first(links), links, flat, upright)
        if is_grounded(chain, boxes, flat, upright):
            chains = _with_length(chains, popcount(chain))
        else:
            loops = _with_length(loops, popcount(chain))
        links ^= chain
    return opener_value(chains, loops)
