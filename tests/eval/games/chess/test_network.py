import random
import struct

import chess
import numpy as np
import pytest

from eval.games.chess import nnue
from eval.games.chess.chances import chances
from eval.games.chess.network import FlatNetwork, Network, NetworkError, built_in_network
from eval.nnue.heads import Heads
from movegen.games.chess import kernels
from movegen.games.chess.board import Board
from movegen.jit import address_of, aligned_zeros
from tests.chess_games import KIWIPETE, network_rows, random_game
from uci_engine import Engine, Limits


def by_the_definition(network, board):
    """The network's output, from python-chess's board and with nothing kept."""
    rows = list(network_rows(network.king_buckets, board))
    sums = network.hidden_biases + network.input_weights[rows].sum(axis=1)
    bucket = (len(board.piece_map()) - 1) // 4
    if isinstance(network, FlatNetwork):
        output = (sums.clip(0, 255) ** 2 * network.output_weights[bucket]).sum()
        return int((output + 255 * int(network.output_biases[bucket])) * 200 / (255 * 255 * 64))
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

    buckets = (np.arange(64) // 32).astype(np.int8)
    if is_flat:
        first = buckets, numbers(40, "i2", 1536, 128), numbers(99, "i2", 128)
        return FlatNetwork(*first, numbers(127, "i2", 8, 2, 128), numbers(9999, "i4", 8))
    limits = 20, 4000, 127, 4000, 900, 99999
    layout = zip(limits, Heads.layout(8, 256), strict=True)
    heads = Heads(*(numbers(limit, kind, *shape) for limit, (kind, shape) in layout))
    return Network(buckets, numbers(30, "i1", 1536, 256), numbers(99, "i2", 256), heads)


@pytest.mark.parametrize("seed", range(12))
def test_updating_equals_starting_afresh_after_every_kind_of_move(seed):
    network = random_network(is_flat=seed % 2) if seed % 3 else built_in_network()
    chance = random.Random(seed)
    workspace, stack = nnue.new_workspace(network), aligned_zeros(102, Board.dtype)
    for height, (ours, board) in enumerate(random_game(seed, 100)):
        here, child = (Board(address_of(stack[height + n :])) for n in range(2))
        here.assign(ours.state)
        if min(map(chess.popcount, board.occupied_co)) < 3 or chance.random() < 0.3:
            continue  # The search skips positions too.
        assert nnue.evaluate(here, workspace, height) == by_the_definition(network, board)
        if not board.is_check() and kernels.pass_turn(here, child):
            board.push(chess.Move.null())
            assert nnue.evaluate(child, workspace, height + 1) == by_the_definition(network, board)
            board.pop()


@pytest.fixture
def stored(tmp_path):
    built_in_network().save(tmp_path / "a network.nnue")
    return tmp_path / "a network.nnue"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-1000], "cut short"),
        (lambda data: data + b"\n", "bytes, not"),
        (lambda data: b"", "not a Zermelo network"),
        (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "checksum"),
        (lambda data: data[:8] + struct.pack("<I", 3) + data[12:], "another game than chess"),
        (lambda data: data[:8] + struct.pack("<I", 4) + data[12:], "version 4"),
        (lambda data: data[:12] + struct.pack("<I", 2**31) + data[16:], "shape"),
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
