"""Zermelo, a chess and board-game engine.

>>> from uci_engine import Engine, Limits
>>> engine = Engine()
>>> engine.set_position("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
>>> engine.search(Limits(depth=4)).move
'a1a8'

The names here are the Python API, with the few modules that docs/python-api.md lists. Every other
module is internal.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from movegen.errors import FileError, GameError, InputError, MoveError, PositionError
    from movegen.position import Position, Result
    from search.limits import Control, Limits
    from search.report import Info
    from uci_engine.catalogue.registry import Game, game_names, load_game, register_game
    from uci_engine.engine.engine import Engine
    from uci_engine.formats.public import read_games, record_game, replay, write_games
    from uci_engine.formats.record import Move, Outcome, Record
    from uci_engine.formats.text import Skipped
    from uci_engine.options import OptionError

__version__ = "0.2.0"

__all__ = [
    "Control",
    "Engine",
    "FileError",
    "Game",
    "GameError",
    "Info",
    "InputError",
    "Limits",
    "Move",
    "MoveError",
    "OptionError",
    "Outcome",
    "Position",
    "PositionError",
    "Record",
    "Result",
    "Skipped",
    "game_names",
    "load_game",
    "read_games",
    "record_game",
    "register_game",
    "replay",
    "write_games",
]

# Importing on demand lets `uci` be answered before numpy has loaded.
_OFFERED = {
    "movegen.errors": "FileError GameError InputError MoveError PositionError",
    "movegen.position": "Position Result",
    "search.limits": "Control Limits",
    "search.report": "Info",
    "uci_engine.catalogue.registry": "Game game_names load_game register_game",
    "uci_engine.engine.engine": "Engine",
    "uci_engine.formats.public": "read_games record_game replay write_games",
    "uci_engine.formats.record": "Move Outcome Record",
    "uci_engine.formats.text": "Skipped",
    "uci_engine.options": "OptionError",
}
_HOMES = {name: module for module, names in _OFFERED.items() for name in names.split()}


def _refuse_namesakes() -> None:
    """Our other packages have common names, and a script's own folder is searched first."""
    home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    for name in ("movegen", "eval", "search"):
        found = getattr(find_spec(name), "origin", None)
        if found and os.path.realpath(os.path.dirname(found)) != os.path.realpath(f"{home}/{name}"):
            raise ImportError(f"{found} hides Zermelo's own package {name}; rename or move it")


_refuse_namesakes()


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
