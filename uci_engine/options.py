"""The engine's options: their names, types and ranges. `Engine` gives them their effects."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from movegen.errors import InputError, quoted
from search.levels import HIGHEST_ELO, LEVELS, LOWEST_ELO

Value: TypeAlias = bool | int | str

EMPTY = "<empty>"
"""How UCI writes an empty string."""
FULL_SKILL = 20
LOG_OPTION = "Debug Log File"

# A timed wait on Windows can end a whole 15.6 ms tick late.
_MOVE_OVERHEAD = 30 if sys.platform == "win32" else 10


class OptionError(InputError):
    """An unknown option, or a value that it cannot take."""


@dataclass(frozen=True)
class Option:
    """A setting that an engine declares: ours, or another."""

    name: str
    kind: str
    """`button`, `check`, `combo`, `spin` or `string`."""
    default: Value = ""
    minimum: int | None = None
    maximum: int | None = None
    choices: tuple[str, ...] = ()

    @classmethod
    def parse(cls, line: str) -> "Option | None":
        """The option that an `option` line declares. Its default stays text."""
        match = re.match(r"option\s+name\s++(.*?\S)\s+type\s+(\w+)(.*)", line)
        if not match:
            return None
        parts = [part.strip() for part in re.split(r"\s(default|min|max|var)(?=\s|$)", match[3])]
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
        if self.kind in ("spin", "check") or self.choices:
            read = self.read(value)
            value = str(read).lower() if self.kind == "check" else str(read)
        return f"setoption name {self.name} value {value}"

    def read(self, value: Value) -> Value:
        text = str(value).strip()
        if self.kind == "spin":
            number, low, high = _integer(text), self.minimum, self.maximum
            if number is not None and (low is None or high is None or low <= number <= high):
                return number
            accepted = "a whole number" + ("" if None in (low, high) else f" from {low} to {high}")
        elif self.kind == "check":
            if text.lower() in ("true", "false"):
                return text.lower() == "true"
            accepted = "true or false"
        elif self.kind == "combo":
            for choice in self.choices:
                if choice.lower() == text.lower():
                    return choice
            accepted = f"one of {', '.join(self.choices)}"
        elif "\0" in text:
            accepted = "text with no null character"
        else:
            return "" if text == EMPTY else text
        raise OptionError(f"{self.name} must be {accepted}, not {quoted(text)}")


def _integer(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,20}", text) else None


OPTIONS = (
    Option("Hash", "spin", 64, 1, 131072),
    Option("Threads", "spin", 1, 1, 256),
    Option("Clear Hash", "button"),
    Option("MultiPV", "spin", 1, 1, 256),
    Option("Ponder", "check", False),
    Option("Move Overhead", "spin", _MOVE_OVERHEAD, 0, 10000),
    Option("Level", "combo", "Max", choices=tuple(LEVELS)),
    Option("UCI_LimitStrength", "check", False),
    Option("UCI_Elo", "spin", 1500, LOWEST_ELO, HIGHEST_ELO),
    Option("Skill Level", "spin", FULL_SKILL, 0, FULL_SKILL),
    Option("Contempt", "spin", 0, -100, 100),
    Option("UCI_AnalyseMode", "check", False),
    Option("UCI_Opponent", "string"),
    Option("Seed", "spin", 0, 0, 2**31 - 1),
    Option("UCI_ShowWDL", "check", False),
    Option("Search", "combo", "AlphaBeta", choices=("AlphaBeta", "MCTS")),
    Option("MCTS Leaves", "combo", "Auto", choices=("Auto", "Rollouts", "Evaluation")),
    Option(LOG_OPTION, "string"),
)
"""Those of every game. A manifest may add more."""


def find_option(name: str, options: Sequence[Option]) -> Option:
    wanted = name.lower().split()
    for option in options:
        if option.name.lower().split() == wanted:
            return option
    names = ", ".join(option.name for option in options)
    raise OptionError(f"unknown option {quoted(name)}; the options are {names}")
