"""Standard algebraic notation, compiled. No list of moves is made: only the pieces that attack the
target are asked whether they may go there."""

from movegen.games.chess.board import (
    CASTLING,
    EMPTY,
    EN_PASSANT,
    KING,
    NO_KIND,
    PAWN,
    PROMOTION,
    PROMOTION_SHIFT,
    ROOK,
    Board,
    encode,
    occupied,
    origin_of,
    piece_attacks,
    piece_of,
    pieces,
    promotion_of,
    target_of,
)
from movegen.games.chess.geometry import FILES, NOWHERE, PAWN_ATTACKS, RANKS
from movegen.games.chess.legality import count_moves, is_legal
from movegen.games.chess.letters import (
    DASH,
    LETTER_OF,
    ONE,
    PIECE_OF,
    SMALL_A,
    ZERO,
    is_file,
    is_rank,
    read_square,
    write_letter,
    write_square,
)
from movegen.jit import U64, Bytes, inline, routine
from movegen.jit.intrinsics import bit, highest, lowest, without_lowest

ILLEGAL, AMBIGUOUS, MALFORMED = 0, -1, -2
"""What `match_san` returns in place of a move."""

_CHECK, _MATE, _TAKES, _BECOMES, _CAPITAL_O = b"+#x=O"
_KING_HOME = 4


@inline
def _move(board: Board, origin: int, target: int, promotion: int) -> int:
    """Any move but castling. `promotion` is `NO_KIND` if there is none."""
    piece = board.squares[origin]
    move = encode(origin, target, piece)
    if promotion != NO_KIND:
        return move | PROMOTION | promotion << PROMOTION_SHIFT
    is_en_passant = piece >> 1 == PAWN and board.en_passant != 0 and target == board.en_passant
    return move | EN_PASSANT if is_en_passant else move


@routine
def _origins(board: Board, kind: int, target: int, promotion: int, among: U64) -> U64:
    """The mover's pieces of one kind, on the squares `among`, that may go to the target."""
    if kind == PAWN:
        among &= PAWN_ATTACKS[board.mover ^ 1, target] | FILES[target & 7]
    else:
        among &= piece_attacks(kind, target, occupied(board))
    legal, rest = NOWHERE, among & pieces(board, kind, board.mover)
    while rest:
        if is_legal(board, _move(board, lowest(rest), target, promotion)):
            legal |= bit(lowest(rest))
        rest = without_lowest(rest)
    return legal


@routine
def _castling(board: Board, rooks: U64, is_short: bool) -> int:
    """Castling to one side, with one of `rooks`."""
    us = board.mover
    rooks &= board.castling_rooks & board.sides[us]
    if not rooks:
        return ILLEGAL
    king, rook = lowest(pieces(board, KING, us)), highest(rooks) if is_short else lowest(rooks)
    move = encode(king, rook, 2 * KING + us) | CASTLING
    return move if (rook > king) == is_short and is_legal(board, move) else ILLEGAL


@inline
def _spells_castling(text: Bytes, start: int, end: int) -> bool:
    if (end - start != 3 and end - start != 5) or text[start] not in (_CAPITAL_O, ZERO):
        return False
    at = start + 1
    while at < end and text[at] == DASH and text[at + 1] == text[start]:
        at += 2
    return at == end


@inline
def _match_squares(board: Board, origin: int, target: int, promotion: int) -> int:
    """Castling is the king taking its rook, or its usual two steps."""
    us, piece = board.mover, board.squares[origin]
    if piece == 2 * KING + us and promotion == NO_KIND:
        if board.squares[target] == 2 * ROOK + us:
            return _castling(board, bit(target), target > origin)
        if origin == _KING_HOME + 56 * us and abs(target - origin) == 2:
            return _castling(
                board, bit(origin + 3 if target > origin else origin - 4), target > origin
            )
    if piece != EMPTY and _origins(board, piece >> 1, target, promotion, bit(origin)):
        return _move(board, origin, target, promotion)
    return ILLEGAL


@routine
def match_san(board: Board, text: Bytes, start: int, end: int) -> int:
    """The legal move that any bytes name, in SAN or by its two squares, without its circumstances.
    Marks of capture and check are not held against the position, as files often have them wrong."""
    if end > start and text[end - 1] in (_CHECK, _MATE):
        end -= 1
    if _spells_castling(text, start, end):
        return _castling(board, ~NOWHERE, end - start == 3)
    promotion = NO_KIND
    if end - start > 2 and PAWN < PIECE_OF[text[end - 1]] >> 1 < NO_KIND:
        promotion = PIECE_OF[text[end - 1]] >> 1
        end -= 2 if text[end - 2] == _BECOMES else 1
    if end - start < 2 or (target := read_square(text, end - 2)) < 0:
        return MALFORMED
    end -= 2
    kind, file, rank = PAWN, -1, -1
    if start < end and PAWN < PIECE_OF[text[start]] >> 1 < NO_KIND and text[start] < SMALL_A:
        kind, start = PIECE_OF[text[start]] >> 1, start + 1
    if start < end and is_file(text[start]):
        file, start = text[start] - SMALL_A, start + 1
    if start < end and is_rank(text[start]):
        rank, start = text[start] - ONE, start + 1
    if start < end and text[start] in (_TAKES, DASH):
        start += 1
    if start < end:
        return MALFORMED

    if kind == PAWN and file >= 0 and rank >= 0:
        return _match_squares(board, 8 * rank + file, target, promotion)
    if kind == PAWN and file < 0:
        file = target & 7
    among = (FILES[file] if file >= 0 else ~NOWHERE) & (RANKS[rank] if rank >= 0 else ~NOWHERE)
    origins = _origins(board, kind, target, promotion, among)
    if without_lowest(origins):
        return AMBIGUOUS
    return _move(board, lowest(origins), target, promotion) if origins else ILLEGAL


@routine
def write_san(board: Board, child: Board, move: int, out: Bytes, at: int) -> int:
    """At most seven bytes. `child` is the position after the move."""
    origin, target, kind = origin_of(move), target_of(move), piece_of(move) >> 1
    if move & CASTLING:
        for index in range(3 if target > origin else 5):
            at = write_letter(out, at, DASH if index & 1 else _CAPITAL_O)
    else:
        is_capture = board.squares[target] != EMPTY or move & EN_PASSANT != 0
        needs_file, needs_rank = is_capture, False
        if kind != PAWN:
            at = write_letter(out, at, LETTER_OF[2 * kind])
            rivals = _origins(board, kind, target, NO_KIND, ~bit(origin))
            needs_rank = bool(rivals & FILES[origin & 7])
            needs_file = bool(rivals & RANKS[origin >> 3] if needs_rank else rivals)
        if needs_file:
            at = write_letter(out, at, SMALL_A + (origin & 7))
        if needs_rank:
            at = write_letter(out, at, ONE + (origin >> 3))
        if is_capture:
            at = write_letter(out, at, _TAKES)
        at = write_square(out, at, target)
        if move & PROMOTION:
            at = write_letter(out, at, _BECOMES)
            at = write_letter(out, at, LETTER_OF[2 * promotion_of(move)])
    if child.checkers:
        at = write_letter(out, at, _CHECK if count_moves(child) else _MATE)
    return at
