"""Opening moves from a Polyglot book."""

import random
from collections.abc import Callable, Mapping
from os.path import expanduser
from pathlib import Path
from typing import Any

from movegen.position import Position
from search.report import Info
from uci_engine.engine.oracles import Query
from uci_engine.games.chess.polyglot import open_book, random_numbers

BUILT_IN_BOOK = Path(__file__).with_name("book.bin")


class Book:
    """A book that cannot be read is reported once, and then has no moves."""

    def __init__(self, options: Mapping[str, Any], notice: Callable[[str], None]) -> None:
        self._notice, self._is_on = notice, options["OwnBook"]
        self._path: Path | None = BUILT_IN_BOOK
        if self._is_on:
            random_numbers()  # Now, so that no timed move waits for them.
        if options["BookFile"]:
            self._path = Path(expanduser(options["BookFile"]))
            self._weights(None)

    def consult(self, query: Query) -> Info | None:
        """One of the book's moves, by chance in proportion to their weights."""
        if not (self._is_on and query.wants_one_move) or query.is_analysis:
            return None
        position, allowed = query.position, query.codes
        weights = {code: it for code, it in self._weights(position).items() if code in allowed}
        if not weights:
            return None
        chance = random.Random(f"{query.settings.seed} {position.state.key}")
        move = position.move_text(chance.choices(list(weights), list(weights.values()))[0])
        score = query.knowledge.score(position)
        return Info(score=score, pv=(move,), depth=1, seconds=query.control.elapsed)

    def _weights(self, position: Position | None) -> dict[int, int]:
        """With no position the book is only checked, which needs no compiled code."""
        if self._path is None:
            return {}
        try:
            # Mapping the file afresh costs microseconds, and survives its being replaced.
            with open_book(self._path) as book:
                return book.weights(position) if position else {}
        except (OSError, ValueError) as error:
            self._notice(f"playing on without the book {self._path}: {error}")
            self._path = None
            return {}
