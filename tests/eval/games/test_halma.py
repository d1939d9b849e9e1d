import random

import pytest

from eval.games.halma.knowledge import HalmaKnowledge
from movegen.contract import MoveList
from movegen.games.halma import Halma
from movegen.position import Position
from uci_engine import Engine, Limits

SOLITAIRE = Halma({"players": "1"})
KNOWLEDGE = HalmaKnowledge(SOLITAIRE)


def lone_army(places):
    """From (files, ranks) short of the far corner."""
    rows = ("".join("X" if (7 - x, y) in places else "-" for x in range(8)) for y in range(8))
    return Position.parse(SOLITAIRE, "/".join(rows) + " X 1")


def scattered(chance, reach):
    return lone_army(chance.sample([(x, y) for x in range(reach) for y in range(reach)], 10))


def partitions(total, largest):
    if total == 0:
        yield ()
    for first in range(1, min(total, largest) + 1):
        yield from ((first, *rest) for rest in partitions(total - first, first))


def packed_armies():
    """Every army with no step forward: the only ones that could be local minima."""
    for rows in partitions(10, 8):
        if len(rows) <= 8:
            yield lone_army([(x, y) for y, length in enumerate(rows) for x in range(length)])


def test_the_solitaire_searches_exactly_the_moves_that_gain_and_there_always_is_one():
    chance, listed = random.Random(4), MoveList.new()
    for position in [*packed_armies(), *(scattered(chance, 4 + n % 5) for n in range(60))]:
        score = KNOWLEDGE.score(position)
        gaining = [code for code in position.codes if KNOWLEDGE.score(position.after(code)) > score]
        assert listed.moves[: KNOWLEDGE.quiet_moves(position.state, listed)].tolist() == gaining
        assert gaining or position.result.winner == 0


def test_following_hint_after_hint_wins_the_race_quickly():
    position = Position.start(SOLITAIRE)
    for _ in range(19):
        position = position.play(*KNOWLEDGE.plan(position)[:1])
    assert position.result.winner == 0
    assert KNOWLEDGE.plan(position) == []


def test_plans_finish_from_anywhere():
    chance = random.Random(5)
    for position in [*packed_armies(), *(scattered(chance, 8) for _ in range(5))]:
        assert position.play(*KNOWLEDGE.plan(position)).result.winner == 0


@pytest.mark.parametrize("outsider", [(4, 0), (3, 2), (0, 5)])
def test_a_finish_within_three_turns_is_the_shortest(outsider):
    camp = [(x, y) for x in range(4) for y in range(4 - x)]
    for hole in [(0, 0), (0, 3), (3, 0)]:
        position = lone_army({*camp, outsider} - {hole})
        level, turns = [position], 0
        while turns < 3 and not any(each.state.over for each in level):
            children = (each.after(code) for each in level for code in each.codes)
            level, turns = list({each.state.key: each for each in children}.values()), turns + 1
        shortest = turns if any(each.state.over for each in level) else 4
        assert min(len(KNOWLEDGE.plan(position)), 4) == shortest


def test_the_two_player_game_is_judged_evenly_and_has_no_plan():
    knowledge, start = HalmaKnowledge(Halma()), Position.start(Halma())
    assert knowledge.plan(start) is None
    assert knowledge.score(start.play("b2d2", "g7e7")) == knowledge.score(start)
    assert knowledge.score(start.play("a1c3")) < 0


def test_the_engine_races_by_the_plan_unless_it_is_hurried_or_confined():
    engine = Engine(SOLITAIRE.spec)
    plan = tuple(KNOWLEDGE.plan(engine.position))
    assert engine.search(Limits(movetime=0.02)).pv != plan
    assert engine.search(Limits(movetime=60, depth=1, moves=("a4a5",))).move == "a4a5"
    while not engine.position.result:
        engine.position = engine.position.play(engine.search(Limits(movetime=60)).move)
    assert engine.position.result.reason == "camp filled in 18 turns"
