"""Mangled text is either refused with an `InputError` or gives a game that can be played on."""

import random

import pytest

from movegen.errors import GameError, MoveError, PositionError
from tests.mangling import ODD_TEXT, check_message, mangle
from tests.playouts import NAMES, SPECS, candidates, game, random_game, sample
from uci_engine.registry import load_game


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
    for text in [*sorted(mangled), *ODD_TEXT]:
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
