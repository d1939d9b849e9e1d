import ctypes
import random

import chess
import pytest

from movegen.contract import MoveList
from movegen.games.chess import kernels
from movegen.games.chess.find_magics import find_magic
from movegen.games.chess.geometry import BISHOP_STEPS, ROOK_STEPS
from movegen.games.chess.magics import BISHOP_MAGICS, ROOK_MAGICS
from movegen.perft import perft
from tests.chess_games import KIWIPETE, PAWN_RACE, PROMOTIONS, position, random_game

CIRCUMSTANCES_AND_NOISY = 7 << 16 | 1 << 31
VALUES = (0, 100, 310, 320, 500, 950, 0)


def contents(state):
    return ctypes.string_at(state.address, state.dtype.itemsize)


def listed(generator, ours):
    out = MoveList.new()
    count = generator(ours.state, out)
    return {ours.move_text(move) for move in out.moves[:count].tolist()}


@pytest.mark.parametrize(
    ("fen", "depth", "count"),
    [
        (chess.STARTING_FEN, 5, 4865609),
        (KIWIPETE, 4, 4085603),
        (PAWN_RACE, 6, 11030083),
        (PROMOTIONS, 4, 422333),
    ],
)
@pytest.mark.parametrize("threads", [1, 3])
def test_perft(fen, depth, count, threads):
    assert perft(position(fen), depth, threads) == count


@pytest.mark.parametrize("name", ["standard", "chess960"])
def test_perft_files(shared, name):
    checked = 0
    for line in (shared / "data/perft" / f"{name}.epd").read_text().splitlines():
        fen, *counts = line.split(";")
        for depth, count in map(str.split, counts):
            if depth == "D3":
                assert perft(position(fen), 3) == int(count), fen
                checked += 1
    assert checked > 100


@pytest.mark.parametrize("seed", range(24))
def test_random_games_agree_with_python_chess(seed):
    for ours, board in random_game(seed):
        legal = list(board.legal_moves)
        assert sorted(ours.moves) == sorted(move.uci() for move in legal)
        assert kernels.count_legal_moves(ours.state) == len(legal)
        assert str(ours) == board.fen(shredder=board.chess960)
        assert bool(ours.state.threatened) == board.is_check()
        noisy = {m.uci() for m in legal if board.is_capture(m) or m.promotion == chess.QUEEN}
        assert listed(kernels.noisy_moves, ours) == noisy

        drawn = board.is_insufficient_material() or board.halfmove_clock >= 100
        assert bool(ours.result) == (not legal or drawn or board.is_repetition(3))
        # Keys and all else that is updated equal what is worked out afresh.
        before = contents(ours.state)
        # Unlike our own text, X-FEN keeps the square of an en-passant capture that is pinned.
        fen = board.fen(shredder=board.chess960, en_passant="xfen")
        assert before == contents(position(fen, board.chess960).state)
        for code in ours.codes[:3]:
            ours.after(code)
        assert contents(ours.state) == before


@pytest.mark.parametrize("seed", range(6))
def test_quiet_checks_are_the_direct_checks_by_pieces(seed):
    for ours, board in random_game(seed, 60):
        expected = set()
        for move in () if board.is_check() else board.legal_moves:
            is_piece = chess.PAWN < board.piece_type_at(move.from_square) < chess.KING
            if is_piece and not board.is_capture(move):
                board.push(move)
                expected |= {move.uci()} if move.to_square in board.checkers() else set()
                board.pop()
        if not board.is_check():
            assert listed(kernels.quiet_checks, ours) == expected


@pytest.mark.parametrize("seed", range(8))
def test_a_move_from_elsewhere_is_accepted_only_if_legal(seed):
    chance, pool = random.Random(seed), set()
    for ours, _ in random_game(seed, 60):
        pool.update(ours.codes)
        legal = {code & ~CIRCUMSTANCES_AND_NOISY for code in ours.codes}
        for code in pool:
            expected = code & ~CIRCUMSTANCES_AND_NOISY in legal
            assert bool(kernels.accepts(ours.state, code)) == expected, (str(ours), code)
        for code in (chance.getrandbits(22) for _ in range(100)):
            if kernels.accepts(ours.state, code):
                assert code & ~CIRCUMSTANCES_AND_NOISY in legal


def exchange_value(board, origin, target):
    """By playing it out, cheapest attacker first, with pins ignored."""
    board = board.copy(stack=False)
    gain, piece = VALUES[board.piece_type_at(target) or 0], board.remove_piece_at(origin)
    board.set_piece_at(target, piece)
    replies = board.attackers(not piece.color, target)
    if not replies:
        return gain
    if piece.piece_type == chess.KING:
        return -10000
    return gain - max(0, exchange_value(board, min(replies, key=board.piece_type_at), target))


@pytest.mark.parametrize("seed", range(8))
def test_static_exchange_equals_playing_it_out(seed):
    for ours, board in random_game(seed, 50):
        for move in board.legal_moves:
            if not (move.promotion or board.is_castling(move) or board.is_en_passant(move)):
                code = ours.parse_move(move.uci())
                value = exchange_value(board, move.from_square, move.to_square)
                assert kernels.exchange(ours.state, code, value), (board.fen(), move)
                assert not kernels.exchange(ours.state, code, value + 1), (board.fen(), move)


def test_the_magics_are_the_generators():
    assert find_magic(27, ROOK_STEPS) == ROOK_MAGICS[27]
    assert find_magic(0, BISHOP_STEPS) == BISHOP_MAGICS[0]
