"""Putting a network's products in the order in which it runs fastest. No score changes.

The engine skips each group of products that are all 0, so those that are active together should
share a group.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bench.training.chess.samples import FEATURES, examples_of, scored_samples
from bench.training.chess.selfplay import play_games
from bench.training.examples import field_of
from eval.games.chess.knowledge import ChessKnowledge
from eval.nnue.heads import GROUP, VALUE_SCALE, Heads
from eval.nnue.network import Network
from movegen.jit import Array

_GAMES, _DEPTH = 200, 2
_SHARING_WORTH = 3


def regrouped(network: Network) -> Network:
    if not isinstance(network.heads, Heads):
        return network
    order = np.fromiter(_order(activity(network)), int)
    both = np.concatenate([order, order + len(order)])
    heads = replace(network.heads, first_weights=network.heads.first_weights[:, both])
    rows = np.ascontiguousarray(network.rows[:, both])
    return replace(network, rows=rows, biases=network.biases[both], heads=heads)


def activity(network: Network) -> Array:
    """By position of some games, and by product: whether it is above 0 for the mover."""
    games = play_games(ChessKnowledge(FEATURES.rules), _GAMES, _DEPTH, seed=0)
    examples, active = examples_of(scored_samples(games)), []
    rows = network.rows.reshape(-1, FEATURES.inputs, len(network.biases))
    fields = (field_of(examples, name) for name in ("slots", "mover", "views", "anchors"))
    for slots, mover, views, anchors in zip(*fields, strict=True):
        inputs = FEATURES.view_table[views[mover], slots[slots > 0]]
        sums = network.biases + rows[network.buckets[anchors[mover]], inputs].sum(0, np.int16)
        low, high = sums.clip(0, VALUE_SCALE).reshape(2, -1)
        active.append(low * high >= VALUE_SCALE // 2)
    return np.array(active)


def _order(active: Array) -> Iterator[int]:
    """Each group begins with the busiest product left, and takes those that are most often active
    with it and least often without."""
    left = {index: np.packbits(column) for index, column in enumerate(active.T)}
    while left:
        group = np.zeros_like(next(iter(left.values())))
        for place in range(GROUP):
            rest = np.array(list(left.values()))
            shared, alone = _count(rest & group), _count(rest & ~group)
            chosen = list(left)[np.argmax(_SHARING_WORTH * shared - alone if place else alone)]
            group |= left.pop(chosen)
            yield chosen


def _count(bits: Array) -> Array:
    return np.bitwise_count(bits).sum(axis=1, dtype=int)
