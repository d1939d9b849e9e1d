"""What a search tells its caller, and the interface that every searcher offers."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol

from eval.scales import ReportedScore, Score, SearchScore
from search.limits import Control, Limits

if TYPE_CHECKING:
    from eval.knowledge import Knowledge
    from movegen.position import Position

Bound = Literal["exact", "lower", "upper"]

# Centipawns that stand for a mate wherever one number has to cover both kinds of score.
_MATE_VALUE = 100_000
_NUMBERS = {"depth": "depth", "nodes": "nodes", "nps": "nps", "cp": "score", "mate": "mate"}
_AFTER_PV = {*_NUMBERS, "score", "time", "seldepth", "hashfull", "tbhits", "multipv", "string"}


@dataclass(frozen=True)
class Report(Generic[Score]):
    """What any engine says of a line of play, for the player to move. What it left out is None."""

    depth: int | None = None
    score: Score | None = None
    mate: int | None = None
    nodes: int | None = None
    nps: int | None = None
    pv: tuple[str, ...] = ()
    bound: Bound = "exact"

    @staticmethod
    def parse(line: str) -> "Report[ReportedScore]":
        """Read an `info` line, passing over whatever is unknown or malformed."""
        fields: dict[str, Any] = {}
        words = line.split()
        pv: list[str] | None = None
        for word, following in zip(words, [*words[1:], ""], strict=False):
            if pv is not None and word not in _AFTER_PV:
                pv.append(word)
                continue
            pv = None
            if word == "string":
                break
            if word == "pv":
                pv = fields["pv"] = []
            elif word in ("lowerbound", "upperbound"):
                fields["bound"] = word.removesuffix("bound")
            elif word in _NUMBERS:
                with suppress(ValueError):
                    fields[_NUMBERS[word]] = int(following[:20])
        fields["pv"] = tuple(fields.get("pv", ()))
        return Report(**fields)

    @property
    def move(self) -> str | None:
        return self.pv[0] if self.pv else None

    @property
    def value(self) -> int | None:
        """The score in centipawns, with mates beyond every other score."""
        if self.mate is None:
            return self.score
        return _MATE_VALUE - self.mate if self.mate > 0 else -_MATE_VALUE - self.mate

    @property
    def score_text(self) -> str:
        """Such as `+0.31` or `-M4`; empty without a score."""
        if self.mate is not None:
            return f"{'+' if self.mate > 0 else '-'}M{abs(self.mate)}"
        return "" if self.score is None else f"{self.score / 100:+.2f}"


@dataclass(frozen=True, kw_only=True)
class Info(Report[Score]):
    """The report of one of our own searches, which leaves nothing out."""

    score: Score = field()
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
    nps: int = field(init=False, repr=False, compare=False)
    hashfull: int = 0
    """Thousandths."""
    tbhits: int = 0
    wdl: tuple[int, int, int] | None = None
    """The chances of a win, a draw and a loss, in thousandths."""
    others: "tuple[Info[Score], ...]" = field(default=(), repr=False, compare=False)
    """In what `Engine.search` returns under `MultiPV`: the lines after this one."""

    @property
    def lines(self) -> "tuple[Info[Score], ...]":
        return self, *self.others

    def __post_init__(self) -> None:
        object.__setattr__(self, "nps", int(self.nodes / max(self.seconds, 1e-4)))


Listener = Callable[[Info[SearchScore]], None]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options that a searcher needs, as they stand for one search."""

    threads: int = 1
    multipv: int = 1
    overhead: float = 0.01
    """Seconds."""
    seed: int = 0
    contempt: int = 0
    """How much worse than a level position a draw is for the mover, on the search's scale."""


class Searcher(Protocol):
    def search(
        self,
        knowledge: "Knowledge",
        position: "Position",
        limits: Limits,
        settings: Settings,
        control: Control,
        listener: Listener,
    ) -> Info[SearchScore]:
        """Search a position that has moves; return the best line, which is also the last best
        line given to `listener`. Even a search that is already stopped names a move."""
        ...

    def clear(self) -> None:
        """Forget all that earlier searches learned."""
        ...
