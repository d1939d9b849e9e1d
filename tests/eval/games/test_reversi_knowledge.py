import random

import numpy as np
import pytest

from eval.games.reversi.endings import Ending, probe
from eval.games.reversi.knowledge import DISC
from eval.games.reversi.patterns import stable_discs
from eval.knowledge import NOT_IN_TABLES
from movegen.jit import U64, kernel
from search.scores import WON
from search.solver import Solver
from tests.playouts import game, random_game, random_games, sample, searched
from uci_engine import Engine, Limits

REVERSI = game("reversi")


@kernel
def stable(own: U64, other: U64) -> U64:
    return stable_discs(own, other)


def final_margin(position):
    if not position.codes:
        return position.rules.outcome(position.state)
    return max(-final_margin(position.after(move)) for move in position.codes)


def test_the_terms_score_all_eight_images_of_a_position_alike():
    terms = REVERSI.knowledge.casual()
    for position in sample("reversi", 30):
        marks, mover = str(position).split()
        board = np.array(list(marks)).reshape(8, 8)
        images = (np.rot90(side, turns) for side in (board, board.T) for turns in range(4))
        texts = (f"{''.join(image.flat)} {mover}" for image in images)
        assert len({terms.score(REVERSI.position(text)) for text in texts}) == 1


def test_stable_discs_are_never_turned():
    most = 0
    for positions in random_games("reversi"):
        kept = (0, 0)
        for position in positions:
            discs = REVERSI.rules.discs(position.state)
            assert all(old & now == old for old, now in zip(kept, discs, strict=True))
            found = stable(position.state.own, position.state.other)
            kept = tuple(old | found & now for old, now in zip(kept, discs, strict=True))
            most = max(most, found.bit_count())
    assert most == 64


def test_stability_spreads_from_a_corner():
    assert stable(0x0307, 0x0408) == 0x0307
    assert stable(0x0203, 0x0100) == 0x0003


def test_the_weights_predict_the_final_margin():
    chance, errors, margins = random.Random(1), [], []
    for _ in range(40):
        position = random_game(REVERSI.position(), chance)[-6]
        margins.append(final_margin(position))
        errors.append(REVERSI.knowledge.score(position) / DISC - margins[-1])
    assert np.mean(np.abs(errors)) < np.mean(np.abs(margins)) / 2


def test_the_search_plays_an_ending_exactly():
    for positions in random_games("reversi"):
        position = positions[-8]
        margin = final_margin(position)
        info = searched(REVERSI.knowledge, position, depth=40)
        assert info.score == margin + WON * np.sign(margin)
        assert -final_margin(position.play(info.move)) == margin


def test_the_search_is_told_who_wins_the_last_squares():
    chance, solver, found = random.Random(2), Solver(16), set()
    for _ in range(60):
        position = random_game(REVERSI.position(), chance)[-chance.randint(3, 11)]
        if str(position).count("-") > 1 and (result := probe(position.state, Ending.new(), 9)) < 3:
            found.add(result)
            assert result == {"win": 2, "draw": 0, "loss": -2}[solver.solve(position).value]
    assert found == {2, 0, -2}
    assert probe(REVERSI.position().state, Ending.new(), 60) == NOT_IN_TABLES


@pytest.mark.slow
def test_more_time_brings_an_exact_ending_sooner():
    engine = Engine("reversi")
    engine.position = random_game(REVERSI.position(), random.Random(4), 39)[-1]
    assert str(engine.position).count("-") == 21
    info, exact = engine.search(Limits(movetime=1000)), engine.solve()
    assert abs(info.score) == WON + abs(exact.margin)
