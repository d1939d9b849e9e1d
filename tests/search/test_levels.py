from itertools import pairwise

import pytest

from search.levels import HIGHEST_ELO, LEVELS, LOWEST_ELO, level_for_elo
from search.limits import Limits
from tests.chess_games import position
from uci_engine import Engine


@pytest.mark.parametrize(("name", "kept"), [("Pawn", 10), ("Knight", 15), ("Bishop", 0)])
def test_low_levels_overlook_their_share(name, kept):
    assert len(LEVELS[name].restrict(Limits(), position(), 1).moves) == kept


def test_the_tighter_limit_holds():
    limits = LEVELS["Rook"].restrict(Limits(depth=3, movetime=9), position(), 1)
    assert (limits.depth, limits.movetime) == (3, 1)


@pytest.mark.parametrize(
    ("name", "depth"), [("Pawn", 1), ("Knight", 2), ("Bishop", 3), ("Rook", 5)]
)
def test_levels_stop_at_their_depth_and_use_the_hand_written_evaluation(name, depth):
    def result(use_network):
        engine = Engine()
        for option, value in (("Level", name), ("Seed", 3), ("Use NNUE", use_network)):
            engine.set_option(option, value)
        info = engine.search(Limits())
        return info.depth, info.score, info.pv

    assert result(True) == result(False)
    assert result(True)[0] == depth


def test_a_seed_repeats_a_game_and_another_changes_it():
    def game(seed):
        engine, moves = Engine(), []
        engine.set_option("Level", "Pawn")
        engine.set_option("Seed", seed)
        for _ in range(12):
            engine.set_position(None, moves)
            moves.append(engine.search(Limits()).move)
        return moves

    assert game(5) == game(5) != game(6)


def test_the_elo_scale_never_weakens_as_it_rises():
    levels = [level_for_elo(elo) for elo in range(LOWEST_ELO, HIGHEST_ELO + 1, 50)]
    for weaker, stronger in pairwise(levels):
        assert weaker.nodes <= stronger.nodes
        assert weaker.ignored_share >= stronger.ignored_share
        assert weaker != stronger
