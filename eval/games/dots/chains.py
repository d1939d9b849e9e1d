"""The shapes of dots and boxes, on bitboards.

A box with two open sides is a *link* in a *chain* or a *loop*, and drawing either side gives the
whole of it away. A box with more is a *joint*, and an edge that touches no link is *safe*. Whoever
is given a long chain may leave its last two boxes, or a loop's last four. The opponent takes them
two at a stroke, a *double-cross*, and must then move on: that is keeping *control*.

Throughout, `flat` and `upright` are the horizontal and vertical edges that are still open.
"""

from movegen.games.dots import RIGHT, UP, VERTICAL, bordered, by_open_sides
from movegen.jit import U64, inline, routine, u64
from movegen.jit.intrinsics import lowest, popcount, without_lowest

CHAIN_PRICE = 2
LOOP_PRICE = 4
"""The boxes that are left to the opponent to keep control."""
LONG_CHAIN = 3
"""A shorter chain can be opened in a way that leaves no choice of declining it."""


@inline
def sides_of(boxes: U64) -> tuple[U64, U64]:
    """The horizontal and the vertical edges round some boxes."""
    return boxes | boxes << UP, boxes | boxes << RIGHT


@inline
def outer_edges(boxes: U64) -> tuple[U64, U64]:
    return boxes ^ boxes << UP, boxes ^ boxes << RIGHT


@inline
def taken(boxes: U64, flat: U64, upright: U64) -> tuple[U64, U64]:
    """The edges that are still open once some boxes are complete."""
    flat_sides, upright_sides = sides_of(boxes)
    return flat & ~flat_sides, upright & ~upright_sides


@inline
def beyond(boxes: U64, flat: U64, upright: U64) -> U64:
    """What lies through the open sides of some boxes, which may be off the board."""
    above_and_below = boxes << UP & flat | (boxes & flat) >> UP
    return above_and_below | boxes << RIGHT & upright | (boxes & upright) >> RIGHT


@inline
def first(cells: U64) -> U64:
    return cells ^ without_lowest(cells)


@inline
def open_side(box: U64, flat: U64, upright: U64) -> int:
    """The number of one of a box's open edges."""
    flat_sides, upright_sides = sides_of(box)
    if flat & flat_sides:
        return lowest(flat & flat_sides)
    return VERTICAL + lowest(upright & upright_sides)


@inline
def chain_of(box: U64, links: U64, flat: U64, upright: U64) -> U64:
    """The chain or loop that one of the `links` belongs to."""
    chain = found = box
    while found:
        found = beyond(found, flat, upright) & links & ~chain
        chain |= found
    return chain


@inline
def inner_links(links: U64, flat: U64, upright: U64) -> tuple[U64, U64]:
    """The links that join at least one other, and those that join two."""
    above, below = links << UP & flat, (links & flat) >> UP
    right, left = links << RIGHT & upright, (links & upright) >> RIGHT
    twice = above & below | right & left | (above | below) & (right | left)
    return links & (above | below | right | left), links & twice


@inline
def take_all(boxes: U64, flat: U64, upright: U64) -> tuple[U64, U64]:
    """The edges that are still open when nothing more can be captured."""
    while True:
        capturable = by_open_sides(boxes, flat, upright)[0]
        if not capturable:
            return flat, upright
        flat, upright = taken(capturable, flat, upright)


@inline
def remaining(boxes: U64, flat: U64, upright: U64) -> int:
    return popcount(boxes & bordered(flat, upright))


@inline
def safe_edges(boxes: U64, flat: U64, upright: U64) -> tuple[U64, U64]:
    return taken(by_open_sides(boxes, flat, upright)[1], flat, upright)


@routine
def next_capture(boxes: U64, flat: U64, upright: U64) -> tuple[U64, int]:
    """The box to take next, and the price of declining it; 0 if that is never right.

    Only the last two boxes of a chain or the last four of a loop are ever declined, and only when
    all else is taken. If there are both, the chain is the cheaper to keep for last.
    """
    capturable, links = by_open_sides(boxes, flat, upright)
    chain_ends = loop_ends = u64(0)
    rest = capturable
    while rest:
        box = first(rest)
        second = beyond(box, flat, upright) & links
        third = beyond(second, flat, upright) & ~box
        if second and not third & (capturable | links):
            chain_ends |= box
        elif beyond(third & links, flat, upright) & capturable:
            loop_ends |= box
        else:
            return box, 0
        rest ^= box
    if loop_ends:
        return first(loop_ends), 0 if popcount(capturable) > 2 else LOOP_PRICE
    return first(chain_ends), 0 if without_lowest(chain_ends) else CHAIN_PRICE


@inline
def offer_value(price: int, afterwards: int) -> int:
    """The worth to a gift's taker of what follows it, given the worth of moving next."""
    return max(afterwards, -afterwards - 2 * price) if price else afterwards


@routine
def harvest(boxes: U64, flat: U64, upright: U64) -> tuple[U64, U64, int]:
    """The edges that are left once all on offer is taken, and the price of declining the last."""
    while by_open_sides(boxes, flat, upright)[0]:
        box, price = next_capture(boxes, flat, upright)
        if price:
            flat, upright = take_all(boxes, flat, upright)
            return flat, upright, price
        flat, upright = taken(box, flat, upright)
    return flat, upright, 0


@inline
def distinct_safe_edges(boxes: U64, flat: U64, upright: U64) -> tuple[U64, U64]:
    """A corner box's two outer edges are interchangeable, so only the horizontal one counts."""
    safe_flat, safe_upright = safe_edges(boxes, flat, upright)
    outer_flat, outer_upright = outer_edges(boxes)
    doubled = boxes & bordered(safe_flat & outer_flat, u64(0))
    return safe_flat, safe_upright & ~(sides_of(doubled)[1] & outer_upright)


@inline
def is_grounded(chain: U64, boxes: U64, flat: U64, upright: U64) -> bool:
    """Whether a chain runs off the board."""
    flat_sides, upright_sides = sides_of(chain)
    outer_flat, outer_upright = outer_edges(boxes)
    return flat & flat_sides & outer_flat | upright & upright_sides & outer_upright != 0
