"""Matches at chess: its books of openings, Polyglot, and adjudication by Syzygy tables."""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, cast

import chess
import chess.syzygy

from movegen.errors import FileError, InputError
from movegen.games.chess.rules import Chess
from movegen.position import Position
from uci_engine.formats.board import Board
from uci_engine.formats.notation import Notation
from uci_engine.formats.record import Outcome
from uci_engine.games.chess.arbiter import ArbiterBoard
from uci_engine.games.chess.epd import check_pawns
from uci_engine.games.chess.notation import ChessBoard
from uci_engine.games.chess.polyglot import open_book
from uci_engine.games.chess.starts import plain_starts
from uci_engine.tournament.conventions import Conventions
from uci_engine.tournament.records import Opening
from uci_engine.tournament.walks import opening_of, random_walks


class ChessConventions(Conventions):
    books: ClassVar[Mapping[str, Path]] = {
        name: Path(__file__).with_name(f"{name}-openings.txt.gz")
        for name in ("level", "unbalanced")
    }

    def arbiter(self, start: str | None) -> Board:
        return ArbiterBoard(self.notation, start)

    def shuffled_starts(self) -> list[Opening]:
        return shuffled_openings(self.notation)

    def binary_book(self, path: Path, plies: int) -> list[Opening] | None:
        """Random walks through a Polyglot book, which may hold far too many lines to list."""
        if path.suffix.lower() != ".bin":
            return None
        known: dict[int, list[str]] = {}

        def book_moves(walker: Board) -> list[str]:
            position = _position(walker)
            if (key := position.state.key) not in known:
                # A repertoire for one colour has no moves for the other, only answers to them.
                codes = book.weights(position) or [
                    code for code in position.codes if book.weights(position.after(code))
                ]
                known[key] = list(map(position.move_text, codes))
            return known[key]

        try:
            with open_book(path) as book:
                walks = random_walks(self.notation, book_moves, plies, seed=0)
        except OSError as error:
            raise FileError(f"cannot read {path}: {error.strerror or error}") from None
        return [opening for opening in walks if opening.moves]

    def check_start(self, board: Board) -> None:
        check_pawns(_position(board))

    def plain_starts(self, lines: bytes) -> list[str]:
        return plain_starts(lines, self.notation.is_shuffled)

    def check_tablebases(self, folders: str) -> None:
        _open_tablebases(folders)

    def look_up(self, board: Board, folders: str) -> Outcome | None:
        position = chess.Board(board.position(), chess960=True)
        tables, most_pieces = _open_tablebases(folders)
        if chess.popcount(position.occupied) > most_pieces:
            return None
        try:
            wdl = tables.get_wdl(position)
        except OSError as error:
            raise FileError(f"a Syzygy table is damaged: {error}") from None
        if wdl is None:
            return None
        if abs(wdl) < 2:
            return Outcome.DRAW
        # The tables promise a win inside the fifty-move rule only while its count is at zero.
        if position.halfmove_clock:
            return None
        return Outcome.win_for(board.mover if wdl > 0 else 1 - board.mover)


def shuffled_openings(notation: Notation) -> list[Opening]:
    rules = cast(Chess, notation.rules)
    return [opening_of(notation, rules.shuffled_start(number)) for number in range(960)]


def _position(board: Board) -> Position:
    assert isinstance(board, ChessBoard)
    return board.now


@functools.cache
def _open_tablebases(folders: str) -> tuple[chess.syzygy.Tablebase, int]:
    """The tables in `folders`, and the most pieces that any of them has."""
    tables = chess.syzygy.Tablebase()
    names: list[str] = []
    for folder in folders.split(os.pathsep):
        if not os.path.isdir(folder) or not tables.add_directory(folder, load_dtz=False):
            raise InputError(f"there are no Syzygy tables (*.rtbw) in {folder!r}")
        names += (path.stem for path in Path(folder).glob("*.rtbw"))
    return tables, max(len(name.replace("v", "")) for name in names)
