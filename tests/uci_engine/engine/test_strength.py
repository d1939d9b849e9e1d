"""Skill Level, Contempt and the options that qualify it, and what a long search reports."""

import pytest

from search.levels import LEVELS, level_for_elo
from search.limits import Control
from uci_engine import Engine, Limits
from uci_engine.engine.strength import chosen_level

REPEATING = "e2e4 a7a6 d2d4 h7h6 g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1"
DEAD = "8/8/4k3/8/8/3BK3/8/8 w - - 0 1"
STALEMATING = "7k/8/5KQ1/8/8/8/8/8 w - - 0 1"


def engine_with(**options):
    engine = Engine()
    for name, value in {"Hash": 1, **options}.items():
        engine.set_option(name, value)
    return engine


def score_of_a_dead_draw(engine, **limits):
    engine.set_position(DEAD)
    return engine.search(Limits(depth=4, **limits)).score


@pytest.mark.parametrize(
    ("options", "level"),
    [
        ({}, LEVELS["Max"]),
        ({"Level": "Rook"}, LEVELS["Rook"]),
        ({"Skill Level": 0, "Level": "Rook"}, level_for_elo(400)),
        ({"Skill Level": 19}, level_for_elo(2870)),
        ({"Skill Level": 3, "UCI_LimitStrength": True, "UCI_Elo": 2000}, level_for_elo(2000)),
    ],
)
def test_skill_is_on_the_scale_and_gives_way_to_a_rating(options, level):
    engine = engine_with(**options)
    assert chosen_level({each.name: engine.option(each.name) for each in engine.options}) == level


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ({}, 0),
        ({"Contempt": 30}, -30),
        ({"Contempt": -30}, 30),
        ({"Contempt": 30, "UCI_AnalyseMode": True}, 0),
        ({"Contempt": 30, "MultiPV": 2}, 0),
        ({"Contempt": 30, "UCI_Opponent": "GM 2800 human A. N. Other"}, -30),
        ({"Contempt": 30, "UCI_Opponent": "none none computer 3600 Deep"}, -30),
        ({"Contempt": 30, "UCI_Opponent": "BOT 3300 computer Deep"}, 0),
        ({"Contempt": -30, "UCI_Opponent": "BOT 3300 computer Deep"}, 30),
    ],
)
def test_what_a_draw_is_worth(options, score):
    engine = engine_with(**options)
    assert score_of_a_dead_draw(engine) == pytest.approx(score, abs=1)
    many = engine.search_many([DEAD, DEAD.replace(" w ", " b ")], Limits(depth=4))
    assert [each.score for each in many] == pytest.approx([score] * 2, abs=1)


def test_contempt_scores_stalemate_as_a_draw():
    engine = engine_with(Contempt=30)
    engine.set_position(STALEMATING)
    assert engine.search(Limits(depth=3, moves=("f6e6",))).score == pytest.approx(-30, abs=1)


def test_contempt_leaves_nothing_in_the_table_for_analysis():
    engine, fresh = engine_with(Contempt=50), engine_with()
    for each in (engine, fresh):
        each.set_position(moves=REPEATING.split())
    engine.search(Limits(depth=7))
    engine.set_option("UCI_AnalyseMode", True)
    again, first = (each.search(Limits(depth=7)) for each in (engine, fresh))
    assert (again.score, again.pv, again.nodes) == (first.score, first.pv, first.nodes)


def test_analysis_leaves_the_book_shut():
    assert engine_with(OwnBook=True).search(Limits(depth=5)).nodes == 0
    assert engine_with(OwnBook=True, UCI_AnalyseMode=True).search(Limits(depth=5)).nodes > 0


def test_a_long_search_names_its_move_and_still_ends_with_a_line():
    engine, control, heard = engine_with(), Control(), []

    def hear(*searched):
        heard.append(searched)
        control.stop()

    control.started -= 60
    control.on_root_move = hear
    best = engine.search(Limits(), heard.append, control)
    depth, move, number = next(each for each in heard if isinstance(each, tuple))
    assert depth >= 1 and move in engine.position.moves and 1 <= number <= 20
    assert heard[-1] == best


def test_a_node_limit_is_exact_whichever_kind_of_node_reaches_it():
    engine, limits = engine_with(Hash=1), range(3000, 3400)
    assert [engine.search(Limits(nodes=nodes)).nodes for nodes in limits] == list(limits)


def test_threads_use_all_of_the_nodes_and_report_the_last_depth_once():
    engine, lines = engine_with(Threads=3, MultiPV=2), []
    assert engine.search(Limits(nodes=20_000)).nodes == 20_000
    engine.search(Limits(depth=7), lines.append)
    assert [line.multipv for line in lines if line.depth == 7] == [1, 2]
