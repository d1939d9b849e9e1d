import random
import struct

import chess
import numpy as np
import pytest

from eval.games.chess.chances import chances
from eval.games.chess.features import ChessFeatures
from eval.games.chess.knowledge import ClassicalKnowledge
from eval.nnue.heads import Heads
from eval.nnue.learned import LearnedKnowledge, anticipate, evaluate_views
from eval.nnue.network import Network, NetworkError, built_in_network, load_network
from eval.nnue.older import FlatLayer
from movegen.games.chess import kernels
from movegen.games.chess.board import Board
from movegen.games.chess.rules import Chess
from movegen.jit import address_of, aligned_zeros
from tests.chess_games import KIWIPETE, network_rows, random_game
from uci_engine import Engine, Limits

FEATURES = ChessFeatures(Chess())


def by_the_definition(network, board):
    """The network's output, from python-chess's board and with nothing kept."""
    rows = list(network_rows(network.buckets, board))
    sums = network.biases + network.rows[rows].sum(axis=1)
    bucket = (len(board.piece_map()) - 1) // 4
    if isinstance(network.heads, FlatLayer):
        output = (sums.clip(0, 255) ** 2 * network.heads.output_weights[bucket]).sum()
        return int(
            (output + 255 * int(network.heads.output_biases[bucket])) * 200 / (255 * 255 * 64)
        )
    head = Heads(*(array[bucket].astype(np.int64) for array in vars(network.heads).values()))
    products = (sums.clip(0, 128).reshape(2, 2, -1).prod(axis=1).ravel() + 64) // 128
    first = products @ head.first_weights + head.first_biases
    plain = ((first + 32) // 64).clip(0, 128)
    second = np.append(plain, (plain**2 + 64) // 128) @ head.second_weights + head.second_biases
    output = second.clip(0, 8192) @ head.last_weights + 1024 * first[0] + head.last_biases
    return int(output * 200 / (8192 * 1024))


def random_network(is_flat):
    def numbers(limit, kind, *shape):
        return np.random.default_rng(shape).integers(-limit, limit + 1, shape).astype(kind)

    buckets = (np.arange(64) // 32).astype(np.uint8)
    terms = np.zeros((8, 0), np.int8)
    if is_flat:
        first = buckets, numbers(40, "i2", 1536, 128), numbers(99, "i2", 128)
        return Network(
            "chess", *first, FlatLayer(numbers(127, "i2", 8, 2, 128), numbers(9999, "i4", 8)), terms
        )
    limits = 20, 4000, 127, 4000, 900, 99999
    layout = zip(limits, Heads.layout(8, 256), strict=True)
    heads = Heads(*(numbers(limit, kind, *shape) for limit, (kind, shape) in layout))
    return Network(
        "chess", buckets, numbers(30, "i1", 1536, 256), numbers(99, "i2", 256), heads, terms
    )


@pytest.mark.parametrize("seed", range(12))
def test_updating_equals_starting_afresh_after_every_kind_of_move(seed):
    network = random_network(is_flat=seed % 2) if seed % 3 else built_in_network(FEATURES)
    chance = random.Random(seed)
    knowledge = LearnedKnowledge(ClassicalKnowledge(Chess()), FEATURES, lambda: network)
    workspace, stack = knowledge.workspace(), aligned_zeros(102, Board.dtype)
    for height, (ours, board) in enumerate(random_game(seed, 100)):
        here, child = (Board(address_of(stack[height + n :])) for n in range(2))
        here.assign(ours.state)
        if min(map(chess.popcount, board.occupied_co)) < 3 or chance.random() < 0.3:
            continue  # The search skips positions too.
        if chance.random() < 0.5:
            anticipate(here, workspace, height)
        assert evaluate_views(here, workspace, height) == by_the_definition(network, board)
        if not board.is_check() and kernels.pass_turn(here, child):
            board.push(chess.Move.null())
            assert evaluate_views(child, workspace, height + 1) == by_the_definition(network, board)
            board.pop()


@pytest.fixture
def stored(tmp_path):
    built_in_network(FEATURES).save(tmp_path / "a network.nnue")
    return tmp_path / "a network.nnue"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-1000], "cut short"),
        (lambda data: b"", "not a Zermelo network"),
        (lambda data: data[:9999] + bytes([data[9999] ^ 1]) + data[10000:], "damaged"),
        (lambda data: data[:8] + struct.pack("<I", 5) + data[12:], "version 5"),
        (lambda data: data[:8] + struct.pack("<I", 2) + data[12:], "bytes, not"),
    ],
)
def test_a_bad_file_is_refused_and_the_old_network_stays(stored, spoil, cause):
    engine = Engine()
    engine.set_position(KIWIPETE)
    before = engine.evaluate()
    stored.write_bytes(spoil(stored.read_bytes()))
    with pytest.raises(NetworkError, match=cause):
        engine.set_option("EvalFile", str(stored))
    assert (engine.evaluate(), engine.option("EvalFile")) == (before, "")


def test_features_that_extend_chesss_can_start_from_its_network():
    class Pockets(ChessFeatures):
        name, extends, count = "pockets", "chess", ChessFeatures.count + 10

        def views(self):
            return np.hstack([super().views(), np.tile(np.arange(768, 778), (4, 1))])

    wider, own = load_network(FEATURES.network, Pockets(Chess())), built_in_network(FEATURES)
    rows = wider.rows.reshape(-1, 778, len(own.biases))
    assert np.array_equal(rows[:, :768].ravel(), own.rows.ravel()) and not rows[:, 768:].any()


def test_another_file_is_used_until_the_option_is_emptied(stored):
    random_network(is_flat=False).save(stored)
    engine = Engine()
    engine.set_position(KIWIPETE)
    before = engine.evaluate()
    engine.set_option("EvalFile", str(stored))
    assert engine.evaluate() == by_the_definition(random_network(False), chess.Board(KIWIPETE))
    engine.set_option("EvalFile", "<empty>")
    assert engine.evaluate() == before


@pytest.mark.parametrize("pieces", [2, 17, 32])
def test_chances_add_up_and_follow_the_score(pieces):
    rows = [chances(score, pieces) for score in range(-32000, 32001, 25)]
    assert all(sum(row) == 1000 and min(row) >= 0 for row in rows)
    assert [row[0] for row in rows] == sorted(row[0] for row in rows)
    assert (rows[0], rows[-1]) == ((0, 0, 1000), (1000, 0, 0))


@pytest.mark.parametrize("fen", [KIWIPETE, "8/5pk1/6p1/8/3R3P/r5P1/5PK1/8 w - - 0 1"])
@pytest.mark.parametrize("use_network", [True, False])
def test_a_reported_pawn_is_an_even_chance_of_winning(fen, use_network):
    engine = Engine()
    engine.set_option("Use NNUE", use_network)
    engine.set_position(fen)
    knowledge, position = engine.game.knowledge, engine.position
    pawn = next(score for score in range(999) if knowledge.reported(position, score) >= 100)
    assert knowledge.chances(position, pawn)[0] == pytest.approx(500, abs=10)

    engine.set_option("UCI_ShowWDL", True)
    best = engine.search(Limits(depth=6))
    scores = [s for s in range(-999, 999) if knowledge.reported(position, s) == best.score]
    assert best.wdl in [knowledge.chances(position, score) for score in scores]
