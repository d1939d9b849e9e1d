"""The plain lines of a large file of positions, checked by compiled code."""

import ctypes
import re

from movegen.games.chess.board import Board
from movegen.games.chess.fen import LONGEST_FEN
from movegen.games.chess.starts import rewrite_starts

# Operations are dropped, unless they hold a count of moves or are followed by moves.
_OPERATIONS = re.compile(
    rb"""(?mx) ^( (?:[^\s;]++\ ){3} [-\w]{1,2}+ (?:\ \d++\ \d++)?+ ) (?=;|\ [A-Za-z])
         (?! .*(?i:moves|hmvc|fmvn) ) .{0,1000}$"""
)


def plain_starts(lines: bytes, chess960: bool) -> list[str]:
    """As `Conventions.plain_starts`."""
    lines, count = _OPERATIONS.sub(rb"\1", lines) if b";" in lines else lines, lines.count(b"\n")
    # A line that gives a FEN has at least its board, and gains at most the other fields.
    out = ctypes.create_string_buffer(3 * len(lines) + LONGEST_FEN)
    length = rewrite_starts(Board.new(), lines, count, out, chess960)
    return ctypes.string_at(out, length).decode().split("\n")[:count]
