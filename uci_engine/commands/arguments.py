"""Types for argparse, shared by the commands here and in `bench`."""

import math
import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress

from movegen.errors import InputError, quoted
from uci_engine.catalogue.registry import Game, load_game


def at_least(minimum: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not re.fullmatch("[0-9]{1,18}", text) or int(text) < minimum:
            raise ArgumentTypeError(f"{quoted(text)} is not a whole number from {minimum} up")
        return int(text)

    return whole_number


def seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise ArgumentTypeError(f"{quoted(text)} is not a number of seconds, such as 10 or 0.5")


def positive_seconds(text: str) -> float:
    with suppress(ArgumentTypeError):
        if seconds(text):
            return float(text)
    raise ArgumentTypeError(f"{quoted(text)} is not a number of seconds above 0")


def known_game(spec: str) -> Game:
    try:
        return load_game(spec)
    except InputError as error:
        raise ArgumentTypeError(str(error)) from None
