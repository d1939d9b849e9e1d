import random

import pytest

from movegen.errors import GameError, PositionError
from movegen.games.nim import Nim
from movegen.perft import perft
from movegen.position import Position


def test_perft():
    counts = [perft(Position.start(Nim()), depth) for depth in range(1, 6)]
    assert counts == [16, 206, 2116, 17338, 113912]


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("start", [[1], [1, 3, 5, 7], [0, 2, 9], [63] * 8])
def test_random_games_follow_a_naive_version(start, misere):
    rules = Nim({"piles": "-".join(map(str, start)), "misere": str(misere)})
    chance, position, piles, mover = random.Random(2), Position.start(rules), list(start), 0
    while any(piles):
        moves = [(row, taken + 1) for row, pile in enumerate(piles) for taken in range(pile)]
        assert sorted(position.moves) == sorted(f"{row + 1}:{taken}" for row, taken in moves)
        assert Position.parse(rules, str(position)).state.key == position.state.key
        row, taken = chance.choice(moves)
        position, mover = position.play(f"{row + 1}:{taken}"), 1 - mover
        piles[row] -= taken
    assert position.result.winner == (mover if misere else 1 - mover)


def test_the_scene_shows_binary_and_marks_the_matches_taken():
    position = Position.start(Nim()).play("4:3")
    scene = position.rules.scene(position.state)
    assert [note.split()[-1] for note in scene.row_notes.values()] == ["001", "011", "101", "100"]
    assert scene.notes == ["XOR of the piles: 011"]
    gesture = scene.gestures["3:2"]
    assert (gesture.target, *gesture.route) == ("3.4", "3.5")


@pytest.mark.parametrize("piles", ["", "1--2", "64", "1-" * 8 + "1", "x", "-1", "٣"])
def test_bad_piles_are_refused(piles):
    with pytest.raises(GameError, match="1 to 8 numbers up to 63"):
        Nim({"piles": piles})
    with pytest.raises(PositionError, match="1-3-5-7"):
        Position.parse(Nim(), f"{piles} 1")


def test_a_game_needs_a_match():
    with pytest.raises(GameError, match="at least one match"):
        Nim({"piles": "0-0"})
