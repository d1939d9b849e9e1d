"""A program, and how it is to play."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from movegen.errors import GameError, InputError
from uci_engine.catalogue.registry import manifest_of
from uci_engine.client.clock import Allowance

PROTOCOLS = {
    "uci": "uci_engine.client.uci:Uci",
    "ugi": "uci_engine.client.uci:Ugi",
    "gomocup": "uci_engine.client.gomocup:Gomocup",
    "nboard": "uci_engine.client.nboard:NBoard",
    "gtp": "uci_engine.client.gtp:Gtp",
}
"""Each one's `Dialect`."""


@dataclass(frozen=True)
class EngineSpec:
    name: str
    command: str
    """A program's name or path, or a command line. No shell is involved."""
    limits: Allowance = field(default_factory=Allowance)
    options: Mapping[str, str] = field(default_factory=dict)
    arguments: tuple[str, ...] = ()
    directory: str | None = None
    protocol: str | None = None
    """One of `PROTOCOLS`; by default UCI for chess and UGI for every other game."""
    ponder: bool = False
    warmup: float | None = None
    """Seconds allowed for one unrated search after each start. By default only Zermelo has one."""

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.name.isprintable():
            raise InputError(f"{self.name!r} cannot be a name: it is blank or not printable")
        if self.protocol not in (None, *PROTOCOLS):
            raise InputError(f"the protocols are {', '.join(PROTOCOLS)}, not {self.protocol!r}")
        for name, value in self.options.items():
            if {"\n", "\r"} & {*name, *value}:
                raise InputError(f"the option {name!r} contains a line break")

    def protocol_for(self, game: str) -> str:
        if self.protocol:
            return self.protocol
        try:
            return manifest_of(game).protocol
        except GameError:
            return "ugi"  # A client needs no rules, so it can drive a game that Zermelo lacks.
