"""What a library can do with chess alone: scan its files, search by material, and write a book."""

import re
from collections import Counter

import numpy as np

from movegen.contract import MoveList
from movegen.errors import InputError, quoted
from movegen.games.chess import kernels
from movegen.games.chess.board import (
    BLACK,
    KING,
    ORIGIN_SHIFT,
    PROMOTION_SHIFT,
    WHITE,
    Board,
    pieces,
)
from movegen.games.chess.rules import Chess
from movegen.games.chess.san import match_san
from movegen.jit import Array, Bytes, Kernel, kernel
from movegen.jit.intrinsics import popcount
from uci_engine.formats.archiving import Archiving

_KINDS = "pawn", "knight", "bishop", "rook", "queen", "king"
_LETTERS = "pnbrqk"
_NUMBERS = "no", "one", "two", "three", "four", "five", "six", "seven", "eight"
_FILLERS = "and", "a", "an", "the", "with", "lone", "bare"
_COUNT_BITS = 6
_SIDE_BITS = KING * _COUNT_BITS
_BETWEEN_SIDES = re.compile(r"against|versus|vs?\.?|\s-\s|:")


@kernel
def read_san(board: Board, text: Bytes, length: int, scratch: MoveList) -> int:
    """Quicker than the rules' own `parse_san`, since it lists no moves."""
    return match_san(board, text, 0, length)


@kernel
def count_material(board: Board) -> int:
    counts = 0
    for kind in range(KING):
        for colour in (WHITE, BLACK):
            shift = kind * _COUNT_BITS + colour * _SIDE_BITS
            counts |= popcount(pieces(board, kind, colour)) << shift
    return counts


class ChessArchiving(Archiving):
    def __init__(self, rules: Chess) -> None:
        super().__init__(rules)
        if not rules.chess960:
            self.read_move = read_san if rules.spec == Chess.name else rules.parse_san
            self.write_move = rules.format_san

    def material(self, text: str) -> tuple[Kernel, tuple[int, int]]:
        """`rook and pawn against rook` or `KRP v KR`, for either colour."""
        sides = [_counts(side) for side in _BETWEEN_SIDES.split(text.lower())]
        if len(sides) != 2 or min(sides) < 0:
            forms = "'rook and two pawns against rook', or 'KRPP v KR'"
            raise InputError(f"material is written as {forms}; not {quoted(text)}")
        one, other = sides
        return count_material, (one | other << _SIDE_BITS, other | one << _SIDE_BITS)

    def book_key(self) -> Kernel:
        if self.rules.legal_moves is not kernels.legal_moves:
            return super().book_key()
        # Its constants come from python-chess, which is slow to load.
        from uci_engine.games.chess.polyglot_key import polyglot_key

        return polyglot_key

    def book_moves(self, codes: Array) -> Array:
        origins, promotions = codes >> ORIGIN_SHIFT & 63, codes >> PROMOTION_SHIFT & 7
        return (codes & 63 | origins << 6 | promotions << 12).astype(np.uint16)


def _counts(side: str) -> int:
    """As `count_material` has them for White, or -1 if the words mean nothing."""
    counts, times, words = Counter[int](), 1, re.findall(r"\d{1,2}|[^\W\d]+|[^\s,+&]", side)
    for word in words:
        if word.isdecimal() or word in _NUMBERS:
            times = int(word) if word.isdecimal() else _NUMBERS.index(word)
        elif word.removesuffix("s") in _KINDS:
            counts[_KINDS.index(word.removesuffix("s"))] += times
            times = 1
        elif word not in _FILLERS:
            if set(word) - set(_LETTERS):
                return -1
            for letter in word:
                counts[_LETTERS.index(letter)] += times
                times = 1
    if not counts or max(counts.values()) >> _COUNT_BITS:
        return -1
    return sum(counts[kind] << kind * _COUNT_BITS for kind in range(KING))
