"""Changes in a chess position that last: the king's safety, the pawns, and where pieces get to.

A feature is something that counts against one side. It is a reason if it grows early in one line
and stays, while the other line has less of it.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from movegen.games.chess.board import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from movegen.games.chess.geometry import SQUARE_NAMES
from uci_engine.coach.variation import Idea, Variation
from uci_engine.games.chess.survey import Survey, ends_of, rank_of, squares_of

Extent: TypeAlias = dict[int, int]
"""How much there is of a feature, by square."""
Cause: TypeAlias = Callable[[Sequence[Survey], int], bool]
"""Given the boards as far as the one on which a feature has grown against a colour."""

_COMPARED_PLIES = range(8, 11)
"""A change must last through these, and there the lines are compared."""
_ENDING_PIECES = 6
"""With the kings."""
CENTRE_FILES = (3, 4, 5)
_WING_FILES = (0, 1, 2, 5, 6, 7)
CENTRE = (27, 28, 35, 36)


class Feature(NamedTuple):
    theme: str
    extent: Callable[[Survey, int], Extent]
    """Against that colour."""
    words: str
    """With `us` for that colour, `them` for the other, and a `square`, `file` and `piece`."""
    cause: Cause | None = None
    """What must have brought it about, for the words to be true."""
    may_be_grave: bool = False
    """Whether, though it is among the minor ones, it can account for a grave error."""


class Change(NamedTuple):
    idea: Idea
    words: str


def change_along(
    features: Sequence[Feature], line: Variation, other: Variation, colour: int, plies: int
) -> Change | None:
    """The earliest against a colour, within so many plies."""
    boards, others = (
        [*map(Survey, it.positions[: _COMPARED_PLIES.stop + 1])] for it in (line, other)
    )
    settled, rivals = (
        _settled(boards),
        [others[it] for it in _settled(others) if it in _COMPARED_PLIES],
    )
    if not (rivals and any(it in _COMPARED_PLIES for it in settled)):
        return None
    changes = (_change(feature, boards, settled, rivals, colour) for feature in features)
    early = (change for change in changes if change and change.idea.ply <= plies)
    due = (it for it in early if not _is_chosen(line, boards, it.idea.ply, colour))
    return min(due, key=lambda change: change.idea.ply, default=None)


def _is_chosen(line: Variation, boards: list[Survey], ply: int, colour: int) -> bool:
    """Whether a later move is this colour's own choice, and so no fault of the line's first. It is
    not if it answers a check, takes back, or moves a piece that has just been attacked."""
    board = boards[ply - 1]
    if ply == 1 or board.mover != colour or board.is_check:
        return False
    (origin, target), last = ends_of(line.code(ply)), ends_of(line.code(ply - 1))[1]
    takes_back = target == last and boards[ply - 2].value(last)
    return not (takes_back or board.attacks(last, origin))


def _settled(boards: list[Survey]) -> list[int]:
    """The plies that no capture follows, and the last. In mid-exchange a feature comes and goes."""
    men = [board.occupied.bit_count() for board in boards]
    last = min(len(boards), _COMPARED_PLIES.stop) - 1
    return [*(ply for ply in range(1, last) if men[ply + 1] >= men[ply]), last]


def _change(
    feature: Feature, boards: list[Survey], settled: list[int], rivals: list[Survey], colour: int
) -> Change | None:
    extents = [feature.extent(board, colour) for board in boards]
    levels = [sum(extent.values()) for extent in extents]
    usual = max(levels[0], *(sum(feature.extent(board, colour).values()) for board in rivals))
    lasting = list(takewhile(lambda ply: levels[ply] > usual, reversed(settled)))
    if not lasting:
        return None
    ply = max(it for it in range(1, lasting[-1] + 1) if levels[it - 1] <= usual)
    if feature.cause and not feature.cause(boards[: ply + 1], colour):
        return None
    square = max(extents[ply], key=lambda it: extents[ply][it] - extents[ply - 1].get(it, 0))
    name, sides = SQUARE_NAMES[square], boards[0].position.rules.players
    piece = boards[ply].value(square) and boards[ply].name(square)
    words = feature.words.format(
        us=sides[colour], them=sides[1 - colour], square=name, file=name[0], piece=piece
    )
    return Change(Idea(feature.theme, ply, rings=[name]), words)


def _moved(kind: int, *, is_own: bool) -> Cause:
    def cause(boards: Sequence[Survey], colour: int) -> bool:
        side, (before, after) = colour ^ (not is_own), boards[-2:]
        return before.mover == side and before.pieces(kind, side) != after.pieces(kind, side)

    return cause


def _both_had_queens(boards: Sequence[Survey], colour: int) -> bool:
    return all(boards[0].pieces(QUEEN, side) for side in (0, 1))


def _is_attackable(board: Survey, colour: int) -> bool:
    """Whether the other side has enough left for the king's safety to matter."""
    return bool(board.pieces(QUEEN, 1 - colour))


def _exposed_king(board: Survey, colour: int) -> Extent:
    king = board.king(colour)
    return {king: 1} if rank_of(king, colour) >= 2 and _is_attackable(board, colour) else {}


def _stranded_king(board: Survey, colour: int) -> Extent:
    king = board.king(colour)
    may_castle = board.position.state.castling_rooks & board.sides[colour]
    is_stranded = king & 7 in CENTRE_FILES and not may_castle and _is_attackable(board, colour)
    return {king: 1} if is_stranded else {}


def _gaps_in_shelter(board: Survey, colour: int) -> Extent:
    """The files beside a king on the wing that have no pawn of its own on their first squares."""
    king = board.king(colour)
    if (
        king & 7 not in _WING_FILES
        or rank_of(king, colour) > 1
        or not _is_attackable(board, colour)
    ):
        return {}
    covered = {pawn & 7 for pawn in board.pieces(PAWN, colour) if rank_of(pawn, colour) <= 2}
    files = {file for file in range(8) if abs(file - (king & 7)) <= 1}
    return {8 * (6 if colour else 1) + file: 1 for file in sorted(files - covered)}


def _pawns_ahead(board: Survey, square: int, colour: int, files: Sequence[int]) -> Iterator[int]:
    """The other side's, in front of one of this colour's men, on files at these distances."""
    for pawn in board.pieces(PAWN, 1 - colour):
        if abs((pawn & 7) - (square & 7)) in files and rank_of(pawn, colour) > rank_of(
            square, colour
        ):
            yield pawn


def _passed_pawns(board: Survey, colour: int) -> Extent:
    pawns = board.pieces(PAWN, 1 - colour)
    return {pawn: 1 for pawn in pawns if not any(_pawns_ahead(board, pawn, 1 - colour, (0, 1)))}


def _runner(board: Survey, colour: int) -> Extent:
    """The furthest passed pawn, once it is over the middle."""
    ranks = {pawn: rank_of(pawn, 1 - colour) - 3 for pawn in _passed_pawns(board, colour)}
    furthest = max(ranks, key=ranks.__getitem__, default=None)
    return {furthest: ranks[furthest]} if furthest is not None and ranks[furthest] > 0 else {}


def _blockaded_pawns(board: Survey, colour: int) -> Extent:
    """In an ending, this colour's passed pawns whose way the other king has reached."""
    king, pieces = board.king(1 - colour), board.occupied & ~board.kinds[PAWN]
    if board.kinds[QUEEN] or pieces.bit_count() > _ENDING_PIECES:
        return {}
    return {
        pawn: 1
        for pawn in _passed_pawns(board, 1 - colour)
        if abs((pawn & 7) - (king & 7)) <= 1 and rank_of(king, colour) > rank_of(pawn, colour)
    }


def _doubled_pawns(board: Survey, colour: int) -> Extent:
    pawns = board.pieces(PAWN, colour)
    return {pawn: 1 for pawn in pawns if any(it & 7 == pawn & 7 for it in pawns if it < pawn)}


def _isolated_pawns(board: Survey, colour: int) -> Extent:
    pawns, passed = board.pieces(PAWN, colour), _passed_pawns(board, 1 - colour)
    files = {pawn & 7 for pawn in pawns}
    alone = (pawn for pawn in pawns if not {(pawn & 7) - 1, (pawn & 7) + 1} & files)
    return {pawn: 1 for pawn in alone if pawn not in passed}


def _broken_pair(board: Survey, colour: int) -> Extent:
    own, other = (board.pieces(BISHOP, side) for side in (colour, 1 - colour))
    is_traded = len(board.pieces(KNIGHT, colour)) > len(board.pieces(KNIGHT, 1 - colour))
    return dict.fromkeys(other, 1) if len(own) < len(other) == 2 and is_traded else {}


def _invading_rooks(board: Survey, colour: int) -> Extent:
    return {rook: 1 for rook in board.pieces(ROOK, 1 - colour) if rank_of(rook, colour) <= 1}


def _outposts(board: Survey, colour: int) -> Extent:
    """Knights in this colour's half that none of its pawns can drive off."""
    return {
        knight: 1
        for knight in board.pieces(KNIGHT, 1 - colour)
        if rank_of(knight, colour) in (2, 3)
        and 0 < knight & 7 < 7
        and not any(_pawns_ahead(board, knight, 1 - colour, (1,)))
    }


def _wedges(board: Survey, colour: int) -> Extent:
    return {pawn: 1 for pawn in board.pieces(PAWN, 1 - colour) if rank_of(pawn, colour) == 2}


def _open_files(board: Survey, colour: int) -> Extent:
    """Those that the other side's rooks have to themselves."""
    taken = {it & 7 for it in (*squares_of(board.kinds[PAWN]), *board.pieces(ROOK, colour))}
    rooks = {rook & 7: rook for rook in board.pieces(ROOK, 1 - colour) if rook & 7 not in taken}
    return dict.fromkeys(rooks.values(), 1)


def _active_king(board: Survey, colour: int) -> Extent:
    king = board.king(1 - colour)
    is_active = king in CENTRE or rank_of(king, colour) < 4
    return {king: 1} if is_active and not board.kinds[QUEEN] else {}


def _shut_in(board: Survey, colour: int) -> Extent:
    """Minor pieces with at most one square that neither their own men nor enemy pawns deny them."""
    denied = {it for pawn in board.pieces(PAWN, 1 - colour) for it in board.attacked_by(pawn)}
    denied |= set(squares_of(board.sides[colour]))
    minors = board.pieces(KNIGHT, colour) + board.pieces(BISHOP, colour)
    return {piece: 1 for piece in minors if len(set(board.attacked_by(piece)) - denied) <= 1}


def _on_the_rim(board: Survey, colour: int) -> Extent:
    return {knight: 1 for knight in board.pieces(KNIGHT, colour) if knight & 7 in (0, 7)}


def _pawn_centre(board: Survey, colour: int) -> Extent:
    """The other side's pawns in the centre, beyond as many as this one has there."""
    own, other = (
        [it for it in board.pieces(PAWN, side) if it in CENTRE] for side in (colour, 1 - colour)
    )
    return dict.fromkeys(other[len(own) :], 1) if _is_attackable(board, colour) else {}


def _lag(board: Survey, colour: int) -> Extent:
    """The minor pieces that are still at home, beyond as many as the other side has there."""
    own, other = (
        [
            it
            for kind in (KNIGHT, BISHOP)
            for it in board.pieces(kind, side)
            if not rank_of(it, side)
        ]
        for side in (colour, 1 - colour)
    )
    return dict.fromkeys(own[len(other) :], 1) if _is_attackable(board, colour) else {}


def _no_queens(board: Survey, colour: int) -> Extent:
    return {} if board.kinds[QUEEN] else {board.king(colour): 1}


def _no_pieces(board: Survey, colour: int) -> Extent:
    is_bare = board.occupied == board.kinds[PAWN] | board.kinds[KING]
    return {board.king(colour): 1} if is_bare and board.kinds[PAWN] else {}


_OWN_KING, _THEIR_KING = _moved(KING, is_own=True), _moved(KING, is_own=False)
_OWN_PAWN, _THEIR_PAWN = _moved(PAWN, is_own=True), _moved(PAWN, is_own=False)

KING_SAFETY = (
    Feature("king's shelter", _exposed_king, "brings {us}'s king into the open", _OWN_KING),
    Feature("castling", _stranded_king, "leaves {us}'s king in the centre, unable to castle"),
    Feature(
        "king's shelter",
        _gaps_in_shelter,
        "leaves a gap in the shelter of {us}'s king, on the {file}-file",
    ),
)
PASSED_PAWNS = (
    Feature("passed pawn", _passed_pawns, "gives {them} a passed pawn on {square}"),
    Feature("passed pawn", _runner, "lets {them}'s passed pawn advance to {square}", _THEIR_PAWN),
)
STRUCTURE = (
    *PASSED_PAWNS,
    Feature(
        "passed pawn",
        _blockaded_pawns,
        "lets {them}'s king get in front of the passed pawn on {square}",
        _THEIR_KING,
    ),
    Feature("bishop pair", _broken_pair, "leaves only {them} with the bishop pair"),
    Feature("weak pawn", _doubled_pawns, "leaves {us} with doubled pawns on the {file}-file"),
    Feature(
        "weak pawn", _isolated_pawns, "leaves {us} with an isolated pawn on {square}", _OWN_PAWN
    ),
    Feature("active piece", _invading_rooks, "lets {them}'s rook in on {square}"),
    Feature("trade", _no_pieces, "goes into a pawn ending"),
)
MAJOR = (*KING_SAFETY, *STRUCTURE)
MINOR = (
    Feature("active piece", _outposts, "gives {them}'s knight an outpost on {square}"),
    Feature(
        "active piece", _active_king, "lets {them}'s king come forward to {square}", _THEIR_KING
    ),
    Feature("space", _wedges, "lets {them} wedge a pawn in on {square}"),
    Feature("active piece", _open_files, "gives {them}'s rook the open {file}-file"),
    Feature("passive piece", _shut_in, "leaves {us}'s {piece} shut in on {square}"),
    Feature("passive piece", _on_the_rim, "leaves {us}'s knight on the rim, at {square}"),
    Feature("space", _pawn_centre, "gives {them} more pawns in the centre"),
    Feature("development", _lag, "leaves {us} behind in development"),
    Feature("trade", _no_queens, "brings a trade of queens", _both_had_queens, may_be_grave=True),
)
