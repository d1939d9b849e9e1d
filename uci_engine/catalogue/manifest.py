"""All that the program knows of one game, in one place. Reading a manifest imports no numpy."""

import math
from dataclasses import KW_ONLY, dataclass
from pkgutil import resolve_name
from typing import Any, Literal, TypeAlias

from uci_engine.options import Option

Part: TypeAlias = Any
"""A class or a function; or `"module:name"`, which is imported only when it is needed."""


def resolve(part: Part) -> Any:
    return resolve_name(part) if isinstance(part, str) else part


class WithOptions:
    """A part and the options that it reads. It is used afresh whenever one of them is set."""

    def __init__(self, part: Part, *options: Option) -> None:
        self.part, self.options = part, options

    def reads(self, name: str) -> bool:
        return any(option.name == name for option in self.options)


NETWORK_OPTIONS = Option("Use NNUE", "check", True), Option("EvalFile", "string")
_ANY_NETWORK = WithOptions("uci_engine.catalogue.networks:configure", *NETWORK_OPTIONS)


@dataclass(frozen=True)
class Manifest:
    """A game's module offers one of these as `GAME`. The game's name is that of its rules."""

    rules: Part
    """A subclass of `Rules`."""
    knowledge: Part
    """`(rules) -> Knowledge`, usually a subclass."""
    _: KW_ONLY
    hints: Part | None = None
    """`(rules) -> Hints`, for the solver."""
    features: Part | None = None
    """`(rules) -> Features`: what a network sees, and the one that the game plays with."""
    encoding: Part | None = None
    """`(rules) -> Encoding`: the actions and observations of `uci_engine.env`."""
    notation: Part | None = None
    """A subclass of `Notation`: how people write the moves, and the format of their files."""
    conventions: Part | None = None
    """A subclass of `Conventions`: the books of openings and the tablebases of a match."""
    coaching: Part | None = None
    """A subclass of `Coaching`: the reasons, phases and openings that a review names."""
    configure: WithOptions | None = None
    """`(game, options, notice) -> Game`: the game as its options would have it, once any of them
    differs from its default. `notice` is told of trouble that play can go on from."""
    oracles: tuple[WithOptions, ...] = ()
    """Each is `(options, notice) -> Oracle`, and is consulted before the solver and the search."""
    standby: Part | None = None
    """`(rules, position, moves) -> Standby`: plays while the game is being compiled."""
    console: Part | None = None
    """A subclass of `Console`: what `d`, `eval` and `flip` do, where clients expect more."""
    protocol: Literal["uci", "ugi"] = "ugi"
    """What other people's engines for this game speak."""
    uci_variant: str = ""
    """Its name in the option `UCI_Variant`, by which UCI chooses among kinds of chess."""
    family: str = ""
    """The game of which it is a variant. Lists for players show it under that one."""
    place: float = math.inf
    """Where it comes in a list of games."""

    @property
    def has_own_networks(self) -> bool:
        """Whether they are of a kind of its own, which the shared code leaves to it."""
        return bool(self.configure and self.configure.reads("EvalFile"))

    @property
    def configurers(self) -> tuple[WithOptions, ...]:
        own = (self.configure,) if self.configure else ()
        return own if self.has_own_networks else (*own, _ANY_NETWORK)

    @property
    def options(self) -> tuple[Option, ...]:
        parts = (*self.configurers, *self.oracles)
        return tuple(dict.fromkeys(option for part in parts for option in part.options))
