"""Zermelo, a chess and board-game engine.

>>> from uci_engine import Engine, Limits
>>> engine = Engine()
>>> engine.set_position("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
>>> engine.search(Limits(depth=4)).move
'a1a8'

The names here are the Python API, with `uci_engine.kit`, `uci_engine.tournament`,
`uci_engine.coach` and `search.solver`. Every other module is internal.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from movegen.errors import GameError, InputError, MoveError, PositionError
    from movegen.position import Position, Result
    from search.limits import Control, Limits
    from search.report import Info
    from uci_engine.catalogue.registry import Game, game_names, load_game, register_game
    from uci_engine.engine.engine import Engine
    from uci_engine.options import OptionError

__version__ = "0.1.0"

__all__ = [
    "Control",
    "Engine",
    "Game",
    "GameError",
    "Info",
    "InputError",
    "Limits",
    "MoveError",
    "OptionError",
    "Position",
    "PositionError",
    "Result",
    "game_names",
    "load_game",
    "register_game",
]

# Lightest first. Importing on demand lets `uci` be answered before numpy has loaded.
_HOMES = (
    "movegen.errors",
    "search.limits",
    "search.report",
    "uci_engine.options",
    "uci_engine.catalogue.registry",
    "movegen.position",
    "uci_engine.engine.engine",
)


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
    return next(vars(home)[name] for home in map(import_module, _HOMES) if name in vars(home))
