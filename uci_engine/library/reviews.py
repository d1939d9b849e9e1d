"""Reviewing a library's games. Their grades are stored with them, so none is worked out twice."""

import threading
from collections.abc import Callable, Generator, Mapping

import msgspec
import numpy as np

from movegen.errors import InputError
from uci_engine.coach.batch import Assignment, ReviewedGame, review_each
from uci_engine.coach.results import MoveReview
from uci_engine.coach.reviewer import DEFAULT_NODES
from uci_engine.formats.notation import notation_of
from uci_engine.formats.text import Skipped
from uci_engine.library.filters import EVERY_GAME, Filter, choose
from uci_engine.library.library import Library
from uci_engine.library.scoresheet import START, Scoresheet
from uci_engine.library.searching import ordered

_ORIGIN = "game"
"""In place of a file's name. A game's number takes the place of its line."""


class _Method(msgspec.Struct, frozen=True, omit_defaults=True):
    """As `Scoresheet.reviewed_with` has it."""

    nodes: int = DEFAULT_NODES
    options: dict[str, str] = {}

    def is_met_by(self, sheet: Scoresheet) -> bool:
        used = msgspec.json.decode(sheet.reviewed_with or "{}", type=_Method)
        return used.options == self.options and used.nodes >= self.nodes


class Season:
    """The games that fit a filter, the earliest first; but no analysis, and none in progress.

    Stored grades are used if they had the same `options` and at least as many `nodes`. Any others
    are replaced."""

    def __init__(
        self,
        library: Library,
        wanted: Filter = EVERY_GAME,
        nodes: int = DEFAULT_NODES,
        options: Mapping[str, str] | None = None,
    ) -> None:
        catalog, sides, _ = chosen = library.consult(lambda: choose(library, wanted))
        query = "SELECT id FROM games WHERE in_progress OR source = 'analysis'"
        is_over = ~np.isin(catalog.ids, [id for (id,) in library.database.rows(query)])
        chosen = chosen._replace(sides=sides * is_over)
        self._places, self._chosen = ordered(chosen, "date", descending=False), chosen
        self._library, self._has_player = library, bool(wanted.player)
        named = {name.lower(): value for name, value in sorted((options or {}).items())}
        self._method = _Method(nodes, named)
        self.specs = sorted({volume.game for volume, _ in catalog.spans(chosen.sides)})
        self.recalled = 0
        """How many of the games so far needed no search."""

    def __len__(self) -> int:
        return len(self._places)

    def review(
        self,
        *,
        puzzles: bool = False,
        threads: int | None = None,
        stop: threading.Event | None = None,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> Generator[ReviewedGame | Skipped, None, None]:
        """As `review_file`. Each game is stored before it is given, and its `line` is its id."""
        method, assignments = self._method, map(self._assign, self._places)
        for found in review_each(
            assignments, method.nodes, method.options, puzzles, threads, stop, on_progress
        ):
            if isinstance(found, ReviewedGame):
                self.recalled += not self._store(found.line, found.review.moves)
            yield found

    def _assign(self, place: int) -> Assignment | Skipped:
        id = int(self._chosen.catalog.ids[place])
        try:
            sheet = self._library.sheet(id)
            notation_of(sheet.game, files=False)
        except InputError as error:
            return Skipped(_ORIGIN, id, str(error))
        record, line = sheet.record(), sheet.onward(START)
        graded = [sheet.nodes[node].review for node in line] * self._method.is_met_by(sheet)
        side = (self._chosen.side_at(place) or 0) if self._has_player else None
        return Assignment(record, _ORIGIN, id, side, graded=graded)

    def _store(self, id: int, reviews: tuple[MoveReview, ...]) -> bool:
        """Whether any was new. The game may have been changed meanwhile, at a table."""
        library, method = self._library, self._method
        with library.transaction():
            sheet = library.sheet(id)
            line = [sheet.nodes[node] for node in sheet.onward(START)]
            is_same = [node.move for node in line] == [review.move for review in reviews]
            if not is_same or (method.is_met_by(sheet) and all(node.review for node in line)):
                return not is_same
            library.check_room()
            for node, review in zip(line, reviews, strict=True):
                node.review = review
            sheet.reviewed_with = msgspec.json.encode(method).decode() * (method != _Method())
            library.save(id, sheet, None, moved=False)
        return True
