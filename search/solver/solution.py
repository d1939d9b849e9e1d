"""What the solver tells its caller."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from eval.hints.contract import WIN, Method

Value: TypeAlias = Literal["win", "draw", "loss", "unknown"]
Strength: TypeAlias = Literal["ultra-weak", "weak", "strong"]


@dataclass(frozen=True, kw_only=True)
class MoveValue:
    """What a move is proved to be worth to the player who makes it."""

    value: Value = "unknown"
    move: str | None = None
    plies: int | None = None
    """The length of a won or lost game, this move included, if the winner hurries and the loser
    delays. None in games that keep a score, and if only the value was proved."""
    margin: int | None = None
    """The final lead, in games that keep a score."""

    @property
    def is_proved(self) -> bool:
        return self.value != "unknown"

    @property
    def summary(self) -> str:
        """Such as "win in 5 plies", "loss by 2" or "draw"."""
        if self.plies and self.value != "draw":
            return f"{self.value} in {self.plies} {'ply' if self.plies == 1 else 'plies'}"
        return f"{self.value} by {abs(self.margin)}" if self.margin else self.value


@dataclass(frozen=True)
class Census:
    """All the positions that can be reached, finished ones too, by their value for the mover."""

    won: int
    drawn: int
    lost: int

    @property
    def positions(self) -> int:
        return self.won + self.drawn + self.lost


@dataclass(frozen=True, kw_only=True)
class Solution(MoveValue):
    """A position's value for the player to move, and a move that achieves it.

    There is no move if the value is unknown or the game is over.
    """

    strength: Strength | None = None
    """What was established. "ultra-weak": the value alone; the move keeps it, but may be slow.
    "weak": best play from this position. "strong": best play from every position that it leads to.
    """
    method: Method | None = None
    moves: tuple[MoveValue, ...] = ()
    """Every move, best first, if that was asked for."""
    candidates: tuple[str, ...] = ()
    """If the value is unknown: the moves that might still win or, if none can, might still draw."""
    census: Census | None = None
    """Of a strong solution. It counts from where the analysis began, which is an earlier position
    if the solver had one that covers this one."""
    nodes: int = 0
    seconds: float = 0.0
    caveats: tuple[str, ...] = ()
    """A sentence for each rule that the proof ignores."""
    notes: tuple[str, ...] = ()
    """Sentences: why the solver stopped short, if it did, and then the `caveats`."""


@dataclass(frozen=True)
class Progress:
    nodes: int
    seconds: float
    doing: str


def value_between(lower: int, upper: int) -> Value:
    if lower > 0:
        return "win"
    if upper < 0:
        return "loss"
    return "draw" if lower == upper else "unknown"


def move_value(move: str | None, lower: int, upper: int, scored: bool) -> MoveValue:
    """As much as two bounds prove."""
    value, exact = value_between(lower, upper), lower == upper
    plies = WIN - abs(lower) if exact and lower and not scored else None
    margin = lower if exact and scored else None
    return MoveValue(value=value, move=move, plies=plies, margin=margin)
