"""The tables in some folders. A file is opened when a position first needs it."""

import ctypes
import os
import re
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from eval.games.chess.syzygy.files import LETTERS, TableFile
from eval.games.chess.syzygy.parts import DISTANCES, MOST_PIECES, RESULTS
from eval.games.chess.syzygy.probe import (
    NO_DISTANCE,
    NO_TABLE,
    Prober,
    Shelf,
    distance_of,
    result_of,
)
from eval.knowledge import NOT_IN_TABLES, TABLE_DRAW
from movegen.games.chess.board import BLACK, WHITE, Board
from movegen.jit.forking import delaying_forks
from movegen.position import Position
from movegen.rules import Rules

_NAME = re.compile(r"(KQ*R*B*N*P*)V(KQ*R*B*N*P*)\.RTB([WZ])")
_Fetch = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)

_Key = tuple[frozenset[str], int]
"""Both sides' pieces, and the kind of file."""


def find_files(folders: str, notice: Callable[[str], None]) -> dict[_Key, Path]:
    """Folders are separated as in PATH. Of two files for one table, the first is used."""
    paths: dict[_Key, Path] = {}
    for folder in filter(None, (text.strip().strip('"') for text in folders.split(os.pathsep))):
        try:
            for path in sorted(Path(os.path.expanduser(folder)).iterdir()):
                name = _NAME.fullmatch(path.name.upper())
                if name and len(name[1] + name[2]) <= MOST_PIECES:
                    kind = RESULTS if name[3] == "W" else DISTANCES
                    paths.setdefault((frozenset((name[1], name[2])), kind), path)
        except OSError as error:
            notice(f"cannot read the Syzygy folder {folder}: {error.strerror or error}")
    return paths


def largest_table(paths: Mapping[_Key, Path]) -> int:
    """In pieces. Distances are no use without results."""
    sizes = (len(path.stem) - 1 for (_, kind), path in paths.items() if kind == RESULTS)
    return max(sizes, default=0)


class Tables:
    """Safe to probe from many threads. `notice` hears once, from any of them, of each file that
    cannot be read; probes that need it then find nothing."""

    def __init__(
        self,
        paths: Mapping[_Key, Path],
        notice: Callable[[str], None],
        most_pieces: int = MOST_PIECES,
        least_depth: int = 1,
        counts_moves: bool = True,
    ) -> None:
        """`least_depth` is for the search's probes of just `most_pieces` pieces."""
        self._paths, self._notice = dict(paths), notice
        self._most_pieces = min(most_pieces, largest_table(paths))
        self._least_depth = least_depth if most_pieces == self._most_pieces else 0
        self.counts_moves = counts_moves
        self._lock = threading.Lock()
        self._opened: dict[_Key, TableFile] = {}
        self._callback = _Fetch(self._fetch)
        self._shelf = Shelf.new()
        self._shelf.fetch = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def prober(self, rules: Rules[Any]) -> Prober:
        """Memory for one thread's probes, which keeps these tables open."""
        prober = Prober.new()
        vars(prober)["tables"] = self
        prober.shelf = self._shelf.address
        prober.rules.assign(rules.table)
        prober.most_pieces, prober.least_depth = self._most_pieces, self._least_depth
        prober.counts_moves = self.counts_moves
        return prober

    def has_distance(self, position: Position) -> bool:
        """Whether the position is won or lost, and the tables know how soon."""
        prober = self.prober(position.rules)
        result = result_of(position.state, prober)
        if result in (TABLE_DRAW, NOT_IN_TABLES):
            return False
        return bool(distance_of(position.state, prober, result) != NO_DISTANCE)

    def _fetch(self, board: int, kind: int, _: int) -> int:
        key = frozenset(_army(Board(board), colour) for colour in (WHITE, BLACK)), kind
        with delaying_forks(), self._lock:
            if key not in self._paths:
                return NO_TABLE
            try:
                if key not in self._opened:
                    self._opened[key] = TableFile(self._paths[key], kind)
                if not self._opened[key].table.is_damaged:
                    return self._opened[key].table.address
                cause = "it is damaged"
            except (OSError, ValueError, MemoryError) as error:
                cause = getattr(error, "strerror", None) or str(error)
            # It stays mapped, since another thread may be reading it.
            path = self._paths.pop(key)
        self._notice(f"playing on without a Syzygy table, {path}: {cause}")
        return NO_TABLE


def _army(board: Board, colour: int) -> str:
    """A side's pieces as a file's name has them."""
    pieces = sorted(board.squares.tolist(), reverse=True)
    return "".join(LETTERS[p >> 1] for p in pieces if p & 1 == colour and p >> 1 < len(LETTERS))
