"""Which evaluation a game plays with: its own network, one from a file, or none."""

from collections.abc import Callable, Mapping
from os.path import expanduser
from pathlib import Path
from typing import Any

from eval.nnue.features import Features
from eval.nnue.fields import FieldFeatures
from eval.nnue.learned import LearnedKnowledge, plain_of
from eval.nnue.network import OtherGame, load_network
from uci_engine.catalogue.manifest import resolve
from uci_engine.catalogue.registry import Game
from uci_engine.catalogue.vetting import vet_features


def features_of(game: Game) -> Features:
    return vet_features(resolve(game.manifest.features or FieldFeatures)(game.rules))


def configure(game: Game, options: Mapping[str, Any], notice: Callable[[str], None]) -> Game:
    """Options outlast a change of game, so another game's network is no error."""
    plain = plain_of(game.knowledge)
    if not options["Use NNUE"]:
        return Game(game.rules, plain)
    if not options["EvalFile"]:
        return game
    features = features_of(game)
    try:
        network = load_network(Path(expanduser(options["EvalFile"])), features, may_extend=False)
    except OtherGame as error:
        notice(f"EvalFile is not used: {error}")
        return game
    return Game(game.rules, LearnedKnowledge(plain, features, lambda: network))
