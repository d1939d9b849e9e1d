"""Another engine's numeric options: which there are, and which to tune within what bounds."""

import difflib
import fnmatch
import math
import re
from collections.abc import Sequence

from bench.tune.games import Values
from bench.tune.parameters import Parameter, read_bounds, read_number
from movegen.errors import InputError, quoted
from uci_engine.client import EngineClient, EngineSpec

_NOT_FOR_PATTERNS = re.compile(
    r"(?i)hash|threads|multipv|seed|nodestime|skill ?level|move ?overhead|uci_.*|syzygy.*"
)
"""These say what the engine may use, or how well to play, and would only run to a bound."""


class EngineOptions:
    def __init__(self, spec: EngineSpec, game: str) -> None:
        with EngineClient(spec, game) as engine:
            self._declared = dict(engine.options)
        given = {name.lower(): value for name, value in spec.options.items()}
        self.values: dict[str, float] = {}
        """By name, those whose value is a number. Engines declare a real one as a string."""
        for key, option in self._declared.items():
            try:
                self.values[option.name] = read_number(key, given.get(key, str(option.default)))
            except InputError:
                continue

    def known(self, name: str) -> str:
        """As the engine spells it. UGI does not oblige it to declare any."""
        if option := self._declared.get(name.lower()):
            return option.name
        if not self._declared:
            return name
        similar = difflib.get_close_matches(name, self.values, n=1)
        numeric = ", ".join(self.values) or "none"
        hint = f"did you mean {similar[0]}?" if similar else f"its numeric ones are {numeric}"
        raise InputError(f"the engine has no option {quoted(name)}; {hint}")

    def value(self, name: str) -> float:
        if name not in self.values:
            raise InputError(f"the engine's {name} has no number as its value; give option.{name}=")
        return self.values[name]

    def choose(self, words: Sequence[str], excluded: Sequence[str]) -> list[Parameter]:
        """From `NAME[=START[,LOW,HIGH[,STEP]]]` and patterns."""
        chosen = dict[str, Parameter]()
        for word in words:
            name, equals, numbers = word.partition("=")
            if equals or name.lower() in self._declared:
                chosen[self.known(name)] = self._parameter(self.known(name), numbers)
                continue
            for name in self._matching(word):
                option = self._declared[name.lower()]
                if option.kind == "spin" and not _NOT_FOR_PATTERNS.fullmatch(name):
                    chosen.setdefault(name, self._parameter(name, ""))
        left_out = {name for pattern in excluded for name in self._matching(pattern)}
        return [parameter for name, parameter in chosen.items() if name not in left_out]

    def read_values(self, text: str) -> Values:
        """From `NAME=VALUE` items with commas between them. A name may have spaces."""
        values = {}
        for item in text.split(","):
            name, equals, value = map(str.strip, item.partition("="))
            if not equals:
                raise InputError(f"{quoted(item)} is not a checkpoint, NAME=VALUE or 'default'")
            values[self.known(name)] = read_number(name, value)
        return values

    def _parameter(self, name: str, numbers: str) -> Parameter:
        if "," in numbers:
            return read_bounds(name, numbers, read_number)
        option = self._declared.get(name.lower())
        if not option or option.minimum is None or option.maximum is None:
            raise InputError(f"the engine gives {name} no range: write {name}=START,LOW,HIGH")
        start = numbers or math.floor(self.value(name))
        return read_bounds(name, f"{start},{option.minimum},{option.maximum}", read_number)

    def _matching(self, pattern: str) -> list[str]:
        matches = [name for name in self.values if fnmatch.fnmatch(name.lower(), pattern.lower())]
        if not matches:
            raise InputError(f"{quoted(self.known(pattern))} is not an option with a number")
        return matches
