"""What a search tells its caller, and the interface that every searcher offers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from search.limits import Control, Limits

if TYPE_CHECKING:
    from eval.knowledge import Knowledge
    from movegen.position import Position

Bound = Literal["exact", "lower", "upper"]


@dataclass(frozen=True, kw_only=True)
class Info:
    """One line of play and its value, for the player to move."""

    score: int
    """Centipawns in chess, and about as large in other games. Huge if `mate` is set."""
    mate: int | None = None
    """A proved win in this many moves; negative for a loss, 0 if already lost."""
    bound: Bound = "exact"
    pv: tuple[str, ...] = ()
    """Empty only if the game is over."""
    depth: int = 0
    seldepth: int = 0
    multipv: int = 1
    nodes: int = 0
    seconds: float = 0.0
    hashfull: int = 0
    """Thousandths."""
    tbhits: int = 0
    wdl: tuple[int, int, int] | None = None
    """The chances of a win, a draw and a loss, in thousandths."""

    @property
    def move(self) -> str | None:
        return self.pv[0] if self.pv else None

    @property
    def nps(self) -> int:
        return int(self.nodes / max(self.seconds, 1e-4))


Listener = Callable[[Info], None]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options that a searcher needs, as they stand for one search."""

    threads: int = 1
    multipv: int = 1
    overhead: float = 0.01
    """Seconds."""
    seed: int = 0


class Searcher(Protocol):
    def search(
        self,
        knowledge: "Knowledge",
        position: "Position",
        limits: Limits,
        settings: Settings,
        control: Control,
        listener: Listener,
    ) -> Info:
        """Search a position that has moves; return the best line, which is also the last best
        line given to `listener`. Even a search that is already stopped names a move."""
        ...

    def clear(self) -> None:
        """Forget all that earlier searches learned."""
        ...
