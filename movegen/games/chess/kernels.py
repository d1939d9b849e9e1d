"""Chess's entries in the game contract. Being one module, they share one copy of the tables."""

from movegen.contract import MoveList
from movegen.games.chess.board import IDENTITY, KING, PAWN, Board, encode, occupied, piece_attacks
from movegen.games.chess.exchange import wins_exchange
from movegen.games.chess.fen import has_shuffled_rights, read_fen, write_fen
from movegen.games.chess.generate import NOISY_MOVES, QUIET_MOVES, can_reach
from movegen.games.chess.legality import (
    count_moves,
    generate,
    generate_checks,
    is_legal,
)
from movegen.games.chess.letters import Text
from movegen.games.chess.play import derive, guess_key, make_move, make_null_move
from movegen.games.chess.san import match_san, write_san
from movegen.jit import U64, Bytes, address_of, kernel
from movegen.jit.intrinsics import lowest, popcount


@kernel
def finish_board(board: Board, en_passant: int) -> None:
    derive(board, en_passant)


@kernel
def legal_moves(board: Board, out: MoveList) -> int:
    return generate(board, out, noisy_moves(board, out), QUIET_MOVES)


@kernel
def count_legal_moves(board: Board) -> int:
    return count_moves(board)


@kernel
def noisy_moves(board: Board, out: MoveList) -> int:
    return generate(board, out, 0, NOISY_MOVES)


@kernel
def quiet_moves(board: Board, out: MoveList) -> int:
    return generate(board, out, 0, QUIET_MOVES)


@kernel
def quiet_checks(board: Board, out: MoveList) -> int:
    return generate_checks(board, out)


@kernel
def accepts(board: Board, move: int) -> bool:
    return is_legal(board, move)


@kernel
def play(parent: Board, child: Board, move: int) -> None:
    make_move(parent, child, move)


@kernel
def pass_turn(parent: Board, child: Board) -> bool:
    # With only pawns left, having to move is often what loses.
    if not parent.sides[parent.mover] & ~(parent.kinds[PAWN] | parent.kinds[KING]):
        return False
    make_null_move(parent, child)
    return True


@kernel
def key_after(board: Board, move: int) -> U64:
    return guess_key(board, move)


@kernel
def returns_to(board: Board, earlier: Board) -> bool:
    ours, changed = board.sides[board.mover], occupied(board) ^ occupied(earlier)
    if popcount(changed) != 2 or popcount(changed & ours) != 1 or changed & board.kinds[PAWN]:
        return False
    origin, target = lowest(changed & ours), changed & ~ours
    piece = board.squares[origin]
    if guess_key(board, encode(origin, lowest(target), piece)) != earlier.key:
        return False
    return bool(piece_attacks(piece >> 1, origin, occupied(board)) & target)


@kernel
def exchange(board: Board, move: int, threshold: int) -> bool:
    return wins_exchange(board, move, threshold)


@kernel
def outcome(board: Board) -> int:
    return -1 if board.checkers else 0


@kernel
def null_move(parent: Board, child: Board) -> None:
    make_null_move(parent, child)


@kernel
def reaches(board: Board, origin: int, target: int) -> bool:
    return can_reach(board, origin, target)


@kernel
def parse_fen(board: Board, text: Text, length: int, chess960: bool) -> int:
    return read_fen(board, Bytes(address_of(text)), 0, length, chess960)


@kernel
def format_fen(board: Board, out: Text, shredder: bool) -> int:
    return write_fen(board, Bytes(address_of(out)), 0, shredder)


@kernel
def castles_as_chess960(board: Board) -> bool:
    return has_shuffled_rights(board)


@kernel
def parse_san(board: Board, text: Text, length: int, scratch: MoveList) -> int:
    """As `match_san`, but the move has its circumstances, so it equals one of `legal_moves`."""
    move = match_san(board, Bytes(address_of(text)), 0, length)
    if move > 0:
        for index in range(legal_moves(board, scratch)):
            if scratch.moves[index] & IDENTITY == move:
                return int(scratch.moves[index])
    return move


@kernel
def format_san(board: Board, child: Board, move: int, out: Text) -> int:
    return write_san(board, child, move, Bytes(address_of(out)), 0)
