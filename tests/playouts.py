"""Every registered game, and seeded random games of each, for the tests that run over them all."""

from functools import cache

from uci_engine.catalogue.checking.searches import searched
from uci_engine.catalogue.checking.trial import (
    LONGEST_GAME,
    Trial,
    candidates,
    listed,
    with_extremes,
)
from uci_engine.catalogue.discovery import built_in
from uci_engine.catalogue.registry import load_game

__all__ = ["LONGEST_GAME", "candidates", "listed", "searched"]

game = cache(load_game)
trial = cache(lambda spec: Trial(game(spec)))

NAMES = list(built_in())
SPECS = [spec for name in NAMES for spec in with_extremes(name)]


def random_game(position, chance, plies=LONGEST_GAME):
    return trial(position.rules.spec).random_game(position, chance, plies)


def random_games(spec):
    return trial(spec).games


def sample(spec, count):
    return trial(spec).sample(count)
