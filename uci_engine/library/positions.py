"""Finding the games that reach a position, or that come to have some material."""

from functools import partial
from typing import Any

import numpy as np

from movegen.jit import Array, Kernel, address_of, aligned_zeros
from movegen.position import Position
from movegen.rules import Rules
from uci_engine.formats.notation import notation_of
from uci_engine.formats.packed import as_array
from uci_engine.library.catalog import Catalog
from uci_engine.library.indexing import BUCKET_BITS, bucket_of
from uci_engine.library.lookup import Question, Searched, find_position, replay_all
from uci_engine.library.parallel import in_order
from uci_engine.library.shelf import Shelf
from uci_engine.library.volumes import FIRST_STRIPE, Volume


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

    def find(self, shelf: Shelf, catalog: Catalog, position: Position) -> None:
        question, spans = self.question, list(catalog.spans(self._sides))
        volumes, layouts, stripes = [volume for volume, _ in spans], layouts_of(spans), []
        for is_late in range(2):
            stripe, bucket = divmod(bucket_of(position.state, is_late), 1 << BUCKET_BITS)
            parts = shelf.parts(volumes, FIRST_STRIPE + stripe)
            stripes.append(as_array(b"".join(parts)))
            ends = address_of(stripes[-1]) + np.cumsum([0, *map(len, parts)])
            layouts["stripes"][:, is_late], layouts["stripe_ends"][:, is_late] = ends[:-1], ends[1:]
            question.buckets[is_late] = bucket
        question.wanted.view(np.uint64)[:] = position.state.key
        question.mover = position.mover
        find_position(question, address_of(layouts), len(layouts))


def layouts_of(spans: list[tuple[Volume, slice]]) -> Array:
    rows = [(*volume.replayed, span.start, (0, 0), (0, 0)) for volume, span in spans]
    return np.array(rows, Searched.dtype)


def reaching(shelf: Shelf, catalog: Catalog, sides: Array, position: Position) -> Array:
    inquiry = Inquiry(position.rules, sides)
    inquiry.find(shelf, catalog, position)
    return inquiry.reached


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
