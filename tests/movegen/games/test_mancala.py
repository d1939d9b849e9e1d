import random

import pytest

from movegen.contract import NOISY
from movegen.errors import GameError, PositionError
from movegen.games.mancala import Mancala
from movegen.position import Position, Result
from uci_engine.catalogue.registry import load_game


def position(text, spec="mancala"):
    return load_game(spec).position(text)


def sow_one_by_one(ring, pit, empty_capture):
    """Kalah on a list: the mover's pits and store, then the opponent's. Gives whether the move
    earns another, and the opponent's stones that it takes."""
    pits = len(ring) // 2 - 1
    hand, ring[pit], taken = ring[pit], 0, 0
    for _ in range(hand):
        pit = (pit + 1) % (2 * pits + 1)
        ring[pit] += 1
    if pit < pits and ring[pit] == 1 and (empty_capture or ring[2 * pits - pit]):
        taken = ring[2 * pits - pit]
        ring[pits] += 1 + taken
        ring[pit] = ring[2 * pits - pit] = 0
    if not any(ring[:pits]) or not any(ring[pits + 1 : -1]):
        ring[:] = [*[0] * pits, sum(ring[: pits + 1]), *[0] * pits, sum(ring[pits + 1 :])]
    return pit == pits, taken


def ring_of(position, side):
    rules, state = position.rules, position.state
    return [n for s in (side, 1 - side) for n in (*rules.row(state, s), state.stores[s])]


@pytest.mark.parametrize("capture", ["always", "nonempty"])
@pytest.mark.parametrize("pits", range(1, 9))
def test_sowing_by_addition_equals_sowing_stone_by_stone(pits, capture):
    chance = random.Random(pits)
    for stones in (1, 2, 4, 7, 15):
        rules = Mancala({"pits": str(pits), "stones": str(stones), "capture": capture})
        parent = Position.start(rules)
        while not parent.result:
            move, ring = chance.choice(parent.codes), ring_of(parent, parent.mover)
            again, taken = sow_one_by_one(
                ring, int(parent.move_text(move)) - 1, capture == "always"
            )
            child = parent.after(move)
            assert ring_of(child, parent.mover) == ring
            assert (child.mover == parent.mover) == again
            assert bool(move & NOISY) == bool(again or taken)
            parent = child


def test_the_two_capture_rules_differ_opposite_an_empty_pit():
    text = "1,0,0,0,0,1/20 3,0,0,0,0,0/23 1"
    assert str(position(text).play("1")) == "0,0,0,0,0,1/21 3,0,0,0,0,0/23 2"
    strict = position(text, "mancala:capture=nonempty")
    assert str(strict.play("1")) == "0,1,0,0,0,1/20 3,0,0,0,0,0/23 2"


def test_each_side_keeps_its_row_at_the_end():
    finished = position("0,0,0,0,0,1/20 3,0,0,0,0,0/24 1").play("6")
    assert finished.result == Result(1, "a row is empty", 6)
    assert position("0,0,0,0,0,0/21 3,0,0,0,0,0/24 2").result == finished.result


def test_banked_stones_are_in_the_key():
    one, other = (position(f"1,0,0,0,0,1/{n} 3,0,0,0,0,0/{43 - n} 1") for n in (20, 21))
    assert one.state.key != other.state.key


def test_a_gesture_marks_the_pits_sown():
    north = position("4,4,4,4,4,4/0 4,4,4,4,0,8/0 2")
    gesture = north.rules.scene(north.state).gestures["6"]
    assert gesture.target == "n6"
    assert gesture.route == ("North's store", "s1", "s2", "s3", "s4", "s5", "s6", "n1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4,4,4,4,4,4/0 4,4,4,4,4,4/1 1", "49 stones, but this game has 48"),
        ("4,4,4,4,8/0 4,4,4,4,4,4/0 1", "6 pits and store"),
        ("4,4,4,4,4,4/0 4,4,4,4,4,4/0 3", "player to move"),
        ("4,4,4,4,4,4/-1 4,4,4,4,4,4/1 1", "as in 4,4"),
    ],
)
def test_bad_positions_name_their_fault(text, cause):
    with pytest.raises(PositionError, match=cause):
        position(text)


def test_too_many_stones_for_a_byte_are_refused():
    with pytest.raises(GameError, match="1 to 15"):
        load_game("mancala:pits=8,stones=16")
