"""The opening table: a move and a value for each position that is too slow to solve in play.

After its header, the file has lines such as `7/7/7/7/7/7 x 4 win`. Of a position and its mirror
image it lists the one whose text sorts first. `bench.connect4.build` makes it.
"""

import gzip
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from movegen.errors import FileError
from movegen.files import write_file
from movegen.games.connect4 import WIDTH
from movegen.position import Position

BUILT_IN_TABLE = Path(__file__).with_name("table.txt.gz")
HEADER = "# Zermelo Connect 4 table, version 1"
LINE = re.compile(r"([xo1-7/]+ [xo]) ([1-7]) (win|draw|loss)")


class BookMove(NamedTuple):
    move: str
    value: str
    """For the player who makes the move."""

    def mirrored(self) -> "BookMove":
        return BookMove(str(WIDTH + 1 - int(self.move)), self.value)


def listed_as(position: Position) -> str:
    diagram, mover = str(position).split()
    return f"{min(diagram, '/'.join(row[::-1] for row in diagram.split('/')))} {mover}"


def look_up(table: Mapping[str, BookMove], position: Position) -> BookMove | None:
    entry = table.get(text := listed_as(position))
    return entry.mirrored() if entry and text != str(position) else entry


def read_table(path: Path) -> dict[str, BookMove]:
    """Raises `FileError`."""
    try:
        header, *lines = gzip.decompress(path.read_bytes()).decode().split("\n")
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise FileError(f"cannot read {path}: {getattr(error, 'strerror', '') or error}") from None
    found = [match for line in lines if (match := LINE.fullmatch(line))]
    if header != HEADER or len(found) != sum(map(bool, lines)):
        raise FileError(f"{path} is not a table of the kind that begins {HEADER!r}")
    return {match[1]: BookMove(match[2], match[3]) for match in found}


def write_table(path: Path, table: Mapping[str, BookMove]) -> None:
    lines = sorted(f"{text} {move} {value}" for text, (move, value) in table.items())
    write_file(path, gzip.compress("\n".join([HEADER, *lines, ""]).encode(), mtime=0))
