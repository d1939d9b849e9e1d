"""FEN and EPD lines, as real files have them."""

import re
from functools import cache
from typing import Any

from movegen.errors import PositionError, excerpt
from movegen.games.chess.board import PAWN
from movegen.games.chess.kernels import castles_as_chess960
from movegen.games.chess.rules import Chess
from movegen.position import Position
from movegen.rules import Rules

# A variant may have a field with a `+` in it, before the counters or after them.
_POSITION = re.compile(
    r"(?P<fields>(?:[^\s;]+\s+){3}[^\s;]+(?:\s+\d+\+\d+)?)"
    r"(?P<counters>(?:\s+\d+(?![^\s;,])){0,2})(?P<last>\s+\+\d+\+\d+|)(?P<operations>.*)"
)
_BOARD = re.compile(r"(?:\w+/){7}\w+")
# A `#` begins a comment, except in `Qh7#` and `bm #3`.
_OPERAND = re.compile(r'"(?P<quoted>[^"]*)"?|(?P<comment>(?:#(?!-?\d)|//).*)|;|[^\s;,"]+')

_MOST_PAWNS = 8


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
    for token in _OPERAND.finditer(match["operations"]):
        if token[0] == ";" or token["comment"]:
            operands = None
        elif operands is None:
            operands = operations.setdefault(token[0].lower(), [])
        else:
            operands.append(token[0] if token["quoted"] is None else token["quoted"])
    counters = match["counters"].split() or [
        (operations.get(opcode) or [default])[0]
        for opcode, default in (("hmvc", "0"), ("fmvn", "1"))
    ]
    fields = [*match["fields"].split(), *counters, *match["last"].split()]
    return parse_fen(" ".join(fields), rules), operations


def parse_fen(fen: str, rules: Rules[Any]) -> Position:
    """The position has Chess960's rules if its castling rights call for them. In one of that game's
    starting positions, `KQkq` does."""
    position = Position.parse(rules, fen)
    if "chess960" not in rules.settings:
        return position
    shuffled_rules, boards = _shuffled(type(rules))
    if castles_as_chess960(position.state) or not boards.isdisjoint(_BOARD.findall(fen)):
        shuffled = Position.parse(shuffled_rules, fen)
        if castles_as_chess960(shuffled.state):
            return shuffled
    return position


@cache
def _shuffled(kind: type[Chess]) -> tuple[Chess, set[str]]:
    """The rules for shuffled starts, and the boards of those."""
    rules = kind({"chess960": "true"})
    return rules, {rules.shuffled_start(number).split()[0] for number in range(960)}


def check_pawns(position: Position) -> None:
    """Zermelo plays chess with extra pawns, but other engines need not."""
    board = position.state
    most = max(int(board.kinds[PAWN] & side).bit_count() for side in board.sides)
    if most > _MOST_PAWNS and type(position.rules) is Chess:
        raise PositionError(f"impossible position: a side has more than {_MOST_PAWNS} pawns")
