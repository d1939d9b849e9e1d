import re

import pytest

from eval.games.checkers.knowledge import MAN
from tests.playouts import game, sample, searched

CHECKERS = game("checkers")


def score(text):
    return CHECKERS.knowledge.casual().score(CHECKERS.position(text))


def test_both_colours_are_judged_alike():
    for position in sample("checkers", 100):
        turned = re.sub(r"\d+", lambda number: str(33 - int(number[0])), str(position))
        assert score(turned.translate(str.maketrans("BW", "WB"))) == score(str(position))


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        pytest.param("B:W30,31:BK10,2", "B:W30,31:B10,2", id="king"),
        pytest.param("B:W21-28:B1,3,9-14", "B:W21-28:B5,8,9-14", id="back rank"),
        pytest.param("B:W13,21:B1,23", "B:W13,31:B1,23", id="runaway"),
        pytest.param("B:W31,32:B1-3", "B:W25-32:B1-9", id="trading down"),
        pytest.param("B:WK32:BK19,K18", "B:WK32:BK10,K11", id="closing in"),
    ],
)
def test_what_a_good_player_prefers(better, worse):
    assert score(better) > score(worse)


def test_quiescence_sees_a_two_for_one_through():
    position = CHECKERS.position("B:W15,18,23,26:B1,4,10,11")
    assert position.play("10x19").moves == ["23x16x7"]
    assert searched(CHECKERS.knowledge, position, depth=1).score < -MAN // 2


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("B:WK32:BK1,K2,K3", id="three kings against one"),
        pytest.param("W:WK5:BK29,K30,K31", id="three against one in the other double corner"),
        pytest.param("B:WK28:BK4,K29", id="two against one"),
        pytest.param("B:WK32:B1,2,3", id="three men against a king"),
        pytest.param("B:WK28,K32:BK1,K2,K3", id="three kings against two"),
        pytest.param("B:WK1,K32:BK14,K15,K18", id="three against two in both double corners"),
    ],
)
def test_won_endings_are_won(text):
    position = CHECKERS.position(text)
    while not position.result:
        position = position.play(searched(CHECKERS.knowledge, position, nodes=30_000).move)
    assert position.result.winner == 0
