"""Checkers (English draughts) on bitboards.

Square n of the notation is bit (n - 1) + (n - 1) // 8. The unused bits 8, 17 and 26 catch steps
off the side of the board, so that every diagonal step is a shift by 4 or 5; Black's men go up.

A move holds its last square and its first, from 0, in five bits each. Above them a jump has two
bits for each hop, the index of its direction in `STEPS`, first hop highest, under a leading 1.
"""

import re
from dataclasses import replace
from typing import Annotated

import numpy as np

from movegen.contract import NOISY, Header, MoveList
from movegen.errors import MoveError, PositionError, quoted
from movegen.jit import Array, inline, kernel, routine, u64
from movegen.jit.intrinsics import highest, lowest, scramble
from movegen.rules import Rules
from movegen.scene import CROWNED_DISCS, DISCS, Gesture, Ground, Piece, Scene, grid

START = "B:W21-32:B1-12"
QUIET_PLIES_TO_DRAW = 80
MEN_EACH = 12

STEPS = (4, 5, -4, -5)
"""Black's men take the first two and White's the others."""
_ROUTE_SHIFT = 10
_MEN, _KINGS = (tuple(replace(it, worth=1) for it in kinds) for kinds in (DISCS, CROWNED_DISCS))


def squares(*numbers: int) -> int:
    """The bitboard of some squares, by their numbers in the notation."""
    return sum(1 << (number - 1) + (number - 1) // 8 for number in numbers)


def place(number: int) -> tuple[int, int]:
    """A square's file and rank, from 0, with Black at the bottom."""
    rank, column = divmod(number - 1, 4)
    return 6 - 2 * column + rank % 2, rank


BOARD = squares(*range(1, 33))
CROWNING_ROW = (squares(29, 30, 31, 32), squares(1, 2, 3, 4))
"""By player."""
_NUMBER_AT = {place(number): number for number in range(1, 33)}


class Board(Header):
    pieces: Annotated[Array, np.int64, 2]
    """By player, men and kings alike."""
    kings: int


@inline
def upward(pieces: int) -> int:
    """Where the pieces could step towards White's side, were the board empty."""
    return (pieces << 4 | pieces << 5) & BOARD


@inline
def downward(pieces: int) -> int:
    return (pieces >> 4 | pieces >> 5) & BOARD


@inline
def vacant(board: Board) -> int:
    return BOARD ^ board.pieces[0] ^ board.pieces[1]


@inline
def movers(board: Board, side: int) -> tuple[int, int]:
    """A player's pieces that may go up the board, and those that may go down."""
    own = board.pieces[side]
    return (own & board.kings, own) if side else (own, own & board.kings)


@inline
def jumpers(board: Board, side: int) -> int:
    """A player's pieces that have a capture."""
    up, down = movers(board, side)
    prey, empty = board.pieces[1 - side], vacant(board)
    up &= (prey >> 4 & empty >> 8) | (prey >> 5 & empty >> 10)
    down &= (prey << 4 & empty << 8) | (prey << 5 & empty << 10)
    return up | down


@inline
def _encode(origin: int, target: int) -> int:
    return target - target // 9 | origin - origin // 9 << 5


@inline
def target_of(move: int) -> int:
    return (move & 31) + ((move & 31) >> 3)


@inline
def origin_of(move: int) -> int:
    return target_of(move >> 5)


@inline
def captured_by(move: int) -> int:
    route, at, captured = (move & ~NOISY) >> _ROUTE_SHIFT, target_of(move), 0
    while route > 1:
        step = STEPS[route & 3]
        captured |= 1 << at - step
        at -= 2 * step
        route >>= 2
    return captured


@routine
def _add_jumps(
    moves: MoveList, count: int, origin: int, at: int, route: int, ways: int, prey: int, empty: int
) -> int:
    """Every way to finish a jump that has come to `at`. `ways` has a bit for each of `STEPS`.

    A man that reaches the far row has no way on, so being crowned ends its move.
    """
    before = count
    for direction in range(4):
        over = at + STEPS[direction]
        landing = over + STEPS[direction]
        if ways >> direction & 1 and landing >= 0 and prey >> over & empty >> landing & 1:
            longer, left = route << 2 | direction, prey ^ 1 << over
            count = _add_jumps(moves, count, origin, landing, longer, ways, left, empty)
    if count > before:
        return count
    moves.moves[count] = _encode(origin, at) | route << _ROUTE_SHIFT | NOISY
    return count + 1


@routine
def list_jumps(board: Board, moves: MoveList) -> int:
    count, origins, prey = 0, jumpers(board, board.mover), board.pieces[1 - board.mover]
    while origins:
        origin = lowest(origins)
        ways = 0b1111 if board.kings >> origin & 1 else 0b0011 << 2 * board.mover
        count = _add_jumps(moves, count, origin, origin, 1, ways, prey, vacant(board) | 1 << origin)
        origins &= origins - 1
    return count


@routine
def add_steps(board: Board, moves: MoveList, count: int, crowning: bool) -> int:
    """Append the steps that crown a man, which are noisy, or else all the others."""
    up, down = movers(board, board.mover)
    last_row = CROWNING_ROW[board.mover]
    chosen = (upward(last_row) | downward(last_row)) & ~board.kings
    if not crowning:
        chosen = ~chosen
    empty, flag = vacant(board), NOISY if crowning else 0
    for step in STEPS:
        origins = chosen & (up & empty >> step if step > 0 else down & empty << -step)
        while origins:
            origin = lowest(origins)
            moves.moves[count] = _encode(origin, origin + step) | flag
            origins &= origins - 1
            count += 1
    return count


@kernel
def legal_moves(board: Board, moves: MoveList) -> int:
    if board.threatened:
        return list_jumps(board, moves)
    return add_steps(board, moves, add_steps(board, moves, 0, True), False)


@inline
def _piece_key(side: int, kings: int, square: int) -> int:
    return scramble(u64(square + 1 << 2 | (kings >> square & 1) << 1 | side))


_WHITE_TO_MOVE = 0x2545F4914F6CDD1D


@inline
def _take_stock(board: Board) -> None:
    up, down = movers(board, board.mover)
    board.threatened = jumpers(board, board.mover) != 0
    board.over = not board.threatened and not (upward(up) | downward(down)) & vacant(board)
    board.drawn = board.reversible_plies >= QUIET_PLIES_TO_DRAW and not board.over
    board.structure_keys[0] = board.structure_keys[1] = board.structure_keys[2] = 0


@kernel
def set_up(board: Board) -> None:
    """Complete a board that has its pieces, its mover and its count of quiet plies."""
    key = _WHITE_TO_MOVE * board.mover
    for side in range(2):
        pieces = board.pieces[side]
        while pieces:
            key ^= _piece_key(side, board.kings, highest(pieces))
            pieces ^= 1 << highest(pieces)
    board.key = key
    _take_stock(board)


@kernel
def play(parent: Board, child: Board, move: int) -> None:
    mover, origin, target = parent.mover, origin_of(move), target_of(move)
    captured, was_king = captured_by(move), parent.kings >> origin & 1
    crowned = 1 << target if was_king else 1 << target & CROWNING_ROW[mover]
    child.kings = parent.kings & ~(captured | 1 << origin) | crowned
    # A king's jump can end where it began.
    child.pieces[mover] = parent.pieces[mover] ^ 1 << origin | 1 << target
    child.pieces[1 - mover] = parent.pieces[1 - mover] ^ captured
    child.mover = 1 - mover
    quiet_plies = min(parent.reversible_plies + 1, 2 * QUIET_PLIES_TO_DRAW)
    child.reversible_plies = quiet_plies if was_king and not captured else 0

    key = _piece_key(mover, parent.kings, origin) ^ _piece_key(mover, child.kings, target)
    while captured:
        key ^= _piece_key(1 - mover, parent.kings, lowest(captured))
        captured &= captured - 1
    child.key = parent.key ^ key ^ _WHITE_TO_MOVE
    _take_stock(child)


@kernel
def outcome(board: Board) -> int:
    return -1


def landings(move: int) -> list[int]:
    """The numbers of the squares that a move starts from and lands on, in order."""
    numbers, route = [(move & 31) + 1], (move & ~NOISY) >> _ROUTE_SHIFT
    if not route:
        return [(move >> 5 & 31) + 1, *numbers]
    while route > 1:
        earlier = squares(numbers[0]).bit_length() - 1 - 2 * STEPS[route & 3]
        numbers.insert(0, earlier - earlier // 9 + 1)
        route >>= 2
    return numbers


_PDN_POSITION = re.compile(
    r"(?P<mover>[BW]):(?P<one>[BW][^:]*):(?P<two>[BW][^:]*?)(?::H(?P<quiet>\d{1,3}))?(?::F\d+)?\.?",
    re.ASCII,
)
_PDN_PIECES = re.compile(r"(?P<king>K?)(?P<first>\d\d?)(?:-K?(?P<last>\d\d?))?", re.ASCII)
_PDN_MOVE = re.compile(r"\d\d?(?:[-x]\d\d?)+", re.ASCII)


class Checkers(Rules[Board]):
    name = "checkers"
    title = "Checkers"
    players = ("Black", "White")
    tagline = "Jump over every piece of the other side"
    how_to_play = (
        "Move a piece one square forward, slantwise, always on the dark squares.\n"
        "Jump over one of the other side's pieces to the empty square behind it, and you capture "
        "it. Keep jumping for as long as you can.\n"
        "If you can capture, you must. If there is more than one way, you choose.\n"
        "A piece that reaches the far row stops there and is crowned. It is now a king, and can "
        "go backwards too.\n"
        "You win when the other side has no pieces left, or cannot move.\n"
        "It is a draw if the same position comes three times, or if only kings move for 40 moves "
        "each and nothing is captured."
    )
    example = "11-15 23-19 8-11 22-17 9-13 17-14 10x17 21x14 15-18 19-15"
    solvability = (
        "Checkers has about 5 x 10^20 positions, and kings can wander for ever. It was shown to be "
        "a draw in 2007, after years of computing and with every ending of up to ten pieces "
        "stored. Only short forced wins and the smallest endings can be proved here."
    )

    state = Board
    legal_moves = legal_moves
    play = play
    outcome = outcome

    def start(self) -> Board:
        return self.parse(START)

    def parse(self, text: str) -> Board:
        bare = re.sub(r"\s*([:,-])\s*", r"\1", text.upper())
        found = _PDN_POSITION.fullmatch(bare.removeprefix("[FEN").removesuffix("]").strip(' "'))
        if not found or found["one"][0] == found["two"][0]:
            raise PositionError(
                "a checkers position is the player to move, White's squares and Black's, with K "
                f"for a king, as in B:W21,22:B1,K2; not {quoted(text)}"
            )
        board = Board.new()
        for listed in (found["one"], found["two"]):
            self._place(board, "BW".index(listed[0]), listed[1:])
        board.mover = "BW".index(found["mover"])
        board.reversible_plies = min(int(found["quiet"] or 0), QUIET_PLIES_TO_DRAW)
        if not board.pieces[1 - board.mover]:
            raise PositionError(f"{self.players[1 - board.mover]} moved last, so must have a piece")
        set_up(board)
        return board

    def _place(self, board: Board, side: int, listed: str) -> None:
        player, other, own, kings = self.players[side], int(board.pieces[1 - side]), 0, 0
        for item in filter(None, listed.split(",")):
            found = _PDN_PIECES.fullmatch(item.strip())
            if (
                not found
                or not 0 < int(found["first"]) <= int(found["last"] or found["first"]) < 33
            ):
                raise PositionError(
                    f"squares are 1 to 32, written as in 7, K7 or 1-12; not {quoted(item)}"
                )
            for number in range(int(found["first"]), int(found["last"] or found["first"]) + 1):
                square = squares(number)
                if square & (own | other):
                    raise PositionError(f"square {number} is listed twice")
                if square & CROWNING_ROW[side] and not found["king"]:
                    raise PositionError(f"{player}'s piece on {number} must be a king, K{number}")
                own |= square
                kings |= square if found["king"] else 0
        if (count := own.bit_count()) > MEN_EACH:
            raise PositionError(f"{player} has {count} pieces; the most is {MEN_EACH}")
        board.pieces[side] = own
        board.kings |= kings

    def format(self, state: Board) -> str:
        def listed(side: int) -> str:
            own, kings = int(state.pieces[side]), state.kings
            numbers = (number for number in range(1, 33) if own & squares(number))
            return ",".join(f"K{n}" if kings & squares(n) else str(n) for n in numbers)

        return f"{'BW'[state.mover]}:W{listed(1)}:B{listed(0)}"

    def move_text(self, state: Board, move: int) -> str:
        return ("x" if state.threatened else "-").join(map(str, landings(move)))

    def parse_move(self, state: Board, text: str) -> int:
        """As PDN allows, a jump may give only its first and last squares if that is clear."""
        if _PDN_MOVE.fullmatch(text.lower()):
            given = list(map(int, re.findall(r"\d+", text)))
            routes = {move: landings(move) for move in self.moves(state)}
            fits = [move for move, route in routes.items() if given == route] or [
                move for move, route in routes.items() if given == [route[0], route[-1]]
            ]
            if len(fits) > 1:
                choices = " or ".join(self.move_text(state, move) for move in fits)
                raise MoveError(f"ambiguous move {quoted(text)}; write {choices}")
            if fits and (state.threatened or "x" not in text.lower()):
                return fits[0]
        return super().parse_move(state, text)

    def ending(self, state: Board) -> str:
        if state.drawn:
            return "40 moves each with no capture and no man moved"
        return "no moves left" if state.pieces[state.mover] else "all pieces captured"

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        if state.threatened:
            return "You must capture."
        if origin is None:
            return ""
        way = "slantwise" if squares(int(origin)) & state.kings else "forward, slantwise"
        return f"That piece moves one square {way}, to an empty square."

    def arrange(self, scene: Scene, mover: int) -> str:
        listed: tuple[list[str], list[str]] = [], []
        for cell in scene.cells:
            if cell.piece and cell.ground is Ground.LIGHT:
                raise PositionError(f"pieces stand on dark squares, and {cell.name} is light")
            if cell.piece:
                crown = "K" * (cell.piece in _KINGS)
                listed[cell.piece.owner or 0].append(crown + cell.name)
        return f"{'BW'[mover]}:W{','.join(listed[1])}:B{','.join(listed[0])}"

    def scene(self, state: Board) -> Scene:
        def piece(file: int, rank: int) -> Piece | None:
            square = squares(_NUMBER_AT[file, rank]) if (file, rank) in _NUMBER_AT else 0
            kinds = _KINGS if square & state.kings else _MEN
            return next((kinds[side] for side in range(2) if square & state.pieces[side]), None)

        cells = grid(8, 8, piece)
        for (file, rank), number in _NUMBER_AT.items():
            index = 8 * rank + file
            cells[index] = replace(cells[index], name=str(number), label=str(number))
        gestures = {}
        for move in self.moves(state):
            text = self.move_text(state, move)
            origin, *route, target = map(str, landings(move))
            gestures[text] = Gesture(target, origin, tuple(route), label=text if route else "")
        numbers = {
            7 - rank: " ".join(f"{4 * rank + column:2}" for column in (4, 3, 2, 1))
            for rank in range(8)
        }
        return Scene(cells, gestures, row_notes=numbers, near_player=0, kit=_MEN + _KINGS)
