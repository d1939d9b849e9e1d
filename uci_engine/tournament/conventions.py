"""What a match needs to know of a game beyond its rules."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from movegen.errors import InputError
from uci_engine.catalogue.manifest import resolve
from uci_engine.catalogue.registry import manifest_of
from uci_engine.formats.board import Board
from uci_engine.formats.notation import Notation, notation_of
from uci_engine.formats.record import Outcome
from uci_engine.tournament.records import Opening


class Conventions:
    """A game's manifest may name a subclass."""

    books: ClassVar[Mapping[str, Path]] = {}
    """The openings that come with the game, by name. The first is the default."""
    opens_at_random: ClassVar[bool] = False
    """Whether random moves are the default instead."""

    def __init__(self, notation: Notation) -> None:
        self.notation = notation

    def arbiter(self, start: str | None) -> Board:
        """The board by which the referee judges a game."""
        return self.notation.board(start)

    def shuffled_starts(self) -> list[Opening]:
        """Every start, if the notation `is_shuffled`."""
        return []

    def binary_book(self, path: Path, plies: int) -> list[Opening] | None:
        """None unless `path` is a book in a format of this game's own."""
        return None

    def check_start(self, board: Board) -> None:
        """Raise `InputError` at a position that other engines need not be able to play."""

    def plain_starts(self, lines: bytes) -> list[str]:
        """For each ended line of a large file, its position's full text if it is plainly one that a
        game can start from; or else nothing, and it is then read in the usual way."""
        return [""] * lines.count(b"\n")

    def check_tablebases(self, folders: str) -> None:
        raise InputError(f"Syzygy tables are for chess, not for {self.notation.rules.name}")

    def look_up(self, board: Board, folders: str) -> Outcome | None:
        """The result, if the tablebases in `folders` know it."""
        return None


def conventions_of(game: str) -> Conventions:
    kind: type[Conventions] = resolve(manifest_of(game).conventions or Conventions)
    return kind(notation_of(game))
