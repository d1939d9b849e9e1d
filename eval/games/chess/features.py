"""What chess's network sees: each piece on its square, in a view for each side.

A side sees the board with itself at the bottom and its king on files a to d. Where that king stands
picks a bucket of rows, and the number of pieces picks a head.
"""

# mypy: disable-error-code="empty-body"

from pathlib import Path

import numpy as np

from eval.games.chess.endings import NO_OPINION, bare_king_score
from eval.games.chess.margins import NETWORK_MARGINS
from eval.nnue.features import Features, Sight
from movegen.games.chess.board import BLACK, EMPTY, WHITE, Board, king_square, occupied
from movegen.jit import Array, address_of, inline, intrinsic, kernel
from movegen.jit.intrinsics import popcount

INPUTS = 12 * 64
STAGES = 8

# By rank from the side's own, then by file from a to d. The last row serves for the ranks left.
_KING_MAPS = {
    1: ((0, 0, 0, 0),),
    2: ((0, 0, 0, 0), (0, 0, 0, 0), (1, 1, 1, 1)),
    4: ((0, 0, 1, 1), (2, 2, 2, 2), (3, 3, 3, 3)),
    6: ((0, 0, 1, 2), (3, 3, 3, 3), (4, 4, 4, 4), (4, 4, 4, 4), (5, 5, 5, 5)),
    10: ((0, 1, 2, 3), (4, 4, 5, 5), (6, 6, 7, 7), (8, 8, 8, 8), (9, 9, 9, 9)),
    16: (
        *((0, 1, 2, 3), (4, 5, 6, 7), (8, 8, 9, 9), (10, 10, 11, 11)),
        *((12, 12, 13, 13), (12, 12, 13, 13), (14, 14, 15, 15)),
    ),
}


@intrinsic(f"""
    %from = inttoptr i64 %squares to ptr
    %to = inttoptr i64 %slots to ptr
    %bytes = load <64 x i8>, ptr %from, align 1
    %pieces = zext <64 x i8> %bytes to <64 x i16>
    %firsts = shl <64 x i16> %pieces, <{", ".join(["i16 6"] * 64)}>
    %all = add <64 x i16> %firsts, <{", ".join(f"i16 {1 + square}" for square in range(64))}>
    %empty = icmp eq <64 x i8> %bytes, <{", ".join([f"i8 {EMPTY}"] * 64)}>
    %features = select <64 x i1> %empty, <64 x i16> zeroinitializer, <64 x i16> %all
    store <64 x i16> %features, ptr %to, align 2
    ret void""")
def see_squares(slots: int, squares: int) -> None:
    """Fill 64 slots. A piece on a square is feature 1 + 64 * piece + square."""


@inline
def view_of(king: int, colour: int) -> tuple[int, int]:
    """A side's view, and its anchor: the king's square in that view."""
    is_mirrored = king >> 2 & 1
    return 2 * colour + is_mirrored, king ^ 56 * colour ^ 7 * is_mirrored


@inline
def stage_of(piece_count: int) -> int:
    return (piece_count - 1) * STAGES >> 5


@kernel
def describe(board: Board, sight: Sight) -> bool:
    if (score := bare_king_score(board)) != NO_OPINION:
        sight.base = score
        return False
    sight.base, sight.stage = 0, stage_of(popcount(occupied(board)))
    see_squares(address_of(sight.slots), address_of(board.squares))
    for colour in (WHITE, BLACK):
        sight.views[colour], sight.anchors[colour] = view_of(king_square(board, colour), colour)
    return True


class ChessFeatures(Features):
    describe = describe
    count, slots, stages, sums = 1 + INPUTS, 64, STAGES, 1024
    players, anchors, bucket_counts = 2, 64, tuple(_KING_MAPS)
    network = Path(__file__).with_name("zermelo.nnue")
    margins = NETWORK_MARGINS

    @property
    def name(self) -> str:
        """Chess960 plays with the same networks."""
        return self.rules.name

    def views(self) -> Array:
        turns = np.array([0, 7, 64 + 56, 64 + 63])
        return np.pad(np.arange(INPUTS) ^ turns[:, None], ((0, 0), (1, 0)))

    def buckets(self, count: int) -> Array:
        ranks = _KING_MAPS[count]
        rows = [ranks[min(rank, len(ranks) - 1)] for rank in range(8)]
        return np.array([row + row[::-1] for row in rows], np.uint8).ravel()
