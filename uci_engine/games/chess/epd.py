"""FEN and EPD lines, as real files have them."""

import re
from functools import cache
from typing import Any

from movegen.errors import PositionError, excerpt
from movegen.games.chess.board import PAWN
from movegen.games.chess.kernels import castles_as_chess960
from movegen.games.chess.rules import Chess, shuffled_start
from movegen.position import Position
from movegen.rules import Rules

_POSITION = re.compile(r"((?:[^\s;]+\s+){3}[^\s;]+)((?:\s+\d+(?![^\s;,])){0,2})(.*)")
# A `#` begins a comment, except in `Qh7#` and `bm #3`.
_OPERAND = re.compile(r'"(?P<quoted>[^"]*)"?|(?P<comment>(?:#(?!-?\d)|//).*)|;|[^\s;,"]+')

_MOST_PAWNS = 8
_CHESS960 = Chess({"chess960": "true"})


def is_epd(line: str) -> bool:
    """Whether it has the four fields that operations may follow."""
    return len(line.split()) >= 4


def parse_epd(line: str, rules: Rules[Any]) -> tuple[Position, dict[str, list[str]]]:
    """A position, and the operands of each opcode after it. Raises `PositionError`."""
    if line.startswith('"') and line.endswith('"'):
        # A spreadsheet saved the line as one cell.
        line = line[1:-1].replace('""', '"')
    match = _POSITION.match(line.strip())
    if not match:
        raise PositionError(f"'{excerpt(line)}' is not a position: it has fewer than four fields")
    operations: dict[str, list[str]] = {}
    operands: list[str] | None = None
    for token in _OPERAND.finditer(match[3]):
        if token[0] == ";" or token["comment"]:
            operands = None
        elif operands is None:
            operands = operations.setdefault(token[0].lower(), [])
        else:
            operands.append(token[0] if token["quoted"] is None else token["quoted"])
    counters = match[2].split() or [
        (operations.get(opcode) or [default])[0]
        for opcode, default in (("hmvc", "0"), ("fmvn", "1"))
    ]
    return parse_fen(" ".join([*match[1].split(), *counters]), rules), operations


def parse_fen(fen: str, rules: Rules[Any]) -> Position:
    """The position has Chess960's rules if its castling rights call for them. In one of that game's
    starting positions, `KQkq` does."""
    position = Position.parse(rules, fen)
    if castles_as_chess960(position.state) or fen.split()[0] in _shuffled_boards():
        shuffled = Position.parse(_CHESS960, fen)
        if castles_as_chess960(shuffled.state):
            return shuffled
    return position


@cache
def _shuffled_boards() -> set[str]:
    return {shuffled_start(number).split()[0] for number in range(960)}


def check_pawns(position: Position) -> None:
    """Zermelo plays with extra pawns, but other engines need not."""
    board = position.state
    if any(int(board.kinds[PAWN] & side).bit_count() > _MOST_PAWNS for side in board.sides):
        raise PositionError(f"impossible position: a side has more than {_MOST_PAWNS} pawns")
