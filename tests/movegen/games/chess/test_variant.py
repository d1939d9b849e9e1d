"""A small variant, in which kings are ordinary pieces, shares chess's moves, FEN and SAN."""

import random

import chess

from movegen.contract import MoveList
from movegen.games.chess import kernels, legality, play
from movegen.games.chess.board import KING, KNIGHT, Board, occupied
from movegen.games.chess.generate import (
    NOISY_MOVES,
    is_ordinary_move,
    put_pawn_moves,
    put_piece_moves,
)
from movegen.games.chess.geometry import NOWHERE
from movegen.games.chess.rules import Chess
from movegen.games.chess.variant import rebound
from movegen.jit import inline
from movegen.position import Position


@inline
def generate(board: Board, out: MoveList, count: int, mode: int) -> int:
    to = board.sides[board.mover ^ 1] if mode == NOISY_MOVES else ~occupied(board)
    count = put_pawn_moves(board, out, count, mode, ~NOWHERE, NOWHERE, NOWHERE, 0)
    for kind in range(KNIGHT, KING + 1):
        count = put_piece_moves(board, out, count, mode, kind, to, NOWHERE, NOWHERE, NOWHERE, 0)
    return count


@inline
def any_placement(board: Board) -> int:
    return 0


@inline
def settle(board: Board, passed_square: int) -> None:
    pass


OWN = {
    legality.generate: generate,
    legality.is_legal: is_ordinary_move,
    legality.placement_fault: any_placement,
    play.settle: settle,
}


class NoRoyalty(Chess):
    count_moves = None
    legal_moves, play, parse_fen, parse_san, format_san = rebound(
        globals(),
        OWN,
        kernels.legal_moves,
        kernels.play,
        kernels.parse_fen,
        kernels.parse_san,
        kernels.format_san,
    )


def test_pieces_move_with_no_king_on_one_side_and_two_on_the_other():
    chance, rules = random.Random(1), NoRoyalty()
    board = chess.Board("rnbq1bnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKKBNR w - - 0 1")
    ours = Position.parse(rules, board.fen())
    for _ in range(120):
        assert str(ours) == board.fen()
        assert sorted(ours.moves) == sorted(move.uci() for move in board.pseudo_legal_moves)
        for code in ours.codes:
            san = rules.san(ours.state, code, ours.after(code).state)
            assert rules.match(ours.state, san) == code
        move = chance.choice(ours.moves)
        ours = ours.play(move)
        board.push(chess.Move.from_uci(move))
        board.ep_square = None
