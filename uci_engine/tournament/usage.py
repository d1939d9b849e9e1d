"""What an engine's moves have cost it, summed over games."""

from dataclasses import dataclass

from uci_engine.tournament.records import GameRecord


@dataclass(frozen=True)
class Mean:
    total: float = 0
    weight: float = 0

    @property
    def value(self) -> float | None:
        return self.total / self.weight if self.weight else None

    def __add__(self, other: "Mean") -> "Mean":
        return Mean(self.total + other.total, self.weight + other.weight)


@dataclass(frozen=True)
class Usage:
    """Each mean is over the moves for which it is known. The opening's are left out."""

    depth: Mean = Mean()
    nodes: Mean = Mean()
    speed: Mean = Mean()
    """Nodes a second, by the engine's own timing if it gives any."""
    seconds: Mean = Mean()
    time_left: Mean = Mean()
    """At its last move of each game."""
    least_time_left: float | None = None

    def __add__(self, other: "Usage") -> "Usage":
        lows = (each.least_time_left for each in (self, other))
        return Usage(
            self.depth + other.depth,
            self.nodes + other.nodes,
            self.speed + other.speed,
            self.seconds + other.seconds,
            self.time_left + other.time_left,
            min((low for low in lows if low is not None), default=None),
        )

    @classmethod
    def of(cls, record: GameRecord, side: int) -> "Usage":
        moves = [(move, move.info) for move in record.moves if move.side == side and move.info]
        counted = [
            (info.nodes, info.nodes / info.nps if info.nps else move.seconds)
            for move, info in moves
            if info.nodes
        ]
        clocks = [move.time_left for move, _ in moves if move.time_left is not None]
        return cls(
            depth=_mean([info.depth for _, info in moves if info.depth is not None]),
            nodes=_mean([info.nodes for _, info in moves if info.nodes is not None]),
            speed=Mean(sum(nodes for nodes, _ in counted), sum(time for _, time in counted)),
            seconds=_mean([move.seconds for move, _ in moves]),
            time_left=_mean(clocks[-1:]),
            least_time_left=min(clocks, default=None),
        )


def _mean(values: list[float]) -> Mean:
    return Mean(sum(values), len(values))
