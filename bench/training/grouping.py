"""Putting a network's products in the order in which it runs fastest. No score changes.

The engine skips each group of products that are all 0, so those that are active together should
share a group.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bench.training.samples import SAMPLE_BYTES, Sample, scored_samples
from bench.training.selfplay import play_games
from eval.games.chess.features import Views, bring, slot_of, start_views, view_of
from eval.games.chess.knowledge import ChessKnowledge
from eval.games.chess.network import Network
from eval.nnue.heads import GROUP, VALUE_SCALE, multiply_halves
from movegen.games.chess.rules import Chess
from movegen.jit import Array, Bytes, address_of, kernel

_GAMES, _DEPTH = 200, 2
_SHARING_WORTH = 3


def regrouped(network: Network) -> Network:
    order = np.fromiter(_order(activity(network)), int)
    both = np.concatenate([order, order + network.width])
    return Network(
        network.king_buckets,
        np.ascontiguousarray(network.input_weights[:, both]),
        network.hidden_biases[both],
        replace(network.heads, first_weights=network.heads.first_weights[:, both]),
    )


def activity(network: Network) -> Array:
    """By position of some games, and by product: whether it is above 0 for the mover."""
    samples = scored_samples(play_games(ChessKnowledge(Chess()), _GAMES, _DEPTH, seed=0))
    views, products = Views.new(), np.zeros((len(samples), network.width), np.uint8)
    start_views(views, network.king_buckets, network.input_weights, network.hidden_biases)
    _multiply(views, address_of(samples), len(samples), address_of(products))
    return products > 0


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


@kernel
def _multiply(views: Views, samples: int, count: int, products: int) -> None:
    length = views.rows.length
    for index in range(count):
        sample = Sample(samples + index * SAMPLE_BYTES)
        view = view_of(
            Bytes(address_of(views.king_buckets)), sample.kings[sample.mover], sample.mover
        )
        seen = views.latest[slot_of(view)]
        bring(views.rows, seen, seen, address_of(sample.squares), view)
        place = products + index * (length >> 1)
        multiply_halves(place, address_of(seen.sums), length, VALUE_SCALE, VALUE_SCALE // 2)
