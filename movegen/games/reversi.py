"""Reversi on two bitboards, the mover's and the opponent's. Bit 0 is a1, at the top left.

`playable`, `flipped` and `final_margin` work on bare bitboards, for code that keeps no `Board`.
A move holds its square plus 1, and then the mover.
"""

from movegen.contract import Header, MoveList
from movegen.errors import PositionError, quoted
from movegen.jit import U64, inline, kernel, u64
from movegen.jit.intrinsics import bit, lowest, popcount, scramble, without_lowest
from movegen.jit.rays import closed_runs, past_runs
from movegen.rules import Rules
from movegen.scene import DISCS, Gesture, Ground, Piece, Scene, cell_name, coordinates, grid

PASS = 64
"""Stands for the square of a move that has none."""
START = "-" * 27 + "OX------XO" + "-" * 27 + " X"

NOT_FILE_A = u64(0xFEFEFEFEFEFEFEFE)
NOT_FILE_H = u64(0x7F7F7F7F7F7F7F7F)
_CENTRE = 0x0000001818000000
_MOVER_SHIFT = 7
_OWNERS = {"X": 0, "*": 0, "O": 1, "-": None, ".": None}


class Board(Header):
    own: U64
    other: U64
    playable: U64
    """The squares that the mover can take."""


@inline
def playable(own: U64, other: U64) -> U64:
    return past_runs(own, other) & ~(own | other)


@inline
def flipped(own: U64, other: U64, square: int) -> U64:
    """The discs that turn when the mover takes an empty square; none if that is illegal."""
    return closed_runs(bit(square), other, own)


@inline
def final_margin(own: U64, other: U64) -> int:
    """The mover's lead in a finished game. Empty squares go to the winner."""
    lead, empty = popcount(own) - popcount(other), popcount(~(own | other))
    return lead + empty if lead > 0 else lead - empty if lead < 0 else 0


@kernel
def surroundings(squares: U64) -> U64:
    """The squares and all that touch them."""
    wide = squares | (squares << u64(1) & NOT_FILE_A) | (squares >> u64(1) & NOT_FILE_H)
    return wide | wide << u64(8) | wide >> u64(8)


@inline
def encode(square: int, mover: int) -> int:
    return square + 1 | mover << _MOVER_SHIFT


@inline
def square_of(move: int) -> int:
    return move % (1 << _MOVER_SHIFT) - 1


@inline
def key_of(own: U64, other: U64, mover: int) -> U64:
    return scramble(own ^ scramble(other) + u64(mover + 1) * u64(0x9E3779B97F4A7C15))


@kernel
def set_up(board: Board, own: U64, other: U64, mover: int) -> None:
    squares = playable(own, other)
    board.own, board.other, board.playable = own, other, squares
    board.key = key_of(own, other, mover)
    board.structure_keys[0] = board.structure_keys[1] = board.structure_keys[2] = 0
    board.reversible_plies = board.drawn = 0
    board.mover = mover
    board.over = squares == 0 and playable(other, own) == 0
    board.threatened = squares == 0 and not board.over


@kernel
def legal_moves(board: Board, moves: MoveList) -> int:
    count, squares = 0, board.playable
    if squares == 0:
        moves.moves[0] = encode(PASS, board.mover)
        return 1 - board.over
    while squares:
        moves.moves[count] = encode(lowest(squares), board.mover)
        squares = without_lowest(squares)
        count += 1
    return count


@kernel
def count_moves(board: Board) -> int:
    return popcount(board.playable) + board.threatened


@kernel
def play(parent: Board, child: Board, move: int) -> None:
    own, other = parent.own, parent.other
    if parent.playable:
        turned = flipped(own, other, square_of(move))
        own, other = own | turned | bit(square_of(move)), other ^ turned
    set_up(child, other, own, 1 - parent.mover)


@kernel
def outcome(board: Board) -> int:
    return final_margin(board.own, board.other)


class Reversi(Rules[Board]):
    name = "reversi"
    title = "Reversi"
    players = ("Black", "White")
    tagline = "Trap discs, and turn them over"
    how_to_play = (
        "Put down a disc so that a straight line of the other side's discs is trapped between it "
        "and another of yours.\n"
        "Every disc that you trap turns over to your colour.\n"
        "If you cannot trap anything, you must pass.\n"
        "When nobody can move, whoever has more discs wins, and gets any empty squares too."
    )
    example = "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7 d7 g6 f8 f7 g5 h6"
    solvability = (
        "Every move fills a square, so an ending with about 20 empty squares can be searched to "
        "the last disc in seconds, and each further square roughly triples the work. The whole "
        "game was shown to be a draw in 2023, on a supercomputer."
    )
    scored = True

    state = Board
    legal_moves = legal_moves
    count_moves = count_moves
    play = play
    outcome = outcome

    def start(self) -> Board:
        return self.parse(START)

    def parse(self, text: str) -> Board:
        # Published positions also use `*` and `.`, spaces between ranks, and a closing semicolon.
        marks = "".join(text.upper().split()).removesuffix(";")
        mover = _OWNERS.get(marks[-1:])
        if len(marks) != 65 or mover is None or not set(marks) <= _OWNERS.keys():
            raise PositionError(
                "a reversi position is 64 of X, O and - from a1 to h8, a space, and X or O to "
                f"move; not {quoted(text)}"
            )
        own, other = (
            sum(1 << square for square in range(64) if _OWNERS[marks[square]] == side)
            for side in (mover, 1 - mover)
        )
        # Other discs may stand anywhere, as those of a handicap do in the corners.
        if (own | other) & _CENTRE != _CENTRE:
            raise PositionError("d4, e4, d5 and e5 must all hold discs, as they do from the start")
        board = Board.new()
        set_up(board, own, other, mover)
        return board

    def discs(self, state: Board) -> tuple[int, int]:
        """Black's bitboard and White's."""
        return (state.other, state.own) if state.mover else (state.own, state.other)

    def format(self, state: Board) -> str:
        black, white = self.discs(state)
        marks = ("-XO"[(black >> square & 1) + 2 * (white >> square & 1)] for square in range(64))
        return f"{''.join(marks)} {'XO'[state.mover]}"

    def move_text(self, state: Board, move: int) -> str:
        square = move % (1 << _MOVER_SHIFT) - 1
        return "pass" if square == PASS else cell_name(square % 8, square // 8)

    def ending(self, state: Board) -> str:
        own, other = state.own.bit_count(), state.other.bit_count()
        if not (empty := 64 - own - other):
            return "the board is full"
        if own == other:
            return "nobody can move"
        return f"nobody can move; the winner gets {empty} empty square{'s' * (empty > 1)}"

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        taken = state.own | state.other
        if any(taken >> at & 1 and cell_name(at % 8, at // 8) == target for at in range(64)):
            return ""
        return "Your disc must trap at least one of the other side's discs."

    def arrange(self, scene: Scene, mover: int) -> str:
        return f"{scene.letters('-')} {'XO'[mover]}"

    def scene(self, state: Board) -> Scene:
        black, white = self.discs(state)

        def disc(file: int, rank: int) -> Piece | None:
            square = 1 << 8 * rank + file
            return DISCS[0] if black & square else DISCS[1] if white & square else None

        moves = (self.move_text(state, move) for move in self.moves(state))
        return Scene(
            grid(8, 8, disc, Ground.FELT, top_down=True),
            {move: Gesture(label="Pass") if move == "pass" else Gesture(move) for move in moves},
            tallies=(black.bit_count(), white.bit_count()),
            kit=DISCS,
            **coordinates(8, 8, top_down=True),
        )
