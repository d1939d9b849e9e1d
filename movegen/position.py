"""A position in any game, with as much of its past as the repetition rule needs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from movegen.errors import PositionError
from movegen.jit import kept_property
from movegen.rules import Rules

if TYPE_CHECKING:
    import chess

AnyPosition: TypeAlias = "str | Position | chess.Board"
AnyMove: TypeAlias = "str | chess.Move"

LONGEST_POSITION = 4096
"""Characters."""
REMEMBERED_PLIES = 256
"""How far back a repetition is looked for."""


@dataclass(frozen=True)
class Result:
    winner: int | None
    """0 for player 1, 1 for player 2, None for a draw."""
    reason: str
    margin: int | None = None
    """The winner's lead, in games that keep a score."""


@dataclass(frozen=True, eq=False)
class Position:
    """Immutable: playing a move gives a new position. Two are equal if they have the same game and
    the same text, however they were reached."""

    rules: Rules[Any]
    state: Any
    earlier_keys: tuple[int, ...] = ()
    """The keys of the positions that could still recur, oldest first."""

    @classmethod
    def start(cls, rules: Rules[Any]) -> "Position":
        return cls(rules, rules.start())

    @classmethod
    def parse(cls, rules: Rules[Any], text: str) -> "Position":
        if len(text) > LONGEST_POSITION:
            raise PositionError(f"a position has at most {LONGEST_POSITION} characters")
        return cls(rules, rules.parse(text.strip()))

    @classmethod
    def of(
        cls, rules: Rules[Any], given: "AnyPosition | None", with_past: bool = True
    ) -> "Position":
        """From whatever a program may give. None is the start."""
        if isinstance(given, str):
            return cls.parse(rules, given)
        if given is None:
            return cls.start(rules)
        if not isinstance(given, Position):
            text, moves = rules.foreign_position(given, with_past)
            return cls.parse(rules, text).play(*moves)
        if given.rules is rules:
            return given
        if given.rules.spec != rules.spec:
            raise PositionError(f"the game is {rules.spec}, not {given.rules.spec}")
        if given.rules.state is not rules.state:
            raise PositionError(f"the position is of another version of {rules.name}")
        return given

    def __reduce__(self) -> tuple[Any, ...]:
        """A state may hold addresses, so it travels as text, with the count that text can lack."""
        counted = self.state.reversible_plies, self.state.drawn
        return _unpickled, (self.rules, str(self), *counted, self.earlier_keys)

    def _repr_svg_(self) -> str:
        """What a notebook shows."""
        from movegen.svg import scene_svg

        return scene_svg(self.rules.scene(self.state))

    def __str__(self) -> str:
        return self.rules.format(self.state)

    def __repr__(self) -> str:
        return f"<Position {self.rules.spec} {str(self)!r}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        # The keys settle most comparisons, and writing the text is slow.
        is_alike = self.state.key == other.state.key and self.rules.spec == other.rules.spec
        return is_alike and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(self.state.key)

    @property
    def mover(self) -> int:
        """0 for player 1, 1 for player 2."""
        return int(self.state.mover)

    @kept_property
    def codes(self) -> list[int]:
        """The legal moves as the kernels know them."""
        return self.rules.moves(self.state)

    @property
    def moves(self) -> list[str]:
        """The legal moves. A position that is drawn by repetition or a count still has some."""
        return [self.move_text(code) for code in self.codes]

    def move_text(self, code: int) -> str:
        return self.rules.move_text(self.state, code)

    def parse_move(self, text: str) -> int:
        return self.rules.parse_move(self.state, text)

    def read_move(self, move: AnyMove) -> int:
        """As `parse_move`, which takes only what a protocol may say, but from any notation."""
        text = move if isinstance(move, str) else self.rules.foreign_move(move)
        return self.rules.read_move(self.state, text)

    def play(self, *moves: AnyMove) -> "Position":
        """The position after some moves; raises `MoveError` at an illegal one."""
        position = self
        for move in moves:
            position = position.after(position.read_move(move))
        return position

    def after(self, code: int) -> "Position":
        """The position after one of `codes`, which is not checked."""
        child = self.rules.state.new()
        self.rules.play(self.state, child, code)
        kept = min(child.reversible_plies, REMEMBERED_PLIES)
        keys = (*self.earlier_keys, self.state.key)[-kept:] if kept else ()
        return Position(self.rules, child, keys)

    def line(self, codes: Iterable[int]) -> list[str]:
        """A line of play as text, as far as it is legal and the game lasts."""
        position, texts = self, list[str]()
        for code in codes:
            if code not in position.codes or (texts and position.result):
                break
            texts.append(position.move_text(code))
            position = position.after(code)
        return texts

    @kept_property
    def result(self) -> Result | None:
        """How the game has ended, or None while it goes on."""
        rules, state = self.rules, self.state
        if not self.codes:
            value = rules.outcome(state)
            winner = None if value == 0 else self.mover if value > 0 else 1 - self.mover
            return Result(winner, rules.ending(state), abs(value) if rules.scored else None)
        if state.drawn:
            return Result(None, rules.ending(state))
        if self.earlier_keys.count(state.key) >= 2:
            return Result(None, "threefold repetition")
        return None


def _unpickled(
    rules: Rules[Any], text: str, reversible_plies: int, drawn: int, keys: tuple[int, ...]
) -> Position:
    state = rules.parse(text)
    state.reversible_plies, state.drawn = reversible_plies, drawn
    return Position(rules, state, keys)
