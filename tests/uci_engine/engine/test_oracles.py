"""How the engine keeps to an oracle's ranking of the root moves."""

from dataclasses import replace

import pytest

from uci_engine import Control, Engine, Limits, load_game, register_game
from uci_engine.kit import Info, Rank, Ranking, WithOptions

CAPTURES = "o1o/1o1/x1x/1x1/3 x"
"""Taking on b4 is what the search would choose."""
RANKS = {"b2b3": Rank(2, 777), "a3a4": Rank(1), "c3c4": Rank(1)}


class Ranker:
    def __init__(self, options, notice):
        pass

    def consult(self, query):
        moves = map(query.position.move_text, query.codes)
        return Ranking({move: RANKS.get(move, Rank(0, -5)) for move in moves}, probes=9)


@pytest.fixture
def engine_with(example_game):
    def make(*oracles, **options):
        manifest = load_game(str(example_game)).manifest
        register_game(replace(manifest, oracles=tuple(map(WithOptions, oracles))))
        engine = Engine("breakthrough:rows=5,columns=3")
        engine.set_position(CAPTURES)
        for name, value in options.items():
            engine.set_option(name, value)
        return engine

    return make


def last_lines(engine, limits, control=None):
    heard = []
    best = engine.search(limits, heard.append, control)
    lines = list({info.multipv: info for info in heard}.values())
    assert best == lines[0] and [info.multipv for info in lines] == list(range(1, len(lines) + 1))
    return lines


@pytest.mark.parametrize("search", ["AlphaBeta", "MCTS"])
@pytest.mark.parametrize("count", [1, 2, 3, 4, 9])
def test_multipv_keeps_every_line_in_order_of_rank(engine_with, search, count):
    engine = engine_with(Ranker, MultiPV=count, Search=search)
    lines = last_lines(engine, Limits(depth=1, nodes=300))
    assert [RANKS.get(info.move, Rank(0)).order for info in lines] == [2, 1, 1, 0, 0][:count]
    assert len({info.move for info in lines}) == len(lines) and lines[0].tbhits == 9
    assert lines[0].mate is not None or lines[0].score == 777


def test_searchmoves_keeps_lines_of_a_low_rank(engine_with):
    lines = last_lines(engine_with(Ranker, MultiPV=5), Limits(depth=1, moves=("a3b4", "C3C4")))
    assert [info.move for info in lines] == ["c3c4", "a3b4"]


def test_a_search_that_is_stopped_at_once_still_keeps_to_the_ranking(engine_with):
    (control := Control()).stop()
    lines = last_lines(engine_with(Ranker, MultiPV=2), Limits(), control)
    assert len(lines) == 2 and lines[0].move == "b2b3"


@pytest.mark.parametrize(("move", "depth"), [("b2b3", 50), ("a3b4", 1)])
def test_a_later_oracle_is_heeded_only_within_the_best_rank(engine_with, move, depth):
    class Adviser(Ranker):
        def consult(self, query):
            return Info(score=0, pv=(move,), depth=50)

    best = engine_with(Ranker, Adviser).search(Limits(depth=1))
    assert (best.move, best.depth) == ("b2b3", depth)
