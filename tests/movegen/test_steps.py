"""The rule that turns pointing into moves."""

import random

import pytest

from tests.playouts import NAMES, game, random_game


def tapped(scene, cells):
    effect = 0
    for cell in cells:
        step = scene.steps[effect]
        effect = step.taps.get(cell) or step.targets[cell]
    return effect


@pytest.mark.parametrize("name", NAMES)
def test_every_way_of_pointing_makes_its_move(name):
    for position in random_game(game(name).position(), random.Random(name), 40):
        scene = position.rules.scene(position.state)
        for move, gesture in scene.gestures.items():
            origin, target = gesture.origin, gesture.target
            way = (origin, *gesture.route, target) if origin else (target,)
            for cells in (way, *gesture.shortcuts) if target else ():
                effect = tapped(scene, cells)
                if isinstance(effect, int):
                    assert scene.steps[effect].stop == move
                    effect = tapped(scene, (*cells, target))
                assert move in effect
                assert {scene.gestures[each].target for each in effect} == {target}
