"""What differs from one protocol to another: the words on the pipe."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from movegen.errors import InputError
from search.limits import Limits
from search.report import Report
from uci_engine.client.clock import Clock
from uci_engine.client.connection import Connection
from uci_engine.client.spec import EngineSpec
from uci_engine.options import Option

COMPILE_SECONDS = 900.0
_LEAST_PATIENCE = 10.0


@dataclass(frozen=True)
class Question:
    """A request for a move."""

    start: str | None
    moves: Sequence[str]
    limits: Limits
    mover: int = 0
    other_clock: Clock | None = None
    ponder: bool = False


class Division(NamedTuple):
    """An engine's answer to perft."""

    counts: list[tuple[str, int]]
    """Each move as the engine wrote it, with its count."""
    total: int


class Dialect(ABC):
    name: ClassVar[str]
    stop_line: ClassVar[str | None] = None
    """What asks for the move at once, if the protocol can."""
    quit_line: ClassVar[str] = "quit"
    line_end: ClassVar[str] = "\n"

    def __init__(self, pipe: Connection, spec: EngineSpec, game: str) -> None:
        self.pipe, self.spec, self.game = pipe, spec, game
        pipe.line_end = self.line_end
        self.on_info: Callable[[Report], None] | None = None
        self.identity = spec.name
        self.options: dict[str, Option] = {}

    @abstractmethod
    def check(self) -> None:
        """Raise `InputError` for a game or a limit that the protocol has no words for."""

    @abstractmethod
    def set_up(self) -> None:
        """Greet the engine, give it its options, and wait until it can play at full strength."""

    @abstractmethod
    def option_command(self, name: str, value: str) -> str: ...

    @abstractmethod
    def synchronize(self) -> None:
        """Wait until the engine has dealt with all that it was sent."""

    def choose(self, game: str) -> None:
        """Change to another spec of the same game, or raise `InputError`."""
        if game.partition(":")[0] != self.game.partition(":")[0]:
            raise InputError(f"{self.spec.name} cannot change to {game}")

    @abstractmethod
    def new_game(self) -> None: ...

    @abstractmethod
    def prepare(self, question: Question) -> list[str]:
        """Say what need not be on the clock, and return the lines that start it."""

    @abstractmethod
    def is_answer(self, text: str) -> bool: ...

    @abstractmethod
    def read_answer(self, text: str) -> tuple[str, str | None, Report]:
        """The move in Zermelo's notation, the reply that it expects, and what it said of them."""

    def takes(self, text: str) -> bool:
        """On the reader thread: note a line that nobody waits for, and say whether it was one."""
        return False

    def option_commands(self, spec: EngineSpec) -> list[str]:
        return [self.option_command(name, value) for name, value in spec.options.items()]

    def set_option(self, name: str, value: str) -> None:
        self.pipe.send(self.option_command(name, value))

    @property
    def variations(self) -> list[list[str]]:
        """The principal variations of the last search, as far as the protocol has them."""
        return []

    def divide(
        self, start: str | None, moves: Sequence[str], line: str, timeout: float
    ) -> Division:
        """`line` asks for the counts."""
        raise InputError(f"{self.spec.name} does not support `{line.rpartition(' ')[0]}`")

    @property
    def patience(self) -> float:
        """Seconds to wait for an answer that involves no search."""
        return max(self.spec.limits.timeout, _LEAST_PATIENCE)

    @property
    def warmup(self) -> float:
        """Seconds that it may need once, after it starts."""
        if self.spec.warmup is None and self.identity.lower().startswith("zermelo"):
            return COMPILE_SECONDS
        return self.spec.warmup or 0.0

    def require_game(self, name: str) -> None:
        if self.game.partition(":")[0] != name:
            raise InputError(f"{self.spec.name}: {self.name} plays only {name}, not {self.game}")

    def refuse_limits(self, *names: str) -> None:
        for name in names:
            if getattr(self.spec.limits, name):
                raise InputError(f"{self.spec.name}: {self.name} has no way to say {name}=")
