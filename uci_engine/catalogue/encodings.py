"""Which actions and observations a game has as an environment."""

from eval.encoding import Encoding
from movegen.errors import GameError
from movegen.jit import Kernel
from uci_engine.catalogue.manifest import resolve
from uci_engine.catalogue.registry import Game


def encoding_of(game: Game) -> Encoding:
    encoding = resolve(game.manifest.encoding or Encoding)(game.rules)
    owner = type(encoding).__name__
    if not isinstance(encoding, Encoding):
        raise GameError(f"{owner} must be a subclass of Encoding")
    for name, entry in (
        ("action", encoding.action),
        ("observe", encoding.observe or encoding.action),
    ):
        if not isinstance(entry, Kernel):
            raise GameError(f"{owner}.{name} must be a function outside the class, marked @kernel")
    if encoding.observe and not encoding.shape:
        raise GameError(f"{owner} needs the shape of what its observe kernel fills")
    return encoding
