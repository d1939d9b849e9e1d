import pytest

from eval.games.mancala.knowledge import MAJORITY
from search.scores import WON
from tests.playouts import game, listed, sample, searched

MANCALA = game("mancala")


def score(text):
    return MANCALA.knowledge.casual().score(MANCALA.position(text))


def test_both_players_are_judged_alike():
    for position in sample("mancala", 50):
        south, north, mover = str(position).split()
        assert score(f"{north} {south} {3 - int(mover)}") == score(str(position))


def test_hoarded_stones_beat_stones_that_must_spill():
    assert score("5,0,0,0,0,0/19 1,1,1,0,0,0/21 1") > score("0,0,0,0,0,5/19 1,1,1,0,0,0/21 1")


def test_a_majority_is_as_good_as_a_win():
    assert score("1,0,0,0,0,0/25 4,4,4,4,3,3/0 1") > MAJORITY
    assert score("2,0,0,0,0,0/24 4,4,4,4,3,3/0 1") < MAJORITY


def test_captures_and_extra_turns_are_the_noisy_moves():
    position = MANCALA.position("1,0,4,1,3,1/15 0,0,0,0,5,0/18 1")
    noisy = listed(MANCALA.knowledge.noisy_moves, position)
    assert [position.move_text(move) for move in noisy] == ["1", "3", "6"]


@pytest.mark.parametrize(
    ("settings", "margin"),
    [("pits=2,stones=4", -12), ("pits=2,stones=4,capture=nonempty", -10), ("pits=3,stones=2", 4)],
)
def test_the_search_finds_the_known_margin_of_a_small_game(settings, margin):
    small = game(f"mancala:{settings}")
    found = searched(small.knowledge, small.position(), depth=60).score
    assert found == (margin + WON if margin > 0 else margin - WON)
