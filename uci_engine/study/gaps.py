"""The replies that are common in a library's games, and that a repertoire does not cover."""

from collections.abc import Iterator
from typing import NamedTuple

from movegen.position import Position
from uci_engine.library import Filter, explore
from uci_engine.library.library import Library
from uci_engine.study.repertoire import Line, Repertoire

LEAST_GAMES, LEAST_SHARE = 2, 0.05
"""For a reply to be common. The share is of the games that went on from its position."""


class Gap(NamedTuple):
    line: Line
    """It ends with the reply."""
    games: int
    share: float
    is_listed: bool
    """Whether the repertoire has the reply, and lacks only the answer."""


def find_gaps(
    repertoire: Repertoire,
    library: Library,
    wanted: Filter,
    least_games: int = LEAST_GAMES,
    least_share: float = LEAST_SHARE,
    top: int | None = None,
) -> Iterator[list[Gap]]:
    """Those of each of the opponent's positions in turn, from `top` on. A reply that transposes is
    covered."""
    nodes = set(repertoire.nodes(top))
    for node, position in repertoire.positions():
        if repertoire.is_own(node) or node not in nodes:
            continue
        replies = explore(library, wanted, position, examples=0).moves
        total, gaps = sum(reply.games for reply in replies), []
        for reply in replies:
            if reply.games >= max(least_games, least_share * total):
                reached = position.play(reply.move)
                if not _is_covered(repertoire, reached):
                    line = repertoire.line(node).then(reply.move)
                    is_listed = repertoire.find(reached) is not None
                    gaps.append(Gap(line, reply.games, reply.games / total, is_listed))
        yield gaps


def by_urgency(gap: Gap) -> tuple[int, int]:
    return -gap.games, len(gap.line.moves)


def _is_covered(repertoire: Repertoire, reached: Position) -> bool:
    if (node := repertoire.find(reached)) is None:
        return False
    return bool(repertoire.branches(node) or reached.result) or not repertoire.is_own(node)
