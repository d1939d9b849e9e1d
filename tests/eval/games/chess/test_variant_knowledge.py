"""What the search knows of each variant."""

import chess
import chess.variant
import pytest

from bench.training.model import Model
from eval.games.chess.variants import features as variant_features
from eval.nnue.learned import LearnedKnowledge, plain_of
from tests.playouts import game, listed, sample
from uci_engine import Engine, Limits
from uci_engine.catalogue.networks import features_of
from uci_engine.catalogue.registry import load_game, uci_variants

NAMES = [name for name in uci_variants().values() if name != "chess"]


def seen_otherwise(position, change):
    board = chess.variant.find_variant(position.rules.title)(str(position))
    change(board)
    return game(position.rules.name).position(board.fen())


@pytest.mark.parametrize(
    "name", ["crazyhouse", "atomic", "antichess", "kingofthehill", "threecheck"]
)
def test_both_colours_are_judged_alike(name):
    knowledge = plain_of(game(name).knowledge)
    for position in (p for p in sample(name, 40) if p.codes):
        mirrored = seen_otherwise(position, lambda board: board.apply_mirror())
        assert knowledge.score(mirrored) == knowledge.score(position), str(position)


@pytest.mark.parametrize("name", ["antichess", "horde", "racingkings"])
def test_both_wings_are_judged_alike(name):
    """Their networks learn each position with its mirror image, on the same base."""
    knowledge = plain_of(game(name).knowledge)
    for position in (p for p in sample(name, 40) if p.codes):
        mirrored = seen_otherwise(position, lambda it: it.apply_transform(chess.flip_horizontal))
        assert knowledge.score(mirrored) == knowledge.score(position), str(position)


@pytest.mark.parametrize(
    ("name", "fen", "move", "mate"),
    [
        ("crazyhouse", "5r1k/6pp/7N/8/8/8/8/K7[Q] w", "Q@g8", 2),
        ("atomic", "rnbqkbnr/1ppppppp/8/p3N3/8/8/PPPPPPPP/RNBQKB1R w KQkq", None, 1),
        ("antichess", "8/8/8/8/8/8/r7/7R w", None, 1),
        ("horde", "k7/2P5/PPP5/8/8/8/8/8 w", None, 2),
        ("kingofthehill", "7k/8/8/8/8/8/3K4/8 w", None, 2),
        ("threecheck", "4k3/8/8/8/8/8/8/R3K3 w - - 2+3", None, 2),
        ("racingkings", "8/8/7K/8/k7/8/8/8 w", None, 2),
    ],
)
def test_a_forced_win_is_found(name, fen, move, mate):
    engine = Engine(name)
    engine.set_position(fen)
    best = engine.search(Limits(depth=8))
    assert 0 < best.mate <= mate and best.move == (move or best.move)
    assert engine.position.play(*best.pv).result.winner == 0


def test_quiescence_tries_every_checking_drop():
    knowledge, found = game("crazyhouse").knowledge, 0
    assert knowledge.margins.forcing_plies
    for position in (p for p in sample("crazyhouse", 40) if not p.state.checkers):
        board = chess.variant.CrazyhouseBoard(str(position))
        drops = {move.uci() for move in board.generate_legal_drops() if board.gives_check(move)}
        assert drops <= set(map(position.move_text, listed(knowledge.forcing_moves, position)))
        found += len(drops)
    assert found


@pytest.mark.parametrize(
    ("name", "moves", "nodes"),
    [("antichess", "e2e3 d7d6", 200_000), ("atomic", "g1f3 b8c6", 20_000)],
)
def test_a_known_losing_opening_is_refuted_to_the_end(name, moves, nodes):
    engine = Engine(name)
    engine.set_position(moves=moves.split())
    assert engine.search(Limits(nodes=nodes)).mate > 0


@pytest.mark.parametrize("name", NAMES)
def test_a_network_with_the_variants_name_plays(name, tmp_path, monkeypatch):
    features, plain = features_of(game(name)), plain_of(game(name).knowledge)
    network = Model(features, 128, seed=1).quantised()
    network.heads.last_biases[:] = 1 << 24
    network.save(tmp_path / f"{name}.nnue")
    monkeypatch.setattr(variant_features, "NETWORKS", tmp_path)
    start = game(name).position()
    score = LearnedKnowledge(plain, features, lambda: network).score(start)
    assert load_game(name).knowledge.score(start) == score != game(name).knowledge.score(start)


def test_the_networks_are_small_together():
    assert sum(path.stat().st_size for path in variant_features.NETWORKS.glob("*.nnue")) <= 15e6


def test_a_network_for_chess_does_not_displace_a_variants(tmp_path):
    Model(features_of(game("chess")), 128).quantised().save(tmp_path / "chess.nnue")
    engine = Engine()
    engine.set_option("EvalFile", str(tmp_path / "chess.nnue"))
    engine.set_option("UCI_Variant", "kingofthehill")
    assert engine.game.knowledge.network is game("kingofthehill").knowledge.network
