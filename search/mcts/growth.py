"""One simulation: descend, expand, judge the leaf, and carry its value and any proof back up."""

import math

from eval.knowledge import MAX_EVALUATION, evaluate, list_moves
from movegen.contract import MAX_MOVES, Header, RulesTable, legal_moves, play
from movegen.jit import Longs, address_of, inline, kernel, routine
from movegen.jit.intrinsics import clear_bytes
from search.mcts.leaves import final_result, quiet_score, random_below, rollout
from search.mcts.tree import (
    MAX_HEIGHT,
    MINIMAX_SHARE,
    Node,
    Tree,
    knowledge_of,
    list_at,
    node_at,
    position_at,
    sign,
    value_of,
)

_UCT_EXPLORATION = 1.2
_GUIDED_EXPLORATION = 0.8
_PRIOR_TEMPERATURE = 90.0
"""A move that looks this much worse than another is e times less likely to be tried."""
_UNIFORM_PRIOR = 0.2
"""The share of the priors that is spread evenly, so that sacrifices get their turn."""
_OWED_VISITS = 2.0
"""However bad a move looks, it is owed sqrt(this * prior * its parent's visits) visits."""

_BATCH_WORK = 8000
"""About a millisecond. Counting simulations would not do: one may cost a thousand times another."""

_NODE_BYTES = Node.dtype.itemsize
_LONGER_THAN_ANY_PROOF = 1 << 14


@kernel
def plant(tree: Tree, moves: Longs, count: int, lines: int) -> None:
    """Begin a tree at the first position, with these moves.

    With none given, it takes those that the game thinks worth searching, if there are enough for
    `lines`, and otherwise all.
    """
    root, position = node_at(tree, 0), position_at(tree, 0)
    clear_bytes(tree.nodes, _NODE_BYTES)
    tree.used = 1
    tree.keys[tree.remembered] = position.key
    for index in range(count):
        _add_node(tree, moves[index])
    if count == 0:
        _add_moves(tree, position)
        if tree.used - 1 < lines:
            tree.used = 1
            _add_listed(tree, legal_moves(RulesTable(tree.rules), position, list_at(tree, 0)))
    _adopt(tree, root, 0, 1)
    _update(tree, root, tree.wins_wanted)


@kernel
def simulate(tree: Tree, count: int) -> bool:
    """Run up to `count` simulations, but only a batch's worth. False if the tree is full."""
    root, tree.work = node_at(tree, 0), 0
    for _ in range(count):
        if root.proved or tree.work >= _BATCH_WORK:
            break
        if tree.used + MAX_MOVES > tree.capacity:
            return False
        height = _descend(tree)
        leaf = node_at(tree, tree.path[height])
        if leaf.proved or tree.guided:
            _back_up(tree, height, leaf.estimate)
        else:
            _back_up(tree, height, rollout(tree, position_at(tree, height)))
        tree.simulations += 1
        tree.seldepth = max(tree.seldepth, height)
    return True


@kernel
def random_result(tree: Tree) -> int:
    """Player 1's result in one random game from the first position."""
    return rollout(tree, position_at(tree, 0))


@inline
def _descend(tree: Tree) -> int:
    """Fill `path` down to the node to be judged, expanding at most one. Returns its height."""
    node, height = node_at(tree, 0), 0
    while not node.proved and height < MAX_HEIGHT:
        if node.children == 0:
            # A rollout's leaf earns children only by being chosen again, which saves most memory.
            if node.visits or tree.guided:
                _expand(tree, node, height)
            if tree.guided or node.proved or node.children == 0:
                break
        index = _select_guided(tree, node) if tree.guided else _select_uct(tree, node)
        tree.work += node.children >> 3
        node = node_at(tree, index)
        tree.path[height + 1] = index
        _step(tree, height, node.move)
        height += 1
    return height


@inline
def _step(tree: Tree, height: int, move: int) -> Header:
    child = position_at(tree, height + 1)
    play(RulesTable(tree.rules), position_at(tree, height), child, move)
    tree.keys[tree.remembered + height + 1] = child.key
    tree.work += 1
    return child


@inline
def _select_uct(tree: Tree, node: Node) -> int:
    """Like `_select_guided`, it passes over decided games: an unproved node has other children."""
    reach = _UCT_EXPLORATION * math.sqrt(math.log(node.visits + 1.0))
    best, best_bound = 0, -2.0
    for index in range(node.first_child, node.first_child + node.children):
        child = node_at(tree, index)
        if child.result:
            continue
        if child.visits == 0:
            return index
        share = 1.0 / child.visits
        mean = 0.0 if child.proved else sign(node.mover) * child.total * share
        bound = mean + reach * math.sqrt(share)
        if bound > best_bound:
            best, best_bound = index, bound
    return best


@inline
def _select_guided(tree: Tree, node: Node) -> int:
    reach = _GUIDED_EXPLORATION * math.sqrt(node.visits + 1.0)
    best, best_bound = 0, -2.0
    for index in range(node.first_child, node.first_child + node.children):
        child = node_at(tree, index)
        if child.result:
            continue
        if (child.visits + 1) ** 2 < _OWED_VISITS * child.prior * node.visits and not child.proved:
            return index
        value = float(child.estimate)
        if child.visits and not child.proved:
            value += (1 - MINIMAX_SHARE) * (child.total / child.visits - value)
        bound = sign(node.mover) * value + reach * child.prior / (1 + child.visits)
        if bound > best_bound:
            best, best_bound = index, bound
    return best


@routine
def _expand(tree: Tree, node: Node, height: int) -> None:
    position, first = position_at(tree, height), tree.used
    _add_moves(tree, position)
    if tree.used == first:
        _prove(tree, node, final_result(tree, position), 0)
    else:
        _adopt(tree, node, height, first)
        _update(tree, node, 1)


@routine
def _add_moves(tree: Tree, position: Header) -> None:
    knowledge, moves = knowledge_of(tree), list_at(tree, 0)
    if knowledge.quiet_moves:
        _add_listed(tree, list_moves(knowledge.noisy_moves, position, moves))
        _add_listed(tree, list_moves(knowledge.quiet_moves, position, moves))
    else:
        _add_listed(tree, legal_moves(RulesTable(tree.rules), position, moves))


@inline
def _add_listed(tree: Tree, count: int) -> None:
    """In a random order, since the first to be listed is tried first and wins every tie."""
    moves = list_at(tree, 0).moves
    for left in range(count, 0, -1):
        index = random_below(tree, left)
        _add_node(tree, moves[index])
        moves[index] = moves[left - 1]


@inline
def _add_node(tree: Tree, move: int) -> None:
    node = node_at(tree, tree.used)
    clear_bytes(address_of(node), _NODE_BYTES)
    node.move = move
    tree.used += 1


@routine
def _adopt(tree: Tree, node: Node, height: int, first: int) -> None:
    """Make the nodes from `first` on into children, and take a first look at each."""
    position = position_at(tree, height)
    node.first_child, node.children, node.mover = first, tree.used - first, position.mover
    if tree.guided:
        # An evaluation that is updated move by move starts afresh from here.
        evaluate(knowledge_of(tree), position, tree.workspace, 0)
    for index in range(first, tree.used):
        child = node_at(tree, index)
        following = _step(tree, height, child.move)
        drawn = following.drawn or height + 1 >= tree.horizon or _repeats(tree, height + 1)
        if following.over or ((drawn or following.threatened) and _is_stuck(tree, following)):
            _prove(tree, child, final_result(tree, following), 0)
        elif drawn:
            _prove(tree, child, 0, 0)
        if tree.guided:
            score = MAX_EVALUATION * child.result if child.proved else quiet_score(tree, following)
            child.prior = sign(node.mover) * score
            if not child.proved:
                child.estimate = value_of(tree, score)
    if tree.guided:
        _scores_to_priors(tree, node)


@inline
def _is_stuck(tree: Tree, position: Header) -> bool:
    return legal_moves(RulesTable(tree.rules), position, list_at(tree, 0)) == 0


@inline
def _repeats(tree: Tree, height: int) -> bool:
    """For the third time, or the second since the root: who can repeat once can do so again."""
    here, seen = tree.remembered + height, 0
    for index in range(max(0, here - position_at(tree, height).reversible_plies), here):
        if tree.keys[index] == tree.keys[here]:
            seen += 2 if index > tree.remembered else 1
    return seen >= 2


@inline
def _scores_to_priors(tree: Tree, node: Node) -> None:
    first, end = node.first_child, node.first_child + node.children
    best, total = -float(MAX_EVALUATION), 0.0
    for index in range(first, end):
        best = max(best, node_at(tree, index).prior)
    for index in range(first, end):
        child = node_at(tree, index)
        child.prior = math.exp((child.prior - best) / _PRIOR_TEMPERATURE)
        total += child.prior
    for index in range(first, end):
        child = node_at(tree, index)
        child.prior = (1 - _UNIFORM_PRIOR) * child.prior / total + _UNIFORM_PRIOR / node.children


@inline
def _back_up(tree: Tree, height: int, value: float) -> None:
    child_proved = False
    for level in range(height, -1, -1):
        node = node_at(tree, tree.path[level])
        node.visits += 1
        node.total += value
        if level < height and (child_proved or tree.guided):
            _update(tree, node, 1 if level else tree.wins_wanted)
        child_proved = node.proved != 0


@routine
def _update(tree: Tree, node: Node, wins_wanted: int) -> None:
    """Take the best of the children's estimates, and prove the node if they decide it."""
    side = sign(node.mover)
    estimate, unproved, wins, draws = -1.0, 0, 0, 0
    fastest_win, longest_loss = _LONGER_THAN_ANY_PROOF, 0
    for index in range(node.first_child, node.first_child + node.children):
        child = node_at(tree, index)
        estimate = max(estimate, side * child.estimate)
        if not child.proved:
            unproved += 1
        elif child.result == side:
            wins += 1
            fastest_win = min(fastest_win, child.plies)
        elif child.result:
            longest_loss = max(longest_loss, child.plies)
        else:
            draws += 1
    if unproved and wins < wins_wanted:
        node.estimate = side * estimate
    elif wins:
        _prove(tree, node, side, fastest_win + 1)
    elif draws:
        _prove(tree, node, 0, 0)
    else:
        _prove(tree, node, -side, longest_loss + 1)


@inline
def _prove(tree: Tree, node: Node, result: int, plies: int) -> None:
    node.proved, node.result, node.plies = 1, result or tree.draw_result, plies
    node.estimate = node.result if node.result else value_of(tree, 0)
