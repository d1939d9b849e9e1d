"""Random games of checkers, reversi and mancala, move for move against OpenSpiel."""

import pytest

from bench.peers.openspiel import has_game, random_game
from uci_engine.catalogue.registry import load_game

pytest.importorskip("pyspiel")


def their_moves(state, hops):
    """OpenSpiel's legal moves, with a jump's hops joined if the game has `hops`."""
    for action in state.legal_actions():
        child = state.child(action) if hops else None
        if child and child.current_player() == state.current_player():
            yield from ((action, *rest) for rest in their_moves(child, hops))
        else:
            yield (action,)


@pytest.mark.parametrize(
    ("spec", "games"), [("checkers", 25), ("reversi", 25), ("mancala:capture=nonempty", 50)]
)
def test_random_games_agree(spec, games):
    rules, winners = load_game(spec).rules, set()
    for seed in range(games):
        for mirror in random_game(rules, seed):
            if not mirror.result:
                assert mirror.position.mover == mirror.state.current_player()
                assert set(mirror.our_moves()) == set(their_moves(mirror.state, spec == "checkers"))
        ours, theirs = mirror.position.result, mirror.their_result
        if ours and theirs:
            assert ours.winner == theirs.winner
        else:
            # Only the drawing rules differ, and only in checkers.
            assert (spec, mirror.result.winner) == ("checkers", None)
        winners.add(mirror.result.winner)
    assert winners >= {0, 1}


@pytest.mark.parametrize("spec", ["mancala", "mancala:capture=nonempty,pits=4"])
def test_other_kalahs_are_not_offered(spec):
    assert not has_game(load_game(spec).rules)
