import pytest

from bench import ballots
from tests.playouts import game
from uci_engine.tournament.openings import choose_openings, read_openings

START = game("checkers").position()


def test_the_three_move_book_is_legal_and_leaves_out_the_gift_of_a_man():
    lines = {opening.moves for opening in choose_openings(game="checkers", book="three-move")}
    positions = {START.play(*line) for line in lines}
    everything = ballots.every_opening(START, 3)
    assert len(everything) == 216 and len(positions) == 174 and positions < set(everything)
    assert START.play("11-15", "23-19", "8-11") in positions
    assert START.play("9-14", "21-17", "14x21") not in positions


@pytest.mark.slow
def test_checkers_still_opens_at_random_unless_the_book_is_named():
    assert {len(opening.moves) for opening in choose_openings(game="checkers", plies=5)} == {5}


@pytest.mark.slow
def test_only_the_drawn_openings_of_tic_tac_toe_are_written(tmp_path):
    path = tmp_path / "book.txt"
    words = [str(path), "--game", "tictactoe", "--plies", "2", "--nodes", "20000"]
    assert ballots.main(words) == 0
    lines = [opening.moves for opening in read_openings(path, "tictactoe")]
    assert {reply for first, reply in lines if first == "b2"} == {"a1", "a3", "c1", "c3"}
    assert [reply for first, reply in lines if first == "a1"] == ["b2"]
    assert ballots.main(words) == 2
