import random
from itertools import pairwise, product

import pytest

from movegen.errors import PositionError
from movegen.games.halma import LEAVE_BY_TURN, PLY_LIMIT, Halma
from movegen.perft import perft
from movegen.position import Position, Result

DUEL, SOLITAIRE = Halma(), Halma({"players": "1"})
SQUARES = {"abcdefgh"[x] + str(y + 1): (x, y) for x, y in product(range(8), repeat=2)}
NAMES = {square: name for name, square in SQUARES.items()}
DIRECTIONS = [step for step in product((-1, 0, 1), repeat=2) if any(step)]

NEARLY_THERE = "----XXXX/-----XXX/------XX/--------/--O-O--X/-OOOO---/--OOOO--/--------"
BLOCKED = "----OXXX/-----XXX/------XX/-------X/--O-O--X/-OOOO---/--OOO---/--------"


def naive_targets(origin, occupied):
    free = set(NAMES) - occupied
    landings = [origin]
    for x, y in landings:
        for dx, dy in DIRECTIONS:
            over, landing = (x + dx, y + dy), (x + 2 * dx, y + 2 * dy)
            if over in occupied - {origin} and landing in free and landing not in landings:
                landings.append(landing)
    return {*landings, *((origin[0] + dx, origin[1] + dy) for dx, dy in DIRECTIONS)} & free


def test_perft():
    counts = [perft(Position.start(DUEL), depth) for depth in range(1, 6)]
    assert counts == [24, 576, 20050, 700034, 28626541]


@pytest.mark.parametrize("rules", [DUEL, SOLITAIRE])
def test_a_random_game_follows_a_naive_version_with_true_routes(rules):
    players = rules.settings["players"]
    corner = {square for square in NAMES if sum(square) < 4}
    armies = [corner, {(7 - x, 7 - y) for x, y in corner}][:players]
    chance, position, longest = random.Random(3), Position.start(rules), 0
    for ply in range(70):
        army, occupied = armies[ply % players], set().union(*armies)
        moves = [NAMES[at] + NAMES[to] for at in army for to in naive_targets(at, occupied)]
        assert sorted(position.moves) == sorted(moves)
        assert Position.parse(rules, str(position)).state.key == position.state.key
        for move, gesture in rules.scene(position.state).gestures.items():
            assert gesture.origin + gesture.target == move
            way = [SQUARES[name] for name in (gesture.origin, *gesture.route, gesture.target)]
            longest = max(longest, len(way) - 1)
            for (x, y), (to_x, to_y) in pairwise(way):
                assert (to_x, to_y) not in occupied
                if gesture.route or (to_x - x, to_y - y) not in DIRECTIONS:
                    assert ((to_x - x) / 2, (to_y - y) / 2) in DIRECTIONS
                    assert ((x + to_x) / 2, (y + to_y) / 2) in occupied
        move = chance.choice(sorted(moves))
        army ^= {SQUARES[move[:2]], SQUARES[move[2:]]}
        position = position.play(move)
    assert longest >= 3


def test_filling_the_far_camp_wins():
    assert Position.parse(DUEL, f"{NEARLY_THERE} X 30").play("h4h5").result == Result(
        0, "camp filled"
    )


def test_the_solitaire_counts_turns():
    position = Position.parse(SOLITAIRE, NEARLY_THERE.replace("O", "-") + " X 21")
    assert SOLITAIRE.scene(position.state).notes == ["Turns taken: 20"]
    assert position.play("h4h5").result == Result(0, "camp filled in 21 turns")


def test_blocking_a_camp_loses_at_the_deadline_and_not_before():
    early = Position.parse(DUEL, f"{BLOCKED} O {LEAVE_BY_TURN - 1}").play("c2c1")
    assert early.result is None
    due = early.play("h4g4")
    assert DUEL.scene(due.state).alerts == ["e8"]
    assert due.play("c1c2").result == Result(0, "White is at home after turn 40")
    assert due.play("e8d8").result is None


def test_the_move_limit_draws():
    position = Position.parse(DUEL, f"{NEARLY_THERE} X {PLY_LIMIT // 2}").play("h4g4")
    assert position.play("c4c5").result == Result(None, "move limit")


@pytest.mark.parametrize(
    ("rules", "text", "cause"),
    [
        (DUEL, NEARLY_THERE, "the mover and the turn"),
        (DUEL, f"{NEARLY_THERE} X 0", "counted from 1"),
        (DUEL, f"{NEARLY_THERE.replace('X', '-', 1)} X 1", "10 X and 10 O, not 9 and 10"),
        (DUEL, f"{BLOCKED} O 41", "O has been home"),
        (DUEL, NEARLY_THERE.replace("-/--O-O--X", "X/--O-O---") + " X 9", "X has filled"),
        (SOLITAIRE, f"{NEARLY_THERE} X 1", "10 X and 0 O"),
        (SOLITAIRE, f"{NEARLY_THERE.replace('O', '-')} O 1", "always X"),
    ],
)
def test_bad_positions_name_the_cause(rules, text, cause):
    with pytest.raises(PositionError, match=cause):
        Position.parse(rules, text)
