"""Which margins are tuned and within what bounds, and sets of margins as a user writes them."""

import difflib
import fnmatch
import re
from collections.abc import Callable, Collection, Sequence

import msgspec

from bench.tune.games import Samples, Values
from movegen.errors import InputError, quoted

_STEP_SHARE = 1 / 6
SMALLEST_STEP = 0.5
"""Of a whole number."""
_RANGE_FACTOR = 4
"""By default a margin stays within this factor of where it starts."""
_STEPS_IN_RANGE = 20
_LARGEST = 1 << 30


class Parameter(msgspec.Struct, frozen=True):
    name: str
    start: int | float
    low: int | float
    high: int | float
    step: float
    """How far each side of its value the last games try."""
    rate: float | None = None
    """In place of the run's."""
    is_real: bool = False

    @classmethod
    def around(cls, name: str, start: int) -> "Parameter":
        """It never reaches 0, which switches a technique off."""
        if not start:
            raise InputError(f"{name} is 0, which suggests no range: write {name}=START,LOW,HIGH")
        sign, size = 1 if start > 0 else -1, abs(start)
        low, high = sorted((sign * max(1, size // _RANGE_FACTOR), start * _RANGE_FACTOR))
        return cls(name, start, low, high, max(SMALLEST_STEP, size * _STEP_SHARE))

    def checked(self) -> "Parameter":
        if not (self.low <= self.start <= self.high and self.low < self.high and self.step > 0):
            raise InputError(
                f"{self.name} needs LOW below HIGH, START between them, and a STEP above 0"
            )
        return self

    def clamp(self, value: float) -> float:
        return min(max(value, self.low), self.high)


def choose_parameters(
    words: Sequence[str], excluded: Sequence[str], margins: Values, samples: Samples
) -> tuple[list[Parameter], list[str]]:
    """The parameters, and the names of those that a pattern matched but that do nothing."""
    chosen, idle = dict[str, Parameter](), set[str]()
    left_out = {name for pattern in excluded for name in _matching(pattern, margins)}
    for word in words or ["*"]:
        name, equals, numbers = word.partition("=")
        if equals or name in margins:
            chosen[name] = _parameter(known_margin(name, margins), numbers or str(margins[name]))
            continue
        for name in _matching(word, margins):
            if margins[name] and name not in chosen and name not in left_out:
                parameter = Parameter.around(name, margins[name])
                if _has_effect(parameter, samples):
                    chosen[name] = parameter
                else:
                    idle.add(name)
    parameters = [chosen[name] for name in margins if name in chosen and name not in left_out]
    if not parameters:
        raise InputError("none of those margins changes this game's search; name some to tune")
    return parameters, [name for name in margins if name in idle and name not in chosen]


def _has_effect(parameter: Parameter, samples: Samples) -> bool:
    """One that has none would only wander. That includes the guards for rare endings."""
    reach = max(1, parameter.step)
    values = {round(parameter.clamp(parameter.start + offset)) for offset in (-reach, reach)}
    return any(samples.are_changed_by({parameter.name: v}) for v in values - {parameter.start})


def _parameter(name: str, text: str) -> Parameter:
    """From `START[,LOW,HIGH[,STEP]]`."""
    if "," in text:
        return read_bounds(name, text, _whole)
    return Parameter.around(name, _whole(name, text))


def read_bounds(name: str, text: str, read: Callable[[str, str], float]) -> Parameter:
    """From `START,LOW,HIGH[,STEP]`. A decimal point in any of the three makes it a real number."""
    fields = text.split(",")
    if len(fields) not in (3, 4) or not re.fullmatch(r"\d*\.?\d+", (*fields, "1")[3]):
        raise InputError(f"write {name}=START, or {name}=START,LOW,HIGH with an optional ,STEP")
    start, low, high = numbers = [read(name, field) for field in fields[:3]]
    is_real = any(isinstance(number, float) for number in numbers)
    usual = max(0 if is_real else SMALLEST_STEP, (high - low) / _STEPS_IN_RANGE)
    step = float(fields[3]) if fields[3:] else usual
    return Parameter(name, start, low, high, step, is_real=is_real).checked()


def read_number(name: str, text: str) -> float:
    """An `int` if it is written as one."""
    if re.fullmatch(r"[-+]?[0-9]{1,15}", text):
        return int(text)
    if re.fullmatch(r"[-+]?([0-9]{1,15}\.?|[0-9]{0,15}\.[0-9]+)([eE][-+]?0?[0-9])?", text):
        return float(text)
    raise InputError(f"{name} needs a number, not {quoted(text)}")


def check_margin(parameter: Parameter) -> Parameter:
    if parameter.is_real:
        raise InputError(f"{parameter.name} is a margin, and so an int")
    for bound in (parameter.low, parameter.high):
        _whole(parameter.name, str(bound))
    return parameter


def read_values(text: str, margins: Values) -> dict[str, int]:
    """From `NAME=VALUE` items, with commas or spaces between them."""
    values = {}
    for item in re.sub(r"\s*=\s*", "=", text).replace(",", " ").split():
        name, equals, value = item.partition("=")
        if not equals:
            raise InputError(f"{quoted(item)} is not a checkpoint, NAME=VALUE or 'default'")
        values[known_margin(name, margins)] = _whole(name, value)
    return values


def _whole(name: str, text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,10}", text) or abs(int(text)) > _LARGEST:
        raise InputError(f"{name} must be a whole number of up to nine digits, not {quoted(text)}")
    _check_divisor(name, int(text))
    return int(text)


def _check_divisor(name: str, lowest: int) -> None:
    """The search does not look before it divides."""
    if name.endswith("divisor") and lowest < 1:
        raise InputError(f"{name} must stay above 0")


def _matching(pattern: str, names: Collection[str]) -> list[str]:
    return fnmatch.filter(names, pattern) or [known_margin(pattern, names)]


def known_margin(name: str, names: Collection[str]) -> str:
    if name not in names:
        similar = difflib.get_close_matches(name, names, n=1)
        hint = f"did you mean {similar[0]}?" if similar else "eval/margins.py lists them"
        raise InputError(f"there is no margin {quoted(name)}; {hint}")
    return name
