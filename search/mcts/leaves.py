"""The two ways to judge a leaf: play it out at random, or evaluate it once it is quiet."""

from eval.knowledge import MAX_EVALUATION, evaluate, list_moves
from movegen.contract import Header, MoveList, RulesTable, legal_moves, next_slot, outcome, play
from movegen.jit import address_of, inline, routine, u64
from movegen.jit.intrinsics import call, scramble
from search.mcts.tree import Tree, knowledge_of, list_at, sign

_LONGEST_ROLLOUT = 600
"""Plies. Rollouts ignore repetition, so one that lasts this long is called a draw."""
_QUIESCENCE_NODES = 100
"""For one leaf. Keeps a simulation short, and with it the wait for `stop`."""
_EVALUATION_WORK = 4
_RANDOM_STEP = u64(0x9E3779B97F4A7C15)


@inline
def random_below(tree: Tree, bound: int) -> int:
    tree.random += _RANDOM_STEP
    return (scramble(tree.random) >> 32) * u64(bound) >> 32


@inline
def final_result(tree: Tree, position: Header) -> int:
    """1, 0 or -1 for player 1, in a position with no moves."""
    return sign(position.mover) * max(-1, min(1, outcome(RulesTable(tree.rules), position)))


@routine
def rollout(tree: Tree, position: Header) -> int:
    """Player 1's result in a random game. It uses the two slots after `position`."""
    rules, moves = RulesTable(tree.rules), list_at(tree, 0)
    child = next_slot(rules, position)
    spare = next_slot(rules, child)
    for _ in range(_LONGEST_ROLLOUT):
        count = legal_moves(rules, position, moves)
        if count == 0:
            return final_result(tree, position)
        if position.drawn:
            break
        play(rules, position, child, moves.moves[random_below(tree, count)])
        position, child, spare = child, spare, child
        tree.work += 1
    return 0


@inline
def quiet_score(tree: Tree, position: Header) -> int:
    """Player 1's score in a child of the position that was last evaluated at height 0."""
    tree.quiescence_budget = _QUIESCENCE_NODES
    return sign(position.mover) * _quiesce(tree, position, 1, -MAX_EVALUATION, MAX_EVALUATION)


@routine
def _quiesce(tree: Tree, position: Header, height: int, alpha: int, beta: int) -> int:
    rules, knowledge = RulesTable(tree.rules), knowledge_of(tree)
    if position.over:
        return MAX_EVALUATION * sign(position.mover) * final_result(tree, position)
    best = evaluate(knowledge, position, tree.workspace, height)
    tree.quiescence_budget -= 1
    tree.work += _EVALUATION_WORK
    if height > tree.quiescence_plies or tree.quiescence_budget <= 0:
        return best
    moves = list_at(tree, height)
    if position.threatened:
        count = legal_moves(rules, position, moves)
        if count == 0:
            return MAX_EVALUATION * sign(position.mover) * final_result(tree, position)
        best = -MAX_EVALUATION
    elif best < beta:
        count = list_moves(knowledge.noisy_moves, position, moves)
    else:
        return best

    child = next_slot(rules, position)
    for index in range(count):
        if not position.threatened:
            _bring_forward_best(moves, index, count)
            if knowledge.exchange and not _is_sound(tree, position, moves.moves[index]):
                continue
        play(rules, position, child, moves.moves[index])
        alpha = max(alpha, best)
        if child.mover == position.mover:
            best = max(best, _quiesce(tree, child, height + 1, alpha, beta))
        else:
            best = max(best, -_quiesce(tree, child, height + 1, -beta, -alpha))
        if best >= beta:
            break
    return best


@inline
def _is_sound(tree: Tree, position: Header, move: int) -> bool:
    return call(knowledge_of(tree).exchange, address_of(position), move, 0) != 0


@inline
def _bring_forward_best(moves: MoveList, first: int, count: int) -> None:
    best = first
    for index in range(first + 1, count):
        if moves.scores[index] > moves.scores[best]:
            best = index
    moves.moves[first], moves.moves[best] = moves.moves[best], moves.moves[first]
    moves.scores[first], moves.scores[best] = moves.scores[best], moves.scores[first]
