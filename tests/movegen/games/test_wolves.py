import random

import pytest

from movegen.errors import PositionError
from movegen.games.wolves import Wolves
from movegen.perft import perft
from movegen.position import Position, Result

RULES = Wolves()


def name(square):
    return "abcdefgh"[square[0]] + str(square[1] + 1)


def naive_moves(sheep, wolves, mover):
    if sheep[1] == 7:
        return {}
    pieces, rises = (wolves, [-1]) if mover else ([sheep], [-1, 1])
    steps = [((x, y), (x + dx, y + dy)) for x, y in pieces for dx in (-1, 1) for dy in rises]
    return {
        name(origin) + name(target): (origin, target)
        for origin, target in steps
        if min(target) >= 0 and max(target) < 8 and target not in {sheep, *wolves}
    }


@pytest.mark.parametrize(("depth", "count"), [(4, 344), (8, 141427), (12, 58519448)])
def test_perft(depth, count):
    assert perft(Position.start(RULES), depth) == count


def test_random_games_follow_a_naive_version_and_keys_identify_positions():
    chance, seen = random.Random(1), set()
    for _ in range(60):
        position = Position.start(RULES)
        sheep, wolves, mover = (4, 0), {(1, 7), (3, 7), (5, 7), (7, 7)}, 0
        while moves := naive_moves(sheep, wolves, mover):
            assert sorted(position.moves) == sorted(moves)
            assert Position.parse(RULES, str(position)).state.key == position.state.key
            seen.add(((sheep, frozenset(wolves), mover), position.state.key, str(position)))
            move = chance.choice(sorted(moves))
            origin, target = moves[move]
            sheep, wolves = (sheep, wolves ^ {origin, target}) if mover else (target, wolves)
            position, mover = position.play(move), 1 - mover
        assert position.result.winner == 1 - mover
    assert [len(set(column)) for column in zip(*seen, strict=True)] == [len(seen)] * 3


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("b8 d8,f8 wolves", Result(0, "the sheep got through")),
        ("A1  B2 Sheep", Result(1, "the sheep is trapped")),
        ("d4 a1,c1 wolves", Result(0, "the wolves cannot move")),
    ],
)
def test_endings(text, result):
    assert Position.parse(RULES, text).result == result


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "as in 'e1 b8,d8,f8,h8 sheep'"),
        ("e1 b8,d8,f8,h8,a1 sheep", "1 to 4 wolves"),
        ("e1 b8 fox", "sheep or wolves"),
        ("e2 b8 sheep", "dark squares"),
        ("e1 j9 sheep", "dark squares"),
        ("e1 b8,e1 sheep", "a square of its own"),
        ("d8 b8 sheep", "just won"),
    ],
)
def test_bad_positions_name_the_cause(text, cause):
    with pytest.raises(PositionError, match=cause):
        Position.parse(RULES, text)
