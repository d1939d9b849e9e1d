"""Exact alpha-beta. It answers one kind of question: is this node worth at least so much?

Nothing is pruned on a guess. Estimates decide the order of moves and nothing else.
"""

from eval.hints.contract import ESTIMATE_UNIT, WIN, Hints, Node, settles
from movegen.contract import MAX_MOVES
from movegen.jit import Record, address_of, aligned_zeros, inline, kernel, routine
from movegen.jit.intrinsics import atomic_load, call, prefetch
from movegen.position import Position
from search.solver.table import BoundsTable, GrowingTable, bucket_of, fingerprint, recall, remember
from search.solver.watch import GaveUp, Meter, Watch

LONGEST_LINE = 1000
"""Plies."""

_STACK_NODES = 64 * MAX_MOVES
ABANDONED = 1 << 20
"""Returned in place of a bound: the search was stopped, or needs more room."""
_FIRST = (1 << 31) - 1
_TRIED = -_FIRST
_DEEPEST_ESTIMATE = 10
_ESTIMATE_WINDOW = 12 * ESTIMATE_UNIT
"""Moves that seem further than this from the target are not told apart."""


class Search(Record):
    table: BoundsTable
    meter: int
    expand: int
    estimate: int
    data: int
    node_bytes: int
    decay: int
    """1 if a win is worth less for each ply that it takes; 0 if the game keeps a score."""
    stored_size: int
    estimated_size: int
    size_per_ply: int
    stack_limit: int
    """The last address at which there is room for a node's children."""
    too_deep: int


@inline
def _for_parent(search: Search, child: Node, value: int) -> int:
    value = value if child.same_mover else -value
    return child.gain + value - search.decay * ((value > 0) - (value < 0))


@inline
def _for_child(search: Search, child: Node, target: int) -> int:
    """The child's target: to be reached if the same player moves again, and missed if not."""
    target += search.decay * ((target > 0) - (target < 0)) - child.gain
    return target if child.same_mover else 1 - target


@inline
def _at_least(search: Search, child: Node) -> int:
    return _for_parent(search, child, child.lower if child.same_mover else child.upper)


@inline
def _at_most(search: Search, child: Node) -> int:
    return _for_parent(search, child, child.upper if child.same_mover else child.lower)


@inline
def _take_next(search: Search, children: int, end: int) -> Node:
    """The untried child with the highest priority."""
    chosen, highest, address = children, _TRIED, children
    while address < end:
        priority = Node(address).priority
        chosen = address if priority > highest else chosen
        highest = max(highest, priority)
        address += search.node_bytes
    Node(chosen).priority = _TRIED
    return Node(chosen)


@kernel
def prove(search: Search, node: Node, target: int, children: int, height: int) -> int:
    """A lower bound of at least `target`, or an upper bound below it. `children` is free memory."""
    meter = Meter(search.meter)
    meter.nodes += 1
    node.target = target
    stored = node.size >= search.stored_size
    favourite = recall(search.table, node) if stored else 0
    if settles(node):
        return node.lower if node.lower >= target else node.upper
    if height >= LONGEST_LINE or children > search.stack_limit:
        search.too_deep = 1
        return ABANDONED
    if stored and (atomic_load(search.meter) or search.table.room < 0):
        return ABANDONED

    count = call(search.expand, address_of(node), children, search.data)
    if settles(node):
        return node.lower if node.lower >= target else node.upper
    nodes_before, end = meter.nodes, children + count * search.node_bytes

    # Bounds may settle a child without a search: the game's own first, and then the table's.
    best, untried = -WIN, 0
    for index in range(count):
        child = Node(children + index * search.node_bytes)
        if _at_least(search, child) >= target:
            return _at_least(search, child)
        if _at_most(search, child) < target:
            best = max(best, _at_most(search, child))
            child.priority = _TRIED
        else:
            untried += 1
            if child.size >= search.stored_size:
                prefetch(bucket_of(search.table, child.key, child.second_key))
    if stored and untried > 1:
        for index in range(count):
            child = Node(children + index * search.node_bytes)
            if child.priority != _TRIED and child.size >= search.stored_size:
                recall(search.table, child)
                if _at_least(search, child) >= target:
                    return _at_least(search, child)
                if favourite == fingerprint(child.key, child.second_key):
                    child.priority = _FIRST
        if search.estimate and node.size >= search.estimated_size:
            _order_by_estimates(search, node, children, end)

    for _ in range(untried):
        child = _take_next(search, children, end)
        value = prove(search, child, _for_child(search, child, target), end, height + 1)
        if value == ABANDONED:
            return ABANDONED
        best = max(best, _for_parent(search, child, value))
        if best >= target:
            favourite = fingerprint(child.key, child.second_key)
            break

    if best >= target:
        node.lower = best
    else:
        node.upper = best
    if stored:
        remember(search.table, node, favourite, meter.nodes - nodes_before + 1)
    return best


@routine
def _order_by_estimates(search: Search, node: Node, children: int, end: int) -> None:
    target = node.target * ESTIMATE_UNIT
    for address in range(children, end, search.node_bytes):
        child = Node(address)
        if _TRIED < child.priority < _FIRST:
            child.priority += weigh(search, child, node.size, target, end)


@kernel
def weigh(search: Search, child: Node, parent_size: int, target: int, free: int) -> int:
    """What a move seems to be worth, by a search whose depth suits the size of the problem."""
    depth = min((parent_size - search.estimated_size) // search.size_per_ply, _DEEPEST_ESTIMATE)
    low, high = target - _ESTIMATE_WINDOW, target + _ESTIMATE_WINDOW
    return _guess_move(search, child, depth, low, high, free)


@inline
def _guess_move(search: Search, child: Node, depth: int, alpha: int, beta: int, free: int) -> int:
    gain = child.gain * ESTIMATE_UNIT
    if child.same_mover:
        return gain + _guess(search, child, depth, alpha - gain, beta - gain, free)
    return gain - _guess(search, child, depth, gain - beta, gain - alpha, free)


@routine
def _guess(search: Search, node: Node, depth: int, alpha: int, beta: int, children: int) -> int:
    count = 0
    if depth > 0 and node.lower < node.upper and children <= search.stack_limit:
        if atomic_load(search.meter):
            return 0
        node.target = max(node.lower + 1, min(node.upper, beta // ESTIMATE_UNIT))
        count = call(search.expand, address_of(node), children, search.data)
    if count == 0:
        value = call(search.estimate, address_of(node), search.data, 0)
        return max(node.lower * ESTIMATE_UNIT, min(node.upper * ESTIMATE_UNIT, value))
    best, end = -WIN * ESTIMATE_UNIT, children + count * search.node_bytes
    for _ in range(count):
        child = _take_next(search, children, end)
        best = max(best, _guess_move(search, child, depth - 1, max(alpha, best), beta, end))
        if best >= beta:
            break
    return best


class Prover:
    """One game's search, with a table that lasts from question to question."""

    def __init__(self, hints: Hints, most_bytes: int) -> None:
        self._hints = hints
        self._data = hints.new_data()
        self.stack = aligned_zeros(_STACK_NODES * hints.node_bytes, "u1")
        self.search = search = Search.new()
        self._table = GrowingTable(search.table, most_bytes)
        search.expand = hints.expand.address
        search.estimate = hints.estimate.address if hints.estimate else 0
        search.data, search.node_bytes = self._data.address, hints.node_bytes
        search.decay = not hints.rules.scored
        search.stored_size, search.estimated_size = hints.stored_size, hints.estimated_size
        search.size_per_ply = hints.size_per_ply
        search.stack_limit = address_of(self.stack) + (_STACK_NODES - MAX_MOVES) * hints.node_bytes

    def enter(self, position: Position) -> Node:
        memory = aligned_zeros(self._hints.node_bytes, "u1")
        node = Node(address_of(memory), memory)
        enter = self._hints.enter
        enter(*(position.state, node, self._data)[: len(enter.parameters)])
        return node

    def weigh(self, node: Node, watch: Watch) -> int:
        """A guess at a node's value in `ESTIMATE_UNIT`ths, or 0 if the game makes none."""
        search = self.search
        if not search.estimate or node.size < search.estimated_size:
            return 0
        search.meter = watch.meter.address
        return int(guess_root(search, node, address_of(self.stack)))

    def ask(self, node: Node, target: int, watch: Watch) -> None:
        """Tighten a node's bounds until they show whether it is worth `target`."""
        search = self.search
        search.meter, search.too_deep = watch.meter.address, 0
        while (value := prove(search, node, target, address_of(self.stack), 0)) == ABANDONED:
            watch.check()
            if search.too_deep:
                raise GaveUp("A line of play was too long to follow.")
            self._table.grow(search.meter)
        setattr(node, "lower" if value >= target else "upper", value)


@kernel
def guess_root(search: Search, node: Node, free: int) -> int:
    depth = min((node.size + 1 - search.estimated_size) // search.size_per_ply, _DEEPEST_ESTIMATE)
    return _guess(search, node, depth, -WIN * ESTIMATE_UNIT, WIN * ESTIMATE_UNIT, free)
