"""FEN, X-FEN and Shredder-FEN, compiled."""

from movegen.games.chess import legality
from movegen.games.chess.attacks import forward
from movegen.games.chess.board import (
    BLACK,
    BOARD_BYTES,
    EMPTY,
    KING,
    PAWN,
    ROOK,
    WHITE,
    Board,
    pieces,
)
from movegen.games.chess.geometry import FILE_A, FILE_H, FILES, NOWHERE, RANKS
from movegen.games.chess.legality import SOUND, placement_fault
from movegen.games.chess.letters import (
    DASH,
    LETTER_OF,
    PIECE_OF,
    SMALL_A,
    ZERO,
    is_file,
    is_rank,
    read_square,
    write_letter,
    write_square,
)
from movegen.games.chess.play import LONGEST_COUNT, add_piece, key_rights, settle
from movegen.jit import U64, Bytes, address_of, inline, routine, u64
from movegen.jit.intrinsics import bit, clear_bytes, highest, lowest

LONGEST_FEN = 128
"""Bytes that are enough for `write_fen`, with a zero after them."""

_FEW_FIELDS, _MANY_FIELDS, _RANK_COUNT, _RANK_WIDTH, _LETTER, _DIGITS = range(-6, 0)
_MOVER, _RIGHTS, _EN_PASSANT, _COUNT, _LARGE_COUNT = range(-11, -6)
FAULTS = {
    _FEW_FIELDS: "a FEN needs a board and the side to move, not {}",
    _MANY_FIELDS: "bad FEN {}: it has more than six fields",
    _RANK_COUNT: "bad FEN {}: the board needs 8 ranks",
    _RANK_WIDTH: "bad FEN {}: each rank needs 8 squares",
    _LETTER: "bad FEN {}: the board has a character that is neither a piece nor 1 to 8",
    _DIGITS: "bad FEN {}: the board has two digits in a row",
    _MOVER: "bad FEN {}: the side to move must be w or b",
    _RIGHTS: "bad FEN {}: the castling rights must be -, or letters such as KQkq or HAha",
    _EN_PASSANT: "bad FEN {}: the en passant field must be - or a square",
    _COUNT: "bad FEN {}: a move count must be a whole number, and not negative",
    _LARGE_COUNT: f"bad FEN {{}}: a move count is above {LONGEST_COUNT}",
    legality.NO_KING: "impossible position {}: a side has no king",
    legality.EXTRA_KING: "impossible position {}: a side has more than one king",
    legality.PAWN_ON_LAST_RANK: "impossible position {}: a pawn stands on the first or last rank",
    legality.KING_EXPOSED: "impossible position {}: the side that is not to move is in check",
    legality.TOO_MANY_PIECES: "impossible position {}: a side has more than 16 pieces",
}
"""The message for each result of `read_fen`, with a place for the text."""

_SPACE, _TAB, _RETURN, _SLASH, _PLUS, _W, _B, _K, _Q = b" \t\r/+wbkq"
_SMALL = 32
"""The bit that makes a capital letter a small one."""


@inline
def _is_space(letter: int) -> bool:
    return letter == _SPACE or _TAB <= letter <= _RETURN


@routine
def _next_field(text: Bytes, start: int, end: int) -> tuple[int, int]:
    """Its start and end, which are equal if there is none."""
    while start < end and _is_space(text[start]):
        start += 1
    stop = start
    while stop < end and not _is_space(text[stop]):
        stop += 1
    return start, stop


@inline
def _read_pieces(board: Board, text: Bytes, start: int, end: int) -> int:
    for square in range(64):
        board.squares[square] = EMPTY
    rank, file = 7, 0
    for at in range(start, end):
        letter = text[at]
        if letter == _SLASH:
            if rank == 0 or file != 8:
                return _RANK_WIDTH if rank else _RANK_COUNT
            rank, file = rank - 1, 0
        elif is_rank(letter):
            if at > start and is_rank(text[at - 1]):
                return _DIGITS
            file += letter - ZERO
        elif PIECE_OF[letter] == EMPTY:
            return _LETTER
        else:
            if file < 8:
                add_piece(board, PIECE_OF[letter], 8 * rank + file)
            file += 1
    return _RANK_COUNT if rank else _RANK_WIDTH if file != 8 else SOUND


@inline
def _wings(board: Board, colour: int) -> tuple[U64, U64]:
    """The rooks on the home rank on the a-side and the h-side of a king that stands there too."""
    home = RANKS[7 * colour]
    king, rooks = pieces(board, KING, colour) & home, pieces(board, ROOK, colour) & home
    if not king:
        return NOWHERE, NOWHERE
    return rooks & (king - u64(1)), rooks & ~(king - u64(1))


@inline
def _usual_rights(board: Board) -> U64:
    """The corners beside a king on the e-file."""
    white = RANKS[0] if board.squares[4] == 2 * KING + WHITE else NOWHERE
    black = RANKS[7] if board.squares[60] == 2 * KING + BLACK else NOWHERE
    return (white | black) & (FILE_A | FILE_H)


@inline
def has_shuffled_rights(board: Board) -> bool:
    """Whether a right to castle is one that only Chess960 has."""
    return bool(board.castling_rooks & ~_usual_rights(board))


@inline
def _read_rights(board: Board, text: Bytes, start: int, end: int, chess960: bool) -> int:
    if end - start == 1 and text[start] == DASH:
        return SOUND
    for colour in range(2):
        long, short = _wings(board, colour)
        named, stop = NOWHERE, min(end, start + 2)
        while start < stop and bool(text[start] & _SMALL) == (colour == BLACK):
            letter, start = text[start] | _SMALL, start + 1
            if letter == _K:
                named |= bit(highest(short)) if short else NOWHERE
            elif letter == _Q:
                named |= bit(lowest(long)) if long else NOWHERE
            elif is_file(letter):
                named, chess960 = named | FILES[letter - SMALL_A], True
            else:
                return _RIGHTS
        # Of two rooks on one wing, the outer has the right.
        board.castling_rooks |= bit(lowest(named & long)) if named & long else NOWHERE
        board.castling_rooks |= bit(highest(named & short)) if named & short else NOWHERE
    if not chess960:
        board.castling_rooks &= _usual_rights(board)
    return _RIGHTS if start < end else SOUND


@inline
def _was_passed(board: Board, square: int) -> bool:
    """Whether the last move can have been a pawn's double step over the square."""
    us = board.mover
    return bool(
        square >> 3 == 5 - 3 * us
        and board.squares[square - forward(us)] == 2 * PAWN + (us ^ 1)
        and board.squares[square] == board.squares[square + forward(us)] == EMPTY
    )


@routine
def _read_count(text: Bytes, start: int, end: int) -> int:
    """A number, which is 0 for an empty field; or a fault."""
    count = 0
    for at in range(start + (end - start > 1 and text[start] == _PLUS), end):
        if not ZERO <= text[at] <= ZERO + 9:
            return _COUNT
        count = min(10 * count + text[at] - ZERO, LONGEST_COUNT + 1)
    return _LARGE_COUNT if count > LONGEST_COUNT else count


@routine
def read_fen(board: Board, text: Bytes, start: int, end: int, chess960: bool) -> int:
    """Fill `board` from any bytes. Returns 0, or a key of `FAULTS` and then the board is unusable.

    Fields after the second may be missing. Castling rights and an en passant square that the pieces
    do not support are dropped, as clients send those. Rights that name a file imply `chess960`.
    """
    clear_bytes(address_of(board), BOARD_BYTES)
    first, last = _next_field(text, start, end)
    start, stop = _next_field(text, last, end)
    if start == stop:
        return _FEW_FIELDS
    if fault := _read_pieces(board, text, first, last):
        return fault
    if stop - start != 1 or text[start] not in (_W, _B):
        return _MOVER
    board.mover = text[start] == _B

    start, stop = _next_field(text, stop, end)
    if fault := _read_rights(board, text, start, stop, chess960):
        return fault
    start, stop = _next_field(text, stop, end)
    passed = read_square(text, start) if stop - start == 2 else -1
    if passed < 0 and start < stop and (stop - start > 1 or text[start] != DASH):
        return _EN_PASSANT

    start, stop = _next_field(text, stop, end)
    quiet_plies = _read_count(text, start, stop)
    start, stop = _next_field(text, stop, end)
    number = _read_count(text, start, stop)
    if min(quiet_plies, number) < 0:
        return min(quiet_plies, number)
    if _next_field(text, stop, end)[0] < end:
        return _MANY_FIELDS
    board.reversible_plies = quiet_plies
    board.plies_played = 2 * max(number - 1, 0) + board.mover

    if fault := placement_fault(board):
        return fault
    key_rights(board)
    settle(board, passed if _was_passed(board, passed) else 0)
    return SOUND


@inline
def _write_pieces(board: Board, out: Bytes, at: int) -> int:
    for rank in range(7, -1, -1):
        for file in range(8):
            piece = board.squares[8 * rank + file]
            if piece != EMPTY:
                at = write_letter(out, at, LETTER_OF[piece])
            elif file and is_rank(out[at - 1]):
                out[at - 1] += 1
            else:
                at = write_letter(out, at, ZERO + 1)
        if rank:
            at = write_letter(out, at, _SLASH)
    return at


@inline
def _write_rights(board: Board, out: Bytes, at: int, shredder: bool) -> int:
    for colour in range(2):
        long, short = _wings(board, colour)
        rooks = board.castling_rooks & (long | short)
        while rooks:
            rook = highest(rooks)
            rooks ^= bit(rook)
            letter = SMALL_A + (rook & 7)
            if not shredder and short and rook == highest(short):
                letter = _K
            elif not shredder and long and rook == lowest(long):
                letter = _Q
            at = write_letter(out, at, letter if colour == BLACK else letter ^ _SMALL)
    return at if board.castling_rooks else write_letter(out, at, DASH)


@routine
def _write_count(out: Bytes, at: int, count: int) -> int:
    if count > 9:
        at = _write_count(out, at, count // 10)
    return write_letter(out, at, ZERO + count % 10)


@routine
def write_fen(board: Board, out: Bytes, at: int, shredder: bool) -> int:
    """Castling rights go by file if `shredder`, and otherwise only where X-FEN needs that. The
    en passant square is written only if the capture is legal."""
    at = write_letter(out, _write_pieces(board, out, at), _SPACE)
    at = write_letter(out, write_letter(out, at, _B if board.mover else _W), _SPACE)
    at = write_letter(out, _write_rights(board, out, at, shredder), _SPACE)
    at = (
        write_square(out, at, board.en_passant) if board.en_passant else write_letter(out, at, DASH)
    )
    at = _write_count(out, write_letter(out, at, _SPACE), board.reversible_plies)
    return _write_count(out, write_letter(out, at, _SPACE), board.plies_played // 2 + 1)
