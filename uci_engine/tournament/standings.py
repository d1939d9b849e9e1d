"""Running totals. Their size does not grow with the number of games."""

import copy
from collections import Counter
from dataclasses import dataclass

from uci_engine.client.errors import Termination
from uci_engine.tournament.records import GameRecord
from uci_engine.tournament.statistics import Estimate, Pentanomial, estimate, interval
from uci_engine.tournament.usage import Usage

_MOST_SAMPLES = 400


@dataclass(frozen=True)
class Tally:
    """One engine's results. A game counts in the pentanomial once its pair is complete."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    pentanomial: Pentanomial = (0, 0, 0, 0, 0)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def pairs(self) -> int:
        return sum(self.pentanomial)

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def score(self) -> float | None:
        return self.points / self.games if self.games else None

    @property
    def estimate(self) -> Estimate:
        return estimate(self.pentanomial)

    @property
    def interval(self) -> tuple[float | None, float | None]:
        return interval(self.pentanomial)

    def __add__(self, other: "Tally") -> "Tally":
        a, b, c, d, e = map(sum, zip(self.pentanomial, other.pentanomial, strict=True))
        wins, draws = self.wins + other.wins, self.draws + other.draws
        return Tally(wins, draws, self.losses + other.losses, (a, b, c, d, e))


class Standings:
    """The results so far. Engines are indices into the tournament's list."""

    def __init__(self, engines: int) -> None:
        self.engines = engines
        self.games = 0
        self.terminations: Counter[Termination] = Counter()
        self.forfeits: Counter[tuple[int, Termination]] = Counter()
        """By the engine at fault and the kind of fault."""
        self.illegal_pvs: Counter[int] = Counter()
        """By engine, the moves for which it reported one."""
        self.usage = [Usage()] * engines
        self._tallies: dict[tuple[int, int], Tally] = {}
        self._half_pairs: dict[int, GameRecord] = {}
        self._samples: list[tuple[int, dict[tuple[int, int], Tally]]] = []
        self._games_per_sample = 1

    def between(self, engine: int, opponent: int) -> Tally:
        return self._tallies.get((engine, opponent), Tally())

    def total(self, engine: int) -> Tally:
        return _total(self._tallies, engine)

    def ranking(self) -> list[int]:
        """The engines from the best score to the worst."""
        return sorted(range(self.engines), key=lambda engine: -(self.total(engine).score or 0))

    def history(self, engine: int) -> list[tuple[int, Tally]]:
        """An engine's total after evenly spaced numbers of games, and now."""
        earlier = [sample for sample in self._samples if sample[0] < self.games]
        samples = [*earlier, (self.games, self._tallies)]
        return [(games, _total(tallies, engine)) for games, tallies in samples]

    def partner_of(self, pair: int) -> GameRecord | None:
        """The one finished game of a pair that waits for its other."""
        return self._half_pairs.get(pair)

    def add(self, record: GameRecord) -> None:
        verdict = record.verdict
        self.games += 1
        self.terminations[verdict.termination] += 1
        if verdict.culprit is not None:
            self.forfeits[record.players[verdict.culprit], verdict.termination] += 1

        partner = self._half_pairs.pop(record.pair, None)
        if partner is None:
            self._half_pairs[record.pair] = record
        for side, engine in enumerate(record.players):
            points = verdict.result.half_points(side)
            in_pair = points + partner.verdict.result.half_points(1 - side) if partner else None
            a, b, c, d, e = (int(in_pair == each) for each in range(5))
            game = Tally(int(points == 2), int(points == 1), int(points == 0), (a, b, c, d, e))
            opponent = record.players[1 - side]
            self._tallies[engine, opponent] = self.between(engine, opponent) + game
            self.usage[engine] += Usage.of(record, side)
        self.illegal_pvs.update(record.players[m.side] for m in record.moves if m.illegal_pv)

        if self.games % self._games_per_sample == 0:
            self._samples.append((self.games, dict(self._tallies)))
            if len(self._samples) == _MOST_SAMPLES:
                del self._samples[::2]
                self._games_per_sample *= 2

    def snapshot(self) -> "Standings":
        """A copy that later games leave alone, and so is safe to read on another thread."""
        twin = Standings(self.engines)
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items()})
        return twin


def _total(tallies: dict[tuple[int, int], Tally], engine: int) -> Tally:
    return sum((tally for (owner, _), tally in tallies.items() if owner == engine), Tally())
