"""FEN and SAN, held to python-chess's on sound and on damaged input."""

import random

import chess
import numpy as np
import pytest

from movegen.errors import PositionError
from movegen.games.chess import kernels
from movegen.games.chess.board import Board
from movegen.games.chess.san import AMBIGUOUS, ILLEGAL, MALFORMED
from tests.chess_games import position, random_game

UNPLAYABLE = (
    chess.STATUS_MISSING_KING
    | chess.STATUS_TOO_MANY_KINGS
    | chess.STATUS_PAWNS_ON_BACKRANK
    | chess.STATUS_OPPOSITE_CHECK
)


def damaged(text, letters, chance):
    for _ in range(chance.randint(1, 2)):
        at = chance.randint(0, len(text))
        text = (
            text[:at]
            + chance.choice(["", chance.choice(letters)])
            + text[at + chance.randrange(2) :]
        )
    return text


def their_fen(text, chess960):
    fields = text.split()
    try:
        board = chess.Board(text, chess960=chess960 or bool("".join(fields[2:3]).strip("KQkq-")))
    except ValueError:
        return None
    if len(fields) < 2 or board.status() & UNPLAYABLE or "-0" in text:
        return None
    if max(map(chess.popcount, board.occupied_co)) > 16:
        return None
    if board.status() & chess.STATUS_INVALID_EP_SQUARE:
        board.ep_square = None
    board.castling_rights = board.clean_castling_rights()
    return board.fen(shredder=chess960 or board.has_chess960_castling_rights())


def their_move(board, text):
    try:
        return board.parse_san(text).uci().replace("0000", "") or MALFORMED
    except chess.AmbiguousMoveError:
        return AMBIGUOUS
    except ValueError as error:
        return ILLEGAL if isinstance(error, chess.IllegalMoveError) else MALFORMED


def our_move(ours, text):
    code = ours.rules.match(ours.state, text)
    return ours.move_text(code) if code in ours.codes else code


@pytest.mark.parametrize("seed", range(8))
def test_fen_is_written_and_read_as_python_chess_does(seed):
    chance = random.Random(seed)
    for ours, board in random_game(seed):
        for shredder in (False, True):
            fen = board.fen(shredder=shredder)
            assert ours.rules.fen(ours.state, shredder) == fen
            assert ours.rules.parse(fen).key == ours.state.key
        fields = board.fen(en_passant="fen").split()
        fields[2] = "".join(chance.sample("KQABCDEFGH", 2) + chance.sample("kqabcdefgh", 2))
        texts = [
            damaged(board.fen(en_passant="fen"), "KQkqrRPpHa3689/ -wb", chance) for _ in "1234"
        ]
        for text in (" ".join(fields), *texts):
            try:
                read = str(position(text, board.chess960))
            except PositionError:
                read = None
            assert read == their_fen(text, board.chess960), text


def check_every_move(ours, board):
    for code in ours.codes:
        move = board.parse_uci(ours.move_text(code))
        san = ours.rules.san(ours.state, code, ours.after(code).state)
        assert san == board.san(move)
        for text in (san, board.lan(move), move.uci()):
            assert ours.rules.match(ours.state, text) == code
        yield san


@pytest.mark.parametrize("seed", range(8))
def test_san_is_written_and_matched_as_python_chess_does(seed):
    chance, earlier = random.Random(seed), []
    for ours, board in random_game(seed, plies=80):
        moves = list(check_every_move(ours, board))
        texts = [damaged(san, "KQRBNPnbacegh1278x-=+#O0", chance) for san in moves]
        for text in texts + earlier:
            assert our_move(ours, text) == their_move(board, text), (board.fen(), text)
        earlier = moves if chance.random() < 0.5 else earlier


@pytest.mark.parametrize(
    "fen",
    [
        "8/7k/8/8/Q2Q4/8/8/Q2Q3K w - - 0 1",
        "4r2k/8/8/8/8/8/4N3/1N2K3 w - - 0 1",
        "7k/8/8/2PpP3/8/8/8/4K3 w - d6 0 2",
    ],
)
def test_only_legal_rivals_make_a_move_ambiguous(fen):
    board = chess.Board(fen)
    assert len(set(check_every_move(position(fen), board))) == board.legal_moves.count()


def test_no_byte_after_the_end_is_read_and_any_before_it_is_safe():
    chance, scratch, board = random.Random(0), np.empty(1024, np.uint32), Board.new()
    for ours, theirs in random_game(3):
        for word in (theirs.fen(), "exd8=Q+", "O-O-O", "Nb1d2"):
            text = bytearray(word.encode()[: chance.randint(0, len(word) + 9)])
            for _ in range(chance.randrange(3) if text else 0):
                text[chance.randrange(len(text))] = chance.randrange(256)
            results = {
                (
                    kernels.parse_fen(board, bytes(text) + tail, len(text), True),
                    kernels.parse_san(
                        ours.state, bytes(text) + tail, len(text), scratch.ctypes.data
                    ),
                )
                for tail in (b"", b"4 w", b"-O", chance.randbytes(8))
            }
            assert len(results) == 1
