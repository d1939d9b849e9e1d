"""A game's rules as Python sees them: its kernels, its parameters and its notation."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from movegen.contract import Header, MoveList, RulesTable
from movegen.errors import GameError, MoveError, PositionError, quoted, wrong_type
from movegen.jit import Kernel, kept_property, start_of

if TYPE_CHECKING:
    from movegen.scene import Scene

State = TypeVar("State", bound=Header)

_MOVES_SHOWN = 40


@dataclass(frozen=True)
class Parameter:
    """One setting in a game's name, such as `size` in `tictactoe:size=4`."""

    name: str
    default: int | str | None
    """None if the game works it out from the other parameters."""
    accepts: range | tuple[str, ...] | None
    """Whole numbers, a choice of words, or None for text that the game checks itself."""
    meaning: str
    label: str = ""
    """What a player is asked, if `meaning` is not plain enough: "Board size"."""
    words: tuple[str, ...] = ()
    """What a player is shown in place of each value that it accepts."""

    @property
    def accepted(self) -> str:
        if isinstance(self.accepts, range):
            return f"{self.accepts[0]} to {self.accepts[-1]}"
        return " or ".join(self.accepts) if self.accepts else self.meaning

    def read(self, text: str) -> int | str:
        if isinstance(self.accepts, range):
            if text.isascii() and text.isdigit() and len(text) < 10 and int(text) in self.accepts:
                return int(text)
        elif self.accepts is None or text.lower() in self.accepts:
            return text.lower()
        raise GameError(f"{self.name} must be {self.accepted}, not {quoted(text)}")


class Rules(ABC, Generic[State]):
    """One game with its parameters chosen. A subclass names its kernels and writes its text.

    Whatever the kernels need of the parameters, `start` and `parse` put into the position.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    players: ClassVar[tuple[str, str]] = ("First", "Second")
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    tagline: str = ""
    """The aim, in a few words."""
    how_to_play: str = ""
    """A short rule sheet that a child can read, in plain text with a line for each rule. If the
    parameters change the aim or a rule, `__init__` rewrites these two."""
    example: ClassVar[str] = ""
    """Moves from the usual start, with spaces between, that lead to a picture of the game."""
    solvability: ClassVar[str] = ""
    """A few lines on why the game can or cannot be solved."""
    scored: ClassVar[bool] = False
    """Whether `outcome` is a margin worth enlarging, and not only a sign."""

    state: ClassVar[type[Header]]
    legal_moves: ClassVar[Kernel]
    """`(position, MoveList) -> count`. There are none exactly when the game is over."""
    count_moves: ClassVar[Kernel | None] = None
    """`(position) -> count`, if that is faster than listing them."""
    play: ClassVar[Kernel]
    """`(parent, child, move) -> None`. Writes the whole child and leaves the parent alone."""
    outcome: ClassVar[Kernel]
    """`(position) -> int`, asked when there are no moves: above 0 if `mover` has won, 0 for a
    draw, below 0 for a loss."""

    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        known = {parameter.name: parameter for parameter in self.parameters}
        self.settings: dict[str, Any] = {name: known[name].default for name in known}
        for name, text in (settings or {}).items():
            if name not in known:
                takes = ", ".join(known) or "none"
                raise GameError(f"{self.name} has no parameter {quoted(name)}; it takes {takes}")
            self.settings[name] = known[name].read(text)

    def __reduce__(self) -> tuple[Any, ...]:
        """Addresses mean nothing to another process, so only the settings travel."""
        chosen = (p.name for p in self.parameters if self.settings[p.name] != p.default)
        return type(self), ({name: str(self.settings[name]) for name in chosen},)

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def parse(self, text: str) -> State:
        """Read a position, raising `PositionError` unless the kernels can trust it."""

    @abstractmethod
    def format(self, state: State) -> str:
        """One line that `parse` reads back. It must not contain the word `moves`."""

    @abstractmethod
    def move_text(self, state: State, move: int) -> str:
        """One word, in lower case unless `parse_move` is replaced too."""

    @abstractmethod
    def scene(self, state: State) -> "Scene":
        """What the position looks like, for `d` and for the interface."""

    def refusal(self, state: State, origin: str | None, target: str) -> str:
        """Why pointing at the cell `target`, with the piece from `origin` in hand or with none,
        makes no move: "You must capture." Empty if the scene shows why: the cell is taken."""
        return ""

    def arrange(self, scene: "Scene", mover: int) -> str:
        """Text for `parse`, from a scene whose pieces and counts were changed in an editor."""
        raise PositionError(f"a position of {self.name} can only be given as text")

    def ending(self, state: State) -> str:
        """Why a position with no moves, or a `drawn` one, ends the game: "four in a row"."""
        return "move limit" if state.drawn else "no moves left"

    def parse_move(self, state: State, text: str) -> int:
        moves = {self.move_text(state, move): move for move in self.moves(state)}
        if text.lower() in moves:
            return moves[text.lower()]
        if not moves:
            raise MoveError(f"illegal move {quoted(text)}: the game is over")
        shown = " ".join(sorted(moves)[:_MOVES_SHOWN]) + (" ..." * (len(moves) > _MOVES_SHOWN))
        raise MoveError(f"illegal move {quoted(text)}; the legal moves are {shown}")

    def read_move(self, state: State, text: str) -> int:
        """As `parse_move`, but also in any notation that only people use."""
        return self.parse_move(state, text)

    def foreign_move(self, move: object) -> str:
        """The text of another library's move."""
        raise wrong_type("a move is a text", move)

    def foreign_position(self, position: object, with_past: bool) -> tuple[str, list[str]]:
        """Another library's position, as a text and the moves that lead on from it. There are none
        unless the past is wanted, for the repetition rule."""
        raise wrong_type(f"a position of {self.name} is a text or a Position", position)

    def compiled_parser(self) -> tuple[Kernel, int] | None:
        """A kernel `(position, address, length, setting) -> fault` that reads as `parse` does, and
        its setting. Many positions are then read without Python; `parse` gets those with faults."""
        return None

    def moves(self, state: State) -> list[int]:
        buffer = np.empty(MoveList.dtype.itemsize // 4, np.uint32)
        moves: list[int] = buffer[: self.legal_moves(state, start_of(buffer))].tolist()
        return moves

    @property
    def is_solitaire(self) -> bool:
        """Whether player 1 makes every move."""
        return False

    @property
    def favoured_side(self) -> int:
        """The side that a person gets unasked: 1 if player 2 is known to win by force."""
        return 0

    @property
    def heading(self) -> str:
        """The title, with whatever differs from the usual game: "Nim (misère)"."""
        changed = (p for p in self.parameters if self.settings[p.name] != p.default)
        variant = ", ".join(dict.fromkeys(map(self.setting_text, changed)))
        return f"{self.title} ({variant})" if variant else self.title

    def setting_text(self, parameter: Parameter) -> str:
        """How `heading` names a parameter that is not at its default."""
        return f"{parameter.name} {self.settings[parameter.name]}"

    @property
    def spec(self) -> str:
        """The name with the parameters that differ from their defaults."""
        changed = (p.name for p in self.parameters if self.settings[p.name] != p.default)
        settings = ",".join(f"{name}={self.settings[name]}" for name in changed)
        return f"{self.name}:{settings}" if settings else self.name

    def entries(self) -> dict[str, int | Kernel]:
        """What `RulesTable` holds, in its order."""
        return {
            "position_bytes": self.state.dtype.itemsize,
            "legal_moves": self.legal_moves,
            "count_moves": self.count_moves or 0,
            "play": self.play,
            "outcome": self.outcome,
            "scored": int(self.scored),
        }

    @kept_property
    def table(self) -> RulesTable:
        table = RulesTable.new()
        for name, entry in self.entries().items():
            setattr(table, name, entry.address if isinstance(entry, Kernel) else entry)
        return table
