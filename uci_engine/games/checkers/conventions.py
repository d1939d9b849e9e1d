"""Matches at checkers: the three-move openings."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from uci_engine.tournament.conventions import Conventions


class CheckersConventions(Conventions):
    books: ClassVar[Mapping[str, Path]] = {"three-move": Path(__file__).with_name("three-move.txt")}
    opens_at_random = True
