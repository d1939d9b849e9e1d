"""Mangled text is either refused with an `InputError` or gives a game that can be played on."""

import random
import re

import pytest

from movegen.errors import GameError, MoveError, PositionError
from tests.playouts import NAMES, SPECS, candidates, game, random_game, sample
from uci_engine.registry import load_game

_ODD_TEXT = (
    *"09-+/:,.=xKo \t\n\0%{\\",
    *("", "-1", "00", "33", "64", "256", "1e3", "1_0", "9" * 20, "9" * 5000),
    *("٣", "²", "１", "İ", "ß", "\u212a", "\ufeff", "\ud800", "😀"),
)


def mangle(text, donors, chance):
    """A few slips: characters or numbers lost, doubled, swapped, or taken from other texts."""
    for _ in range(chance.choice((1, 1, 2, 3))):
        parts = chance.choice((list(text), re.findall(r"\d+|\D", text))) or [""]
        here, there = chance.randrange(len(parts)), chance.randrange(len(parts))
        donor = chance.choice(donors)
        match chance.randrange(7):
            case 0:
                parts[here] = chance.choice(_ODD_TEXT)
            case 1:
                parts[here] += chance.choice(_ODD_TEXT)
            case 2:
                parts[here] = chance.choice(donor)
            case 3:
                parts[here] *= chance.choice((0, 2))
            case 4:
                parts[here:] = donor[here:]
            case _:
                parts[here], parts[there] = parts[there], parts[here]
        text = "".join(parts)
    return text


def check_message(error):
    message = str(error)
    assert 10 < len(message) < 1000 and message.isprintable(), message


def play_on(loaded, start, chance):
    for position in random_game(start, chance, plies=6):
        assert loaded.position(str(position)).state.key == position.state.key, start
        if position.codes:
            loaded.knowledge.score(position)
            assert set() < set(candidates(loaded.knowledge, position)) <= set(position.codes)
    assert sorted(start.rules.scene(start.state).gestures) == sorted(start.moves)


@pytest.mark.parametrize("spec", SPECS)
def test_mangled_positions(spec):
    chance, texts = random.Random(spec), [str(position) for position in sample(spec, 20)]
    tries = 150 if spec in NAMES else 30
    mangled = {mangle(chance.choice(texts), texts, chance) for _ in range(tries)} - set(texts)
    refused = 0
    for text in [*sorted(mangled), *_ODD_TEXT]:
        try:
            position = game(spec).position(text)
        except PositionError as error:
            check_message(error)
            refused += 1
        else:
            play_on(game(spec), position, chance)
    assert refused


@pytest.mark.parametrize("name", NAMES)
def test_mangled_moves(name):
    chance, positions = random.Random(name), sample(name, 20)
    texts = [move for position in positions for move in position.moves]
    for _ in range(150):
        position = chance.choice(positions)
        text = mangle(chance.choice(position.moves or texts), texts, chance)
        try:
            assert position.parse_move(text) in position.codes
        except MoveError as error:
            check_message(error)


@pytest.mark.parametrize("name", NAMES)
def test_mangled_parameters(name):
    chance, rules = random.Random(name), game(name).rules

    def settings():
        for parameter in rules.parameters:
            if chance.random() < 0.7:
                yield f"{parameter.name}={chance.choice(parameter.accepts or [parameter.default])}"

    lists = [",".join(settings()) or "size=3" for _ in range(8)]
    for text in [*lists, *(mangle(chance.choice(lists), lists, chance) for _ in range(60))]:
        try:
            loaded = load_game(f"{name}:{text}")
        except GameError as error:
            check_message(error)
        else:
            assert load_game(loaded.rules.spec).rules.settings == loaded.rules.settings
            play_on(loaded, loaded.position(), chance)
