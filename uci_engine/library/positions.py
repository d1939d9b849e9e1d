"""Finding the games that reach a position, or that come to have some material."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from movegen.jit import Array, Kernel, address_of, aligned_zeros
from movegen.position import Position
from movegen.rules import Rules
from uci_engine.formats.notation import notation_of
from uci_engine.formats.packed import as_array
from uci_engine.library.catalog import Catalog
from uci_engine.library.indexing import BUCKET_BITS, bucket_of
from uci_engine.library.lookup import (
    MOST_EXAMPLES,
    TALLIES,
    Question,
    Searched,
    Tally,
    find_position,
    replay_all,
)
from uci_engine.library.parallel import in_order
from uci_engine.library.shelf import Shelf
from uci_engine.library.volumes import FIRST_STRIPE, Volume

_VOLUMES_AT_ONCE = 32


class Inquiry:
    """A `Question`, with the memory that it points to. `sides` is as in `Chosen`."""

    def __init__(self, rules: Rules[Any], sides: Array, reached: Array | None = None) -> None:
        self.reached = np.zeros(len(sides), np.uint8) if reached is None else reached
        self._sides, self._stack = sides, aligned_zeros(2, rules.state.dtype)
        self._table = rules.table
        question = self.question = Question.new()
        question.rules, question.stack = address_of(self._table), address_of(self._stack)
        question.allowed, question.reached = address_of(sides), address_of(self.reached)
        question.known_plies = -1


class Visits(NamedTuple):
    """What the games that reach a position did there."""

    reached: Array
    """A byte for each game."""
    tallies: Array
    """A code may have several."""
    examples: Array
    """The places of the games of most merit, the best first."""


def visits(
    shelf: Shelf, catalog: Catalog, sides: Array, position: Position, *, by_rating: bool = False
) -> Visits:
    """This thread reads the index, a few volumes at a time, while others replay the games."""
    spans, reached = list(catalog.spans(sides)), np.zeros(catalog.size, np.uint8)
    homes = [divmod(bucket_of(position.state, is_late), 1 << BUCKET_BITS) for is_late in range(2)]

    def read(first: int) -> tuple[Array, list[Array]]:
        share = spans[first : first + _VOLUMES_AT_ONCE]
        layouts, stripes = layouts_of(share), []
        for is_late, (stripe, _) in enumerate(homes):
            parts = shelf.parts([volume for volume, _ in share], FIRST_STRIPE + stripe)
            stripes.append(as_array(b"".join(parts)))
            ends = address_of(stripes[-1]) + np.cumsum([0, *map(len, parts)])
            layouts["stripes"][:, is_late], layouts["stripe_ends"][:, is_late] = ends[:-1], ends[1:]
        return layouts, stripes

    def replay(share: tuple[Array, list[Array]]) -> tuple[Array, Array, Array]:
        inquiry, tallies = Inquiry(position.rules, sides, reached), np.zeros(TALLIES, Tally.dtype)
        question, (layouts, _) = inquiry.question, share
        question.tallies, question.prefers_rating = address_of(tallies), by_rating
        question.buckets, question.mover = [bucket for _, bucket in homes], position.mover
        question.wanted.view(np.uint64)[:] = position.state.key
        find_position(question, address_of(layouts), len(layouts))
        return tallies[tallies["is_used"]], question.examples.copy(), question.merits.copy()

    shares = map(read, range(0, len(spans) or 1, _VOLUMES_AT_ONCE))
    found = in_order(replay, shares) if len(spans) > _VOLUMES_AT_ONCE else map(replay, shares)
    tallies, examples, merits = zip(*found, strict=True)
    places, worth = np.concatenate(examples), np.concatenate(merits)
    best = np.lexsort((places, worth))[::-1][: min(MOST_EXAMPLES, np.count_nonzero(worth))]
    return Visits(reached, np.concatenate(tallies, dtype=Tally.dtype), places[best])


def layouts_of(spans: list[tuple[Volume, slice]]) -> Array:
    rows = [(*volume.replayed, span.start, (0, 0), (0, 0)) for volume, span in spans]
    return np.array(rows, Searched.dtype)


def with_material(
    catalog: Catalog, sides: Array, spec: str, measure: Kernel, wanted: tuple[int, int]
) -> Array:
    """No index helps here, so every game is replayed."""
    reached = np.zeros(catalog.size, np.uint8)
    new_inquiry = partial(Inquiry, notation_of(spec, files=False).rules, sides, reached)

    def replay(layout: Array) -> None:
        inquiry = new_inquiry()
        inquiry.question.measure, inquiry.question.wanted = measure.address, wanted
        replay_all(inquiry.question, address_of(layout))

    for _ in in_order(replay, (layouts_of([span]) for span in catalog.spans(sides))):
        pass
    return reached
