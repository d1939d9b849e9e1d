"""Engines' attempts at a suite, added up and compared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from rich.table import Table
from rich.text import Text

from uci_engine.client import EngineSpec
from uci_engine.tournament.report import plain_table


@dataclass(frozen=True)
class Finding:
    """When a search took up the solution that it then kept to the end."""

    seconds: float
    nodes: int | None
    depth: int | None


@dataclass(frozen=True, kw_only=True)
class Attempt:
    id: str
    fen: str
    task: str
    solved: bool
    answer: str
    seconds: float
    fault: bool
    """The engine is broken, and not merely too weak."""
    found: Finding | None = None
    points: int | None = None
    most_points: int | None = None
    """Both are None unless the position gives partial credit."""


@dataclass(frozen=True)
class Score:
    engine: EngineSpec
    attempts: list[Attempt]

    @property
    def solved(self) -> int:
        return sum(attempt.solved for attempt in self.attempts)

    def figures(self, listed: int) -> dict[str, Any]:
        points, most = _points(self.attempts)
        themes = {name: _points(attempts) for name, attempts in self.themes().items()}
        return {
            "engine": self.engine.name,
            "limits": str(self.engine.limits),
            "solved": self.solved,
            "total": len(self.attempts),
            "not_tried": listed - len(self.attempts),
            "seconds_to_solution": _mean_seconds(self.attempts),
            "points": points if most else None,
            "most_points": most or None,
            "themes": [{"theme": t, "points": p, "most_points": m} for t, (p, m) in themes.items()],
        }

    def themes(self) -> dict[str, list[Attempt]]:
        """Of the positions with partial credit, by their ids less the number. The first word
        decides, since the Strategic Test Suite does not always spell the rest alike."""
        names, themes = dict[str, str](), dict[str, list[Attempt]]()
        for attempt in self.attempts:
            if attempt.most_points:
                name = re.sub(r"[\s.#_-]*\d+$", "", attempt.id)
                key = name.partition(" ")[0] if name.startswith("STS") else name
                themes.setdefault(names.setdefault(key, name), []).append(attempt)
        return themes


def theme_table(scores: Sequence[Score]) -> Table | None:
    themes = [score.themes() for score in scores]
    if len(themes[0]) < 2:
        return None
    table = plain_table("Points by theme", *(score.engine.name for score in scores))
    for name in themes[0]:
        table.add_row(Text(name), *("{}/{}".format(*_points(t.get(name, []))) for t in themes))
    return table


def comparison_table(scores: Sequence[Score]) -> Table:
    """Times are compared on the positions that all solved, or the weakest would look quickest."""
    rows = list(zip(*(score.attempts for score in scores), strict=False))
    common = [row for row in rows if all(attempt.found for attempt in row)]
    lone = [row for row in rows if sum(attempt.solved for attempt in row) == 1]
    headings = f"Mean time on the {len(common)} that all solved", "Mean nodes"
    table = plain_table("Engine", "Solved", "By it alone", *headings)
    for column, score in enumerate(scores):
        shared = [row[column] for row in common]
        seconds = _mean_seconds(shared)
        nodes = [each.found.nodes for each in shared if each.found and each.found.nodes is not None]
        table.add_row(
            Text(score.engine.name),
            str(score.solved),
            str(sum(row[column].solved for row in lone)),
            "-" if seconds is None else f"{seconds:.3f} s",
            f"{fmean(nodes):,.0f}" if nodes and len(nodes) == len(shared) else "-",
        )
    return table


def _points(attempts: Sequence[Attempt]) -> tuple[int, int]:
    return sum(a.points or 0 for a in attempts), sum(a.most_points or 0 for a in attempts)


def _mean_seconds(attempts: Sequence[Attempt]) -> float | None:
    times = [attempt.found.seconds for attempt in attempts if attempt.found]
    return fmean(times) if times else None
