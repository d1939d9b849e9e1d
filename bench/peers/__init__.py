"""What Zermelo is measured against: here Debian's programs, and in the modules libraries."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from movegen.errors import InputError
from uci_engine.client import find_program
from uci_engine.tournament import EngineSpec, Limits


@dataclass(frozen=True)
class Peer:
    program: str
    options: Mapping[str, str] = field(default_factory=dict)
    """What a fair game takes: one thread, no book of its own, and the use of all its time."""
    rating: float | None = None
    """On the CCRL scale, as others quote it."""
    rated_version: str = ""
    """How the version with that rating begins its `id name`."""
    package: str = ""
    """Debian's, if it is not named after the program."""
    protocol: str | None = None

    def find(self) -> str | None:
        """Its path, if it is on PATH or in Debian's games directory."""
        return find_program(self.program)

    def require(self) -> str:
        if path := self.find():
            return path
        raise InputError(
            f"{self.program} is not installed. On Debian or Ubuntu: "
            f"sudo apt install {self.package or self.program}. Elsewhere, put it on PATH."
        )

    def spec(self, limits: Limits) -> EngineSpec:
        return EngineSpec(
            self.program, self.require(), limits, self.options, protocol=self.protocol
        )


STOCKFISH = Peer("stockfish")
GLAURUNG = Peer("glaurung", {"Threads": "1", "OwnBook": "false"}, 2800, "Glaurung 2.2")
# With its default of 100 ms a move held in reserve, Ethereal would be far below its rating in the
# fast games that are played here.
ETHEREAL = Peer("ethereal-chess", {"MoveOverhead": "10"}, 3391, "Ethereal 12.00")
RHINO = Peer("gtp-rhino", package="grhino", protocol="gtp")

PEERS = (STOCKFISH, GLAURUNG, ETHEREAL)
