"""The manual's second game, against OpenSpiel's."""

import random
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest

from eval.hints import hints_for
from movegen.perft import perft
from search.solver import Solver
from uci_engine import load_game
from uci_engine.catalogue.checking import REQUIREMENTS
from uci_engine.catalogue.checking.trial import Trial
from uci_engine.env import Batch

pyspiel = pytest.importorskip("pyspiel")


@pytest.fixture
def hex_game(example_game):
    return lambda size: load_game(f"{example_game.with_name('hex.py')}:size={size}")


def theirs(size):
    return pyspiel.load_game(f"hex(board_size={size})").new_initial_state()


def test_it_keeps_the_contract(hex_game):
    trial = Trial(hex_game(5))
    for requirement in REQUIREMENTS:
        requirement.check(trial)


@pytest.mark.parametrize("size", [2, 5, 11, 19])
def test_random_games_are_openspiels(hex_game, size):
    batch = Batch(hex_game(size), 1, seed=size)
    for _ in range(200 // size):
        state = theirs(size)
        while not state.is_terminal():
            assert np.flatnonzero(batch.mask).tolist() == state.legal_actions()
            state.apply_action((actions := batch.sample())[0])
            rewards, ended = batch.step(actions)
            assert ended[0] == state.is_terminal()
        assert rewards[0].tolist() == state.returns()


def test_the_solver_values_every_move_with_no_hints(hex_game):
    states = {}

    @cache
    def wins_and_games(text):
        """Whether Black wins, and how many games fill the board."""
        state = states[text]
        if state.is_terminal():
            return state.returns()[0] > 0, int(len(state.history()) == 9)
        wins, games = zip(*(known(state.child(a)) for a in state.legal_actions()), strict=True)
        return (all if state.current_player() else any)(wins), sum(games)

    def known(state):
        history = state.history()
        states[key := (frozenset(history[::2]), frozenset(history[1::2]))] = state
        return wins_and_games(key)

    start = hex_game(3).position()
    assert perft(start, 9) == known(theirs(3))[1]
    assert not hints_for(start.rules).is_open_ended(start)
    solution = Solver(16).solve(start, every_move=True, method="alphabeta")
    values = {each.move: each.value for each in solution.moves}
    assert solution.notes == ()
    for action, move in enumerate(start.moves):
        assert values[move] == ("win" if known(theirs(3).child(action))[0] else "loss")


def test_cells_that_touch_in_the_picture_are_neighbours_in_the_rules(hex_game):
    position, chance = hex_game(5).position(), random.Random(1)
    while not position.result:
        position = position.play(chance.choice(position.moves))
    scene, winner = position.rules.scene(position.state), position.result.winner
    own = {(c.x, c.y): c for c in scene.cells if c.piece and c.piece.owner == winner}
    edge = {border.cell for border in scene.borders if border.owner == winner}
    near = [c for c in own.values() if c.name in edge and c.name[1 - winner] == "1a"[winner]]
    for cell in near:
        touching = (own.get((cell.x + x, cell.y + y)) for x, y in cell.sides)
        near += [other for other in touching if other and other not in near]
    assert any(cell.name in edge and cell.name[1 - winner] == "5e"[winner] for cell in near)


def test_it_is_drawn_as_a_rhombus(hex_game):
    position = hex_game(3).position().play("b1", "a3")
    assert position.rules.scene(position.state).as_text().splitlines()[:4] == [
        "1 . X .",
        "2  . . .",
        "3   O . .",
        "     a b c",
    ]
    tags = [part.tag.rpartition("}")[2] for part in ElementTree.fromstring(position._repr_svg_())]
    assert (tags.count("polygon"), tags.count("line"), tags.count("circle")) == (9, 22, 2)
