"""Reading the best moves out of a tree."""

from collections.abc import Iterator

import numpy as np

from eval.knowledge import MAX_EVALUATION
from movegen.jit import Array
from movegen.position import Position
from search.mcts.tree import HALF_WON, MINIMAX_SHARE, Tree
from search.report import Info
from search.scores import MATE

_SUREST_ROLLOUTS = 0.9
"""However many random games are won, the score stays that of a large lead."""
_LONGEST_LINE = 32
_ROLLOUT_DOUBT = 3.0
_GUIDED_DOUBT = 1.0
"""Over the square root of a move's visits: how much of its value may be luck."""


def best_lines(tree: Tree, nodes: Array, position: Position, count: int) -> list[Info]:
    """The best few moves, each with its line and value."""
    side, lines = 1 - 2 * position.mover, []
    for node in nodes[_ranked(tree, nodes, nodes[0])[:count]]:
        pv = tuple(position.line(_line(tree, nodes, node)))
        if won := side * int(node["result"]):
            plies = int(node["plies"]) + 1
            lines.append(Info(score=won * (MATE - plies), mate=won * ((plies + 1) // 2), pv=pv))
        else:
            lines.append(Info(score=0 if node["proved"] else side * _score(tree, node), pv=pv))
    return lines


def children_of(nodes: Array, node: Array) -> Array:
    return nodes[node["first_child"] :][: node["children"]]


def _values(tree: Tree, nodes: Array) -> Array:
    means = nodes["total"] / np.maximum(nodes["visits"], 1)
    share = np.where(nodes["proved"] | (nodes["visits"] == 0), 1, MINIMAX_SHARE * tree.guided)
    return means + share * (nodes["estimate"] - means)


def _score(tree: Tree, node: Array) -> int:
    """For player 1: the inverse of `value_of`."""
    surest = MAX_EVALUATION / (MAX_EVALUATION + HALF_WON) if tree.guided else _SUREST_ROLLOUTS
    value = max(-surest, min(surest, float(_values(tree, node))))
    score = round(tree.centre + HALF_WON * value / (1 - abs(value)))
    return max(-MAX_EVALUATION, min(MAX_EVALUATION, score))


def _ranked(tree: Tree, nodes: Array, parent: Array) -> Array:
    """The children's indices: fast wins, then by the value that their visits vouch for, and fast
    losses last."""
    children, side = children_of(nodes, parent), 1 - 2 * int(parent["mover"])
    results = side * children["result"]
    visits = np.where(children["proved"], children["visits"].max(), children["visits"])
    doubt = (_GUIDED_DOUBT if tree.guided else _ROLLOUT_DOUBT) / np.sqrt(visits + 1)
    assured = side * _values(tree, children) - doubt
    standing = np.where(results, -results * children["plies"], assured)
    return parent["first_child"] + np.lexsort((-standing, -results))


def _line(tree: Tree, nodes: Array, node: Array) -> Iterator[int]:
    for _ in range(_LONGEST_LINE):
        yield int(node["move"])
        if not node["children"]:
            return
        node = nodes[_ranked(tree, nodes, node)[0]]
