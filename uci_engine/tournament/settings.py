"""A tournament as a value: who plays whom, from which openings, under which rules."""

import dataclasses
import functools
import hashlib
import itertools
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from movegen.errors import InputError
from uci_engine.catalogue.registry import DEFAULT_GAME, load_game, manifest_of
from uci_engine.client.spec import EngineSpec
from uci_engine.tournament.adjudication import Adjudication
from uci_engine.tournament.records import Opening
from uci_engine.tournament.statistics import Sprt

_OPENINGS_AT_ONCE = 256
"""Enough to encode quickly, and too few to start the garbage collector."""


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    """Everyone plays everyone; with two engines, a match."""
    GAUNTLET = "gauntlet"
    """The first engine plays each of the others."""
    LADDER = "ladder"
    """The first engine plays whichever of the others the director's caller picks for each pair."""


@dataclass(frozen=True)
class Tournament:
    engines: Sequence[EngineSpec]
    openings: Sequence[Opening] = field(repr=False)
    """Used in this order, and again from the first if they run out."""
    pairs: int = 50
    """For every two engines that meet; on a ladder, in all."""
    format: Format = Format.ROUND_ROBIN
    game: str = DEFAULT_GAME
    adjudication: Adjudication = field(default_factory=Adjudication)
    sprt: Sprt | None = None
    event: str = "Zermelo match"

    def __post_init__(self) -> None:
        if ".py" in self.game.lower():
            # Once loaded, a game from a file goes by its name, here and in the engines.
            object.__setattr__(self, "game", load_game(self.game).rules.spec)
        if len(self.engines) < 2:
            raise InputError("it takes at least two engines to play")
        name, count = Counter(self.names).most_common(1)[0]
        if count > 1:
            raise InputError(f"{count} engines are called {name!r}; give each its own name")
        for engine in self.engines:
            if not engine.limits.bounded and not engine.limits.infinite:
                raise InputError(f"{engine.name} needs a limit: tc=, st=, depth= or nodes=")
            if engine.ponder and engine.protocol_for(self.game) != "uci":
                raise InputError(f"{engine.name} cannot ponder: only UCI has pondering")
        if self.pairs < 1:
            raise InputError("the number of pairs must be at least 1")
        if not self.openings:
            raise InputError("there are no openings")
        if self.sprt and len(self.engines) != 2:
            raise InputError("an SPRT compares exactly two engines")
        if self.adjudication.syzygy and not manifest_of(self.game).conventions:
            raise InputError(f"Syzygy tables are for chess, not for {self.game}")

    @property
    def names(self) -> list[str]:
        return [engine.name for engine in self.engines]

    @functools.cached_property
    def encounters(self) -> list[tuple[int, int]]:
        """The engines that meet, as indices, the lower first."""
        everyone = itertools.combinations(range(len(self.engines)), 2)
        return [two for two in everyone if self.format == Format.ROUND_ROBIN or two[0] == 0]

    @property
    def total_games(self) -> int:
        return 2 * self.pairs * self._pairs_per_round

    def encounter(self, pair: int) -> tuple[int, int]:
        """Who plays pair number `pair`. Encounters take turns, so an early stop favours none."""
        return self.encounters[(pair - 1) % len(self.encounters)]

    def opening(self, pair: int) -> Opening:
        """The opening of pair number `pair`. All the pairs of a round have the same."""
        return self.openings[(pair - 1) // self._pairs_per_round % len(self.openings)]

    @functools.cached_property
    def description(self) -> dict[str, Any]:
        """Every setting that bears on the results, as JSON data."""
        digest = hashlib.sha256()
        for first in range(0, len(self.openings), _OPENINGS_AT_ONCE):
            some = [each.stored for each in self.openings[first : first + _OPENINGS_AT_ONCE]]
            # Journals have the digest of each opening's JSON, with nothing between them.
            digest.update(json.dumps(some)[1:-1].replace("e], [", "e][").encode())
        settings = dataclasses.asdict(dataclasses.replace(self, openings=self.openings[:1]))
        settings["openings"] = f"{len(self.openings)} with digest {digest.hexdigest()[:16]}"
        for engine in settings["engines"]:
            # Journals that were begun before this setting existed must still match.
            if not engine["limits"]["infinite"]:
                del engine["limits"]["infinite"]
        return json.loads(json.dumps(settings))

    @property
    def _pairs_per_round(self) -> int:
        return 1 if self.format == Format.LADDER else len(self.encounters)
