"""A search that keeps to an oracle's ranking of the root moves."""

from dataclasses import replace

from search.report import Info, Listener, Searcher
from uci_engine.engine.oracles import Query, Ranking


def ranked_line(line: Info, ranking: Ranking) -> Info:
    score = ranking.ranks[line.pv[0]].score
    if score is not None and line.mate is None:
        line = replace(line, score=score, bound="exact")
    return replace(line, tbhits=line.tbhits + ranking.probes)


def search_ranked(searcher: Searcher, query: Query, ranking: Ranking, listener: Listener) -> Info:
    """Reports as many lines as were asked for, in order of rank and then of the search's liking."""
    moves, settings = ranking.leading(query.settings.multipv), query.settings
    limits = replace(query.limits, moves=tuple(moves))

    def search(multipv: int, on_line: Listener) -> Info:
        wider = replace(settings, multipv=multipv)
        return searcher.search(
            query.knowledge, query.position, limits, wider, query.control, on_line
        )

    if len(moves) == len(ranking.leading(1)):
        best = search(settings.multipv, lambda line: listener(ranked_line(line, ranking)))
        return ranked_line(best, ranking)
    # The search may prefer a move of a lower rank, so only a line for every move is sure to hold
    # the ones that are wanted.
    sorter = _Sorter(query, ranking, moves, listener)
    search(len(moves), sorter.hear)
    return sorter.report()


class _Sorter:
    """Holds each move's latest line, and reports the best whenever the search has been round."""

    def __init__(
        self, query: Query, ranking: Ranking, moves: list[str], listener: Listener
    ) -> None:
        self._count, self._ranking, self._listener = query.settings.multipv, ranking, listener
        # A search that is stopped at once gives most moves no line.
        unsearched = Info(score=query.knowledge.score(query.position), depth=1, multipv=len(moves))
        self._lines = {move: replace(unsearched, pv=(move,)) for move in moves}
        self._best: Info | None = None

    def hear(self, line: Info) -> None:
        self._lines[line.pv[0]], self._best = line, None
        if line.multipv == len(self._lines):
            self.report()

    def report(self) -> Info:
        """The best line. The listener is told nothing twice."""
        if self._best is None:
            ranks = self._ranking.ranks
            lines = sorted(self._lines.values(), key=lambda i: (-ranks[i.pv[0]].order, i.multipv))
            lines = [
                replace(ranked_line(line, self._ranking), multipv=number)
                for number, line in enumerate(lines[: self._count], 1)
            ]
            for line in lines:
                self._listener(line)
            self._best = lines[0]
        return self._best
