"""The engine's options: their names, types and ranges. `Engine` gives them their effects."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from movegen.errors import InputError, quoted
from search.levels import HIGHEST_ELO, LEVELS, LOWEST_ELO

Value: TypeAlias = bool | int | str

EMPTY = "<empty>"
"""How UCI writes an empty string."""


class OptionError(InputError):
    """An unknown option, or a value that it cannot take."""


@dataclass(frozen=True)
class Option:
    name: str
    kind: Literal["button", "check", "combo", "spin", "string"]
    default: Value = ""
    lowest: int = 0
    highest: int = 0
    choices: tuple[str, ...] = ()

    def read(self, value: Value) -> Value:
        text = str(value).strip()
        if self.kind == "spin":
            if re.fullmatch(r"[-+]?[0-9]{1,18}", text) and self.lowest <= int(text) <= self.highest:
                return int(text)
            accepted = f"a whole number from {self.lowest} to {self.highest}"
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


OPTIONS = (
    Option("Hash", "spin", 64, 1, 131072),
    Option("Threads", "spin", 1, 1, 256),
    Option("Clear Hash", "button"),
    Option("MultiPV", "spin", 1, 1, 256),
    Option("Ponder", "check", False),
    Option("Move Overhead", "spin", 10, 0, 10000),
    Option("Level", "combo", "Max", choices=tuple(LEVELS)),
    Option("UCI_LimitStrength", "check", False),
    Option("UCI_Elo", "spin", 1500, LOWEST_ELO, HIGHEST_ELO),
    Option("Seed", "spin", 0, 0, 2**31 - 1),
    Option("UCI_Chess960", "check", False),
    Option("UCI_ShowWDL", "check", False),
    Option("OwnBook", "check", False),
    Option("BookFile", "string"),
    Option("SyzygyPath", "string"),
    Option("Use NNUE", "check", True),
    Option("EvalFile", "string"),
    Option("Search", "combo", "AlphaBeta", choices=("AlphaBeta", "MCTS")),
    Option("MCTS Leaves", "combo", "Auto", choices=("Auto", "Rollouts", "Evaluation")),
    Option("Game", "string", "chess"),
)


def find_option(name: str) -> Option:
    wanted = name.lower().split()
    for option in OPTIONS:
        if option.name.lower().split() == wanted:
            return option
    names = ", ".join(option.name for option in OPTIONS)
    raise OptionError(f"unknown option {quoted(name)}; the options are {names}")
