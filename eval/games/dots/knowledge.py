"""What dots and boxes players know: the fight for control, in the terms of `chains.py`."""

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
    next_capture,
    offer_value,
    open_side,
    remaining,
    safe_edges,
    sides_of,
    take_all,
    taken,
)
from eval.games.dots.control import is_simple, simple_ending
from eval.knowledge import Knowledge
from eval.margins import Margins
from movegen.contract import MoveList
from movegen.games.dots import (
    VERTICAL,
    Board,
    add_moves,
    by_open_sides,
    edge_of,
    move_to,
)
from movegen.jit import U64, inline, kernel, routine, u64
from movegen.jit.intrinsics import bit, popcount

BOX = 100
FORECAST_EDGES = 28
"""With this many safe edges the chains have no shape yet. Trust in them grows as the edges go."""

# Move ordering, on the scale of the history
SACRIFICE_ORDER = -9000
"""For each box that is given away, up to a long chain."""


@inline
def _cheapest(links: U64, flat: U64, upright: U64) -> tuple[U64, int]:
    """The chain or loop that is best given away, and the price of declining it; 0 if short."""
    joined, inner = inner_links(links, flat, upright)
    if links != joined:
        return first(links ^ joined), 0
    ends = joined ^ inner
    pair = first(ends & beyond(ends, flat, upright))
    if pair:
        return pair | beyond(pair, flat, upright) & ends, 0
    best, best_price, least = u64(0), 0, 64
    rest = links
    while rest:
        chain = chain_of(first(rest), links, flat, upright)
        price = CHAIN_PRICE if chain & ends else LOOP_PRICE
        profit = popcount(chain) - 2 * price
        if profit < least:
            best, best_price, least = chain, price, profit
        rest ^= chain
    return best, best_price


@routine
def _endgame(boxes: U64, flat: U64, upright: U64) -> int:
    """The net boxes for a player who has no safe edge, if the cheapest gift is always made until
    the ending is a simple one."""
    links = by_open_sides(boxes, flat, upright)[1]
    if is_simple(boxes, links, flat, upright):
        return simple_ending(boxes, links, flat, upright)
    before = remaining(boxes, flat, upright)
    chain, price = _cheapest(links, flat, upright)
    flat, upright = taken(chain, flat, upright)
    # A chain whose ends meet at one box takes that box with it, and the chain beyond.
    flat, upright = take_all(boxes, flat, upright)
    gift = before - remaining(boxes, flat, upright)
    return -gift - offer_value(price, _endgame(boxes, flat, upright))


@inline
def _forecast(boxes: U64, flat: U64, upright: U64) -> int:
    """The mover's share of the open boxes, if the safe edges are drawn in a fixed order."""
    safe_flat, safe_upright = safe_edges(boxes, flat, upright)
    doubt = popcount(safe_flat) + popcount(safe_upright)
    if doubt >= FORECAST_EDGES:
        return 0
    weight = BOX * (FORECAST_EDGES - doubt) ** 2 // FORECAST_EDGES**2
    while safe_flat | safe_upright:
        flat ^= first(safe_flat)
        upright ^= u64(0) if safe_flat else first(safe_upright)
        safe_flat, safe_upright = safe_edges(boxes, flat, upright)
        weight = -weight
    return weight * _endgame(boxes, flat, upright)


@kernel
def evaluate(board: Board) -> int:
    boxes = board.boxes
    flat, upright, price = harvest(boxes, board.horizontal, board.vertical)
    gift = remaining(boxes, board.horizontal, board.vertical) - remaining(boxes, flat, upright)
    return BOX * (board.lead + gift) + offer_value(BOX * price, _forecast(boxes, flat, upright))


@inline
def _captures(board: Board, moves: MoveList) -> int:
    flat, upright = board.horizontal, board.vertical
    box, price = next_capture(board.boxes, flat, upright)
    moves.moves[0] = move_to(board, open_side(box, flat, upright))
    moves.scores[0] = 0
    if not price:
        return 1
    second = beyond(box, flat, upright) & board.boxes
    flat, upright = taken(box, flat, upright)
    moves.moves[1] = move_to(board, open_side(second, flat, upright))
    moves.scores[1] = 0
    return 2


@kernel
def quiet_moves(board: Board, moves: MoveList) -> int:
    """A capture and perhaps its refusal; or else the safe edges and one way to open each chain."""
    if board.threatened:
        return _captures(board, moves)
    flat, upright = board.horizontal, board.vertical
    links = by_open_sides(board.boxes, flat, upright)[1]
    safe_flat, safe_upright = distinct_safe_edges(board.boxes, flat, upright)
    count = add_moves(board, safe_flat, 0, moves, 0)
    count = add_moves(board, safe_upright, VERTICAL, moves, count)
    for index in range(count):
        moves.scores[index] = 0

    rest = links
    while rest:
        box = first(rest)
        chain = chain_of(box, links, flat, upright)
        size = popcount(chain)
        if size == 2:
            # Opened in the middle, the two boxes cannot be handed back.
            other_flat, other_upright = sides_of(chain ^ box)
            edge = open_side(box, flat & other_flat, upright & other_upright)
        else:
            edge = open_side(box, flat, upright)
        moves.moves[count] = move_to(board, edge)
        moves.scores[count] = SACRIFICE_ORDER * min(size, LONG_CHAIN) - size
        rest ^= chain
        count += 1
    return count


@kernel
def is_legal(board: Board, move: int) -> bool:
    edge = edge_of(move)
    edges = board.vertical if edge & VERTICAL else board.horizontal
    return move == move_to(board, edge) and edges & bit(edge & VERTICAL - 1) != 0


class DotsKnowledge(Knowledge):
    evaluate = evaluate
    quiet_moves = quiet_moves
    is_legal = is_legal

    # The game is a fight over who must move, so there is no null move. The evaluation plays out
    # captures by itself, so there is no quiescence either.
    margins = Margins(
        aspiration_window=60,
        quiescence_plies=0,
        reverse_futility_depth=6,
        reverse_futility_margin=150,
        reduction_depth=3,
        threat_reduction=512,
    )
