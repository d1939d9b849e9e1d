"""One thread's share of a batch: games are played over, and some of their positions are learned."""

import math
from typing import Annotated

import numpy as np

from bench.training.heads import (
    FirstGradient,
    HeadFloats,
    HeadPass,
    Reversed,
    add_at,
    add_first_weights_gradient,
    add_sums_gradient,
    back_through_small_layers,
    expectation,
    slope_of_loss,
)
from bench.training.learning.lessons import NO_TARGET
from eval.nnue.heads import HEAD_BYTES, OUTPUT_SCALE, Head, multiply_fine_halves, run_layers
from eval.nnue.learned import Eye, look, total_of_terms
from eval.nnue.network import FINE_BITS, UNIT, WIDEST
from eval.nnue.rows import Rows, apply_changes
from movegen.contract import Header, RulesTable, play
from movegen.jit import (
    U64,
    Array,
    Floats,
    Ints,
    Longs,
    Record,
    Shorts,
    address_of,
    i64,
    inline,
    kernel,
    routine,
    u64,
)
from movegen.jit.intrinsics import clear_bytes, scramble
from movegen.jit.layers import LANES, load_16_floats

_TAKEN_ONE_IN = 4
"""Positions of one game say much the same."""
_TERMS_ONE_IN = 6
"""They need fewer passes than the layers do, and each costs a hundred misses of the cache."""
_PRIOR_VISITS = 100
_MOST_VISITS = 30_000
"""The targets go on changing, so a common term must not settle for good."""
_REVERSED_BYTES = Reversed.dtype.itemsize


class Desk(Record):
    """Whole numbers that are not counts are addresses."""

    games: int
    starts: int
    moves: int
    targets: int
    start: int
    spare_positions: int
    symmetry_count: int
    symmetries: int
    """Rows of `feature_count` features, and then whether the players swap."""
    feature_count: int
    biases: int
    heads: int
    backwards: int
    row_gradient: int
    bias_gradient: int
    head_gradient: int
    head_bytes: int
    terms: int
    """Pairs of a weight and its visits: for all stages together, and then for each one."""
    rounded_terms: int
    term_count: int
    twins: int
    term_rate: float
    random_state: U64
    loss: float
    samples: int
    thinning: int
    """The head's first weights learn from one sample in this many."""
    rules: RulesTable
    eye: Eye
    rows: Rows
    top: HeadPass
    first: FirstGradient
    sums: Annotated[Array, np.int16, WIDEST]
    sums_gradient: Annotated[Array, np.float32, WIDEST]


@inline
def _random_below(desk: Desk, limit: int) -> int:
    desk.random_state += u64(0x9E3779B97F4A7C15)
    return i64((scramble(desk.random_state) >> u64(32)) * u64(limit) >> u64(32))


@inline
def _term_weights(desk: Desk, table: int) -> Floats:
    return Floats(desk.terms + 8 * table * desk.term_count)


@inline
def _learn_terms(desk: Desk, target: int) -> None:
    """The terms learn the score as if there were no layers. So they make a quick evaluation on
    their own, and the layers learn what they miss."""
    sight, score = desk.eye.sight, float(desk.eye.sight.base)
    common, own = _term_weights(desk, 0), _term_weights(desk, 1 + sight.stage)
    for index in range(desk.eye.term_count):
        sight.terms[index] = 2 * Ints(desk.twins)[sight.terms[index]]
    for index in range(desk.eye.term_count):
        score += common[sight.terms[index]] + own[sight.terms[index]]
    doubt = expectation((score + target) / 2)
    step = np.float32(desk.term_rate * (target - score) * 4 * doubt * (1 - doubt))
    for weights in (common, own):
        for index in range(desk.eye.term_count):
            place = sight.terms[index]
            visits = weights[place + 1]
            weights[place] += step / math.sqrt(visits + np.float32(_PRIOR_VISITS))
            weights[place + 1] = min(visits + np.float32(1), np.float32(_MOST_VISITS))


@routine
def _study(desk: Desk, position: Header, target: int, learn: bool) -> None:
    sight, rows, length = desk.eye.sight, desk.rows, desk.rows.length
    symmetry = _random_below(desk, desk.symmetry_count)
    image, count = Shorts(desk.symmetries + 2 * (desk.feature_count + 1) * symmetry), 0
    for slot in range(desk.eye.slot_count):
        rows.added[count] = image[sight.slots[slot]]
        count += sight.slots[slot] != 0
    rows.additions, sums = count, address_of(desk.sums)
    apply_changes(rows, desk.biases, sums)
    multiply_fine_halves(desk.top.values, sums, length, FINE_BITS)
    mover = position.mover ^ image[desk.feature_count]
    head, sign = 2 * sight.stage + mover, 1 - 2 * mover
    output = run_layers(Head(desk.heads + head * HEAD_BYTES), desk.top.values, length >> 1)

    terms = total_of_terms(sight, desk.eye.term_count, desk.rounded_terms, desk.term_count)
    score = sight.base + terms + sign * output * UNIT / OUTPUT_SCALE
    guess, wanted = expectation(score), expectation(target)
    desk.loss += (guess - wanted) * (guess - wanted)
    desk.samples += 1
    if learn and desk.eye.term_count and desk.samples % _TERMS_ONE_IN == 0:
        _learn_terms(desk, target)
    slope = sign * slope_of_loss(guess, wanted)
    if not learn or abs(slope) < 1e-12:
        return
    weights, on_sums = (
        Reversed(desk.backwards + head * _REVERSED_BYTES),
        address_of(desk.sums_gradient),
    )
    gradient = HeadFloats(desk.head_gradient + head * desk.head_bytes)
    back_through_small_layers(desk.top, weights, gradient, slope, desk.first)
    if desk.samples % desk.thinning == 0:
        products = address_of(desk.top.values.products)
        add_first_weights_gradient(desk.first, desk.thinning, products, length >> 1, gradient, 0)
    clear_bytes(on_sums, 4 * length)
    add_sums_gradient(desk.first, weights, 0, sums, on_sums, length, FINE_BITS)
    for place in range(0, 4 * length, 16 * LANES):
        at = on_sums + place
        a, b = load_16_floats(at), load_16_floats(at + 64)
        c, d = load_16_floats(at + 128), load_16_floats(at + 192)
        for index in range(-1, count):
            row = (
                desk.row_gradient + 4 * length * rows.added[index]
                if index >= 0
                else desk.bias_gradient
            )
            add_at(row + place, a)
            add_at(row + place + 64, b)
            add_at(row + place + 128, c)
            add_at(row + place + 192, d)


@kernel
def run_games(desk: Desk, games: int, learn: bool) -> None:
    """Add to `loss` and `samples`. To learn, games are drawn at random, and the gradient grows;
    otherwise the first so many are taken whole."""
    for number in range(games):
        game = _random_below(desk, desk.games) if learn else number
        position = Header(desk.start)
        for ply in range(Longs(desk.starts)[game], Longs(desk.starts)[game + 1]):
            target = Shorts(desk.targets)[ply]
            is_taken = target != NO_TARGET and not (learn and _random_below(desk, _TAKEN_ONE_IN))
            if is_taken and look(desk.eye, position):
                _study(desk, position, target, learn)
            child = Header(desk.spare_positions + (ply & 1) * desk.rules.position_bytes)
            play(desk.rules, position, child, Ints(desk.moves)[ply] & 0xFFFFFFFF)
            position = child


def games_for(samples: int, positions_per_game: float) -> int:
    return math.ceil(samples * _TAKEN_ONE_IN / positions_per_game)
