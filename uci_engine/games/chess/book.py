"""Opening moves from a Polyglot book."""

import random
from collections.abc import Callable, Mapping
from os.path import expanduser
from pathlib import Path
from typing import Any

import chess.polyglot

from movegen.games.chess.rules import to_python_chess
from search.report import Info
from uci_engine.engine.oracles import Query

BUILT_IN_BOOK = Path(__file__).with_name("book.bin")

_SAMPLED_ENTRIES = 64


def open_book(path: Path) -> chess.polyglot.MemoryMappedReader:
    """A book of any size, which is mapped and not read. Raises `OSError`."""
    if not path.is_file():
        raise OSError("there is no such file")
    if path.stat().st_size % chess.polyglot.ENTRY_STRUCT.size:
        raise OSError("it is cut short, or is not a Polyglot book")
    reader = chess.polyglot.open_reader(path)
    # The format has no signature, but its entries are sorted by key.
    step = len(reader) // _SAMPLED_ENTRIES + 1
    keys = [reader[index].key for index in range(0, len(reader), step)]
    if not keys or keys != sorted(keys):
        reader.close()
        raise OSError("it is not a Polyglot book" if keys else "it is empty, or too large to map")
    return reader


class Book:
    """A book that cannot be read is reported once, and then has no moves."""

    def __init__(self, options: Mapping[str, Any], notice: Callable[[str], None]) -> None:
        self._notice, self._is_on = notice, options["OwnBook"]
        self._path: Path | None = BUILT_IN_BOOK
        if options["BookFile"]:
            self._path = Path(expanduser(options["BookFile"]))
            self._entries(chess.Board())

    def consult(self, query: Query) -> Info | None:
        """One of the book's moves, by chance in proportion to their weights."""
        if not (self._is_on and query.wants_one_move) or query.is_analysis:
            return None
        position, allowed = query.position, query.codes
        weights = {
            code: entry.weight
            for entry in self._entries(to_python_chess(position.state))
            if (code := position.parse_move(entry.move.uci())) in allowed
        }
        if not weights:
            return None
        chance = random.Random(f"{query.settings.seed} {position.state.key}")
        move = position.move_text(chance.choices(list(weights), list(weights.values()))[0])
        score = query.knowledge.score(position)
        return Info(score=score, pv=(move,), depth=1, seconds=query.control.elapsed)

    def _entries(self, board: chess.Board) -> list[chess.polyglot.Entry]:
        if self._path is None:
            return []
        try:
            # Mapping the file afresh costs microseconds, and survives its being replaced.
            with open_book(self._path) as reader:
                return list(reader.find_all(board))
        except (OSError, ValueError, IndexError) as error:
            self._notice(f"playing on without the book {self._path}: {error}")
            self._path = None
            return []
