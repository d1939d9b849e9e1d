"""OpenBench's list of the parameters to tune, one on each line."""

import csv
from collections.abc import Callable
from pathlib import Path

from bench.tune.parameters import Parameter, read_number
from movegen.errors import FileError, InputError, quoted
from uci_engine.formats.text import BadEntry, text_files

_FIELDS = "name, int or float, start, low, high, step, rate"


def read_parameters(path: Path, known: Callable[[str], str]) -> list[Parameter]:
    """`known` gives a name its right spelling, or refuses it."""
    parameters = dict[str, Parameter]()
    for file in text_files(path):
        for number, line in file.entries():
            try:
                parameter = _parameter(line, known)
                if parameters.setdefault(parameter.name, parameter) is not parameter:
                    raise InputError(f"{parameter.name} is listed twice")
            except (InputError, csv.Error) as error:
                raise BadEntry(file.name, number, error) from None
    if not parameters:
        raise FileError(f"there are no parameters in {path}")
    return list(parameters.values())


def _parameter(line: str, known: Callable[[str], str]) -> Parameter:
    fields = [field.strip() for field in next(csv.reader([line], skipinitialspace=True))]
    if len(fields) != 7 or fields[1].lower() not in ("int", "float"):
        raise InputError(f"a line is `{_FIELDS}`, not {quoted(line)}")
    name, is_real = known(fields[0]), fields[1].lower() == "float"
    start, low, high, step, rate = (read_number(name, field) for field in fields[2:])
    if not is_real:
        # Engines print a whole number as 3.0, and the list that a tune leaves has fractions.
        if low % 1 or high % 1:
            raise InputError(f"{name} is an int, so its bounds must be whole numbers")
        start, low, high = start if start % 1 else int(start), int(low), int(high)
    if rate <= 0:
        raise InputError(f"{name} needs a rate above 0")
    return Parameter(name, start, low, high, step, rate, is_real).checked()
