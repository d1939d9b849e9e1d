"""What attacks what on a chess board, for the coach's questions."""

from collections.abc import Iterator
from functools import cached_property
from typing import cast

from movegen.games.chess import geometry, kernels
from movegen.games.chess.board import EMPTY, KING, ORIGIN_SHIFT
from movegen.games.chess.geometry import SQUARE_NAMES
from movegen.games.chess.rules import Chess
from movegen.position import Position

NAMES = ("pawn", "knight", "bishop", "rook", "queen", "king")
VALUES = (1, 3, 3, 5, 9, 100)
"""By kind, in pawns."""

BETWEEN: list[list[int]] = geometry.BETWEEN.tolist()
KING_ATTACKS: list[int] = geometry.KING_ATTACKS.tolist()
_SHARED_REACH = (
    geometry.KNIGHT_ATTACKS,
    geometry.BISHOP_RAYS,
    geometry.ROOK_RAYS,
    geometry.BISHOP_RAYS | geometry.ROOK_RAYS,
    geometry.KING_ATTACKS,
)
_REACH: list[list[int]] = [
    *geometry.PAWN_ATTACKS.tolist(),
    *(table.tolist() for table in _SHARED_REACH for _ in range(2)),
    [0] * 64,
]
"""By piece, or `EMPTY`, and square, on an empty board."""


def squares_of(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def ends_of(move: int) -> tuple[int, int]:
    """The origin and the target, which in castling is the rook's square."""
    return move >> ORIGIN_SHIFT & 63, move & 63


def names_of(*squares: int) -> tuple[str, ...]:
    return tuple(SQUARE_NAMES[square] for square in squares)


def rank_of(square: int, colour: int) -> int:
    """From 0 for that side's back rank."""
    return square >> 3 ^ 7 * colour


def is_mate(position: Position) -> bool:
    """A variant may also be won by its own aim, with the king in check."""
    return bool(position.state.checkers and not position.state.over and not position.codes)


class Survey:
    def __init__(self, position: Position) -> None:
        self.position, self.mover = position, position.mover
        self.squares: list[int] = position.state.squares.tolist()
        self.kinds: list[int] = position.state.kinds.tolist()
        self.sides: list[int] = position.state.sides.tolist()
        self.occupied = self.sides[0] | self.sides[1]
        self.is_check = bool(position.state.checkers)

    def kind(self, square: int) -> int:
        return self.squares[square] >> 1

    def colour(self, square: int) -> int:
        return self.squares[square] & 1

    def value(self, square: int) -> int:
        return 0 if self.squares[square] == EMPTY else VALUES[self.kind(square)]

    def name(self, square: int) -> str:
        return NAMES[self.kind(square)]

    def placed(self, square: int) -> str:
        """Such as "the knight on g4"."""
        return f"the {self.name(square)} on {SQUARE_NAMES[square]}"

    def pieces(self, kind: int, colour: int) -> list[int]:
        return list(squares_of(self.kinds[kind] & self.sides[colour]))

    def king(self, colour: int) -> int:
        return self.pieces(KING, colour)[0]

    def attacks(self, origin: int, target: int, through: int = 0) -> bool:
        """`through` has the squares to be taken as empty."""
        reaches = _REACH[self.squares[origin]][origin] >> target & 1
        return bool(reaches) and not BETWEEN[origin][target] & self.occupied & ~through

    def attacked_by(self, origin: int) -> list[int]:
        """Squares, whatever stands on them."""
        reach = squares_of(_REACH[self.squares[origin]][origin])
        return [target for target in reach if not BETWEEN[origin][target] & self.occupied]

    def attackers(self, square: int, colour: int) -> list[int]:
        return [it for it in squares_of(self.sides[colour]) if self.attacks(it, square)]

    def defenders(self, square: int) -> list[int]:
        return self.attackers(square, self.colour(square))

    def victims(self, origin: int) -> list[int]:
        """The enemies that a piece could profitably take: the most valuable first."""
        enemies = squares_of(self.sides[1 - self.colour(origin)])
        found = (it for it in enemies if self.attacks(origin, it) and self.is_target(it, origin))
        return sorted(found, key=self.value, reverse=True)

    def is_target(self, square: int, attacker: int) -> bool:
        return self.value(square) > self.value(attacker) or not self.defenders(square)

    def behind(self, attacker: int, front: int) -> int | None:
        """The fellow of the piece in front that the attacker would hit if that piece were gone."""
        fellows = squares_of(self.sides[self.colour(front)])
        lined_up = (it for it in fellows if BETWEEN[attacker][it] >> front & 1)
        return next((it for it in lined_up if self.attacks(attacker, it, 1 << front)), None)

    def pin_on(self, square: int) -> tuple[int, int] | None:
        """The pinning piece, and the more valuable one that this one shields from it."""
        for attacker in self.attackers(square, 1 - self.colour(square)):
            shielded = self.behind(attacker, square)
            if (
                shielded is not None
                and self.value(shielded) > self.value(square)
                and self.is_target(shielded, attacker)
            ):
                return attacker, shielded
        return None

    def gains(self, move: int, centipawns: int) -> bool:
        """Whether a move wins at least so much, once the captures on its square are over."""
        origin, target = ends_of(move)
        if origin == target:  # A drop takes nothing.
            after = Survey(self.position.after(move))
            captures = after.moves_between(None, target)
            return centipawns <= 0 and not any(after.gains(it, 1 - centipawns) for it in captures)
        return bool(kernels.exchange(self.position.state, move, centipawns))

    def moves_between(self, origin: int | None, target: int | None) -> list[int]:
        """The legal ones; None is any square."""
        ends = ((move, *ends_of(move)) for move in self.position.codes)
        return [move for move, a, b in ends if origin in (None, a) and target in (None, b)]

    @cached_property
    def passed(self) -> "Survey | None":
        """With the other side to move, as if the mover could pass. In check it cannot."""
        if self.is_check:
            return None
        state = self.position.state.new()
        cast(Chess, self.position.rules).null_move(self.position.state, state)
        return Survey(Position(self.position.rules, state))

    @cached_property
    def mate(self) -> "tuple[int, Survey] | None":
        """A move that mates at once, and the position that it makes."""
        for move in self.position.codes:
            if is_mate(after := self.position.after(move)):
                return move, Survey(after)
        return None
