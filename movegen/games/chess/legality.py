"""Which moves standard chess allows: those that leave the mover's one king safe.

Checks and pins become masks of allowed targets, so no move is tried and undone.
"""

from movegen.contract import MoveList
from movegen.games.chess.attacks import forward, pawn_attacks
from movegen.games.chess.board import (
    BISHOP,
    CASTLING,
    EMPTY,
    EN_PASSANT,
    KING,
    KNIGHT,
    PAWN,
    PROMOTION,
    QUEEN,
    ROOK,
    Board,
    attackers,
    diagonal_sliders,
    encode,
    king_square,
    occupied,
    origin_of,
    piece_attacks,
    piece_of,
    pieces,
    straight_sliders,
    target_of,
)
from movegen.games.chess.generate import (
    COUNT_ONLY,
    LAST_RANKS,
    NOISY_MOVES,
    QUIET_MOVES,
    attacks_of,
    castling_path,
    exposure,
    has_room_to_castle,
    is_ordinary_move,
    put_en_passant,
    put_move,
    put_pawn_moves,
    put_piece_moves,
    targets_of,
)
from movegen.games.chess.geometry import (
    BETWEEN,
    BISHOP_RAYS,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    LINE,
    NOWHERE,
    PAWN_ATTACKS,
    ROOK_RAYS,
)
from movegen.jit import U64, inline, routine
from movegen.jit.intrinsics import bit, lowest, popcount, without_lowest

MOST_PIECES = 16
SOUND, NO_KING, EXTRA_KING, PAWN_ON_LAST_RANK, KING_EXPOSED, TOO_MANY_PIECES = range(6)


@inline
def placement_fault(board: Board) -> int:
    """Positions that no game could reach but that do no harm, such as odd checks, are sound."""
    us = board.mover
    if not (pieces(board, KING, us) and pieces(board, KING, us ^ 1)):
        return NO_KING
    if popcount(board.kinds[KING]) > 2:
        return EXTRA_KING
    if board.kinds[PAWN] & LAST_RANKS:
        return PAWN_ON_LAST_RANK
    if attackers(board, king_square(board, us ^ 1), occupied(board)) & board.sides[us]:
        return KING_EXPOSED
    most = max(popcount(board.sides[us]), popcount(board.sides[us ^ 1]))
    return TOO_MANY_PIECES if most > MOST_PIECES else SOUND


@inline
def find_checks_and_pins(board: Board) -> None:
    us = board.mover
    king, enemies = king_square(board, us), board.sides[us ^ 1]
    leapers = (
        PAWN_ATTACKS[us, king] & board.kinds[PAWN] | KNIGHT_ATTACKS[king] & board.kinds[KNIGHT]
    )
    aligned = BISHOP_RAYS[king] & diagonal_sliders(board) | ROOK_RAYS[king] & straight_sliders(
        board
    )
    checkers, pinned, snipers = leapers & enemies, NOWHERE, aligned & enemies
    while snipers:
        sniper = lowest(snipers)
        shields = BETWEEN[king, sniper] & occupied(board)
        checkers |= NOWHERE if shields else bit(sniper)
        pinned |= NOWHERE if without_lowest(shields) else shields
        snipers = without_lowest(snipers)
    board.checkers = checkers
    board.pinned = pinned & board.sides[us]
    board.threatened = checkers != NOWHERE


@routine
def en_passant_capturers(board: Board, target: int) -> U64:
    """The mover's pawns that may take en passant. Two pawns leave one rank at once, which no pin
    describes, so each capture is tried."""
    us = board.mover
    victim = bit(target - forward(us))
    candidates = PAWN_ATTACKS[us ^ 1, target] & pieces(board, PAWN, us)
    legal = NOWHERE
    while candidates:
        pawn = bit(lowest(candidates))
        blockers = occupied(board) ^ pawn ^ victim | bit(target)
        if not attackers(board, king_square(board, us), blockers) & board.sides[us ^ 1] & ~victim:
            legal |= pawn
        candidates = without_lowest(candidates)
    return legal


@inline
def king_attacks(board: Board, colour: int) -> U64:
    return KING_ATTACKS[king_square(board, colour)]


@inline
def threats(board: Board) -> tuple[U64, U64, U64, U64]:
    """The squares attacked by enemy pawns; by those or minors; by those or rooks; by anything.

    Sliders see through the mover's king, which cannot hide behind itself.
    """
    them = board.mover ^ 1
    blockers = occupied(board) ^ pieces(board, KING, them ^ 1)
    by_pawns = pawn_attacks(pieces(board, PAWN, them), them)
    by_minors = by_pawns | attacks_of(board, KNIGHT, them, blockers)
    by_minors |= attacks_of(board, BISHOP, them, blockers)
    by_rooks = by_minors | attacks_of(board, ROOK, them, blockers)
    by_any = by_rooks | attacks_of(board, QUEEN, them, blockers)
    return by_pawns, by_minors, by_rooks, by_any | king_attacks(board, them)


@inline
def check_answers(board: Board, king: int) -> U64:
    """Where a piece other than the king may land, as far as checks go."""
    if not board.checkers:
        return ~NOWHERE
    if without_lowest(board.checkers):
        return NOWHERE
    return BETWEEN[king, lowest(board.checkers)] | board.checkers


@inline
def can_castle(board: Board, king: int, rook: int, danger: U64) -> bool:
    # In Chess960 the rook itself may be all that shields the king's new square.
    is_unsafe = (castling_path(king, rook) | bit(king)) & danger or board.pinned >> rook & 1
    return has_room_to_castle(board, king, rook) and not is_unsafe


@inline
def is_safe_for_king(board: Board, king: int, target: int) -> bool:
    blockers = occupied(board) ^ bit(king)
    return not attackers(board, target, blockers) & board.sides[board.mover ^ 1]


@inline
def put_king_moves(
    board: Board, out: MoveList, count: int, mode: int, wanted: U64, danger: U64
) -> int:
    us = board.mover
    king = king_square(board, us)
    if mode == NOISY_MOVES:
        # Testing the king's few captures one by one is cheaper than finding every threat.
        targets = targets_of(board, KING, king) & wanted
        while targets:
            target = lowest(targets)
            if is_safe_for_king(board, king, target):
                count = put_move(
                    board, out, count, mode, encode(king, target, 2 * KING + us), danger
                )
            targets = without_lowest(targets)
        return count
    safe = wanted & ~danger
    count = put_piece_moves(board, out, count, mode, KING, safe, danger, NOWHERE, NOWHERE, king)
    rooks = board.castling_rooks & board.sides[us]
    while rooks:
        rook = lowest(rooks)
        if can_castle(board, king, rook, danger):
            move = encode(king, rook, 2 * KING + us) | CASTLING
            count = put_move(board, out, count, mode, move, danger)
        rooks = without_lowest(rooks)
    return count


@inline
def _put_unpinned(
    board: Board, out: MoveList, count: int, mode: int, kind: int, to: U64, danger: U64, unsafe: U64
) -> int:
    """The moves of one kind of piece that break no pin."""
    king = king_square(board, board.mover)
    return put_piece_moves(board, out, count, mode, kind, to, danger, unsafe, board.pinned, king)


@inline
def generate(board: Board, out: MoveList, count: int, mode: int) -> int:
    """Append moves to the `count` that are in `out`, and return the new count."""
    us = board.mover
    by_pawns = by_minors = by_rooks = danger = NOWHERE
    if mode == NOISY_MOVES:
        wanted = board.sides[us ^ 1]
    else:
        wanted = ~occupied(board) if mode == QUIET_MOVES else ~board.sides[us]
        by_pawns, by_minors, by_rooks, danger = threats(board)
    king = king_square(board, us)
    answers = check_answers(board, king)
    if answers:
        allowed = wanted & answers
        count = put_pawn_moves(board, out, count, mode, answers, danger, board.pinned, king)
        if mode != QUIET_MOVES and board.en_passant:
            capturers = en_passant_capturers(board, board.en_passant)
            count = put_en_passant(board, out, count, mode, capturers)
        count = _put_unpinned(board, out, count, mode, KNIGHT, allowed, danger, by_pawns)
        count = _put_unpinned(board, out, count, mode, BISHOP, allowed, danger, by_pawns)
        count = _put_unpinned(board, out, count, mode, ROOK, allowed, danger, by_minors)
        count = _put_unpinned(board, out, count, mode, QUEEN, allowed, danger, by_rooks)
    return put_king_moves(board, out, count, mode, wanted, danger)


@routine
def count_moves(board: Board) -> int:
    return generate(board, MoveList(0), 0, COUNT_ONLY)


@inline
def generate_checks(board: Board, out: MoveList) -> int:
    """Quiet moves by which a knight, bishop, rook or queen gives check itself. Not for evasions."""
    their_king, blockers = king_square(board, board.mover ^ 1), occupied(board)
    count = 0
    for kind in (KNIGHT, BISHOP, ROOK, QUEEN):
        checks = piece_attacks(kind, their_king, blockers) & ~blockers
        count = _put_unpinned(board, out, count, QUIET_MOVES, kind, checks, NOWHERE, NOWHERE)
    # Most positions have no check, and are spared finding the threats.
    danger = threats(board)[3] if count else NOWHERE
    for index in range(count):
        out.moves[index] |= exposure(out.moves[index], danger)
    return count


@inline
def is_legal(board: Board, move: int) -> bool:
    """Whether any 32 bits are a move that is safe to play, whatever circumstances they claim."""
    us = board.mover
    origin, target, piece = origin_of(move), target_of(move), piece_of(move)
    if piece >= EMPTY or piece & 1 != us or board.squares[origin] != piece:
        return False
    kind, king = piece >> 1, king_square(board, us)
    flags = move & (CASTLING | EN_PASSANT | PROMOTION)
    if flags == CASTLING:
        has_right = kind == KING and (board.castling_rooks & board.sides[us]) >> target & 1
        return bool(has_right) and can_castle(board, king, target, threats(board)[3])
    if flags == EN_PASSANT:
        is_possible = board.en_passant != 0 and target == board.en_passant
        return is_possible and bool(en_passant_capturers(board, target) >> origin & 1)
    if not is_ordinary_move(board, move):
        return False
    if kind == KING:
        return is_safe_for_king(board, king, target)
    allowed = check_answers(board, king)
    if board.pinned >> origin & 1:
        allowed &= LINE[king, origin]
    return bool(allowed >> target & 1)
