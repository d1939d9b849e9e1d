"""The two kinds of engine output that have a grammar: `option` lines and `info` lines."""

import contextlib
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from uci_engine.tournament.errors import TournamentError

_OPTION = re.compile(r"option\s+name\s++(.*?\S)\s+type\s+(\w+)(.*)")
_OPTION_FIELD = re.compile(r"\s(default|min|max|var)(?=\s|$)")
_INFO_NUMBERS = {"depth": "depth", "nodes": "nodes", "nps": "nps", "cp": "score", "mate": "mate"}
_AFTER_PV = {*_INFO_NUMBERS, "score", "time", "seldepth", "hashfull", "tbhits", "multipv", "string"}

# Centipawns that stand for a mate wherever one number has to cover both kinds of score.
MATE_SCORE = 100_000


class Info(NamedTuple):
    """A report on a search. Scores are for the side to move; what the engine left out is None."""

    depth: int | None = None
    score: int | None = None
    """Centipawns."""
    mate: int | None = None
    """Moves until mate, negative for the side that is mated."""
    nodes: int | None = None
    nps: int | None = None
    pv: tuple[str, ...] = ()

    @classmethod
    def parse(cls, line: str) -> "Info":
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
            elif word in _INFO_NUMBERS:
                with contextlib.suppress(ValueError):
                    fields[_INFO_NUMBERS[word]] = int(following[:20])
        fields["pv"] = tuple(fields.get("pv", ()))
        return cls(**fields)

    @property
    def value(self) -> int | None:
        """The score in centipawns, with mates beyond every other score."""
        if self.mate is None:
            return self.score
        return MATE_SCORE - self.mate if self.mate > 0 else -MATE_SCORE - self.mate

    @property
    def score_text(self) -> str:
        """Such as `+0.31` or `-M4`; empty without a score."""
        if self.mate is not None:
            return f"{'+' if self.mate > 0 else '-'}M{abs(self.mate)}"
        return "" if self.score is None else f"{self.score / 100:+.2f}"


@dataclass(frozen=True)
class Option:
    """A setting that an engine declares."""

    name: str
    kind: str
    default: str = ""
    minimum: int | None = None
    maximum: int | None = None
    choices: tuple[str, ...] = ()

    @classmethod
    def parse(cls, line: str) -> "Option | None":
        match = _OPTION.match(line)
        if not match:
            return None
        parts = [part.strip() for part in _OPTION_FIELD.split(match[3])]
        pairs = list(zip(parts[1::2], parts[2::2], strict=True))
        fields = dict(pairs)
        return cls(
            name=match[1],
            kind=match[2],
            default=fields.get("default", ""),
            minimum=_integer(fields.get("min", "")),
            maximum=_integer(fields.get("max", "")),
            choices=tuple(value for key, value in pairs if key == "var"),
        )

    def command(self, value: str) -> str:
        """The line that sets this option. Engines ignore a bad value in silence, so refuse it."""
        if self.kind == "button":
            return f"setoption name {self.name}"
        if self.kind == "spin":
            self._check_number(value)
        elif choices := ("true", "false") if self.kind == "check" else self.choices:
            spelled = [choice for choice in choices if choice.lower() == value.lower()]
            if not spelled:
                raise TournamentError(f"{self.name} is one of {', '.join(choices)}, not {value!r}")
            value = spelled[0]
        return f"setoption name {self.name} value {value}"

    def _check_number(self, value: str) -> None:
        number = _integer(value)
        if number is None:
            raise TournamentError(f"{self.name} is a whole number, not {value!r}")
        low, high = self.minimum, self.maximum
        if low is not None and high is not None and not low <= number <= high:
            raise TournamentError(f"{self.name} runs from {low} to {high}, not to {number}")


def _integer(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[-+]?\d{1,20}", text) else None
