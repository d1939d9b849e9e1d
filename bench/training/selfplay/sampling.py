"""Examples from games of self-play, which are played over. The terms are learned on the way."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from bench.training.examples import NO_RESULT, Example, new_examples
from bench.training.heads import expectation
from bench.training.model import Model
from bench.training.selfplay.games import NO_TARGET, Games
from bench.training.selfplay.play import LONGEST_GAME, Chance, random_below
from bench.training.trainer import Trainer
from eval.nnue.learned import Describer, describe, score_before_layers, start_describer
from movegen.contract import Header, RulesTable, play
from movegen.jit import (
    Array,
    Floats,
    Ints,
    Longs,
    Record,
    Shorts,
    address_of,
    aligned_zeros,
    inline,
    kernel,
)

_BATCH, _THINNING, _WARM_UP_STEPS = 8000, 2, 20
_TAKEN_ONE_IN = 4
"""Positions of one game say much the same."""
_TERMS_ONE_IN = 6
"""They need fewer passes than the layers do, and each costs a hundred misses of the cache."""
_STEPS_PER_ROUNDING = 25
"""Of the terms, which are many and change slowly."""
_TERM_RATE = 0.06
"""A term that has been seen n times moves by about this over the root of n, of an error."""
_PRIOR_VISITS = 100
_MOST_VISITS = 30_000
"""The targets go on changing, so a common term must not settle for good."""


class _Sampling(Record):
    """Whole numbers that are not counts are addresses."""

    games: int
    starts: int
    moves: int
    targets: int
    positions: int
    """The start, and two to play in."""
    symmetry_count: int
    symmetries: int
    """Rows of `feature_count` features, and then whether the players swap."""
    feature_count: int
    slot_count: int
    players: int
    example_bytes: int
    terms: int
    twins: int
    term_rate: float
    chance: Chance
    rules: RulesTable
    describer: Describer


class Sampler:
    """One thread's. `terms` are the model's, rounded."""

    def __init__(self, model: Model, games: Games, terms: Array) -> None:
        self._record = record = _Sampling.new()
        features, rules = model.features, model.features.rules
        images = [(np.arange(features.count), False), *features.symmetries()]
        symmetries = np.array([np.append(*image) for image in images], np.int16)
        starts = np.append(0, np.cumsum(games.lengths, dtype=np.int64))
        positions, data = aligned_zeros(3, rules.state.dtype), features.data()
        rules.state(address_of(positions)).assign(rules.start())
        self._arrays = {
            **{"starts": starts, "moves": games.moves, "targets": games.targets},
            **{"positions": positions, "symmetries": symmetries},
            **{"terms": model.terms, "twins": model.twins},
        }
        for name, array in self._arrays.items():
            setattr(record, name, address_of(array))
        start_describer(record.describer, features, data, terms)
        record.rules.assign(rules.table)
        record.games, record.symmetry_count = len(games.lengths), len(images)
        record.feature_count, record.players = features.count, features.players
        self._kept, self._positions = (data, terms), games.positions
        record.slot_count = features.padded_slots

    def every(self) -> Array:
        return self._fill(self._record.games, self._positions, False)

    def draw(self, count: int, seed: int, term_rate: float) -> Array:
        """About so many, from games chosen at random."""
        self._record.chance.state, self._record.term_rate = seed, term_rate
        games = math.ceil(count * _TAKEN_ONE_IN * self._record.games / self._positions)
        return self._fill(games, 2 * count + LONGEST_GAME, True)

    def _fill(self, games: int, room: int, is_drawn: bool) -> Array:
        examples = new_examples(room, self._record.slot_count)
        self._record.example_bytes = examples.shape[1]
        return examples[: _sample(self._record, games, is_drawn, address_of(examples), room)]


def fit(
    model: Model,
    games: Games,
    held_out: Games,
    count: int,
    rate: float,
    seed: int,
    threads: int,
    on_step: Callable[[float], None],
) -> tuple[float, float]:
    """Learn `count` examples, while the rate falls to 0. Returns the error over the last steps,
    and that of the games held out."""

    def draw(luck: int, share: float, thread: int) -> Array:
        size = math.ceil(_BATCH / threads)
        return samplers[thread].draw(size, luck + (thread << 40), _TERM_RATE * share)

    trainer, terms = Trainer(model, threads, thinning=_THINNING), model.rounded_terms()
    samplers = [Sampler(model, games, terms) for _ in range(threads)]
    steps, losses = math.ceil(count / _BATCH), list[float]()
    for step, luck in enumerate(np.random.default_rng(seed).integers(1 << 62, size=steps)):
        share = min((step + 1) / min(_WARM_UP_STEPS, steps), 1 - step / steps)
        losses.append(trainer.learn(partial(draw, int(luck), share), rate * share)[0])
        if (steps - 1 - step) % _STEPS_PER_ROUNDING == 0:
            terms[:] = model.rounded_terms()
        on_step((step + 1) / steps)
    loss = float(np.mean(losses[-1 - steps // 10 :]))
    return loss, trainer.loss(Sampler(model, held_out, terms).every())


@inline
def _term_weights(record: _Sampling, table: int) -> Floats:
    return Floats(record.terms + 8 * table * record.describer.stage_bytes)


@inline
def _learn_terms(record: _Sampling, target: int) -> None:
    """The terms learn the score as if there were no layers. So they make a quick evaluation on
    their own, and the layers learn what they miss."""
    sight, score = record.describer.sight, float(record.describer.sight.base)
    common, own = _term_weights(record, 0), _term_weights(record, 1 + sight.stage)
    for index in range(record.describer.term_count):
        sight.terms[index] = 2 * Ints(record.twins)[sight.terms[index]]
    for index in range(record.describer.term_count):
        score += common[sight.terms[index]] + own[sight.terms[index]]
    doubt = expectation((score + target) / 2)
    step = np.float32(record.term_rate * (target - score) * 4 * doubt * (1 - doubt))
    for weights in (common, own):
        for index in range(record.describer.term_count):
            place = sight.terms[index]
            visits = weights[place + 1]
            weights[place] += step / math.sqrt(visits + np.float32(_PRIOR_VISITS))
            weights[place + 1] = min(visits + np.float32(1), np.float32(_MOST_VISITS))


@inline
def _write(record: _Sampling, example: Example, mover: int, symmetry: int) -> None:
    sight = record.describer.sight
    image = Shorts(record.symmetries + 2 * (record.feature_count + 1) * symmetry)
    for slot in range(record.slot_count):
        example.slots[slot] = image[sight.slots[slot]]
    for player in range(2):
        example.views[player], example.anchors[player] = sight.views[player], sight.anchors[player]
    example.base, example.result = score_before_layers(record.describer), NO_RESULT
    example.mover = mover = mover ^ image[record.feature_count]
    example.head = sight.stage if record.players == 2 else 2 * sight.stage + mover
    example.sign = 1 if record.players == 2 else 1 - 2 * mover


@kernel
def _sample(record: _Sampling, games: int, is_drawn: bool, examples: int, room: int) -> int:
    """Returns how many examples it has written. Those of one game share a symmetry, so that each
    differs little from the last."""
    count, chance, describer = 0, record.chance, record.describer
    for number in range(games):
        game = random_below(chance, record.games) if is_drawn else number
        position, symmetry = Header(record.positions), random_below(chance, record.symmetry_count)
        for ply in range(Longs(record.starts)[game], Longs(record.starts)[game + 1]):
            target = Shorts(record.targets)[ply]
            is_taken = target != NO_TARGET and not (
                is_drawn and random_below(chance, _TAKEN_ONE_IN)
            )
            if is_taken and count < room and describe(describer, position):
                example = Example(examples + count * record.example_bytes)
                _write(record, example, position.mover, symmetry)
                example.score = target
                count += 1
                if is_drawn and describer.term_count and count % _TERMS_ONE_IN == 0:
                    _learn_terms(record, target)
            child = Header(record.positions + (1 + (ply & 1)) * record.rules.position_bytes)
            play(record.rules, position, child, Ints(record.moves)[ply] & 0xFFFFFFFF)
            position = child
    return count
