"""A variant as its options would have it."""

from collections.abc import Callable, Mapping
from typing import Any

from uci_engine.catalogue.registry import Game, load_game


def configure(game: Game, options: Mapping[str, Any], notice: Callable[[str], None]) -> Game:
    """`UCI_Chess960` is on, which changes nothing where there is no castling."""
    rules = game.rules
    return load_game(f"{rules.name}:chess960=true") if "chess960" in rules.settings else game
