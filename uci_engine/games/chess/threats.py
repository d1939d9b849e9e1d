"""What a move of chess threatens, where no material is sure to follow."""

from movegen.games.chess.board import CASTLING, KING, PAWN, QUEEN
from movegen.games.chess.geometry import SQUARE_NAMES
from uci_engine.coach.variation import Idea, Variation
from uci_engine.games.chess import motifs
from uci_engine.games.chess.survey import BETWEEN, Survey, ends_of, names_of, squares_of

_CHECKS, _HUNTED_PLIES = 3, 9
"""So many checks in so many plies are an attack."""


def sharp_threat(line: Variation, ply: int) -> Idea | None:
    """Of the move at that ply."""
    before, board = (Survey(position) for position in line.positions[ply - 1 : ply + 1])
    move = line.code(ply)
    origin, target = ends_of(move)
    if move & CASTLING or _is_taken(line, ply):
        return None
    if board.passed and board.passed.mate and not before.mate:
        mate, mated = board.passed.mate
        is_back_rank = motifs.is_back_rank_mate(mated)
        where = "the back rank" if is_back_rank else SQUARE_NAMES[ends_of(mate)[1]]
        theme = "back rank" if is_back_rank else "mate threat"
        return Idea(theme, ply, f"a threat of mate on {where}", arrows=[names_of(*ends_of(mate))])
    if not before.gains(move, -motifs.CLEAR_GAIN):
        return None
    victims = [it for it in board.victims(target) if board.kind(it) != PAWN]
    if victims[1:]:
        return motifs.fork(board, ply, target, *victims[:2])
    for front in victims:
        behind = board.behind(target, front)
        if (
            behind is not None
            and 1 < board.value(behind) < board.value(front)
            and board.is_target(behind, target)
        ):
            return motifs.skewer(board, ply, target, front, behind)
        if trap := motifs.trap(board, ply, front):
            return trap
    if before.is_check:  # The move is an escape, whatever it uncovers.
        return None
    for slider in squares_of(board.sides[before.mover] & ~(1 << target)):
        for hit in board.victims(slider):
            if BETWEEN[slider][hit] >> origin & 1 and board.kind(hit) != PAWN:
                return motifs.discovery(board, ply, slider, hit)
    return None


def loose_capture(line: Variation, ply: int) -> Idea | None:
    """The move takes something that was not defended enough, and the captures round it pay."""
    before, (origin, target) = Survey(line.positions[ply - 1]), ends_of(line.code(ply))
    if line.code(ply) & CASTLING or not before.value(target):
        return None
    is_loose = before.gains(line.code(ply), motifs.CLEAR_GAIN) and _first_balance(line, ply) > 0
    return motifs.hanging(before, ply, origin, target) if is_loose else None


def king_hunt(line: Variation, ply: int) -> Idea | None:
    """The move begins a run of checks, while there is a queen to make it more than a nuisance."""
    board, player = Survey(line.positions[ply]), line.positions[ply - 1].mover
    plies = [it for it in line.plies_of(player) if ply <= it < ply + _HUNTED_PLIES]
    checks = [it for it in plies if line.positions[it].state.checkers]
    if len(checks) < _CHECKS or checks[0] > ply + 2 or not board.pieces(QUEEN, player):
        return None
    rings = names_of(board.king(1 - player))
    return Idea("king hunt", ply, "the start of a hunt for the king", rings=rings)


def tempo(line: Variation, ply: int) -> Idea | None:
    """The move attacks a piece, which then moves away."""
    board, target = Survey(line.positions[ply]), ends_of(line.code(ply))[1]
    if line.code(ply) & CASTLING or ply == len(line) or _is_taken(line, ply):
        return None
    fleeing = ends_of(line.code(ply + 1))[0]
    if fleeing in board.victims(target) and board.kind(fleeing) not in (PAWN, KING):
        name = f"a gain of time by attacking {board.placed(fleeing)}"
        return Idea("tempo", ply, name, arrows=[names_of(target, fleeing)])
    return None


def pinning(line: Variation, ply: int) -> Idea | None:
    """The move attacks a piece that is pinned to its king or queen."""
    board, target = Survey(line.positions[ply]), ends_of(line.code(ply))[1]
    if line.code(ply) & CASTLING or _is_taken(line, ply):
        return None
    for front in board.attacked_by(target):
        is_piece = board.sides[board.mover] >> front & 1 and board.kind(front) not in (PAWN, KING)
        if is_piece and (pin := board.pin_on(front)) and board.kind(pin[1]) >= QUEEN:
            return motifs.pin(board, ply, front, *pin, is_new=pin[0] == target)
    return None


def _is_taken(line: Variation, ply: int) -> bool:
    """Whether the piece that moves is captured at once, so that it threatens nothing."""
    return ply < len(line) and ends_of(line.code(ply + 1))[1] == ends_of(line.code(ply))[1]


def _first_balance(line: Variation, ply: int) -> int:
    """What the player of a ply has gained when the line first pauses from captures and checks."""
    boards, balance = [*map(Survey, line.positions)], 0
    for at in range(1, len(line) + 1):
        taken = motifs.taken_at(line, boards, at)
        if at > ply and not (taken or boards[at - 1].is_check):
            break
        balance += -taken if (at - ply) % 2 else taken
    return balance
